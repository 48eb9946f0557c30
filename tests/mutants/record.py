"""What one run leaves for the next, so that no test meets a mutant twice in one build."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

TABLES = """
create table if not exists refusals (mutant text);
create table if not exists baselines (
    serial integer primary key, build text, test text, seconds real, reached text, unique (build, test));
create table if not exists fates (mutant text primary key, build text, killer text, met integer);
"""


@dataclass(frozen=True)
class Baseline:
    """A test without a mutant. Later tests have larger serial numbers, and one that fails reaches nothing."""

    serial: int
    seconds: float
    reached: list[int]


@dataclass(frozen=True)
class Fate:
    build: str = ""
    killer: str | None = None
    # The serial number of the newest test that there was.
    met: int = 0


class Record:
    def __init__(self, path: Path) -> None:
        self.tables = sqlite3.connect(path, timeout=600, isolation_level=None)
        self.tables.executescript("pragma synchronous = off;" + TABLES)

    def refusals(self) -> Counter[str]:
        """How often each mutant has failed to compile."""
        return Counter(key for (key,) in self.tables.execute("select mutant from refusals"))

    def refuse(self, keys: Iterable[str]) -> None:
        self.tables.executemany("insert into refusals values (?)", [(key,) for key in keys])

    def baselines(self, build: str) -> dict[str, Baseline]:
        rows = self.tables.execute("select test, serial, seconds, reached from baselines where build = ?", (build,))
        return {test: Baseline(serial, seconds, json.loads(reached)) for test, serial, seconds, reached in rows}

    def older_tests(self, build: str) -> set[str]:
        return {test for (test,) in self.tables.execute("select test from baselines where build != ?", (build,))}

    def add_baseline(self, build: str, test: str, seconds: float, reached: list[int]) -> None:
        row = (build, test, seconds, json.dumps(reached))
        self.tables.execute("insert or ignore into baselines values (null, ?, ?, ?, ?)", row)

    def fates(self) -> dict[str, Fate]:
        return {key: Fate(*fate) for key, *fate in self.tables.execute("select * from fates")}

    def set_fate(self, key: str, fate: Fate) -> None:
        self.tables.execute("replace into fates values (?, ?, ?, ?)", (key, fate.build, fate.killer, fate.met))
