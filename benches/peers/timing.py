"""Times a peer inside this process, and pulsecheck as whole processes."""

import json
import math
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from workload import Job, Json, require

T = TypeVar("T")

PATIENCE_SECONDS = 10
"""Work is not repeated once its runs have taken this long."""


@dataclass(frozen=True)
class Measurement:
    seconds: float
    megabytes: float | None
    documents: list[Json]


def best_of(runs: int, work: Callable[[], T]) -> tuple[float, T]:
    """The shortest wall time in seconds, and the last result."""
    times: list[float] = []
    while True:
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
        if len(times) >= runs or math.fsum(times) > PATIENCE_SECONDS:
            return min(times), result


def measure(binary: Path, job: Job, runs: int) -> Measurement:
    commands = [[str(binary), *arguments] for arguments in job.commands]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        job.write(folder)
        seconds, finished = best_of(runs, lambda: [_run(command, folder) for command in commands])
        return Measurement(seconds, _peak_memory(commands, folder), [json.loads(run.stdout) for run in finished])


def _run(command: Sequence[str], folder: Path) -> subprocess.CompletedProcess[bytes]:
    finished = subprocess.run(command, cwd=folder, capture_output=True)
    complaint = finished.stderr.decode(errors="replace").partition("\n")[0]
    require(finished.returncode in (0, 1, 3), f"exit status {finished.returncode}: {complaint}")
    return finished


def _peak_memory(commands: Sequence[Sequence[str]], folder: Path) -> float | None:
    """Needs GNU time: the peak of a direct child would include the memory of this process, from before `exec`."""
    gnu_time = shutil.which("time" if sys.platform == "linux" else "gtime")
    if gnu_time is None:
        return None
    kibibytes = max(int(_run([gnu_time, "-f", "%M", *command], folder).stderr.split()[-1]) for command in commands)
    return kibibytes * 1024 / 1e6
