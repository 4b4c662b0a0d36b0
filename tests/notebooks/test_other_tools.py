"""Each call on the page "In other tools" returns what its comment says.

The statsmodels lines and the R lines run only where those are installed.
"""

import re
import shutil
import subprocess
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGE = (ROOT / "notebooks/other_tools.md").read_text("utf-8")
STATED = re.compile(r"(?m)^(.+?)  # ([\d., ]+)$")
STATSMODELS = re.compile(r"(?m)^.*(statsmodels|\bsm\.|\bproportion\.|\bmodel\.).*$")


def code(language):
    return "".join(re.findall(rf"(?s)```{language}\n(.*?)```", PAGE))


def assert_as_stated(source, results):
    calls = STATED.findall(source)
    assert len(calls) > 10
    faults = []
    for (call, comment), values in zip(calls, results, strict=True):
        for text, value in zip(comment.split(", "), np.ravel(values), strict=True):
            if f"{value:.{len(text.partition('.')[2])}f}" != text:
                faults.append(f"{call} gives {value}")
    assert not faults, "\n".join(faults)


@pytest.mark.filterwarnings("ignore::significance.SignificanceWarning")
def test_the_python_calls(monkeypatch):
    monkeypatch.chdir(ROOT)
    source = code("python") if find_spec("statsmodels") else STATSMODELS.sub("", code("python"))
    results = []
    exec(STATED.sub(r"results.append(\1)", source), {"results": results})
    assert_as_stated(source, results)


def test_the_r_calls():
    needs = "lapply(c('boot', 'clubSandwich', 'lmerTest'), find.package)"
    if not shutil.which("Rscript") or subprocess.run(["Rscript", "-e", needs]).returncode:
        pytest.skip("R, with boot, clubSandwich and lmerTest, is not installed")
    script = STATED.sub(r"cat(\1, fill = TRUE)", code("r"))
    run = subprocess.run(["Rscript", "-"], input=script, cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    results = [list(map(float, line.split())) for line in run.stdout.splitlines()]
    assert_as_stated(code("r"), results)
