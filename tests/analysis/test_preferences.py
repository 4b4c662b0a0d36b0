import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import significance as sig
from significance.cli import main

COLUMNS = ["question_id", "model_a", "model_b", "winner"]


def games(a, b, winners, start=0):
    return [(start + k, a, b, winner) for k, winner in enumerate(winners)]


def split(wins, ties, losses):
    return ["model_a"] * wins + ["tie"] * ties + ["model_b"] * losses


def table(*parts):
    return pd.DataFrame([row for part in parts for row in part], columns=COLUMNS)


def compare(frame, **options):
    return sig.compare(*(sig.load_run(frame, system=name) for name in ("old", "new")), **options)


BOTH_ORDERS = games("new", "old", split(30, 4, 6)), games("old", "new", split(20, 2, 18)[::-1])


def test_both_orders_of_a_question_are_one_item():
    result = compare(table(*BOTH_ORDERS, games("new", "other", split(9, 0, 0), 100)))
    shares = (np.repeat([1, 0.5, 0], [30, 4, 6]) + np.repeat([1, 0.5, 0], [18, 2, 20])) / 2
    test, found = stats.ttest_1samp(shares, 0.5), result.preference
    assert (result.items, found.wins, found.ties, found.losses) == (40, 48, 6, 26)
    assert (found.shown_first, found.shown_second) == pytest.approx((0.8, 0.475))
    assert (found.win_rate.low, found.win_rate.high) == pytest.approx(test.confidence_interval())
    assert result.pvalue == pytest.approx(test.pvalue) and not result.warnings


def test_one_decided_verdict_a_question_gives_the_sign_test():
    result = compare(
        table(games("new", "old", split(8, 0, 2)), games("old", "new", split(3, 0, 7), 10))
    )
    assert result.pvalue == pytest.approx(stats.binomtest(15, 20).pvalue)


def test_spellings_of_a_verdict():
    winners = ["tie", "tie (bothbad)", "both_bad", "Model A", "new", "old", "", None]
    result = compare(table(games("new", "old", winners)))
    found = result.preference
    assert (found.wins, found.ties, found.losses, result.missing) == (2, 3, 1, 2)
    with pytest.raises(ValueError, match=r"row 1: cannot read 'model_c'"):
        compare(table(games("new", "old", ["tie", "model_c"])))


def test_a_column_for_each_outcome():
    frame = table(*BOTH_ORDERS)
    flags = pd.get_dummies(frame, columns=["winner"], dtype=int)
    assert compare(flags).preference == compare(frame).preference


def test_unbalanced_orders_are_pointed_out():
    second = games("old", "new", split(32, 0, 8), 200)
    biased = table(games("new", "old", split(120, 0, 30)), second)
    fair = table(games("new", "old", split(30, 0, 120)), second)
    assert "about 50.0%" in compare(biased).warnings[0]
    assert "not balanced" in sig.rank(biased).warnings[0]
    assert not compare(fair).warnings and not sig.rank(fair).warnings
    assert "first in 0% of the votes" in compare(table(second)).warnings[0]
    assert "in one order" in sig.rank(table(second)).warnings[0]


def alpaca(path, system, preferences):
    shared = {"generator_1": "reference", "generator_2": system, "annotator": "judge"}
    rows = [{"instruction": f"q{k}", "preference": p, **shared} for k, p in enumerate(preferences)]
    path.write_text(json.dumps(rows))
    return str(path)


