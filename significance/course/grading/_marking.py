"""Mark one notebook. Only the answers leave its kernel, and no solution enters it."""

import contextlib
import json
import shutil
import tempfile
import warnings
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from .._answers import Answers, is_blank
from .._data import material
from .._exercise import Exercise
from .._feedback import Feedback, assess, with_choices
from .._simulated import IDENTITY, canonical, homework_data, placeholders
from ._kernel import run_steps
from ._notebook import Notebook, sets_a_name
from ._submissions import Submission, files_in

LARGEST_ANSWER_BYTES = 1_000_000
# Added to an exercise's id, for its answers as they were at its check.
AT_CHECK = " at its check"


@dataclass(frozen=True)
class Marks:
    feedback: list[Feedback]
    # For homework with any answers, the id that its data were drawn from.
    student_id: str = ""
    notes: tuple[str, ...] = ()

    @property
    def points(self) -> int:
        return sum(each.status == "correct" for each in self.feedback)

    def refused(self, reason: str) -> "Marks":
        feedback = [
            each if each.status == "blank" else Feedback(each.exercise, "error", reason)
            for each in self.feedback
        ]
        return replace(self, feedback=feedback)


def all_marked(exercises: list[Exercise], status: str, message: str = "") -> Marks:
    # A notebook that could not be identified still gets a row.
    ids = [each.id for each in exercises] or [""]
    return Marks([Feedback(id, status, message) for id in ids])


async def mark(
    submission: Submission,
    notebook: Notebook,
    exercises: list[Exercise],
    *,
    key: str | None,
    seconds: float,
) -> Marks:
    answers, failures = await _run(submission, notebook, exercises, seconds)
    # Later failures often only follow from the first.
    failed = sorted(step for step in failures if isinstance(step, int))
    notes = tuple(f"The first failure: cell {cell} {failures[cell][:200]}" for cell in failed[:1])
    number = notebook.assignment.homework if notebook.assignment else None
    typed = answers.get("identity", {})
    student, typed_key = (_text(typed, name) for name in IDENTITY)
    student, given = student or submission.student, {}
    if number:
        given["data"] = homework_data(number, student=student, key=typed_key or key or "none")
    feedback = [_mark_one(notebook, each, answers, failures, given) for each in exercises]
    marks = Marks(feedback, notes=notes)
    if number is None or all(each.status == "blank" for each in feedback):
        return marks
    if "STUDENT_ID" in placeholders(student, typed_key):
        return marks.refused(f"The notebook's STUDENT_ID was left as {student!r}.")
    marks = replace(marks, student_id=canonical(student))
    if key and typed_key and canonical(key) != canonical(typed_key):
        return marks.refused(f"The notebook's TERM_KEY is {typed_key!r}, but --key is {key!r}.")
    if not key and not typed_key:
        return marks.refused("The notebook sets no TERM_KEY, so grade it with --key.")
    return marks


def _text(answers: Answers, name: str) -> str:
    value = answers.get(name, [None])[0]
    return value.strip() if isinstance(value, str) else ""


async def _run(
    submission: Submission, notebook: Notebook, exercises: list[Exercise], seconds: float
) -> tuple[dict[str, Answers], dict[int | str, str]]:
    """The answers by exercise, and the failures by cell number or exercise."""
    cells, checks = notebook.steps(), notebook.checks()
    steps: dict[int | str, list[str]] = {}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        files: dict[str, Path] = {}

        def collect(id: str, names: list[str], calls: dict[str, list[str]]) -> None:
            files[id] = Path(scratch, f"{id}.json")
            module = "__import__('significance.course._answers').course._answers"
            scope = "__import__('builtins').globals()"
            steps[id] = [f"{module}.save({str(files[id])!r}, {names!r}, {calls!r}, {scope})"]

        for number in range(1, len(notebook.cells) + 1):
            if number in cells:
                steps[number] = cells[number]
            for each in exercises:
                if checks.get(each.id) == number:
                    collect(each.id + AT_CHECK, each.names, each.calls)
        for each in exercises:
            collect(each.id, each.names, each.calls)
        collect("identity", list(IDENTITY), {})

        folder = _working_copy(submission, notebook, Path(scratch, "course"))
        failures, answers = await run_steps(steps, folder, seconds), {}
        for id, file in files.items():
            try:
                with file.open("rb") as stream:
                    answers[id] = json.loads(stream.read(LARGEST_ANSWER_BYTES))
            except (OSError, RecursionError, ValueError):
                failures.setdefault(id, "gave something too large or strange to read")
    return answers, failures


def _working_copy(submission: Submission, notebook: Notebook, root: Path) -> Path:
    """Copy the student's files, and return the folder that the notebook runs in."""
    folder = top = root / "notebooks"
    if submission.path.is_dir():
        folder = top / notebook.path.parent.relative_to(submission.path)
        for file in files_in(submission.path):
            copy = top / file.relative_to(submission.path)
            # A file that cannot be copied matters only to the cells that open it.
            with contextlib.suppress(OSError):
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, copy)
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder.parent / "data").exists():
        shutil.copytree(material("data"), folder.parent / "data", copy_function=shutil.copyfile)
    return folder


def _mark_one(
    notebook: Notebook,
    exercise: Exercise,
    answers: dict[str, Answers],
    failures: dict[int | str, str],
    given: dict[str, Any],
) -> Feedback:
    if exercise.id in failures:
        return Feedback(exercise.id, "error", f"Trying the answer {failures[exercise.id]}")
    try:
        with warnings.catch_warnings(action="ignore"):
            feedback = _assess_last_or_checked(exercise, answers, given)
    except Exception as error:
        return Feedback(exercise.id, "error", f"Could not judge the answer: {error!r}")
    if feedback.status == "correct":
        return feedback
    if feedback.status == "unclear":
        # The student cannot be asked again, so the instructor must read it.
        said = ", ".join(f"{name} = {got[0]!r}" for name, got in answers[exercise.id].items())
        return Feedback(exercise.id, "error", f"Not understood, so mark it yourself: {said}")
    if feedback.status == "blank" and not notebook.has(exercise):
        return Feedback(exercise.id, "blank", "The notebook does not have this exercise.")
    unset = any(map(is_blank, answers[exercise.id].values()))
    for number in notebook.cells_of(exercise):
        if unset and number in failures:
            return Feedback(exercise.id, "error", f"Cell {number} {failures[number]}")
    for number, cell in enumerate(notebook.cells, 1):
        # The worked solutions are Markdown too, in fences.
        stranded = cell.kind != "code" and "```" not in cell.source
        if feedback.status == "blank" and stranded and sets_a_name(cell.source, exercise.names):
            return Feedback(
                exercise.id, "blank", f"Cell {number} is not a code cell, so never ran."
            )
    return feedback


def _assess_last_or_checked(
    exercise: Exercise, answers: dict[str, Answers], given: dict[str, Any]
) -> Feedback:
    """The last values count, unless a right answer's name was reused after its check."""
    last, checked = answers[exercise.id], answers.get(exercise.id + AT_CHECK)
    feedback = assess(exercise, last, given)
    if feedback.status == "correct" or checked is None or checked == last:
        return feedback
    # A later choice of word stands, or giving two would be a way to guess twice.
    words = with_choices(exercise, last)
    chosen = {n: words[n] for n, choices in exercise.choices.items() if words[n][0] in choices}
    if assess(exercise, checked | chosen, given).status != "correct":
        return feedback
    reused = " and ".join(name for name in exercise.names if checked[name] != last[name])
    return Feedback(exercise.id, "correct", f"Marked as at its check; {reused} changed later.")
