"""The ``counts`` command: an answer from two totals, or from the items fixed and broken."""

import argparse
import re
from dataclasses import dataclass
from typing import Any

from .._analysis.cautions import level_doubts
from .._methods import checks
from .._methods.intervals import difference_interval
from .._methods.mcnemar import mcnemar
from .._methods.results import Interval, format_pvalue
from .._methods.table import PairedTable, unpaired_test
from .._results.blocks import Block, Lead, Units, percent, warning_notes
from .._results.forms import Shown, as_json
from .._words import counted
from ._terminal import show

_WHOLE = r"\s*(\d{1,12}|\d{1,3}(?:,\d{3}){1,3})\s*"


@dataclass(frozen=True, repr=False)
class _Answer(Shown):
    difference: Interval
    pvalue: float
    method: str
    advice: tuple[str, ...]
    warnings: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        return {"verdict": self.verdict} | super().to_dict()

    @property
    def verdict(self) -> str:
        if 0 in self.difference:
            return "inconclusive"
        return "better" if self.difference.low > 0 else "worse"

    def _blocks(self) -> list[Block]:
        gap, units = self.difference, Units.to_show(self.difference, points=True)
        claim = "could be better or worse" if 0 in gap else f"is {self.verdict}"
        summary = (
            f"{self.verdict.title()}: the candidate {claim} than the baseline. The difference is "
            f"{units.change(gap.estimate)} points ({percent(gap.confidence_level)} interval "
            f"{units.span(gap.low, gap.high)}), {format_pvalue(self.pvalue)}."
        )
        notes = warning_notes(self.warnings)
        return [Lead(summary), *notes, *self.advice, f"Method: {self.method}."]


def add_counts(commands: Any) -> None:
    parser = commands.add_parser(
        "counts",
        help="compare two pass rates from their counts alone",
        description="Compare two pass rates from their counts alone. Give two totals on different "
        "items, as in 48/80 56/70, or for the same items --items, --fixed and --broken.",
        allow_abbrev=False,
    )
    parser.set_defaults(run=_run)
    add = parser.add_argument
    add("totals", metavar="PASSES/ITEMS", nargs="*", help="the baseline's, then the candidate's")
    add("--items", type=int, metavar="N", help="the items that both systems ran")
    add("--fixed", type=int, metavar="F", help="of those, how many only the candidate passed")
    add("--broken", type=int, metavar="B", help="and how many only the baseline passed")
    add("--confidence", type=float, default=0.95, metavar="LEVEL", help="(default 0.95)")
    add("--json", action="store_true", help="print JSON instead of text")


def _run(args: argparse.Namespace) -> int:
    level = checks.level("--confidence", args.confidence)
    paired = [n for n in (args.items, args.fixed, args.broken) if n is not None]
    if len(args.totals) == 2 and not paired:
        answer = _from_totals(*_total(args.totals[0]), *_total(args.totals[1]), level)
    elif len(paired) == 3 and not args.totals:
        answer = _from_changes(args.items, args.fixed, args.broken, level)
    else:
        raise ValueError(
            "give either two totals, as in 48/80 56/70, or all of --items, --fixed and --broken"
        )
    show(as_json(answer) if args.json else f"{answer}\n")
    return 0


def _total(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(f"{_WHOLE}/{_WHOLE}", text)):
        raise ValueError(
            f"{text!r} is not a total. Write passes/items in whole numbers: 60% of 80 is 48/80"
        )
    passes, items = (int(part.replace(",", "")) for part in match.groups())
    if passes > items or items == 0:
        fault = "more passes than items" if items else "no items"
        raise ValueError(f"{text} has {fault}. Write passes/items, as in 48/80")
    return passes, items


def _from_totals(old: int, old_n: int, new: int, new_n: int, level: float) -> _Answer:
    found = unpaired_test(old, old_n, new, new_n, confidence_level=level)
    warnings, passes, items = level_doubts(level), old + new, old_n + new_n
    # Cochran's rule: every cell should expect five items if the systems are equal.
    if min(passes, items - passes) * min(old_n, new_n) < 5 * items:
        warnings.append(
            "With so few passes or fails the test is rough, and a narrow win may well be chance."
        )
    method = (
        f"the two-proportion z-test with Mee's score interval, on {old:,} of {old_n:,} "
        f"({old / old_n:.1%}) against {new:,} of {new_n:,} ({new / new_n:.1%}) independent items"
    )
    shared = min(old_n, new_n)
    advice = _with_pairing(round(shared * old / old_n), round(shared * new / new_n), shared)
    return _Answer(found.difference.interval, found.pvalue, method, (advice,), tuple(warnings))


def _with_pairing(old: int, new: int, items: int) -> str:
    """Two totals on the same items settle their table, but for how many items changed."""
    lead, most = abs(new - old), min(old + new, 2 * items - old - new)
    tables = (_table(items, (n + lead) // 2, (n - lead) // 2) for n in (lead, most))
    best, worst = (format_pvalue(mcnemar(table).pvalue) for table in tables)
    outcome = f"anything from {best} if few items changed to {worst} if many did"
    return (
        "Pairing removes the luck of which items each system drew, and usually narrows the "
        f"interval. On the same {counted(items, 'item')}, these rates would give "
        f"{best if best == worst else outcome}. If the runs did share their items, use compare, "
        "or give --items, --fixed and --broken."
    )


def _from_changes(items: int, fixed: int, broken: int, level: float) -> _Answer:
    checks.count("--items", items, least=1)
    if checks.count("--fixed", fixed) + checks.count("--broken", broken) > items:
        raise ValueError(
            f"{fixed:,} fixed and {broken:,} broken make {fixed + broken:,}, which is more than "
            f"the {counted(items, 'item')}"
        )
    table = _table(items, fixed, broken)
    gap = difference_interval(table, confidence_level=level)
    method = (
        f"McNemar's exact test, on {counted(items, 'paired item')} with {fixed:,} fixed and "
        f"{broken:,} broken"
    )
    return _Answer(gap, mcnemar(table).pvalue, method, (), tuple(level_doubts(level)))


def _table(items: int, fixed: int, broken: int) -> PairedTable:
    """How the unchanged items split between passes and fails makes no difference."""
    return PairedTable(both=items - fixed - broken, fixed=fixed, broken=broken, neither=0)
