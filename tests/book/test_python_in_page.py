"""The editors, against a local Pyodide with NumPy and no SciPy."""

import base64
import hashlib
import io
import json
import re
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from significance.course._exercise import all_exercises, chapter, chapter_numbers

expect = pytest.importorskip("playwright.sync_api").expect

MCNEMAR = "notebooks/02_mcnemar.html"
EXERCISES = all_exercises()
# Long enough for a busy machine to start Python.
SLOW = 180_000
# Enough of SciPy for McNemar's test, to try the path that fetches it.
MOCK_SCIPY = {
    "scipy/__init__.py": "from . import special",
    "scipy/special.py": """
from math import comb

import numpy as np


@np.vectorize
def betainc(a, b, x):
    n = int(a + b - 1)
    return sum(comb(n, k) * x**k * (1 - x) ** (n - k) for k in range(int(a), n + 1))
""",
    "scipy-0.dist-info/METADATA": "Metadata-Version: 2.1\nName: scipy\nVersion: 0\n",
}


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if any(part in self.path for part in self.server.withheld):
            self.send_error(404)
        else:
            super().do_GET()

    def end_headers(self):
        self.send_header("Access-Control-Allow-Origin", "*")
        super().end_headers()

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def site(short_book, pyodide):
    copy = short_book / "pyodide"
    copy.mkdir()
    for file in set(pyodide.iterdir()) - {pyodide / "pyodide-lock.json"}:
        (copy / file.name).symlink_to(file)
    wheel = copy / "scipy-0-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as zipped:
        for name, text in MOCK_SCIPY.items():
            zipped.writestr(name, text)
    lock = json.loads((pyodide / "pyodide-lock.json").read_text("utf-8"))
    digest = hashlib.sha256(wheel.read_bytes()).hexdigest()
    lock["packages"]["scipy"] |= {"file_name": wheel.name, "sha256": digest}
    (copy / "pyodide-lock.json").write_text(json.dumps(lock), "utf-8")

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=short_book)) as server:
        server.url = f"http://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(autouse=True)
def without_scipy(site):
    site.asked, site.withheld = [], ["scipy"]


@pytest.fixture(scope="module")
def page(long_visit, site):
    """Shared, since Python takes seconds to start."""
    site.asked, site.withheld = [], []
    # A browser logs each file that it cannot fetch.
    return long_visit(site.url + MCNEMAR, home=site.url, console=False)


def editor(page, id):
    return page.locator(f"[data-code='{id}']")


def start(box, code):
    box.locator("textarea").fill(code)
    box.get_by_role("button", name="Run").click()


def outcome(box):
    expect(box.get_by_role("button", name="Stop")).to_be_hidden(timeout=SLOW)
    return box.locator(".sig-said").inner_text(), box.locator(".sig-output").text_content()


def run(page, id, code):
    start(editor(page, id), code)
    return outcome(editor(page, id))


def marks(page, id, codes, chapter_name="02_mcnemar"):
    """As the Run button does, for an exercise of any chapter."""
    jobs = [{"exercise": id, "chapter": chapter_name, "code": code} for code in codes]
    in_turn = """async (jobs) => {
        const results = [];
        for (const job of jobs) results.push(await Significance.python.run(job, () => {}));
        return results;
    }"""
    return page.evaluate(in_turn, jobs)


def test_python_is_fetched_only_when_asked_for_and_shows_its_progress(page, site):
    page.reload()
    box = editor(page, "2.2")
    box.locator("textarea").fill("1")
    page.get_by_label("p_seven_one").fill("0.07")
    page.keyboard.press("Enter")
    expect(page.locator("[data-exercise='2.1'] [role=status]")).to_have_text("✓ Right.")
    assert site.asked and not [path for path in site.asked if re.search("pyodide|archive", path)]
    assert not page.workers

    box.evaluate("""box => {
        const said = box.querySelector(".sig-said"), bar = box.querySelector("progress");
        window.heard = [];
        new MutationObserver(() => bar.hidden || heard.push(said.textContent))
            .observe(said, { childList: true });
    }""")
    assert run(page, "2.2", EXERCISES["2.2"].solution) == ("✓ Right.", "")
    assert list(dict.fromkeys(page.evaluate("heard"))) == [
        "Loading Python (step 1 of 3)…",
        "Loading NumPy (step 2 of 3)…",
        "Loading the course (step 3 of 3)…",
    ]


@pytest.mark.parametrize(
    "exercise", [e for n in chapter_numbers() for e in chapter(n)[0]], ids=lambda each: each.id
)
def test_a_solution_passes_and_each_mistake_gets_its_message(page, exercise):
    [solution] = marks(page, exercise.id, [exercise.solution])
    if solution["status"] == "no scipy":
        assert may_need_scipy(exercise.solution)
        return
    assert solution["text"] == "✓ Right.", solution
    codes = [each.code(exercise.solution) for each in exercise.mistakes]
    results = marks(page, exercise.id, codes)
    for mistake, code, result in zip(exercise.mistakes, codes, results, strict=True):
        if not (result["status"] == "no scipy" and may_need_scipy(code)):
            assert result.get("text") == f"✗ Wrong. {mistake.message}", result


def may_need_scipy(code):
    without = "PairedTable|paired_table|adjust_pvalues|split_variance|design_effect"
    return re.search(rf"scipy|\bsig\.(?!{without})", code)


def test_the_checker_needs_no_scipy_of_its_own(page, site):
    """The solution of 4.1 calls SciPy, and so does a known mistake of 2.3."""
    wilson = "worst_failure_rate = 1.96**2 / (30 + 1.96**2)"
    assert marks(page, "4.1", [wilson])[0]["status"] == "correct"
    assert run(page, "2.3", EXERCISES["2.3"].solution)[0] == "✓ Right."
    assert "reviewer's unpaired test" in run(page, "2.3", "review_p = 0.19")[0]
    assert not [path for path in site.asked if "scipy" in path]


