"""Parquet files, through pyarrow."""

import json
from typing import Any

from .._cells import Cell
from .._rows import Rows, check_width
from .._source import Source, check_unpacked, library


def recognise(source: Source) -> bool:
    return source.data.startswith(b"PAR1")


def read(source: Source) -> Rows:
    path = source.path
    arrow, parquet = (library(name, path, "Parquet") for name in ("pyarrow", "pyarrow.parquet"))
    rows, size = Rows(path, "table", unit="row"), 0
    try:
        file = parquet.ParquetFile(arrow.BufferReader(source.data))
        _check_size(path, file.metadata, parquet, arrow.BufferReader(source.data))
        index = _spaced_index(file)
        for batch in file.iter_batches(1000):
            # Texts stored as differences show their size only as the rows come out.
            check_unpacked(path, size := size + batch.nbytes)
            table = arrow.Table.from_batches([batch]).flatten().flatten().flatten()
            names = [name.replace("__index_level_0__", "Unnamed: 0") for name in table.column_names]
            if len(set(names)) < len(names):
                raise ValueError(f"{path}: two columns have the same name; rename one")
            start, end = len(rows), len(rows) + len(table)
            columns = {name: list(ids[start:end]) for name, ids in index.items()}
            cells = (_cells(arrow, column) for column in table.columns)
            rows.add_columns(
                range(start + 1, end + 1), columns | dict(zip(names, cells, strict=True))
            )
    except (arrow.ArrowException, OSError) as error:
        raise ValueError(
            f"{path} cannot be read as Parquet ({error}). If it was cut short, copy it again"
        ) from None
    return rows


def _check_size(path: str, metadata: Any, parquet: Any, data: Any) -> None:
    check_width(path, metadata.num_columns)
    groups = list(map(metadata.row_group, range(metadata.num_row_groups)))
    chunks = [group.column(k) for group in groups for k in range(group.num_columns)]
    size = sum(max(chunk.total_uncompressed_size, 8 * chunk.num_values) for chunk in chunks)
    check_unpacked(path, size)
    # A repeated text is stored once, so texts are measured without being spelled out.
    deltas = {c.path_in_schema for c in chunks if "DELTA" in "".join(c.encodings)}
    texts = list({c.path_in_schema for c in chunks if c.physical_type == "BYTE_ARRAY"} - deltas)
    file = parquet.ParquetFile(data, read_dictionary=texts)
    tables = (file.read_row_group(k, texts) for k in range(len(groups)))
    check_unpacked(path, sum(_size(part) for t in tables for c in t.columns for part in c.chunks))


def _size(array: Any) -> int:
    if hasattr(array, "dictionary"):
        from pyarrow.compute import binary_length

        return binary_length(array.dictionary).take(array.indices).sum().as_py() or 0
    if hasattr(array, "values"):
        return _size(array.values)
    return sum(map(_size, array.flatten())) if array.type.num_fields else 0


def _spaced_index(file: Any) -> dict[str, range]:
    """pandas stores evenly spaced ids as a range. One that only counts the rows is left out."""
    size = file.metadata.num_rows
    for index in (file.schema_arrow.pandas_metadata or {}).get("index_columns", []):
        if isinstance(index, dict):
            ids = range(index["start"], index["stop"], index["step"])
            if len(ids) == size and (index["name"] or ids != range(size)):
                return {str(index["name"] or "Unnamed: 0"): ids}
    return {}


def _cells(arrow: Any, column: Any) -> list[Cell]:
    if getattr(column.type, "unit", None) == "ns":
        # Python's own times stop at microseconds.
        kind = str(column.type).partition("[")[0]
        zone = [column.type.tz] if kind == "timestamp" else []
        column = column.cast(getattr(arrow, kind)("us", *zone), safe=False)
    if column.type == "float32":
        # By way of its shortest spelling, so that 0.1 does not become 0.10000000149.
        column = column.cast("string").cast("float64")
    return [value if isinstance(value, Cell) else _text(value) for value in column.to_pylist()]


def _text(value: Any) -> str:
    return json.dumps(value, default=str) if isinstance(value, dict | list) else str(value)
