"""Inspect's logs: the ``.eval`` archive and the ``.json`` document."""

import hashlib
import io
import json
import re
import string
import sys
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..._words import counted, listing, option, quoted
from .._names import key
from .._rows import Rows, progress
from .._source import Record, Source, cannot_unpack, levels, parse_json
from .reported import check_reported
from .trials import Trial, add_trials

MAX_MEMBER_BYTES = 512 * 2**20
MAX_UNPACKED_BYTES = 16 * 2**30
_GRADES = {"C": 1.0, "P": 0.5, "I": 0.0, "N": 0.0}
_TIMES, _USAGE = ("total_time", "working_time"), ("total_tokens", "total_cost")
_SPREADS = re.compile(r"std|var$|^ci(_|$)|lower|upper")


@dataclass
class _Log:
    path: str
    header: Record
    trials: list[Trial] = field(default_factory=list)
    metrics: dict[str, None] = field(default_factory=dict)
    # What to say of some columns, by the columns.
    notes: dict[tuple[str, ...], str] = field(default_factory=dict)

    @property
    def spec(self) -> Record:
        return dict(self.header["eval"])

    @property
    def task(self) -> str:
        return str(self.spec.get("task"))

    @property
    def planned(self) -> list[Any]:
        return (self.spec.get("dataset") or {}).get("sample_ids") or []

    @property
    def epochs(self) -> int:
        return (self.spec.get("config") or {}).get("epochs") or 1

    @property
    def reducers(self) -> list[str]:
        return (self.spec.get("config") or {}).get("epochs_reducer") or ["mean"]


def recognise(source: Source) -> bool:
    if source.layout == "folder":
        return bool(source.files("**/*.eval")) or any(
            map(recognise, source.each(_json_logs(source)[:1]))
        )
    return source.layout == "zip" or {"eval", "version"} <= source.fields.keys()


def _json_logs(folder: Source) -> list[Source]:
    # An eval set keeps lists of its logs beside them.
    lists = ("logs.json", "listing.json", "eval-set.json")
    files = folder.files("*.json") or folder.files("**/*.json")
    return [file for file in files if Path(file.path).name not in lists]


def read(source: Source) -> Rows:
    logs: dict[tuple[str, str], _Log] = {}
    for file in source.each(source.files("**/*.eval") + _json_logs(source) or [source]):
        if file.layout == "zip":
            log = _read_archive(file.path, file.data)
        elif recognise(file):
            log = _read_log(file.path, file.fields, file.fields.pop("samples", None) or [])
        else:
            continue
        if (first := logs.setdefault((log.task, log.spec.get("model") or ""), log)) is not log:
            raise source.two_runs(log.task, first.path, log.path)
    rows = Rows(source.path, "Inspect", unit="sample", scopes={task for task, _ in logs})
    rows.id = "doc_hash" if source.id == "doc_hash" else "id"
    rows.metrics = list({name: None for log in logs.values() for name in log.metrics})
    for (task, model), log in sorted(logs.items()):
        system, start = model or None, len(rows)
        _take_header(log, rows, system)
        rows.files[start] = log.path
        if rows.id == "doc_hash":
            _name_by_content(log, rows)
        planned, epochs = [(task, id) for id in log.planned], range(1, log.epochs + 1)
        scope = "task" if source.layout == "folder" else None
        records = add_trials(rows, log.trials, planned, epochs, repeat="epoch", scope=scope)
        _check_figures(log, records, rows, system)
        for name in log.metrics:
            rows.applies.setdefault(name, []).extend(range(start, len(rows)))
        if without := [name for name in rows.metrics if name not in log.metrics]:
            rows.note(without, f"{log.path} has other scorers, and is left out.", system)
    if rows.shuffled and source.id == "id":
        rows.warnings.append(
            f"The dataset in {rows.path} was shuffled and then numbered, so an id may not name the "
            f"same sample in another run. Pair by content with {option('id', 'doc_hash')}."
        )
    _take_cluster(logs.values(), rows)
    return rows


