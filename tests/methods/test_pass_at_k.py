from itertools import combinations

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import stats

from significance import majority_at_k, pass_at_k, pass_hat_k

RULES = [
    (pass_at_k, any),
    (pass_hat_k, all),
    (majority_at_k, lambda votes: (1 + np.sign(2 * sum(votes) - len(votes))) / 2),
]


@pytest.mark.parametrize(("estimator", "rule"), RULES)
def test_against_every_choice_of_attempts(estimator, rule):
    for passes in range(7):
        for k in range(1, 7):
            choices = combinations([1] * passes + [0] * (6 - passes), k)
            assert estimator(passes, 6, k=k) == pytest.approx(np.mean([rule(c) for c in choices]))


def test_unbiased():
    chances = stats.binom.pmf(range(9), 8, 0.3)
    means = [chances @ [estimator(c, 8, k=2) for c in range(9)] for estimator, _ in RULES]
    assert means == pytest.approx([1 - 0.7**2, 0.3**2, 0.3])


def test_many_attempts_do_not_overflow():
    assert pass_at_k(13, 200, k=100) == pytest.approx(0.9999194971988055, abs=1e-14)
    assert pass_at_k(1, 10_000, k=5000) == 0.5


@pytest.mark.parametrize("column", [list, np.array, pd.Series, pl.Series])
def test_each_item_counts_once(column):
    assert pass_at_k(column([100, 0]), column([100, 2]), k=1) == 0.5
    assert pass_hat_k(column([4, 2, 0]), np.int64(4), k=2) == pytest.approx(7 / 18)


@pytest.mark.parametrize(
    ("passes", "n", "k", "message"),
    [
        (2, 5, 6, "k is 6 but n is only 5"),
        ([2, 1], [5, 2], 3, "only 2 for item 1"),
        (6, 5, 1, "passes is 6"),
        ([1, 0.5], 5, 1, "whole numbers"),
        (-1, 5, 1, "whole number"),
        (1, 5, 0, "k must"),
        ([1, 2], [5, 5, 5], 1, "same items"),
        ([], 5, 1, "empty"),
    ],
)
def test_bad_input(passes, n, k, message):
    with pytest.raises(ValueError, match=message):
        pass_at_k(passes, n, k=k)
