"""The file of marks and the scores on the screen, and how any sheet is read and written."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from ..._results.blocks import printable
from ...runs._formats import delimited
from ...runs._source import Source
from ._marking import Marks
from ._notebook import Notebook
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
    # The id in a homework, once it is known not to be someone else's.
    own_id: str = ""

    def count(self, status: str) -> int:
        return sum(each.status == status for each in self.marks.feedback)

    @property
    def attempted(self) -> bool:
        return self.count("blank") < len(self.marks.feedback)

    def remarks(self) -> list[str]:
        """What the instructor must sort out, which includes an error that spans exercises."""
        errors = Counter(each.message for each in self.marks.feedback if each.status == "error")
        general = [text for text, count in errors.items() if count > 1 or self.notebook.problem]
        return [text[:LONGEST_MESSAGE] for text in [*self.submission.notes, *general, *self.notes]]


def check_marks_file(path: Path) -> None:
    headings = [each.casefold() for each in read_sheet(path, "file of marks", "--csv")[0]]
    if headings and not set(COLUMNS) <= set(headings):
        raise ValueError(f"{path} exists and is not a file of marks; choose another --csv")


def write_marks(path: Path, results: list[Graded]) -> None:
    rows = [COLUMNS]
    for one in results:
        for each in one.marks.feedback:
            message = " ".join(" ".join([each.message[:LONGEST_MESSAGE], *one.notes]).split())
            rows.append([one.submission.student, each.exercise, each.status, printable(message)])
    write_sheet(path, rows)


def print_scores(submissions: list[Submission], results: list[Graded]) -> None:
    width = max(len(printable(each.student)) for each in submissions)
    for submission in submissions:
        own = [each for each in results if each.submission is submission]
        counts = Counter(each.status for one in own for each in one.marks.feedback)
        lost = [f"{counts[name]} {name}" for name in ("wrong", "blank", "error") if counts[name]]
        score = f"{counts['correct']}/{counts.total()}" if own else ""
        print(f"{printable(submission.student):{width}}  {score:>5}  {', '.join(lost)}".rstrip())
        remarks = [remark for each in own for remark in each.remarks()]
        for note in dict.fromkeys(remarks or submission.notes):
            print(f"    {printable(note)}")


def read_sheet(path: Path, kind: str, flag: str) -> tuple[list[str], list[list[str]], str]:
    """The headings, rows and delimiter of an earlier sheet, however a spreadsheet has saved it."""
    if not path.is_file() or not path.stat().st_size:
        if path.suffix.lower() in (".ipynb", ".xlsx"):
            raise ValueError(f"{flag} names the {kind} to write, which is a CSV file: {path}")
        return [], [], ","
    source = Source(str(path), id="student")
    if not delimited.recognise(source):
        raise ValueError(f"{path} exists and is not a {kind} saved as CSV; choose another {flag}")
    table = delimited.read(source)
    columns = [[str(cell).strip() for cell in table.cells(name)] for name in table.columns]
    rows = [list(row) for row in zip(*columns, strict=True)]
    return table.columns or next(csv.reader(source.text())), rows, ";" if table.semicolons else ","


def write_sheet(path: Path, rows: list[list[str]], delimiter: str = ",") -> None:
    """Someone may have written in the earlier sheet, so a copy of it is set aside."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(map(_as_text, row) for row in rows)
    content = text.getvalue().encode(errors="backslashreplace")
    if path.is_file() and (earlier := path.read_bytes()) not in (b"", content):
        names = (path.with_stem(f"{path.stem}.old{number}") for number in count(1))
        aside = next(name for name in names if not name.exists())
        aside.write_bytes(earlier)
        print(printable(f"The earlier {path.name} is kept as {aside}"))
    path.write_bytes(content)


def _as_text(cell: str) -> str:
    """Keep a spreadsheet from reading the cell as a formula."""
    return f"'{cell}" if re.match(r"\s*([=@]|[+-](?![\d.,]*$))", cell) else cell
