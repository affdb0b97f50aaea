"""A vector times a matrix, in the sum-product and max-sum semirings, for kernels.

This is one step of one sequence, which is too little work to repay a call to BLAS. The innermost
loops run along rows, so LLVM vectorises them. They take several rows at once, to store less often.
"""

import math

from tagger.runtime.arrays import FloatMatrix, Floats
from tagger.runtime.kernels import helper

FEW_STATES = 8  # With fewer, a column at a time is quicker than starting a vectorised loop.


@helper
def sum_product(vector: Floats, matrix: FloatMatrix, product: Floats) -> None:
    """product[j] = Σᵢ vector[i] · matrix[i, j]"""
    size = len(vector)
    if size < FEW_STATES:
        for j in range(size):
            total = vector[0] * matrix[0, j]
            for i in range(1, size):
                total += vector[i] * matrix[i, j]
            product[j] = total
        return
    for j in range(size):
        product[j] = 0.0
    for first in range(0, size, 8):
        i = min(first, size - 8)  # The last rows overlap those before, which then count for 0.
        v, m, done = vector[i:], matrix[i:], first - i
        a, b, c, d = v[0] * (done < 1), v[1] * (done < 2), v[2] * (done < 3), v[3] * (done < 4)
        e, f, g, h = v[4] * (done < 5), v[5] * (done < 6), v[6] * (done < 7), v[7]
        for j in range(size):
            near = (a * m[0, j] + b * m[1, j]) + (c * m[2, j] + d * m[3, j])
            far = (e * m[4, j] + f * m[5, j]) + (g * m[6, j] + h * m[7, j])
            product[j] += near + far


@helper
def dot(left: Floats, right: Floats) -> float:
    """Σᵢ left[i] · right[i], as four sums that need not wait for each other."""
    a = b = c = d = 0.0
    for i in range(len(left) % 4):
        a += left[i] * right[i]
    if len(left) < 4:
        return a
    for quad in range(len(left) // 4):
        i = len(left) % 4 + 4 * quad
        a, b = a + left[i] * right[i], b + left[i + 1] * right[i + 1]
        c, d = c + left[i + 2] * right[i + 2], d + left[i + 3] * right[i + 3]
    return (a + b) + (c + d)


@helper
def max_sum(vector: Floats, matrix: FloatMatrix, product: Floats) -> None:
    """product[j] = maxᵢ (vector[i] + matrix[i, j])"""
    size = len(vector)
    if size < FEW_STATES:
        for j in range(size):
            best = vector[0] + matrix[0, j]
            for i in range(1, size):
                best = _larger(vector[i] + matrix[i, j], best)
            product[j] = best
        return
    for j in range(size):
        product[j] = -math.inf
    for first in range(0, size, 4):
        i = min(first, size - 4)  # Meeting a row twice does not change a maximum.
        a, b, c, d = vector[i], vector[i + 1], vector[i + 2], vector[i + 3]
        row_a, row_b, row_c, row_d = matrix[i], matrix[i + 1], matrix[i + 2], matrix[i + 3]
        for j in range(size):
            best = _larger(_larger(a + row_a[j], b + row_b[j]), _larger(c + row_c[j], d + row_d[j]))
            # Adding zero keeps LLVM from making this a masked store, which is very slow on AMD.
            product[j] = _larger(best, product[j]) + 0.0


@helper
def _larger(left: float, right: float) -> float:
    return left if left > right else right  # Unlike `max`, this is one vector instruction.
