"""Chapters 4 and 12: the percentile bootstrap for a mean, or for any statistic of paired items."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import checks
from .checks import Floats, Ints, ScoresLike, Seed, by_id
from .clusters import cluster_codes, cluster_warnings, few_cluster_warnings
from .results import Interval, Result, announce, with_warnings
from .t_test import FEW_ITEMS, differences_and_codes, little_variation_warnings

# Draws per batch: small enough to stay in the processor's cache.
_BATCH = 2**16
# Drawing one count costs about as much as drawing this many items.
_COUNT_COST = 16


ItemRows = NDArray[Any]
OwnStatistic = Callable[[ItemRows], float]


@dataclass(frozen=True, repr=False)
class BootstrapResult(Result):
    """The outcome of `bootstrap`.

    Attributes
    ----------
    mean : Interval
    warnings : tuple of str
    """

    mean: Interval
    warnings: tuple[str, ...]

    def __str__(self) -> str:
        return with_warnings(f"Bootstrap: mean {self.mean}", self.warnings)


@dataclass(frozen=True, repr=False)
class PairedBootstrapResult(Result):
    """The outcome of `paired_bootstrap`.

    Attributes
    ----------
    difference : Interval
        The candidate's mean, or other statistic, minus the baseline's.
    warnings : tuple of str
    """

    difference: Interval
    warnings: tuple[str, ...]

    def __str__(self) -> str:
        return with_warnings(f"Paired bootstrap: difference {self.difference}", self.warnings)


def bootstrap(
    scores: ScoresLike,
    *,
    clusters: ArrayLike | None = None,
    n_resamples: int = 10_000,
    confidence_level: float = 0.95,
    rng: Seed = None,
) -> BootstrapResult:
    """The percentile bootstrap interval for one run's mean score.

    It covers too rarely when nearly every item has the same score, and then issues a
    `SignificanceWarning`.

    Parameters
    ----------
    scores : array_like or Run
        One score per item.
    clusters : array_like, optional
        Each item's cluster label. Whole clusters are then resampled.
    n_resamples : int
    confidence_level : float
    rng : int or numpy.random.Generator, optional
        A seed, to make the result repeatable.

    References
    ----------
    Efron and Tibshirani (1993), *An Introduction to the Bootstrap*, chapter 13.

    Examples
    --------
    >>> bootstrap([1] * 50 + [0] * 50, rng=0)
    Bootstrap: mean 0.500 (95% interval 0.400 to 0.600)
    """
    scores, clusters = by_id(scores=scores, clusters=clusters)
    values = checks.scores("scores", scores)
    codes = None if clusters is None else cluster_codes(clusters, scores=scores)
    result = BootstrapResult(*_of_mean(values, codes, n_resamples, confidence_level, rng))
    announce(result.warnings)
    return result


def paired_bootstrap(
    baseline: ScoresLike,
    candidate: ScoresLike,
    *,
    statistic: OwnStatistic | None = None,
    clusters: ArrayLike | None = None,
    n_resamples: int = 10_000,
    confidence_level: float = 0.95,
    rng: Seed = None,
) -> PairedBootstrapResult:
    """The percentile bootstrap interval for a difference, resampling items as pairs.

    It covers too rarely when few items differ, and then issues a `SignificanceWarning`.
    `compare` stays valid there.

    Parameters
    ----------
    baseline, candidate : array_like or Run
        One score per item, with the same items in the same order. With ``statistic``, one row
        per item, of numbers or text.
    statistic : callable, optional
        Maps one system's rows, as a NumPy array, to a number such as F1. The default is the mean.
    clusters, n_resamples, confidence_level, rng
        As in `bootstrap`.

    References
    ----------
    Efron and Tibshirani (1993), *An Introduction to the Bootstrap*, chapter 13. Koehn (2004),
    "Statistical significance tests for machine translation evaluation".

    Examples
    --------
    >>> baseline = [1] * 60 + [0] * 15 + [1] * 5 + [0] * 20
    >>> candidate = [1] * 75 + [0] * 25
    >>> 0 in paired_bootstrap(baseline, candidate, rng=0).difference
    False
    """
    if statistic is None:
        values, codes = differences_and_codes(baseline, candidate, clusters)
        found = _of_mean(values, codes, n_resamples, confidence_level, rng)
    else:
        old, new, codes = rows_and_codes(baseline, candidate, clusters)
        found = _of_statistic(statistic, old, new, codes, n_resamples, confidence_level, rng)
    result = PairedBootstrapResult(*found)
    announce(result.warnings)
    return result


def _of_mean(
    values: Floats, codes: Ints | None, n_resamples: int, confidence_level: float, rng: Seed
) -> tuple[Interval, tuple[str, ...]]:
    draw, cost = _resampler(values, codes, checks.generator(rng))
    interval, few = _percentile(float(values.mean()), draw, cost, n_resamples, confidence_level)
    doubts = little_variation_warnings(values) + cluster_warnings(values, codes)
    return interval, doubts + few


def _of_statistic(
    statistic: OwnStatistic,
    old: ItemRows,
    new: ItemRows,
    codes: Ints | None,
    n_resamples: int,
    confidence_level: float,
    rng: Seed,
) -> tuple[Interval, tuple[str, ...]]:
    generator, items = checks.generator(rng), np.arange(len(old))
    units = items if codes is None else codes
    count = int(units.max()) + 1

    def resample() -> float:
        times_drawn = np.bincount(generator.integers(count, size=count), minlength=count)
        picks = items.repeat(times_drawn[units])
        return gap(statistic, old[picks], new[picks], "a resample")

    def draw(resamples: int) -> Floats:
        return np.array([resample() for _ in range(resamples)])

    estimate = gap(statistic, old.copy(), new.copy(), "each run")
    interval, few = _percentile(estimate, draw, 1, n_resamples, confidence_level)
    doubts = few_cluster_warnings(codes)
    if (differ := int(differing(old, new).sum())) < FEW_ITEMS:
        doubts += (
            f"The runs differ on only {differ} of {len(old):,} items, "
            "so the interval can be much too narrow.",
        )
    return interval, doubts + few


def _percentile(
    estimate: float,
    draw: Callable[[int], Floats],
    cost: int,
    n_resamples: int,
    confidence_level: float,
) -> tuple[Interval, tuple[str, ...]]:
    n_resamples = checks.count("n_resamples", n_resamples, least=1)
    tail = (1 - checks.level("confidence_level", confidence_level)) / 2
    batch = max(1, _BATCH // cost)
    drawn = [draw(min(batch, n_resamples - done)) for done in range(0, n_resamples, batch)]
    low, high = np.quantile(np.concatenate(drawn), [tail, 1 - tail]).tolist()
    warnings: tuple[str, ...] = ()
    if n_resamples * tail < 5:
        warnings = (f"{n_resamples} resamples are too few to place the ends of this interval.",)
    return Interval(estimate, low, high, confidence_level), warnings


def _resampler(
    values: Floats, codes: Ints | None, rng: np.random.Generator
) -> tuple[Callable[[int], Floats], int]:
    """A function that draws some resampled means, and the random draws that each one takes."""
    n = len(values)
    if codes is not None:
        totals, sizes = np.bincount(codes, values), np.bincount(codes)

        def by_cluster(resamples: int) -> Floats:
            picks = rng.integers(len(sizes), size=(resamples, len(sizes)))
            return np.asarray(totals[picks].sum(axis=1) / sizes[picks].sum(axis=1))

        return by_cluster, len(sizes)
    distinct, counts = np.unique(values, return_counts=True)
    if len(distinct) * _COUNT_COST < n:
        # A resample's mean depends only on how often each distinct value is drawn.
        return lambda size: rng.multinomial(n, counts / n, size) @ distinct / n, len(distinct)
    drawn = np.empty((max(1, _BATCH // n), n))

    def by_item(resamples: int) -> Floats:
        # Fresh memory for each batch would cost more than the draws. "clip" skips a copy.
        values.take(rng.integers(n, size=(resamples, n)), out=drawn[:resamples], mode="clip")
        return np.asarray(drawn[:resamples].mean(axis=1))

    return by_item, n


def rows_and_codes(
    baseline: ScoresLike, candidate: ScoresLike, clusters: ArrayLike | None
) -> tuple[ItemRows, ItemRows, Ints | None]:
    """Two runs' rows for a caller's own statistic, and their clusters."""
    baseline, candidate, clusters = by_id(baseline=baseline, candidate=candidate, clusters=clusters)
    old, new = _rows("baseline", baseline), _rows("candidate", candidate)
    checks.aligned(baseline=baseline, candidate=candidate)
    if old.shape != new.shape:
        raise ValueError(
            f"baseline has shape {old.shape} and candidate {new.shape}; both need the same columns"
        )
    if clusters is None:
        return old, new, None
    return old, new, cluster_codes(clusters, baseline=baseline, candidate=candidate)


def differing(old: ItemRows, new: ItemRows) -> NDArray[np.bool_]:
    """Which items' rows are not the same in both runs."""
    return np.asarray((old != new).reshape(len(old), -1).any(axis=1))


def gap(statistic: OwnStatistic, old: ItemRows, new: ItemRows, source: str) -> float:
    """The statistic of ``new`` minus that of ``old``. ``source`` names the rows in an error."""
    if not callable(statistic):
        raise ValueError(f"statistic must be a function of one system's rows, got {statistic!r}")
    before, after = (
        checks.number(f"the statistic of {source}", np.asarray(statistic(rows))[()])
        for rows in (old, new)
    )
    return after - before


def _rows(name: str, values: Any) -> ItemRows:
    """Text and other objects pass as they are; numbers must be finite."""
    try:
        rows = np.asarray(values)
    except ValueError:
        raise ValueError(f"{name} must hold one row per item, all of one length") from None
    if rows.ndim == 0 or rows.size == 0:
        raise ValueError(f"{name} must hold one row per item, and is empty or not a sequence")
    if rows.dtype.kind in "biuf":
        checks.scores(name, values, max_ndim=rows.ndim)
    elif rows.dtype.kind == "O":
        for index, value in np.ndenumerate(rows):
            if checks.is_missing(value):
                raise ValueError(f"{name}{list(index)} is {value}; every item needs a whole row")
    return rows
