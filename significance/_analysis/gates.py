"""Decide a plan's gates, each on the scores that it is about."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from .._methods.results import Interval
from .._results.plan import Gate, Plan, enforced_gates, says_lower_is_better
from .._results.record import Bounds, GateResult, worst_status
from .._results.statistic import Statistic
from .._words import counted, listing, option, speaking_to
from ..runs._audit import Audits
from ..runs._meanings import as_gains, is_quantity
from .cautions import (
    CODES,
    bounds_doubts,
    direction_doubts,
    doubts_about,
    folded,
    rests_on_codes,
    unit_doubts,
)
from .estimate import audit_tables, estimate, own_score, too_few_labels, worst_case
from .measure import Measure, Options, measure_of
from .missing import Finding, find, items_lacking
from .slices import ONE_CLUSTER
from .wording import Words


@dataclass(frozen=True)
class Decided:
    results: tuple[GateResult, ...] = ()
    measures: list[Measure] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def decide_gates(plan: Plan | None, main: Measure, given: Options, audits: Audits) -> Decided:
    """``given`` are those of the main score's options that the caller chose."""
    if plan is None:
        return Decided()
    trials, advice, warnings = [], [], []
    for gate in enforced_gates(plan):
        with speaking_of(gate):
            trial = _Trial(gate, plan, main, audits)
            own_advice, own_warnings = trial.remarks(given)
        trials.append(trial)
        advice += [f"Gate {gate.name!r}: {text}" for text in own_advice]
        warnings += [f"Gate {gate.name!r}: {text}" for text in own_warnings]

    # Passing needs no correction, since every gate must pass. But any one gate can block a
    # release, so the chance of a false failure is shared among them. Holm's method shares it
    # again among those left after each failure.
    results = [trial.result for trial in trials]
    while True:
        failed = sum(result.status == "fail" for result in results)
        shares = 1 if plan.correction == "none" else len(results) - failed
        for place, trial in enumerate(trials):
            if results[place].status == "undecided":
                results[place] = trial.test_for_failure(1 - (1 - main.level) / shares)
        if plan.correction != "holm" or failed == sum(r.status == "fail" for r in results):
            return Decided(tuple(results), [trial.measure for trial in trials], advice, warnings)


def decision(gates: tuple[GateResult, ...], obstacles: list[str]) -> str | None:
    if not gates:
        return None
    return "undecided" if obstacles else worst_status({gate.status for gate in gates})


