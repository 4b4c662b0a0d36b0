"""Chapter 12, the permutation test: if two systems are interchangeable, so are an item's rows."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import checks
from .bootstrap import OwnStatistic, differing, gap, rows_and_codes
from .checks import Floats, ScoresLike, Seed
from .results import Result, format_pvalue
from .t_test import differences_and_codes

_BATCH = 2**16
Swaps = NDArray[np.bool_]


@dataclass(frozen=True, repr=False)
class PermutationResult(Result):
    """The outcome of `paired_permutation`.

    Attributes
    ----------
    difference : float
        The candidate's statistic minus the baseline's.
    pvalue : float
        Two-sided.
    swaps : int
        How many ways of swapping were tried.
    exact : bool
        Whether those are all that there are.
    """

    difference: float
    pvalue: float
    swaps: int
    exact: bool

    def __str__(self) -> str:
        tried = f"all {self.swaps:,} swaps" if self.exact else f"{self.swaps:,} random swaps"
        return (
            f"Paired permutation test: difference {self.difference:z.4g}, "
            f"{format_pvalue(self.pvalue)} ({tried})"
        )


def paired_permutation(
    baseline: ScoresLike,
    candidate: ScoresLike,
    *,
    statistic: OwnStatistic | None = None,
    clusters: ArrayLike | None = None,
    n_resamples: int = 10_000,
    rng: Seed = None,
) -> PermutationResult:
    """Test whether two systems are interchangeable, by swapping items' results between them.

    The p-value is the share of swaps that leave a difference at least as large as the one seen.
    Systems with equal means and very unequal tails are not interchangeable, so a small p-value
    does not rule those out.

    Parameters
    ----------
    baseline, candidate : array_like or Run
        One score per item, with the same items in the same order. With ``statistic``, one row
        per item, of numbers or text.
    statistic : callable, optional
        Maps one system's rows, as a NumPy array, to a number. The default is the mean.
    clusters : array_like, optional
        Each item's cluster label. Whole clusters are then swapped.
    n_resamples : int
        How many random swaps to try. If there are no more than this in all, each is counted.
    rng : int or numpy.random.Generator, optional
        A seed, to make the result repeatable.

    References
    ----------
    Fisher (1935), *The Design of Experiments*, section 21. Phipson and Smyth (2010),
    "Permutation p-values should never be zero", for counting the data as one more swap.

    Examples
    --------
    >>> paired_permutation([1] * 60 + [0] * 7 + [1], [1] * 67 + [0])
    Paired permutation test: difference 0.08824, p = 0.0703 (all 256 swaps)
    """
    n_resamples = checks.count("n_resamples", n_resamples, least=1)
    generator = checks.generator(rng)
    if statistic is None:
        changes, codes = differences_and_codes(baseline, candidate, clusters)
        changed, seen = changes != 0, float(changes.mean())
    else:
        old, new, codes = rows_and_codes(baseline, candidate, clusters)
        changed, seen = differing(old, new), gap(statistic, old.copy(), new.copy(), "each run")
    # Swapping two equal rows changes nothing, so only the others are counted.
    items = np.flatnonzero(changed)
    labels, unit = np.unique(items if codes is None else codes[items], return_inverse=True)

    def gaps(swaps: Swaps) -> Floats:
        if statistic is None:
            return np.asarray((1 - 2.0 * swaps) @ np.bincount(unit, changes[items]) / len(changes))
        found = []
        for swap in swaps:
            swapped = np.zeros(len(old), dtype=bool)
            swapped[items] = swap[unit]
            swapped = swapped.reshape(-1, *[1] * (old.ndim - 1))
            pair = np.where(swapped, new, old), np.where(swapped, old, new)
            found.append(gap(statistic, *pair, "the rows after a swap"))
        return np.array(found)

    exact = len(labels) < n_resamples.bit_length()
    count = 2 ** len(labels) if exact else n_resamples
    batches = _swaps(len(labels), count, None if exact else generator)
    sizes = np.abs(np.concatenate([gaps(swaps) for swaps in batches]))
    # A swap that ties with the data counts, whichever way rounding leans.
    extreme = int((sizes >= abs(seen) - 1e-9 * sizes.max()).sum())
    pvalue = extreme / count if exact else (extreme + 1) / (count + 1)
    return PermutationResult(seen, pvalue, count, exact)


def _swaps(units: int, count: int, rng: np.random.Generator | None) -> Iterator[Swaps]:
    """Batches of rows that say which units to swap: random ones, or without ``rng`` every one."""
    batch = max(1, _BATCH // max(1, units))
    for done in range(0, count, batch):
        numbers = np.arange(done, min(count, done + batch))
        if rng is None:
            yield (numbers[:, None] >> np.arange(units)) % 2 == 1
        else:
            yield rng.integers(2, size=(len(numbers), units), dtype=np.bool_)
