"""The side of `kernels` that needs numba. It is imported only when a job is large enough."""
