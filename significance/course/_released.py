"""Tell a file that is as the course gave it out, in any release, from one that holds work."""

import contextlib
import hashlib
import json
from functools import cache
from pathlib import Path

# Written by tools/digests.py.
DIGESTS = Path(__file__).with_name("released.json")


def digest(content: bytes) -> str:
    """Running, trusting or saving a notebook leaves this as it was. Typing in it does not."""
    with contextlib.suppress(AttributeError, KeyError, RecursionError, TypeError, ValueError):
        cells = ["".join(cell["source"]).strip() for cell in json.loads(content)["cells"]]
        # Jupyter adds an empty cell when the last one is run.
        content = json.dumps([cell for cell in cells if cell]).encode()
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


@cache
def released() -> dict[str, list[str]]:
    """The digests of every earlier version of each file, by its name in a copy of the course."""
    return dict(json.loads(DIGESTS.read_bytes()))
