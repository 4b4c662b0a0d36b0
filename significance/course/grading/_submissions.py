"""Turn the files, folders and zips on the command line into students and their notebooks."""

import contextlib
import glob
import os
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ..._words import listing
from ._notebook import Notebook, assignments, read_notebook

# How a notebook's JSON begins, whatever the file is called.
NOTEBOOK_START = re.compile(rb'(?s)\W*\{.*"(cell_type|nbformat)"\s*:')
MOST_FILES, MOST_BYTES, MOST_INNER_BYTES = 20_000, 2 * 10**9, 200 * 10**6
ENCRYPTED, UTF8_NAMES = 0x1, 0x800
# How each platform starts an entry's name. `who` tells apart two students with the same `name`.
PLATFORMS = {
    "Blackboard": r"(?P<who>.+_(?P<name>[^_]+))_attempt_\d{4}(-\d\d){5}",
    "Brightspace": r"(?P<who>\d+-\d+ - (?P<name>.+?)) - ",
    "Moodle": r"(?P<who>(?P<name>.+?)_\d+)_assignsubmission_",
    "Canvas": r"(?P<who>(?P<name>[^_]+)_((?i:late)_)?\d{2,})_\d{3,}_",
}


@dataclass(eq=False)
class Submission:
    path: Path
    # The path as the instructor knows it, which for an unpacked file leads through its zip.
    origin: Path
    student: str = ""
    # Whether a learning platform says whose it is.
    from_platform: bool = False
    # There may be several versions of one assignment.
    notebooks: list[Notebook] = field(default_factory=list)
    # What the instructor should know, beside the marks.
    notes: list[str] = field(default_factory=list)

    @property
    def owner(self) -> str:
        """The student's name, less the course's own names, which differ between assignments."""
        if self.from_platform:
            return self.path.name
        name = without_course_names(self.student)
        return name or without_course_names(self.origin.parent.as_posix()).rpartition("/")[2]

    def name_of(self, notebook: Notebook) -> str:
        return notebook.path.relative_to(self.path).as_posix()


def find_submissions(patterns: list[str], scratch: Path, *, ignore: list[Path]) -> list[Submission]:
    """Zips are unpacked into ``scratch``."""
    paths: list[Path] = []
    for pattern in patterns:
        # Windows shells leave wildcards to the program.
        matches = [pattern] if os.path.lexists(pattern) else sorted(glob.glob(pattern))
        if not matches:
            raise ValueError(f"there is no file or folder {pattern}")
        paths += [Path(os.path.abspath(match)) for match in matches]
    ignored = {Path(os.path.abspath(path)) for path in ignore}
    paths = [path for path in dict.fromkeys(paths) if path not in ignored]
    if not paths:
        raise ValueError("there are no submissions to grade")
    submissions: list[Submission] = []
    for index, path in enumerate(paths):
        submissions += _submissions_in(path, scratch / str(index))
    uses = Counter(name for one in submissions for name in _names(one.origin))
    for one in submissions:
        one.student = next(name for name in _names(one.origin) if uses[name] == 1)
        _read_notebooks(one)

    # A file too damaged to identify is presumably what everyone else handed in.
    handed_in = {each.assignment for one in submissions for each in one.notebooks} - {None}
    for one in submissions:
        if len(handed_in) == len(one.notebooks) == 1:
            [one.notebooks[0].assignment] = handed_in
    return submissions


def _names(origin: Path) -> list[str]:
    """Its last part, then with more and more of the path, to tell it from others."""
    a_file = origin.suffix.lower() in (".ipynb", ".zip") and not origin.is_dir()
    parts = [*origin.parent.parts[1:], origin.stem if a_file else origin.name]
    return [*("/".join(parts[start:]) for start in reversed(range(len(parts)))), origin.as_posix()]


def without_course_names(path: str) -> str:
    """The path without the names that the course gives to its own folders and notebooks."""
    stems = "|".join(each.stem for each in assignments())
    parts = [re.sub(rf"({stems})(\.ipynb)?", "", part).strip(" _-") for part in path.split("/")]
    return "/".join(part for part in parts if part not in ("", "notebooks", "homework"))


def files_in(folder: Path) -> Iterator[Path]:
    """A student's own files: no checkpoints, hidden files, environments or links."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not _is_litter(Path(parent, name)))
        for path in (Path(parent, name) for name in sorted(names)):
            if not path.name.startswith(".") and os.path.isfile(path) and not path.is_symlink():
                yield path


def _is_litter(folder: Path) -> bool:
    environment = any(os.path.exists(folder / sign) for sign in ("pyvenv.cfg", "conda-meta"))
    return environment or folder.name.startswith((".", "__MACOSX", "__pycache__"))


def _submissions_in(path: Path, scratch: Path) -> list[Submission]:
    """A path is one student's, unless it is the zip of a class."""
    faults: dict[Path, str] = {}
    found = [Submission(scratch, path)]
    if _is_zip(path):
        named = _unpack(path, scratch, faults)
        found = [
            Submission(each, path / each.name, from_platform=each in named)
            for each in _students_in(scratch, named)
        ] or found
    elif not _notebook_files(path) and (archives := list(filter(_is_zip, files_in(path)))):
        for archive in archives:
            _unpack(archive, scratch / archive.relative_to(path), faults)
    else:
        return [Submission(path, path)]
    for one in found:
        one.notes += [fault for at, fault in faults.items() if at.is_relative_to(one.path)]
    return found


