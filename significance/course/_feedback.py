"""Hold answers against an exercise's solution and its known mistakes."""

import contextlib
import io
import math
import re
import tomllib
import unicodedata
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from .._methods.results import Result
from ._answers import NOTHING, Answers, collect, is_blank
from ._exercise import FOLDER, Exercise

PERCENT = "That is 100 times too large. Give a proportion, such as 0.25, not a percentage."
_IMPORTS = "import numpy as np\nimport significance as sig\nfrom significance import course"
_HEADLINES = {
    "correct": "✓ Right",
    "wrong": "✗ Wrong",
    "error": "✗ Wrong",
    "unclear": "? Not understood",
    "blank": "○ Not yet attempted",
    "answered": "● Answered",
    "unready": "! Not ready to hand in",
}
_solved: dict[str, Answers] = {}
ARTICLES = ("a", "an", "the")


@dataclass(frozen=True, repr=False)
class Feedback(Result):
    """What `check` found: ``status`` is "correct", "wrong", "blank" or "error", or "unclear" for
    an answer that must be given again.

    Homework is not marked in the notebook, so an answer of the right shape is "answered", or
    "unready" if something else would keep the grader from marking it.
    """

    exercise: str
    status: str
    message: str = ""

    def __str__(self) -> str:
        what = f"exercise {self.exercise}"
        if re.fullmatch(r"H\d+", self.exercise):
            what = f"homework {self.exercise[1:]}"
        return f"{_HEADLINES[self.status]} ({what}). {self.message}".strip()


def answers_of(exercise: Exercise, code: str, given: Mapping[str, Any] | None = None) -> Answers:
    """Run a solution, right or wrong, with any ``given`` variables defined."""
    if given:
        return _run(exercise, code, given)
    # A chapter's solutions always give the same results, and some of them fit a model.
    key = repr([code, exercise.names, exercise.calls])
    if key not in _solved:
        _solved[key] = _run(exercise, code, {})
    return deepcopy(_solved[key])


def _run(exercise: Exercise, code: str, given: Mapping[str, Any]) -> Answers:
    scope = dict(given)
    with contextlib.redirect_stdout(io.StringIO()):
        exec(_IMPORTS, scope)
        exec(code, scope)
    return collect(exercise.names, exercise.calls, scope)


def assess(
    exercise: Exercise, answers: Answers, given: Mapping[str, Any] | None = None
) -> Feedback:
    feedback = _assess_by_solution(exercise, answers, given)
    if feedback.status != "wrong":
        return feedback
    for code in exercise.alternatives:
        amended = replace(exercise, solution=f"{exercise.solution}\n{code}", mistakes=[])
        if _assess_by_solution(amended, answers, given).status == "correct":
            return Feedback(exercise.id, "correct")
    return feedback


def _assess_by_solution(
    exercise: Exercise, answers: Answers, given: Mapping[str, Any] | None
) -> Feedback:
    if all(is_blank(answers[name]) for name in exercise.names):
        return Feedback(exercise.id, "blank")
    answers = with_choices(exercise, answers)
    expected = answers_of(exercise, exercise.solution, given)
    for name in exercise.names:
        if is_blank(answers[name]):
            return Feedback(exercise.id, "wrong", f"{name} has no answer yet.")
        pairs = list(zip(answers[name], expected[name], strict=True))
        wrong = [i for i, pair in enumerate(pairs) if not same(*pair, exercise.tolerance_of(name))]
        if not wrong:
            continue
        returned = [i for i in wrong if not isinstance(answers[name][i], dict)]
        if returned and (message := _known_mistake(exercise, name, answers, expected, given)):
            return Feedback(exercise.id, "wrong", message)
        got, want = pairs[wrong[0]]
        return unreadable(exercise, name, wrong[0], got) or Feedback(
            exercise.id, "wrong", describe_miss(exercise, name, wrong[0], got, want)
        )
    return Feedback(exercise.id, "correct")


def unreadable(exercise: Exercise, name: str, index: int, got: Any) -> Feedback | None:
    """The feedback on a result that cannot be held against any answer."""
    call = call_text(exercise, name, index)
    if isinstance(got, dict):
        message = f"{call} raised {got['raised']}"
        if got["raised"].startswith("NameError"):
            message += ". If the lesson defines that name, run the cells above this one first."
        return Feedback(exercise.id, "error", message)
    if got == NOTHING:
        message = f"{call} returned nothing. Hand the result back with return; print only shows it."
        return Feedback(exercise.id, "wrong", message)
    if (words := exercise.choices.get(name)) and got not in words:
        message = f"Answer {name} again with one of {', '.join(map(repr, words))}."
        return Feedback(exercise.id, "unclear", message)
    if isinstance(got, str) and re.fullmatch(r"\s*[-+]?\d*\.?\d+\s*", got):
        return Feedback(exercise.id, "unclear", f"Answer {name} again with a number, not text.")
    return None


