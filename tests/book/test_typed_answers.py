"""The book's forms, held to the verdicts that the notebooks give."""

from pathlib import Path

import pytest

from docs.exercise_forms import form, form_data
from significance.course import _feedback
from significance.course._exercise import Exercise, Mistake, chapter, chapter_numbers
from significance.course._feedback import spellings

SCRIPT = Path(__file__).resolve().parents[2] / "docs/_static/answers.js"
# Shapes of answer that a new chapter might ask for.
SHAPES = Exercise(
    id="0.1",
    title="",
    prompt="",
    starter="",
    names=["ends", "order", "holds", "size"],
    solution="ends = [-0.25, 0.5]; order = ['small', 'base']; holds = True; size = 1250",
    hint="",
    explanation="",
    tolerance={"ends": 0.001},
    mistakes=[Mistake(["0.5]", "0.75]"], "</script> Too high."), Mistake(["1250", "625"], "Half.")],
)
EXERCISES = [
    SHAPES,
    *(e for number in chapter_numbers() for e in chapter(number)[0] if not e.calls),
]
SUBMIT = """(form, attempts) => attempts.map((typed) => {
    form.querySelectorAll("input").forEach((input, i) => (input.value = typed[i]));
    form.requestSubmit();
    return form.querySelector("[role=status]").textContent;
})"""


@pytest.fixture(scope="module")
def submit(browser):
    page = browser.new_page()

    def submit(exercise, attempts):
        page.set_content(form(exercise, form_data(exercise)))
        page.add_script_tag(path=SCRIPT)
        return page.locator("form").evaluate(SUBMIT, attempts)

    yield submit
    page.close()


@pytest.fixture(autouse=True)
def run_each_solution_once(monkeypatch):
    results, run = {}, _feedback.answers_of

    def remembered(exercise, code, given=None):
        if code not in results:
            results[code] = run(exercise, code, given)
        return results[code]

    monkeypatch.setattr(_feedback, "answers_of", remembered)


def variations(exercise, name, want):
    if choices := exercise.choices.get(name):
        dressed = [f"The {choice.upper()}." for choice in choices]
        return [*spellings(choices), *dressed, f"hardly {want}", "constructor", "7"]
    if isinstance(want, list):
        return [want[::-1], want[:1] * 3]
    if isinstance(want, bool | str):
        return [not want] if isinstance(want, bool) else [want.upper(), "something else"]
    steps = [want + step * exercise.tolerance_of(name) for step in (-1.1, -0.9, 0.9, 1.1)]
    return [*steps, *(round(want, places) for places in range(5)), -want, 100 * want, want + 3, 0]


def typed(value):
    if isinstance(value, list):
        return ", ".join(map(typed, value))
    return "" if value is None else str(value)


@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda exercise: exercise.id)
def test_the_page_and_the_notebook_agree(submit, exercise):
    if form_data(exercise) is None:
        pytest.skip("its answer cannot be typed")
    codes = [exercise.solution, *(each.code(exercise.solution) for each in exercise.mistakes)]
    right, *mistaken = [_feedback.answers_of(exercise, code) for code in codes]
    attempts = [right, *mistaken, {name: [None] for name in right}]
    for name, [want] in right.items():
        others = [None, *variations(exercise, name, want), *(each[name][0] for each in mistaken)]
        attempts += [right | {name: [other]} for other in others]
    verdicts = submit(exercise, [[typed(got) for [got] in each.values()] for each in attempts])
    assert verdicts[0].startswith("✓")
    for answers, verdict in zip(attempts, verdicts, strict=True):
        expected = str(_feedback.assess(exercise, answers))
        # Each shows the reader's own answer in its own way.
        assert verdict.split(" is not the right")[-1] == expected.split(" is not the right")[-1]


def test_numbers_are_read_as_people_write_them_and_never_guessed(submit):
    def marks(ends=("-0.25, 0.5",), sizes=("1250",)):
        attempts = [[each, "Small, base", "true", size] for each in ends for size in sizes]
        return "".join(verdict[0] for verdict in submit(SHAPES, attempts))

    assert marks(ends=["[−.25, +0.5]", "(-1/4, 1/2)", "-25%, 50 %", "-2.5e-1,5E-1"]) == "✓✓✓✓"
    assert marks(sizes=["1,250", "1250.0", "2500/2"]) == "✓✓✓"
    assert marks(sizes=["12,50", "0,125", "1250 or so", "1/0", "0x4E2", "1/2/3"]) == "??????"
    [verdict] = submit(SHAPES, [["-0.25, 0.5", "small, base", "true", "1/3"]])
    assert verdict == "✗ Wrong (exercise 0.1). 0.33333 is not the right value for size."
