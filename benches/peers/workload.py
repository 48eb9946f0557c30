"""What the benchmark needs to know about one piece of work."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Any, Protocol, TypeVar

Json = dict[str, Any]
Result = TypeVar("Result")


class ComparisonError(Exception):
    """A result is missing, wrong, or short of what the workload asks."""


@dataclass(frozen=True)
class Job:
    """Runs of pulsecheck, one process each, and the files that they read."""

    commands: Sequence[Sequence[str]]
    files: Mapping[str, str | bytes] = field(default_factory=dict)

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for name, contents in self.files.items():
            (folder / name).write_bytes(contents.encode() if isinstance(contents, str) else contents)


class Workload(Protocol[Result]):
    name: str
    peer: str
    target: float
    """The least ratio of the peer's time to pulsecheck's that is aimed for."""
    megabytes: float | None

    def job(self, scale: int) -> Job:
        """The work for pulsecheck, at `scale` times its standard size."""

    def check(self, documents: Sequence[Json], scale: int) -> None:
        """Raises `ComparisonError` unless pulsecheck finished the job."""

    def solve(self) -> Result:
        """The peer's result at the standard size. This is what is timed, so it starts without cached answers."""

    def compare(self, documents: Sequence[Json], result: Result) -> str:
        """Says how the results agree, or raises `ComparisonError`."""


def require(condition: bool, failure: str) -> None:
    if not condition:
        raise ComparisonError(failure)


def ends(value: Json) -> tuple[Fraction, Fraction]:
    return Fraction(value["lower"]), Fraction(value["upper"])


def require_digits(value: Json, digits: int) -> None:
    lower, upper = ends(value)
    reached = (upper - lower) * 10**digits <= max(abs(lower), abs(upper))
    require(reached, f"[{float(lower):.14g}, {float(upper):.14g}] is short of {digits} digits")
