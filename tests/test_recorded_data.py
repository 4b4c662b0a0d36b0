"""The recorded data is complete, follows from its scripts, and says nothing about a machine."""

import csv
import importlib
import json
import re
import sys
from collections import Counter
from itertools import permutations, product
from pathlib import Path

import pytest

from significance import course

if sys.version_info >= (3, 14):
    import zipfile
else:
    from backports.zstd import zipfile

DATA = Path(__file__).resolve().parent.parent / "data"
LOGS = DATA / "logs"
FILES = sorted(p for p in DATA.rglob("*") if p.is_file() and "__pycache__" not in p.parts)

ITEMS = [f"q{number:03}" for number in range(1, 601)]
SYSTEMS = ["small", "base", "base-reprompted", "smol"]
CLOSE_PAIR = ["base", "base-reprompted"]
RUN_FILES = {"original": "runs.csv", "reworded": "runs_reworded.csv"}
LOCAL = re.compile(
    r"(?<![\w.])/(?:home|root|tmp|work|Users|usr|opt|var|mnt)/|\b[A-Z]:\\\\?Users|file://|git@"
)


def read(name):
    with (DATA / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def keys(rows, *columns):
    return sorted(tuple(row[column] for column in columns) for row in rows)


def unpack(path):
    """The text of a file, or of each member if it is an Inspect archive."""
    if path.suffix != ".eval":
        return {path.name: path.read_text(encoding="utf-8")}
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def script(name):
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(DATA / "record")
        return importlib.import_module(name)


@pytest.fixture(scope="module")
def mark():
    return script("marking").mark


@pytest.fixture(scope="module")
def questions():
    return {row["item"]: row for row in read("questions.csv")}


def test_the_generator_reproduces_the_passages_and_questions():
    assert script("filings").generate() == (read("passages.csv"), read("questions.csv"))


def test_there_are_five_questions_a_passage_and_100_of_each_type(questions):
    assert list(questions) == ITEMS
    assert list(Counter(row["passage"] for row in questions.values()).values()) == [5] * 120
    assert list(Counter(row["type"] for row in questions.values()).values()) == [100] * 6


def test_both_wordings_differ_and_hold_every_answer(questions):
    texts = {(row["passage"], row["version"]): row["text"] for row in read("passages.csv")}
    assert len(set(texts.values())) == 240
    for row, version in product(questions.values(), RUN_FILES):
        assert row["expected"] in texts[row["passage"], version]


def test_naming_the_first_division_passes_half_of_the_comparisons(questions):
    texts = {r["passage"]: r["text"] for r in read("passages.csv") if r["version"] == "original"}
    division = re.compile("|".join(script("filings").DIVISIONS))
    asked = [row for row in questions.values() if row["type"] == "comparison"]
    assert sum(division.search(texts[row["passage"]])[0] == row["expected"] for row in asked) == 50


@pytest.mark.parametrize(
    ("name", "items", "systems"),
    [("runs.csv", ITEMS, SYSTEMS), ("runs_reworded.csv", ITEMS[:200], CLOSE_PAIR)],
)
def test_runs_are_complete_and_marked_by_the_rule(name, items, systems, questions, mark):
    rows = read(name)
    assert list(rows[0]) == ["item", "passage", "type", "system", "rollout", "answer", "score"]
    assert keys(rows, "item", "system", "rollout") == sorted(product(items, systems, "1234"))
    for row in rows:
        question = questions[row["item"]]
        assert (row["passage"], row["type"]) == (question["passage"], question["type"])
        assert row["score"] == str(mark(question["expected"], row["answer"])), row


@pytest.mark.parametrize(
    ("expected", "answer", "score"),
    [
        ("Oslo", "oslo.", 1),
        ("Oslo", "It is based in Oslo, Norway.", 1),
        ("Oslo", "Oslo, with a sales office in Leeds", 1),
        ("Oslo", "Oslo, Leeds and Perth", 0),
        ("Oslo", "In Oslo or in Leeds", 0),
        ("Oslo", "Leeds, not Oslo", 0),
        ("Oslo", "", 0),
        ("1982", "It was founded in 1982 and went public in 1989.", 1),
        ("1982", "1982-1989", 0),
        ("310", "Revenue in 2021 was $310 million.", 1),
        ("310", "USD 310 million and USD 205 million", 0),
        ("310", "USD 310 billion", 0),
        ("310", "3100", 0),
        ("310", "1,310", 0),
        ("310", "310.5", 0),
        ("retail", "Retail earned more than leasing.", 1),
        ("retail", "the retail division and the leasing division", 0),
    ],
)
def test_marking_rule(expected, answer, score, mark):
    assert mark(expected, answer) == score


def test_judgments_cover_the_audit_and_the_crossed_design():
    judges = script("systems").JUDGES
    audit = product(ITEMS, ["original"], SYSTEMS, "1", judges)
    crossed = product(ITEMS[:100], RUN_FILES, CLOSE_PAIR, "12", judges)
    unjudged = product(ITEMS, ["original"], ["smol"], "1", ["base-passage"])
    found = keys(read("judgments.csv"), "item", "version", "system", "rollout", "judge")
    assert len(judges) == 3
    assert found == sorted({*audit, *crossed} - {*unjudged})


def test_judgments_carry_the_mark_and_one_verdict_per_distinct_answer():
    answers = {
        (version, row["item"], row["system"], row["rollout"]): row
        for version, name in RUN_FILES.items()
        for row in read(name)
    }
    verdicts = {}
    for row in read("judgments.csv"):
        run = answers[row["version"], row["item"], row["system"], row["rollout"]]
        assert (row["passage"], row["score"]) == (run["passage"], run["score"])
        assert row["verdict"] in ("0", "1")
        judged = (row["judge"], row["item"], row["version"], run["answer"])
        assert verdicts.setdefault(judged, row["verdict"]) == row["verdict"]


def test_variants_are_complete_and_marked_by_the_rule(questions, mark):
    rows, systems = read("variants.csv"), script("systems").VARIANTS
    assert len(systems) == 13
    assert [(row["item"], row["system"]) for row in rows] == list(product(ITEMS[:240], systems))
    for row in rows:
        question = questions[row["item"]]
        assert (row["passage"], row["type"]) == (question["passage"], question["type"])
        assert row["score"] == str(mark(question["expected"], row["answer"])), row
        assert 0 <= float(row["probability"]) <= 1
        assert float(row["latency_ms"]) > 0
        assert 1 <= int(row["tokens"]) <= 24 < int(row["prompt_tokens"])


def test_preferences_hold_every_pair_in_both_orders_and_one_verdict_per_prompt(questions):
    answers = {(row["item"], row["system"]): row["answer"] for row in read("variants.csv")}
    rows, pairs = read("preferences.csv"), permutations(script("systems").CONTESTANTS, 2)
    expected = sorted((item, *pair) for item, pair in product(ITEMS[:120], pairs))
    assert keys(rows, "question_id", "model_a", "model_b") == expected
    verdicts = {}
    for row in rows:
        first, second = (answers[row["question_id"], row[side]] for side in ("model_a", "model_b"))
        assert (int(row["length_a"]), int(row["length_b"])) == (len(first), len(second))
        assert row["winner"] in (["tie"] if first == second else ["model_a", "model_b"])
        shown = questions[row["question_id"]]["expected"], first, second
        assert verdicts.setdefault(shown, row["winner"]) == row["winner"]


@pytest.mark.parametrize(
    ("name", "design"),
    [
        (
            "contamination.csv",
            {"system": ["untuned", "clean", "leaked"], "version": [*RUN_FILES, "withheld"]},
        ),
        ("seeds.csv", {"system": ["gentle", "brisk"], "seed": [str(n) for n in range(1, 11)]}),
    ],
)
def test_trained_runs_are_complete_and_marked_by_the_rule(name, design, questions, mark):
    rows = read(name)
    assert keys(rows, "item", *design) == sorted(product(ITEMS, *design.values()))
    for row in rows:
        assert row["score"] == str(mark(questions[row["item"]]["expected"], row["answer"])), row


def test_half_of_the_passages_leaked_and_each_leaked_whole(questions):
    halves = {(questions[row["item"]]["passage"], row["half"]) for row in read("contamination.csv")}
    assert Counter(half for _, half in halves) == {"seen": 60, "unseen": 60}


def test_the_practice_set_shares_no_passage_with_ours():
    practice, _ = script("filings").generate(seed=2, count=60)
    assert not {row["text"] for row in practice} & {row["text"] for row in read("passages.csv")}


def test_the_course_loads_scores_by_question_and_in_the_order_of_the_runs():
    for name, column, system, table in [
        ("runs.csv", "rollout", "base", course.rollouts("base")),
        ("seeds.csv", "seed", "brisk", course.seeds("brisk")),
    ]:
        for row in read(name):
            if row["system"] == system:
                assert table[int(row["item"][1:]) - 1, int(row[column]) - 1] == int(row["score"])


def test_the_course_loads_one_version_of_one_trained_system():
    rows = [row for row in read("contamination.csv") if row["system"] == "leaked"]
    scores = [int(row["score"]) for row in rows if row["version"] == "reworded"]
    assert course.contamination("leaked", "reworded").tolist() == scores
    with pytest.raises(ValueError, match="withheld"):
        course.contamination("leaked", "missing")


@pytest.mark.parametrize("run", ["baseline", "candidate"])
def test_lm_eval_samples_give_the_reported_scores(run):
    (samples,) = (LOGS / "lm-eval" / run).glob("samples_*.jsonl")
    (results,) = (LOGS / "lm-eval" / run).glob("results_*.json")
    rows = [json.loads(line) for line in samples.read_text(encoding="utf-8").splitlines()]
    reported = json.loads(results.read_text(encoding="utf-8"))["results"]["filings"]
    for name in ("strict-match", "flexible-extract"):
        scores = [row["exact_match"] for row in rows if row["filter"] == name]
        assert len(scores) == 200
        assert sum(scores) / 200 == pytest.approx(reported[f"exact_match,{name}"])


@pytest.mark.parametrize("run", ["baseline", "candidate"])
def test_inspect_samples_give_the_reported_accuracy(run):
    members = unpack(LOGS / "inspect" / f"{run}.eval")
    samples = [json.loads(text) for name, text in members.items() if name.startswith("samples/")]
    assert keys(samples, "id", "epoch") == sorted(product(ITEMS[:60], (1, 2, 3)))
    assert {sample["id"] for sample in samples if sample.get("error")} == {"q048", "q058"}
    passes = [s["scores"]["marking_rule"]["value"] == "C" for s in samples if not s.get("error")]
    metrics = json.loads(members["header.json"])["results"]["scores"][0]["metrics"]
    assert sum(passes) / len(passes) == pytest.approx(metrics["accuracy"]["value"])


def test_the_data_stays_under_five_megabytes():
    assert sum(path.stat().st_size for path in FILES) < 5_000_000


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.relative_to(DATA).as_posix())
def test_no_file_names_a_local_path(path):
    for name, text in unpack(path).items():
        assert LOCAL.search(text) is None, name
