"""Unpack a zip of submissions, and tell from a learning platform's names whose each file is."""

import contextlib
import re
import zipfile
from collections import Counter
from pathlib import Path

MOST_FILES, MOST_BYTES, MOST_INNER_BYTES = 20_000, 2 * 10**9, 200 * 10**6
ENCRYPTED, UTF8_NAMES = 0x1, 0x800
# How each platform starts an entry's name. `who` tells apart two students with the same `name`.
PLATFORMS = {
    "Blackboard": r"(?P<who>.+_(?P<name>[^_]+))_attempt_\d{4}(-\d\d){5}",
    "Brightspace": r"(?P<who>\d+-\d+ - (?P<name>.+?)) - ",
    "Moodle": r"(?P<who>(?P<name>.+?)_\d+)_assignsubmission_",
    "Canvas": r"(?P<who>(?P<name>[^_]+)_((?i:late)_)?\d{2,})_\d{3,}_",
}


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def unpack(archive: Path, folder: Path, faults: dict[Path, str]) -> set[Path]:
    """Unpack the archive, and the zips that students put in it, but none inside those.

    Return the folder made for each student whom a platform named. What cannot be unpacked is
    added to ``faults``, by where it would have gone.
    """
    students: set[Path] = set()
    sizes: list[int] = []

    def extract(file: Path, into: Path, name: str, most_bytes: int) -> None:
        into.mkdir(parents=True)
        try:
            with zipfile.ZipFile(file) as source:
                members = {each: parts for each in source.infolist() if (parts := _parts(each))}
                # zipfile never writes more of a file than its stated size.
                stated = [each.file_size for each in members]
                if sum(stated) > (limit := min(most_bytes, MOST_BYTES - sum(sizes))):
                    raise ValueError(f"it takes {sum(stated):,} bytes, and the limit is {limit:,}")
                if len(sizes) + len(stated) > MOST_FILES:
                    raise ValueError(f"it passes the limit of {MOST_FILES:,} files")
                sizes.extend(stated)
                owners = _students(list(members.values())) if into == folder else {}
                for member, parts in members.items():
                    owner = [owners[part] for part in parts if part in owners][:1]
                    students.update(into / each for each in owner)
                    member.filename = "/".join([*owner, *parts])
                    if fault := _extract_one(source, member, into):
                        faults[into / member.filename] = f"Cannot unpack {parts[-1]}: {fault}."
        except (OSError, NotImplementedError, ValueError, zipfile.BadZipFile) as error:
            faults[into] = f"Cannot unpack {name}: {error}."

    extract(archive, folder, archive.name, MOST_BYTES)
    for inner in sorted(filter(is_zip, folder.rglob("*"))):
        # It makes way for a folder of the same name.
        moved = inner.replace(folder.with_name(f"{folder.name}.inner"))
        extract(moved, inner, inner.name, MOST_INNER_BYTES)
    return students


def _extract_one(source: zipfile.ZipFile, member: zipfile.ZipInfo, folder: Path) -> str:
    """What went wrong, or nothing."""
    try:
        source.extract(member, folder)
    except Exception as error:  # Each kind of compression has errors of its own.
        # An empty file takes its place, so that its student still gets a row.
        with contextlib.suppress(OSError):
            if ":" not in member.filename:  # On Windows that could name another drive.
                (folder / member.filename).touch()
        return "it has a password" if member.flag_bits & ENCRYPTED else str(error)
    return ""


def _parts(member: zipfile.ZipInfo) -> list[str]:
    """The parts of its path, or none for a folder or a hidden file."""
    name = member.filename
    if not member.flag_bits & UTF8_NAMES:
        # macOS writes UTF-8 without saying so.
        with contextlib.suppress(UnicodeError):
            name = name.encode("cp437").decode("utf-8")
    parts = [part for part in re.split(r"[\\/]", name) if part not in ("", ".", "..")]
    hidden = any(part.startswith((".", "__MACOSX")) for part in parts)
    return [] if hidden or member.is_dir() else parts


def _students(members: list[list[str]]) -> dict[str, str]:
    """For each entry that a platform named, the student's name."""
    entries = {part for parts in members for part in parts[:2]}
    for pattern in PLATFORMS.values():
        matches = {entry: match for entry in entries if (match := re.match(pattern, entry))}
        if matches:
            break
    who = {entry: re.sub("(?i)_late_", "_", match["who"]) for entry, match in matches.items()}
    name_of = {who[entry]: match["name"].strip(". ") for entry, match in matches.items()}
    uses = Counter(name.casefold() for name in name_of.values())
    return {
        entry: name_of[each] if name_of[each] and uses[name_of[each].casefold()] == 1 else each
        for entry, each in who.items()
    }
