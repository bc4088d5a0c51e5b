"""The two matrix products that take most of a fit's time.

Both multiply a tall X by something only K wide. BLAS spends longer repacking X than multiplying
it, except below about a million multiplications, where it has kernels that skip the packing. So X
is handed over as a stack of small tiles. Products run in X's precision; results are float64.
"""

from typing import Literal

import numpy as np

from softmax_core.arrays import Floats

SMALL_PRODUCT = 1_000_000
FEWEST_TILE_ROWS = 16
# Added to residuals, so that none is a subnormal float32: those slow a processor a hundredfold.
NEGLIGIBLE = 1e-25


def _tiling(X: Floats, width: int) -> tuple[int, int]:
    """Rows per tile, and how many of X's rows fill whole tiles (0 where tiles do not pay)."""
    rows = SMALL_PRODUCT // max(1, width * X.shape[1]) // 8 * 8
    return (rows, len(X) // rows * rows) if rows >= FEWEST_TILE_ROWS else (1, 0)


def layout(classes: int) -> Literal["C", "F"]:
    """How to store scores. NumPy sums short rows slowly, so a few classes go column by column."""
    return "F" if classes < 32 else "C"


def dot(X: Floats, A: Floats) -> Floats:
    """X @ A."""
    A = np.ascontiguousarray(A, dtype=X.dtype)
    rows, tiled = _tiling(X, A.shape[1])
    product = np.empty((len(X), A.shape[1]), order=layout(A.shape[1]))
    if tiled:
        product[:tiled] = (X[:tiled].reshape(-1, rows, X.shape[1]) @ A).reshape(tiled, -1)
    product[tiled:] = X[tiled:] @ A
    return product


def outer_sum(R: Floats, X: Floats) -> Floats:
    """R.T @ X: the sum over the rows of the outer products rᵢ xᵢᵀ."""
    R = np.add(R, NEGLIGIBLE, dtype=X.dtype)
    rows, tiled = _tiling(X, R.shape[1])
    total: Floats = R[tiled:].T @ X[tiled:]
    if tiled:
        R_tiles = R[:tiled].T.reshape(R.shape[1], -1, rows).swapaxes(0, 1)
        total += (R_tiles @ X[:tiled].reshape(-1, rows, X.shape[1])).sum(axis=0)
    return total.astype(np.float64, copy=False)
