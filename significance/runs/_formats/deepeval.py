"""A test run that DeepEval saved."""

import re
from typing import Any

from .._rows import Rows
from .._source import Source
from .reported import check_reported

_LISTS = ("testCases", "conversationalTestCases")
# evaluationCost and runDuration are the judge's, so they are not among these.
_KEPT = ("name", "order", "tokenCost", "completionTime", "inputTokenCount", "outputTokenCount")


def recognise(source: Source) -> bool:
    cases = _cases(_run(source))
    return any(isinstance(case, dict) and "metricsData" in case for case in cases)


def _run(source: Source) -> Any:
    return source.fields.get("testRunData") or source.fields


def _cases(run: dict[str, Any]) -> list[Any]:
    return [case for name in _LISTS if isinstance(run.get(name), list) for case in run[name]]


def read(source: Source) -> Rows:
    run = _run(source)
    rows = Rows(source.path, "DeepEval", unit="test case", metrics=["success"])
    records = []
    for case in _cases(run):
        opening = next((turn.get("content") for turn in case.get("turns") or []), None)
        record = {name: case[name] for name in _KEPT if name in case} | {
            "input": case.get("input") or case.get("scenario") or opening,
            "metadata": case.get("metadata") or case.get("additionalMetadata") or {},
            "success": case.get("success"),
        }
        metrics = case.get("metricsData") or []
        for metric in metrics:
            score = None if metric.get("error") else metric.get("score")
            bar = metric.get("threshold")
            record[metric["name"]] = score
            # Bias and toxicity changed direction between versions, so go by what passed.
            if None not in (score, bar, metric.get("success")) and score != bar:
                lower = metric["success"] == (score < bar)
                rows.directions[metric["name"]] = "lower" if lower else "higher"
        failed = [metric for metric in metrics if metric.get("success") is False]
        if failed and not record["success"] and all(metric.get("error") for metric in failed):
            record["success"] = None
        records.append(record)
    # A name that DeepEval made up only gives the case's place in this run.
    names = {str(record.get("name", "test_case_0")) for record in records}
    own = len(names) == len(records) and not any(re.search(r"test_case_?\d+", n) for n in names)
    rows.id = "name" if own else "input"
    # Cases are stored as they finish; a sequential test needs an order blind to the outcome.
    rows.add_records(sorted(enumerate(records, 1), key=lambda pair: pair[1].get("order") or 0))
    passed = run.get("testPassed") or 0
    if total := passed + (run.get("testFailed") or 0):
        check_reported(rows, "success", passed / total, records)
    return rows
