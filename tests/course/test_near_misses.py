"""Answers close to the right one: honest rounding passes, and another calculation does not."""

import pytest

from significance.course._exercise import all_exercises
from significance.course._feedback import answers_of, assess

EXERCISES = all_exercises()


def status(name, code):
    """The verdict on the published solution, once ``code`` has overwritten part of it."""
    exercise = EXERCISES[name]
    return assess(exercise, answers_of(exercise, f"{exercise.solution}\n{code}")).status


@pytest.mark.parametrize(
    ("name", "variable", "right", "wrong"),
    [
        ("1.4", "smol_fixed", 97, 98),
        ("2.1", "p_seven_one", 0.070, 0.071),
        ("2.3", "review_p", 0.012, 0.011),
        ("2.4", "smol_p", 0.070, 0.069),
        ("3.1", "envelope_size", 1046, 1045),
        ("3.3", "their_power", 0.19, 0.20),
        ("3.4", "pilot_rate", 0.34, 0.35),
        ("4.1", "worst_failure_rate", 0.114, 0.116),
        ("4.3", "lowest_gain", 0.013, 0.014),
        ("4.4", "worst_case", -0.121, -0.12),
        ("4.5", "quantised_low", -0.028, -0.027),
        ("4.6", "smol_low", -0.097, -0.095),
        ("5.1", "chance_of_alarm", 0.460, 0.459),
        ("5.1", "threshold", 0.004, 0.05 / 11),
        ("5.1", "threshold", 0.0042, 0.05 / 13),
        ("5.3", "adjusted_p", 0.170, 0.173),
        ("5.4", "sql_p", 0.0044, 0.0046),
        ("5.5", "smallest_holm", 0.0032, 0.0033),
        ("6.1", "design_error", 0.0283, 0.0284),
        ("6.4", "task_p", 0.5, 0.48),
        ("6.5", "error_floor", 0.0159, 0.016),
        ("7.1", "worth", 375, 376),
        ("7.3", "contract_p", 0.129, 0.127),
        ("7.4", "type_effect", 3.27, 3.26),
        ("8.1", "after_three", 0.8, 0.804),
        ("8.3", "their_evidence", 3.67, 3.68),
        ("8.4", "chance_better", 0.78, 0.77),
        ("9.1", "panel_error", 0.192, 0.193),
        ("9.4", "gappy_error", 2.44, 2.43),
        ("9.5", "error_by_type", 0.0190, 0.0192),
        ("11.1", "lowest_difference", 0.015, 3 / 197),
        ("11.3", "all_pass", 0.110, 0.108),
        ("11.4", "gate_low", -0.159, -0.158),
    ],
)
def test_the_asked_precision_passes_and_its_neighbour_does_not(name, variable, right, wrong):
    assert status(name, f"{variable} = {right}") == "correct"
    assert status(name, f"{variable} = {wrong}") == "wrong"


@pytest.mark.parametrize("method", ["t", "normal"])
def test_a_bootstrap_with_no_resampling_is_wrong(method):
    code = f"""
from scipy import stats

def bootstrap_ends(old, new):
    reach = stats.t.ppf(0.975, len(old) - 1) if {method == "t"} else 1.96
    return np.mean(new - old) + np.array([-reach, reach]) * stats.sem(new - old)
"""
    assert status("4.2", code) == "wrong"


@pytest.mark.parametrize("name", ["4.2", "6.3"])
def test_any_seed_will_do(name):
    solution = EXERCISES[name].solution
    assert "default_rng(0)" in solution
    for seed in range(1, 9):
        assert status(name, solution.replace("rng(0)", f"rng({seed})")) == "correct"


@pytest.mark.parametrize("swap", [("low > -", "low >= -"), ("high < -", "high <= -")])
def test_a_gate_that_decides_on_touching_its_threshold_is_wrong(swap):
    assert status("11.2", EXERCISES["11.2"].solution.replace(*swap)) == "wrong"
