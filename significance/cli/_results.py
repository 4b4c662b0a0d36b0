"""The commands that give a result: ``compare``, ``describe`` and ``rank``."""

import argparse
from typing import Any

from .._api import compare, describe, rank
from .._results.comparison import refuse_earlier_record
from .._results.forms import as_json, as_text
from .._results.record import REQUIREMENTS, requiring
from ..runs._load import load_run
from ._options import (
    add_analysis,
    add_by,
    add_comparison,
    add_format,
    add_reading,
    add_seed,
    analysis_options,
    reading_options,
)
from ._terminal import progress_line, show, tell

EXIT_CODES = {"pass": 0, "fail": 1, "undecided": 3}


def add_compare(commands: Any) -> None:
    parser = commands.add_parser(
        "compare",
        help="compare two runs on the same items",
        description="Compare two runs on the same items. Give two files or folders, or one "
        "file with --baseline and --candidate.",
        epilog="Exits 0 with a result and 2 on bad input; with --plan or --require, 1 on a "
        "failure and 3 if undecided.",
        allow_abbrev=False,
    )
    parser.set_defaults(run=_run_compare)
    add = parser.add_argument
    add("old", metavar="OLD", help="the baseline's results, or both systems'")
    add("new", metavar="NEW", nargs="?", help="the candidate's results")
    add_comparison(parser)
    add_reading(parser)
    add_by(parser)
    add("--audit", metavar="FILE", help="a table of item, system, truth and optionally metric")
    add("--plan", metavar="FILE", help="judge this plan's gates")
    add("--require", choices=REQUIREMENTS, help="exit 0 only on this verdict or a better one")
    add("--record", metavar="DIR", help="write the record here, as JSON, Markdown and HTML")
    add("--note", metavar="TEXT", help="kept in the record")
    add_seed(parser)
    add("--json", action="store_true", help="print JSON instead of text")


def _run_compare(args: argparse.Namespace) -> int:
    if args.record is not None:
        refuse_earlier_record(args.record)
    with progress_line():
        same = "baseline", "candidate", "by", "margin", "seed", "audit", "plan", "note"
        options = {name: getattr(args, name) for name in same}
        result = compare(
            args.old, args.new, **options, **analysis_options(args), **reading_options(args)
        )
    if args.require:
        result = requiring(result, args.require)
    if args.record is not None:
        result.save(args.record)
    show(as_json(result) if args.json else f"{result}\n")
    if args.record is not None:
        tell(f"The record is in {args.record}")
    return EXIT_CODES[result.decision or "pass"]


def add_describe(commands: Any) -> None:
    parser = commands.add_parser(
        "describe",
        help="give one run's score with an interval",
        description="Give one run's score with an interval, by the same rules as compare.",
        allow_abbrev=False,
    )
    parser.set_defaults(run=_run_describe, top=None)
    add = parser.add_argument
    add("file", metavar="RUN", help="the run's results")
    add("--system", metavar="NAME", help="the system to read, if the file holds several")
    add_analysis(parser)
    add_reading(parser)
    add_by(parser)
    add("--audit", metavar="FILE", help="a table of item and truth")
    add_seed(parser)
    _add_output(parser)


def _run_describe(args: argparse.Namespace) -> int:
    with progress_line():
        run = load_run(args.file, system=args.system, **reading_options(args))
        result = describe(
            run, by=args.by, audit=args.audit, seed=args.seed, **analysis_options(args)
        )
    return _show_as(result, args)


def add_rank(commands: Any) -> None:
    parser = commands.add_parser(
        "rank",
        help="rank many systems, with a range for each rank",
        description="Rank many systems, with a range for each rank. Give a file for each system, "
        "one long or wide table, or tables of preferences.",
        allow_abbrev=False,
    )
    parser.set_defaults(run=_run_rank)
    add = parser.add_argument
    add("files", metavar="FILE", nargs="+", help="results of one system or several")
    add("--baseline", metavar="NAME", help="also compare every other system with this one")
    add("--exclude", metavar="NAME", action="append", help="leave this system out; may be repeated")
    add_analysis(parser)
    add_reading(parser)
    add_seed(parser)
    add("--top", type=int, metavar="N", help="show the first N systems, ranked among all")
    _add_output(parser)


def _run_rank(args: argparse.Namespace) -> int:
    with progress_line():
        result = rank(
            args.files,
            baseline=args.baseline,
            exclude=args.exclude or (),
            seed=args.seed,
            **analysis_options(args),
            **reading_options(args),
        )
    return _show_as(result, args)


def _add_output(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--label", metavar="TEXT", help="what the figure and table call the score")
    add_format(parser)


def _show_as(result: Any, args: argparse.Namespace) -> int:
    shown = {} if args.top is None else {"top": args.top}
    if args.format not in ("csv", "json"):
        shown["label"] = args.label
    if args.format == "text":
        show(as_text(result._blocks(**shown)) + "\n")
    else:
        show(getattr(result, f"to_{args.format}")(**shown), encoding="utf-8")
    if args.format in ("latex", "csv", "svg"):
        # These go to a file, where a warning would not be seen.
        for warning in result.warnings:
            tell(f"Warning: {warning}")
    return 0
