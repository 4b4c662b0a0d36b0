"""The ``eval_results.json`` of EvalPlus: samples listed under each task."""

from itertools import zip_longest
from typing import Any

from .._rows import Rows
from .._source import Source
from .reported import check_reported

_PASSES = ("pass", "success")


def recognise(source: Source) -> bool:
    tasks = source.fields.get("eval")
    first = next(iter(tasks.values()), None) if isinstance(tasks, dict) else None
    sample = first[0] if isinstance(first, list) and first else first
    return isinstance(sample, dict) and ("base_status" in sample or "nfiles" in sample)


def read(source: Source) -> Rows:
    records = [
        {
            "task_id": task,
            "attempt": attempt,
            # Any other status, such as a timeout, is a failure.
            "base_status": base and base in _PASSES,
            # The file's own plus_status covers the extra tests alone; the score needs both sets.
            "plus_status": plus and plus in _PASSES and base in _PASSES,
        }
        # Tasks are stored as they finish; a sequential test needs an order blind to the outcome.
        for task, samples in sorted(source.fields["eval"].items(), key=lambda p: (len(p[0]), p[0]))
        for attempt, (base, plus) in enumerate(_statuses(samples), 1)
    ]
    rows = Rows(source.path, "EvalPlus", unit="sample", id="task_id")
    rows.metrics = ["base_status", "plus_status"]
    rows.add_records(enumerate(records, 1))
    for tests, figures in (source.fields.get("pass_at_k") or {}).items():
        check_reported(rows, f"{tests}_status", figures.get("pass@1"), records)
    return rows


def _statuses(samples: Any) -> list[tuple[str | None, str | None]]:
    if isinstance(samples, list):
        return [(sample["base_status"], sample.get("plus_status")) for sample in samples]
    # Older files list (status, details) under each set of tests.
    pairs = zip_longest(samples["base"], samples["plus"], fillvalue=[None])
    return [(base[0], plus[0]) for base, plus in pairs]
