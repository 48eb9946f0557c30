"""Runs single tests of the mutated crate, under limits."""

import os
import re
import signal
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile
from threading import Timer

MEMORY_KILOBYTES = 6_000_000
BASELINE_SECONDS = 300
# A test that fails must fail at once, and must write nothing.
QUIET = {"INSTA_UPDATE": "no", "PROPTEST_MAX_SHRINK_ITERS": "0", "RUST_BACKTRACE": "0"}
# These compare files or look for crashes, and are slow to say so.
LEFT_OUT = re.compile(r"reports::|commands::(fuzz|large|surroundings)::|pulsecheck::(class|figure|encoding)::")


@dataclass(frozen=True)
class Test:
    name: str
    command: tuple[str, ...]
    folder: Path

    def run(self, variables: dict[str, str], limit: int) -> float | None:
        """The CPU seconds in which the test passes, if it does."""
        limits = f'ulimit -c 0; ulimit -t {limit}; ulimit -v {MEMORY_KILOBYTES}; exec "$@"'
        process = subprocess.Popen(
            ["sh", "-c", limits, "sh", *self.command],
            cwd=self.folder,
            env=environment(self.folder) | variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        # Only a deadlock lasts this long without reaching the CPU limit.
        watch = Timer(60 * limit, os.killpg, (process.pid, signal.SIGKILL))
        watch.start()
        _, process.returncode, usage = os.wait4(process.pid, 0)
        watch.cancel()
        return usage.ru_utime + usage.ru_stime if process.returncode == 0 else None

    def baseline(self) -> tuple[float, list[int]]:
        """Its cost without a mutant, and the mutants that it reaches."""
        with NamedTemporaryFile("r") as log:
            seconds = self.run({"MUTANT_LOG": log.name}, BASELINE_SECONDS)
            if seconds is None:
                print(f"left out, because it fails without a mutant: {self.name}", flush=True)
                return 0, []
            return seconds, sorted(set(map(int, log)))

    def kills(self, mutant: int, seconds: float) -> bool:
        """A mutant that needs many times the test's CPU time is taken to hang."""
        return self.run({"MUTANT": str(mutant)}, int(10 * seconds) + 2) is None


def environment(folder: Path) -> dict[str, str]:
    return os.environ | QUIET | {"CARGO_MANIFEST_DIR": str(folder), "INSTA_WORKSPACE_ROOT": str(folder)}


def tests_of(programs: dict[str, Path], folder: Path) -> Iterator[Test]:
    for target, program in programs.items():
        listing = subprocess.check_output([program, "--list"], text=True, env=environment(folder))
        for name in re.findall(r"^(.+): test$", listing, re.MULTILINE):
            if not LEFT_OUT.match(f"{target}::{name}"):
                yield Test(f"{target}::{name}", (str(program), "--exact", name), folder)
