"""Terminal-Bench's ``results.json``, and the job folders of Harbor, which runs its version 2."""

import re
from collections import Counter
from typing import Any

from .._rows import Rows
from .._source import Source
from .reported import check_reported

# The harness counts every trial without a result as failed. So do we, unless the agent broke
# down or never ran, as when its API was out of reach.
_BREAKDOWNS = re.compile(
    r"unknown|installation_failed|(?<!AgentTimeout)(?<!Exceeded)(Error|Exception)$"
)


def recognise(source: Source) -> bool:
    fields = source.main("results.json").fields
    trials = fields.get("results")
    if isinstance(trials, list) and "n_resolved" in fields:
        return any(isinstance(trial, dict) and "is_resolved" in trial for trial in trials)
    harbor = source.files("*/result.json")
    return bool(harbor) and {"task_name", "trial_name"} <= harbor[0].fields.keys()


def read(source: Source) -> Rows:
    if harbor := source.files("*/result.json"):
        report, score = {}, "reward"
        trials = [_harbor_trial(file.fields) for file in source.each(harbor)]
    else:
        report, score = source.main("results.json").fields, "is_resolved"
        trials = report["results"]
    # Trials are stored as they finish; a sequential test needs an order blind to the outcome.
    numbered = sorted(enumerate(trials, 1), key=lambda pair: str(pair[1]["task_id"]))
    attempts: Counter[str] = Counter()
    for _, trial in numbered:
        attempts[trial["task_id"]] += 1
        trial["attempt"] = attempts[trial["task_id"]]
        trial.pop("parser_results", None)
        broke = _BREAKDOWNS.search(trial.get("failure_mode") or "")
        if trial.setdefault(score, None) is None and not broke:
            trial[score] = 0
    rows = Rows(source.path, "Terminal-Bench", unit="trial", id="task_id", metrics=[score])
    rows.add_records(numbered)
    check_reported(rows, score, report.get("accuracy"), trials)
    return rows


def _harbor_trial(trial: dict[str, Any]) -> dict[str, Any]:
    usage = trial.get("agent_result") or {}
    return {
        "task_id": trial["task_name"],
        "trial_name": trial["trial_name"],
        "failure_mode": (trial.get("exception_info") or {}).get("exception_type"),
        **{name: usage.get(name) for name in ("cost_usd", "n_input_tokens", "n_output_tokens")},
        **((trial.get("verifier_result") or {}).get("rewards") or {}),
    }
