"""Options that several commands take."""

import argparse
from typing import Any

from .._methods.default import METHODS
from .._results.plan import MISSING

_FORMATS = "text", "markdown", "latex", "csv", "json", "html", "svg"


def add_comparison(parser: argparse.ArgumentParser) -> None:
    """What `compare` and `plan` have in common."""
    add = parser.add_argument_group("what to compare").add_argument
    add("--baseline", metavar="NAME", help="the system in use")
    add("--candidate", metavar="NAME", help="the system that would replace it")
    add("--margin", type=float, metavar="LOSS", help="the loss to rule out; 2 points is 0.02")
    add_analysis(parser)


def add_analysis(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("how to analyse the scores")
    add = group.add_argument
    add("--score", metavar="COLUMN", help="the column, metric or scorer to use")
    add("--filter", metavar="NAME", help="the lm-eval filter to read")
    add("--cluster", metavar="COLUMN", help="the column that groups related items")
    add("--statistic", metavar="S", help="mean (default), median, p95 and so on, pass@K or pass^K")
    add("--average-over", metavar="COLUMN", help="take the mean of these groups' means")
    add("--weights", type=_weights, metavar="GROUP=W,...", help="for them; by default equal")
    add("--method", choices=METHODS, help="for graded scores (default auto)")
    add("--range", type=float, nargs=2, metavar=("LOW", "HIGH"), help="the possible scores")
    add("--confidence", type=float, metavar="LEVEL", help="of the intervals (default 0.95)")
    add("--missing", choices=MISSING, help="how missing scores count (default bounds)")
    add = group.add_mutually_exclusive_group().add_argument
    add("--lower-is-better", action="store_true", default=None, help="as for cost or latency")
    add(
        "--higher-is-better",
        action="store_false",
        default=None,
        dest="lower_is_better",
        help="whatever the log or the metric's name suggests",
    )


def analysis_options(args: argparse.Namespace) -> dict[str, Any]:
    """The Python arguments for `add_analysis`'s flags, but for the two that choose what to read."""
    return {
        "clusters": args.cluster,
        "statistic": args.statistic,
        "average_over": args.average_over,
        "weights": args.weights,
        "method": args.method,
        "score_range": args.range,
        "confidence_level": args.confidence,
        "missing": args.missing,
        "lower_is_better": args.lower_is_better,
    }


def add_by(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--by", metavar="COLUMN", action="append", help="slice by this column; may be repeated"
    )


def add_seed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, help="for the resampling behind a quantile (default 0)")


def add_reading(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("how to read the files").add_argument
    add("--id", metavar="COLUMN", help="the column that names the item; A,B joins two")
    add("--repeat", metavar="COLUMN", help="the column that numbers an item's rollouts")
    add("--missing-value", metavar="X", action="append", help="a code that means no score, as -1")


def reading_options(args: argparse.Namespace) -> dict[str, Any]:
    same = "id", "score", "filter", "repeat"
    return {name: getattr(args, name) for name in same} | {"missing_values": args.missing_value}


def add_format(parser: argparse.ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    add("--format", choices=_FORMATS, default="text", help="what to print (default text)")
    add("--json", action="store_const", const="json", dest="format", help="as --format json")


def _weights(text: str) -> dict[str, float]:
    try:
        pairs = [part.rsplit("=", 1) for part in text.split(",")]
        return {group.strip(): float(weight) for group, weight in pairs}
    except ValueError:
        raise argparse.ArgumentTypeError(f"write them as law=2,maths=1, not {text!r}") from None
