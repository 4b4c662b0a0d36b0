"""The ``significance`` command: parse the arguments, and call the package."""

import io
import sys
import traceback
from collections.abc import Sequence

from .._words import speaking_to
from ._arguments import make_parser
from ._terminal import tell

BAD_INPUT, CRASHED, INTERRUPTED = 2, 70, 130


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit code."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        flags = make_parser().parse_args(argv)
        run = vars(flags).pop("run")
        with speaking_to("command line"):
            return int(run(flags))
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else BAD_INPUT
    except (ValueError, OSError) as error:
        message = str(error)
        if isinstance(error, OSError) and error.filename:
            message = f"{error.filename}: {error.strerror}"
        tell(f"significance: {message}")
        return BAD_INPUT
    except MemoryError:
        tell(
            "significance: ran out of memory, and no result was reached. Keep only the columns "
            "that you need, as CSV, or use a machine with more."
        )
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception:
        # Python's own exit code for this is 1, which CI would read as a failed gate.
        traceback.print_exc()
        tell("significance: this is a bug, and no result was reached.")
        return CRASHED
