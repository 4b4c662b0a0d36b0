"""Files that are often given and cannot be read, and what to give in their place."""

from .._source import Source, first_of

_KINDS = {
    ("n_total_trials", "stats"): (
        "the summary of a Harbor job; give the job's folder, which holds a folder for each trial"
    ),
    ("testRunLink",): (
        "only a link to a DeepEval test run; set DEEPEVAL_RESULTS_FOLDER, and give the file that "
        "the next run saves there"
    ),
    ("model_1", "model_2", "g1_winner", "g2_winner"): (
        "MT-Bench's pairwise judgments, two to a row; write a row for each, with question_id, "
        "model_a, model_b and winner, where model_a is the one shown first"
    ),
}


def refuse(source: Source) -> None:
    fields = source.fields or source.first
    for signs, kind in _KINDS.items():
        if fields.keys() >= set(signs):
            raise ValueError(f"{source.path} is {kind}")
    details = source.fields.get("details")
    keyed = isinstance(details, dict) and details.get("type") in ("GEN", "PPL")
    first = first_of(details)
    if keyed or ("example_abbr" in first and list in map(type, first.values())):
        raise ValueError(
            f"{source.path} holds OpenCompass's details; write a row for each entry of 'details', "
            "with its key or 'example_abbr' as the item and one value of 'correct' as the score"
        )
