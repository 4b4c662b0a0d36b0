"""The book cannot run Python, so an exercise with a short answer becomes a form.

Each answer gets a list of rules, made here by the notebook's own checker. answers.js gives the
verdict of the first rule that fits what was typed.
"""

import json
import re
from html import escape

from docutils import nodes
from sphinx import addnodes

from significance.course import _feedback
from significance.course._exercise import Exercise, chapter
from significance.course._feedback import plain, spellings

# Stands for the reader's answer in a message.
TYPED = "<typed>"
HOW_TO = (
    "<p>Type a number or a word and press Enter. The page checks it as the notebook would, and "
    "knows the usual mistakes. You may write <code>0.25</code>, <code>25%</code> or "
    "<code>1/4</code>, and commas between the values of a list. For anything that needs Python, "
    '<a href="../index.html#running-the-notebooks">run the chapter’s notebook</a>.</p>'
)
NEEDS_PYTHON = (
    '<p class="sig-aside">This one is checked by running your code. Answer it '
    '<a href="../index.html#running-the-notebooks">in the notebook</a>, or write it out and '
    "compare it with the worked solution.</p>"
)


class Typed:
    def __repr__(self):
        return TYPED


def typeable(value) -> bool:
    values = value if isinstance(value, list) else [value]
    return all(isinstance(each, int | float | str) for each in values)


def fitting(value, tolerance, scale=1):
    """What may be typed for a value: a word, a range of numbers, or a list of those."""
    if isinstance(value, list):
        return [fitting(each, tolerance, scale) for each in value]
    if isinstance(value, str):
        return plain(value)
    return {"low": scale * (value - tolerance), "high": scale * (value + tolerance)}


def form_data(exercise: Exercise) -> dict | None:
    """None if the answer is more than can be typed."""
    if exercise.calls:
        return None

    def results(code):
        return {name: got for name, [got] in _feedback.answers_of(exercise, code).items()}

    def said(status, message=""):
        return {"status": status, "text": str(_feedback.Feedback(exercise.id, status, message))}

    right = results(exercise.solution)
    if not all(map(typeable, right.values())):
        return None
    mistakes = [(results(m.code(exercise.solution)), m.message) for m in exercise.mistakes]
    fields = []
    for name, want in right.items():
        tolerance = exercise.tolerance_of(name)
        wrong = [
            (fitting(got[name], tolerance), text) for got, text in mistakes if typeable(got[name])
        ]
        if _feedback.are_proportions(want):
            wrong.append((fitting(want, tolerance, 100), _feedback.PERCENT))
        if isinstance(want, float):
            slips = [(round(want, places), 0) for places in range(1, 6) if round(want, places)]
            wrong += [
                (fitting(got, within), _feedback.describe_miss(exercise, name, 0, got, want))
                for got, within in [*slips, (-want, tolerance)]
            ]
        if choices := exercise.choices.get(name):
            unclear = _feedback.unreadable(exercise, name, 0, "").message
        else:
            unclear = f"Answer {name} again with {wanted(exercise, name, want)}."
        fields.append(
            {
                "name": name,
                "wanted": wanted(exercise, name, want),
                "spellings": spellings(choices) if choices else None,
                "right": fitting(want, tolerance),
                "rules": [{"fits": fits, **said("wrong", text)} for fits, text in wrong],
                "otherwise": said(
                    "wrong", _feedback.describe_miss(exercise, name, 0, Typed(), want)
                ),
                "empty": said("wrong", f"{name} has no answer yet."),
                "unclear": said("unclear", unclear),
            }
        )
        # A later answer is reached only if this one is right, which rules some mistakes out.
        mistakes = [each for each in mistakes if _feedback.same(each[0][name], want, tolerance)]
    return {"fields": fields, "blank": said("blank"), "correct": said("correct")}


def wanted(exercise: Exercise, name: str, want) -> str:
    if name in exercise.choices:
        return " or ".join(exercise.choices[name])
    if isinstance(want, list):
        return "values with commas between them"
    if isinstance(want, bool):
        return "true or false"
    return "a word" if isinstance(want, str) else "a number"


def form(exercise: Exercise, data: dict) -> str:
    boxes = "".join(
        f'<label><code>{field["name"]}</code><input name="{field["name"]}" autocapitalize="off" '
        f'autocomplete="off" spellcheck="false" placeholder="{escape(field["wanted"])}"></label>'
        for field in data["fields"]
    )
    rules = json.dumps(data, allow_nan=False).replace("<", "\\u003c")
    return (
        f'<form class="sig-answer tex2jax_ignore mathjax_ignore" data-exercise="{exercise.id}" '
        f'hidden>{boxes}<button>Check</button><p role="status"></p>'
        f'<script type="application/json">{rules}</script></form>'
    )


def raw(markup: str) -> nodes.raw:
    return nodes.raw("", markup, format="html")


def replace_cells(section: nodes.section, exercise: Exercise) -> None:
    answer, check = (each for each in section.children if "cell" in each["classes"])
    data = form_data(exercise)
    check.replace_self(raw(form(exercise, data) if data else NEEDS_PYTHON))
    lines = exercise.starter.strip().splitlines()
    if data and all(re.fullmatch(r"\w+ = \.\.\.|", line) for line in lines):
        section.remove(answer)
    else:
        # Without the notebook's advice on running it.
        code, starter = next(answer.findall(nodes.literal_block)), "\n".join(lines)
        code.replace_self(nodes.literal_block(starter, starter, language="python"))


def adapt_chapter(app, doctree):
    found = re.fullmatch(r"notebooks/((\d\d)_\w+|capstone)", app.env.docname)
    if not found:
        return
    exercises = {each.id: each for each in chapter(int(found[2]))[0]} if found[2] else {}
    sections = list(doctree.findall(nodes.section))
    for section in sections:
        title = section[0].astext()
        if title == "Exercises":
            section[section.first_child_matching_class(nodes.paragraph)] = raw(HOW_TO)
        elif exercise := exercises.get(title.split()[0]):
            replace_cells(section, exercise)
    download = addnodes.download_reference("", reftarget=f"{found[1]}.ipynb", refdoc=found[0])
    download += nodes.inline("", "Download this chapter’s notebook")
    how = nodes.reference("", "How to run it", refuri="../index.html#running-the-notebooks")
    line = nodes.paragraph("", "", download, nodes.Text(" · "), how, classes=["sig-aside"])
    sections[0].insert(sections[0].first_child_matching_class(nodes.paragraph), line)


def write_download_scripts(app, error):
    """For book.js, which cannot otherwise save a notebook from a book opened as a file."""
    for path in app.outdir.glob("_downloads/*/*.ipynb"):
        arguments = json.dumps([path.name, path.read_text("utf-8")])
        path.with_suffix(".ipynb.js").write_text(f"saveNotebook(...{arguments});", "utf-8")


def setup(app):
    app.connect("build-finished", write_download_scripts)
    # Before Sphinx collects the files to download.
    app.connect("doctree-read", adapt_chapter, priority=400)
    app.add_js_file("answers.js", loading_method="defer")
