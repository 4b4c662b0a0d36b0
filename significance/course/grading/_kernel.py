"""Run a student's code in a kernel of its own, and survive whatever it does."""

import asyncio
import contextlib
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Hashable
from pathlib import Path
from queue import Empty
from typing import Any, TypeVar

from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from jupyter_client.manager import AsyncKernelManager

Step = TypeVar("Step", bound=Hashable)
STARTUP_SECONDS, INTERRUPT_SECONDS, MOST_RESTARTS = 120, 1, 10


class KernelLost(Exception):
    """The kernel died, or had to be killed."""


async def run_steps(steps: dict[Step, list[str]], folder: Path, seconds: float) -> dict[Step, str]:
    """Run each step's statements in turn, and return what went wrong with those that failed.

    A step that takes the kernel down is left out, and the others run again in a new kernel.
    """
    fatal: dict[Step, str] = {}
    while len(fatal) < MOST_RESTARTS:
        failures = dict(fatal)
        async with _fresh_kernel(folder) as kernel:
            for step, code in steps.items():
                try:
                    if step not in fatal and (failure := await kernel.run(code, seconds)):
                        failures[step] = failure
                except KernelLost as lost:
                    fatal[step] = str(lost)
                    break
            else:
                return failures
    raise KernelLost(f"the notebook took down {MOST_RESTARTS} kernels")


class _Kernel:
    def __init__(self, manager: AsyncKernelManager) -> None:
        self.manager, self.client = manager, manager.client()

    async def run(self, statements: list[str], seconds: float) -> str:
        """The first thing to go wrong, or nothing. An exception costs only its own statement."""
        failure, deadline = "", time.monotonic() + seconds
        for code in statements:
            request = self.client.execute(code, silent=True, allow_stdin=False, stop_on_error=False)
            reply = await self._reply(request, deadline)
            if reply is None:
                overran = f"ran for more than {seconds:g} seconds"
                await self.manager.interrupt_kernel()
                if await self._reply(request, time.monotonic() + INTERRUPT_SECONDS) is None:
                    raise KernelLost(overran)
                return failure or overran
            if any(each.get("source") == "ask_exit" for each in reply.get("payload", [])):
                raise KernelLost("stopped the kernel")
            if reply.get("ename") == "StdinNotImplementedError":
                failure = failure or "asked for input, which nobody is there to type"
            elif reply["status"] != "ok":
                failure = failure or f"raised {reply.get('ename')}: {reply.get('evalue')}"
        return failure

    async def _reply(self, request: str, deadline: float) -> dict[str, Any] | None:
        while True:
            try:
                message = await self.client.get_shell_msg(timeout=0.1)
                if message["parent_header"].get("msg_id") == request:
                    return dict(message["content"])
            except Empty:
                if not await self.manager.is_alive():
                    raise KernelLost("stopped the kernel") from None
            if time.monotonic() > deadline:
                return None


class _ThisPython(KernelSpecManager):
    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        launch = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
        return KernelSpec(argv=[*launch, "--HistoryManager.enabled=False"], language="python")


@contextlib.asynccontextmanager
async def _fresh_kernel(folder: Path) -> AsyncIterator[_Kernel]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as private:
        # Socket files spare two kernels a race for ports, but their paths must be short.
        local = os.name == "posix" and len(os.fsencode(private)) < 85
        manager = AsyncKernelManager(
            kernel_spec_manager=_ThisPython(),
            connection_file=str(Path(private, "k.json")),
            transport="ipc" if local else "tcp",
        )
        threads = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")
        environment = os.environ | threads | {"IPYTHONDIR": private}
        silence = subprocess.DEVNULL
        try:
            await manager.start_kernel(
                cwd=str(folder), env=environment, stdout=silence, stderr=silence
            )
            kernel = _Kernel(manager)
            # Nobody listens for output, so a flood of it goes nowhere.
            kernel.client.start_channels(iopub=False, stdin=False, hb=False, control=False)
            try:
                # Loaded here so that a slow start does not count against the student's first cell.
                failure = await kernel.run(["__import__('significance.course')"], STARTUP_SECONDS)
                if failure:
                    raise KernelLost(f"the kernel could not load the course: it {failure}")
                yield kernel
            finally:
                kernel.client.stop_channels()
        finally:
            if manager.has_kernel:
                await asyncio.shield(manager.shutdown_kernel(now=True))
