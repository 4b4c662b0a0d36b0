"""Figures with sliders. Python computes every frame in advance; a small script only draws."""

import html
from collections.abc import Callable, Iterable
from itertools import product
from pathlib import Path

from ._chart import Chart, drawing_data


class Slider:
    """One control of an `Explorer`.

    Parameters
    ----------
    label : str
    values : iterable of float
        The positions, in order.
    start : float
        The position that the figure opens at.
    form : str
        A format specification for showing a value, such as ``".0%"``.
    """

    def __init__(self, label: str, values: Iterable[float], start: float, form: str = ",") -> None:
        self._label, self._values, self._form = label, list(values), form
        if start not in self._values:
            raise ValueError(f"start is {start}, which is not among the values of {label!r}")
        self._start = start


class Explorer:
    """A chart that redraws as its sliders move, with no kernel or network.

    Where scripts do not run, it shows a still picture of the starting position.

    Parameters
    ----------
    frame : callable
        Takes one keyword argument per slider and returns a `Chart`. The chart's ``alt`` is shown
        beneath it as the read-out.
    **sliders : Slider
    """

    def __init__(self, frame: Callable[..., Chart], /, **sliders: Slider) -> None:
        self._frame, self._sliders = frame, sliders
        self._first = frame(**{name: slider._start for name, slider in sliders.items()})

    def __repr__(self) -> str:
        return self._first._alt

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        png, plot = self._first._picture()
        settings = product(*(slider._values for slider in self._sliders.values()))
        charts = [self._frame(**dict(zip(self._sliders, each, strict=True))) for each in settings]
        sliders = [
            {
                "label": slider._label,
                "names": [format(value, slider._form) for value in slider._values],
                "start": slider._values.index(slider._start),
            }
            for slider in self._sliders.values()
        ]
        markup = (
            f'<div class="sig-explorer tex2jax_ignore mathjax_ignore">{plot}'
            f'<p class="sig-readout">{html.escape(self._first._alt)}</p>'
            '<p class="sig-still"><em>This is a still picture. For the sliders, run this cell or '
            "open the book with scripts on.</em></p>"
            f"{drawing_data(charts, sliders)}</div>{asset('explorer')}"
        )
        return {"text/plain": repr(self), "image/png": png, "text/html": markup}


def asset(name: str) -> str:
    """A component's style and script, inline so that each output works by itself."""
    folder = Path(__file__).parent / "web"
    style, script = ((folder / f"{name}.{kind}").read_text("utf-8") for kind in ("css", "js"))
    return f"<style>{style}</style><script>{script}</script>"
