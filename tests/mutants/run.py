"""Mutation testing of the modules that verdicts rest on. Fails if a survivor has no explanation."""

import argparse
import os
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from hunt import Hunt
from mutants import Mutant, mutants_of
from record import Record
from schema import TRIES, Copy
from suite import tests_of

HERE = Path(__file__).resolve().parent
CHECKOUT = HERE.parents[1]
MUTATED = (
    *(f"{module}/*.rs" for module in ("number", "expr", "algebra", "enclose", "piecewise", "order", "analysis")),
    *(f"{module}/*.rs" for module in ("grid", "proof")),
    "network/shape.rs",
    *(f"script/{name}.rs" for name in ("assert", "binding", "condition", "objects", "resolve")),
    *(
        f"grade/{name}.rs"
        for name in ("chain", "check", "choice", "domain", "following", "limits", "marking", "matrices", "theorem")
    ),
)
# What these offer is checked before it counts, or is only shown.
UNTRUSTED = {
    "number/simple.rs",
    "expr/written.rs",
    "algebra/pretty.rs",
    "piecewise/sample.rs",
    "order/guess.rs",
    "analysis/primitive.rs",
    "analysis/fractions.rs",
    "analysis/trace.rs",
}
KINDS = ("equivalent", "repeated", "unreachable", "undecided", "tightness", "cost", "shown", "untested")


def all_mutants() -> Iterator[Mutant]:
    source = CHECKOUT / "src"
    for path in (path for pattern in MUTATED for path in sorted(source.glob(pattern))):
        file = path.relative_to(source).as_posix()
        if path.name != "tests.rs" and file not in UNTRUSTED:
            yield from mutants_of(file, path.read_bytes())


def explanations() -> dict[str, str]:
    """The kind of each survivor that is explained, by its key."""
    kinds, place, kind = {}, "", ""
    for file in (HERE / "survivors").glob("*.txt"):
        for line in file.read_text(encoding="utf-8").splitlines():
            if line.startswith("    "):
                if kind not in KINDS:
                    raise SystemExit(f"{file.name}: no reason of a known kind stands above {line.strip()}")
                kinds[f"{place} {line.strip()}"] = kind
            elif line.startswith("  "):
                kind = line.strip().partition(": ")[0]
            elif line:
                place, kind = line, ""
    return kinds


def print_counts(fates: list[tuple[Mutant, str]]) -> None:
    columns = ("unviable", "killed", *KINDS, "new")
    print(f"{'':10}", *(f"{column:>11}" for column in columns))
    for module in (*dict.fromkeys(mutant.file.split("/")[0] for mutant, _ in fates), "all"):
        counts = Counter(fate for mutant, fate in fates if module in (mutant.file.split("/")[0], "all"))
        print(f"{module:10}", *(f"{counts[column]:11}" for column in columns))


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("prefixes", nargs="*", default=[""], metavar="PREFIX", help="only these files under src/, such as number/")
    add("--work", type=Path, default=Path(tempfile.gettempdir()) / "pulsecheck-mutants", help="where to build")
    add("--jobs", type=int, default=os.cpu_count(), help="how many tests run at once")
    add("--explained", type=float, default=0.1, metavar="SECONDS", help="CPU time for an explained survivor (0.1)")
    add("--unexplained", type=float, default=30, metavar="SECONDS", help="and for any other mutant (30)")
    return parser.parse_args()


def main() -> int:
    asked, kinds, mutants = options(), explanations(), list(all_mutants())
    work, prefixes = asked.work.resolve(), tuple(asked.prefixes)
    chosen = {number: mutant for number, mutant in enumerate(mutants) if mutant.file.startswith(prefixes)}
    if not chosen:
        raise SystemExit(f"the files that are mutated are {', '.join(MUTATED)}")
    work.mkdir(parents=True, exist_ok=True)
    record, copy = Record(work / "record.sqlite"), Copy(CHECKOUT, work, mutants)
    build, programs = copy.build(record)
    refusals, fates = record.refusals(), []
    with ThreadPoolExecutor(asked.jobs) as pool:
        hunt = Hunt(build, tests_of(programs, copy.folder), record, pool)
        seconds = (asked.explained if mutant.key in kinds else asked.unexplained for mutant in chosen.values())
        found = pool.map(hunt.fate, chosen, chosen.values(), seconds)
        for (number, mutant), fate in zip(chosen.items(), found, strict=True):
            record.set_fate(mutant.key, fate)
            is_viable = refusals[mutant.key] < TRIES
            end = "killed" if fate.killer else kinds.get(mutant.key, "new") if is_viable else "unviable"
            fates.append((mutant, end))
            if end == "new":
                line, tests = mutant.edit.node.start_point.row + 1, len(hunt.reaching[number])
                print(f"survives (MUTANT={number}, line {line}, {tests} tests reach it): {mutant.key}", flush=True)
            elif mutant.key in kinds and end not in KINDS:
                print(f"needs no explanation: {mutant.key}", flush=True)
    gone = sorted(key for key in kinds.keys() - {mutant.key for mutant in mutants} if key.startswith(prefixes))
    for key in gone:
        print(f"explained, but not a mutant: {key}")
    print_counts(fates)
    return int(bool(gone) or any(end == "new" for _, end in fates))


if __name__ == "__main__":
    sys.exit(main())
