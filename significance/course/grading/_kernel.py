"""Run a student's code in a kernel of its own, and survive whatever it does."""

import asyncio
import contextlib
import os
import tempfile
import time
from collections.abc import AsyncIterator
from pathlib import Path
from queue import Empty
from subprocess import DEVNULL
from typing import Any, cast

from jupyter_client.asynchronous.client import AsyncKernelClient
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager

# A cell's number, or the name under which some answers are collected.
Step = int | str
Failures = dict[Step, str]
STARTUP_SECONDS, INTERRUPT_SECONDS, MOST_RESTARTS = 120, 1, 10
# So that a slow start does not count against the student's first cell.
PRELOAD = "__import__('significance.course')"


class KernelLost(Exception):
    """The kernel died, or had to be killed."""


async def run_steps(steps: dict[Step, list[str]], folder: Path, seconds: float) -> Failures:
    """Run each step's statements in turn, and return what went wrong with those that failed.

    A step that takes the kernel down is left out, and the others run again in a new kernel.
    """
    fatal: Failures = {}
    while len(fatal) < MOST_RESTARTS:
        failures = dict(fatal)
        async with _fresh_kernel(folder) as kernel:
            if failure := await _run(kernel, [PRELOAD], STARTUP_SECONDS):
                raise KernelLost(f"the kernel could not load the course: it {failure}")
            try:
                for step, code in steps.items():
                    if step not in fatal and (failure := await _run(kernel, code, seconds)):
                        failures[step] = failure
                return failures
            except KernelLost as lost:
                fatal[step] = str(lost)
    raise KernelLost(f"the notebook took down {MOST_RESTARTS} kernels")


async def _run(kernel: AsyncKernelClient, statements: list[str], seconds: float) -> str:
    """The first thing to go wrong, or nothing. An exception costs only its own statement."""
    failure, deadline = "", time.monotonic() + seconds
    for code in statements:
        request = kernel.execute(code, silent=True, allow_stdin=False, stop_on_error=False)
        reply = await _reply(kernel, request, deadline)
        if reply is None:
            overran = f"ran for more than {seconds:g} seconds"
            await cast(AsyncKernelManager, kernel.parent).interrupt_kernel()
            if await _reply(kernel, request, time.monotonic() + INTERRUPT_SECONDS) is None:
                raise KernelLost(overran)
            return failure or overran
        if any(each.get("source") == "ask_exit" for each in reply.get("payload", [])):
            raise KernelLost("stopped the kernel")
        if reply.get("ename") == "StdinNotImplementedError":
            failure = failure or "asked for input, which nobody is there to type"
        elif reply["status"] != "ok":
            failure = failure or f"raised {reply.get('ename')}: {reply.get('evalue')}"
    return failure


async def _reply(kernel: AsyncKernelClient, request: str, deadline: float) -> dict[str, Any] | None:
    while await kernel.is_alive():
        with contextlib.suppress(Empty):
            message = await kernel.get_shell_msg(timeout=0.1)
            if message["parent_header"].get("msg_id") == request:
                return dict(message["content"])
        if time.monotonic() > deadline:
            return None
    raise KernelLost("stopped the kernel")


@contextlib.asynccontextmanager
async def _fresh_kernel(folder: Path) -> AsyncIterator[AsyncKernelClient]:
    async with contextlib.AsyncExitStack() as stack:
        private = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        # Socket files spare two kernels a race for ports, but their paths must be short.
        local = os.name == "posix" and len(os.fsencode(private)) < 85
        manager = AsyncKernelManager(
            # With no folder of kernels to look in, Jupyter starts one of this Python.
            kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
            connection_file=str(Path(private, "k.json")),
            transport="ipc" if local else "tcp",
        )
        threads = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")
        environment = os.environ | threads | {"IPYTHONDIR": private}
        stack.push_async_callback(lambda: asyncio.shield(manager.shutdown_kernel(now=True)))
        await manager.start_kernel(cwd=str(folder), env=environment, stdout=DEVNULL, stderr=DEVNULL)
        kernel = manager.client()
        # Nobody listens for output, so a flood of it goes nowhere.
        kernel.start_channels(iopub=False, stdin=False, hb=False, control=False)
        stack.callback(kernel.stop_channels)
        yield kernel
