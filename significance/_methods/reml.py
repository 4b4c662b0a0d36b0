"""Fit score = mean + difference × system + random intercepts + noise, by REML and by ML.

The mean, the difference and the residual variance have closed forms given the ratio of each
term's variance to the residual's, so only those ratios are searched for.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .checks import Floats, Ints

# f(x + ih).imag / h is the derivative of f to full precision, however small h is.
_COMPLEX_STEP = 1e-30
# Beyond this the residual variance is lost in rounding.
_CEILING = math.log(1e12)
_MAX_ITERATIONS = 300
# The fall in deviance still to be had at a point that counts as the optimum.
_TOLERANCE = 1e-4

Objective = Callable[[NDArray[Any]], Any]


@dataclass(frozen=True)
class Fit:
    difference: float
    standard_error: float
    df: float
    variances: Floats
    residual: float
    likelihood_ratio: float
    converged: bool
    residual_vanished: bool


class _Solution(NamedTuple):
    """Generalised least squares at given ratios, in units of the residual variance."""

    log_determinant: Any
    mean_precision: Any
    difference_precision: Any
    difference: Any
    squares: Any


class _Model:
    """The mixed-model equations of one table, and the deviances that follow from them.

    A point holds log(1 + ratio × rows per level) for each term. That is linear near zero, where a
    variance may come to rest, and logarithmic for large variances.
    """

    def __init__(self, score: Floats, system: Floats, terms: Sequence[Ints]) -> None:
        from scipy import sparse

        self.rows = len(score)
        self.levels = np.array([term.max() + 1 for term in terms])
        effects = sparse.hstack([indicators(term) for term in terms], format="csc")
        # Eliminating the least connected levels first keeps the factors sparse.
        order = np.argsort(np.diff((effects.T @ effects).indptr), kind="stable")
        fixed = sparse.csc_array(np.column_stack([np.ones(self.rows), system, score]))
        design = sparse.hstack([effects[:, order], fixed], format="csc")
        self._products = sparse.csc_array(design.T @ design)
        self._products.sort_indices()
        column = np.repeat(np.arange(design.shape[1]), np.diff(self._products.indptr))
        term_of = np.repeat(np.arange(len(terms)), self.levels)[order]
        self._term = np.append(term_of, [len(terms)] * 3)[column]
        self._identity = (column == self._products.indices) & (self._term < len(terms))

    def ratios(self, point: NDArray[Any]) -> Any:
        return np.expm1(point) * self.levels / self.rows

    def solve(self, point: NDArray[Any]) -> _Solution:
        """Eliminate the random effects from [Z X y]'[Z X y]; the pivots hold all that is needed."""
        from scipy.sparse import csc_array
        from scipy.sparse.linalg import splu

        products = self._products
        entries = products.data * np.append(self.ratios(point), 1)[self._term] + self._identity
        upper = splu(
            csc_array((entries, products.indices, products.indptr), shape=products.shape),
            permc_spec="NATURAL",
            diag_pivot_thresh=0,
            relax=1,
            panel_size=1,
            options={"SymmetricMode": True, "Equil": False},
        ).U
        pivots = upper.diagonal()
        mean, difference, squares = pivots[-3:]
        estimate = upper.diagonal(1)[-1] / difference
        return _Solution(_log(pivots[:-3]).sum(), mean, difference, estimate, squares)

    def restricted_deviance(self, point: NDArray[Any]) -> Any:
        s = self.solve(point)
        fixed = _log(s.mean_precision) + _log(s.difference_precision)
        return s.log_determinant + fixed + (self.rows - 2) * _log(s.squares / self.rows)

    def deviance(self, point: NDArray[Any]) -> Any:
        s = self.solve(point)
        return s.log_determinant + self.rows * _log(s.squares / self.rows)

    def null_deviance(self, point: NDArray[Any]) -> Any:
        s = self.solve(point)
        squares = s.squares + s.difference**2 * s.difference_precision
        return s.log_determinant + self.rows * _log(squares / self.rows)

    def log_variance(self, point: NDArray[Any]) -> Any:
        """Of the estimated difference."""
        s = self.solve(point)
        return _log(s.squares / (self.rows - 2) / s.difference_precision)


def indicators(term: Ints) -> Any:
    """A sparse matrix with a 1 at each row's level."""
    from scipy.sparse import csc_array

    return csc_array((np.ones(len(term)), (np.arange(len(term)), term)))


