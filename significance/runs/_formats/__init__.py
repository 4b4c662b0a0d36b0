"""Tell a file's format from its content, and hand it to that format's reader."""

import os
from types import ModuleType

from .._rows import Rows
from .._source import Source
from . import (
    deepeval,
    delimited,
    evalplus,
    excel,
    helm,
    inspect_logs,
    json_table,
    lm_eval,
    parquet,
    promptfoo,
    swe_bench,
    tau2,
    terminal_bench,
    unread,
)

# Each has `recognise` and `read`. The first to recognise a file or folder reads it: binary
# formats, harnesses, then any table.
_READERS = [
    parquet,
    excel,
    lm_eval,
    inspect_logs,
    promptfoo,
    terminal_bench,
    swe_bench,
    helm,
    deepeval,
    evalplus,
    tau2,
    json_table,
    delimited,
]


def read_rows(
    path: str | os.PathLike[str],
    *,
    id: str | None = None,
    filter: str | None = None,
    score: str | None = None,
) -> Rows:
    source = Source(os.fspath(path), id, filter, score)
    try:
        rows: Rows = _reader(source).read(source)
    except (AttributeError, IndexError, KeyError, TypeError) as error:
        # Readers take a harness's layout on trust; this is where a broken layout surfaces.
        raise ValueError(
            f"{path} is not laid out as its format requires ({type(error).__name__}: {error}). "
            "Export it again, or save one row per item as CSV"
        ) from error
    if not len(rows):
        raise ValueError(f"{path} holds no rows of results")
    rows.sha256 = source.sha256
    return rows


def _reader(source: Source) -> ModuleType:
    reader = next(reader for reader in _READERS if reader.recognise(source))
    if reader is json_table:
        unread.refuse(source)
        # As a plain table, a harness's log would lose what its own reader knows.
        for file in source.each(json_table.files_in(source)):
            if file.layout != "other" and _reader(file) is not reader:
                raise ValueError(f"{source.path} holds a harness's log; name the file, {file.path}")
    return reader
