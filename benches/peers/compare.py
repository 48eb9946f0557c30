"""Runs pulsecheck beside a peer on each workload. A missed target is reported; only a bad result exits with 1."""

import argparse
import shlex
import sys
from pathlib import Path
from typing import Any

from exact_error import ExactError
from grading import Grading
from identities import Identities
from integrals import CASES, Integrals
from large_grid import LargeGrid
from networks import Networks
from timing import Measurement, best_of, measure
from workload import ComparisonError, Workload

GROWTH = 10
NAMES = [workload.name for workload in (ExactError, Identities, LargeGrid, Integrals, Grading, Networks)]
HEADING = ["Workload", "Peer", "Its time", "pulsecheck", "Ratio", "Target", "Peak", "Result"]
HEADING += [f"Time at {GROWTH}x", f"Peak at {GROWTH}x"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the pulsecheck program")
    parser.add_argument("--cases", type=Path, metavar="FILE", help=f"a case file with {', '.join(CASES)}")
    parser.add_argument("--only", choices=NAMES, help="run one workload")
    parser.add_argument("--runs", type=int, default=5, help="take the best of at most this many runs (default: 5)")
    parser.add_argument("--write", type=Path, metavar="FOLDER", help="only write the inputs, and a script for each job")
    options = parser.parse_args()
    if options.only == Integrals.name and options.cases is None:
        parser.error("the integrals need --cases")

    integrals = [Integrals(options.cases)] if options.cases else []
    workloads: list[Workload[Any]] = [ExactError(), Identities(), LargeGrid(), *integrals, Grading(), Networks()]
    workloads = [workload for workload in workloads if options.only in (None, workload.name)]
    binary = options.binary.resolve()
    if options.write:
        for workload in workloads:
            write(workload, binary, options.write)
        return 0

    print_row(HEADING)
    print_row(["---"] * len(HEADING))
    notes = [] if options.cases or options.only else [f"{Integrals.name}: left out, as --cases was not given"]
    failed = False
    for workload in workloads:
        try:
            notes.append(f"{workload.name}: {race(workload, binary, options.runs)}")
        except ComparisonError as error:
            notes.append(f"{workload.name}: FAILED: {error}")
            failed = True
    print("", *notes, sep="\n")
    return int(failed)


def write(workload: Workload[Any], binary: Path, root: Path) -> None:
    for scale in (1, GROWTH):
        job, folder = workload.job(scale), root / f"{workload.name}-{scale}"
        job.write(folder)
        script = "".join(f"{shlex.join([str(binary), *arguments])}\n" for arguments in job.commands)
        (folder / "run.sh").write_text(script, encoding="utf-8")


def race(workload: Workload[Any], binary: Path, runs: int) -> str:
    """Prints the workload's row, and says how the results agree."""
    ours = checked(workload, binary, runs, scale=1)
    peer_seconds, result = best_of(runs, workload.solve)
    agreement = workload.compare(ours.documents, result)

    ratio, limit = peer_seconds / ours.seconds, workload.megabytes
    met = ratio >= workload.target and (limit is None or ours.megabytes is None or ours.megabytes < limit)
    target = f"{workload.target:g}" + (f", {limit:g} MB" if limit else "")
    row = [workload.name, workload.peer, duration(peer_seconds), duration(ours.seconds), f"{ratio:.2f}", target]
    row += [memory(ours), "met" if met else "MISSED"]
    try:
        large = checked(workload, binary, runs, scale=GROWTH)
    except ComparisonError as error:
        print_row([*row, "FAILED", "FAILED"])
        raise ComparisonError(f"at {GROWTH} times the size, {error}") from error
    swelling = f" ({large.megabytes / ours.megabytes:.1f}x)" if large.megabytes and ours.megabytes else ""
    print_row([*row, f"{duration(large.seconds)} ({large.seconds / ours.seconds:.1f}x)", memory(large) + swelling])
    return agreement


def checked(workload: Workload[Any], binary: Path, runs: int, scale: int) -> Measurement:
    measurement = measure(binary, workload.job(scale), runs)
    workload.check(measurement.documents, scale)
    return measurement


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.1f} ms"


def memory(measurement: Measurement) -> str:
    return "n/a" if measurement.megabytes is None else f"{measurement.megabytes:.1f} MB"


def print_row(cells: list[str]) -> None:
    print(f"| {' | '.join(cell.ljust(11) for cell in cells)} |", flush=True)


if __name__ == "__main__":
    sys.exit(main())
