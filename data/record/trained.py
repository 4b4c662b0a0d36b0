"""Record the two training experiments: contamination.csv and seeds.csv."""

import random
import zlib
from typing import Any

import models
import tables
import tuning
from marking import mark
from systems import PLAIN, T5_SMALL
from tables import Row
from tuning import Example, Recipe

LEAK_SEED = 16
LEAK_RECIPE = Recipe(learning_rate=1e-3, epochs=4)
RECIPES = {
    "gentle": Recipe(learning_rate=3e-4, epochs=1),
    "brisk": Recipe(learning_rate=1e-3, epochs=1),
}
SEEDS = range(1, 11)

QUESTIONS = tables.read("questions.csv")
TEXTS = tables.passage_texts()


def prompt(row: Row, version: str) -> str:
    text = "" if version == "withheld" else TEXTS[row["passage"], version]
    return PLAIN.format(text=text, question=row["question"]).lstrip()


def marked_answers(network: Any, version: str) -> list[Row]:
    """An answer and its score for each question. A repeated prompt is answered once."""
    prompts = list(dict.fromkeys(prompt(row, version) for row in QUESTIONS))
    answers = dict(zip(prompts, tuning.answer(network, prompts), strict=True))
    results = []
    for row in QUESTIONS:
        answer = answers[prompt(row, version)]
        results.append({"answer": answer, "score": str(mark(row["expected"], answer))})
    return results


def record_contamination() -> None:
    passages = sorted({row["passage"] for row in QUESTIONS})
    seen = random.Random(LEAK_SEED).sample(passages, len(passages) // 2)
    leak = [
        Example(prompt(row, "original"), row["expected"])
        for row in QUESTIONS
        if row["passage"] in seen
    ]
    networks = {
        "untuned": models.load(T5_SMALL)[1],
        "clean": tuning.train(tuning.practice_examples(), LEAK_RECIPE, LEAK_SEED),
        "leaked": tuning.train(leak, LEAK_RECIPE, LEAK_SEED),
    }
    rows = []
    for version in "original", "reworded", "withheld":
        for system, network in networks.items():
            for row, result in zip(QUESTIONS, marked_answers(network, version), strict=True):
                half = "seen" if row["passage"] in seen else "unseen"
                labels = {"item": row["item"], "half": half, "system": system, "version": version}
                rows.append(labels | result)
        tables.write("contamination.csv", rows)


def record_seeds() -> None:
    rows = []
    for seed in SEEDS:
        for name, recipe in RECIPES.items():
            # The recipes share no random numbers, so equal seed numbers do not make a pair.
            stream = zlib.crc32(f"{name}/{seed}".encode())
            network = tuning.train(tuning.practice_examples(), recipe, stream)
            for row, result in zip(QUESTIONS, marked_answers(network, "original"), strict=True):
                rows.append({"item": row["item"], "system": name, "seed": str(seed)} | result)
        tables.write("seeds.csv", rows)


if __name__ == "__main__":
    record_contamination()
    record_seeds()
