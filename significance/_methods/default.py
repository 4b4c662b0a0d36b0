"""Which interval and test suit which scores.

=========================================  ===============================================
Item scores                                ``method="auto"`` uses
=========================================  ===============================================
Pass or fail                               McNemar's exact test; for one run, Wilson's
Others, if ten or more differ, not alike   The t-test
Others, if fewer differ                    The bounded interval; without a range, a warning
=========================================  ===============================================

In clusters the t-test is by cluster (CR2), and pass/fail scores are treated as the others.
``method="t"`` always uses the t-test. ``method="bounded"`` uses the bounded interval wherever the
range is known, as release 0.1 did; stored plans rely on its results.

The guards at the end each widen an interval in one situation where the plain method is too sure.
"""

from dataclasses import replace
from typing import Literal, get_args

import numpy as np

from .._words import option
from .bounded import bounded_mean
from .checks import Floats, Ints, Range, is_pass_fail
from .clusters import (
    FEW_CLUSTERS,
    all_alike,
    cautious_standard_error,
    cluster_warnings,
    few_cluster_warnings,
    is_constant,
    item_worth,
    shared_codes,
    standard_error,
    varying_clusters,
)
from .intervals import difference_interval, proportion_interval
from .mcnemar import mcnemar
from .results import Estimate, clipped, widest
from .t_test import (
    ENOUGH_DIFFER,
    little_variation_warnings,
    lopsided_warnings,
    skew_of,
    subtract,
    t_interval,
)
from .table import paired_table

Method = Literal["auto", "t", "bounded"]
METHODS = get_args(
    Method
)  # An interval this many times as wide as the t interval owes its verdict to the range.
_MUCH_WIDER = 1.2
# The thresholds are ours.
_MANY_CLUSTERS = 20
# Twice (2z² + 1) / 6z, at z = 1.96.
TAIL_REACH = 1.5
# Two equal outliers among tiny changes give 0.71, and three give 0.58.
_DOMINANT_SKEW = 0.65
_DOMINATED = (
    "One or two extreme items dominate the mean, so the interval can be too narrow. Check that "
    "their scores are real; if they are, only more items will show how common they are."
)


def estimate_difference(
    old: Floats,
    new: Floats,
    *,
    method: str = "auto",
    clusters: Ints | None,
    score_range: Range | None,
    confidence_level: float,
) -> Estimate:
    """The mean difference, with an interval and a p-value that agree."""
    level, clusters, exact = confidence_level, shared_codes(clusters), None
    if method != "t" and is_pass_fail(score_range, old, new):
        table = paired_table(old, new)
        interval = difference_interval(table, confidence_level=level)
        exact = Estimate(interval, mcnemar(table).pvalue, "McNemar's exact test", basis="counts")
        if clusters is None:
            return exact
    differences = subtract(old, new)
    low, high = score_range or _seen_range(old, new)
    limits, known = (low - high, high - low), score_range is not None
    if method == "t" or (method == "auto" and enough_differ(differences, clusters)):
        found = clipped(_t_test(differences, clusters, level, method), limits if known else None)
    else:
        found = _bounded(differences, clusters, limits, known, level)
        found = _alike_clusters(found, differences, clusters, limits)
        if known and clusters is None and method == "bounded":
            found = replace(found, warnings=_leaning_warnings(differences, found))
    return replace(_exact_floor(found, exact), name=f"paired {found.name}")


def estimate_score(
    scores: Floats,
    *,
    method: str = "auto",
    clusters: Ints | None,
    score_range: Range | None,
    confidence_level: float,
) -> Estimate:
    """One system's mean score. An item differs if it is not at the median."""
    level, clusters = confidence_level, shared_codes(clusters)
    if method != "t" and clusters is None and is_pass_fail(score_range, scores):
        interval = proportion_interval(int(scores.sum()), len(scores), confidence_level=level)
        return Estimate(interval, None, "Wilson interval", basis="counts")
    limits, known = score_range or _seen_range(scores), score_range is not None
    if method == "t" or (method == "auto" and enough_differ(scores - np.median(scores), clusters)):
        found = clipped(_t_test(scores, clusters, level, method), score_range)
        if method == "auto":
            found = clipped(_lopsided_clusters(found, scores, clusters), score_range)
    else:
        found = _bounded(scores, clusters, limits, known, level)
    if method == "auto":
        found = _rare_clusters(found, scores, clusters, limits)
    return replace(found, pvalue=None)


def enough_differ(differences: Floats, clusters: Ints | None) -> bool:
    """Whether the sample shows enough of its spread for a t-test to rest on."""
    if np.count_nonzero(differences) < ENOUGH_DIFFER or is_constant(differences):
        return False
    return clusters is None or not all_alike(differences, clusters)


def _t_test(values: Floats, clusters: Ints | None, level: float, method: str) -> Estimate:
    if len(values) < 2:
        raise ValueError(f"a t-test needs at least 2 items; use {option('method', 'auto')}")
    found = _plain_t(values, clusters, level)
    if not many_clusters(clusters):
        found = _item_floor(found, values)
    if method == "auto":
        found = _long_tail(found, values, clusters)
    elif not enough_differ(values, None):
        doubts = (
            f"{doubt} {option('method', 'auto')} allows for that."
            for doubt in little_variation_warnings(values)
        )
        found = replace(found, warnings=(*doubts, *found.warnings))
    return found


