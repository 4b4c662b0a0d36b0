import copy
import dataclasses
import json
import pickle

import numpy as np
import pytest
from scipy import optimize, stats

import significance as sig


# Mee's interval in Newcombe (1998), "Interval estimation for the difference between independent
# proportions", as several statistical packages reproduce it.
@pytest.mark.parametrize(
    ("counts", "ends"),
    [
        ((48, 80, 56, 70), (0.0533, 0.3377)),
        ((3, 10, 9, 10), (0.1821, 0.8370)),
        ((0, 20, 0, 10), (-0.1611, 0.2775)),
        ((0, 10, 0, 10), (-0.2775, 0.2775)),
        ((0, 20, 10, 10), (0.7225, 1)),
        ((0, 10, 10, 10), (0.6777, 1)),
        ((10, 10, 0, 10), (-1, -0.6777)),
    ],
)
def test_the_published_intervals(counts, ends):
    gap = sig.unpaired_test(*counts).difference
    assert (gap.low, gap.high) == pytest.approx(ends, abs=5e-5)
    assert -1 <= gap.low <= gap.estimate <= gap.high <= 1


def test_each_end_is_where_pearsons_statistic_reaches_its_limit():
    passes, n = np.array([31, 1204]), np.array([90, 2500])
    gap = sig.unpaired_test(31, 90, 1204, 2500, confidence_level=0.99).difference
    for end in gap.low, gap.high:
        shift = np.array([0, end])
        best = optimize.minimize_scalar(
            lambda p, shift=shift: -stats.binom.logpmf(passes, n, p + shift).sum(),
            bounds=(0.1, 0.7),
            options={"xatol": 1e-10},
        )
        rates = best.x + shift
        pearson = ((passes - n * rates) ** 2 / (n * rates * (1 - rates))).sum()
        assert pearson == pytest.approx(stats.chi2.ppf(0.99, 1), abs=1e-4)


def test_the_interval_excludes_zero_exactly_when_the_test_rejects():
    rng = np.random.default_rng(0)
    for old_n, new_n in rng.integers(1, 40, (60, 2)):
        counts = rng.integers(old_n + 1), old_n, rng.integers(new_n + 1), new_n
        pvalue = sig.unpaired_test(*counts).pvalue
        for alpha in [pvalue * 0.999999, pvalue * 1.000001] if 1e-6 < pvalue < 0.9 else [0.05]:
            gap = sig.unpaired_test(*counts, confidence_level=1 - alpha).difference
            assert (0 not in gap) == (pvalue < alpha), counts


def test_the_error_rates_that_the_manual_gives_for_twenty_items():
    passes, rates = range(21), np.arange(1, 20) / 20
    gaps = [sig.unpaired_test(old, 20, new, 20).difference for old in passes for new in passes]
    low, high = np.array([(gap.low, gap.high) for gap in gaps]).T

    def chance(old, new, event):
        weights = np.outer(stats.binom.pmf(passes, 20, old), stats.binom.pmf(passes, 20, new))
        return weights.ravel()[event].sum()

    covered = np.array(
        [[chance(p, q, (low <= q - p) & (q - p <= high)) for p in rates] for q in rates]
    )
    found = covered.mean(), covered.min(), 1 - covered.diagonal().min(), chance(0.6, 0.8, low > 0)
    assert found == pytest.approx((0.949, 0.928, 0.053, 0.291), abs=0.0005)


def test_the_difference_is_still_a_number():
    result = sig.unpaired_test(20, 80, 35, 70)
    gap = result.difference
    assert gap == gap.estimate == 0.25 and gap * 100 == 25 and gap.width == gap.high - gap.low
    assert str(gap) == f"{gap}" == f"{gap:.2f}" == json.dumps(gap) == "0.25"
    assert json.loads(json.dumps(dataclasses.asdict(result)))["difference"] == 0.25
    for twin in copy.deepcopy(result), pickle.loads(pickle.dumps(result)):
        assert twin == result and twin.difference.low == gap.low
