"""Chapter 10: how far a verdict rests on the judge, and how many labels would settle it."""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import dataclass

from . import checks
from .checks import ScoresLike
from .intervals import difference_interval
from .judges import RateEstimate
from .results import Interval, Result
from .table import paired_table


@dataclass(frozen=True, repr=False)
class JudgeSensitivity(Result):
    """How unevenly a judge would have to err to explain the difference that it reports.

    Attributes
    ----------
    difference : Interval
        Candidate minus baseline by the judge's scores, with the exact interval.
    to_inconclusive : float
        The net share of all items wrongly scored in the leader's favour that would bring the
        interval to zero. It is 0 if the interval already holds zero.
    to_reverse : float
        The net share that would account for the whole lead. Any more would reverse it.
    false_positive_gap : float
        The share of its wrong answers that the leader would need to have passed for that, if the
        judge made no other error.
    false_negative_gap : float
        The share of its right answers that the trailing system would need to have failed instead.
    """

    difference: Interval
    to_inconclusive: float
    to_reverse: float
    false_positive_gap: float
    false_negative_gap: float

    def __str__(self) -> str:
        judged = f"Judged difference {self.difference}"
        if self.to_reverse == 0:
            return f"{judged}\nThere is no lead to reverse."
        leader, other = "candidate", "baseline"
        if self.difference.estimate < 0:
            leader, other = other, leader
        doubt = (
            f"Errors favouring the {leader} on {self.to_inconclusive:.1%} of items would make "
            "it inconclusive."
            if self.to_inconclusive
            else "It is inconclusive even if the judge makes no error."
        )
        return (
            f"{judged}\n{doubt}\n"
            f"Errors favouring the {leader} on over {self.to_reverse:.1%} would reverse it: "
            f"passing an extra {self.false_positive_gap:.1%} of its wrong answers, or failing an "
            f"extra {self.false_negative_gap:.1%} of the {other}'s right ones."
        )


def judge_sensitivity(
    baseline: ScoresLike, candidate: ScoresLike, *, confidence_level: float = 0.95
) -> JudgeSensitivity:
    """Find how much difference in judge error between two systems would overturn a verdict.

    This needs no audit, and so cannot say whether the judge does err that much. Error rates that
    are the same for both systems shrink a difference but, for a judge better than chance, never
    change its sign; only the gap between the systems' error rates can. ``baseline`` and
    ``candidate`` are the judge's verdicts, as for `paired_table`.

    References
    ----------
    Rogan and Gladen (1978), "Estimating prevalence from the results of a screening test", for how
    errors move a rate. Reading that backwards is ours.

    Examples
    --------
    >>> baseline = [1] * 60 + [0] * 15 + [1] * 5 + [0] * 20
    >>> result = judge_sensitivity(baseline, [1] * 75 + [0] * 25)
    >>> round(result.to_reverse, 3), round(result.false_positive_gap, 3)
    (0.1, 0.286)
    """
    table = paired_table(baseline, candidate)
    difference = difference_interval(table, confidence_level=confidence_level)
    lead = abs(table.fixed - table.broken)
    trailing_fails = table.neither + max(table.fixed, table.broken)
    leading_passes = table.both + max(table.fixed, table.broken)
    return JudgeSensitivity(
        difference,
        to_inconclusive=max(0.0, difference.low, -difference.high),
        to_reverse=abs(difference.estimate),
        false_positive_gap=lead / trailing_fails if lead else 0.0,
        false_negative_gap=lead / leading_passes if lead else 0.0,
    )


def labels_needed(
    *,
    half_width: float,
    items: int,
    pass_rate: float,
    tpr: float,
    fpr: float,
    systems: int = 1,
    confidence_level: float = 0.95,
) -> int:
    """Find about how many items to audit for a corrected interval of a given half-width.

    The audit is taken to be a simple random sample. Two systems are taken to be independent, with
    the same rates. Systems that pass and fail together usually need fewer labels than that.

    Parameters
    ----------
    half_width : float
        Half the width wanted: 0.05 for ±5 points.
    items : int
        The number of items that the judge grades, the audited ones included.
    pass_rate, tpr, fpr : float
        Your best guesses of the true pass rate and the judge's true and false positive rates.
    systems : int
        1 for `corrected_rate`; 2 for `corrected_difference`, where each audited item needs a
        label for both systems.

    References
    ----------
    Angelopoulos, Duchi and Zrnic (2023), "PPI++: efficient prediction-powered inference".

    Examples
    --------
    >>> labels_needed(half_width=0.05, items=1000, pass_rate=0.6, tpr=0.9, fpr=0.1)
    203
    """
    half_width = checks.level("half_width", half_width)
    level = checks.level("confidence_level", confidence_level)
    items, rate = checks.count("items", items, least=2), checks.level("pass_rate", pass_rate)
    tpr, fpr = checks.rate("tpr", tpr), checks.rate("fpr", fpr)
    if checks.count("systems", systems, least=1) > 2:
        raise ValueError(f"systems must be 1 or 2, got {systems}")

    total, judged = rate * (1 - rate), rate * tpr + (1 - rate) * fpr
    slope = total * (tpr - fpr) / (judged * (1 - judged)) if tpr > fpr else 0.0
    explained = slope * total * (tpr - fpr)
    room = (rate + slope * (1 - judged), 1 - rate + slope * judged) if systems == 1 else (1, 1)

    def reach(labels: int) -> float:
        variance = systems * ((total - explained) / labels + explained / items)
        low, high = RateEstimate(0.0, variance, labels, *room).ends(level)
        return (high - low) / 2

    if reach(items) > half_width:
        raise ValueError(
            f"half_width={half_width:g} needs more items: labelling all {items} gives "
            f"{reach(items):.3g}"
        )
    return bisect_left(range(items + 1), True, lo=2, key=lambda m: reach(m) <= half_width)
