"""The calls that speed.py times, each in a process of its own. Prints processor seconds."""

import json
import sys
import time
from collections.abc import Callable

import numpy as np

RESAMPLES = 10_000
rng = np.random.default_rng(0)


def scores(kind: str, items: str) -> np.ndarray:
    shape = 2, int(items)
    if kind == "pass/fail":
        return (rng.random(shape) < 0.7) * 1.0
    return rng.integers(1, 11, shape) * 1.0 if kind == "1–10 rubric" else rng.random(shape)


def ours(kind: str, items: str) -> Callable[[], object]:
    import significance

    old, new = scores(kind, items)
    return lambda: significance.paired_bootstrap(old, new, n_resamples=RESAMPLES, rng=0)


def scipy(kind: str, items: str, batch: str) -> Callable[[], object]:
    from scipy.stats import bootstrap

    old, new = scores(kind, items)
    options = {"n_resamples": RESAMPLES, "batch": int(batch), "method": "percentile"}
    return lambda: bootstrap((new - old,), np.mean, **options)


def evalstats(kind: str, items: str) -> Callable[[], object]:
    from evalstats import pairwise_differences

    both = scores(kind, items)
    return lambda: pairwise_differences(both, 1, 0, method="bootstrap", n_bootstrap=RESAMPLES)


def exact_size() -> Callable[[], object]:
    import significance

    def call() -> None:
        if significance.items_needed(fix_rate=0.05, break_rate=0.04) != 7241:
            raise SystemExit("the exact size is not 7,241")

    return call


def mixed_model() -> Callable[[], object]:
    import significance

    shape = 500, 2, 3, 3
    names = "task", "system", "rollout", "judge"
    terms = ["task", "task:system", "task:system:rollout", "judge", "judge:system"]
    score = rng.normal(size=shape)
    for term in terms:
        levels = [n if name in term.split(":") else 1 for name, n in zip(names, shape, strict=True)]
        score += rng.normal(0, 0.5, levels)
    columns = dict(zip(names, np.indices(shape).reshape(4, -1), strict=True), score=score.ravel())
    return lambda: significance.mixed_comparison(columns, baseline=0, candidate=1, random=terms)


def board(systems: str, kind: str) -> Callable[[], object]:
    import significance

    form = rng.normal(size=500) + rng.normal(size=(int(systems), 500))
    form += rng.normal(size=(int(systems), 1))
    runs = dict(enumerate(np.exp(form) if kind == "p95" else 1.0 * (form > 0)))
    options = {"p95": {"statistic": "p95"}, "tasks": {"average_over": np.arange(500) % 10}}
    return lambda: str(significance.rank(runs, **options.get(kind, {})))


def result_file(kind: str, items: str, path: str, seed: str) -> Callable[[], object]:
    """A CSV whose items are in an order of its own, so that they must be paired by id."""
    order = np.random.default_rng(int(seed)).permutation(int(items))
    values = scores(kind, items)[int(seed)]

    def write() -> None:
        with open(path, "w", encoding="utf-8") as file:
            file.write("item,score\n")
            file.writelines(f"question-{i:07d},{values[i]:.15g}\n" for i in order.tolist())

    return write


def transcript_file(form: str, path: str) -> Callable[[], object]:
    answers = ["😀"] + ["x" * 1870] * 99_999
    records = [{"item": f"q{i:07d}", "answer": a, "score": i % 2} for i, a in enumerate(answers)]

    def write() -> None:
        with open(path, "w", encoding="utf-8") as file:
            if form == "CSV":
                file.write("item,answer,score\n")
                file.writelines("{item},{answer},{score}\n".format(**each) for each in records)
            else:
                whole = records if form == "JSON list" else {"results": records}
                json.dump(whole, file, ensure_ascii=False)

    return write


if __name__ == "__main__":
    repeats, name, *arguments = sys.argv[1:]
    call, times = globals()[name](*arguments), []
    for _ in range(int(repeats)):
        began = time.process_time()
        call()
        times.append(time.process_time() - began)
    print(min(times))
