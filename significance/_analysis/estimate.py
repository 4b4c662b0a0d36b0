"""Hand a `Measure` to the method that suits it."""

from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np

from .._methods.audits import Audited, correct_for_judge
from .._methods.checks import Floats, Ints, is_pass_fail
from .._methods.default import estimate_difference, estimate_score, many_clusters
from .._methods.judges import audit_judge
from .._methods.quantiles import quantile_difference, quantile_score
from .._methods.results import Estimate, Interval, widest
from .._methods.sequential import sequential_test
from .._results.record import Audit
from .._words import counted, option
from ..runs._audit import Labels
from ..runs._load import ROLES
from .measure import Measure
from .seeds import suite_of, with_whole_runs


def estimate(measure: Measure) -> Estimate:
    """One system's statistic, or the second's minus the first's, on the analysed items."""
    found = _over_items(measure)
    return with_whole_runs(measure, found) if measure.whole_runs else found


def _over_items(measure: Measure) -> Estimate:
    if measure.truth:
        return _corrected(measure)[-1]
    if measure.statistic.quantile:
        return reduce(widest, map(_quantile, designs(measure)))
    values, limits, level = measure.values, measure.score_range, measure.level
    if suite := suite_of(measure):
        if len(values) == 1:
            return suite.score(values[0])
        return suite.difference(values[0], values[1], 1 + measure.stretch)
    shared: dict[str, Any] = dict(
        method=measure.method,
        clusters=measure.cluster_codes,
        score_range=limits,
        confidence_level=level,
    )
    if len(values) == 1:
        return estimate_score(values[0], **shared)
    if measure.sequential:
        test = sequential_test(*values, confidence_level=level)
        return Estimate(test.difference, test.pvalue, "sequential test, valid at every look")
    return estimate_difference(values[0], values[1], scale=1 + measure.stretch, **shared)


def designs(measure: Measure) -> list[Measure]:
    """A few clusters never narrow an interval, so the items are taken as independent too.

    The methods for a plain mean see to that themselves.
    """
    codes = measure.cluster_codes
    if codes is None or many_clusters(codes) or measure.method == "bounded":
        return [measure]
    return [measure, replace(measure, clusters=None)]


def own_score(measure: Measure, system: int) -> Estimate:
    """One system's statistic, on the items analysed for all."""
    return _corrected(measure)[system] if measure.truth else estimate(measure.of(system))


def worst_case(measure: Measure, found: Estimate) -> Interval | None:
    """The bounded interval, where the one that was used rests on the spread seen."""
    if found.basis != "spread" or measure.groups is not None or not measure.score_range:
        return None
    return estimate(replace(measure, method="bounded")).interval


def _quantile(measure: Measure) -> Estimate:
    values, clusters = each_rollout(measure)
    quantile = measure.statistic.quantile or 0
    shared: dict[str, Any] = dict(
        clusters=clusters, confidence_level=measure.level, seed=measure.seed
    )
    if len(values) == 1:
        return quantile_score(values[0], quantile, **shared)
    return quantile_difference(values[0] * (1 + measure.stretch), values[1], quantile, **shared)


def each_rollout(measure: Measure) -> tuple[Floats, Ints]:
    """A quantile is of single rollouts, and an item's rollouts are then a cluster."""
    codes = measure.cluster_codes
    units = np.arange(len(measure.analysed)) if codes is None else codes
    if measure.scores.by_rollout.shape[2] == 1:
        return measure.values, units
    cube = measure.cells(measure.scores.by_rollout, measure.analysed)
    if measure.fills:
        cube = np.where(np.isnan(cube), np.array(measure.fills)[:, None, None], cube)
    scored = ~np.isnan(cube).any(axis=0)
    return cube[:, scored], np.repeat(units, scored.sum(axis=1))


def _corrected(measure: Measure) -> list[Estimate]:
    """Each system's true score, followed by their difference if there are two."""
    shared: dict[str, Any] = dict(
        score_range=measure.score_range, confidence_level=measure.level, method=measure.method
    )
    systems, codes = audited(measure), [each.cluster_codes for each in designs(measure)]
    found = [correct_for_judge(systems, clusters=each, **shared) for each in codes]
    return [reduce(widest, each) for each in zip(*found, strict=True)]


def audited(measure: Measure) -> list[Audited]:
    """Each system's analysed items. A fill is the true score of its errored rollouts."""
    assert measure.truth
    if measure.missing == "fail" and not measure.complete.all():
        raise ValueError(
            "an audit says nothing of items that were never judged, so they cannot count as "
            f"failures; use {option('missing', 'bounds')} or {option('missing', 'drop')}"
        )
    scores, items, systems = measure.scores, measure.analysed, []
    for k, labels in enumerate(measure.truth):
        if (count := np.isin(items, labels.items).sum()) < 2:
            raise ValueError(
                f"the audit covers {count} of these {counted(len(items), 'item')} for "
                f"{scores.names[k]}; audit a larger sample"
            )
        _refuse_other_scale(measure, labels)
        judged = scores.means[k, items]
        truth, matched = labels.item_means(len(scores.ids))[:, items]
        rows = np.array([judged, truth, np.where(np.isnan(truth), judged, matched)])
        if fills := measure.fills:
            errors = scores.errors[k, items]
            rows += errors / (errors + scores.rollouts[k, items]) * (fills[k] - rows)
        systems.append(Audited(*rows))
    return systems


def _refuse_other_scale(measure: Measure, labels: Labels) -> None:
    low, high = measure.score_range or (-np.inf, np.inf)
    outside = (labels.truth < low) | (labels.truth > high)
    if outside.any():
        place = outside.argmax()
        raise ValueError(
            f"{labels.source}: item {measure.scores.ids[labels.items[place]]!r} has the true "
            f"score {labels.truth[place]:g}, but the judge's scores run from {low:g} to {high:g}. "
            f"Put both on one scale, or give that scale with {option('score_range')}"
        )


def audit_tables(measure: Measure) -> dict[str, Audit] | None:
    if measure.truth is None:
        return None
    return {role: agreement(measure, system) for system, role in enumerate(ROLES)}


def agreement(measure: Measure, system: int) -> Audit:
    """The judge against the labels, on one system's audited answers."""
    assert measure.truth
    labels, mean = measure.truth[system], float(measure.values[system].mean())
    analysed = np.isin(labels.items, measure.analysed)
    judged, truth = labels.judged[analysed], labels.truth[analysed]
    count, excess = len(truth), float((judged - truth).mean())
    if not is_pass_fail(measure.score_range, judged, truth):
        varies = np.ptp(judged) and np.ptp(truth)
        correlation = float(np.corrcoef(judged, truth)[0, 1]) if varies else None
        return Audit(mean, labels=count, excess=excess, correlation=correlation)
    found = audit_judge(judged, truth, confidence_level=measure.level)
    # Cohen's kappa (1960).
    by_chance = judged.mean() * truth.mean() + (1 - judged.mean()) * (1 - truth.mean())
    kappa = float(1 - (judged != truth).mean() / (1 - by_chance)) if by_chance < 1 else None
    return Audit(
        mean,
        found.true_positives,
        found.false_negatives,
        found.false_positives,
        found.true_negatives,
        tpr=None if np.isnan(found.tpr.estimate) else found.tpr,
        fpr=None if np.isnan(found.fpr.estimate) else found.fpr,
        labels=count,
        excess=excess,
        kappa=kappa,
    )