def test_alpaca_eval_has_shares_and_no_order(tmp_path, capsys):
    path = alpaca(tmp_path / "a.json", "new", [2, 1.9, 1.5, 0, 1.2, None] * 8)
    assert main(["compare", path, "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    preference = found["preference"]
    assert found["names"] == {"baseline": "reference", "candidate": "new"}
    assert preference["win_rate"]["estimate"] == pytest.approx(0.62) and found["missing"] == 8
    assert (preference["wins"], preference["ties"], preference["shown_first"]) == (16, 16, None)
    assert not found["warnings"]
    with pytest.raises(ValueError, match="from 1 to 2"):
        sig.load_run(alpaca(tmp_path / "bad.json", "new", [1, 3]))


def test_two_systems_against_one_reference(tmp_path):
    weak = alpaca(tmp_path / "a.json", "weak", 1 + np.arange(1, 41) / 1e4)
    strong = alpaca(tmp_path / "b.json", "strong", 1.5 + np.arange(1, 41) / 100)
    result = sig.compare(weak, strong)
    assert (result.verdict, result.preference, result.warnings) == ("better", None, ())
    assert [s.name for s in sig.rank([weak, strong]).systems] == ["strong", "reference", "weak"]


def test_systems_that_never_met_are_not_compared():
    with pytest.raises(ValueError, match="never met"):
        compare(table(games("new", "x", split(5, 0, 5)), games("old", "y", split(5, 0, 5))))


def test_win_rates_against_different_opponents_are_never_compared():
    frame = table(*BOTH_ORDERS, games("new", "other", split(35, 0, 5)))
    old, new, other = (sig.load_run(frame, system=name) for name in ("old", "new", "other"))
    assert sig.paired_t(old, new).pvalue == compare(table(*BOTH_ORDERS)).pvalue
    with pytest.raises(ValueError, match="tables whole to rank"):
        sig.rank([old, new, other])


def test_a_plan_gates_preferences_and_the_record_keeps_them(tmp_path):
    path, frame = str(tmp_path / "verdicts.csv"), table(*BOTH_ORDERS)
    frame.assign(topic=np.where(frame.question_id < 18, "law", "maths")).to_csv(path, index=False)
    gate = sig.Gate(name="law", slice={"topic": "law"})
    plan = sig.Plan(baseline="old", candidate="new", items=40, repeats=2, gates=(gate,))
    plan.save(tmp_path / "plan.toml")
    options = "--plan", str(tmp_path / "plan.toml"), "--record", str(tmp_path / "record")
    assert main(["compare", path, *options]) == 0
    record = sig.load_record(tmp_path / "record")
    assert record.preference == compare(frame).preference and not record.departures
    assert sig.compare(path, path, plan=plan).gates == record.gates
    assert "| 48 | 6 | 26 |" in (tmp_path / "record" / "record.md").read_text("utf-8")


def test_ratings_of_two_systems_are_their_odds():
    frame = table(games("a", "b", [*split(29, 2, 9), ""]), games("b", "a", split(10, 0, 30)))
    board = sig.rank(frame, baseline="b")
    first, second = board.systems
    assert first.difference.estimate == pytest.approx(400 * np.log10(3))
    assert first.score.estimate + second.score.estimate == pytest.approx(2000)
    assert (board.items, board.verdicts, board.missing, first.verdict) == (40, 80, 1, "better")
    assert "1 blank vote" in board.warnings[0]


def test_ratings_widen_with_clusters():
    frame = table(games("a", "b", split(120, 0, 80)), games("b", "a", split(80, 0, 120)[::-1]))
    frame["topic"] = frame.question_id // 20
    plain, clustered = (sig.rank(frame, clusters=c).systems[0].score for c in (None, "topic"))
    assert clustered.width > 4 * plain.width


@pytest.mark.parametrize(
    "odd, message",
    [
        (games("x", "a", split(3, 0, 0)), "'x' never lost to any of the others"),
        (games("x", "a", split(0, 0, 3)), "'x' never beat any of the others"),
        (games("x", "y", split(3, 0, 3)), "'x', 'y' never met 'a', 'b'"),
    ],
)
def test_a_rating_that_does_not_exist_is_refused(odd, message):
    frame = table(games("a", "b", split(20, 0, 20)), odd)
    with pytest.raises(ValueError, match=message):
        sig.rank(frame)
    assert [s.score.estimate for s in sig.rank(frame, exclude="x").systems] == [1000, 1000]


def test_options_for_scores_are_refused_for_ratings():
    with pytest.raises(ValueError, match="average_over= is for scores"):
        sig.rank(table(*BOTH_ORDERS), average_over="topic")


def test_a_win_rate_has_one_interval_and_no_median():
    verdicts = table(games("new", "old", split(28, 0, 2)))
    result = compare(verdicts)
    assert result.candidate == result.preference.win_rate
    assert result.baseline.low == pytest.approx(1 - result.candidate.high)
    assert compare(verdicts, lower_is_better=True).summary.endswith("; lower is better.")
    with pytest.raises(ValueError, match="median of votes says nothing"):
        compare(table(*BOTH_ORDERS), statistic="median")
