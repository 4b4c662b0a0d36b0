"""A plan's decision and the gates behind it, in words, as a table and as a figure."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from .._words import counted
from ..runs._meanings import sign_of
from .blocks import (
    Block,
    Figure,
    Heading,
    Lead,
    Notes,
    Table,
    Units,
    WinRates,
    id_list,
    percent,
    row_labels,
    score_name,
    shortened,
)
from .figures import Panel, draw_panels
from .record import GateResult, Record, units_for

_OUTCOMES = {"fail": "failed", "undecided": "undecided", "pass": "passed"}
_MOST_NAMED = 3
FIGURE_FILE = "record.svg"


@dataclass(frozen=True)
class _ShownGate:
    """A gate's result, with its numbers as a reader should see them."""

    gate: GateResult
    units: Units

    @property
    def name(self) -> str:
        return f"'{shortened(self.gate.name, 60)}'"

    @property
    def threshold(self) -> float:
        return -sign_of(self.gate.direction) * (self.gate.margin or 0.0)

    @property
    def ends(self) -> tuple[float, float] | None:
        """The interval that was held to the threshold. None if the gate never got that far."""
        interval = self.gate.missing_interval or self.gate.difference
        return (interval.low, interval.high) if interval and _was_tested(self.gate) else None

    @property
    def rule(self) -> str:
        gate = self.gate
        side, sign = ("below", "+") if gate.direction == "lower" else ("above", "-")
        if isinstance(self.units, WinRates) and (gate.margin or not gate.relative_margin):
            return f"{side} {self.units.exact(self.threshold)}"
        if gate.relative_margin:
            size = self.units.size(gate.margin) if gate.margin else percent(gate.relative_margin)
            return f"{side} {sign}{size}"
        return f"{side} {sign}{self.units.exact(gate.margin)}" if gate.margin else f"{side} 0"

    @property
    def subject(self) -> str:
        return score_name(self.gate.metric, self.gate.statistic)


def _was_tested(gate: GateResult) -> bool:
    """Every gate that does not pass is tested for failure, unless its data are unfit to test."""
    return gate.status != "undecided" or gate.adjusted_interval is not None


def _shown_gates(result: Record) -> list[_ShownGate]:
    shown = []
    for gate in result.gates:
        guide = (gate.difference if _was_tested(gate) else gate.baseline) or result.difference
        if result.preference and (gate.metric, gate.statistic) == (result.score, "mean"):
            shown.append(_ShownGate(gate, WinRates.to_show(guide)))
        else:
            shown.append(_ShownGate(gate, Units.to_show(guide, gate.pass_fail)))
    return shown


def headline(result: Record) -> Iterator[Block]:
    """The decision, and what settled it."""
    gates, word = _shown_gates(result), (result.decision or "").upper()
    if result.obstacles:
        yield Lead(f"{word}: this comparison cannot settle its gates.", result.decision)
        yield Notes(list(result.obstacles))
        yield f"Taken at face value, the gates stand at {_tally(result)}."
        return
    settling = [each for each in gates if each.gate.status == result.decision]
    joint = " and " if len(settling) == 2 else ", "
    names = joint.join(each.name for each in settling[:_MOST_NAMED])
    if len(settling) > _MOST_NAMED:
        names += f" and {len(settling) - _MOST_NAMED:,} more"
    which = f"gate {names}" if len(settling) == 1 else f"gates {names}"
    said = {
        "pass": f"{which} passed" if len(gates) < 3 else f"all {len(gates):,} gates passed",
        "fail": f"blocked by {which}",
        "undecided": f"{which} neither passed nor failed",
    }[result.decision or ""]
    if len(settling) < len(gates):
        said += f" ({_tally(result)})"
    yield Lead(f"{word}: {said}.", result.decision)
    if result.decision != "pass" or len(gates) == 1:
        yield Notes([_account(each, result) for each in settling])


def why_not(result: Record) -> list[str]:
    """What keeps a decision from being a pass, failed gates first."""
    blocking = [each for each in _shown_gates(result) if each.gate.status != "pass"]
    blocking.sort(key=lambda each: each.gate.status != "fail")
    return [*result.obstacles, *(_account(each, result) for each in blocking)]


def _tally(result: Record) -> str:
    statuses = [gate.status for gate in result.gates]
    return ", ".join(
        f"{statuses.count(s)} {word}" for s, word in _OUTCOMES.items() if s in statuses
    )


def _account(shown: _ShownGate, result: Record) -> str:
    """Why a gate has its status."""
    gate, units, level = shown.gate, shown.units, result.difference.confidence_level
    if shown.ends is None or gate.difference is None:
        return f"Gate {shown.name} could not be judged: {gate.reason}."
    allowing = ", allowing for missing scores" if gate.missing_interval else ""
    what = "win rate" if isinstance(units, WinRates) else f"difference in {shown.subject}"
    text = (
        f"Gate {shown.name} needs the {what} to be {shown.rule}. It is "
        f"{units.change(gate.difference.estimate)}{units.unit} ({percent(level)} interval "
        f"{units.span(*shown.ends)}{allowing}): {gate.reason}."
    )
    wider = gate.adjusted_interval
    low, high = shown.ends
    behind = gate.status != "pass" and not low <= shown.threshold <= high
    if behind and result.plan and wider and wider.confidence_level > level + 1e-12:
        # The wider interval leaves out the missing scores, so it is not what was judged.
        ends = "" if gate.missing_interval else f", {units.span(wider.low, wider.high)}"
        text += (
            f" Failure is judged on the {percent(wider.confidence_level)} interval "
            f"({result.plan.correction.title()}){ends}."
        )
    return text


