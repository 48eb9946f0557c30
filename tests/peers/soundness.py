"""Compares pulsecheck with Arb, Z3, NumPy and onnxruntime on seeded random inputs. A contradiction exits with 1."""

import argparse
import sys
import tempfile
from pathlib import Path
from random import Random

import against_arb
import against_numpy
import against_onnxruntime
import against_z3
from program import Program
from tally import Outcome, Tally, table

PEERS = {
    "arb": (against_arb.compare, 1.0),
    "z3": (against_z3.compare, 2.0),
    "numpy": (against_numpy.compare, 0.25),
    "onnxruntime": (against_onnxruntime.compare, 0.1),
}
"""Each comparison, with its inputs of one kind as a multiple of `--count`."""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("binary", type=Path, help="the pulsecheck program")
    parser.add_argument("--count", type=int, default=150, help="inputs of each kind; each peer has its multiple")
    parser.add_argument("--seed", type=int, default=1, help="selects the inputs")
    parser.add_argument("--budget", type=int, default=5, help="pulsecheck's budget for each input")
    parser.add_argument("--only", choices=PEERS, help="compare with one peer")
    parser.add_argument("--undecided", action="store_true", help="list the inputs that were left undecided")
    options = parser.parse_args()

    sys.set_int_max_str_digits(0)
    tallies: list[Tally] = []
    with tempfile.TemporaryDirectory() as folder:
        program = Program(options.binary.resolve(), Path(folder), options.budget)
        for name, (compare, share) in PEERS.items():
            if options.only in (None, name):
                tallies += compare(program, Random(f"{name} {options.seed}"), round(share * options.count))
    if options.undecided:
        for tally in tallies:
            for subject in (subject for subject, finding in tally.findings if finding is Outcome.UNDECIDED):
                print(f"undecided: {subject}")
    print(table(tallies))
    return int(any(tally.contradictions for tally in tallies))


if __name__ == "__main__":
    sys.exit(main())
