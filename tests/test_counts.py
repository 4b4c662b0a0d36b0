import json
from dataclasses import asdict

import pytest

import significance as sig
from significance import cli


@pytest.fixture
def counts(capsys):
    def counts(arguments):
        code = cli.main(["counts", *arguments.split()])
        out, err = capsys.readouterr()
        return code, " ".join(out.split()), err

    return counts


def test_two_totals(counts):
    answer = json.loads(counts("48/80 56/70 --json")[1])
    assert (answer["verdict"], answer["warnings"]) == ("better", [])
    assert answer["pvalue"] == pytest.approx(0.00805, abs=5e-6)
    ends = {"estimate": 0.2, "low": 0.0533, "high": 0.3377, "confidence_level": 0.95}
    assert answer["difference"] == pytest.approx(ends, abs=5e-5)
    assert counts("56/70 48/80")[1].startswith("Worse")
    assert counts("48/80 56/70 --confidence 0.995")[1].startswith("Inconclusive")
    assert counts("1,200/2,000 56/70") == counts("1200/2000 56/70")


def test_it_says_what_pairing_would_give(counts):
    tables = [sig.PairedTable(both=65 - b, fixed=10 + b, broken=b, neither=25 - b) for b in (0, 25)]
    least, most = (f"p = {sig.mcnemar(table).pvalue:.3g}" for table in tables)
    assert f"from {least} if few items changed to {most} if many" in counts("65/100 75/100")[1]


def test_it_warns_when_a_cell_expects_under_five_items(counts):
    assert "rough" in counts("2/100 7/100")[1] and "rough" not in counts("2/100 8/100")[1]


def test_paired_counts_give_what_compare_gives(counts, pairs):
    answer = json.loads(counts("--items 100 --fixed 15 --broken 5 --json")[1])
    result = sig.compare(*pairs(60, 15, 5, 20))
    assert answer["difference"] == asdict(result.difference)
    assert (answer["verdict"], answer["pvalue"]) == (result.verdict, result.pvalue)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("81/80 56/70", "81/80 has more passes than items"),
        ("48/80 0/0", "0/0 has no items"),
        ("60% 80%", "'60%' is not a total"),
        ("0.6/80 56/70", "whole numbers"),
        ("4,8/80 56/70", "whole numbers"),
        ("48/80", "two totals"),
        ("48/80 56/70 --items 80", "either"),
        ("--items 10 --fixed 8", "all of"),
        ("--items 10 --fixed 8 --broken 5", "make 13, which is more than the 10 items"),
        ("--items 10 --fixed -1 --broken 5", "--fixed must be a whole number, 0 or more"),
        ("--items 0 --fixed 0 --broken 0", "--items must be a whole number, 1 or more"),
        ("48/80 56/70 --confidence 95", "write 95% as 0.95"),
    ],
)
def test_impossible_counts(counts, arguments, message):
    code, out, err = counts(arguments)
    assert (code, out) == (2, "") and message in err
