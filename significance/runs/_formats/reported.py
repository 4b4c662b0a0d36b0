"""One check for the quirks of every harness: is our mean the figure that it reported?"""

import math
from collections.abc import Iterable, Mapping
from statistics import fmean
from typing import Any

from ..._words import counted, option
from .. import _cells
from .._rows import Rows

# Harnesses round what they report, some to three places.
TOLERANCE = 6e-4


def check_reported(
    rows: Rows,
    column: str,
    figure: Any,
    records: Iterable[Mapping[str, Any]],
    *,
    system: str | None = None,
    of: str | None = None,
    why: str = "",
) -> None:
    """Leave a note on the column unless these records' mean, item by item, is the figure."""
    items: dict[Any, list[float]] = {}
    unscored = 0
    for record in records:
        cell = record.get(column)
        value = None if isinstance(cell, dict | list) else _cells.score(cell)
        if value is None:
            # Whoever chooses this column is told that it cannot be read.
            return
        if math.isnan(value):
            unscored += 1
        else:
            items.setdefault(record[str(rows.id)], []).append(value)
    if not isinstance(figure, int | float) or not math.isfinite(figure):
        return
    if not items:
        # With no score at all, only the reason is of use.
        if why:
            rows.note([column], why, system)
        return
    mean = fmean(map(fmean, items.values()))
    # Some report a share as a percentage.
    if _close(mean, figure) or (figure > 1 and _close(mean, figure / 100)):
        return
    said = [
        f"{rows.format} reported {figure:z.4g} for {column!r} in {of or rows.path}, but the mean "
        f"of its scored items is {mean:z.4g}."
    ]
    scored = [value for values in items.values() for value in values]
    if unscored and _close(sum(scored) / (len(scored) + unscored), figure):
        said.append(
            f"It counts {counted(unscored, 'result')} without a score as failed, as "
            f"{option('missing', 'fail')} does."
        )
    elif not why:
        said.append("Its figure is not a plain mean of these items; the mean is what is compared.")
    rows.note([column], " ".join([*said, why]).strip(), system)


def _close(ours: float, theirs: float) -> bool:
    return math.isclose(ours, theirs, rel_tol=TOLERANCE, abs_tol=TOLERANCE)
