"""The rules that hold for every harness's log. A reader says what happened, and these are applied.

An error outranks the score beside it. A trial that was planned and is absent is missing. An id
means something only within its scope: the data set, task, domain or scenario that the log names.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from ..._words import counted, quoted
from .._cells import label
from .._rows import Rows
from .._source import Record

MAX_TRIALS = 10_000_000
# An item's scope and its id.
Item = tuple[str | None, str]


@dataclass
class Trial:
    """One attempt by one system at one item."""

    id: str
    # Scores, costs and times, and the other columns.
    measures: Record = field(default_factory=dict)
    details: Record = field(default_factory=dict)
    # What went wrong, if it was not the system's own doing.
    error: Any = None
    system: str | None = None
    scope: str | None = None
    # What the item asks, by which its data set is known again under another name.
    content: Any = None
    # The log's own number for the attempt, and for its turn in the run.
    attempt: int | None = None
    turn: Any = 0

    @property
    def item(self) -> Item:
        return self.scope, label(self.id)


def add_trials(
    rows: Rows,
    trials: list[Trial],
    planned: Sequence[Item] = (),
    attempts: range = range(1, 2),
    *,
    repeat: str | None = "attempt",
    scope: str | None = None,
) -> list[Record]:
    """Add a row for each trial, logged or planned, and return the records of those logged.

    ``repeat`` and ``scope`` name the columns for the attempt and the scope.
    """
    if len(planned) * len(attempts) > MAX_TRIALS:
        raise ValueError(f"{rows.path} plans more than the limit of {MAX_TRIALS:,} trials")
    planned = [(name, label(id)) for name, id in planned]
    logged = dict.fromkeys(trial.item for trial in trials)
    rows.scopes |= {name for name, _ in [*logged, *planned] if name}
    # Trials are stored as they finish; a sequential test needs an order blind to the outcome.
    order = {item: place for place, item in enumerate(planned)}
    if not logged.keys() <= set(planned):
        # The plan calls the items something else, so it tells only how many there are.
        rest = enumerate(planned[len(logged) :], 1)
        unnamed = [(name, f"(not run {number})") for number, (name, _) in rest]
        rows.unnamed.update(rows.scoped(*item) for item in unnamed)
        planned = [*logged, *unnamed] if len(planned) >= len(logged) else []
        order = {}
    numbered = sorted(enumerate(trials, 1), key=lambda pair: pair[1].turn)
    absent = _absent(rows, [trial for _, trial in numbered], planned, attempts)
    numbered += enumerate(absent, len(trials) + 1)
    numbered.sort(key=lambda pair: order.get(pair[1].item, 0))
    records = {place: _record(rows, trial, repeat, scope) for place, trial in numbered}
    rows.add_records(records.items())
    rows.contents |= {hash((trial.id, str(trial.content))) for trial in trials if trial.content}
    _tell_of_errors(rows, trials)
    return [records[place + 1] for place in range(len(trials))]


def _absent(
    rows: Rows, trials: list[Trial], planned: Sequence[Item], attempts: range
) -> list[Trial]:
    """Number the attempts that have no number, and give those that are lacking."""
    made: dict[tuple[str | None, Item], list[int]] = defaultdict(list)
    for trial in trials:
        earlier = made[trial.system, trial.item]
        if trial.attempt is None:
            trial.attempt = attempts.start + len(earlier)
        earlier.append(trial.attempt)
    absent = []
    for system, (scope, id) in product(dict.fromkeys(t.system for t in trials), planned):
        done = made[system, (scope, id)]
        lacking = sorted(set(attempts).difference(done))[: max(0, len(attempts) - len(done))]
        absent += [Trial(id, system=system, scope=scope, attempt=number) for number in lacking]
    if absent:
        rows.warnings.append(
            f"{rows.file_of(len(rows))} has no result for {len(absent):,} of the "
            f"{len(absent) + len(trials):,} trials that were planned, which count as missing."
        )
    return absent


def _record(rows: Rows, trial: Trial, repeat: str | None, scope: str | None) -> Record:
    record: Record = {str(rows.id): rows.scoped(*trial.item)}
    if trial.system:
        record["system"] = trial.system
    if repeat:
        record[repeat] = trial.attempt
    if scope:
        record[scope] = trial.scope
    # What a broken trial cost says as little of the system as what it scored.
    measures = dict.fromkeys(trial.measures) if trial.error else trial.measures
    return record | trial.details | measures | record


def _tell_of_errors(rows: Rows, trials: list[Trial]) -> None:
    """Explain the columns in which an error set a value aside, or left none at all."""
    for system in dict.fromkeys(trial.system for trial in trials if trial.error):
        own = [trial for trial in trials if trial.system == system]
        broken = [trial for trial in own if trial.error]
        columns = {name for t in broken for name, value in t.measures.items() if value is not None}
        where = rows.file_of(len(rows) - 1) + (f" ({system})" if system else "")
        text = (
            f"In {where}, an error leaves {counted(len(broken), 'trial')} without a score, "
            f"whatever was logged. The first is {quoted(broken[0].error)}."
        )
        rows.note(rows.columns if len(broken) == len(own) else columns, text, system)
