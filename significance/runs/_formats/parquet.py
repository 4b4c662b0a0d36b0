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
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        check_unpacked(path, sum(group.total_byte_size for group in groups))
        check_unpacked(path, file.metadata.num_rows * file.metadata.num_columns)
        check_width(path, file.metadata.num_columns)
        # A repeated value is stored once, so the true size shows only as the rows come out.
        for batch in file.iter_batches(1000):
            size += batch.nbytes
            check_unpacked(path, size)
            table = arrow.Table.from_batches([batch]).flatten().flatten().flatten()
            names = [name.replace("__index_level_0__", "Unnamed: 0") for name in table.column_names]
            if len(set(names)) < len(names):
                raise ValueError(f"{path}: two columns have the same name; rename one")
            rows.add_columns(
                range(len(rows) + 1, len(rows) + len(table) + 1),
                dict(zip(names, map(_cells, table.columns), strict=True)),
            )
    except (arrow.ArrowException, OSError) as error:
        raise ValueError(
            f"{path} cannot be read as Parquet ({error}). If it was cut short, copy it again"
        ) from None
    return rows


def _cells(column: Any) -> list[Cell]:
    if column.type == "float32":
        # By way of its shortest spelling, so that 0.1 does not become 0.10000000149.
        column = column.cast("string").cast("float64")
    return [value if isinstance(value, Cell) else _text(value) for value in column.to_pylist()]


def _text(value: Any) -> str:
    return json.dumps(value, default=str) if isinstance(value, dict | list) else str(value)
