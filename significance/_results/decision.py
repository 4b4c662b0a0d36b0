"""A plan's decision and the gates behind it, in words, as a table and as a figure."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from .._words import counted
from ..runs._meanings import sign_of
from .blocks import Units, WinRates, id_list, percent, row_labels, score_name, shortened
from .figures import Bar, Figure, Plot
from .forms import Block, Heading, Lead, Notes, Table
from .record import GateResult, Record, as_gate

_OUTCOMES = {"fail": "failed", "undecided": "undecided", "pass": "passed"}
_MOST_NAMED = 3
FIGURE_FILE = "record.svg"


class _ShownGate:
    """A gate's result, with its numbers as a reader should see them."""

    def __init__(self, gate: GateResult, result: Record) -> None:
        self.gate, self.result = gate, result
        self.name = f"'{shortened(gate.name, 60)}'"
        self.subject = score_name(gate.metric, gate.statistic)
        self.threshold = -sign_of(gate.direction) * (gate.margin or 0.0)
        # Every gate that does not pass is tested for failure, unless its data are unfit to test.
        tested = gate.status != "undecided" or gate.adjusted_interval is not None
        # The interval that was held to the threshold. None if the gate never got that far.
        self.held = gate.difference if tested else None
        if self.held and (gaps := gate.missing_interval):
            self.held = replace(self.held, low=gaps.low, high=gaps.high)
        guide = (gate.difference if tested else gate.baseline) or result.difference
        on_main_mean = (gate.metric, gate.statistic) == (result.score, "mean")
        self.by_win_rate = on_main_mean and result.preference is not None
        kind = WinRates if self.by_win_rate else Units
        self.units = kind.to_show(guide, gate.pass_fail or self.by_win_rate)

    @property
    def rule(self) -> str:
        gate, units = self.gate, self.units
        side, sign = ("below", "+") if gate.direction == "lower" else ("above", "-")
        if self.by_win_rate and (gate.margin or not gate.relative_margin):
            return f"{side} {units.exact(self.threshold)}"
        if gate.relative_margin:
            size = units.size(gate.margin) if gate.margin else percent(gate.relative_margin)
            return f"{side} {sign}{size}"
        return f"{side} {sign}{units.exact(gate.margin)}" if gate.margin else f"{side} 0"

    def account(self) -> str:
        """Why the gate has its status."""
        gate, held, plan = self.gate, self.held, self.result.plan
        if held is None:
            return f"Gate {self.name} could not be judged: {gate.reason}."
        allowing = ", allowing for missing scores" if gate.missing_interval else ""
        what = "win rate" if self.by_win_rate else f"difference in {self.subject}"
        text = (
            f"Gate {self.name} needs the {what} to be {self.rule}. It is "
            f"{self.units.stated(held, allowing)}: {gate.reason}."
        )
        wider = gate.adjusted_interval
        behind = gate.status != "pass" and self.threshold not in held
        if behind and plan and wider and wider.confidence_level > held.confidence_level + 1e-12:
            # The wider interval leaves out the missing scores, so it is not what was judged.
            ends = "" if gate.missing_interval else f", {self.units.span(wider.low, wider.high)}"
            text += (
                f" Failure is judged on the {percent(wider.confidence_level)} interval "
                f"({plan.correction.title()}){ends}."
            )
        return text

    def cells(self) -> list[str]:
        gate, units = self.gate, self.units
        scores = [units.score(s.estimate) if s else "-" for s in (gate.baseline, gate.candidate)]
        change = units.change(gate.difference.estimate) if gate.difference else "-"
        if self.by_win_rate:
            # The interval and the rule are about the candidate's own rate.
            scores, change = ["-", change], "-"
        ends = units.span(self.held.low, self.held.high) if self.held else "-"
        return [gate.status, f"{gate.items:,}", *scores, change, ends, self.rule]

    def facts(self, ids: int, *, record: bool) -> Iterator[str]:
        gate, units = self.gate, self.units
        if gate.relative_margin:
            yield f"its margin is {percent(gate.relative_margin)} of the baseline"
            if record and self.held and not (gate.pass_fail or gate.audit):
                yield "its interval allows for the uncertainty in that margin"
        if record and self.held:
            yield f"{self.subject} by {gate.method}"
            if worst := gate.worst_case:
                yield f"worst case {units.span(worst.low, worst.high)}{units.unit}"
        if gate.missing_interval and gate.status == "pass":
            yield "its interval allows for missing scores"
        lost = gate.missing_ids
        if lost and lost != self.result.missing_ids and (record or self.held):
            yield f"{counted(len(lost), 'item')} missing ({id_list(lost, ids)})"

    def plot(self) -> Plot:
        """Gates differ in their units, so each has its own axis."""
        gate, units, held = self.gate, self.units, self.held
        rule, bars = f"must be {self.rule}", []
        caption = "Not judged, so there is no interval to draw."
        if not gate.status:
            rule = f"margin of {units.exact(gate.margin)}" if gate.margin else "no difference"
            if gate.margin and self.by_win_rate:
                rule = f"margin at {units.exact(self.threshold)}"
        if held and gate.difference:
            gaps = (held.low, held.high) if gate.missing_interval else ()
            bars = [Bar(gate.difference, with_gaps=gaps)]
            axis = "Win rate" if self.by_win_rate else f"Change in {self.subject}"
            caption = f"{axis} ({'points; ' if units.unit else ''}{gate.direction} is better)"
        shaded = gate.direction if gate.status or gate.margin else None
        return Plot(gate.name, bars, units, self.threshold, rule, shaded, gate.status, caption)

    def described(self) -> str:
        """The plot, for a reader who cannot see it."""
        status, held = self.gate.status, self.held
        title = shortened(self.gate.name, 60) + (f" ({status})" if status else "")
        if held is None:
            return f"{title}: not judged."
        ends = self.units.span(held.low, held.high) + self.units.unit
        return f"{title}: {ends}" + (f", must be {self.rule}." if status else ".")


