"""The results of tau2-bench: simulations, several for each task."""

from .._rows import Rows
from .._source import Source

_KEPT = ("task_id", "trial", "termination_reason", "agent_cost", "user_cost", "duration")


def recognise(source: Source) -> bool:
    fields = source.main("results.json").fields
    simulations = fields.get("simulations") or fields.get("simulation_index") or None
    first = simulations[0] if isinstance(simulations, list) else None
    return (
        isinstance(first, dict)
        and "task_id" in first
        and ("reward_info" in first or "tasks" in fields)
    )


def read(source: Source) -> Rows:
    results = source.main("results.json").fields
    records = []
    # Where each simulation has a file of its own, the index repeats all that is needed.
    for simulation in results.get("simulations") or results["simulation_index"]:
        reward = (simulation.get("reward_info") or simulation).get("reward")
        if simulation.get("termination_reason") == "infrastructure_error":
            reward = None
        records.append({name: simulation.get(name) for name in _KEPT} | {"reward": reward})
    tasks = [str(task["id"]) for task in results.get("tasks") or []]
    reached = {str(record["task_id"]) for record in records}
    records += [{"task_id": task} for task in tasks if task not in reached]
    rows = Rows(source.path, "tau2", unit="simulation", id="task_id", metrics=["reward"])
    rows.aliases["reward_info.reward"] = "reward"
    # Simulations are stored as they finish; a sequential test needs an order blind to the outcome.
    order = {task: place for place, task in enumerate(tasks)}
    numbered = enumerate(records, 1)
    rows.add_records(sorted(numbered, key=lambda pair: order.get(str(pair[1]["task_id"]), 0)))
    return rows
