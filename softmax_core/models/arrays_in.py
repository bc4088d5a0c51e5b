"""Turns a caller's arrays into an objective, or says what is wrong with them."""

from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import issparse
from sklearn.utils import assert_all_finite, check_array, check_X_y, compute_class_weight
from sklearn.utils.multiclass import check_classification_targets

from softmax_core.arrays import Floats, Ints
from softmax_core.checks import check_choice, check_number
from softmax_core.maths.gradient_check import compare_gradients
from softmax_core.maths.objective import Objective, Parameterization, in_working_precision
from softmax_core.maths.parallel import chunks, parallel_map, single_threaded_blas

FLOATS = [np.float64, np.float32]
MOST_FLOAT32_SQUARES = 1e12  # summed over a chunk of rows
ClassWeight = dict[Any, float] | Literal["balanced"] | None


def objective_from_arrays(
    X: Any,
    y: Any,
    lam: float,
    parameterization: Parameterization,
    fit_intercept: bool,
    tol: float,
    sample_weight: ArrayLike | None = None,
    class_weight: ClassWeight = None,
) -> tuple[Objective, NDArray[Any]]:
    """The objective, and the labels that its classes stand for. X and y have matching shapes."""
    check_number("lam", lam, 0, 1e30)
    check_choice("parameterization", parameterization, get_args(Parameterization))
    check_choice("fit_intercept", fit_intercept, (True, False))
    check_dense(X)
    # A NaN, an infinity or a wild cell shows in a sum of squares, which is faster than a search.
    with single_threaded_blas(), np.errstate(all="ignore"):
        lines = X.T if X.flags.f_contiguous else X
        sums = parallel_map(lambda rows: np.vdot(lines[rows], lines[rows]), chunks(*lines.shape))
    if not np.isfinite(sums).all():
        assert_all_finite(X, input_name="X")
    check_classification_targets(y)
    classes, codes = np.unique(y, return_inverse=True)
    if len(classes) < 2:
        raise ValueError("y holds only one class; softmax regression needs at least two.")
    weights = None
    if sample_weight is not None or class_weight is not None:
        weights = _row_weights(classes, codes, sample_weight, class_weight)
        if not weights.all():
            X, codes, weights = X[weights > 0], codes[weights > 0], weights[weights > 0]
        weights = weights / weights.mean()
    rows = in_working_precision(X, tol if max(sums) < MOST_FLOAT32_SQUARES else 0)
    shape = len(classes), float(lam), parameterization, fit_intercept
    return Objective(rows, codes, *shape, weights), classes


def check_dense(X: object) -> None:
    if issparse(X):
        raise ValueError("X is sparse, and must be dense: pass X.toarray().")


def _row_weights(
    classes: NDArray[Any], codes: Ints, sample_weight: ArrayLike | None, class_weight: ClassWeight
) -> Floats:
    """Each row's own weight, times its class's."""
    given = 1 if sample_weight is None else sample_weight
    weights = _checked_weights(
        "sample_weight", np.full(len(codes), given) if np.isscalar(given) else given
    )
    if weights.shape != codes.shape:
        raise ValueError(f"sample_weight must have shape {codes.shape}, not {weights.shape}.")
    if isinstance(class_weight, dict):
        by_class = compute_class_weight(class_weight, classes=classes, y=classes[codes])
        weights = weights * _checked_weights("class_weight", by_class)[codes]
    elif class_weight is not None:
        if not (isinstance(class_weight, str) and class_weight == "balanced"):
            raise ValueError("class_weight must be None, 'balanced' or a dict of class: weight.")
        weights = weights / np.maximum(np.bincount(codes, weights)[codes], 1e-300)
    if len(np.unique(codes[weights > 0])) < 2:
        raise ValueError("The weights must be above zero in more than one class.")
    return weights


def _checked_weights(name: str, given: ArrayLike) -> Floats:
    weights: Floats = check_array(given, ensure_2d=False, dtype=np.float64, input_name=name)
    if (weights < 0).any():
        raise ValueError(f"{name} must be zero or more, not {weights.min():g}.")
    return weights


def check_gradient(
    X: ArrayLike,
    y: ArrayLike,
    lam: float = 1e-4,
    parameterization: Parameterization = "full",
    fit_intercept: bool = True,
) -> float:
    """‖a − n‖ / ‖a + n‖ for the analytic and numeric gradients of the solvers' J, in float64."""
    X, y = check_X_y(X, y, accept_sparse=True, dtype=np.float64)
    objective, _ = objective_from_arrays(X, y, lam, parameterization, fit_intercept, tol=0)
    return compare_gradients(objective).error
