"""Tell which submissions are one student's, whatever their folders are called."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import takewhile

from .._simulated import canonical
from ._marking import Graded
from ._submissions import without_course_names


@dataclass(eq=False)
class Student:
    name: str
    work: list[Graded] = field(default_factory=list)
    # Those of its paths, below the folder that holds the whole class.
    words: set[str] = field(default_factory=set)
    doubts: list[str] = field(default_factory=list)

    @property
    def ids(self) -> set[str]:
        return {each.own_id for each in self.work} - {""}

    def bears(self, id: str) -> bool:
        return id in self.ids or set() < _words(id) <= self.words


def students_of(results: list[Graded]) -> list[Student]:
    """Join those who share a name or an id. Where that is only likely, their ``doubts`` say so."""
    folders = zip(*(each.submission.origin.parent.parts for each in results), strict=False)
    root = len(list(takewhile(lambda names: len(set(names)) == 1, folders)))
    owners: dict[str, Student] = {}
    for each in results:
        one = each.submission
        student = owners.setdefault(canonical(one.owner), Student(one.owner))
        student.work.append(each)
        path = "/".join([*one.origin.parts[root:], one.name_of(each.notebook)])
        student.words |= _words(without_course_names(path)) - {"ipynb", "zip"}
    students = list(owners.values())
    ids = sorted({id for each in students for id in each.ids})

    # In ch2/lee and hw1/lee, "lee" is a student because no assignment comes twice under it.
    parts = Counter(part for name in owners for part in name.split("/"))
    for part in parts:
        sharers = [each for each in students if part in canonical(each.name).split("/")]
        names = [each.name for each in sharers]
        if _join(students, sharers, part, resubmitted=part in ids) and part not in ids:
            split = [canonical(name).split("/") for name in names]
            if not all(each[-1] == part and parts[each[0]] > 1 for each in split):
                sharers[0].doubts.append(f"Took {' and '.join(names)} for one student.")
    for id in ids:
        _join(students, [each for each in students if each.bears(id)], id, resubmitted=False)

    names = [canonical(each.name).rpartition("/")[2] for each in students]
    for word in sorted({*ids, *names}.union(*(each.words for each in students))):
        sharers = [each for each in students if each.bears(word)]
        if _could_be_one(sharers, copies=2 if word in ids or word in names else 1):
            for student in sharers:
                others = " and ".join(each.name for each in sharers if each is not student)
                student.doubts.append(f"May be the same student as {others}.")
    return students


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", canonical(text)))


def _could_be_one(sharers: list[Student], *, copies: int) -> bool:
    """Whether several have one id at most, and no assignment more often than ``copies``."""
    handed_in = Counter(
        assignment
        for each in sharers
        for assignment in {one.notebook.assignment for one in each.work if one.attempted}
    )
    ids = {id for each in sharers for id in each.ids}
    return len(sharers) > 1 and len(ids) <= 1 and 0 < max(handed_in.values(), default=0) <= copies


def _join(students: list[Student], sharers: list[Student], name: str, *, resubmitted: bool) -> bool:
    """Fold the sharers into the first of them, if they can be one student."""
    named = [one.name for one in sharers if any(each.submission.from_platform for each in one.work)]
    if len(named) > 1 or not _could_be_one(sharers, copies=len(sharers) if resubmitted else 1):
        return False
    first, *others = sharers
    spelled = [part for part in first.name.split("/") if canonical(part) == name]
    first.name = [*named, *spelled, name][0]
    for other in others:
        first.work += other.work
        first.words |= other.words
        first.doubts += other.doubts
        students.remove(other)
    return True
