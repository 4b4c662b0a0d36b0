import pytest

from significance import items_needed_for_scores, split_budget


@pytest.mark.parametrize("item_cost", [0, 0.5, 7, 60])
@pytest.mark.parametrize(("between", "within"), [(0.06, 0.15), (0, 0.2), (0.1, 0), (0.001, 0.3)])
def test_the_split_beats_every_affordable_design(between, within, item_cost):
    best = min(
        (between + within / k) / n
        for n in range(2, 201)
        for k in range(1, 101)
        if n * (item_cost + k) <= 200
    )
    split = split_budget(200, between=between, within=within, item_cost=item_cost)
    assert split.standard_error**2 == pytest.approx(best)
    assert split.items * (item_cost + split.samples) <= 200
    assert item_cost or split.samples == 1


@pytest.mark.parametrize(
    ("effect", "power", "alpha", "items"),
    [(0.5, 0.8, 0.05, 34), (0.2, 0.8, 0.05, 199), (1, 0.9, 0.01, 19), (50, 0.8, 0.05, 2)],
)
def test_sizes_match_power_t_test_in_r(effect, power, alpha, items):
    assert items_needed_for_scores(difference=-effect, between=1, power=power, alpha=alpha) == items


def test_samples_clusters_and_margins_act_through_the_effect_size():
    design = dict(between=0.25, within=1, samples=4, design_effect=2)
    assert items_needed_for_scores(difference=0.2, **design) == 199
    assert items_needed_for_scores(difference=-0.1, margin=0.3, **design) == 199


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (dict(difference=0), "give a margin"),
        (dict(difference=-0.1, margin=0.1), "cannot be ruled out"),
        (dict(between=0), "both 0"),
        (dict(within=-1), "within must"),
        (dict(samples=0), "samples must"),
        (dict(power=80), "write 80% as 0.8"),
    ],
)
def test_bad_sizes(options, message):
    with pytest.raises(ValueError, match=message):
        items_needed_for_scores(**dict(difference=0.1, between=1) | options)


def test_a_budget_must_buy_two_items():
    with pytest.raises(ValueError, match="cost 22"):
        split_budget(20, between=1, within=1, item_cost=10)