def _read_archive(path: str, data: bytes) -> _Log:
    if sys.version_info >= (3, 14):
        import zipfile

        from compression.zstd import ZstdError
    else:
        from backports.zstd import ZstdError, zipfile

    def member(name: str) -> Any:
        with archive.open(name) as file:
            # Asking for the declared size stops there, even if the archive lies about it.
            text = file.read(sizes[name]).decode("utf-8", "replace")
        return parse_json(f"{path} ({name})", text)

    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        # A sample that was written again supersedes the earlier entry of that name.
        sizes = {entry.filename: entry.file_size for entry in archive.infolist()}
        largest = max(sizes.values(), default=0)
        if largest > MAX_MEMBER_BYTES or sum(sizes.values()) > MAX_UNPACKED_BYTES:
            raise ValueError(
                f"{path} unpacks to more than the limit of {MAX_MEMBER_BYTES // 2**20} MiB a "
                f"sample or {MAX_UNPACKED_BYTES // 2**30} GiB in all; export its scores as CSV"
            )
        headers = [name for name in ("header.json", "_journal/start.json") if name in sizes]
        if not headers:
            kind = "a spreadsheet" if "[Content_Types].xml" in sizes else "a zip archive"
            raise ValueError(f"{path} is {kind}, not an Inspect log; save the scores as CSV")
        names = [name for name in sizes if name.startswith("samples/") and name.endswith(".json")]
        return _read_log(path, member(headers[0]), map(member, names))
    except (zipfile.BadZipFile, zlib.error, ZstdError, EOFError, OSError, RuntimeError) as error:
        raise cannot_unpack(path, error) from None


def _read_log(path: str, header: Record, samples: Iterable[Record]) -> _Log:
    log = _Log(path, header)
    system, task = log.spec.get("model") or None, log.task
    for sample in samples:
        scores, error = dict(_scores(sample)), sample.get("error")
        log.metrics.update(dict.fromkeys(scores))
        trial = Trial(str(sample["id"]), _expenses(sample, log) | scores, _describe(sample))
        trial.system, trial.scope, trial.attempt = system, task, sample.get("epoch", 1)
        trial.error = (error.get("message") or error) if isinstance(error, dict) else error
        log.trials.append(trial)
        progress.info("Reading %s: %s samples", path, len(log.trials))
    if not log.trials:
        raise ValueError(f"{path} holds no samples; run the eval again with samples logged")
    if not log.metrics and all(trial.error for trial in log.trials):
        first = quoted(log.trials[0].error)
        raise ValueError(f"{path} holds no scores: every sample ended in an error, such as {first}")
    if not log.metrics:
        raise ValueError(f"{path} holds no scores; score it first with 'inspect score'")
    return log


def _name_by_content(log: _Log, rows: Rows) -> None:
    """For pairing by hash, where samples that ask the same thing are one item."""
    ids = {trial.id for trial in log.trials}
    for trial in log.trials:
        trial.id = trial.turn = trial.details["doc_hash"]
        trial.attempt = None
    if copies := len(ids) - len({trial.id for trial in log.trials}):
        del log.planned[:copies]
        rows.warnings.append(
            f"In {log.path}, {counted(copies, 'sample')} with the same text and answer as another "
            "count as rollouts of it."
        )


def _take_header(log: _Log, rows: Rows, system: str | None) -> None:
    """Pass on what the header says of the run."""
    if (status := log.header.get("status", "started")) != "success":
        rows.warnings.append(f"The run in {log.path} did not finish: its status is {status!r}.")
    # Samples without ids are numbered after the shuffle.
    if (log.spec.get("dataset") or {}).get("shuffled"):
        rows.shuffled |= log.planned == list(range(1, len(log.planned) + 1))
    for columns, text in log.notes.items():
        rows.note(columns, text, system)
    if log.epochs > 1 and "mean" not in log.reducers:
        rows.warnings.append(
            f"Inspect reduced the epochs in {log.path} by {listing(log.reducers)}. The mean over "
            "epochs is used here, so the score can differ from the one that it reported."
        )


def _check_figures(log: _Log, records: list[Record], rows: Rows, system: str | None) -> None:
    results = log.header.get("results") or {}
    headline = (results.get("headline") or {}).get("metric")
    for score in results.get("scores") or []:
        names = f"{score.get('scorer')}.{score.get('name')}", score.get("name"), score.get("scorer")
        column = next((name for name in names if name in log.metrics), None)
        if column is None or (
            "mean" in log.reducers and score.get("reducer") not in (None, "mean")
        ):
            continue
        metrics = {n: m for n, m in (score.get("metrics") or {}).items() if not _SPREADS.search(n)}
        groups = {n: (m.get("params") or {}).get("group_key") for n, m in metrics.items()}
        overall = [name for name in metrics if name in (headline, "accuracy", "mean", "all")]
        for name in overall or [name for name in metrics if not groups[name]][:1]:
            why = ""
            if groups[name]:
                why = f"It groups them; {option('average_over', groups[name])} weighs groups alike."
            figure = metrics[name].get("value")
            check_reported(rows, column, figure, records, system=system, of=log.path, why=why)


