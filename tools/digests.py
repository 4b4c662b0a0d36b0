"""Record every committed version of the course's files: `python tools/digests.py`.

`significance start` replaces a reader's file only if it is one of these, and the grader knows an
untouched notebook by them. Run this before a release. It only ever adds to the record.
"""

import json
import subprocess
from pathlib import Path

from significance.course._start import DIGESTS, course_files, digest, released

ROOT = Path(__file__).resolve().parents[1]


def git(*arguments: str) -> bytes:
    return subprocess.run(["git", *arguments], cwd=ROOT, capture_output=True, check=True).stdout


def committed_digests(name: str) -> set[str]:
    commits = git("log", "--format=%H", "--no-renames", "--diff-filter=AM", "--", name)
    return {digest(git("show", f"{commit}:{name}")) for commit in commits.decode().split()}


if __name__ == "__main__":
    record = dict(released())
    for name in map(Path.as_posix, course_files()):
        record[name] = sorted(committed_digests(name).union(record.get(name, [])))
    lines = [f"{json.dumps(name)}: {json.dumps(record[name])}" for name in sorted(record)]
    DIGESTS.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