def _bounded(
    values: Floats, clusters: Ints | None, limits: Range, known: bool, level: float
) -> Estimate:
    """``limits`` is the range of the values if ``known``, and otherwise a stand-in for it."""
    weight = 1.0 if clusters is None else item_worth(values, clusters)
    bounded = Estimate(
        *bounded_mean(values, *limits, level, weight=weight), "test for bounded scores"
    )
    if known and clusters is None:
        return bounded
    give_range = f"If the scores have a fixed range, give it with {option('score_range')}."
    if len(values) == 1:
        return replace(bounded, warnings=(f"One item shows no spread. {give_range}",))
    found = _item_floor(_plain_t(values, clusters, level), values)
    doubts = () if known else little_variation_warnings(values) or lopsided_warnings(values)
    if not known and not doubts:
        return found
    found = replace(
        widest(found, bounded),
        basis="other",
        widened="unseen extreme items",
        warnings=(*(f"{doubt} {give_range}" for doubt in doubts), *found.warnings),
    )
    return clipped(found, limits) if known else found


def _plain_t(values: Floats, clusters: Ints | None, level: float) -> Estimate:
    if clusters is None:
        (error, df), name = standard_error(values, None), "t-test"
    else:
        error, df = cautious_standard_error(values, clusters)
        name = "t-test by cluster (CR2)"
    interval, pvalue = t_interval(float(values.mean()), error, df, level)
    return Estimate(interval, pvalue, name, cluster_warnings(values, clusters), basis="spread")


def _leaning_warnings(values: Floats, bounded: Estimate) -> tuple[str, ...]:
    """Explain an inconclusive result that a t-test would have called."""
    if 0 not in bounded.interval or not enough_differ(values, None):
        return ()
    plain = _plain_t(values, None, bounded.interval.confidence_level).interval
    if 0 in plain or bounded.interval.width < _MUCH_WIDER * plain.width:
        return ()
    return (
        f"The items seen lean one way, but {len(values):,} items cannot rule out rare changes as "
        "large as the score's range allows. More items would settle it; "
        f"{option('method', 'auto')} goes by the items seen.",
    )


def _seen_range(*runs: Floats) -> Range:
    low, high = min(float(run.min()) for run in runs), max(float(run.max()) for run in runs)
    return (low, high) if low < high else (min(low, 0.0), max(high, 0.0) or 1.0)


def _item_floor(found: Estimate, values: Floats) -> Estimate:
    """Never narrower than with the items taken as independent: a few clusters can agree by luck.

    Taking the larger of the robust and the plain error is Angrist and Pischke's (2009, ch. 8).
    """
    error, df = standard_error(values, None)
    level = found.interval.confidence_level
    return widest(found, Estimate(*t_interval(found.interval.estimate, error, df, level)))


def many_clusters(codes: Ints | None) -> bool:
    """Whether the clusters, allowing for uneven sizes, are enough to need no `_item_floor`."""
    if codes is None:
        return False
    shares = np.bincount(codes) / len(codes)
    return bool(1 / (shares @ shares) > _MANY_CLUSTERS - 0.5)


def _exact_floor(found: Estimate, exact: Estimate | None) -> Estimate:
    """Declaring clusters never makes pass/fail results surer than McNemar's exact test. Ours."""
    return found if exact is None else widest(found, exact)


def _alike_clusters(
    found: Estimate, differences: Floats, codes: Ints | None, limits: Range
) -> Estimate:
    """If all clusters change alike, count each as one item: they may be copies. Ours."""
    if codes is None or found.interval.estimate == 0:
        return found
    if not all_alike(differences, codes):
        return found
    return _by_whole_clusters(found, differences, codes, limits)


def _rare_clusters(found: Estimate, scores: Floats, codes: Ints | None, limits: Range) -> Estimate:
    """If nearly all clusters score alike, count each as one item. Ours.

    Failures may come a cluster at a time, and the sample has too few to show whether they do.
    """
    if codes is None:
        return found
    varying = varying_clusters(scores, codes)
    if varying >= FEW_CLUSTERS or 2 * varying > codes.max():
        return found
    return _by_whole_clusters(found, scores, codes, limits)


def _long_tail(found: Estimate, values: Floats, codes: Ints | None) -> Estimate:
    """If a few extreme items dominate the mean, reach further on their side.

    A sample that holds too few of them has both too small a mean and too small an error. The
    correction is Johnson's (1978), doubled because a sample understates its skew; that is ours.
    """
    if codes is not None or not lopsided_warnings(values):
        return found
    error, df = standard_error(values, None)
    mean, level, skew = found.interval.estimate, found.interval.confidence_level, skew_of(values)
    wider, pvalue = t_interval(mean, error * (1 + TAIL_REACH * abs(skew)), df, level)
    end = {"high": wider.high} if skew > 0 else {"low": wider.low}
    return replace(
        found,
        interval=replace(found.interval, **end),
        pvalue=pvalue if skew * mean < 0 else found.pvalue,
        widened="a long tail",
        warnings=(_DOMINATED,) if abs(skew) > _DOMINANT_SKEW else (),
    )


def _lopsided_clusters(found: Estimate, scores: Floats, codes: Ints | None) -> Estimate:
    """`_long_tail` for one run in clusters, where a few of them hold most of the failures. Ours.

    Very few clusters look lopsided by chance, and have a warning instead.
    """
    if codes is None or few_cluster_warnings(codes):
        return found
    totals = np.bincount(codes, scores - scores.mean())
    return widest(found, _long_tail(found, totals * len(totals) / len(scores), None))


def _by_whole_clusters(found: Estimate, values: Floats, codes: Ints, limits: Range) -> Estimate:
    level, weight = found.interval.confidence_level, (int(codes.max()) + 1) / len(codes)
    return widest(found, Estimate(*bounded_mean(values, *limits, level, weight=weight)))