def gates_section(result: Record, ids: int, *, record: bool) -> Iterator[Block]:
    gates = _shown_gates(result)
    interval = f"{percent(result.difference.confidence_level)} interval"
    # Release 0.1, which kept no gate's own scores, counted the items after a sequential stop too.
    sequential = result.plan and result.plan.stopping == "sequential"
    items = "Items given" if sequential and not any(g.baseline for g in result.gates) else "Items"
    header = ["Gate", "Status", items, "Baseline", "Candidate", "Difference", interval, "Must be"]
    yield Heading("Gates")
    labels = row_labels([gate.name for gate in result.gates])
    rows = [[label, *_cells(each)] for label, each in zip(labels, gates, strict=True)]
    yield Table(header, rows, "llrrrrrl").without_empty_columns()
    notes = []
    for shown in gates:
        gate = shown.gate
        in_headline = gate.status == result.decision and not result.obstacles
        if gate.status != "pass" and not in_headline:
            notes.append(_account(shown, result))
        if facts := _facts(shown, result, ids, record=record):
            notes.append(f"Gate {shown.name}: {'; '.join(facts)}.")
    if notes:
        yield Notes(notes)


def _cells(shown: _ShownGate) -> list[str]:
    gate, units = shown.gate, shown.units
    scores = [units.score(own.estimate) if own else "-" for own in (gate.baseline, gate.candidate)]
    change = units.change(gate.difference.estimate) if gate.difference else "-"
    if isinstance(units, WinRates):
        # The interval and the rule are about the candidate's own rate.
        scores, change = ["-", change], "-"
    ends = units.span(*shown.ends) if shown.ends else "-"
    return [gate.status, f"{gate.items:,}", *scores, change, ends, shown.rule]


def _facts(shown: _ShownGate, result: Record, ids: int, *, record: bool) -> list[str]:
    gate, units, facts = shown.gate, shown.units, []
    if gate.relative_margin:
        facts.append(f"its margin is {percent(gate.relative_margin)} of the baseline")
        if record and shown.ends and not (gate.pass_fail or gate.audit):
            facts.append("its interval allows for the uncertainty in that margin")
    if record and shown.ends:
        facts.append(f"{shown.subject} by {gate.method}")
        if worst := gate.worst_case:
            facts.append(f"worst case {units.span(worst.low, worst.high)}{units.unit}")
    if gate.missing_interval and gate.status == "pass":
        facts.append("its interval allows for missing scores")
    if gate.missing_ids and gate.missing_ids != result.missing_ids and (record or shown.ends):
        missing = counted(len(gate.missing_ids), "item")
        facts.append(f"{missing} missing ({id_list(gate.missing_ids, ids)})")
    return facts


def figure_of(result: Record) -> Figure:
    panels = list(_gate_panels(result)) or [_main_panel(result)]
    level = percent(result.difference.confidence_level)
    what = "the estimate" if result.preference else "candidate minus baseline"
    key = [f"Dot and bar: {what}, with its {level} interval."]
    if any(panel.seen and panel.with_gaps for panel in panels):
        key.append("Thin bar: the interval, allowing for missing scores.")
    if result.gates:
        key.append("A gate passes if its bar lies clear of the shaded side.")
    if result.gates and result.obstacles:
        key.append("Whatever the gates show, the decision is undecided.")
    description = " ".join(map(_described, panels))
    return Figure(partial(draw_panels, panels, key, description), description, FIGURE_FILE)


def _gate_panels(result: Record) -> Iterator[Panel]:
    for shown in _shown_gates(result):
        gate, seen = shown.gate, shown.gate.difference
        yield Panel(
            gate.name,
            gate.status,
            f"must be {shown.rule}",
            shown.subject,
            shown.units,
            gate.direction,
            shown.threshold,
            (seen.estimate, seen.low, seen.high) if seen and shown.ends else None,
            shown.ends if gate.missing_interval else None,
        )


def _main_panel(result: Record) -> Panel:
    seen, gaps, margin = result.difference, result.missing_interval, result.margin or 0.0
    units, threshold = units_for(result, seen), -sign_of(result.direction) * margin
    rule = f"margin at {units.exact(threshold)}"
    if not result.preference:
        rule = f"margin of {units.exact(margin)}"
    return Panel(
        units.noun.capitalize(),
        None,
        rule if margin else "no difference",
        score_name(result.score, result.statistic),
        units,
        result.direction,
        threshold,
        (seen.estimate, seen.low, seen.high),
        (gaps.low, gaps.high) if gaps else None,
    )


def _described(panel: Panel) -> str:
    title = shortened(panel.title, 60) + (f" ({panel.status})" if panel.status else "")
    if panel.seen is None:
        return f"{title}: not judged."
    ends = panel.units.span(*(panel.with_gaps or panel.seen[1:])) + panel.units.unit
    return f"{title}: {ends}" + (f", {panel.rule}." if panel.status else ".")
