"""Chapter 12, the permutation test: if two systems are interchangeable, so are an item's rows."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from . import checks
from .bootstrap import OwnStatistic, batches, differing, gap, item_rows
from .checks import Floats, ScoresLike, Seed
from .results import Result, format_pvalue
from .t_test import read_pairs, subtract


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
    baseline, candidate, statistic, rng
        As for `paired_bootstrap`.
    clusters : array_like, optional
        Each item's cluster label. Whole clusters are then swapped.
    n_resamples : int
        How many random swaps to try. If there are no more than this in all, each is counted.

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
        old, new, codes = read_pairs(baseline, candidate, clusters)
        changes = subtract(old, new)
        changed, seen = changes != 0, float(changes.mean())
    else:
        old, new, codes = read_pairs(baseline, candidate, clusters, item_rows)
        changed, seen = differing(old, new), gap(statistic, old.copy(), new.copy(), "each run")
    # Swapping two equal rows changes nothing, so only the others are counted.
    items = np.flatnonzero(changed)
    labels, unit = np.unique(items if codes is None else codes[items], return_inverse=True)
    exact = len(labels) < n_resamples.bit_length()
    count = 2 ** len(labels) if exact else n_resamples

    def gaps(batch: range) -> Floats:
        # A row says which units to swap. The binary digits of 0, 1, 2, ... give every way.
        if exact:
            swaps = (np.array(batch)[:, None] >> np.arange(len(labels))) % 2 == 1
        else:
            swaps = generator.integers(2, size=(len(batch), len(labels)), dtype=np.bool_)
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

    sizes = np.abs(np.concatenate([gaps(batch) for batch in batches(count, len(labels))]))
    # A swap that ties with the data counts, whichever way rounding leans.
    extreme = int((sizes >= abs(seen) - 1e-9 * sizes.max()).sum())
    pvalue = extreme / count if exact else (extreme + 1) / (count + 1)
    return PermutationResult(seen, pvalue, count, exact)