def _take_cluster(logs: Iterable[_Log], rows: Rows) -> None:
    clusters = {_cluster(log.header) for log in logs}
    if len(clusters) > 1:
        rows.warnings.append(
            f"The logs in {rows.path} declare different clusters, so none is taken from them. Name "
            f"a column with {option('clusters')}."
        )
    elif (cluster := clusters.pop()) and f"metadata.{cluster}" in rows.columns:
        rivals = [c for c in rows.columns if key(c.rpartition(".")[2]) == key(cluster)]
        rows.cluster = cluster if len(rivals) == 1 else f"metadata.{cluster}"


def _cluster(header: Record) -> str | None:
    """The metadata by which a metric such as stderr(cluster=) groups the samples."""
    spec = header["eval"]
    places = [(header.get("results") or {}).get("scores"), spec.get("metrics")]
    places += [scorer.get("metrics") for scorer in spec.get("scorers") or []]
    # Metrics come in lists, in dictionaries by score, or in both.
    for level in levels(places):
        for node in level:
            if isinstance(node, dict) and isinstance(node.get("cluster"), str):
                return str(node["cluster"])
    return None


def _scores(sample: Record) -> Iterator[tuple[str, Any]]:
    scores = sample.get("scores") or ({"score": sample["score"]} if sample.get("score") else {})
    for scorer, score in scores.items():
        value = score.get("value")
        parts = value.items() if isinstance(value, dict) else [(None, value)]
        for label, part in parts:
            grade = _GRADES.get(part, part) if isinstance(part, str) else part
            name = scorer if label is None else f"{scorer}.{label}"
            yield name, None if sample.get("invalidation") else grade


def _describe(sample: Record) -> Record:
    asked = sample.get("input")
    if isinstance(asked, list):
        # Messages carry random ids, and a system prompt belongs to the system, not the item.
        asked = [message.get("content") for message in asked if message.get("role") == "user"]
        asked = [c if isinstance(c, str) else [part.get("text") for part in c] for c in asked]
    target = sample.get("target")
    if choices := sample.get("choices"):
        # Shuffling the choices changes the right letter, but not the item.
        texts = dict(zip(string.ascii_uppercase, choices, strict=False))
        target = sorted(
            texts.get(t, t) for t in (target if isinstance(target, list) else [target or ""])
        )
    return {
        "id": sample["id"],
        "doc_hash": hashlib.sha256(json.dumps([asked, target]).encode()).hexdigest(),
        "metadata": sample.get("metadata") or {},
    }


def _expenses(sample: Record, log: _Log) -> Record:
    """The system's time, tokens and cost. Inspect's own totals include the judge's."""
    solving: list[Record] = []
    judging: list[Record] = []
    calls = solving
    for event in sample.get("events") or []:
        if event.get("type") in ("scorer", "scorers"):
            calls = judging
        elif event.get("event") == "model":
            calls.append(event)
    if any(call.get("cache") == "read" for call in solving):
        log.notes[_TIMES + _USAGE] = (
            f"Samples in {log.path} that used Inspect's cache have no time, tokens or cost of "
            "their own, and count as missing. Run it without the cache."
        )
        return dict.fromkeys(_TIMES + _USAGE)
    by_model, model = sample.get("model_usage") or {}, log.spec.get("model")
    usage, judge = list(by_model.values()), (sample.get("role_usage") or {}).get("grader")
    if judging:
        usage = [used for call in solving if (used := (call.get("output") or {}).get("usage"))]
    elif judge:
        usage.append({name: -(judge.get(name) or 0) for name in _USAGE})
    elif not solving and model in by_model and len(by_model) > 1:
        # With no transcript, nothing shows whether another model helped or judged.
        usage = [by_model[model]]
        log.notes[_USAGE] = f"Tokens and cost in {log.path} are those of {model!r} alone."
    if judging or judge:
        log.notes[_TIMES] = f"The times in {log.path} include the time that the judge took."
    found = {name: sample.get(name) for name in _TIMES}
    for name in _USAGE:
        amounts = [used.get(name) for used in usage]
        found[name] = sum(amounts) if amounts and None not in amounts else None
    return found
