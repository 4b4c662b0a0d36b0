"""Results that are a table of scores with intervals: one run's, and a leaderboard."""

from dataclasses import dataclass, replace
from typing import Any

from .._methods import checks
from .._methods.results import Interval, bare_pvalue
from .._words import counted
from .blocks import Block, Figure, Lead, Table, Units, difference_columns, percent, warning_notes
from .figures import Bar, Rows
from .forms import Shown, as_csv, as_json, as_latex, as_markdown, as_page
from .record import Audit, Bounds

# Unless ``top`` says otherwise, a page's figure stops here. Its table holds every row.
_ROWS_DRAWN = 30


@dataclass(frozen=True)
class _Row:
    """``cells`` are further columns as they are shown, and ``data`` as a record holds them."""

    label: str
    score: Interval
    cells: dict[str, str]
    data: dict[str, Any]
    is_baseline: bool = False


class _Tabulated(Shown):
    """Every row has the same further columns. The first of them is also shown in the figure."""

    _TITLE: str
    _ROW_TITLE: str
    _ROWS_ARE: str
    summary: str
    advice: tuple[str, ...]
    warnings: tuple[str, ...]
    metric: str
    statistic: str
    direction: str
    pass_fail: bool

    def _rows(self) -> list[_Row]:
        raise NotImplementedError

    def _method_note(self) -> str:
        raise NotImplementedError

    def to_records(self, *, top: int | None = None) -> list[dict[str, Any]]:
        """The table as plain rows, unrounded, ready for ``pandas.DataFrame``."""
        records = []
        for row in self._first(top):
            ends = {"estimate": row.score.estimate, "low": row.score.low, "high": row.score.high}
            records.append({"name": row.label, **ends, **row.data})
        return records

    def to_csv(self, *, top: int | None = None) -> str:
        """The table, with its numbers unrounded."""
        return as_csv(self.to_records(top=top))

    def to_json(self) -> str:
        """The whole result, as ``--json`` prints it."""
        return as_json(self)

    def to_markdown(self, *, top: int | None = None, label: str | None = None) -> str:
        """The summary, warnings and table, for a model card or a pull request."""
        return as_markdown(self._blocks(top, label))

    def to_latex(self, *, top: int | None = None, label: str | None = None) -> str:
        """The table as a ``tabular`` that needs no package."""
        return as_latex(self._blocks(top, self._directed(label)))

    def to_svg(self, *, top: int | None = None, label: str | None = None) -> str:
        """The first ``top`` scores with their intervals, on an axis that ``label`` names."""
        return self._figure(top, label).draw()

    def to_html(self, *, top: int | None = None, label: str | None = None) -> str:
        """A whole page, with the summary, figure and table."""
        return as_page(self._blocks(top, label), f"{self._TITLE}: {self._name(label)}")

    def _blocks(self, top: int | None = None, label: str | None = None) -> list[Block]:
        rows, units = self._first(top), self._units()
        header = [self._ROW_TITLE, self._name(label), self._interval_name(), *rows[0].cells]
        lines = []
        for row in rows:
            ends = units.between(row.score.low, row.score.high)
            lines.append([row.label, units.score(row.score.estimate), ends, *row.cells.values()])
        return [
            Lead(self.summary),
            *warning_notes(self.warnings),
            self._figure(top or _ROWS_DRAWN, label),
            Table(header, lines, "l" + "r" * (len(header) - 1)),
            *self._left_out(top),
            *self.advice,
            self._method_note(),
        ]

    def _figure(self, top: int | None, label: str | None) -> Figure:
        rows, units, key = self._first(top), self._units(), self._left_out(top)
        column, reference = next(iter(rows[0].cells)), None
        if base := next((row for row in self._rows() if row.is_baseline), None):
            reference = base.score.estimate
            key.append(f"Dashed line: the baseline, {base.label}, at {units.score(reference)}.")
        bars = []
        for row in rows:
            cells = units.score(row.score.estimate), row.cells[column]
            bars.append(Bar(row.label, row.score, cells, row.is_baseline))
        axis = f"{self._directed(label)}, with its {self._interval_name()}"
        unit = "%" if self.pass_fail else ""
        drawn = Rows(bars, axis, units.scale, unit, ("Score", column), reference, key)
        return drawn.figure(self.summary)

    def _first(self, top: int | None) -> list[_Row]:
        if top is None:
            return self._rows()
        return self._rows()[: checks.count("top", top, least=1)]

    def _left_out(self, top: int | None) -> list[str]:
        shown, rows = len(self._first(top)), len(self._rows())
        said = f"These are the first {shown:,} of {rows:,} {self._ROWS_ARE}."
        return [said] if shown < rows else []

    def _units(self) -> Units:
        return Units.to_show_all([row.score for row in self._rows()], self.pass_fail)

    def _name(self, label: str | None) -> str:
        own = self.metric if self.statistic == "mean" else f"{self.metric}, {self.statistic}"
        return label or own

    def _directed(self, label: str | None) -> str:
        """For a figure or a table that will stand without the summary."""
        return self._name(label) + (" (lower is better)" if self.direction == "lower" else "")

    def _interval_name(self) -> str:
        return f"{percent(self._rows()[0].score.confidence_level)} interval"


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

    _TITLE, _ROW_TITLE, _ROWS_ARE = "Scores", "Run", "rows"

    summary: str
    advice: tuple[str, ...]
    warnings: tuple[str, ...]
    name: str
    metric: str
    statistic: str
    average_over: str | None
    direction: str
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

    _TITLE, _ROW_TITLE, _ROWS_ARE = "Leaderboard", "System", "systems, ranked among all"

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

    def to_json(self, *, top: int | None = None) -> str:
        """The whole result, as ``--json`` prints it, or with only the first ``top`` systems."""
        return as_json(replace(self, systems=self.systems[: len(self._first(top))]))

    def _rows(self) -> list[_Row]:
        gaps = [each.difference for each in self.systems if each.difference]
        units = Units.to_show_all(gaps, self.pass_fail) if gaps else None
        return [self._row(system, units) for system in self.systems]

    def _row(self, system: Standing, units: Units | None) -> _Row:
        cells, gap = {"Rank": str(system.rank)}, system.difference
        data: dict[str, Any] = {"rank_low": system.rank.low, "rank_high": system.rank.high}
        data["items"] = system.items
        if self.verdicts is not None:
            cells["Questions"] = f"{system.items:,}"
        if units:
            cells |= {"Difference": "", "Holm p": "", "Verdict": system.verdict or "baseline"}
            if gap:
                cells["Difference"] = (
                    f"{units.change(gap.estimate)} ({units.span(gap.low, gap.high)})"
                )
                cells["Holm p"] = bare_pvalue(system.adjusted_pvalue or 0.0)
            data |= difference_columns(gap, system.pvalue, system.adjusted_pvalue, system.verdict)
        return _Row(system.name, system.score, cells, data, system.name == self.baseline)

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
