"""Estimates and their intervals drawn as SVG: in rows over one axis, or in panels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from .blocks import COLOURS, MARKS, Units, columns_taken, legible, printable, shortened

_ROW, _MARGIN, _PLOT_WIDTH = 22, 14, 320
# The reader's font is unknown, so text is given room by a generous width for each letter.
_LETTER, _LONGEST_LABEL = 7.6, 38
# The figure brings its own background, so it can be read on a page of either shade.
_DARK = (
    "@media (prefers-color-scheme:dark){.sig-paper{fill:#1b1e23}.sig-ink{fill:#e6e6e6}"
    ".sig-grid{stroke:#3a3f47}}"
)
_BLUE, _ORANGE, _GREY = "#3987d6", "#d9730d", "#888"
# Narrow enough to be read on a phone without shrinking much.
_WIDTH, _EDGE, _LEFT, _RIGHT = 420, 12, 36, 384
_PANEL, _LINE, _BADGE = 120, 19, 96


@dataclass(frozen=True)
class Bar:
    """One row of a figure."""

    label: str
    estimate: float
    low: float
    high: float
    note: str = ""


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


def draw_intervals(
    bars: Sequence[Bar],
    *,
    axis: str,
    description: str,
    note_title: str = "",
    reference: float | None = None,
) -> str:
    """A whole SVG _document. ``reference`` is a line through every row, such as zero."""
    marks = [mark for bar in bars for mark in (bar.estimate, bar.low, bar.high)]
    ticks = _round_ticks([m for m in (*marks, reference) if m is not None and math.isfinite(m)])
    start, end = min(ticks), max(ticks)
    labels = [shortened(printable(bar.label), _LONGEST_LABEL) for bar in bars]
    left = 2 * _MARGIN + max(map(_room_for, labels))
    right = left + _PLOT_WIDTH
    notes = max(_room_for(note) for note in [note_title, *(bar.note for bar in bars)])
    width = max(right + 3 * _MARGIN + notes, (left + right + _room_for(axis)) / 2 + _MARGIN)
    top = _MARGIN + (_ROW if note_title else 0)
    bottom = top + _ROW * len(bars)
    height = bottom + 2 * _ROW + _MARGIN

    def x(value: float) -> float:
        return left + _PLOT_WIDTH * (min(max(value, start), end) - start) / (end - start)

    lines = [_line(x(t), top, x(t), bottom, "#e2e2e2", 'class="sig-grid"') for t in ticks]
    lines.append(_line(left, bottom, right, bottom, _GREY))
    if reference is not None:
        lines.append(_line(x(reference), top, x(reference), bottom, _GREY))
    words = [_text_at(x(tick), bottom + 13, text, "middle") for tick, text in ticks.items()]
    words.append(_text_at((left + right) / 2, bottom + 13 + _ROW, axis, "middle"))
    words.append(_text_at(right + 2 * _MARGIN, top - _ROW / 2, note_title, "start"))
    for place, (bar, label) in enumerate(zip(bars, labels, strict=True)):
        y = top + _ROW * (place + 0.5)
        lines.append(_line(x(bar.low), y, x(bar.high), y, _BLUE, 'stroke-width="2.5"'))
        lines.append(f'<circle cx="{x(bar.estimate):.1f}" cy="{y:.1f}" r="4" fill="{_BLUE}"/>')
        words.append(_text_at(left - _MARGIN, y, label, "end"))
        words.append(_text_at(right + 2 * _MARGIN, y, bar.note, "start"))
    return _document(width, height, description, lines, words)


def draw_panels(panels: list[Panel], key: list[str], description: str) -> str:
    """A whole SVG _document, with the lines of its ``key`` at the foot."""
    shapes: list[str] = []
    words: list[str] = []
    top = _EDGE
    for panel in panels:
        top += _draw(panel, top, shapes, words)
    captions = [_text_at(_EDGE, top + _LINE * k, said, "start") for k, said in enumerate(key)]
    words += ['<g class="sig-record" font-size="12" opacity=".8">', *captions, "</g>"]
    return _document(_WIDTH, top + _LINE * len(key), description, shapes, words)


def _draw(panel: Panel, top: int, shapes: list[str], words: list[str]) -> int:
    """Add the panel's shapes and words, and return its height."""
    title = _fitted(panel.title, _WIDTH - 3 * _EDGE - _BADGE)
    words.append(f'<g font-weight="bold">{_text_at(_EDGE, top + 10, title, "start")}</g>')
    if status := panel.status:
        left = _WIDTH - _EDGE - _BADGE
        shapes.append(_box(left, left + _BADGE, top, top + 20, f'rx="3" fill="{COLOURS[status]}"'))
        badge = _text_at(left + _BADGE / 2, top + 10, f"{MARKS[status]} {status}", "middle")
        words.append(f'<g fill="#fff">{badge}</g>')
    if panel.seen is None:
        words.append(
            _text_at(_EDGE, top + 32, "Not judged, so there is no interval to draw.", "start")
        )
        return 3 * _LINE + 6

    scale = panel.units.scale
    marks = 0.0, panel.threshold, *panel.seen, *(panel.with_gaps or ())
    # Some room at each end, so that the shaded side always shows.
    spare = (max(marks) - min(marks)) / 12
    ticks = _round_ticks([scale * (min(marks) - spare), scale * (max(marks) + spare)])

    def x(value: float) -> float:
        return _LEFT + (_RIGHT - _LEFT) * (value - min(ticks)) / (max(ticks) - min(ticks))

    above, middle, axis = top + 40, top + 53, top + 66
    limit = x(scale * panel.threshold)
    if panel.status or panel.threshold:
        start, end = (limit, _RIGHT) if panel.direction == "lower" else (_LEFT, limit)
        shapes.append(
            _box(start, end, above, axis, f'class="sig-wrong" fill="{_ORANGE}" opacity=".18"')
        )
    shapes += [_line(_LEFT, axis, _RIGHT, axis, _GREY), _line(x(0), above, x(0), axis, _GREY)]
    step = 2 if sum(map(_room_for, ticks.values())) > 0.9 * (_RIGHT - _LEFT) else 1
    shapes += [_line(x(tick), axis, x(tick), axis + 4, _GREY) for tick in ticks]
    words += [_text_at(x(t), axis + 13, said, "middle") for t, said in list(ticks.items())[::step]]
    dashed = 'class="sig-threshold" stroke-width="2" stroke-dasharray="4 2"'
    shapes.append(_line(limit, above, limit, axis, _ORANGE, dashed))
    half = _room_for(panel.rule) / 2
    words.append(_text_at(min(max(limit, half), _WIDTH - half), top + 30, panel.rule, "middle"))

    estimate, low, high = (x(scale * mark) for mark in panel.seen)
    if panel.with_gaps:
        start, end = (x(scale * mark) for mark in panel.with_gaps)
        shapes.append(
            _line(start, middle, end, middle, _BLUE, 'class="sig-gaps" stroke-width="1.5"')
        )
    shapes.append(_line(low, middle, high, middle, _BLUE, 'class="sig-interval" stroke-width="4"'))
    shapes.append(f'<circle cx="{estimate:.1f}" cy="{middle}" r="5" fill="{_BLUE}"/>')
    unit = f" ({'points; ' if panel.units.points else ''}{panel.direction} is better)"
    subject = _fitted(panel.subject, _WIDTH - _room_for(unit) - _EDGE * 4)
    words.append(_text_at(_WIDTH / 2, axis + 30, f"change in {subject}{unit}", "middle"))
    return _PANEL


