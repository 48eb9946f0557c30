"""The exact L1 error of the 16-cell network for g(x) = x, beside SymPy, which is handed the breakpoints."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

import sympy
from sympy.core.cache import clear_cache

from workload import Job, Json, ends, require

CELLS = 16
GAMMA = Fraction(1, 1000)


class ExactError:
    name = "exact"
    peer = "SymPy"
    target = 200.0
    megabytes: float | None = None

    def job(self, scale: int) -> Job:
        cells = CELLS * scale
        return Job([["prove", "x", "--eps", f"1/{CELLS}", "--cells", str(cells), "--gamma", str(GAMMA), "--json"]])

    def check(self, documents: Sequence[Json], scale: int) -> None:
        lower, upper = ends(documents[0]["quantities"]["total_l1"])
        require(lower == upper, "the error is not exact")

    def solve(self) -> Fraction:
        clear_cache()
        x, gamma = sympy.Symbol("x", real=True), sympy.Rational(GAMMA)
        edges = [sympy.Rational(index, CELLS) for index in range(CELLS + 1)]
        # The bump's own ReLU does nothing in one input, so the network is a weighted sum of these units.
        units = [
            (sign * (a + b) / 2, (x - kink) / gamma)
            for a, b in pairwise(edges)
            for sign, kink in [(1, a - gamma), (-1, a), (-1, b - gamma), (1, b)]
        ]
        total = sympy.Integer(0)
        for start, end in pairwise(sorted(edges + [edge - gamma for edge in edges[1:]])):
            middle = {x: (start + end) / 2}
            error = sympy.Add(*(weight * unit for weight, unit in units if unit.xreplace(middle) > 0)) - x
            roots = [root for root in sympy.solve(error, x) if start < root < end]
            total += sum(abs(sympy.integrate(error, (x, a, b))) for a, b in pairwise([start, *roots, end]))
        return Fraction(total.p, total.q)

    def compare(self, documents: Sequence[Json], result: Fraction) -> str:
        ours = Fraction(documents[0]["quantities"]["total_l1"]["exact"])
        require(ours == result, f"{ours} against SymPy's {result}")
        return f"both give {result}"
