"""``significance plan``."""

import argparse
import textwrap
from dataclasses import fields
from typing import Any

from .._analysis.sizing import Expected, size_plan
from .._results.forms import WIDTH
from .._results.plan import CORRECTIONS, STOPPING, Gate, Plan
from .._words import counted
from ..runs._audit import Audits, read_audits
from ..runs._load import load_pair
from ..runs._meanings import direction_of
from ..runs._scores import Scores, line_up
from ..runs._select import Reading
from ._options import add_comparison, add_reading, analysis_options, reading_options
from ._terminal import show, tell


def add_plan(commands: Any) -> None:
    parser = commands.add_parser(
        "plan",
        help="size a comparison and write its plan",
        description="Size a comparison and write its plan as TOML. Give --pilot to measure "
        "how the scores vary, or --fix-rate and --break-rate for pass/fail scores, or --between "
        "for others, or just --items.",
        allow_abbrev=False,
    )
    parser.set_defaults(run=_run_plan)
    add_comparison(parser)
    add = parser.add_argument_group("how many items").add_argument
    add("--pilot", nargs="+", metavar="FILE", help="the OLD and NEW runs of a pilot, or one table")
    add("--fix-rate", type=float, metavar="SHARE", help="share of items the candidate will fix")
    add("--break-rate", type=float, metavar="SHARE", help="share of items it will break")
    add("--difference", type=float, metavar="GAIN", help="the gain to plan for")
    add("--between", type=float, metavar="VARIANCE", help="of the difference, between items")
    add("--within", type=float, metavar="VARIANCE", help="between rollouts")
    add("--design-effect", type=float, metavar="FACTOR", help="by which clusters add variance")
    add("--cluster-size", type=float, metavar="N", help="items in a cluster (default: the pilot's)")
    add("--repeats", type=int, metavar="K", help="rollouts of an item (default: the pilot's, or 1)")
    add("--pilot-audit", metavar="FILE", help="true scores for some of the pilot's answers")
    add("--labels", type=int, metavar="N", help="the items that you will audit")
    add("--power", type=float, default=0.8, help="the chance of success wanted (default 0.8)")
    add("--items", type=int, metavar="N", help="fix the number of items instead")
    add_reading(parser)
    add = parser.add_argument
    add("--estimand", metavar="TEXT", help="in words, what the comparison estimates")
    add(
        "--gate",
        action="append",
        metavar="KEY=VALUE,...",
        help="add a gate, such as metric=cost,margin=0.01 or slice=topic:law,margin=0.05 or "
        "must=improve; may be repeated",
    )
    add("--correction", choices=CORRECTIONS, help="for several gates (default holm)")
    add("--stopping", choices=STOPPING, help="analyse once, or as you go (default fixed)")
    add("--audit", action="store_true", help="the scores come from a judge, to be audited")
    add("--output", metavar="FILE", help="write the plan here instead of printing it")


def _run_plan(args: argparse.Namespace) -> int:
    same = "baseline candidate estimand score filter margin repeats audit stopping correction"
    given = {name: getattr(args, name) for name in same.split()} | analysis_options(args)
    given["cluster"] = given.pop("clusters")
    if (lower_is_better := given.pop("lower_is_better")) is not None:
        given["direction"] = "lower" if lower_is_better else "higher"
    gates = [_gate(spec) for spec in args.gate or ()]
    plan = Plan(
        items=1 if args.items is None else args.items,
        gates=tuple(gate for gate, _ in gates),
        **{name: value for name, value in given.items() if value is not None},
    )
    args.differences = {gate.name: gain for gate, gain in gates if gain is not None}
    expected = Expected(**{field.name: getattr(args, field.name) for field in fields(Expected)})
    sized = size_plan(plan, expected, _pilot(args))
    plan = sized.plan
    for gate in plan.gates:
        metric = gate.metric or plan.score
        if metric and gate.direction_assumed and direction_of(metric) is None:
            tell(
                f"Gate {gate.name!r}: the name {metric!r} does not say which "
                "way is better, so higher is assumed. If lower is, change the plan's direction."
            )
    findings = "\n".join(
        textwrap.fill(text, WIDTH, subsequent_indent="  ") for text in sized.findings
    )
    if args.output is None:
        show(str(plan), encoding="utf-8")
        tell(findings)
    else:
        plan.save(args.output)
        size = counted(plan.items, "item")
        power = f", with power {min(plan.power, 0.99):.0%}" if plan.power and sized.complete else ""
        show(f"Planned {size}{power}. Commit {args.output} before the runs.\n")
        show(f"{findings}\n")
    for warning in sized.warnings:
        tell(textwrap.fill(f"Warning: {warning}", WIDTH, subsequent_indent="  "))
    return 0


def _pilot(args: argparse.Namespace) -> tuple[Scores, Audits] | None:
    if args.labels is not None and args.pilot_audit is None:
        raise ValueError("--labels goes with --pilot-audit, which shows how the judge errs")
    if args.pilot is None:
        if args.pilot_audit or args.id or args.repeat or args.missing_value:
            raise ValueError(
                "--pilot-audit, --id, --repeat and --missing-value go with --pilot; the number of "
                "rollouts is --repeats"
            )
        return None
    if len(args.pilot) > 2:
        raise ValueError(f"--pilot takes two runs, or one table; got {len(args.pilot)} files")
    # The plan names the real runs, and a pilot's may go by other names.
    planned = args.baseline, args.candidate
    runs = load_pair(args.pilot, Reading(**reading_options(args)), planned=planned)
    scores = line_up(runs)
    return scores, read_audits(args.pilot_audit, scores)


def _gate(spec: str) -> tuple[Gate, float | None]:
    """The gate, and the gain expected on it."""
    keys: dict[str, Any] = {}
    try:
        for part in spec.split(","):
            key, _, value = map(str.strip, part.partition("="))
            if not value:
                raise ValueError(f"{part!r} is not KEY=VALUE")
            if key == "slice" and ":" in value:
                column, _, label = value.partition(":")
                keys.setdefault(key, {})[column] = label
            elif key == "range":
                keys["score_range"] = tuple(_number(key, end) for end in value.split(":"))
            elif key in ("margin", "relative_margin", "difference"):
                keys[key] = _number(key, value)
            elif key == "audit" and value in ("true", "false"):
                keys[key] = value == "true"
            elif key in ("name", "metric", "must", "direction", "method", "statistic"):
                keys[key] = value
            else:
                raise ValueError(
                    "the keys are name, metric, must, margin, relative_margin, direction, "
                    "method, statistic, difference, audit=true, "
                    "slice=COLUMN:VALUE and range=LOW:HIGH"
                )
        gain = keys.pop("difference", None)
        return Gate(**keys), gain
    except ValueError as error:
        raise ValueError(f"--gate {spec!r}: {error}") from None


def _number(key: str, text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise ValueError(f"{key} must be a plain number (write 10% as 0.1), not {text!r}") from None
