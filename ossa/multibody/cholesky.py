"""Solves small positive-definite systems in place."""

import math

from ossa.arrays import Floats
from ossa.multibody.jit import kernel


@kernel
def solve_in_place(matrix: Floats, vector: Floats, size: int) -> None:
    """Reads only the lower triangle of the leading block, and overwrites it. `vector` becomes the solution."""
    for i in range(size):
        for j in range(i + 1):
            total = matrix[i, j]
            for k in range(j):
                total -= matrix[i, k] * matrix[j, k]
            matrix[i, j] = math.sqrt(max(total, 1e-30)) if i == j else total / matrix[j, j]
    for i in range(size):
        for k in range(i):
            vector[i] -= matrix[i, k] * vector[k]
        vector[i] /= matrix[i, i]
    for i in range(size - 1, -1, -1):
        for k in range(i + 1, size):
            vector[i] -= matrix[k, i] * vector[k]
        vector[i] /= matrix[i, i]
