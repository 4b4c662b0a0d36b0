"""The column names that people usually give to each role."""

import re
from collections import Counter
from collections.abc import Container, Iterable
from functools import lru_cache


def keys(text: str) -> frozenset[str]:
    """The names in a text, as `key` spells them."""
    return frozenset(text.replace("_", "").split())


ID = keys(
    "id item item_id sample_id example_id question_id task_id instance_id doc_id problem_id "
    "test_id case_id test_case_id prompt_id query_id qid uid"
)
# These serve as the id only where no name above is present.
WEAK_ID = keys("question task problem prompt example sample instance case test test_case name")
# Ragas gives its rows no other name.
RAGAS_ID = keys("user_input")
SCORE = keys(
    "score pass passed correct is_correct success resolved solved reward result outcome grade"
)
TRUTH = keys("truth true true_score human human_score human_label gold label")
# These can also describe an item, as when each request goes to whichever provider is free.
WEAK_SYSTEM = keys("variant version provider agent run")
SYSTEM = keys("system system_name model model_name model_id") | WEAK_SYSTEM
REPEAT = keys(
    "repeat repeat_id repetition replicate rep trial trial_id epoch rollout rollout_id attempt "
    "seed sample_index"
)
CLUSTER = keys("cluster cluster_id")
NOT_SCORES = ID | WEAK_ID | SYSTEM | REPEAT | CLUSTER
# What a column with no name is called, as when pandas saves its index.
UNNAMED = {"column 1", "Unnamed: 0"}


# A wide table is asked about each of its columns once for every system.
@lru_cache(maxsize=2**14)
def key(name: str) -> str:
    """'Item ID', 'item_id' and 'itemId' are one name."""
    return re.sub(r"[\W_]+", "", name.casefold())


def among(columns: Iterable[str], usual: Container[str]) -> list[str]:
    return [column for column in columns if key(column) in usual]


def ends_as_id(name: str) -> bool:
    return name in UNNAMED or bool({"id", "uuid", "idx", "index", "key"} & set(words(name)[-1:]))


def id_columns(columns: Iterable[str]) -> list[str]:
    """The columns with the best claim to name the item."""
    others = [column for column in columns if key(column) not in SYSTEM | REPEAT | CLUSTER]
    return (
        among(others, {"item", "itemid"})
        or among(others, ID)
        or among(others, WEAK_ID)
        or among(others, RAGAS_ID)
        or [column for column in others if ends_as_id(column) and column not in UNNAMED]
        or [column for column in others if column in UNNAMED]
    )


def repeated(names: Iterable[str]) -> str | None:
    return next((name for name, times in Counter(names).items() if times > 1), None)


def folded(label: str) -> str:
    """A label without its letter case and spacing, be that by blanks, underscores or hyphens."""
    return re.sub(r"[\s_]|(?<=[^\W\d])-(?=\w)", "", label.casefold())


def spelled_alike(labels: Iterable[str], kind: str) -> list[str]:
    """A warning if two groups or systems may be one."""
    first: dict[str, str] = {}
    for label in dict.fromkeys(labels):
        # A group called '1-5' is not '15', but in a system's name every hyphen is spacing.
        plain = folded(label.replace("-", " ") if kind == "systems" else label)
        if (other := first.setdefault(plain, label)) != label:
            return [
                f"The labels {other!r} and {label!r} differ only in case or spacing, and count "
                f"as different {kind}. If they are one, spell them alike."
            ]
    return []


def words(name: str) -> list[str]:
    """The words of 'timeToFirstToken', 'time_to_first_token' or 'Time to first token'."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).replace("/", " per ")
    return re.findall(r"f1(?!\d)|[^\W\d_]+", spaced.casefold())
