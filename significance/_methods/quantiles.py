"""Intervals for a quantile, such as the median or p95, and for the change in one.

One run's interval runs between two of its sorted values (Thompson 1936), which is valid for any
distribution. A change is resampled with the Bayesian bootstrap (Rubin 1981): each item gets a
random weight, the same in both runs. Half an imaginary item beyond each end, as in Jeffreys'
interval for a rate, keeps the coverage up in a thin tail. That addition is ours, as are the
guards for ties, for runs that hardly differ, and for clusters: their interval is never narrower
than without them, and their items must be worth enough independent ones.
"""

import math
from dataclasses import replace

import numpy as np
import scipy

from .binomial import at_least
from .checks import Floats, Ints
from .clusters import cautious_standard_error, few_cluster_warnings, item_worth, shared_codes
from .results import Estimate, Interval, widest
from .t_test import ENOUGH_DIFFER, subtract

_DRAWS = 19_999
_BATCH = 2**18


def items_for_quantile(q: float, confidence_level: float) -> int:
    """The fewest items whose extremes can be trusted to lie either side of the quantile.

    Examples
    --------
    >>> items_for_quantile(0.5, 0.95), items_for_quantile(0.95, 0.95)
    (6, 72)
    """
    if not 0 < q < 1:
        raise ValueError(f"a quantile must lie above 0 and below 1, got {q:g}")
    return math.ceil(math.log((1 - confidence_level) / 2) / math.log(max(q, 1 - q)))


def quantile_score(
    values: Floats, q: float, *, clusters: Ints | None, confidence_level: float, seed: int
) -> Estimate:
    """One run's quantile. Random numbers are drawn only if there are clusters."""
    codes = shared_codes(clusters)
    worth = _require_support([values], q, codes, confidence_level)
    n, tail, estimate = len(values), (1 - confidence_level) / 2, float(np.quantile(values, q))
    # The k-th smallest value lies below the true quantile if k or more items do.
    below = at_least(np.arange(1, n + 1), n, q)
    ordered = np.sort(values)
    low = min(estimate, float(ordered[max(0, (below >= 1 - tail).sum() - 1)]))
    high = max(estimate, float(ordered[min(n - 1, (below > tail).sum())]))
    method = "order statistics"
    if codes is not None:
        ((draws,),) = _resample([values], q, codes, 1 / worth, seed, unseen=False)
        by_cluster, _ = _read_off(estimate, draws, draws, codes, confidence_level)
        low, high = min(low, by_cluster.low), max(high, by_cluster.high)
        method = "order statistics, widened by a bootstrap by cluster"
    interval = Interval(estimate, low, high, confidence_level)
    return Estimate(interval, None, method, _warnings(interval, q, codes))


def quantile_difference(
    old: Floats, new: Floats, q: float, *, clusters: Ints | None, confidence_level: float, seed: int
) -> Estimate:
    """The candidate's quantile minus the baseline's, with a p-value that agrees."""
    codes = shared_codes(clusters)
    worth = _require_support([old, new], q, codes, confidence_level)
    estimate = float(subtract(np.quantile(old, [q]), np.quantile(new, [q]))[0])
    changes = subtract(old, new)
    usual = np.isclose(changes, np.median(changes), rtol=1e-9, atol=0)
    # Resampling runs that move in step shows no uncertainty, though an unseen item might not.
    unseen = bool((~usual).sum() < ENOUGH_DIFFER)
    coarse = _moves_in_steps(old, q) or _moves_in_steps(new, q)

    def resampled(units: Ints | None, item: float) -> Estimate:
        before, after = _resample([old, new], q, units, item, seed, unseen=unseen)
        if coarse:
            # Each run can sit on either side of a step, however well they are paired.
            before = before[:, ::-1]
        least, most = subtract(before[-1], after[0]), subtract(before[0], after[-1])
        return Estimate(*_read_off(estimate, least, most, units, confidence_level))

    found, method = resampled(None, 1.0), "paired Bayesian bootstrap"
    if codes is not None:
        found, method = widest(resampled(codes, 1 / worth), found), f"{method} by cluster"
    if coarse or unseen:
        found = replace(found, widened="ties" if coarse else "an unseen item")
    return replace(found, name=method, warnings=_warnings(found.interval, q, codes))


def _moves_in_steps(values: Floats, q: float) -> bool:
    """Whether more items tie at the quantile than the standard error of its rank."""
    ties = (values == np.quantile(values, q, method="nearest")).sum()
    return bool(ties > 1 + math.sqrt(len(values) * q * (1 - q)))


