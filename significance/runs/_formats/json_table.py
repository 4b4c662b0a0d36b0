"""Tables in JSON: records, columns, scores or samples keyed by id, or a folder of such files."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from ..._words import listing, quoted
from .. import _names
from .._rows import Rows
from .._source import Record, Source

_SAMPLES = frozenset(
    {"samples", "rollouts", "attempts", "trials", "runs", "epochs", "completions", "generations"}
    | {"responses", "results", "scores", "rewards"}
)
_WRAPPERS = frozenset({"results", "samples", "scores", "eval", "data", "items", "tasks"})


def read(source: Source) -> Rows:
    rows = Rows(source.path, "table", unit="line" if source.layout == "lines" else "record")
    if source.layout != "folder":
        rows.add_records(_numbered(source, rows))
        return rows
    if not (files := files_in(source)):
        raise ValueError(
            f"{source.path} is a folder without JSON files, Inspect logs or samples_*.jsonl (which "
            "lm-eval writes under --log_samples). Name the file that holds the results"
        )
    for file in source.each(files):
        name = Path(file.path).relative_to(source.path).as_posix().rpartition(".json")[0]
        if _is_one_item(file):
            named = file.id in file.fields or _names.among(file.fields, _names.ID)
            record = file.fields if named else {"item": name, **file.fields}
            records: Iterable[tuple[int, Record]] = _with_samples(file, [(1, record)])
        else:
            records = _numbered(file, rows)
        rows.files[len(rows)] = file.path
        rows.add_records((place, {**record, "file": name}) for place, record in records)
    return rows


def files_in(folder: Source) -> list[Path]:
    """A folder's own JSON files, or failing those, the ones further down."""
    patterns = ("*.json", "*.jsonl", "*.json.gz", "*.jsonl.gz")
    return folder.files(*patterns) or folder.files(*(f"**/{pattern}" for pattern in patterns))


def _is_one_item(file: Source) -> bool:
    """Whether a file in a folder is a single record, and not a table of them."""
    values = file.fields.values()
    tables = [value[0] for value in values if _is_table(value)]
    if any(_has_id(file, first) and _has_score(file, first) for first in tables):
        return False
    return not all(isinstance(value, dict) for value in values)


def _numbered(source: Source, rows: Rows) -> Iterator[tuple[int, Record]]:
    if source.layout != "object":
        return _with_samples(source, source.records())
    return _with_samples(source, enumerate(_records(source, source.fields, rows), 1))


def _with_samples(
    source: Source, records: Iterable[tuple[int, Any]]
) -> Iterator[tuple[int, Record]]:
    """The records; where they keep their scores in a list of samples, one for each sample."""
    listed = None
    for number, record in records:
        if not isinstance(record, dict):
            raise ValueError(
                f"{source.path}, record {number}: {quoted(record)} has no id. Write each record "
                'as an object, such as {"item": "q1", "score": 1}'
            )
        if listed is None:
            listed = [] if _has_score(source, record) else _sample_lists(source, record)
        if len(listed) != 1:
            yield number, record
            continue
        shared = {name: value for name, value in record.items() if name != listed[0]}
        samples: list[Any] = record.get(listed[0]) or [{}]
        for attempt, sample in enumerate(samples, 1):
            sample = sample if isinstance(sample, dict) else {"score": sample}
            # A sample's own id must not be taken for the item's.
            fields = {k: v for k, v in sample.items() if not _has_id(source, {k: v})}
            yield number, {**shared, "attempt": attempt, **fields}


def _sample_lists(source: Source, record: Record) -> list[str]:
    """The fields that list samples with scores, or list numbers where nothing else is measured."""
    takes_numbers = not source.score and not _has_measure(source, record)

    def is_sample(first: Any) -> bool:
        if isinstance(first, dict):
            return _has_score(source, first)
        return takes_numbers and isinstance(first, int | float)

    lists = [name for name in _names.among(record, _SAMPLES) if isinstance(record[name], list)]
    return [name for name in lists if record[name] and is_sample(record[name][0])]


def _records(source: Source, document: Record, rows: Rows) -> Iterable[Any]:
    """The records in a JSON object, whichever way it lays them out."""
    values = list(document.values())
    all_lists = all(isinstance(value, list) for value in values)
    all_objects = all(isinstance(value, dict) for value in values)
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        return [dict(zip(document["columns"], row, strict=True)) for row in document["data"]]
    if tables := {name: value for name, value in document.items() if _is_table(value)}:
        if all_lists and _keyed_by_id(source, tables):
            return _samples(source, document)
        return _from_tables(source, tables, rows)
    named = _has_id(source, document)
    if named and all_lists:
        if len(set(map(len, values))) > 1:
            raise ValueError(f"{source.path}: the columns differ in length; export the file again")
        return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
    if named and all_objects:
        return _by_row(document).values()
    wrapped = [document[n] for n in _names.among(document, _WRAPPERS) if type(document[n]) is dict]
    if len(wrapped) == 1:
        nested = all(isinstance(value, dict | list) for value in wrapped[0].values())
        if nested or not named:
            return _records(source, wrapped[0], rows)
    if named:
        return [document]
    if all_objects:
        if _are_columns(source, document):
            document = _by_row(document)
        return [
            record
            if _names.among(record, _names.ID | _names.RAGAS_ID)
            else {"item": item, **record}
            for item, record in document.items()
        ]
    if not _names.among(document, _names.SCORE | {"accuracy", "acc", "mean", "total", "n"}):
        if not any(isinstance(value, dict | list) for value in values):
            return [{"item": item, "score": score} for item, score in document.items()]
        if all_lists and _many_short(document):
            return _samples(source, document)
    raise ValueError(
        f"{source.path} holds no scores by item in a form that can be read (its keys are "
        f"{listing(document, 8)}). Export one record per item, with an id and a score"
    )


