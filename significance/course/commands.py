"""The course's subcommands. Each imports what it needs only when it runs."""

import argparse
import math
from importlib.util import find_spec
from pathlib import Path


def add_course_commands(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    """Add the course's subcommands to the command line."""
    start = subparsers.add_parser(
        "start",
        help="make your own copy of the course",
        description="Copy the notebooks, data and manual into a folder. Running it again "
        "adds what is missing, updates what you have not changed, and keeps what you have.",
        allow_abbrev=False,
    )
    start.set_defaults(run=_run_start)
    start.add_argument("folder", metavar="DIR", type=Path, help="where to put the course")

    grade = subparsers.add_parser(
        "grade",
        help="mark students' notebooks",
        description="Run each submission in a fresh kernel and mark its answers.",
        epilog="This runs the students' code with your permissions. docs/grading.md, in your "
        "copy of the course, says how to isolate it.",
        allow_abbrev=False,
    )
    grade.set_defaults(run=_run_grade)
    add = grade.add_argument
    add("paths", metavar="PATH", nargs="+", help="a student's notebook or folder, or a zip")
    add("--csv", metavar="FILE", type=Path, required=True, help="write the marks here")
    add("--gradebook", metavar="FILE", type=Path, help="add each student's marks to this")
    add("--key", metavar="TERM", help="the term key that homework must have used")
    add("--solutions", metavar="DIR", type=Path, help="the folder of homework solutions")
    add("--timeout", metavar="SECONDS", type=float, default=30, help="for each cell (default 30)")


def _run_start(args: argparse.Namespace) -> int:
    from ._start import start

    print(*start(args.folder.expanduser()), sep="\n")
    return 0


def _run_grade(args: argparse.Namespace) -> int:
    from ._start import INSTALL

    if not 0 < args.timeout < math.inf:
        raise ValueError(f"--timeout must be a positive number of seconds, not {args.timeout:g}")
    if args.key is not None and not args.key.strip():
        raise ValueError("--key is empty")
    if args.solutions is not None and not args.solutions.is_dir():
        raise ValueError(f"--solutions: there is no folder {args.solutions}")
    if not all(map(find_spec, ["ipykernel", "jupyter_client"])):
        raise ValueError(f"grading needs Jupyter: {INSTALL}")
    from .grading import grade

    grade(
        args.paths,
        args.csv,
        gradebook=args.gradebook,
        key=args.key,
        solutions=args.solutions,
        seconds=args.timeout,
    )
    return 0
