"""Softmax regression as a scikit-learn classifier."""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import log_softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import assert_all_finite
from sklearn.utils.validation import check_is_fitted, validate_data

from softmax_core.arrays import Floats
from softmax_core.checks import check_choice, check_number
from softmax_core.maths.objective import Parameterization
from softmax_core.maths.parallel import chunks, parallel_map
from softmax_core.maths.softmax import softmax
from softmax_core.maths.terms import class_scores
from softmax_core.models.arrays_in import FLOATS, ClassWeight, check_dense, objective_from_arrays
from softmax_core.solvers.driver import DEFAULT_TOL, SOFTMAX_SOLVERS, Method, Solver, minimise
from softmax_core.solvers.judge import UNFINISHED

# Our own checks for these are faster, or clearer.
AS_GIVEN = {"dtype": FLOATS, "ensure_all_finite": False, "accept_sparse": True}
FEW_FEATURES = 500  # Up to here, float64 is affordable.


class SoftmaxRegression(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Minimises J = mean cross-entropy + (lam / 2) ‖W‖², starting from zero.

    A fit has converged when J is within `tol` (relative) of its minimum; `outcome_` says whether it
    did. `learning_rate` is for `solver="gd"`. No solver here draws random numbers, so
    `random_state` changes nothing. `docs/library.md` lists every parameter and attribute.
    """

    def __init__(
        self,
        lam: float = 1e-4,
        parameterization: Parameterization = "full",
        solver: Solver = "auto",
        max_iter: int = 100,
        fit_intercept: bool = True,
        tol: float = DEFAULT_TOL,
        learning_rate: float = 0.5,
        random_state: int | None = None,
        class_weight: ClassWeight = None,
    ) -> None:
        self.lam = lam
        self.parameterization = parameterization
        self.solver = solver
        self.max_iter = max_iter
        self.fit_intercept = fit_intercept
        self.tol = tol
        self.learning_rate = learning_rate
        self.random_state = random_state
        self.class_weight = class_weight

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        check_choice("solver", self.solver, SOFTMAX_SOLVERS)
        check_number("max_iter", self.max_iter, 1, 1e9, whole=True)
        check_number("tol", self.tol, 0, 1)
        check_number("learning_rate", self.learning_rate, 1e-30, 1e30)
        X, y = validate_data(self, X, y, **AS_GIVEN)
        # With no penalty to hide it, float32's rounding would make dependent features differ.
        exact = self.solver == "auto" and self.lam == 0 and self.n_features_in_ <= FEW_FEATURES
        objective, self.classes_ = objective_from_arrays(
            X,
            y,
            self.lam,
            self.parameterization,
            self.fit_intercept,
            0 if exact else self.tol,
            sample_weight,
            self.class_weight,
        )
        losses: list[float] = []
        method = Method(self.solver, self.max_iter, self.tol, self.learning_rate)
        fit = minimise(objective, method, lambda _, point: losses.append(point.loss))
        self.coef_, self.intercept_ = fit.point.params[:, :-1], fit.point.params[:, -1]
        self.n_iter_, self.outcome_, self.loss_curve_ = fit.iterations, fit.outcome, losses
        if fit.advice:
            remedy = " Raise max_iter." if fit.advice == UNFINISHED else ""
            warnings.warn(fit.advice + remedy, ConvergenceWarning, stacklevel=2)
        return self

    def _scores(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        table = validate_data(self, X, reset=False, **AS_GIVEN)
        check_dense(table)
        W, b = self.coef_, self.intercept_
        with np.errstate(all="ignore"):
            parts = parallel_map(lambda rows: class_scores(W, b, table[rows]), chunks(*table.shape))
        scores = np.concatenate(parts)
        if not np.isfinite(scores).all():  # A NaN in X, or else float32 has overflowed.
            assert_all_finite(table, input_name="X")
            return class_scores(W, b, table.astype(np.float64))
        return scores

    def decision_function(self, X: ArrayLike) -> Floats:
        """A score per class or, as scikit-learn asks for two classes, their difference."""
        scores = self._scores(X)
        return scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores

    def predict_proba(self, X: ArrayLike) -> Floats:
        return softmax(self._scores(X))

    def predict_log_proba(self, X: ArrayLike) -> Floats:
        return np.asarray(log_softmax(self._scores(X), axis=1))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        best = self._scores(X).argmax(axis=1)
        return np.asarray(self.classes_[best])