def _fitted(name: str, room: float) -> str:
    name = printable(name)
    cuts = (shortened(name, most) for most in range(60, 3, -2))
    return next((cut for cut in cuts if _room_for(cut) <= room), "…")


def _box(left: float, right: float, top: float, bottom: float, more: str) -> str:
    size = f'width="{right - left:.1f}" height="{bottom - top}"'
    return f'<rect x="{left:.1f}" y="{top}" {size} {more}/>'


def _document(
    width: float, height: float, description: str, shapes: list[str], words: list[str]
) -> str:
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height}" '
        f'viewBox="0 0 {width:.0f} {height}" role="img" font-family="sans-serif" font-size="13">',
        f"<title>{escape(printable(description))}</title>",
        f"<style>{_DARK}</style>",
        '<rect class="sig-paper" width="100%" height="100%" rx="4" fill="#fff"/>',
        *shapes,
        '<g class="sig-ink" fill="#222">',
        *filter(None, words),
        "</g>",
        "</svg>",
    ]
    return "\n".join(parts) + "\n"


def _round_ticks(values: list[float]) -> dict[float, str]:
    """Round numbers that span the values, and how each is written."""
    low, high = min(values, default=0.0), max(values, default=0.0)
    if high - low <= 1e-12 * abs(high):
        low, high = low - (abs(low) or 1) / 2, high + (abs(high) or 1) / 2
    power = math.floor(math.log10((high - low) / 5))
    step = next(s * 10.0**power for s in (1, 2, 5, 10) if 5 * s * 10.0**power >= high - low)
    first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    decimals = max(0, -math.floor(math.log10(step) + 1e-9))
    form = f"z,.{decimals}f" if decimals < 6 and max(-low, high) < 1e6 else "z.4g"
    return {k * step: format(k * step, form) for k in range(first, last + 1)}


def _room_for(text: str) -> float:
    broad = sum(map(str.isupper, text)) / 3 + sum(letter in "mwMW…" for letter in text) * 3 / 4
    return _LETTER * (columns_taken(text) + broad)


def _line(x1: float, y1: float, x2: float, y2: float, colour: str, more: str = "") -> str:
    return f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" stroke="{colour}" {more}/>'


def _text_at(x: float, y: float, text: str, anchor: str) -> str:
    if not text:
        return ""
    place = f'x="{x:.1f}" y="{y + 4.5:.1f}" text-anchor="{anchor}"'
    return f"<text {place}>{escape(legible(text))}</text>"
