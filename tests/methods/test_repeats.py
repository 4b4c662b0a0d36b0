import numpy as np
import pandas as pd
import polars as pl
import pytest

from significance import VarianceSplit, flaky_items, split_variance

RAGGED = [[1.0, 1.0, 1.0], [1.0, 0.0], [0.0], [0.0, 0.0, 0.0]]
PADDED = np.array([row + [np.nan] * (3 - len(row)) for row in RAGGED])


def test_balanced_data_give_the_anova_estimates():
    rng = np.random.default_rng(0)
    scores = rng.normal(size=(30, 1)) + rng.normal(size=(30, 4))
    means = scores.mean(axis=1, keepdims=True)
    within, between = ((scores - means) ** 2).sum() / 90, 4 * means.var(ddof=1)
    split = split_variance(scores)
    assert (split.between, split.within) == pytest.approx(((between - within) / 4, within))
    assert split.standard_error(items=30, samples=4) == pytest.approx(means.std(ddof=1) / 30**0.5)


def test_uneven_rollouts_recover_the_true_parts():
    rng = np.random.default_rng(1)
    chance = rng.random((40_000, 1))
    old, new = (
        np.where(
            np.arange(6) < rng.integers(1, 7, chance.shape), rng.random((40_000, 6)) < p, np.nan
        )
        for p in (chance, chance / 2)
    )
    score, difference = split_variance(old), split_variance(old, new)
    assert (score.between, score.within) == pytest.approx((1 / 12, 1 / 6), abs=0.003)
    assert (difference.between, difference.within) == pytest.approx((1 / 48, 1 / 3), abs=0.004)


def test_standard_errors_fall_to_a_floor():
    errors = [VarianceSplit(0.06, 0.15).standard_error(items=200, samples=k) for k in (1, 3, 10)]
    assert errors == pytest.approx([0.0324, 0.0235, 0.0194], abs=5e-5)


def test_a_negative_estimate_becomes_zero_with_a_warning():
    split = split_variance([[0, 1], [1, 0]])
    assert split.between == 0 and "given as 0" in str(split)


@pytest.mark.parametrize(
    "scores",
    [PADDED, pd.DataFrame(PADDED), pl.DataFrame(PADDED), pd.Series(RAGGED), pl.Series(RAGGED)],
)
def test_tables_of_any_library(scores):
    assert split_variance(scores) == split_variance(RAGGED)
    assert flaky_items(scores).tolist() == [1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1, 0, 1],), "one rollout of each item"),
        (([[1, 0], []],), r"scores\[1\] has no score"),
        (([[1, 0]],), "at least 2 items"),
        (([[1, "x"], [0, 1]],), "not a number"),
        (({"a": [1, 0]},), "mapping"),
        ((RAGGED, RAGGED[:2]), "same items"),
        ((pd.DataFrame(PADDED), pd.DataFrame(PADDED)[::-1]), "indexes"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(ValueError, match=message):
        split_variance(*arguments)
