"""Three identities between ReLU networks, beside Z3."""

import itertools
from collections.abc import Callable, Sequence
from fractions import Fraction

import z3

from workload import Job, Json, require

DEPTH = 8
PULSES = 64
GAMMA = Fraction(1, 1000)
INPUTS = ["a", "b", "c", "d", "f"]


class Identities:
    name = "identities"
    peer = "Z3"
    target = 70.0
    megabytes: float | None = None

    def job(self, scale: int) -> Job:
        """`scale` times the sawtooth's pieces, in powers of two; that many times the pulses; and that many trees."""
        depths = [DEPTH + bit for bit in range(scale.bit_length()) if scale >> bit & 1]
        orders = itertools.islice(itertools.permutations(INPUTS), scale)
        lines = ["let m(s, t) = t + relu(s - t)", *map(_sawtooth, depths), _pulses(PULSES * scale), *map(_tree, orders)]
        return Job([["check", "identities.claims", "--json"]], {"identities.claims": "\n".join(lines) + "\n"})

    def check(self, documents: Sequence[Json], scale: int) -> None:
        require(documents[0]["verdict"] == "proved", f"the identities are {documents[0]['verdict']}")

    def solve(self) -> list[str]:
        return [_search(failure) for failure in (_sawtooth_fails, _pulses_fail, _tree_fails)]

    def compare(self, documents: Sequence[Json], result: list[str]) -> str:
        require(set(result) == {"unsat"}, f"Z3 answers {result}")
        return "both prove all three"


def _sawtooth(depth: int) -> str:
    pieces = 2**depth
    wide = f"{pieces}*relu(x) + sum((-1)^i*{2 * pieces}*relu(x - i/{pieces}), i in 1..{pieces - 1})"
    return f"claim iterate(hat, {depth}, x) = {wide} for x in [0, 1]"


def _pulses(count: int) -> str:
    total = f"sum(pulse(x, (i - 1)/{count}, i/{count}, {GAMMA}), i in 1..{count})"
    return f"claim {total} = 1 for x in [0, {1 - GAMMA}]"


def _tree(inputs: Sequence[str]) -> str:
    tree, regions = "m(m(m({}, {}), m({}, {})), {})".format(*inputs), ", ".join(f"{name} in R" for name in INPUTS)
    return f"claim {tree} = max({', '.join(INPUTS)}) for {regions}"


def _search(failure: Callable[[z3.Context], z3.BoolRef]) -> str:
    context = z3.Context()
    solver = z3.Solver(ctx=context)
    solver.add(failure(context))
    return str(solver.check())


def _relu(z: z3.ArithRef) -> z3.ArithRef:
    return z3.If(z > 0, z, 0)


def _sawtooth_fails(context: z3.Context) -> z3.BoolRef:
    deep = x = z3.Real("x", context)
    for _ in range(DEPTH):
        deep = 2 * _relu(deep) - 4 * _relu(deep - Fraction(1, 2)) + 2 * _relu(deep - 1)
    pieces = 2**DEPTH
    units = [(-1) ** i * 2 * pieces * _relu(x - Fraction(i, pieces)) for i in range(1, pieces)]
    return z3.And(x >= 0, x <= 1, deep != z3.Sum(pieces * _relu(x), *units))


def _pulses_fail(context: z3.Context) -> z3.BoolRef:
    x = z3.Real("x", context)
    edges = [Fraction(index, PULSES) for index in range(PULSES + 1)]
    ramps = [_relu((x - edge + GAMMA) / GAMMA) - _relu((x - edge) / GAMMA) for edge in edges]
    return z3.And(x >= 0, x <= 1 - GAMMA, z3.Sum([rise - fall for rise, fall in itertools.pairwise(ramps)]) != 1)


def _tree_fails(context: z3.Context) -> z3.BoolRef:
    def m(s: z3.ArithRef, t: z3.ArithRef) -> z3.ArithRef:
        return t + _relu(s - t)

    a, b, c, d, f = inputs = z3.Reals(INPUTS, context)
    largest = a
    for value in inputs[1:]:
        largest = z3.If(value > largest, value, largest)
    return m(m(m(a, b), m(c, d)), f) != largest
