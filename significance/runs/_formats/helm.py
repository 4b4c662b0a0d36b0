"""HELM's ``per_instance_stats.json``."""

from typing import Any

from ..._words import listing, option
from .._rows import Rows
from .._source import Source

_FILE = "per_instance_stats.json"
_BOOKKEEPING = ("num_", "finish_reason_", "training_", "inference_", "batch_size", "prompt_trunc")


def recognise(source: Source) -> bool:
    first = source.main(_FILE).first
    return {"instance_id", "train_trial_index"} <= first.keys() and "stats" in first


def read(source: Source) -> Rows:
    rows = Rows(source.path, "HELM", unit="record", id="instance_id")
    # Each family of metrics writes its own entry for the same instance.
    records: dict[tuple[str, int], tuple[int, dict[str, Any]]] = {}
    names: dict[str, None] = {}
    perturbed = False
    for place, entry in source.main(_FILE).records():
        id, trial = entry["instance_id"], entry["train_trial_index"]
        for stat in entry["stats"]:
            name = stat["name"]
            if entry.get("perturbation") or name.get("perturbation"):
                perturbed = True
            elif "mean" in stat:
                _, record = records.setdefault((id, trial), (place, {"instance_id": id}))
                # --filter chooses rows by a column of that name.
                record |= {"trial": trial, "split": name.get("split"), "filter": name.get("split")}
                record |= {"sub_split": name.get("sub_split"), name["name"]: stat["mean"]}
                names[name["name"]] = None
    rows.metrics = [name for name in names if not name.startswith(_BOOKKEEPING)]
    rows.aliases["train_trial_index"] = "trial"
    rows.add_records(records.values())
    if perturbed:
        rows.warnings.append(f"The perturbed copies of the instances in {rows.path} are left out.")
    splits = sorted({str(record["split"]) for _, record in records.values()})
    if len(splits) > 1 and source.filter is None:
        rows.warnings.append(
            f"HELM reports the splits of {rows.path} ({listing(splits)}) apart, and here they are "
            f"pooled. Choose one with {option('filter', splits[0])}."
        )
    return rows
