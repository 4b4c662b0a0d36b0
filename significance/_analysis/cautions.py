"""Signs in the scores that an analysis answers another question than the one that was meant."""

import contextlib
import re
from collections import Counter
from collections.abc import Callable

import numpy as np

from .._words import listing, option
from ..runs._meanings import direction_of, is_count, is_quantity
from ..runs._scores import Scores
from .measure import Measure, cluster_labels

# Seconds against minutes are 60 times apart, and shares against percentages 100.
_OTHER_UNITS = 50
CODES = (
    "the pass rests on scores that look like codes for an error. Declare them missing, or if they "
    "are real, give a range that holds them"
)
_TASK_COLUMNS = "task", "subtask", "task_name", "benchmark", "dataset", "suite", "subject"


def doubts_about(measure: Measure) -> list[str]:
    """The checks that every metric gets, be it the main score or a gate's."""
    scores, options = measure.scores, measure.options
    # A score that lies in the range given is no error code.
    doubts = scores.warnings(codes=options.score_range is None) + unit_doubts(measure)
    all_zero = [0 in row and not np.nan_to_num(row).any() for row in scores.means]
    one_sided = any(all_zero) and not all(all_zero)
    if one_sided and is_quantity(scores.score) and not scores.pass_fail:
        doubts.append(
            f"Every {scores.score!r} of {scores.names[all_zero.index(True)]} is 0. If that means "
            "it was not measured, the comparison says nothing."
        )
    # The name does not settle it, since pandas keeps the name of a column that is negated.
    if options.lower_is_better is None and direction_of(scores.series_name or "") == "lower":
        doubts.append(
            f"The scores come from a column called {scores.series_name!r}, but higher is taken as "
            f"better. Say which is with {option('lower_is_better', True)} or False."
        )
    top = float(np.nanmax(scores.means, initial=0))
    if measure.method == "bounded" and measure.score_range == (0, 1) and 0 < top < 0.1:
        doubts.append(
            f"No score is above {top:.3g}, but the interval allows for scores up to 1. If they "
            f"cannot be that large, give their range with {option('score_range')}."
        )
    for labels in cluster_labels(scores, options), options.average_over:
        if labels is not None:
            doubts += label_doubts(scores.labels("labels", labels))
    return doubts


def rests_on_codes(measure: Measure, passes: Callable[[Measure], bool]) -> bool:
    """Whether a pass needs the items whose scores look like codes for an error."""
    if measure.options.score_range is not None or not len(coded := measure.scores.coded):
        return False
    rest = measure.within(~np.isin(measure.items, coded))
    # Too few items may be left to analyse.
    with contextlib.suppress(ValueError):
        return not (len(rest.analysed) and passes(rest))
    return True


def bounds_doubts(measure: Measure) -> list[str]:
    if measure.method != "bounded" or measure.score_range is not None:
        return []
    return [
        "The bounded method needs the scores' range, so a t-test stands in, which cannot allow "
        f"for rare unseen items. Give {option('score_range')}."
    ]


def level_doubts(level: float) -> list[str]:
    if level > 0.5:
        return []
    meant = option("confidence_level", round(1 - level, 12) if level < 0.5 else 0.95)
    return [
        f"A {level:.0%} interval misses the truth at least half the time, so its verdict means "
        f"little. If {level:g} was meant as alpha, use {meant}."
    ]


def same_run_doubts(scores: Scores) -> list[str]:
    old, new = scores.inputs
    same_rows = old.path and old == new and len(set(scores.declared_systems)) == 1
    if not (same_rows and np.array_equal(scores.means[0], scores.means[1], equal_nan=True)):
        return []
    return [f"Both runs are read from {old.path}, so it is compared with itself."]


def direction_doubts(measure: Measure) -> list[str]:
    """For a direction that was written down before the runs were seen."""
    stated, known = measure.direction, measure.suggested_direction
    if known in (None, stated):
        return []
    source = "the log" if measure.scores.declared_directions else "its name"
    return [
        f"The plan counts a {stated} {measure.scores.score!r} as better, though {source} suggests "
        f"{known}. If so, the result is the wrong way round: correct the plan's direction."
    ]


def unit_doubts(measure: Measure) -> list[str]:
    """Whether the runs' scores mean different things, going by their logs or their usual sizes."""
    scores, options = measure.scores, measure.options
    if len(scores.declared_directions) > 1:
        return [
            f"The logs declare opposite directions for {scores.score!r}, so their scores do not "
            "mean the same. Score both runs with one version of the metric."
        ]
    if scores.pass_fail or scores.are_votes:
        return []
    sizes = [np.abs(row[np.abs(row) > 0]) for row in scores.means]
    if not all(map(len, sizes)):
        return []
    usual = [float(np.median(row)) for row in sizes]
    small, large = int(np.argmin(usual)), int(np.argmax(usual))
    top = sizes[small].max()
    share_against_more = top <= 1 < usual[large] and not is_quantity(scores.score)
    marks_against_more = top <= 10 and usual[large] > 30 and not is_count(scores.score)
    if options.score_range is None:
        far_apart = usual[large] >= _OTHER_UNITS * usual[small]
        odd = share_against_more or marks_against_more or far_apart
    else:
        odd = share_against_more and usual[large] >= 10
    if not odd:
        return []
    keep = f"; if they agree, say so by giving {option('score_range')}"
    return [
        f"The usual {scores.score!r} is {usual[small]:.3g} in {scores.names[small]} and "
        f"{usual[large]:.3g} in {scores.names[large]}, so the runs seem to use a different scale "
        f"or units. Convert one{keep if options.score_range is None else ''}."
    ]


def folded(label: str) -> str:
    """A label without its letter case and spacing, be that by blanks, underscores or hyphens."""
    return re.sub(r"[\s_]|(?<=[^\W\d])-(?=\w)", "", label.casefold())


def label_doubts(labels: list[str]) -> list[str]:
    first: dict[str, str] = {}
    for label in dict.fromkeys(labels):
        if (other := first.setdefault(folded(label), label)) != label:
            return [
                f"The labels {listing([other, label])} differ only in case or spacing, and count "
                "as different groups. If they are one, spell them alike."
            ]
    return []


def pooling_note(measure: Measure) -> list[str]:
    """Say how tasks were combined: a benchmark's own figure is often not the pooled one."""
    scores, name = measure.scores, measure.options.average_over
    if measure.groups is not None:
        count = int(measure.groups.max()) + 1
        if measure.clusters is not None and measure.clusters.max() + 1 == count:
            return [f"The interval is about new groups like these {count:,}."]
        how = option("clusters", name if isinstance(name, str) else None)
        return [f"The interval is about these {count:,} groups. For new ones like them, use {how}."]
    if measure.statistic.quantile:
        return []
    for column in _TASK_COLUMNS:
        # A column that does not give each item one label is not the items' task.
        with contextlib.suppress(ValueError):
            sizes = Counter(scores.labels(column, column)).values() if scores.has(column) else [1]
            if min(sizes) < max(sizes):
                return [
                    f"The items are pooled, so a {column} counts by its size ({min(sizes):,} to "
                    f"{max(sizes):,} items). To count each alike, use "
                    f"{option('average_over', column)}."
                ]
    return []
