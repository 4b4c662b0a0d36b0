import base64
import csv
import io
import re
from xml.etree import ElementTree

import pandas as pd
import pytest

from significance import describe, load_run, rank
from significance._results.figures import Bar, draw_intervals

SVG = "{http://www.w3.org/2000/svg}"
AWKWARD = ["<b>a&b</b>", "=1+1", "[x]_50%--$y$", "a|b\nc", "\\input{z}"]


def table(names=AWKWARD):
    return rank({name: [1, 0] * 50 for name in names})


def words(svg):
    return {text.text: text for text in ElementTree.fromstring(svg).iter(f"{SVG}text")}


def test_names_stay_text_in_latex():
    first = describe(load_run(pd.DataFrame({"score": [1, 0]}), name="a\n\\bye")).to_latex()
    assert first.startswith("% The mean score of a\\n\\bye is 50")
    lines = table().to_latex().splitlines()
    assert [line.split(" & ")[0] for line in lines[6:11]] == [
        r"\textless{}b\textgreater{}a\&b\textless{}/b\textgreater{}",
        "=1+1",
        r"{[}x{]}\_50\%-{}-\$y\$",
        r"a\textbar{}b\textbackslash{}nc",
        r"\textbackslash{}input\{z\}",
    ]
    assert lines[6].endswith(r"& 50.0\% & 40.4\% to 59.6\% & 1 to 5 \\")


def test_csv_holds_whole_numbers_and_no_formula():
    rows = list(csv.DictReader(io.StringIO(table().to_csv())))
    assert list(rows[1].values())[:3] == ["'=1+1", "0.5", repr(table().systems[1].score.low)]


def test_names_stay_text_in_markdown_html_and_svg():
    assert "<b>" not in table().to_markdown() + table().to_html()
    assert r"| a\|b\\nc | 50.0% |" in table().to_markdown()
    assert "<b>a&b</b>" in words(table().to_svg())


def test_a_notebook_gets_the_figure_as_an_image_of_the_first_rows():
    html = table([f"s{k}" for k in range(40)]).to_html()
    drawn = words(base64.b64decode(re.search(r'base64,([^"]+)', html)[1]))
    assert "<svg" not in html and "s29" in drawn and "s30" not in drawn
    assert "first 30 of 40" in html and ">s39<" in html


@pytest.mark.parametrize("scale, tick", [(1, "2"), (1e-3, "0.002"), (1e3, "2,000")])
def test_a_dot_stands_over_its_value_on_the_axis(scale, tick):
    svg = draw_intervals([Bar("a", 2 * scale, -scale, 3.5 * scale)], axis="x", description="")
    dot = ElementTree.fromstring(svg).find(f"{SVG}circle")
    assert dot.get("cx") == words(svg)[tick].get("x")


def test_an_interval_of_no_width_and_a_long_name_are_drawn():
    bar = Bar("start" + "x" * 200 + "end", 0, 0, 0)
    labels = words(draw_intervals([bar], axis="x", description=""))
    assert any(re.fullmatch("startx{13}…x{16}end", label) for label in labels)
