"""Write a class's results: the file of marks, the gradebook, and the scores on the screen."""

import csv
import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from ..._results.blocks import printable
from ._marking import Marks
from ._notebook import Notebook, assignments
from ._submissions import Submission

COLUMNS = ["student", "exercise", "status", "message"]
LONGEST_MESSAGE = 400


@dataclass
class Graded:
    """One notebook's marks, with notes that go into each of its rows."""

    submission: Submission
    notebook: Notebook
    marks: Marks
    notes: list[str] = field(default_factory=list)

    def count(self, status: str) -> int:
        return sum(each.status == status for each in self.marks.feedback)

    @property
    def accepted_id(self) -> str:
        """The id that homework was marked under, if it was marked."""
        return self.marks.student_id if self.count("correct") or self.count("wrong") else ""

    def remarks(self) -> list[str]:
        """What the instructor must sort out, which includes an error that spans exercises."""
        errors = Counter(each.message for each in self.marks.feedback if each.status == "error")
        general = [text for text, count in errors.items() if count > 1 or self.notebook.problem]
        return [text[:LONGEST_MESSAGE] for text in [*self.submission.notes, *general, *self.notes]]


def check_outputs(marks: Path, gradebook: Path | None) -> None:
    """Refuse to replace anything but an earlier file of the same kind."""
    _refuse_to_overwrite(marks, "--csv", "file of marks", ",".join(COLUMNS))
    if gradebook:
        _refuse_to_overwrite(gradebook, "--gradebook", "gradebook", r"student,id,.*\),notes")
        if gradebook.resolve() == marks.resolve():
            raise ValueError("--csv and --gradebook must name different files")


def write_marks(path: Path, results: list[Graded]) -> None:
    rows = [COLUMNS]
    for one in results:
        for each in one.marks.feedback:
            message = " ".join(" ".join([each.message[:LONGEST_MESSAGE], *one.notes]).split())
            rows.append([one.submission.student, each.exercise, each.status, printable(message)])
    _write(path, rows)


def write_gradebook(path: Path, results: list[Graded]) -> None:
    """A row for each student, and a column for each assignment that anyone worked on."""
    worked = [each for each in results if not each.notebook.untouched] or results
    sizes = {each.notebook.assignment: len(each.marks.feedback) for each in worked}
    columns = [each for each in assignments() if each in sizes]
    titles = [f"{each.title} (out of {sizes[each]})" for each in columns]
    total = sum(sizes[each] for each in columns)
    rows = [["student", "id", *titles, f"total (out of {total})", "notes"]]
    for student, own in _by_student(results).items():
        points, notes = [], [remark for each in own for remark in each.remarks()]
        for assignment in columns:
            copies = [each for each in own if each.notebook.assignment is assignment]
            best = max(copies, key=lambda each: each.marks.points, default=None)
            points.append(best.marks.points if best else 0)
            if best is None:
                notes.append(f"Did not hand in {assignment.title}.")
            elif best.count("error"):
                notes.append(f"See the errors in {assignment.title}.")
            if len(copies) > 1:
                notes.append(f"Handed in {assignment.title} more than once; the best counts.")
        ids = " ".join(sorted({each.accepted_id for each in own} - {""}))
        numbers = [str(each) for each in [*points, sum(points)]]
        rows.append([student, ids, *numbers, printable(" ".join(dict.fromkeys(notes)))])
    _write(path, rows)


def print_scores(results: list[Graded]) -> None:
    width = max(len(printable(each.submission.student)) for each in results)
    for submission in dict.fromkeys(each.submission for each in results):
        own = [each for each in results if each.submission is submission]
        counts = Counter(each.status for one in own for each in one.marks.feedback)
        lost = [f"{counts[name]} {name}" for name in ("wrong", "blank", "error") if counts[name]]
        score = f"{counts['correct']}/{counts.total()}"
        print(f"{printable(submission.student):{width}}  {score:>5}  {', '.join(lost)}".rstrip())
        for note in dict.fromkeys(remark for each in own for remark in each.remarks()):
            print(f"    {printable(note)}")


def _by_student(results: list[Graded]) -> dict[str, list[Graded]]:
    """Submissions are one student's if they have the same owner, or an id that is beyond doubt."""
    first_owner: dict[str, str] = {}
    merged: dict[str, str] = {}
    for each in results:
        id, owner = each.accepted_id, each.submission.owner
        uses = Counter(one.notebook.assignment for one in results if one.accepted_id == id)
        if id and not each.submission.from_platform and max(uses.values()) == 1:
            merged.setdefault(owner, first_owner.setdefault(id, merged.get(owner, owner)))
    students: dict[str, list[Graded]] = {}
    for each in results:
        owner = each.submission.owner
        students.setdefault(merged.get(owner, owner), []).append(each)
    return students


def _refuse_to_overwrite(path: Path, flag: str, kind: str, columns: str) -> None:
    if path.is_file() and path.stat().st_size:
        with path.open("rb") as file:
            header = file.readline(10_000).decode(errors="replace").strip()
        if not re.fullmatch(columns, header):
            raise ValueError(f"{path} exists and is not a {kind}; choose another {flag}")
    if path.suffix.lower() == ".ipynb":
        raise ValueError(f"{flag} names the {kind} to write, not a notebook: {path}")


def _write(path: Path, rows: list[list[str]]) -> None:
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        csv.writer(file).writerows([_as_text(cell) for cell in row] for row in rows)


def _as_text(cell: str) -> str:
    """Keep a spreadsheet from reading the cell as a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
