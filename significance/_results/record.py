"""What a comparison holds, which is also what its record stores."""

from dataclasses import dataclass

from .._methods import checks
from .._methods.results import Interval
from .._methods.table import PairedTable
from ..runs._data import Input
from ..runs._meanings import as_gains
from .forms import Shown
from .plan import Plan

RECORD_FORMAT = 1
REQUIREMENTS = ("better", "no_worse")


@dataclass(frozen=True)
class Bounds:
    low: float
    high: float


@dataclass(frozen=True)
class Slice:
    column: str
    value: str
    items: int
    missing: int
    difference: Interval | None
    pvalue: float | None
    adjusted_pvalue: float | None
    verdict: str
    baseline: Interval | None = None
    candidate: Interval | None = None


@dataclass(frozen=True)
class Audit:
    """A judge against one system's labels. The counts, rates and kappa are for pass/fail."""

    judged: float
    true_positives: int | None = None
    false_negatives: int | None = None
    false_positives: int | None = None
    true_negatives: int | None = None
    tpr: Interval | None = None
    fpr: Interval | None = None
    # Records of release 0.1 lack the rest.
    labels: int | None = None
    excess: float | None = None
    kappa: float | None = None
    correlation: float | None = None


@dataclass(frozen=True)
class Preference:
    """From the candidate's side. The counts are of votes, and the rates are over questions."""

    win_rate: Interval
    wins: int
    ties: int
    losses: int
    shown_first: float | None
    shown_second: float | None


@dataclass(frozen=True)
class GateResult:
    name: str
    status: str
    reason: str
    metric: str
    direction: str
    margin: float | None
    pass_fail: bool
    items: int
    missing: int
    method: str | None = None
    pvalue: float | None = None
    difference: Interval | None = None
    adjusted_interval: Interval | None = None
    missing_interval: Bounds | None = None
    audit: dict[str, Audit] | None = None
    statistic: str = "mean"
    relative_margin: float | None = None
    baseline: Interval | None = None
    candidate: Interval | None = None
    worst_case: Bounds | None = None
    missing_ids: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True, repr=False)
class Record(Shown):
    """The fields of a `Comparison`, which explains them."""

    format: int = RECORD_FORMAT
    verdict: str
    summary: str
    advice: tuple[str, ...]
    warnings: tuple[str, ...]
    names: dict[str, str]
    score: str
    statistic: str = "mean"
    average_over: str | None = None
    weights: dict[str, float] | None = None
    direction: str
    score_range: tuple[float, float] | None
    pass_fail: bool
    margin: float | None
    method: str
    items: int
    rollouts: dict[str, int]
    cluster: str | None
    clusters: int | None
    baseline: Interval
    candidate: Interval
    difference: Interval
    pvalue: float
    worst_case: Bounds | None = None
    table: PairedTable | None
    preference: Preference | None = None
    items_to_settle: int | None
    missing: int
    missing_rollouts: int
    missing_policy: str
    missing_bounds: Bounds | None
    missing_interval: Bounds | None
    slices: tuple[Slice, ...]
    audit: dict[str, Audit] | None
    decision: str | None = None
    gates: tuple[GateResult, ...] = ()
    departures: tuple[str, ...] = ()
    obstacles: tuple[str, ...] = ()
    plan: Plan | None = None
    plan_sha256: str | None = None
    plan_text: str | None = None
    note: str | None = None
    inputs: dict[str, Input]
    versions: dict[str, str]
    seed: int | None
    created: str | None = None
    broken_ids: tuple[str, ...]
    fixed_ids: tuple[str, ...]
    missing_ids: tuple[str, ...]


def shows_rates(result: Record) -> bool:
    """Whether the scores are shown in per cent, and their difference in points."""
    return result.pass_fail or result.preference is not None


def status_under(result: Record, required: str | None) -> str:
    """Pass, fail or undecided, by the plan's gates and the required verdict together."""
    statuses = {result.decision or "pass"}
    if required is not None:
        checks.choice("require", required, REQUIREMENTS)
        interval = result.missing_interval or result.difference
        behind = as_gains(result.direction, interval.low, interval.high)[1] < 0
        if result.obstacles or result.verdict == "inconclusive":
            statuses.add("undecided")
        elif result.verdict not in ("better", required):
            statuses.add("fail" if behind else "undecided")
    return worst_status(statuses)


def worst_status(statuses: set[str]) -> str:
    return next(status for status in ("fail", "undecided", "pass") if status in statuses)
