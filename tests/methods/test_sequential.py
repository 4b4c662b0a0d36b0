import numpy as np
import pytest
from scipy import integrate, special, stats

from significance import sequential_test


def runs(rng, items, fix_rate, break_rate):
    change = rng.choice([1, -1, 0], items, p=[fix_rate, break_rate, 1 - fix_rate - break_rate])
    return change < 0, change > 0


def still_running(share_fixed, disagreements):
    """The exact chance of no stop after 0, 1, 2, ... disagreements."""
    paths, chances = np.ones(1), [1.0]
    for m in range(1, disagreements + 1):
        paths = np.convolve(paths, [1 - share_fixed, share_fixed])
        wins = np.arange(m + 1)
        paths *= special.betaln(wins + 2, m - wins + 2) + np.log(6) + m * np.log(2) < np.log(20)
        chances.append(paths.sum())
    return np.array(chances)


def test_the_evidence_is_the_bet_made_by_hand():
    old, new = runs(np.random.default_rng(0), 2000, 0.1, 0.05)
    stake, wins, path = 1.0, [0, 0], []
    for before, after in zip(old.tolist(), new.tolist(), strict=True):
        if before != after:
            stake *= 2 * (wins[after] + 2) / (sum(wins) + 4)
            wins[after] += 1
        path.append(stake)
        if stake >= 20:
            break
    result = sequential_test(old, new)
    assert result.evidence == pytest.approx(path)
    assert (result.stopped_at, result.broken, result.fixed) == (len(path), *wins)
    assert result.pvalue == pytest.approx(1 / stake)


def test_false_winners_stay_under_5_percent_even_if_2000_items_all_disagree():
    assert 1 - still_running(0.5, 2000)[-1] == pytest.approx(0.0386, abs=1e-4)


def test_the_median_stop_for_10_against_5_percent_is_437_items():
    running = still_running(2 / 3, 200)
    at_436, at_437 = (stats.binom.pmf(range(201), n, 0.15) @ running for n in (436, 437))
    assert at_436 > 0.5 >= at_437


def test_the_interval_ends_where_the_shifted_bet_reaches_20():
    result = sequential_test(*runs(np.random.default_rng(1), 60, 0.2, 0.1))
    ties = result.items - result.fixed - result.broken

    def bet(s, d):
        up, down = s / (1 + d), (1 - s) / (1 - d)
        gain = (2 * up) ** result.fixed * (2 * down) ** result.broken * (up + down) ** ties
        return 6 * s * (1 - s) * gain

    for end in (result.difference.low, result.difference.high):
        assert integrate.quad(bet, 0, 1, args=(end,))[0] == pytest.approx(20)


@pytest.mark.parametrize(("fix_rate", "break_rate"), [(0.1, 0.05), (0.02, 0.02), (0.05, 0.4)])
def test_stop_pvalue_and_interval_agree_and_cover(fix_rate, break_rate):
    rng = np.random.default_rng(2)
    results = [sequential_test(*runs(rng, 500, fix_rate, break_rate)) for _ in range(150)]
    for r in results:
        assert (r.stopped_at is not None) == (r.pvalue <= 0.05) == (0 not in r.difference)
        assert r.difference.estimate in r.difference
    assert np.mean([fix_rate - break_rate in r.difference for r in results]) >= 0.93


def test_no_disagreement_still_leaves_an_interval_that_narrows():
    short, long = (sequential_test([1] * n, [1] * n) for n in (100, 10_000))
    assert (short.stopped_at, short.pvalue, short.items) == (None, 1, 100)
    assert 0 < long.difference.high < short.difference.high < 0.15
    assert short.difference.low == pytest.approx(-short.difference.high)


def test_items_after_the_stop_change_nothing():
    result = sequential_test([0] * 50, [1] * 50)
    assert result == sequential_test([0] * 50 + [1] * 500, [1] * 50 + [0] * 500)
    assert result.difference.high == 1
    assert sequential_test([0] * 50, [1] * 50, confidence_level=0.99).items > result.items


def test_one_item():
    assert str(sequential_test([1], [0])).startswith("No winner yet after 1 item (")


def test_scores_must_be_pass_fail():
    with pytest.raises(ValueError, match="0 or 1"):
        sequential_test([0.5, 1], [1, 1])
