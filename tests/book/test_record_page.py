"""Records and leaderboards in the browser, with names as awkward as users' can be."""

import functools
import http.server
import threading

import pytest

from significance import Gate, Plan, compare, rank

HEBREW, ARABIC = "מודל", "نموذج"
IDS = [HEBREW, "17", ARABIC, "a, b", "x" * 400]
# Where each piece of an element's text is drawn.
LEFT_EDGES = """(element, pieces) => pieces.map(piece => {
    const node = element.firstChild, start = node.data.indexOf(piece), range = new Range();
    range.setStart(node, start);
    range.setEnd(node, start + piece.length);
    return range.getBoundingClientRect().left;
})"""
OUT_OF_VIEW = """() => [...document.querySelectorAll("td, p, li, img, pre")]
    .filter(e => e.getBoundingClientRect().right > innerWidth || e.scrollWidth > e.clientWidth + 1)
    .map(e => e.outerHTML.slice(0, 200))"""

# The pieces of a figure's text that leave the figure or run into another.
CLASHES = """() => {
    const texts = [...document.querySelectorAll("text")], box = e => e.getBoundingClientRect();
    const meet = (a, b) => a.left < b.right && b.left < a.right && Math.abs(a.top - b.top) < 10;
    const edge = box(document.documentElement).right;
    return texts.filter(e => box(e).left < 0 || box(e).right > edge
        || texts.some(other => other != e && meet(box(e), box(other)))).map(e => e.textContent);
}"""


@pytest.fixture
def board():
    names = "20250122_coder-v2.1-large-20241022" * 2, "WIDE_MODEL_" * 6, "模型" * 20, "b"
    return rank({name: [1, 0, 1] * 30 for name in names}, baseline="b")


@pytest.fixture
def served(tmp_path):
    """A plain server names no charset, so the page has to."""
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def release(make_run, tmp_path):
    def release(new_scores, folder):
        ids = [*IDS, *(f"q{i}" for i in range(95))]
        topics, name = ["t" * 100, HEBREW] * 50, "m" * 100
        old = make_run("o" * 100, item=ids, score=[1] * 70 + [0] * 30, topic=topics)
        new = make_run("n" * 100, item=ids, score=new_scores)
        plan = Plan(items=100, gates=[Gate(name=name, margin=0.02)])
        result = compare(old, new, by="topic", plan=plan)
        result.save(tmp_path / folder)
        (tmp_path / folder / "notebook.html").write_text(
            '<!doctype html><meta charset="utf-8">' + result._repr_html_(), encoding="utf-8"
        )
        return (tmp_path / folder).as_uri()

    return release


@pytest.mark.parametrize("width", [390, 900])
def test_numbers_and_verdicts_stay_in_view(visit, release, width):
    folder = release([0] * 100, "blocked")
    for file in "record.html", "notebook.html":
        page = visit(f"{folder}/{file}", viewport={"width": width, "height": 800})
        assert page.evaluate(OUT_OF_VIEW) == []
        assert page.locator("td", has_text="worse").first.is_visible()
        assert page.locator(".sig-decision").bounding_box()["y"] < 200
        assert page.locator("img").first.evaluate("image => image.naturalWidth") > 0


def test_long_names_cover_nothing_in_a_figure(visit, release, board, tmp_path):
    (tmp_path / "board.svg").write_text(board.to_svg(label="A long label " * 20), "utf-8")
    for url in f"{release([0] * 100, 'blocked')}/record.svg", (tmp_path / "board.svg").as_uri():
        assert visit(url).evaluate(CLASHES) == []


def test_a_board_is_a_whole_page_on_a_phone_and_on_paper(visit, board, served, tmp_path):
    (tmp_path / "board.html").write_text(board.to_html(), "utf-8")
    phone = {"viewport": {"width": 390, "height": 800}, "is_mobile": True}
    page = visit(f"{served}/board.html", home=served, console=False, **phone)
    assert page.locator("td", has_text="模型").is_visible() and page.evaluate("innerWidth") == 390
    assert page.evaluate(OUT_OF_VIEW) == [] and not page.locator("thead").is_visible()
    assert page.locator("img").evaluate("image => image.naturalWidth") < 450
    page.set_viewport_size({"width": 718, "height": 1000})
    page.emulate_media(media="print")
    assert page.locator("thead").is_visible() and page.evaluate(OUT_OF_VIEW) == []


def test_a_board_pasted_into_a_page_leaves_the_rest_alone(visit, board, tmp_path):
    looks = "e => ['font', 'width', 'colorScheme'].map(key => getComputedStyle(e)[key])"
    found = []
    for name, pasted in ("bare", ""), ("pasted", board.to_html()):
        file = tmp_path / f"{name}.html"
        file.write_text(f"<!doctype html><meta charset=utf-8><h1>Ours</h1>{pasted}", "utf-8")
        found.append(visit(file.as_uri(), console=False).locator("h1").first.evaluate(looks))
    assert found[0] == found[1]


def test_the_three_decisions_look_different(visit, release):
    colours = set()
    for word, passes in ("PASS", 100), ("FAIL", 0), ("UNDECIDED", 69):
        folder = release([1] * passes + [0] * (100 - passes), word)
        banner = visit(f"{folder}/record.html", color_scheme="dark").locator(".sig-decision")
        assert word in banner.inner_text()
        colours.add(banner.evaluate("e => getComputedStyle(e).backgroundColor"))
    assert len(colours) == 3


def test_ids_keep_their_order_and_their_bounds(visit, release):
    listed = visit(f"{release([0] * 100, 'blocked')}/record.html").locator("p", has_text="Broken:")
    edges = listed.evaluate(LEFT_EDGES, [HEBREW, "17", ARABIC, '"a, b"'])
    assert edges == sorted(edges)
    assert "x" * 100 not in listed.inner_text() and "and 20 more" in listed.inner_text()
