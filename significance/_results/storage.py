"""Dataclasses to and from plain data, and files that never replace earlier ones."""

import glob
import os
from collections.abc import Collection
from contextlib import ExitStack, suppress
from dataclasses import MISSING, fields, is_dataclass
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

from .._words import listing, quoted

_KINDS = {str: "text", int: "a whole number", float: "a number", bool: "true or false"}


def dump(value: Any) -> Any:
    if is_dataclass(value):
        return {f.name: dump(getattr(value, f.name)) for f in fields(value) if f.init}
    if isinstance(value, dict):
        return {key: dump(part) for key, part in value.items()}
    if isinstance(value, tuple | list):
        return [part if isinstance(part, str) else dump(part) for part in value]
    return float(value) if isinstance(value, float) else value


def build(kind: Any, data: Any, name: str, *, strict: bool) -> Any:
    """The reverse of `dump`, guided by annotations. If ``strict``, unknown keys are typos."""
    origin, parts = get_origin(kind), get_args(kind)
    if origin is UnionType and NoneType in parts:
        return None if data is None else build(parts[0], data, name, strict=strict)
    if origin is tuple and isinstance(data, list):
        if parts[-1] is not Ellipsis and len(data) != len(parts):
            raise ValueError(f"{name} must hold {len(parts)} values, got {quoted(data)}")
        return tuple(build(parts[0], part, name, strict=strict) for part in data)
    if origin is dict and isinstance(data, dict):
        return {k: build(parts[1], v, f"{name}.{k}", strict=strict) for k, v in data.items()}
    if isinstance(kind, type) and is_dataclass(kind) and isinstance(data, dict):
        known = {f.name: f for f in fields(kind) if f.init}
        if strict and (unknown := data.keys() - known.keys()):
            raise ValueError(f"{name} has no key {listing(unknown)}; its keys are {listing(known)}")
        for key, field in known.items():
            if key not in data and field.default is MISSING:
                raise ValueError(f"{name} lacks {key!r}")
        hints = get_type_hints(kind)
        return kind(**{k: build(hints[k], data[k], k, strict=strict) for k in known if k in data})
    if kind is float and type(data) in (int, float) and abs(data) < 1e300:
        return float(data)
    if type(data) is kind and kind is not float:
        return data
    expected = _KINDS.get(kind, "a list" if origin is tuple else "a table")
    raise ValueError(f"{name} must be {expected}, got {quoted(data)}")


def check_format(data: Any, what: str, known: int) -> None:
    found = data.get("format") if isinstance(data, dict) else None
    if type(found) is not int or found < 1:
        raise ValueError(f"this is not a {what}: it needs the key 'format', set to {known}")
    if found > known:
        raise ValueError(
            f"this {what} has format {found}, and this release reads up to format {known}; "
            "upgrade significance"
        )


def refuse_existing(paths: list[Path]) -> None:
    for path in paths:
        if os.path.lexists(path):
            raise FileExistsError(f"{path} already exists and is never replaced; use a new name")


def write_new(files: dict[Path, str], replacing: Collection[Path] = ()) -> None:
    """Write all the files, each whole, or leave none of them. Only ``replacing`` may exist."""
    fresh = [path for path in reversed(files) if path not in replacing]
    refuse_existing(fresh)
    drafts = {path: path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp") for path in files}
    with ExitStack() as always, ExitStack() as on_failure:
        for path, draft in drafts.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with open(draft, "xb") as file:
                always.callback(draft.unlink, missing_ok=True)
                file.write(files[path].encode("utf-8", "backslashreplace"))
                file.flush()
                os.fsync(file.fileno())
        # What looked like leftovers may have been another process's record, now finished.
        refuse_existing(fresh)
        for path in replacing:
            path.unlink(missing_ok=True)
        for path, draft in drafts.items():
            try:
                # Unlike renaming, linking fails if another process got there first.
                os.link(draft, path)
            except OSError:
                # Some drives have no links.
                refuse_existing([path])
                os.rename(draft, path)
            on_failure.callback(path.unlink)
        on_failure.pop_all()
    for path in files:
        # The drafts of a process that was killed.
        for draft in path.parent.glob(f".{glob.escape(path.name)}.{'[0-9a-f]' * 8}.tmp"):
            with suppress(OSError):
                draft.unlink()