def _known_mistake(
    exercise: Exercise,
    name: str,
    answers: Answers,
    expected: Answers,
    given: Mapping[str, Any] | None,
) -> str | None:
    """The message of the known mistake that gives the same results wherever both give one."""
    tolerance = exercise.tolerance_of(name)

    def matches(results: list[Any], scale: float = 1) -> bool:
        compared = [
            (same(got, theirs, tolerance, scale), same(got, right, tolerance))
            for got, theirs, right in zip(answers[name], results, expected[name], strict=True)
            if not isinstance(got, dict) and not isinstance(theirs, dict)
        ]
        return all(alike for alike, _ in compared) and not all(right for _, right in compared)

    # The earlier answers are right, so a mistake that would have spoiled them was not made.
    earlier = exercise.names[: exercise.names.index(name)]
    for mistake in exercise.mistakes:
        results = answers_of(exercise, mistake.code(exercise.solution), given)
        possible = all(
            same(results[each], expected[each], exercise.tolerance_of(each)) for each in earlier
        )
        if possible and matches(results[name]):
            return mistake.message
    return PERCENT if are_proportions(expected[name]) and matches(expected[name], 100) else None


def describe_miss(exercise: Exercise, name: str, index: int, got: Any, want: Any) -> str:
    if name in exercise.calls:
        return (
            f"{call_text(exercise, name, index)} gave {shown(got)}; it should give {shown(want)}."
        )
    if isinstance(got, str) and not isinstance(want, str):
        return f"{name} should be {'a list' if isinstance(want, list) else 'a number'}, not {got}."
    if same(got, want, math.inf) and isinstance(want, float) and _is_rounding_of(got, want):
        return f"{shown(got)} is close, but rounded too far. Keep more decimal places."
    if isinstance(want, float) and same(got, -want, exercise.tolerance_of(name)):
        return f"{name} has the wrong sign."
    message = f"{shown(got)} is not the right value for {name}."
    return f"{message} The hint below may help." if exercise.hint else message


def call_text(exercise: Exercise, name: str, index: int) -> str:
    return f"{name}({exercise.calls[name][index]})" if name in exercise.calls else name


def same(got: Any, want: Any, tolerance: float, scale: float = 1) -> bool:
    if isinstance(want, list):
        return (
            isinstance(got, list)
            and len(got) == len(want)
            and all(same(*pair, tolerance, scale) for pair in zip(got, want, strict=True))
        )
    if isinstance(want, str):
        return isinstance(got, str) and plain(got) == plain(want)
    # Selecting one value from an array or a data frame often leaves it in a list of one.
    if isinstance(got, list) and len(got) == 1:
        got = got[0]
    if not isinstance(want, int | float) or not isinstance(got, int | float):
        return False
    return bool(scale * (want - tolerance) <= got <= scale * (want + tolerance))


def _is_rounding_of(got: float, want: float) -> bool:
    return got != 0 and any(got == round(want, places) for places in range(1, 6))


def are_proportions(value: Any) -> bool:
    if isinstance(value, list):
        return all(map(are_proportions, value))
    return isinstance(value, int | float) and abs(value) <= 1


def shown(value: Any) -> str:
    if isinstance(value, list):
        more = ", ..." if len(value) > 8 else ""
        return f"[{', '.join(map(shown, value[:8]))}{more}]"
    return f"{value:z.5g}" if isinstance(value, float) else repr(value)[:80]


def with_choices(exercise: Exercise, answers: Answers) -> Answers:
    """The answers, with each word that is understood replaced by the choice that it means."""
    read = dict(answers)
    for name, choices in exercise.choices.items():
        known = spellings(choices)
        read[name] = [
            known.get(plain(str(got)), got) if isinstance(got, str | bool) else got
            for got in answers[name]
        ]
    return read


def plain(text: str) -> str:
    """The text without its case, punctuation and articles."""
    text = re.sub("['’]", "", unicodedata.normalize("NFKC", text).lower())
    return " ".join(word for word in re.findall("[a-z0-9]+", text) if word not in ARTICLES)


def spellings(choices: list[str]) -> dict[str, str]:
    """Every plain phrase that is understood, and the choice that it stands for.

    Only whole phrases are looked up, so that "not better" is never taken for "better".
    """
    others = {plain(other): choice for choice in choices for other in synonyms().get(choice, [])}
    return others | {plain(choice): choice for choice in choices}


@cache
def synonyms() -> dict[str, list[str]]:
    return tomllib.loads((FOLDER / "synonyms.toml").read_text(encoding="utf-8"))
