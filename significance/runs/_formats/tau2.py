"""The results of tau2-bench: simulations, several for each task."""

from .._rows import Rows
from .._source import Source
from .trials import Trial, add_trials

# The simulated user is part of the test, so its breakdown is not the agent's failure.
_ERRORS = ("infrastructure_error", "unexpected_error", "user_error")
_EXPENSES = ("agent_cost", "user_cost", "duration")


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
    info = results.get("info") or {}
    domain = (info.get("environment_info") or {}).get("domain_name")
    tasks = {str(task["id"]): task.get("user_scenario") for task in results.get("tasks") or []}
    trials = []
    # Where each simulation has a file of its own, the index repeats all that is needed.
    for simulation in results.get("simulations") or results["simulation_index"]:
        task, ending = str(simulation["task_id"]), simulation.get("termination_reason")
        measures = {name: simulation.get(name) for name in _EXPENSES}
        measures["reward"] = (simulation.get("reward_info") or simulation).get("reward")
        trial = Trial(task, measures, {"termination_reason": ending}, ending in _ERRORS and ending)
        trial.scope, trial.content, trial.attempt = domain, tasks.get(task), simulation.get("trial")
        trials.append(trial)
    rows = Rows(source.path, "tau2", unit="simulation", id="task_id", metrics=["reward"])
    rows.aliases["reward_info.reward"] = "reward"
    planned = [(domain, task) for task in tasks]
    add_trials(rows, trials, planned, range(info.get("num_trials", 1)), repeat="trial")
    return rows