@pytest.mark.parametrize("use", ["from scipy.stats import t", "sig.proportion_interval(3, 9)"])
def test_when_scipy_cannot_load_the_page_says_so_and_points_to_the_notebook(page, site, use):
    said, output = run(page, "2.4", f"print('so far')\ntry:\n    {use}\nexcept:\n    pass")
    assert "SciPy, which could not be loaded" in said and "Wrong" not in said
    assert output == "so far"
    assert [path for path in site.asked if "scipy" in path]
    link = editor(page, "2.4").get_by_role("link", name="the chapter’s notebook")
    assert link.evaluate("link => link.href") == f"{site.url}index.html#running-the-notebooks"


@pytest.mark.parametrize(
    ("code", "said", "output"),
    [
        ("review_p = ...\nfinding = ...", "○ Not yet attempted", "^$"),
        ("review_p = 0.012", "◐ Partly answered. There is no answer yet for finding.", "^$"),
        ("print('<b>a</b>')\nnp.arange(2)", "○", r"^<b>a</b>\narray\(\[0, 1\]\)$"),
        ("x = 1\nx / 0", "! Your code stopped", r"last\):\n.*line 2.*\n +x / 0\n.*\nZeroDivision"),
        ("def f(:", "! Your code stopped", "SyntaxError"),
        ("raise SystemExit", "! Your code stopped", "SystemExit"),
        ("input()", "! Your code stopped", "OSError"),
        ("def f(): f()\nf()", "! Your code stopped", "RecursionError"),
        ("logged", "not its variables or your other answers", "NameError"),
        ("print('x' * 10**6)", "○", r"^x{10000}\n\[The rest is left out.\]$"),
    ],
)
def test_a_run_shows_what_a_notebook_would(page, code, said, output):
    [result] = marks(page, "2.3", [code])
    assert said in result["text"]
    assert re.search(output, result["output"]), result["output"]


def test_output_stays_text_and_a_run_leaves_no_variables(page):
    assert run(page, "2.3", "review_p = 0.012\nprint('<b>a</b>')")[1] == "<b>a</b>"
    assert run(page, "2.3", "finding = 'better'")[0].endswith("no answer yet for review_p.")


def test_the_lessons_imports_and_functions_are_in_reach(page):
    code = "def exact_test(fixed, broken):\n    return comb(2, 2) * exact_p(fixed, broken)"
    assert run(page, "2.2", code)[0] == "✓ Right."
    said, _ = run(page, "2.2", code.replace("exact_p", "nothing_of_the_kind"))
    assert "Here you have np" in said and "cells above" not in said


def test_code_and_its_verdict_outlast_the_page(page, site):
    run(page, "2.2", EXERCISES["2.2"].solution + "print('mine')")
    again = page.context.new_page()
    again.goto(site.url + MCNEMAR)
    assert outcome(editor(again, "2.2")) == ("✓ Right.", "mine")
    assert editor(again, "2.2").locator("textarea").input_value().endswith("print('mine')")
    assert again.evaluate("Significance.saved.get('2.2').solved")
    assert not again.workers
    again.close()


def test_an_endless_loop_is_stopped_and_a_new_python_fetches_scipy_when_it_is_used(page, site):
    box, endless = editor(page, "2.2"), "while True:\n    print('more')"
    start(box, endless)
    expect(box.locator(".sig-said")).to_contain_text("unning", timeout=SLOW)
    expect(editor(page, "2.3").get_by_role("button", name="Run")).to_be_disabled()
    box.get_by_role("button", name="Stop").click()
    assert "Stopped" in outcome(box)[0]
    expect(box.locator("textarea")).to_have_value(endless)

    site.withheld = []
    assert run(page, "2.3", EXERCISES["2.3"].solution)[0] == "✓ Right."
    assert not [path for path in site.asked if "scipy" in path]
    # The package already holds the stand-in, and the first try printed too.
    code = "print('once')\n" + EXERCISES["2.4"].solution
    assert run(page, "2.4", code) == ("✓ Right.", "once")
    assert len([path for path in site.asked if "scipy" in path]) == 1
    # No other test may have the mock.
    page.evaluate("Significance.python.stop()")


def test_a_book_on_disk_starts_python_and_says_when_a_part_is_missing(visit, site, short_book):
    page = visit((short_book / MCNEMAR).as_uri(), home=("file:", site.url), console=False)

    def fails():
        said, _ = run(page, "2.2", "pass")
        return "Python could not be loaded" in said and "notebook" in said

    sources = page.evaluate("Significance.sources")
    for archive in "missing.js", sources["archive"]:
        page.evaluate("archive => Significance.sources.archive = archive", archive)
        assert fails()
    page.evaluate("url => Significance.sources.pyodide = url", f"{site.url}pyodide/")
    # NumPy is asked for only by a Python that is running.
    for missing in "pyodide.mjs", "pyodide.asm.wasm", "numpy":
        site.withheld = [missing]
        assert fails()
        assert [path for path in site.asked if missing in path]


def test_the_archive_holds_no_answers_to_the_homework(short_book):
    script = (short_book / "_static/course-archive.js").read_text("ascii")
    names = zipfile.ZipFile(io.BytesIO(base64.b64decode(script.split('"')[1]))).namelist()
    assert "significance/course/_check.py" in names
    assert not [name for name in names if re.search(r"solutions|\.pyc$|\.so$", name)]
