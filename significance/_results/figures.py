"""Estimates and their intervals drawn as SVG: in rows over one axis, or in panels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from html import escape

from .._methods.results import Interval
from .blocks import COLOURS, MARKS, Figure, Units, WinRates, columns_taken, legible, printable

_BLUE, _ORANGE, _GREY = "#3987d6", "#d9730d", "#888"
# The figure brings its own background, so it can be read on a page of either shade.
_DARK = "@media (prefers-color-scheme:dark){.sig-paper{fill:#1b1e23}.sig-ink{fill:#e6e6e6}}"
# A figure this narrow can be read on a phone without shrinking much.
_NARROW, _PLOT = 420, 320
_EDGE, _GAP, _LINE, _ROW, _BADGE = 12, 24, 18, 22, 96


@dataclass(frozen=True)
class Bar:
    """One row of a figure, with the ``cells`` that stand to its right."""

    label: str
    interval: Interval
    cells: Sequence[str] = ()
    is_baseline: bool = False


@dataclass(frozen=True)
class Rows:
    """Bars over one axis. ``reference`` is a line through them all, such as zero."""

    bars: Sequence[Bar]
    axis: str
    scale: int = 1
    tick_unit: str = ""
    headings: Sequence[str] = ()
    reference: float | None = None
    key: Sequence[str] = ()

    def figure(self, description: str) -> Figure:
        draw = partial(_draw_rows, self, description)
        return Figure(draw, description, draw_narrow=partial(draw, narrow=True))


@dataclass(frozen=True)
class Panel:
    """A difference against its threshold. Gates differ in their units, so each has its axis."""

    title: str
    status: str | None
    rule: str
    subject: str
    units: Units
    direction: str
    threshold: float
    # The estimate and its interval, and the wider interval that allows for missing scores.
    seen: tuple[float, float, float] | None
    with_gaps: tuple[float, float] | None


class _Sheet:
    """A drawing that grows downwards. ``y`` is how far it has got."""

    def __init__(self, width: float) -> None:
        self.width = round(width)
        self.y: float = _EDGE
        self.parts: list[str] = []

    def line(self, x1: float, y1: float, x2: float, y2: float, colour: str, more: str = "") -> None:
        path = f"M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}"
        self.parts.append(f'<path d="{path}" stroke="{colour}" {more}/>')

    def box(self, left: float, right: float, top: float, bottom: float, more: str) -> None:
        size = f'width="{right - left:.1f}" height="{bottom - top}"'
        self.parts.append(f'<rect x="{left:.1f}" y="{top}" {size} {more}/>')

    def dot(self, x: float, y: float, colour: str) -> None:
        self.parts.append(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="4.5" fill="{colour}"/>')

    def text(self, x: float, y: float, words: str, anchor: str = "middle", more: str = "") -> None:
        place = f'x="{x:.1f}" y="{y + 4.5:.1f}" text-anchor="{anchor}"'
        self.parts.append(f"<text {place} {more}>{escape(legible(words))}</text>")

    def write(self, words: str, more: str = "", beside: float = 0) -> None:
        """From the left edge, on as many lines as it takes to leave ``beside`` free."""
        for line in _wrapped(printable(words), self.width - 2 * _EDGE - beside):
            self.text(_EDGE, self.y + _LINE / 2, line, "start", more)
            self.y += _LINE

    def explain(self, key: Sequence[str], more: str = "") -> None:
        """Small print, of which more fits on a line."""
        self.parts.append(f'<g {more}font-size="11.5" opacity=".8">')
        for line in key:
            self.write(line, beside=-self.width / 9)
        self.parts.append("</g>")

    def svg(self, description: str) -> str:
        height = self.y + _EDGE
        parts = [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{self.width}" height="{height}" '
            f'viewBox="0 0 {self.width} {height}" role="img" font-family="sans-serif" '
            'font-size="13">',
            f"<title>{escape(printable(description))}</title>",
            f"<style>{_DARK}</style>",
            '<rect class="sig-paper" width="100%" height="100%" rx="4" fill="#fff"/>',
            '<g class="sig-ink" fill="#222">',
            *self.parts,
        ]
        return "\n".join(parts) + "\n</g>\n</svg>\n"


class _Axis:
    """Round numbers that span the values, laid out from ``left`` to ``right``."""

    def __init__(self, values: list[float], scale: int, left: float, right: float) -> None:
        finite = [scale * value for value in values if math.isfinite(value)]
        low, high = min(finite, default=0.0), max(finite, default=0.0)
        if high - low <= 1e-12 * abs(high):
            low, high = low - (abs(low) or 1) / 2, high + (abs(high) or 1) / 2
        power = math.floor(math.log10((high - low) / 5))
        step = next(s * 10.0**power for s in (1, 2, 5, 10) if 5 * s * 10.0**power >= high - low)
        first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
        decimals = max(0, -math.floor(math.log10(step) + 1e-9))
        form = f"z,.{decimals}f" if decimals < 6 and max(-low, high) < 1e6 else "z.4g"
        self.left, self.right = left, right
        self.low, self.high = first * step / scale, last * step / scale
        self.ticks = {self(k * step / scale): f"{k * step:{form}}" for k in range(first, last + 1)}

    def __call__(self, value: float) -> float:
        share = (value - self.low) / (self.high - self.low)
        return self.left + (self.right - self.left) * min(max(share, 0), 1)

    def label(self, sheet: _Sheet, y: float, unit: str = "") -> None:
        crowded = sum(_room_for(said + unit) for said in self.ticks.values())
        step = 2 if crowded > 0.9 * (self.right - self.left) else 1
        for x, said in list(self.ticks.items())[::step]:
            sheet.text(x, y, said + unit)


def _draw_rows(rows: Rows, description: str, narrow: bool = False) -> str:
    """Names are never cut. Each stands beside its bar or, if ``narrow``, above it."""
    columns = zip(rows.headings, *(bar.cells for bar in rows.bars), strict=True)
    widths = [_EDGE + max(map(_room_for, column)) for column in columns]
    left: float
    if narrow:
        left, right = _EDGE + _GAP, max(_NARROW - _EDGE - _GAP - sum(widths), _NARROW / 2)
    else:
        left = _EDGE + max(_room_for(printable(bar.label)) for bar in rows.bars) + _EDGE
        right = left + _PLOT
    sheet = _Sheet(right + _GAP + sum(widths) + _EDGE)
    seen = [bar.interval for bar in rows.bars]
    marks = [mark for each in seen for mark in (each.estimate, each.low, each.high)]
    x = _Axis(
        marks if rows.reference is None else [*marks, rows.reference], rows.scale, left, right
    )

    def fill(cells: Sequence[str], y: float) -> None:
        for k, cell in enumerate(cells):
            sheet.text(right + _GAP + sum(widths[: k + 1]), y, cell, "end")

    sheet.write(rows.axis, 'font-weight="bold"')
    x.label(sheet, sheet.y + _ROW / 2, rows.tick_unit)
    fill(rows.headings, sheet.y + _ROW / 2)
    sheet.y += _ROW
    for place, bar in enumerate(rows.bars):
        start = sheet.y
        if narrow:
            sheet.write(bar.label)
        else:
            sheet.text(_EDGE, start + _ROW / 2, bar.label, "start")
        top, y, bottom = sheet.y, sheet.y + _ROW / 2, sheet.y + _ROW
        if place % 2 == 0:
            sheet.box(_EDGE / 2, sheet.width - _EDGE / 2, start, bottom, _faint(_GREY, 0.1))
        for tick in x.ticks:
            sheet.line(tick, top, tick, bottom, _GREY, 'opacity=".3"')
        if rows.reference is not None:
            sheet.line(x(rows.reference), top, x(rows.reference), bottom, _ORANGE, _dashed(1.5))
        colour = _ORANGE if bar.is_baseline else _BLUE
        sheet.line(x(bar.interval.low), y, x(bar.interval.high), y, colour, 'stroke-width="2.5"')
        sheet.dot(x(bar.interval.estimate), y, colour)
        fill(bar.cells, y)
        sheet.y = bottom
    # A few rows can all be read against the scale above them.
    if len(rows.bars) > 5:
        x.label(sheet, sheet.y + _ROW / 2, rows.tick_unit)
        sheet.y += _ROW
    sheet.explain(rows.key)
    return sheet.svg(description)


def draw_panels(panels: list[Panel], key: list[str], description: str) -> str:
    """A whole SVG document, with the lines of its ``key`` at the foot."""
    sheet = _Sheet(_NARROW)
    for panel in panels:
        _draw_panel(panel, sheet)
        sheet.y += _EDGE
    sheet.explain(key, 'class="sig-record" ')
    return sheet.svg(description)


def _draw_panel(panel: Panel, sheet: _Sheet) -> None:
    if status := panel.status:
        left, top = _NARROW - _EDGE - _BADGE, sheet.y
        sheet.box(left, left + _BADGE, top, top + _LINE, f'rx="3" fill="{COLOURS[status]}"')
        badge = f"{MARKS[status]} {status}"
        sheet.text(left + _BADGE / 2, top + _LINE / 2, badge, more='fill="#fff"')
    sheet.write(panel.title, 'font-weight="bold"', beside=_BADGE + 2 * _GAP)
    if panel.seen is None:
        sheet.write("Not judged, so there is no interval to draw.")
        return

    units, seen, gaps = panel.units, panel.seen, panel.with_gaps or ()
    marks = [units.plotted(mark) for mark in (0.0, panel.threshold, *seen, *gaps)]
    # Some room at each end, so that the shaded side always shows.
    spare, inset = (max(marks) - min(marks)) / 12, _EDGE + _GAP
    x = _Axis([min(marks) - spare, max(marks) + spare], units.scale, inset, _NARROW - inset)
    level, limit, estimate, low, high, *wider = map(x, marks)
    top, y, bottom = sheet.y + 22, sheet.y + 35, sheet.y + 48
    half = _room_for(panel.rule) / 2
    sheet.text(min(max(limit, half), _NARROW - half), top - 10, panel.rule)
    if panel.status or panel.threshold:
        start, end = (limit, x.right) if panel.direction == "lower" else (x.left, limit)
        sheet.box(start, end, top, bottom, f'class="sig-wrong" {_faint(_ORANGE, 0.18)}')
    sheet.line(x.left, bottom, x.right, bottom, _GREY)
    sheet.line(level, top, level, bottom, _GREY)
    sheet.line(limit, top, limit, bottom, _ORANGE, f'class="sig-threshold" {_dashed(2)}')
    for tick in x.ticks:
        sheet.line(tick, bottom, tick, bottom + 4, _GREY)
    x.label(sheet, bottom + 13, "%" if isinstance(units, WinRates) else "")

    if wider:
        sheet.line(wider[0], y, wider[1], y, _BLUE, 'class="sig-gaps" stroke-width="1.5"')
    sheet.line(low, y, high, y, _BLUE, 'class="sig-interval" stroke-width="4"')
    sheet.dot(estimate, y, _BLUE)
    sheet.y = bottom + _ROW
    axis = "Win rate" if isinstance(units, WinRates) else f"Change in {panel.subject}"
    sheet.write(f"{axis} ({'points; ' if units.unit else ''}{panel.direction} is better)")


def _faint(colour: str, opacity: float) -> str:
    return f'fill="{colour}" opacity="{opacity}"'


def _dashed(width: float) -> str:
    return f'stroke-width="{width}" stroke-dasharray="3.5 2"'


def _room_for(text: str) -> float:
    """The reader's font is unknown, so each letter is given a generous width."""
    broad = sum(map(str.isupper, text)) / 3 + sum(letter in "mwMW…" for letter in text) * 3 / 4
    slim = sum(letter in " .,:;-/()fijlrt" for letter in text) * 0.4
    return 8.3 * (columns_taken(text) + broad - slim)


def _wrapped(text: str, room: float) -> list[str]:
    """Break at a space where there is one, and otherwise within the word."""
    lines = [""]
    for letter in text:
        if _room_for(lines[-1] + letter) > room:
            before, _, word = lines[-1].rpartition(" ")
            lines[-1:] = [before, word] if before else [lines[-1], ""]
        lines[-1] += letter
    return lines