def _require_support(
    runs: list[Floats], q: float, codes: Ints | None, confidence_level: float
) -> float:
    """Refuse a quantile that may lie beyond every item. Returns what one item is worth."""
    n, needed = len(runs[0]), items_for_quantile(q, confidence_level)
    name = "the median" if q == 0.5 else f"p{100 * q:g}"
    need = f"a {100 * confidence_level:.4g}% interval for {name} needs at least {needed:,} items"
    if n < needed:
        raise ValueError(f"{need}, and there are {n:,}")
    if codes is None:
        return 1.0
    beyond = [(run > np.quantile(run, q)).astype(np.float64) for run in runs]
    worth = min(item_worth(flags, codes) for flags in beyond)
    if n * worth < needed:
        raise ValueError(
            f"{need} that are independent, and these {n:,} in {codes.max() + 1:,} clusters are "
            f"worth about {math.floor(n * worth):,}"
        )
    return worth


def _resample(
    runs: list[Floats], q: float, codes: Ints | None, item: float, seed: int, *, unseen: bool
) -> list[Floats]:
    """Each run's quantile under many random weightings of the items, or of whole clusters.

    A run gets one row of draws, with half an imaginary item of weight ``item`` beyond each end.
    If ``unseen`` it gets two: with a whole one below every value, and with it above.
    """
    n, rng = len(runs[0]), np.random.default_rng(seed)
    units = np.arange(n) if codes is None else codes
    sizes = np.bincount(units)
    # Only values this near in rank can become the quantile.
    reach = int(6 * math.sqrt(q * (1 - q) * (sizes @ sizes))) + 12 * int(sizes.max())
    start, stop = max(0, int(q * n) - reach), int(q * n) + reach
    orders = [np.argsort(run, kind="stable") for run in runs]
    near = [order[start:stop] for order in orders]
    below = [np.bincount(units[order[:start]], minlength=len(sizes)) for order in orders]
    # Gamma weights add up, so units that lie alike and hold no near value share one draw.
    own = np.zeros(len(sizes), dtype=np.int64)
    holders = units[np.concatenate(near)]
    own[holders] = holders + 1
    kinds, kind, counts = np.unique(
        np.column_stack([*below, sizes, own]), axis=0, return_inverse=True, return_counts=True
    )
    kind = kind.ravel()

    found = [np.empty((2 if unseen else 1, _DRAWS)) for _ in runs]
    batch = max(1, _BATCH // max(len(kinds), len(near[0])))
    for done in range(0, _DRAWS, batch):
        size = min(batch, _DRAWS - done)
        weights = rng.standard_gamma(counts, (size, len(kinds)))
        under, over = item * rng.standard_gamma(0.5, (2, size))
        target = q * (weights @ kinds[:, -2] + under + over)
        targets = [target - under - over, target] if unseen else [target - under]
        for at, (run, items) in enumerate(zip(runs, near, strict=True)):
            running = weights[:, kind[units[items]]].cumsum(axis=1)
            for row, needed in enumerate(targets):
                place = (running < (needed - weights @ kinds[:, at])[:, None]).sum(axis=1)
                found[at][row, done : done + size] = run[items].take(place, mode="clip")
    return found


def _read_off(
    estimate: float, least: Floats, most: Floats, codes: Ints | None, confidence_level: float
) -> tuple[Interval, float]:
    """The low end of ``least``, the high end of ``most``, and the p-value for zero."""
    least, most = np.sort(np.minimum(least, estimate)), np.sort(np.maximum(most, estimate))
    # The p-value if 0, 1, 2, ... draws reach zero.
    pvalues = np.minimum(1, 2 * np.arange(1, _DRAWS + 2) / (_DRAWS + 1))
    if codes is not None:
        # Few clusters resample too tightly; widen as t widens z (Hesterberg 2015).
        df = cautious_standard_error(np.zeros(len(codes)), codes)[1]
        pvalues = 2 * scipy.special.stdtr(
            df, scipy.special.ndtri(pvalues / 2) * math.sqrt(df / (df + 1))
        )
    outside = int((pvalues < round(1 - confidence_level, 12)).sum())
    if outside == 0:
        cause = "that is too near 100%" if codes is None else "there are too few clusters"
        raise ValueError(
            f"a quantile cannot be resampled at {100 * confidence_level:.10g}% confidence: {cause}"
        )
    interval = Interval(
        estimate, float(least[outside - 1]), float(most[-outside]), confidence_level
    )
    return interval, float(pvalues[min((least <= 0).sum(), (most >= 0).sum())])


def _warnings(interval: Interval, q: float, codes: Ints | None) -> tuple[str, ...]:
    found = few_cluster_warnings(codes)
    if not found and codes is not None and (codes.max() + 1) * min(q, 1 - q) < 2:
        found = (
            f"One or two of the {codes.max() + 1:,} clusters could hold every item beyond this "
            "quantile, so the interval can be too narrow.",
        )
    if interval.width == 0:
        found += (
            "So many items share one value that the quantile stays on it, and the interval has "
            "no width. The mean may show a change that it hides.",
        )
    return found
