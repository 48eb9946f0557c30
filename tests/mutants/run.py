"""Mutation testing of the modules that verdicts rest on. Fails if a survivor has no explanation."""

import argparse
import json
import math
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from mutants import Mutant, mutants_of
from schema import TRIES, Copy
from suite import Test, baseline, cpu_seconds

HERE = Path(__file__).resolve().parent
CHECKOUT = HERE.parents[1]
FILES = [
    *(f"proof/{name}.rs" for name in ("mod", "bounds", "claim", "evaluate", "lecture", "probe")),
    *(f"number/{name}.rs" for name in ("signs", "enclosure", "interval", "end", "elementary", "decimal")),
    "expr/defined.rs",
    *(f"analysis/{name}.rs" for name in ("crossing", "undefined", "steep", "decide")),
    "script/assert.rs",
    "grade/domain.rs",
    *(f"piecewise/{name}.rs" for name in ("cell", "partition")),
    *(f"enclose/{name}.rs" for name in ("natural", "linear")),
    "grid/convex.rs",
]
KINDS = ("equivalent", "repeated", "undecided", "tightness", "cost", "shown")


@dataclass
class Record:
    """What a run leaves for the next, by the keys of mutants."""

    path: Path
    refusals: Counter[str]
    killers: dict[str, str]

    @classmethod
    def load(cls, path: Path) -> "Record":
        refusals, killers = json.loads(path.read_text()) if path.exists() else ({}, {})
        return cls(path, Counter(refusals), killers)

    def save(self) -> None:
        self.path.write_text(json.dumps([self.refusals, self.killers], indent=0))


def explanations() -> dict[str, str]:
    """The kind of each survivor that is explained, by its key."""
    kinds, place, kind = {}, "", ""
    for line in (HERE / "survivors.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("    "):
            if kind not in KINDS:
                raise SystemExit(f"survivors.txt: no reason of a known kind stands above {line.strip()}")
            kinds[f"{place} {line.strip()}"] = kind
        elif line.startswith("  "):
            kind = line.strip().partition(": ")[0]
        elif line and not line.startswith("#"):
            place, kind = line, ""
    return kinds


def first_killer(number: int, tests: Sequence[Test], likely: Sequence[str | None], seconds: float) -> str | None:
    """Tries the likely tests and then the cheapest, as many as took `seconds` without a mutant."""
    reaching = (test for test in tests if number in test.reached)
    for test in sorted(reaching, key=lambda test: (test.name not in likely, test.seconds)):
        seconds -= 0 if test.name in likely else test.seconds
        if seconds < 0:
            break
        if test.kills(number):
            return test.name
    return None


def report(mutants: Sequence[Mutant], record: Record, kinds: dict[str, str]) -> bool:
    """Prints the counts, and tells whether every survivor is explained."""

    def fate(key: str) -> str:
        if record.refusals[key] >= TRIES:
            return "unviable"
        return "killed" if key in record.killers else kinds.get(key, "new")

    for mutant in mutants:
        if fate(mutant.key) == "new":
            print(f"survives without an explanation: {mutant.key}")
        elif mutant.key in kinds and fate(mutant.key) not in KINDS:
            print(f"needs no explanation: {mutant.key}")
    columns = ("unviable", "killed", *KINDS, "new")
    print(f"{'':22}", *(f"{column:>10}" for column in columns))
    for file in (*dict.fromkeys(mutant.file for mutant in mutants), "all"):
        counts = Counter(fate(mutant.key) for mutant in mutants if file in (mutant.file, "all"))
        print(f"{file:22}", *(f"{counts[column]:10}" for column in columns))
    return all(fate(mutant.key) != "new" for mutant in mutants)


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("prefixes", nargs="*", default=[""], metavar="PREFIX", help="only these files under src/, such as number/")
    add("--work", type=Path, default=Path(tempfile.gettempdir()) / "pulsecheck-mutants", help="where to build")
    add("--again", metavar="REGEX", help="keep the last run's kills, and try the matching tests on its survivors")
    add("--explained", type=float, default=1, metavar="SECONDS", help="CPU time for an explained survivor (1)")
    add("--unexplained", type=float, default=math.inf, metavar="SECONDS", help="and for any other mutant (no limit)")
    return parser.parse_args()


def main() -> int:
    asked, kinds = options(), explanations()
    work = asked.work.resolve()
    work.mkdir(parents=True, exist_ok=True)
    mutants = [mutant for file in FILES for mutant in mutants_of(file, (CHECKOUT / "src" / file).read_bytes())]
    chosen = {number: mutant for number, mutant in enumerate(mutants) if mutant.file.startswith(tuple(asked.prefixes))}
    if not chosen:
        raise SystemExit(f"the files that are mutated are {', '.join(FILES)}")
    record, copy = Record.load(work / "record.json"), Copy(CHECKOUT, work, mutants)
    earlier = dict(record.killers)
    if asked.again is None:
        record.refusals.clear()
        for mutant in chosen.values():
            record.killers.pop(mutant.key, None)
    try:
        tests = list(baseline(copy.build(record.refusals), copy.folder, asked.again or ""))
        print(f"{len(tests)} tests pass in {sum(test.seconds for test in tests):.0f} CPU seconds", flush=True)
        for number, mutant in chosen.items():
            if mutant.key not in record.killers:
                seconds = asked.explained if mutant.key in kinds else asked.unexplained
                if killer := first_killer(number, tests, [earlier.get(mutant.key)], seconds):
                    record.killers[mutant.key] = killer
            if number % 100 == 0:
                print(f"mutant {number} of {len(mutants)}, {cpu_seconds():.0f} CPU seconds so far", flush=True)
    finally:
        record.save()
    gone = sorted(kinds.keys() - {mutant.key for mutant in mutants})
    for key in gone:
        print(f"explained, but not a mutant: {key}")
    return 0 if report(list(chosen.values()), record, kinds) and not gone else 1


if __name__ == "__main__":
    sys.exit(main())