def _students_in(folder: Path, named: set[Path]) -> list[Path]:
    """Each student's part of an unpacked zip, or nothing if it is all one student's."""
    entries = [each for each in sorted(folder.iterdir()) if each.is_dir() or _is_notebook(each)]
    if named:
        return sorted(named.union(each for each in entries if _notebook_files(each)))
    if len(entries) == 1 and entries[0].is_dir():
        return _students_in(entries[0], named)
    folders = [each for each in entries if each.is_dir() and _notebook_files(each)]
    notebooks = [read_notebook(file) for file in _notebook_files(folder)]
    a_class = (
        (len(folders) > 1 and all(without_course_names(each.name) for each in entries))
        or len({each.student_id for each in notebooks} - {""}) > 1
        or not all(map(_are_drafts, _versions(notebooks)))
    )
    return entries if a_class else []


def _notebook_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = (file for file in files_in(path) if not file.stem.endswith("-checkpoint"))
    return list(filter(_is_notebook, files))


def _is_notebook(file: Path) -> bool:
    # Browsers sometimes save one as name.ipynb.json, or with no extension.
    if ".ipynb" in file.name.lower():
        return True
    with contextlib.suppress(OSError), file.open("rb") as stream:
        return bool(NOTEBOOK_START.match(stream.read(4096)))
    return False


def _read_notebooks(submission: Submission) -> None:
    notebooks = [read_notebook(file) for file in _notebook_files(submission.path)]
    any_recognised = any(each.recognised for each in notebooks)
    for each in notebooks:
        # Scratch work often uses an exercise's variable names, which is all that marks it out.
        if each.assignment is None or (any_recognised and not each.recognised):
            each.assignment = None
            problem = each.problem or f"{each.path.name} is not a chapter or a homework."
            submission.notes.append(problem)
        elif not each.assignment.exercises and (len(notebooks) == 1 or not each.untouched):
            title = each.assignment.title
            submission.notes.append(f"{each.path.name} is the {title}, which is not marked here.")
    for versions in _versions(notebooks):
        by_platform = submission.from_platform and len({each.student_id for each in versions}) == 1
        if not by_platform and not _are_drafts(versions):
            versions[0].problem = (
                f"A folder is one student, and this one has {len(versions)} versions of a notebook "
                f"({listing(map(submission.name_of, versions), 3)}). Keep one, or if it holds a "
                f"class, grade {submission.origin.name}/*."
            )
            del versions[1:]
        submission.notebooks += versions
    if not any(each.assignment for each in notebooks):
        problem = " ".join(submission.notes) or "The folder holds no notebook."
        submission.notebooks, submission.notes = [Notebook(submission.path, problem)], []


def _versions(notebooks: list[Notebook]) -> Iterator[list[Notebook]]:
    """For each assignment, the notebooks that have been worked on, or else one that has not."""
    for assignment in dict.fromkeys(each.assignment for each in notebooks if each.assignment):
        copies = [each for each in notebooks if each.assignment is assignment]
        if assignment.exercises:
            yield [each for each in copies if not each.untouched] or copies[:1]


def _are_drafts(versions: list[Notebook]) -> bool:
    """Whether these are drafts of one student's work, and not the work of a class."""
    if ids := {each.student_id for each in versions} - {""}:
        return len(ids) == 1
    # A class's notebooks stand as equals. Drafts have one that the others were made from.
    fullest = max(each.ids_found for each in versions)
    whole = [each.path for each in versions if 2 * each.ids_found >= fullest]
    depth = min(len(path.parts) for path in whole)
    topmost = [path for path in whole if len(path.parts) == depth]
    course_stem = versions[0].assignment.stem if versions[0].assignment else ""
    if sum(path.stem == course_stem for path in topmost) == 1:
        return True
    shortest = min((path.stem for path in topmost), key=len)
    copy_name = rf"({re.escape(shortest)}|{course_stem})(?![^\W_])"
    folder = topmost[0].parent
    return all(path.parent == folder and re.match(copy_name, path.stem) for path in topmost)


def _is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def _unpack(archive: Path, folder: Path, faults: dict[Path, str]) -> set[Path]:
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
                owners = _named_by_platform(list(members.values())) if into == folder else {}
                for member, parts in members.items():
                    owner = [owners[part] for part in parts if part in owners][:1]
                    students.update(into / each for each in owner)
                    member.filename = "/".join([*owner, *parts])
                    if fault := _extract_one(source, member, into):
                        faults[into / member.filename] = f"Cannot unpack {parts[-1]}: {fault}."
        except (OSError, NotImplementedError, ValueError, zipfile.BadZipFile) as error:
            faults[into] = f"Cannot unpack {name}: {error}."

    extract(archive, folder, archive.name, MOST_BYTES)
    for inner in sorted(filter(_is_zip, folder.rglob("*"))):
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


def _named_by_platform(members: list[list[str]]) -> dict[str, str]:
    """For each entry that a platform named, the student's name."""
    entries = {part for parts in members for part in parts[:2]}
    for pattern in PLATFORMS.values():
        matches = {entry: match for entry in entries if (match := re.match(pattern, entry))}
        if matches:
            break
    who = {entry: re.sub("(?i)_late_", "_", match["who"]) for entry, match in matches.items()}
    name_of = {who[entry]: match["name"].strip(". ") for entry, match in matches.items()}
    uses = Counter(name.casefold() for name in name_of.values())
    unique = {each: name for each, name in name_of.items() if uses[name.casefold()] == 1}
    return {entry: unique.get(each) or each for entry, each in who.items()}