def _by_row(columns: dict[str, Record]) -> dict[str, Record]:
    index = dict.fromkeys(row for column in columns.values() for row in column)
    return {row: {name: column.get(row) for name, column in columns.items()} for row in index}


def _are_columns(source: Source, objects: dict[str, Record]) -> bool:
    """Whether objects within an object are columns keyed by id, and not items."""
    if any(_has_id(source, each) or _has_score(source, each) for each in objects.values()):
        return False
    if _has_score(source, dict.fromkeys(objects)):
        return True
    cells = [cell for each in objects.values() for cell in each.values()]
    # pandas numbers its rows. Numbered rollouts or checkpoints would be few, and all scores.
    if all(key.isdigit() for each in objects.values() for key in each):
        return len(cells) > len(objects) ** 2 or any(isinstance(c, str | list) for c in cells)
    plain = not any(isinstance(cell, dict | list) for cell in cells)
    return plain and all(len(each) >= 10 * len(objects) for each in objects.values())


def _keyed_by_id(source: Source, tables: dict[str, list[Record]]) -> bool:
    """Whether each list holds one item's samples, and not one system's or one topic's items."""
    if all([name] == list(map(str, _id_of(source, table[0]))) for name, table in tables.items()):
        return True
    # Inside such a list, an id is absent, the same throughout, or only numbers the samples.
    first = max(tables.values(), key=len)
    alike = len(first) > 1 and len({str(_id_of(source, record)) for record in first}) == 1
    numbered = not source.id and _names.among(first[0], _names.ID) == ["sample_id"]
    return (alike or numbered or not _has_id(source, first[0])) and _many_short(tables)


def _many_short(lists: dict[str, Any]) -> bool:
    """A few long lists are more likely to be systems' results than items' rollouts."""
    return len(lists) > 1 and all(len(lists) >= min(len(each), 10) for each in lists.values())


def _samples(source: Source, by_id: dict[str, list[Any]]) -> Iterator[Record]:
    for item, samples in by_id.items():
        for attempt, sample in enumerate(samples or [{}], 1):
            record = sample if isinstance(sample, dict) else {"score": sample}
            yield {"item": item, "attempt": attempt, **record}


def _from_tables(source: Source, tables: dict[str, list[Record]], rows: Rows) -> Iterable[Record]:
    """The lists that look most like results. Those that share ids are systems."""

    def likeness(name: str) -> tuple[bool, bool, bool]:
        first = tables[name][0]
        return _has_id(source, first), _has_score(source, first), _has_measure(source, first)

    best = max(map(likeness, tables))
    chosen = [name for name in tables if likeness(name) == best]
    if others := [name for name in tables if name not in chosen]:
        rows.warnings.append(
            f"In {source.path}, {listing(chosen, 5)} was read as the results, and not "
            f"{listing(others, 5)}."
        )
    if len(chosen) == 1:
        return tables[chosen[0]]
    ids = [{str(_id_of(source, record)) for record in tables[name]} for name in chosen]
    column = "system" if len(set(chain(*ids))) < sum(map(len, ids)) else "list"
    if column == "list":
        rows.warnings.append(
            f"The lists {listing(chosen, 5)} in {source.path} were read as one table, with their "
            "names in the column 'list'."
        )
    return [{column: name, **record} for name in chosen for record in tables[name]]


def _is_table(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _id_of(source: Source, record: Record) -> list[Any]:
    asked = frozenset(map(_names.key, (source.id or "").split(",")))
    usual = asked, _names.ID, _names.WEAK_ID, _names.RAGAS_ID
    found = [_names.among(record, names) for names in usual]
    return [record[name] for name in next(filter(None, found), [])]


def _has_id(source: Source, record: Record) -> bool:
    return bool(_id_of(source, record))


def _has_measure(source: Source, record: Record) -> bool:
    numbers = (name for name, value in record.items() if isinstance(value, int | float))
    return any(not _has_id(source, {name: None}) for name in numbers)


def _has_score(source: Source, record: Record) -> bool:
    """Whether the score asked for, or one of the usual names, is there at any depth."""
    wanted = {_names.key(source.score.rpartition(".")[2])} if source.score else _names.SCORE
    inner = (value for value in record.values() if isinstance(value, dict))
    found = _names.among(record, wanted)
    return bool(found) or any(_has_score(source, value) for value in inner)
