"""Tables with commas, semicolons, tabs or bars, as people and spreadsheets save them."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, repeat

from ..._words import listing, quoted
from .. import _cells, _names
from .._rows import MAX_COLUMNS, Rows, check_width
from .._source import Source

MAX_CELL = 16 * 2**20
HEADER_SEARCH = 50


class _QuoteError(ValueError):
    """Quotes do not open and close cells as they should."""


@dataclass(frozen=True)
class _Header:
    """A row that may be the header, and the signs that it is."""

    cells: list[str]
    delimiter: str
    # The line on which it ends.
    line: int
    names_id: bool
    names_weak_id: bool
    names_score: bool
    usual_width: bool

    def likeness(self) -> tuple[int | str, ...]:
        names_item = self.names_id or self.names_weak_id
        signs = self.names_id, names_item, self.names_score, self.usual_width
        return *signs, -self.line, len(self.cells), self.delimiter


def recognise(source: Source) -> bool:
    return source.layout == "other"


def read(source: Source) -> Rows:
    # The csv module's limit is global, and too low for a column of transcripts.
    previous = csv.field_size_limit(MAX_CELL)
    try:
        if alone := _one_column(source):
            return alone
        header, notes = _find_header(source)
        try:
            rows = _read_body(source, header, '"')
        except _QuoteError as error:
            if header.delimiter != "\t":
                raise ValueError(str(error)) from None
            # Many programs write tab-separated text without quoting it.
            rows = _read_body(source, header, None)
            notes.append(
                f"In {source.path}, quotes do not enclose cells, so they are read as text."
            )
        rows.warnings += notes
        return rows
    finally:
        csv.field_size_limit(previous)


def _one_column(source: Source) -> Rows | None:
    """A name above nothing but scores. Among those, a blank line is a missing one."""
    top = [line.strip().strip('"') for line in islice(source.text(), HEADER_SEARCH)]
    named = top[0].replace(" ", "_").isidentifier() and any(map(_is_value, top[1:]))
    if not named or not all("," not in cell and _cells.is_readable(cell) for cell in top[1:]):
        return None
    cells = [line.strip('"') for line in source.text().read().rstrip().splitlines()[1:]]
    rows = Rows(source.path, "table")
    rows.add_columns(range(2, len(cells) + 2), {top[0]: cells})
    return rows


def _read_body(source: Source, header: _Header, quote: str | None) -> Rows:
    path, text, delimiter = source.path, source.text(), header.delimiter
    names = [name.strip() or f"column {number}" for number, name in enumerate(header.cells, 1)]
    check_width(path, len(names))
    [(commonest, times)] = Counter(names).most_common(1)
    if times > 1:
        raise ValueError(
            f"{path}, line {header.line}: two columns are called {commonest!r}; rename one"
        )
    needed = max(number for number, name in enumerate(header.cells, 1) if name.strip())
    rows = Rows(path, "table", semicolons=delimiter == ";")
    deque(islice(text, header.line), maxlen=0)
    done = header.line
    while lines := text.readlines(2**19):
        places: Sequence[int] = range(done + 1, done + len(lines) + 1)
        columns = _split_plain(lines, delimiter, len(names))
        if columns is None:
            # A quoted cell may run on past the batch, so the rest of the text follows it.
            more = chain(lines, text)
            found, done = _records(path, more, done, len(lines), delimiter, quote)
            places = [line for line, _ in found]
            table = [_fitted(path, *record, needed, len(names), delimiter) for record in found]
            columns = [[cells[number] for cells in table] for number in range(len(names))]
        else:
            done += len(lines)
        rows.add_columns(places, dict(zip(names, columns, strict=True)))
    return rows


def _split_plain(lines: list[str], delimiter: str, width: int) -> list[list[str]] | None:
    """The quick way through lines that have no quotes and are all rows of the right width."""
    text = "".join(lines).replace("\r\n", "\n").removesuffix("\n")
    if '"' in text or "\r" in text or f"{delimiter} " in text or len(text) > MAX_CELL:
        return None
    if set(map(str.count, lines, repeat(delimiter))) != {width - 1}:
        return None
    cells = text.replace("\n", delimiter).split(delimiter)
    columns = [cells[number::width] for number in range(width)]
    return columns if all(map(str.strip, columns[0])) else None


def _records(
    path: str, lines: Iterator[str], done: int, count: int, delimiter: str, quote: str | None
) -> tuple[list[tuple[int, list[str]]], int]:
    """The filled rows that start in the next ``count`` lines, each with its line; the last line."""
    reader = csv.reader(
        lines, delimiter=delimiter, quotechar=quote, skipinitialspace=True, strict=True
    )
    found, line = [], done + 1
    try:
        for cells in reader:
            end = done + reader.line_num
            if end > line and _swallows_rows(cells, delimiter):
                raise _QuoteError(
                    f"{path}, line {line}: a quote opens here and closes on line {end}, but the "
                    "lines between look like rows. Put quotes round each cell that holds a "
                    "quote, and double the one inside"
                )
            # A table pasted from a chat ends with a code fence.
            if "".join(cells).strip() not in ("", "```"):
                found.append((line, cells))
            line = end + 1
            if reader.line_num >= count:
                break
    except csv.Error as error:
        raise _QuoteError(_broken_row(path, line, error)) from None
    return found, line - 1


def _swallows_rows(cells: list[str], delimiter: str) -> bool:
    """Whether, but for its quotes, each line of a row would be a row with scores of its own."""
    lines = [line.split(delimiter) for line in re.split(r"[\r\n]+", delimiter.join(cells))]
    if any(len(line) != len(cells) for line in lines):
        return False
    scored = [number for number, cell in enumerate(cells) if _is_value(cell)]
    scored = scored or [number for number, cell in enumerate(cells) if _cells.means_missing(cell)]
    column = [line[number] for number in scored[-1:] for line in lines]
    return any(map(_is_value, column)) and all(
        _is_value(c) or _cells.means_missing(c) for c in column
    )


def _fitted(
    path: str, line: int, cells: list[str], needed: int, width: int, delimiter: str
) -> list[str]:
    if len(cells) == width:
        return cells
    if len(cells) < needed or "".join(cells[width:]).strip():
        raise ValueError(
            f"{path}, line {line}: the header has {needed} cells, but this row, which starts "
            f"{quoted(cells[0])}, has {len(cells)}. Mend or remove it if it was cut short, and "
            f"put quotes round any cell with {delimiter!r}"
        )
    return (cells + [""] * width)[:width]


def _find_header(source: Source) -> tuple[_Header, list[str]]:
    """The row most like a header, and any doubt of it."""
    path, headers = source.path, list[_Header]()
    for delimiter in ",;\t|":
        headers += _possible_headers(
            _top_rows(path, source.text(), delimiter), delimiter, source.id
        )
    if not headers:
        raise ValueError(
            f"{path} is not in a format that can be read. A table needs a header row and at "
            "least two columns, such as 'item,score', split by commas, semicolons or tabs"
        )
    best = max(headers, key=_Header.likeness)
    doubts = [
        f"In {path}, the header is taken to be line {best.line}, but line {other.line} "
        f"({listing(other.cells, 5)}) could be one too. Nothing above line {best.line} is read."
        for other in headers
        if other.line < best.line and other.delimiter == best.delimiter
        if (other.names_id or other.names_score) and not any(map(_is_number, other.cells))
    ]
    return best, doubts[:1]


def _top_rows(path: str, text: Iterator[str], delimiter: str) -> list[tuple[int, list[str]]]:
    reader = csv.reader(text, delimiter=delimiter, skipinitialspace=True)
    filled = ((reader.line_num, cells) for cells in reader if "".join(cells).strip())
    try:
        return list(islice(filled, HEADER_SEARCH))
    except csv.Error as error:
        raise ValueError(_broken_row(path, reader.line_num, error)) from None


def _broken_row(path: str, line: int, error: csv.Error) -> str:
    return (
        f"{path}, line {line}: cannot read this row ({error}). Look for a quote that is never "
        "closed, or export the file again"
    )


def _possible_headers(
    numbered: list[tuple[int, list[str]]], delimiter: str, id: str | None
) -> Iterator[_Header]:
    top = [cells for _, cells in numbered]
    ids = {_names.key(name) for name in [id, *id.split(",")]} if id else _names.ID
    scores = _names.SCORE - _cells.WORDS.keys()
    widths = Counter(map(len, top))
    headed = set()
    for line, cells in numbered:
        keys = {_names.key(cell) for cell in cells[:MAX_COLUMNS]} - {""}
        # pandas leaves the name of its index blank.
        series = len(cells) == 2 and not cells[0].strip()
        others = [row for row in top if row is not cells and len(row) == len(cells)]
        data = _names.key(cells[0]) not in ids and _has_values(cells[:MAX_COLUMNS], others)
        if (len(keys) < 2 and not series) or (data and len(cells) in headed):
            continue
        if not data:
            headed.add(len(cells))
        yield _Header(
            cells,
            delimiter,
            line,
            names_id=bool(keys & ids),
            names_weak_id=bool(keys & _names.WEAK_ID),
            names_score=bool(keys & scores),
            usual_width=2 * widths[len(cells)] > len(top),
        )


def _has_values(cells: list[str], others: list[list[str]]) -> bool:
    """Whether a row holds a score. 'passed' may be a column's name, unless it comes again."""
    return any(
        _is_number(cell) or any(row[number] == cell for row in others)
        for number, cell in enumerate(cells)
        if _is_value(cell)
    )


def _is_value(cell: str) -> bool:
    return _is_number(cell) or _cells.WORDS.get(cell.strip().casefold()) in (0, 1)


def _is_number(cell: str) -> bool:
    return any(map(str.isdigit, cell[:40])) and _cells.is_readable(cell)
