"""Runs single tests of the mutated crate, under limits."""

import os
import re
import resource
import signal
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile

MEMORY_KILOBYTES = 6_000_000
BASELINE_SECONDS = 300
# A test that fails must fail at once, and must write nothing.
QUIET = {"INSTA_UPDATE": "no", "PROPTEST_MAX_SHRINK_ITERS": "0", "RUST_BACKTRACE": "0"}


@dataclass(frozen=True)
class Test:
    name: str
    command: tuple[str, ...]
    folder: Path
    seconds: float
    reached: frozenset[int]

    def kills(self, mutant: int) -> bool:
        """A mutant that needs many times the test's CPU time is taken to hang."""
        return not passes(self.command, self.folder, {"MUTANT": str(mutant)}, int(10 * self.seconds) + 3)


def cpu_seconds() -> float:
    """What the processes that have ended so far have used."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def passes(command: tuple[str, ...], folder: Path, variables: dict[str, str], seconds: int) -> bool:
    limits = f'ulimit -c 0; ulimit -t {seconds}; ulimit -v {MEMORY_KILOBYTES}; exec "$@"'
    with subprocess.Popen(
        ["sh", "-c", limits, "sh", *command],
        cwd=folder,
        env=os.environ | QUIET | {"CARGO_MANIFEST_DIR": str(folder), "INSTA_WORKSPACE_ROOT": str(folder)} | variables,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as process:
        try:
            # Only a deadlock lasts this long without reaching the CPU limit.
            return process.wait(60 * seconds) == 0
        except subprocess.TimeoutExpired:
            return False
        finally:
            if process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL)


def baseline(programs: dict[str, Path], folder: Path, pattern: str) -> Iterator[Test]:
    """The tests that match and pass without a mutant, with their cost and the mutants that they reach."""
    for target, program in programs.items():
        listing = subprocess.check_output([program, "--list"], text=True)
        for own_name in re.findall(r"^(\S+): test$", listing, re.MULTILINE):
            name, command = f"{target}::{own_name}", (str(program), "--exact", own_name)
            if not re.search(pattern, name):
                continue
            with NamedTemporaryFile("r") as log:
                start = cpu_seconds()
                if passes(command, folder, {"MUTANT_LOG": log.name}, BASELINE_SECONDS):
                    yield Test(name, command, folder, cpu_seconds() - start, frozenset(map(int, log)))
                else:
                    print(f"left out, because it fails without a mutant: {name}", flush=True)