def fit(score: Floats, is_candidate: NDArray[np.bool_], terms: Sequence[Ints]) -> Fit:
    """Fit the model. Each term numbers its levels from 0, and the scores must vary."""
    scale = float(score.std())
    model = _Model((score - score.mean()) / scale, is_candidate - is_candidate.mean(), terms)

    start = np.log1p(model.rows / model.levels)
    point, converged = _minimise(model.restricted_deviance, start, model.levels)
    full, full_converged = _minimise(model.deviance, point, model.levels)
    null, null_converged = _minimise(model.null_deviance, full, model.levels)

    # Satterthwaite: a variance estimate on df degrees of freedom has a log with variance 2 / df.
    free = np.flatnonzero(point > 0)
    slope = _gradient(model.log_variance, point, free)
    curvature = _hessian(model.restricted_deviance, point, free)
    df = 1 / (1 / (model.rows - 2) + abs(slope @ np.linalg.pinv(curvature) @ slope))

    solution = model.solve(point)
    residual = abs(float(solution.squares)) / (model.rows - 2) * scale**2
    vanished = bool(point.max() > _CEILING - 1)
    return Fit(
        difference=float(solution.difference) * scale,
        standard_error=math.exp(model.log_variance(point) / 2) * scale,
        df=float(df),
        variances=model.ratios(point) * residual,
        residual=residual,
        likelihood_ratio=max(0.0, float(model.null_deviance(null) - model.deviance(full))),
        converged=converged and full_converged and null_converged and not vanished,
        residual_vanished=vanished,
    )


def _minimise(objective: Objective, start: Floats, levels: Ints) -> tuple[Floats, bool]:
    """The best point found, and whether it passes as a minimum."""
    point = _descend(objective, start, levels)
    return point, _is_minimum(objective, point)


def _descend(objective: Objective, start: Floats, levels: Ints) -> Floats:
    from scipy.optimize import minimize

    # A term's curvature grows with its levels; evening that out saves most of the steps.
    stretch = np.sqrt(levels)
    every = np.arange(len(levels))

    def value_and_gradient(x: Floats) -> tuple[float, Floats]:
        values = _nudged(objective, x / stretch, every)
        return float(values[0].real), values.imag / _COMPLEX_STEP / stretch

    found = minimize(
        value_and_gradient,
        start * stretch,
        jac=True,
        method="L-BFGS-B",
        bounds=[(0, _CEILING * s) for s in stretch],
        options={"maxiter": _MAX_ITERATIONS, "ftol": 1e-13, "gtol": 1e-5, "maxcor": 20},
    )
    return np.asarray(found.x / stretch)


def _is_minimum(objective: Objective, point: Floats) -> bool:
    """Judge by the slope and curvature, not by the optimiser's own report."""
    slope = _gradient(objective, point, np.arange(len(point)))
    free = np.flatnonzero((point > 0) | (slope < -_TOLERANCE))
    curvatures, directions = np.linalg.eigh(_hessian(objective, point, free))
    if (curvatures <= 0).any():
        return False
    return bool(np.sum((slope[free] @ directions) ** 2 / curvatures) / 2 < _TOLERANCE)


def _nudged(objective: Objective, point: Floats, axes: NDArray[np.intp]) -> NDArray[Any]:
    steps = 1j * _COMPLEX_STEP * np.eye(len(point))[axes]
    return np.array([objective(point + step) for step in steps], dtype=complex)


def _gradient(objective: Objective, point: Floats, axes: NDArray[np.intp]) -> Floats:
    return np.asarray(_nudged(objective, point, axes).imag / _COMPLEX_STEP)


def _hessian(objective: Objective, point: Floats, axes: NDArray[np.intp]) -> Floats:
    step = 1e-3
    rows = np.zeros((len(axes), len(axes)))
    for row, shift in zip(rows, step * np.eye(len(point))[axes], strict=True):
        ahead, behind = (_gradient(objective, point + way * shift, axes) for way in (1, -1))
        row[:] = (ahead - behind) / (2 * step)
    return (rows + rows.T) / 2


def _log(value: Any) -> Any:
    """Rounding can leave a pivot just below zero at the far ends of the search."""
    return np.log(value * np.sign(value.real))
