"""Read a handed-in notebook, and tell which chapter or homework it is."""

import ast
import json
import re
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from IPython.core.inputtransformer2 import TransformerManager

from .._data import material
from .._exercise import HOMEWORK, Exercise, chapter, chapter_numbers, homework
from .._released import digest, released
from .._simulated import IDENTITY, canonical

FORMAT = 1
# An exercise's heading or its check, in a cell or in the raw text of a damaged file.
EXERCISE_ID = re.compile(r"""(?:### |check\(\\?["'])(H?\d+\.\d+)""")
CHECK = re.compile(r"""(?m)^course\.check\(["'](H?\d+\.\d+)""")
TYPED_ID = re.compile(r"""(?m)^STUDENT_ID *= *["'](.*?)["']""")
STARTER = re.compile(r"(\w+) = \.\.\.|def (\w+)\(.*\):\s+return \.\.\.")
ONLY_A_CHECK = re.compile(
    r"""\s*(from significance import course\s+)?course\.(check|quiz)\(["'\w.]*\)\s*"""
)


@dataclass(frozen=True)
class Cell:
    kind: str
    source: str


@dataclass(frozen=True, eq=False)
class Assignment:
    """A notebook as the course gives it out. Some, such as the capstone, have no exercises."""

    title: str
    stem: str
    heading: str
    exercises: list[Exercise]
    code: frozenset[str]
    earlier_digests: list[str]
    homework: int | None = None


@dataclass(frozen=True)
class Notebook:
    path: Path
    assignment: Assignment | None
    cells: list[Cell]
    # Why it cannot be run, if so.
    problem: str = ""
    # What shows its assignment: how many of the exercises' ids it has, and its name or heading.
    ids_found: int = 0
    named_so: bool = False
    # Whether it is as this release or an earlier one gave it out.
    untouched: bool = False

    @property
    def recognised(self) -> bool:
        """Whether more than its variables' names show what it is."""
        return self.ids_found > 0 or self.named_so

    @property
    def student_id(self) -> str:
        """The id typed into it, as far as can be seen without running it."""
        typed = [canonical(id) for cell in self.cells for id in TYPED_ID.findall(cell.source)]
        return next((id for id in typed[::-1] if id != IDENTITY["STUDENT_ID"]), "")

    def has(self, exercise: Exercise) -> bool:
        return any(
            exercise.id in EXERCISE_ID.findall(cell.source)
            or sets_a_name(cell.source, exercise.names)
            for cell in self.cells
        )

    def checks(self) -> dict[str, int]:
        """The cell in which each exercise is first checked."""
        cells = [(n, cell) for n, cell in enumerate(self.cells, 1) if cell.kind == "code"]
        return {id: number for number, cell in cells[::-1] for id in CHECK.findall(cell.source)}

    def steps(self) -> dict[int, list[str]]:
        """The statements to run, by cell number.

        Left out are the checks, the course's own figures, which are slow and bind no name, and
        any starter that would wipe out an answer above it.
        """
        given = self.assignment.code if self.assignment else frozenset()
        steps: dict[int, list[str]] = {}
        written = ""
        for number, cell in enumerate(self.cells, 1):
            if cell.kind != "code" or ONLY_A_CHECK.fullmatch(cell.source):
                continue
            steps[number] = []
            for statement in _statements(cell.source):
                starter = STARTER.fullmatch(statement)
                if starter and sets_a_name(written, [starter[1] or starter[2]]):
                    continue
                if cell.source not in given:
                    written += f"{statement}\n"
                elif statement.startswith(("Chart(", "Explorer(")):
                    continue
                steps[number].append(statement)
        return steps

    def cells_of(self, exercise: Exercise) -> list[int]:
        """The cells that set one of its names, or lie between its heading and its check."""
        numbers, inside = [], False
        for number, cell in enumerate(self.cells, 1):
            if cell.kind == "markdown" and cell.source.startswith("#"):
                inside = cell.source.split()[1:2] == [exercise.id]
            elif ONLY_A_CHECK.fullmatch(cell.source):
                inside = False
            elif cell.kind == "code" and (inside or sets_a_name(cell.source, exercise.names)):
                numbers.append(number)
        return numbers


