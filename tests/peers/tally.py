"""Counts how the comparisons of one kind ended."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum


class Outcome(Enum):
    AGREED = "Agreed"
    """pulsecheck answered, and the peer's result is consistent with that."""
    REFUSED = "Refused"
    """pulsecheck called the input undefined or empty, and the peer does not show otherwise."""
    UNCHECKED = "Peer gave up"
    UNDECIDED = "Undecided"


@dataclass(frozen=True)
class Contradiction:
    reason: str


Finding = Outcome | Contradiction


@dataclass
class Tally:
    name: str
    peer: str
    findings: list[tuple[str, Finding]] = field(default_factory=list)

    def add(self, subject: str, finding: Finding) -> None:
        self.findings.append((subject, finding))
        if isinstance(finding, Contradiction):
            print(f"CONTRADICTION: {subject}\n    {finding.reason}", flush=True)

    @property
    def contradictions(self) -> int:
        return sum(isinstance(finding, Contradiction) for _, finding in self.findings)

    def row(self) -> list[str]:
        counts = Counter(finding for _, finding in self.findings)
        total = len(self.findings)
        numbers = [total, self.contradictions, *(counts[outcome] for outcome in Outcome)]
        return [self.name, self.peer, *map(str, numbers), f"{counts[Outcome.UNDECIDED] / max(total, 1):.1%}"]


def table(tallies: Iterable[Tally]) -> str:
    heading = ["Work", "Peer", "Inputs", "Contradicted", *(outcome.value for outcome in Outcome), "Share"]
    rows = [heading, ["---"] * 2 + ["--:"] * (len(heading) - 2), *(tally.row() for tally in tallies)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows)