def headline(result: Record) -> Iterator[Block]:
    """The decision, the systems that it is about unless they have no names, and what settled it."""
    decision, gates = result.decision or "", result.gates
    old, new = row_labels([result.names["baseline"], result.names["candidate"]])
    named = (old, new) != ("baseline", "candidate")
    whose = f" Candidate: {new}. Baseline: {old}." if named else ""
    counts = Counter(gate.status for gate in gates)
    tally = ", ".join(f"{counts[s]} {word}" for s, word in _OUTCOMES.items() if counts[s])
    if result.obstacles:
        yield Lead(f"{decision.upper()}: this comparison cannot settle its gates.{whose}", decision)
        yield Notes(result.obstacles)
        yield f"Taken at face value, the gates stand at {tally}."
        return
    settling = [_ShownGate(gate, result) for gate in gates if gate.status == decision]
    names = (" and " if len(settling) == 2 else ", ").join(s.name for s in settling[:_MOST_NAMED])
    if len(settling) > _MOST_NAMED:
        names += f" and {len(settling) - _MOST_NAMED:,} more"
    which = f"gate {names}" if len(settling) == 1 else f"gates {names}"
    said = {
        "pass": f"{which} passed" if len(gates) < 3 else f"all {len(gates):,} gates passed",
        "fail": f"blocked by {which}",
        "undecided": f"{which} neither passed nor failed",
    }[decision]
    if len(settling) < len(gates):
        said += f" ({tally})"
    yield Lead(f"{decision.upper()}: {said}.{whose}", decision)
    if decision != "pass" or len(gates) == 1:
        yield Notes([shown.account() for shown in settling])


def why_not(result: Record) -> list[str]:
    """What keeps a decision from being a pass, failed gates first."""
    blocking = [g for status in ("fail", "undecided") for g in result.gates if g.status == status]
    return [*result.obstacles, *(_ShownGate(gate, result).account() for gate in blocking)]


def gates_section(result: Record, ids: int, *, record: bool) -> Iterator[Block]:
    interval = f"{percent(result.difference.confidence_level)} interval"
    # Release 0.1, which kept no gate's own scores, counted the items after a sequential stop too.
    sequential = result.plan and result.plan.stopping == "sequential"
    items = "Items given" if sequential and not any(g.baseline for g in result.gates) else "Items"
    header = ["Gate", "Status", items, "Baseline", "Candidate", "Difference", interval, "Must be"]
    rows, notes = [], []
    for label, gate in zip(row_labels([g.name for g in result.gates]), result.gates, strict=True):
        shown = _ShownGate(gate, result)
        rows.append([label, *shown.cells()])
        in_headline = gate.status == result.decision and not result.obstacles
        if gate.status != "pass" and not in_headline:
            notes.append(shown.account())
        if facts := "; ".join(shown.facts(ids, record=record)):
            notes.append(f"Gate {shown.name}: {facts}.")
    yield Heading("Gates")
    yield Table(header, rows, "llrrrrrl").without_empty_columns()
    if notes:
        yield Notes(notes)


def figure_of(result: Record) -> Figure:
    """Without gates, the main score is drawn as a gate that has no status."""
    main = as_gate(result, "Win rate" if result.preference else "Difference", "", "")
    gates = [_ShownGate(gate, result) for gate in result.gates or [main]]
    level = percent(result.difference.confidence_level)
    what = "the estimate" if result.preference else "candidate minus baseline"
    key = [f"Dot and bar: {what}, with its {level} interval."]
    if any(shown.held and shown.gate.missing_interval for shown in gates):
        key.append("Thin bar: the interval, allowing for missing scores.")
    if result.gates:
        key.append("A gate passes if its bar lies clear of the shaded side.")
    if result.gates and result.obstacles:
        key.append("Whatever the gates show, the decision is undecided.")
    description = " ".join(shown.described() for shown in gates)
    return Figure([shown.plot() for shown in gates], description, key, FIGURE_FILE)
