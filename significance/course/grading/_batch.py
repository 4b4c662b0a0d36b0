"""Grade a class: two notebooks at a time, and one result for each student and assignment."""

import asyncio
import glob
import re
import sys
import tempfile
from pathlib import Path

from ..._results.blocks import printable
from .._exercise import Exercise, homework
from .._simulated import canonical
from ._gradebook import read_gradebook, record_of, update_gradebook
from ._marking import Marks, all_marked, mark
from ._notebook import Assignment, Notebook
from ._sheets import Graded, check_marks_file, print_scores, write_marks
from ._submissions import Submission, find_submissions, without_course_names

AT_ONCE = 2
NEEDS_SOLUTIONS = "Homework is marked against its solutions: give their folder with --solutions."


def grade(
    paths: list[str],
    output: Path,
    *,
    gradebook: Path | None,
    key: str | None,
    solutions: Path | None,
    seconds: float,
) -> None:
    outputs = [output, gradebook] if gradebook else [output]
    if gradebook and gradebook.resolve() == output.resolve():
        raise ValueError("--csv and --gradebook must name different files")
    check_marks_file(output)
    if gradebook:
        read_gradebook(gradebook)
    ours = [*outputs, *map(record_of, outputs)]
    for path in outputs:
        ours += path.parent.glob(f"{glob.escape(path.stem)}.old[0-9]*{path.suffix}")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        submissions = find_submissions(paths, Path(scratch), ignore=ours)
        jobs = [(one, notebook) for one in submissions for notebook in one.notebooks]
        exercises = _exercises([notebook for _, notebook in jobs], solutions)
        # Find out now, and not after the work, whether the files can be written.
        for path in outputs:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.open("ab").close()
        # ZeroMQ cannot use the default event loop on Windows.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            marks = runner.run(_mark_all(jobs, exercises, key, seconds))
    results = [Graded(*job, own, list(own.notes)) for job, own in zip(jobs, marks, strict=True)]
    _check_ids(results)
    results = _best_versions(results)
    print_scores(submissions, results)
    write_marks(output, results)
    print(f"The marks are in {printable(str(output))}")
    if gradebook:
        update_gradebook(gradebook, results)
        print(f"The gradebook is in {printable(str(gradebook))}")


def _exercises(
    notebooks: list[Notebook], solutions: Path | None
) -> dict[Assignment, list[Exercise]]:
    """What each assignment is marked on, which is the same for the whole class."""
    found = {}
    for assignment in {each.assignment for each in notebooks if each.assignment}:
        if assignment.homework:
            found[assignment] = homework(assignment.homework, solutions)
        else:
            copies = [each for each in notebooks if each.assignment is assignment]
            found[assignment] = [
                each
                for each in assignment.exercises
                if not each.retired or any(copy.has(each) for copy in copies)
            ]
    if found and solutions is None and all(each.homework for each in found):
        raise ValueError(NEEDS_SOLUTIONS)
    return found


async def _mark_all(
    jobs: list[tuple[Submission, Notebook]],
    exercises: dict[Assignment, list[Exercise]],
    key: str | None,
    seconds: float,
) -> list[Marks]:
    slots, finished = asyncio.Semaphore(AT_ONCE), 0

    async def marks_of(submission: Submission, notebook: Notebook) -> Marks:
        questions = exercises[notebook.assignment] if notebook.assignment else []
        if notebook.problem:
            return all_marked(questions, "error", notebook.problem)
        if notebook.untouched:
            return all_marked(questions, "blank")
        if not all(each.solution for each in questions):
            return all_marked(questions, "error", NEEDS_SOLUTIONS)
        try:
            async with slots:
                return await mark(submission, notebook, questions, key=key, seconds=seconds)
        except Exception as error:
            # Whatever one notebook does, the rest of the class is still graded.
            return all_marked(questions, "error", f"Could not run {notebook.path.name}: {error}")

    async def with_progress(submission: Submission, notebook: Notebook) -> Marks:
        nonlocal finished
        marks = await marks_of(submission, notebook)
        finished += 1
        title = f", {notebook.assignment.title}" if notebook.assignment else ""
        line = f"[{finished}/{len(jobs)}] {submission.student}{title}"
        print(printable(line), file=sys.stderr, flush=True)
        return marks

    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(with_progress(*job)) for job in jobs]
    return [task.result() for task in tasks]


def _check_ids(results: list[Graded]) -> None:
    """Flag homework that shares an id, and refuse it where nothing shows the id to be its own."""
    for one in (each for each in results if each.marks.student_id):
        id = one.marks.student_id
        sharers = [
            other
            for other in results
            if other.submission is not one.submission and other.marks.student_id == id
            if other.notebook.assignment is one.notebook.assignment
        ]
        if sharers:
            names = sorted({other.submission.student for other in sharers})
            one.notes.append(f"Same STUDENT_ID as {', '.join(names)}.")
        claim = _claim_to_id(one)
        if claim and claim >= max(map(_claim_to_id, sharers), default=0):
            one.own_id = id
        elif one.submission.from_platform and not sharers:
            one.own_id = id
            one.notes.append(f"Check that the STUDENT_ID {id!r} is this student's.")
        else:
            one.marks = one.marks.refused(
                f"The notebook's STUDENT_ID is {id!r}, which is not in the submission's name. "
                "If that is this student's id, put it in the name and grade again."
            )


def _claim_to_id(one: Graded) -> int:
    """2 if the id is a word of the student's name, 1 if only of the notebook's path, else 0."""
    word = re.compile(rf"(?<![^\W_]){re.escape(one.marks.student_id)}(?![^\W_])")
    if word.search(canonical(f"{one.submission.student}/{one.submission.owner}")):
        return 2
    path = one.submission.origin / one.submission.name_of(one.notebook)
    return 1 if word.search(canonical(without_course_names(path.as_posix()))) else 0


def _best_versions(results: list[Graded]) -> list[Graded]:
    """Names and file times cannot tell a draft from the finished work, so the best one counts."""
    groups: dict[tuple[Submission, Assignment | None], list[Graded]] = {}
    for each in results:
        groups.setdefault((each.submission, each.notebook.assignment), []).append(each)
    kept = []
    for (submission, _), versions in groups.items():
        versions.sort(
            key=lambda each: (-each.marks.points, each.count("blank"), each.count("error"))
        )
        best, *others = versions
        if others:
            listed = ", ".join(
                f"{submission.name_of(each.notebook)} ({each.marks.points} right)"
                for each in others
            )
            best.notes.append(f"Graded {submission.name_of(best.notebook)} and not {listed}.")
        kept.append(best)
    return kept
