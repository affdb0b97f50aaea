"""Kernels to machine code. Only this imports numba, and it runs in a separate process."""
