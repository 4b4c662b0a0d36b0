"""Results that are a table of scores with intervals: one run's, and a leaderboard."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from .._methods.results import Interval, bare_pvalue
from .._words import counted
from .blocks import Block, Figure, Lead, Notes, Table, Units, percent
from .figures import Bar, draw_intervals
from .forms import Shown, as_csv, as_html, as_json, as_latex, as_markdown
from .record import Audit, Bounds

# A notebook's figure stops here; its table, and the figure as a file, hold every row.
_ROWS_DRAWN = 30


@dataclass(frozen=True)
class _Row:
    """``cells`` are further columns as they are shown, and ``data`` as the CSV holds them."""

    label: str
    score: Interval
    cells: dict[str, str]
    data: dict[str, Any]


class _Tabulated(Shown):
    """Every row has the same further columns. The first of them is also shown in the figure."""

    _ROW_TITLE: str
    summary: str
    advice: tuple[str, ...]
    warnings: tuple[str, ...]
    metric: str
    statistic: str
    pass_fail: bool

    def _rows(self) -> list[_Row]:
        raise NotImplementedError

    def _method_note(self) -> str:
        raise NotImplementedError

    def to_json(self) -> str:
        """The whole result, as ``--json`` prints it."""
        return as_json(self)

    def to_markdown(self) -> str:
        """The summary, warnings and table, for a model card or a pull request."""
        return as_markdown(self._blocks())

    def to_latex(self) -> str:
        """The table as a ``tabular`` that needs no package."""
        return as_latex(self._blocks())

    def to_csv(self) -> str:
        """The table, with its numbers unrounded."""
        records = []
        for row in self._rows():
            ends = {"estimate": row.score.estimate, "low": row.score.low, "high": row.score.high}
            records.append({"name": row.label, **ends, **row.data})
        return as_csv(records)

    def to_svg(self) -> str:
        """The scores and their intervals as a figure."""
        return self._draw(self._rows())

    def to_html(self) -> str:
        """The summary, figure and table, as a notebook shows them."""
        return as_html(self._blocks()) + "\n"

    def _blocks(self) -> list[Block]:
        rows = self._rows()
        figure = Figure(partial(self._draw, rows[:_ROWS_DRAWN]), self.summary)
        if len(rows) > _ROWS_DRAWN:
            figure.caption = f"The figure shows the first {_ROWS_DRAWN} of {len(rows):,} rows."
        notes = [Notes([f"Warning: {text}" for text in self.warnings])] if self.warnings else []
        table = self._table(rows)
        return [Lead(self.summary), *notes, figure, table, *self.advice, self._method_note()]

    def _titles(self, score: Interval) -> tuple[str, str]:
        """Of the score, and of its interval."""
        name = self.metric if self.statistic == "mean" else f"{self.metric}, {self.statistic}"
        return name, f"{percent(score.confidence_level)} interval"

    def _table(self, rows: list[_Row]) -> Table:
        units = Units.to_show_all([row.score for row in rows], self.pass_fail)
        header = [self._ROW_TITLE, *self._titles(rows[0].score), *rows[0].cells]
        lines = []
        for row in rows:
            ends = units.between(row.score.low, row.score.high)
            lines.append([row.label, units.score(row.score.estimate), ends, *row.cells.values()])
        return Table(header, lines, "l" + "r" * (len(header) - 1))

    def _draw(self, rows: list[_Row]) -> str:
        scale, unit = (100, " (%)") if self.pass_fail else (1, "")
        noted, bars = next(iter(rows[0].cells)), []
        for row in rows:
            marks = scale * row.score.estimate, scale * row.score.low, scale * row.score.high
            bars.append(Bar(row.label, *marks, row.cells[noted]))
        name, interval = self._titles(rows[0].score)
        axis = f"{name}{unit}, with its {interval}"
        return draw_intervals(bars, axis=axis, description=self.summary, note_title=noted)


@dataclass(frozen=True)
class SliceScore:
    column: str
    value: str
    items: int
    missing: int
    score: Interval | None


@dataclass(frozen=True, kw_only=True, repr=False)
class Description(_Tabulated):
    """What `describe` found. Its attributes are the keys of its JSON.

    Attributes
    ----------
    score : Interval
        The statistic of the run's scores.
    summary, method, statistic : str
    name, metric : str
        The run, and the column that scores it.
    items, rollouts, missing : int
        The items analysed, their scored rollouts, and the items without a score.
    missing_bounds : Bounds or None
        The ``low`` and ``high`` that the statistic could reach, whatever the missing scores are.
    slices : tuple
        Each has ``column``, ``value``, ``items``, ``missing`` and ``score``.
    audit : Audit or None
        How the judge agreed with the labels, with the keys that it has in a record.
    advice, warnings : tuple of str
    """

    _ROW_TITLE = "Run"

    summary: str
    advice: tuple[str, ...]
    warnings: tuple[str, ...]
    name: str
    metric: str
    statistic: str
    average_over: str | None
    pass_fail: bool
    score: Interval
    method: str
    items: int
    rollouts: int
    cluster: str | None
    clusters: int | None
    missing: int
    missing_bounds: Bounds | None
    slices: tuple[SliceScore, ...]
    audit: Audit | None
    missing_ids: tuple[str, ...]

    def _rows(self) -> list[_Row]:
        named = [(f"{s.column} = {s.value or '(blank)'}", s.score, s.items) for s in self.slices]
        return [
            _Row(label, score, {"Items": f"{items:,}"}, {"items": items})
            for label, score, items in [(self.name, self.score, self.items), *named]
            if score is not None
        ]

    def _method_note(self) -> str:
        basis = counted(self.items, "item")
        if self.clusters:
            basis += f" in {self.clusters:,} clusters"
        if self.rollouts > self.items:
            basis += f", with {self.rollouts:,} rollouts"
        return f"Method: {self.method}, on {basis}."


@dataclass(frozen=True)
class RankRange:
    """The best and the worst place that the data allow, where 1 is first."""

    low: int
    high: int

    def __str__(self) -> str:
        return str(self.low) if self.low == self.high else f"{self.low} to {self.high}"


@dataclass(frozen=True)
class Standing:
    name: str
    score: Interval
    rank: RankRange
    items: int
    # Against the baseline, if one was named.
    difference: Interval | None = None
    pvalue: float | None = None
    adjusted_pvalue: float | None = None
    verdict: str | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class Ranking(_Tabulated):
    """What `rank` found. Its attributes are the keys of its JSON.

    Attributes
    ----------
    systems : tuple
        Best first. Each has a ``name``, a ``score`` with its interval, a ``rank`` with a ``low``
        and a ``high``, and the number of its ``items``. Against a baseline each also has a
        ``difference``, ``pvalue``, ``adjusted_pvalue`` and ``verdict``.
    could_be_first : tuple of str
        The systems that no other is shown to beat.
    summary, method : str
    items, missing : int
        The items ranked on, and those left without a score in some run. For preferences, the
        questions with a vote, and the blank votes.
    verdicts : int or None
        For preferences, how many votes the ratings rest on.
    advice, warnings : tuple of str
    """

    _ROW_TITLE = "System"

    summary: str
    advice: tuple[str, ...] = ()
    warnings: tuple[str, ...]
    could_be_first: tuple[str, ...]
    metric: str
    statistic: str = "mean"
    average_over: str | None = None
    direction: str = "higher"
    pass_fail: bool = False
    method: str
    items: int
    verdicts: int | None = None
    cluster: str | None
    clusters: int | None
    missing: int
    baseline: str | None
    systems: tuple[Standing, ...]
    missing_ids: tuple[str, ...] = ()

    def _rows(self) -> list[_Row]:
        gaps = [each.difference for each in self.systems if each.difference]
        units = Units.to_show_all(gaps, self.pass_fail) if gaps else None
        return [_Row(each.name, each.score, *self._columns(each, units)) for each in self.systems]

    def _columns(
        self, system: Standing, units: Units | None
    ) -> tuple[dict[str, str], dict[str, Any]]:
        """A system's further columns, as they are shown and as data."""
        cells = {"Rank": str(system.rank)}
        data = {"rank_low": system.rank.low, "rank_high": system.rank.high, "items": system.items}
        if self.verdicts is not None:
            cells["Questions"] = f"{system.items:,}"
        if units is None:
            return cells, data
        gap, change, pvalue = system.difference, "", ""
        if gap:
            change = f"{units.change(gap.estimate)} ({units.span(gap.low, gap.high)})"
            pvalue = bare_pvalue(system.adjusted_pvalue or 0.0)
        cells |= {"Difference": change, "Holm p": pvalue, "Verdict": system.verdict or "baseline"}
        return cells, data | {
            "difference": gap and gap.estimate,
            "difference_low": gap and gap.low,
            "difference_high": gap and gap.high,
            "pvalue": system.pvalue,
            "adjusted_pvalue": system.adjusted_pvalue,
            "verdict": system.verdict,
        }

    def _method_note(self) -> str:
        basis = counted(self.items, "item")
        if self.verdicts is not None:
            basis = f"{counted(self.verdicts, 'verdict')} on {counted(self.items, 'question')}"
        if self.clusters:
            basis += f" in {self.clusters:,} clusters"
        level = percent(self.systems[0].score.confidence_level)
        note = (
            f"Method: {self.method}, from {basis}. Each range holds that system's true rank with "
            f"{level} confidence."
        )
        if self.baseline is not None:
            note += " Holm's p and the verdict allow for the number of systems; intervals do not."
        return note
