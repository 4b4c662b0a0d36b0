"""From many systems' scores on the same items to a ranking."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .._methods.checks import Floats
from .._methods.ranks import holm_by_system, pair_pvalues, rank_ranges
from .._methods.results import Estimate, Interval
from .._results.tables import Ranking, RankRange, Standing
from .._words import listing, option
from ..runs._scores import Scores
from .cautions import doubts_about, level_doubts, pooling_note
from .estimate import estimate, own_score
from .measure import Measure, Options, cluster_name, measure_of
from .missing import leads_that_hold, missing_effect, systems_lacking
from .seeds import rollout_note

_NAMED_IN_SUMMARY = 5


def rank_scores(scores: Scores, options: Options, baseline: str | None) -> Ranking:
    measure, level, names = measure_of(scores, options), options.level, scores.names
    if not len(measure.analysed):
        raise ValueError(f"no item has a score from every system. {systems_lacking(measure)}")
    base, items = place_of(baseline, names), len(measure.analysed)
    own = [own_score(measure, system) for system in range(len(names))]
    gaps = {
        k: estimate(measure.of(base, k))
        for k in range(len(names))
        if base is not None and k != base
    }
    systems = standings(
        [(name, found.interval, items) for name, found in zip(names, own, strict=True)],
        leads_that_hold(measure, _ahead),
        [gaps[k].interval if k in gaps else None for k in range(len(names))],
        baseline=base,
        sign=measure.sign,
    )
    summary = summarise(systems, baseline)
    if measure.direction == "lower":
        summary += " Lower is better."
    elif measure.direction_is_assumed:
        summary += " Higher is taken as better."
    warnings = [
        *level_doubts(level),
        *_gap_warnings(measure),
        *doubts_about(measure),
        *_by_system(names, [*enumerate(own), *gaps.items()]),
    ]
    return Ranking(
        summary=summary,
        advice=(*pooling_note(measure), *rollout_note(measure)),
        warnings=tuple(dict.fromkeys(warnings)),
        could_be_first=contenders(systems),
        metric=scores.score,
        statistic=measure.statistic.name,
        average_over=options.group_name,
        direction=measure.direction,
        pass_fail=measure.pass_fail,
        method=_method(measure, own),
        items=items,
        cluster=cluster_name(measure),
        clusters=measure.cluster_count,
        missing=len(measure.missing_ids),
        baseline=baseline,
        systems=systems,
        missing_ids=measure.missing_ids,
    )


def _ahead(leaders: Measure, others: Measure) -> Floats:
    """The p-value of each row's system against each column's where it does better; else 1.

    The two measures differ at most in what they assume of missing scores.
    """
    systems = leaders.systems
    pvalues = np.full((len(systems), len(systems)), np.nan)
    if leaders.blind or len(systems) == 1:
        return np.ones_like(pvalues)
    plain = leaders.groups is None and not (leaders.statistic.quantile or leaders.whole_runs)
    if leaders.method == "auto" and plain:
        rows, columns, clusters = leaders.values, others.values, leaders.cluster_codes
        pvalues = pair_pvalues(rows, columns, clusters=clusters, score_range=leaders.score_range)
        own, other = rows.mean(axis=1), columns.mean(axis=1)
    else:
        own, other = (
            np.array([own_score(side, system).interval.estimate for system in systems])
            for side in (leaders, others)
        )
    leads = leaders.sign * (own[:, None] - other) > 0
    # The pairs that cannot be tested all at once go through `compare`'s own path.
    for row, column in np.argwhere(leads & np.isnan(pvalues)).tolist():
        pair = leaders.of(column, row)
        if leaders.assumed and others.assumed:
            pair = replace(pair, assumed=(others.assumed[column], leaders.assumed[row]))
        pvalues[row, column] = estimate(pair).pvalue
    return np.where(leads, pvalues, 1.0)


def _method(measure: Measure, own: list[Estimate]) -> str:
    if len(own) == 1:
        return own[0].method
    exact = [found.basis == "counts" and not measure.whole_runs for found in own]
    if any(exact):
        test = "McNemar's exact test" if all(exact) else "the paired test that suits its scores"
    else:
        order = np.argsort([found.interval.estimate for found in own]).tolist()
        test = estimate(measure.of(order[0], order[-1])).name
    return f"{test} for each pair, with Holm's correction for each system"


def _gap_warnings(measure: Measure) -> list[str]:
    if not measure.has_gaps:
        return []
    said = [systems_lacking(measure)]
    if len(measure.analysed) < len(measure.items):
        said.append(
            f"Every score shown is on the {len(measure.analysed):,} of {len(measure.items):,} "
            "items that all the systems have."
        )
    if measure.missing == "bounds" and measure.score_range:
        choices = " or ".join(option("missing", policy) for policy in ("fail", "drop"))
        said.append(f"The ranks allow for whatever is missing, unless you choose {choices}.")
    else:
        said.append(missing_effect(measure))
    return [" ".join(said)]


def _by_system(names: Sequence[str], estimates: list[tuple[int, Estimate]]) -> list[str]:
    """Each warning once, with the systems that it is about unless that is all of them."""
    about: dict[str, dict[str, None]] = {}
    for system, found in estimates:
        for text in found.warnings:
            about.setdefault(text, {})[names[system]] = None
    return [
        text if len(some) == len(names) else f"For {listing(some, 5)}: {text}"
        for text, some in about.items()
    ]


def place_of(baseline: str | None, names: Sequence[str]) -> int | None:
    if baseline is not None and baseline not in names:
        raise ValueError(f"the baseline {baseline!r} is not among the systems: {listing(names)}")
    return None if baseline is None else names.index(baseline)


def standings(
    entries: Sequence[tuple[str, Interval, int]],
    ahead: Floats,
    gaps: Sequence[Interval | None],
    *,
    baseline: int | None,
    sign: int,
) -> tuple[Standing, ...]:
    """From each system's name, score and items, and its ``gaps`` to the baseline, best first.

    ``ahead[i, j]`` is the p-value of i against j where i does better, and otherwise 1.
    """
    alpha = 1 - entries[0][1].confidence_level
    best, worst = rank_ranges(ahead, alpha)
    found = [
        Standing(name, score, RankRange(int(best[k]), int(worst[k])), items)
        for k, (name, score, items) in enumerate(entries)
    ]
    if baseline is not None:
        adjusted = holm_by_system(ahead)[baseline].tolist()
        for k in np.delete(np.arange(len(found)), baseline).tolist():
            leads, trails = float(ahead[k, baseline]), float(ahead[baseline, k])
            side = "better" if leads < trails else "worse"
            found[k] = replace(
                found[k],
                difference=gaps[k],
                pvalue=min(leads, trails),
                adjusted_pvalue=adjusted[k],
                verdict=side if adjusted[k] < alpha else "inconclusive",
            )
    return tuple(sorted(found, key=lambda each: -sign * each.score.estimate))


def contenders(systems: Sequence[Standing]) -> tuple[str, ...]:
    return tuple(system.name for system in systems if system.rank.low == 1)


def summarise(systems: Sequence[Standing], baseline: str | None) -> str:
    """Who could be first, and then how the others stand to the baseline."""
    names, count = contenders(systems), len(systems)
    if count == 1:
        return f"There is one system, {systems[0].name}, and nothing to rank it against."
    if len(names) == 1:
        said = f"Of {count:,} systems, only {names[0]} could be first."
    elif len(names) == count:
        said = f"{'Either' if count == 2 else 'Any'} of the {count:,} systems could be first."
    else:
        *named, last = names[:_NAMED_IN_SUMMARY]
        if len(names) > _NAMED_IN_SUMMARY:
            last = f"{len(names) - len(named):,} more"
        said = (
            f"Of {count:,} systems, {len(names):,} could be first: {', '.join(named)} and {last}."
        )
    if baseline is None:
        return said
    verdicts = [system.verdict for system in systems]
    tally = (f"{verdicts.count(kind):,} {kind}" for kind in ("better", "worse", "inconclusive"))
    return f"{said} Against {baseline}: {', '.join(tally)}."
