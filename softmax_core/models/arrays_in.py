"""Turns a caller's arrays into an objective, or says what is wrong with them."""

from typing import Any, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import assert_all_finite, check_X_y
from sklearn.utils.multiclass import check_classification_targets

from softmax_core.checks import check_choice, check_number
from softmax_core.maths.gradient_check import compare_gradients
from softmax_core.maths.objective import Objective, Parameterization, in_working_precision
from softmax_core.maths.parallel import chunks, parallel_map, single_threaded_blas

FLOATS = [np.float64, np.float32]


def objective_from_arrays(
    X: Any, y: Any, lam: float, parameterization: Parameterization, fit_intercept: bool, tol: float
) -> tuple[Objective, NDArray[Any]]:
    """The objective, and the labels that its classes stand for. X and y have matching shapes."""
    check_number("lam", lam, 0, 1e30)
    check_choice("parameterization", parameterization, get_args(Parameterization))
    check_choice("fit_intercept", fit_intercept, (True, False))
    # A NaN or an infinity spoils any sum, and BLAS sums far faster than a search for them runs.
    with single_threaded_blas(), np.errstate(all="ignore"):
        ones = np.ones(X.shape[1], X.dtype)
        sums = parallel_map(lambda rows: (X[rows] @ ones).sum(), chunks(*X.shape))
    if not np.isfinite(sums).all():
        assert_all_finite(X, input_name="X")
    check_classification_targets(y)
    classes, codes = np.unique(y, return_inverse=True)
    if len(classes) < 2:
        raise ValueError("y holds only one class; softmax regression needs at least two.")
    rows = in_working_precision(X, tol)
    return Objective(
        rows, codes, len(classes), float(lam), parameterization, fit_intercept
    ), classes


def check_gradient(
    X: ArrayLike,
    y: ArrayLike,
    lam: float = 1e-4,
    parameterization: Parameterization = "full",
    fit_intercept: bool = True,
) -> float:
    """‖a − n‖ / ‖a + n‖ for the analytic and numeric gradients of the solvers' J, in float64."""
    X, y = check_X_y(X, y, dtype=np.float64)
    objective, _ = objective_from_arrays(X, y, lam, parameterization, fit_intercept, tol=0)
    return compare_gradients(objective).error
