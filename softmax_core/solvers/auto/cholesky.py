"""Cholesky factors, straight from LAPACK: they are applied too often for `cho_solve`'s checks."""

from typing import Any

import numpy as np
from scipy.linalg import get_blas_funcs, get_lapack_funcs

from softmax_core.arrays import Floats


def cholesky_factor(matrix: Floats) -> Floats:
    """Of a symmetric matrix that rounding, or duplicate features, may have left just singular."""
    limits, diagonal = np.finfo(matrix.dtype), matrix.diagonal().copy()
    factorise: Any = get_lapack_funcs("potrf", (matrix,))
    jitter = 100 * limits.eps
    while True:
        np.fill_diagonal(matrix, np.where(diagonal > 0, diagonal * (1 + jitter), limits.max))
        upper, failed = factorise(matrix.T, clean=False)
        if not failed or jitter > 1:
            return np.asarray(upper)
        jitter *= 100


def cholesky_solve(upper: Floats, vector: Floats) -> Floats:
    solve = get_blas_funcs("trsv", (upper,))
    return np.asarray(solve(upper, solve(upper, vector, trans=1)))