class _Trial:
    """One gate, with the scores that it is about."""

    def __init__(self, gate: Gate, plan: Plan, main: Measure, audits: Audits) -> None:
        self.gate, self.main, self.audits = gate, main, audits
        self.measure, self.slice_warnings = gate_measure(gate, plan, main, audits)
        scores = self.measure.scores
        self.on_main = scores is main.scores
        # A plan that marks its judged gates has said that the others are not.
        self.may_be_judged = not (is_quantity(scores.score) or any(g.audit for g in plan.gates))
        self.margin, self.strict = gate.margin, plan.format > 1
        self.finding: Finding | None = None
        self.worst_case: Interval | None = None
        # What keeps the gate undecided, whatever its interval says.
        self.obstacle = self._obstacle()
        self.result = self._first_look()

    def _obstacle(self) -> str | None:
        measure = self.measure
        if not len(measure.analysed):
            return "no item has a score in both runs"
        if self.gate.audit and not measure.truth:
            return f"it is planned with an audit, and there is none of {measure.scores.score!r}"
        if measure.truth and (shortfall := too_few_labels(measure)):
            return shortfall
        if measure.blind:
            return "one item shows no spread, and the scores have no known range"
        if unit_doubts(measure):
            return "the two runs seem to be in different units"
        return None

    def _first_look(self) -> GateResult:
        gate, measure = self.gate, self.measure
        result = GateResult(
            name=gate.name,
            status="undecided",
            reason=self.obstacle or "",
            metric=gate.metric or measure.scores.score,
            statistic=measure.statistic.name,
            direction=measure.direction,
            margin=gate.margin,
            relative_margin=gate.relative_margin,
            pass_fail=measure.pass_fail,
            items=0,
            missing=len(measure.missing_ids),
            missing_ids=measure.missing_ids,
        )
        if not len(measure.analysed) or (measure.truth and too_few_labels(measure)):
            return result
        used = measure.up_to_the_stop()
        baseline, candidate = (own_score(used, system).interval for system in (0, 1))
        if gate.relative_margin:
            if baseline.estimate <= 0:
                raise ValueError(
                    f"a relative margin needs a baseline above 0, and it is {baseline.estimate:g}"
                )
            self.margin = gate.relative_margin * baseline.estimate
        self.finding = finding = self._find(measure)
        if finding.unbounded and not self.obstacle:
            self.obstacle = (
                f"{items_lacking(measure)}, and with no known range a missing value could be "
                f"anything. Rerun what is missing, give {option('score_range')}, or plan "
                'missing = "drop"'
            )
        plain = estimate(measure) if gate.relative_margin else finding.estimate
        self.worst_case = worst = worst_case(measure, plain)
        seen, bounded = self._side(Finding(finding.estimate)), self._side(finding)
        if bounded == "pass" and not self.obstacle and self._rests_on_codes():
            self.obstacle = CODES
        if seen == "undecided":
            reason = "the interval includes the threshold"
        elif bounded == "undecided":
            reason = f"{items_lacking(measure)}, and what is missing could change the outcome"
        elif bounded == "pass":
            reason = "the interval clears the threshold"
        else:
            reason = "on the wrong side, but not clearly enough when several gates are tested"
        return replace(
            result,
            status="pass" if bounded == "pass" and not self.obstacle else "undecided",
            reason=self.obstacle or reason,
            margin=self.margin,
            items=len(used.analysed),
            method=plain.method,
            pvalue=plain.pvalue,
            baseline=baseline,
            candidate=candidate,
            difference=finding.estimate.interval,
            worst_case=Bounds(worst.low, worst.high) if worst else None,
            missing_interval=Bounds(*finding.span) if finding.extremes else None,
            audit=audit_tables(measure),
        )

    def _rests_on_codes(self) -> bool:
        return self.strict and rests_on_codes(
            self.measure, lambda rest: self._side(self._find(rest)) == "pass"
        )

    def test_for_failure(self, level: float) -> GateResult:
        if self.obstacle:
            return self.result
        finding = self._find(replace(self.measure, level=level))
        result = replace(self.result, adjusted_interval=finding.estimate.interval)
        if self._side(finding) != "fail":
            return result
        return replace(result, status="fail", reason="the interval lies wholly on the wrong side")

    def _find(self, measure: Measure) -> Finding:
        """A relative margin rests on the baseline's score, which is uncertain too.

        So the candidate is compared with the baseline scaled by the margin (Fieller 1954), and
        the interval is then moved back to stand around the plain difference.
        """
        share = self.gate.relative_margin
        # Scaled, passes would pose as graded scores and lose their exact test.
        if not share or measure.truth or measure.pass_fail:
            return find(measure)
        scaled = find(replace(measure, stretch=-measure.sign * share))
        shift = -measure.sign * (self.margin or 0)
        seen, *ends = (
            Interval(each.estimate + shift, each.low + shift, each.high + shift, measure.level)
            for each in scaled.intervals
        )
        return Finding(
            replace(scaled.estimate, interval=seen),
            (ends[0], ends[1]) if ends else None,
            scaled.unbounded,
        )

    def _side(self, finding: Finding) -> str:
        least, most = as_gains(self.measure.direction, *finding.span)
        threshold = -(self.margin or 0.0)
        if least <= threshold <= most:
            return "undecided"
        return "pass" if least > threshold else "fail"

    def remarks(self, given: Options) -> tuple[list[str], list[str]]:
        """Advice and warnings, but for what is said of the main score already."""
        measure, name, advice = self.measure, self.measure.scores.score, []
        warnings = list(self.slice_warnings)
        if measure.direction_is_assumed:
            warnings.append(
                f"Nothing says which way {name!r} is better, so higher is taken as better. State "
                "the direction in the plan, and delete any direction_assumed there."
            )
        elif self.on_main and measure.direction != self.main.direction:
            warnings.append(f"Its direction is the opposite of the plan's own for {name!r}.")
        elif not (self.on_main and given.lower_is_better is not None):
            warnings += direction_doubts(measure)
        if not self.on_main:
            said = self.main.scores.warnings()
            warnings += [t for t in doubts_about(measure) if t not in said]
        if self.main.groups is not None and measure.groups is None:
            advice.append(f"Its {measure.statistic.name} is of all items, pooled over the groups.")
        if self.main.clusters is not None and measure.clusters is None:
            warnings.append(ONE_CLUSTER)
        if self.audits.truths and self.may_be_judged and not measure.truth:
            warnings.append(f"The audit has no rows for {name!r}, so it is taken as true.")
        if self.finding and not self._is_the_main_analysis():
            if self.strict:
                warnings += bounds_doubts(measure)
            warnings += self.finding.estimate.warnings
            if self.result.status == "pass":
                words = Words(measure, self.finding, self.margin)
                advice += words.worst_case(self.worst_case, to_pass=True)
        return advice, warnings

    def _is_the_main_analysis(self) -> bool:
        ours, main = (
            (m.method, m.statistic, m.score_range, len(m.items)) for m in (self.measure, self.main)
        )
        return self.on_main and ours == main


