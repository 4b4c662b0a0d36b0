"""Whether rollouts are tries of one system, or whole runs of a recipe such as training seeds."""

from dataclasses import replace

import numpy as np

from .._methods.checks import Floats
from .._methods.clusters import renumbered
from .._methods.results import Estimate, clipped
from .._methods.seeds import UNLIKELY, RunSpread, chance_of_spread, over_new_runs, run_spread
from .._methods.suites import Suite
from .._words import counted, option
from ..runs._names import words
from .measure import Measure


def differing_runs(measure: Measure) -> str | None:
    """The rollout column, if there is one, whose labels the data show to be a few whole runs."""
    if measure.whole_runs or measure.statistic.attempts or measure.truth:
        return None
    for column in measure.scores.rollout_columns:
        tables = [_table(measure, system, column) for system in range(len(measure.systems))]
        spreads = [run_spread(table, _shares(measure)) for table in tables if table is not None]
        if chance_of_spread(spreads, len(measure.analysed)) < UNLIKELY:
            return column
    return None


def rollout_note(measure: Measure) -> list[str]:
    """How a column was taken that could name either rollouts or whole runs."""
    if column := measure.whole_runs:
        return [f"Each {column!r} is taken as a whole run, so the interval is about new runs too."]
    return [
        f"Each {column!r} is taken as another try by the same model. For training seeds, use "
        f"{option('clusters', column)}."
        for column in measure.scores.rollout_columns
        if {"seed", "run"} & set(words(column))
    ]


def with_whole_runs(measure: Measure, found: Estimate) -> Estimate:
    """Add the luck of whole runs to an estimate that allows only for that of the items."""
    column, spreads = measure.whole_runs, spreads_of(measure)
    units = measure.cluster_count or len(measure.analysed)
    wider = over_new_runs(found, max(units - 1, 1), spreads)
    if limits := measure.score_range:
        span = (limits[1] - limits[0]) + abs(measure.stretch) * max(map(abs, limits))
        wider = clipped(wider, limits if len(spreads) == 1 else (-span, span))
    warnings = found.warnings
    if (fewest := min(each.runs for each in spreads)) < 3:
        warnings += (
            f"A system has only {counted(fewest, 'run')} by {column!r}, too few to show how its "
            "runs vary, so the interval can be too narrow.",
        )
    return replace(wider, name=f"{found.name} over items and whole runs", warnings=warnings)


def spreads_of(measure: Measure) -> list[RunSpread]:
    column, spreads = measure.whole_runs or "", []
    if measure.truth or measure.statistic.attempts:
        what = "an audit" if measure.truth else measure.statistic.name
        raise ValueError(f"{what} is of tries by one model, so its {column!r} cannot be whole runs")
    for system, place in enumerate(measure.systems):
        if (table := _table(measure, system, column)) is None:
            raise ValueError(
                f"in {measure.scores.sources[place]}, most items are absent from each {column!r}, "
                f"so those are no whole runs; leave out {option('clusters')}"
            )
        if system == 0:
            table = table * (1 + measure.stretch)
        if quantile := measure.statistic.quantile:
            each = np.nanquantile(table[:, ~np.isnan(table).all(axis=0)], quantile, axis=0)
            spreads.append(RunSpread(len(each), float(each.var(ddof=int(len(each) > 1)))))
        else:
            spreads.append(run_spread(table, _shares(measure)))
    return spreads


def suite_of(measure: Measure) -> Suite | None:
    """The analysed items' groups, if their mean is averaged over several."""
    if measure.groups is None or measure.weights is None:
        return None
    present, groups = np.unique(measure.groups[measure.analysed], return_inverse=True)
    design = measure.weights[present], measure.cluster_codes, measure.score_range, measure.level
    return Suite(groups, *design) if groups.any() else None


def _shares(measure: Measure) -> Floats:
    """Each analysed item's weight in the mean."""
    suite, items = suite_of(measure), len(measure.analysed)
    return suite.pull if suite else np.full(items, 1 / items)


def _table(measure: Measure, system: int, column: str) -> Floats | None:
    """The analysed items × runs, or None if the column's labels do not recur across items."""
    place = measure.systems[system]
    run, places = measure.scores.runs[place], measure.scores.places[place]
    runs, values = renumbered(run.numbered(column)), run.values
    shape = len(measure.scores.ids), int(runs.max()) + 1
    if len(run.ids) * shape[1] > 4 * len(values):
        return None
    if measure.fills:
        values = np.where(np.isnan(values), measure.fills[system], values)
    cells = np.ravel_multi_index((places[run.items], runs), shape)
    totals = np.bincount(cells, np.nan_to_num(values), shape[0] * shape[1])
    counts = np.bincount(cells, ~np.isnan(values), len(totals))
    return (totals / np.where(counts, counts, np.nan)).reshape(shape)[measure.analysed]