def sets_a_name(source: str, names: list[str]) -> bool:
    # By pattern, since the code may not parse.
    name = "|".join(names)
    return bool(re.search(rf"(?m)^(def +({name})\b|(\w+, *)*({name})(, *\w+)* *=)", source))


@cache
def assignments() -> list[Assignment]:
    folder, found = material("notebooks"), []
    for number in chapter_numbers():
        for path in folder.glob(f"{number:02}_*.ipynb"):
            found.append(_given_out(path, f"chapter {number}", chapter(number, retired=True)[0]))
    for number in HOMEWORK:
        path = folder / "homework" / f"homework_{number}.ipynb"
        found.append(
            replace(_given_out(path, f"homework {number}", homework(number)), homework=number)
        )
    for path in sorted(folder.glob("[a-z]*.ipynb")):
        # A clone may hold its owner's notebooks too.
        if f"notebooks/{path.name}" in released():
            found.append(_given_out(path, path.stem.replace("_", " "), []))
    return found


def _given_out(path: Path, title: str, exercises: list[Exercise]) -> Assignment:
    cells = _cells(path.read_bytes())
    heading = next((cell.source.split("\n")[0] for cell in cells if cell.source[:2] == "# "), title)
    earlier = released().get(path.relative_to(material("notebooks").parent).as_posix(), [])
    return Assignment(title, path.stem, heading, exercises, _code(cells), earlier)


def read_notebook(path: Path) -> Notebook:
    """Never raises: a file that cannot be read comes back with its ``problem``."""
    content = b""
    try:
        content = path.read_bytes()
        cells = _cells(content)
    except (OSError, ValueError) as error:
        unread = Notebook(path, None, [], f"Cannot read {path.name}: {error}")
        return _identified(unread, content.decode(errors="replace"))
    found = _identified(Notebook(path, None, cells), "\n".join(cell.source for cell in cells))
    given = found.assignment
    if given and (_code(cells) == given.code or digest(content) in given.earlier_digests):
        return replace(found, untouched=True)
    return found


def _cells(content: bytes) -> list[Cell]:
    # Not nbformat's reader, which rejects a whole notebook for faults that do not matter here.
    try:
        notebook = json.loads(content)
        metadata = notebook.get("metadata") or {}
        version = (metadata.get("significance") or {}).get("format", FORMAT)
        if int(version) <= FORMAT and int(notebook.get("nbformat", 4)) <= 4:
            return [
                Cell(cell.get("cell_type", "code"), "".join(cell.get("source") or ""))
                for cell in notebook["cells"]
            ]
    except (ArithmeticError, AttributeError, KeyError, RecursionError, TypeError, ValueError):
        raise ValueError("it is damaged, or is not a notebook.") from None
    raise ValueError("its format is newer than this release knows. Upgrade significance.")


def _code(cells: list[Cell]) -> frozenset[str]:
    return frozenset(cell.source for cell in cells if cell.kind == "code" and cell.source.strip())


def _identified(notebook: Notebook, text: str) -> Notebook:
    ids, code = set(EXERCISE_ID.findall(text)), "\n".join(_code(notebook.cells))

    def evidence(assignment: Assignment) -> tuple[int, bool, int]:
        return (
            sum(each.id in ids for each in assignment.exercises),
            assignment.stem in notebook.path.name or assignment.heading in text.split("\n"),
            sum(sets_a_name(code, each.names) for each in assignment.exercises),
        )

    best = max(assignments(), key=evidence)
    ids_found, named_so, names_set = evidence(best)
    if not (ids_found or named_so or names_set):
        return notebook
    return replace(notebook, assignment=best, ids_found=ids_found, named_so=named_so)


def _statements(source: str) -> list[str]:
    """A cell in pieces, or whole if it does not parse, for the kernel to say why."""
    try:
        python = TransformerManager().transform_cell(source)
        return [ast.unparse(each) for each in ast.parse(python).body]
    except (RecursionError, SyntaxError, ValueError):
        return [source]
