"""Excel workbooks, through openpyxl. Each sheet is read as the CSV that Excel would save."""

import csv
import io
import warnings
import zipfile
import zlib
from typing import Any

from ..._words import listing
from .. import _names
from .._rows import Rows
from .._source import Source, check_unpacked, library
from . import delimited


def recognise(source: Source) -> bool:
    # A zip archive spells out the names of its members.
    return source.layout == "zip" and b"xl/workbook.xml" in source.data


def read(source: Source) -> Rows:
    path, sheets = source.path, _sheets(source)
    tables, errors = {}, []
    for title, text in sheets.items():
        sheet = Source(f"{path} (sheet {title!r})", source.id)
        sheet.data, sheet.encoding = text, "utf_8"
        try:
            tables[title] = delimited.read(sheet)
        except ValueError as error:
            errors.append(error)
    if not tables:
        raise errors[0] if errors else ValueError(f"{path} is empty")

    def likeness(title: str) -> tuple[bool, bool, int]:
        rows = tables[title]
        named = _names.among(rows.columns, _names.ID | _names.WEAK_ID)
        scored = _names.among(rows.columns, _names.SCORE)
        return bool(named), bool(rows.find(source.score) if source.score else scored), len(rows)

    chosen = max(tables, key=likeness)
    rows = tables[chosen]
    rows.path = path
    if others := [title for title in sheets if title != chosen]:
        rows.warnings.append(
            f"The sheet {chosen!r} of {path} was read, and not {listing(others, 5)}. To read "
            "another, save it as a file of its own."
        )
    return rows


def _sheets(source: Source) -> dict[str, bytes]:
    openpyxl = library("openpyxl", source.path, "Excel")
    file = io.BytesIO(source.data)
    try:
        check_unpacked(source.path, sum(each.file_size for each in zipfile.ZipFile(file).filelist))
        # openpyxl warns of styles and extensions that it skips, none of which holds a score.
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            texts = {sheet.title: _as_csv(source.path, sheet) for sheet in book.worksheets}
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, SyntaxError) as error:
        raise ValueError(
            f"{source.path} cannot be read as an Excel workbook ({error}). Save it again"
        ) from None
    return {title: text for title, text in texts.items() if text.strip(b',"\r\n')}


def _as_csv(path: str, sheet: Any) -> bytes:
    # Some programs write a sheet's size wrongly, and rows beyond it would be lost.
    sheet.reset_dimensions()
    lines, size, width = [], 0, 0
    for cells in sheet.values:
        lines.append(cells)
        width = max(width, len(cells))
        size += sum(len(cell) for cell in cells if isinstance(cell, str))
        check_unpacked(path, size + len(lines) * width)
    text = io.StringIO()
    csv.writer(text).writerows([*cells, *[None] * (width - len(cells))] for cells in lines)
    return text.getvalue().encode()
