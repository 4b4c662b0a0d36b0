import numpy as np
import pytest
from scipy import stats

import significance as sig


@pytest.mark.parametrize("decimals", [0, 9], ids=["by counts", "by items"])
def test_matches_scipy(decimals):
    rng = np.random.default_rng(0)
    old, new = rng.exponential(size=(2, 400)).round(decimals)
    want = stats.bootstrap((new - old,), np.mean, method="percentile", random_state=rng)
    got = sig.paired_bootstrap(old, new, rng=1).difference
    assert (got.low, got.high) == pytest.approx(want.confidence_interval, abs=0.01)


def test_a_million_pass_fail_scores_give_the_binomial_quantiles():
    got = sig.bootstrap(np.arange(10**6) < 800_000, rng=0).mean
    want = np.array(stats.binom.interval(0.95, 10**6, 0.8)) / 10**6
    assert (got.low, got.high) == pytest.approx(want, abs=5e-5)


def test_resampling_clusters_of_copies_is_resampling_the_originals():
    scores = np.random.default_rng(0).normal(size=60)
    copied = sig.bootstrap(np.repeat(scores, 4), clusters=np.arange(240) // 4, rng=1).mean
    assert copied.width == pytest.approx(sig.bootstrap(scores, rng=1).mean.width)


def test_a_seed_repeats_the_result():
    scores = np.arange(30)
    assert sig.bootstrap(scores, rng=3) == sig.bootstrap(scores, rng=np.random.default_rng(3))


def test_warns_at_the_edge():
    with pytest.warns(sig.SignificanceWarning, match="only 1 of 50"):
        assert sig.bootstrap([1] * 49 + [0], rng=0).mean.high == 1


def test_a_resample_of_uneven_clusters_is_a_mean_of_its_own_items():
    sizes = np.array([100, *[3] * 20])
    scores = np.random.default_rng(0).uniform(0.9, 1, sizes.sum())
    with pytest.warns(sig.SignificanceWarning, match="uneven"):
        found = sig.bootstrap(scores, clusters=np.repeat(np.arange(21), sizes), rng=0).mean
    assert scores.min() < found.low < found.high < scores.max()