@contextlib.contextmanager
def speaking_of(gate: Gate) -> Iterator[None]:
    """Within this block, errors name the gate, and options are spelled as its keys."""
    try:
        with speaking_to("gate"):
            yield
    except ValueError as error:
        raise ValueError(f"gate {gate.name!r}: {error}") from None


def _gate_options(gate: Gate, plan: Plan, measure: Measure) -> Options:
    """A gate on another metric shares the design, but not the main score's range or direction."""
    main, on_main = measure.options, measure.scores.metric(gate.metric) is measure.scores
    if not on_main:
        main = replace(main, score_range=None, lower_is_better=None, statistic=None)
    # A gate that only repeats the plan's direction follows the main score if a flag turns it.
    repeats_plan = on_main and gate.direction == plan.direction and not plan.direction_assumed
    own = None if repeats_plan else says_lower_is_better(gate, gate.metric or plan.score)
    statistic = gate.statistic or main.statistic
    if Statistic.parse(statistic or "mean").quantile:
        main = replace(main, average_over=None, weights=None)
    return replace(
        main,
        margin=gate.margin,
        method=gate.method or main.method,
        statistic=statistic,
        score_range=gate.score_range or main.score_range,
        lower_is_better=main.lower_is_better if own is None else own,
    )


def gate_measure(
    gate: Gate, plan: Plan, main: Measure, audits: Audits
) -> tuple[Measure, list[str]]:
    """The scores that a gate is about, and warnings about its slice."""
    scores = main.scores.metric(gate.metric)
    options, truth = _gate_options(gate, plan, main), audits.of(scores, main.scores)
    whole = measure_of(scores, options, truth=truth, sequential=main.sequential)
    if whole.missing == "fail" and whole.score_range is None:
        # Without a range there is no worst score to count.
        whole = replace(whole, missing="bounds")
    return _sliced(whole, gate)


def _sliced(measure: Measure, gate: Gate) -> tuple[Measure, list[str]]:
    if not gate.slice:
        return measure, []
    chosen, warnings = np.ones(len(measure.items), bool), []
    for column, value in gate.slice.items():
        labels = measure.scores.labels("slice", column)
        found = sorted(set(labels))
        spellings = [label for label in found if folded(label) == folded(value)]
        if not spellings:
            raise ValueError(
                f"no item has {value!r} as its {column!r}; the values are {listing(found, 20)}"
            )
        if spellings != [value]:
            warnings.append(f"Items whose {column!r} is {listing(spellings)} count as {value!r}.")
        blank = np.array([not label for label in labels])
        if value and (unlabelled := int((blank & measure.complete).sum())):
            warnings.append(f"{counted(unlabelled, 'item')} with no {column!r} lie outside it.")
        # A missing item without a label may belong to the slice, so it is bounded with it.
        chosen &= np.array([label in spellings for label in labels]) | (blank & ~measure.complete)
    return measure.as_slice(chosen), warnings
