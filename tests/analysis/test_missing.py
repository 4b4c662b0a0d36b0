"""A result must hold whatever the missing scores are. Filling them in by hand says what it is."""

import numpy as np
import pytest

import significance as sig


def filled(scores, value):
    return np.where(np.isnan(scores), value, scores)


def test_the_baselines_gaps_count_against_the_candidate(pairs):
    old, new = np.array(pairs(50, 14, 2, 34), dtype=float)
    old[-12:] = np.nan
    result = sig.compare(old, new)
    assert sig.compare(old, new, missing="drop").verdict == "better"
    assert result.verdict == "inconclusive"
    assert result.missing_interval.low == sig.compare(filled(old, 1), new).difference.low
    assert result.missing_interval.high >= sig.compare(filled(old, 0), new).difference.high


def test_an_audit_allows_for_the_baselines_errored_rollouts():
    old, new = (np.random.default_rng(0).random((2, 200, 4)) < 0.5) * 1.0
    old[:, 3] = np.nan
    truths = [np.where(np.arange(200)[:, None] < 100, run, np.nan) for run in (old, new)]
    bounds = sig.compare(old, new, audit=tuple(truths)).missing_bounds
    # A quarter of the baseline's rollouts could all be passes, or all be fails.
    assert bounds.high - bounds.low == pytest.approx(0.25, abs=0.01)


@pytest.mark.parametrize("lower_is_better", [False, True])
def test_a_lead_on_a_board_must_survive_the_leaders_gaps(pairs, lower_is_better):
    behind, ahead = np.array(pairs(50, 14, 2, 34), dtype=float)
    ahead[:12] = np.nan
    board = {"behind": behind, "ahead": ahead}
    if lower_is_better:
        board = {name: 1 - scores for name, scores in board.items()}
    options = {"lower_is_better": lower_is_better}
    assert sig.rank(board, missing="drop", **options).could_be_first == ("ahead",)
    assert len(sig.rank(board, **options).could_be_first) == 2
