"""Three hard integrals from a case file to 12 digits, beside Arb."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from flint import acb, arb, ctx, fmpq

from workload import Job, Json, ends, require, require_digits

CASES = ["integral-3", "integral-6", "integral-9"]
DIGITS = 12
PRECISION = 64
TOLERANCE = 2.0**-44


@dataclass(frozen=True)
class Integral:
    integrand: str
    start: int
    end: int

    @classmethod
    def of_case(cls, case: Json) -> "Integral":
        parts = re.fullmatch(r"integral\(([\w ()+*/^.-]+), x in \[(\d+), (\d+)\]\)", case["args"][1])
        if parts is None:
            raise ValueError(f"{case['id']} is not an integral over x between whole numbers")
        return cls(parts[1], int(parts[2]), int(parts[3]))

    def shifted(self, offset: int) -> str:
        """The same number as another piece of work, in pulsecheck's language."""
        integrand = re.sub(r"\bx\b", f"(x - {offset})", self.integrand) if offset else self.integrand
        return f"integral({integrand}, x in [{self.start + offset}, {self.end + offset}])"

    def for_arb(self) -> Callable[[acb, bool], acb]:
        """The function as one would write it for python-flint, with its decimals converted beforehand."""
        names: dict[str, object] = {name: getattr(acb, name) for name in ("sin", "exp", "sech")}
        names["abs"] = lambda analytic, z: z.real_abs(analytic=analytic)

        def constant(decimal: re.Match[str]) -> str:
            name = f"constant_{len(names)}"
            names[name] = acb(_ball(Fraction(decimal[0])))
            return name

        # As a reciprocal, cosh is not finite on wide balls, which would make Arb subdivide far more than it needs.
        body = self.integrand.replace("^", "**").replace("1/cosh(", "sech(").replace("abs(", "abs(analytic, ")
        body = re.sub(r"\d+\.\d+", constant, body)
        function: Callable[[acb, bool], acb] = eval(f"lambda x, analytic: {body}", {"__builtins__": {}, **names})
        return function


class Integrals:
    name = "integrals"
    peer = "Arb"
    target = 1.0
    megabytes: float | None = None

    def __init__(self, case_file: Path) -> None:
        lines = case_file.read_text(encoding="utf-8").splitlines()
        cases = {case["id"]: case for case in map(json.loads, filter(str.strip, lines))}
        self.integrals = [Integral.of_case(cases[name]) for name in CASES]
        self.integrands = [integral.for_arb() for integral in self.integrals]

    def job(self, scale: int) -> Job:
        sums = [" + ".join(map(integral.shifted, range(scale))) for integral in self.integrals]
        return Job([["eval", text, "--digits", str(DIGITS), "--json"] for text in sums])

    def check(self, documents: Sequence[Json], scale: int) -> None:
        for document in documents:
            require_digits(document["value"], DIGITS)

    def solve(self) -> list[arb]:
        with ctx.workprec(PRECISION):
            return [
                acb.integral(integrand, integral.start, integral.end, rel_tol=TOLERANCE, abs_tol=TOLERANCE).real
                for integral, integrand in zip(self.integrals, self.integrands, strict=True)
            ]

    def compare(self, documents: Sequence[Json], result: list[arb]) -> str:
        for document, theirs in zip(documents, result, strict=True):
            lower, upper = map(_ball, ends(document["value"]))
            require(theirs.overlaps(lower.union(upper)), f"{document['value']} against Arb's {theirs}")
            require(2 * theirs.rad() * 10**DIGITS < abs(theirs), f"Arb's {theirs} is short of {DIGITS} digits")
        return f"the enclosures overlap, and all have {DIGITS} digits"


def _ball(number: Fraction) -> arb:
    with ctx.workprec(PRECISION):
        return arb(fmpq(number.numerator, number.denominator))
