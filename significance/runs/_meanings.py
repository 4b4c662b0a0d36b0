"""What a metric's name says: which way is better, and whether it is a count or an expense."""

import re
from itertools import pairwise
from typing import Literal

from ._names import SCORE, keys, words

Direction = Literal["higher", "lower"]

_EXPENSE = re.compile(r"(?<![a-z])(cost|price|latency|duration|time|seconds|tokens)(?![a-z])")
_SPEED = re.compile(r"(per[ _-]?|/ ?)(s|sec|second|min|minute)(?![a-z])")

# Things of which more is better, or worse.
_GOOD = keys(
    "good ok right rating accepted accuracy accurate acc pass passed passes correct correctness "
    "success successful succeeded resolved solved reward win wins precision recall f1 bertscore "
    "auc auroc match em bleu rouge chrf ndcg mrr quality throughput speed speedup tps uptime valid "
    "safe safety helpful helpfulness harmless harmlessness faithful faithfulness relevance "
    "relevancy fluency coherence satisfaction overlap similarity coverage agreement"
)
_COSTS = keys("cost price spend spent latency delay ttft ttfb tpot")
_BAD = _COSTS | keys(
    "bad broken flagged timed exception lost rejected error errored err fail failed failure wrong "
    "incorrect invalid mistake defect bug loss wer cer ter mse rmse mae brier ece nll perplexity "
    "ppl regret penalty hallucination hallucinated toxic toxicity harm harmful harmfulness unsafe "
    "bias violation timeout crash crashed retry retries leak leaked jailbreak jailbroken"
)
# Spent when they stand alone, as in total_time, but not in on_time or tokens_per_second.
_RESOURCES = keys(
    "time runtime walltime wallclock clock duration elapsed ms millisecond sec second minute hour "
    "token usd dollar memory"
)
COUNTS = keys(
    "count num number n len length size step turn call attempt retry retries token word char "
    "character line"
)
_KNOWN = _GOOD | _BAD | _RESOURCES | COUNTS | SCORE
_WITHOUT = keys("no non not without")
# These turn a word round or leave it be, and the name does not show which.
_UNCLEAR = keys(
    "under within below above over saved saving reduction improvement gain avoided avoidance "
    "detected detection caught fixed recovered recovery resistance efficiency left remaining found "
    "blocked prevented handled handling localization fix fixes drop decrease gap diff std variance "
    "neg negative inverse false attack refusal refused robustness defense defence mitigated check "
    "compliance met sla slo"
)
# These say how a thing was counted or summed up, so the thing measured is the word before them.
_TALLIES = COUNTS | keys(
    "total sum mean avg average median min max peak p rate ratio fraction proportion percentage "
    "frequency probability severity use used usage taken spent s kb mb gb bytes per to in of out"
)


def _singular(name: str) -> list[str]:
    """The words, with 'errors' as 'error' and 'unsuccessful' as 'not successful'."""
    said = []
    for word in words(name):
        stem = re.sub("^(un|in|ir|mis)", "", word)
        if word not in _KNOWN and len(stem) > 3 and stem in _GOOD | _BAD:
            said += ["not", stem]
        else:
            said.append(word[:-1] if word.endswith("s") and word[:-1] in _KNOWN else word)
    return said


def _measured(name: str) -> list[str]:
    """The words, less a resource that only qualifies the next: 'token_overlap' is an overlap."""
    written = words(name)
    qualifiers = {
        word
        for word, after in pairwise(written)
        if word in ("time", "token", "memory", "second") and after not in _TALLIES
    }
    return [word for word in _singular(name) if word not in qualifiers]


def is_qualified(name: str) -> bool:
    return _measured(name) != _singular(name)


def could_go_either_way(name: str) -> bool:
    """Whether a name holds something of which less is better, and may measure something else.

    >>> [could_go_either_way(name) for name in ("time_sense", "error_awareness", "error_rate")]
    [True, True, False]
    """
    said = _singular(name)
    if set(said).isdisjoint(_BAD | _RESOURCES) or not set(said).isdisjoint(_GOOD | _UNCLEAR):
        return False
    if direction_of(name) is None:
        return "on" not in said
    quality = re.search("(ness|ity|nc[ey]|[st]ion|ment|ings?)$", said[-1])
    return bool(quality) and said[-1] not in _KNOWN | _TALLIES and "per" not in said


def meaning(name: str) -> frozenset[str]:
    """The words of a name that say what is measured."""
    return _KNOWN.intersection(_singular(name))


def is_expense(name: str) -> bool:
    """Whether the name is that of a cost or a duration, of which less is better."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()
    return bool(_EXPENSE.search(spaced)) and not _SPEED.search(spaced)


def is_count(name: str) -> bool:
    """Whether the name is that of an amount used or produced, rather than of an outcome."""
    said, direction = set(_measured(name)), direction_of(name)
    if said & _RESOURCES or is_expense(name):
        return direction == "lower" or "per" in said
    return bool(said & COUNTS) and direction != "higher"


def is_quantity(name: str) -> bool:
    """Whether the name is that of an amount with units, such as a time, rather than of a share."""
    return direction_of(name) is not None and not (_RESOURCES | _COSTS).isdisjoint(_measured(name))


def direction_of(name: str) -> Direction | None:
    """Which way a metric of this name is better, or None if its words do not settle that.

    >>> [direction_of(name) for name in ("error_rate", "error_free", "tokens_per_second", "length")]
    ['lower', 'higher', 'higher', None]
    """
    said = _measured(name)
    per = said.index("per") if "per" in said else len(said)
    what, unit = said[:per], set(said[per + 1 :])
    if _UNCLEAR.intersection(what) or re.search(r"\b(on|in) time\b", " ".join(what)):
        return None
    # So much per second is a speed, unless it is something bad, or itself a price or a time.
    per_time = not unit.isdisjoint(_RESOURCES - {"token"} | {"s", "min"})
    spent = _RESOURCES - {"token"} if per_time else _RESOURCES
    higher = set()
    for before, word, after in zip(["", *what], what, [*what[1:], ""], strict=False):
        if word in _GOOD | _BAD | spent:
            negated = before in _WITHOUT or after == "free"
            higher.add((word in _GOOD) != negated)
    if not higher and (per_time or (meaning(name) and meaning(name) <= SCORE)):
        return "higher"
    if len(higher) != 1:
        return None
    return "higher" if higher.pop() else "lower"


def sign_of(direction: str) -> int:
    """What to multiply a difference by to make it a gain."""
    return -1 if direction == "lower" else 1


def as_gains(direction: str, low: float, high: float) -> tuple[float, float]:
    """An interval's ends as the least and the greatest gain."""
    return (-high, -low) if direction == "lower" else (low, high)
