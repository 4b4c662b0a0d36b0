import csv
import json
from pathlib import Path

import pytest

from significance import load_run


@pytest.fixture(scope="session")
def r_values():
    """Values computed in R; the file's "origin" names the packages."""
    return json.loads((Path(__file__).parent / "reference/r_values.json").read_text("utf-8"))


@pytest.fixture
def make_run(tmp_path):
    def make_run(name, **columns):
        columns = {"item": [f"q{i}" for i in range(len(columns["score"]))]} | columns
        with open(tmp_path / f"{name}.csv", "w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([list(columns), *zip(*columns.values(), strict=True)])
        return load_run(tmp_path / f"{name}.csv")

    return make_run


@pytest.fixture
def pairs():
    def pairs(both, fixed, broken, neither):
        old = [1] * both + [0] * fixed + [1] * broken + [0] * neither
        return old, [1] * (both + fixed) + [0] * (broken + neither)

    return pairs
