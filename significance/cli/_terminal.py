"""Write to a terminal or a pipe, whatever its encoding and however soon it closes."""

import contextlib
import errno
import io
import logging
import os
import shutil
import sys
import time
from collections.abc import Iterator

from .._results.blocks import printable
from .._results.forms import inert
from ..runs._rows import progress

QUIET_SECONDS = 1


def tell(message: str) -> None:
    print(inert("\n".join(map(printable, message.split("\n")))), file=sys.stderr)


def show(text: str, encoding: str | None = None) -> None:
    try:
        if encoding and isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding=encoding)
        print(text, end="", flush=True)
    except OSError as error:
        # Windows reports a closed pipe as an invalid argument.
        if error.errno not in (errno.EPIPE, errno.EINVAL):
            raise
        # The reader has seen enough, as with "| head"; the exit code must still be the gates'.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


class _ProgressLine(logging.Handler):
    """One line of a terminal, rewritten as the work goes on."""

    def __init__(self) -> None:
        super().__init__()
        self.due, self.width = time.monotonic() + QUIET_SECONDS, 0

    def emit(self, record: logging.LogRecord) -> None:
        if time.monotonic() >= self.due:
            self.write(printable(record.getMessage())[: shutil.get_terminal_size().columns - 1])
            # Counts come fast; a change of stage, which has none, is always shown.
            self.due = time.monotonic() + (0.1 if len(record.args or ()) > 1 else 0)

    def write(self, text: str) -> None:
        if text or self.width:
            print(f"\r{text:{self.width}}\r", end="", file=sys.stderr, flush=True)
        self.width = len(text)


@contextlib.contextmanager
def progress_line() -> Iterator[None]:
    line, level = _ProgressLine(), progress.level
    if sys.stderr is not None and sys.stderr.isatty():
        progress.addHandler(line)
        progress.setLevel(logging.INFO)
    try:
        yield
    finally:
        progress.removeHandler(line)
        progress.setLevel(level)
        line.write("")
