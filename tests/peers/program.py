"""Runs the pulsecheck binary and reads its JSON."""

import json
import re
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]

BATCH = 25
PATIENCE_SECONDS = 300


@dataclass(frozen=True)
class Refusal:
    """Exit status 2, with what standard error said."""

    message: str

    @property
    def undefined(self) -> bool:
        return self.message.startswith("error[undefined]")


@dataclass(frozen=True)
class Program:
    binary: Path
    folder: Path
    budget: int

    def run(self, *arguments: str) -> Json | Refusal:
        command = [str(self.binary), "--json", f"--budget={self.budget}", *arguments]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, encoding="utf-8", timeout=PATIENCE_SECONDS)
        if done.returncode == 2:
            return Refusal(done.stderr)
        if done.returncode not in (0, 1, 3):
            raise RuntimeError(f"{command} ended with status {done.returncode}:\n{done.stderr}")
        document: Json = json.loads(done.stdout)
        return document

    def check(self, statements: Sequence[str]) -> Iterator[Json | Refusal]:
        """The judgement of each statement, in order."""
        for start in range(0, len(statements), BATCH):
            yield from self._check_batch(statements[start : start + BATCH])

    def _check_batch(self, statements: Sequence[str]) -> list[Json | Refusal]:
        if not statements:
            return []
        result = self.run("check", "-e", "\n".join(f"claim {statement}" for statement in statements))
        if not isinstance(result, Refusal):
            return list(result["claims"])
        # One refused statement ends the run, so those on either side of it are run again.
        place = re.search(r"--> TEXT:(\d+)", result.message)
        if place is None:
            raise RuntimeError(f"a refusal names no line:\n{result.message}")
        line = int(place[1])
        return [*self._check_batch(statements[: line - 1]), result, *self._check_batch(statements[line:])]
