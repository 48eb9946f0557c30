"""The errors that `prove` certifies, against samples of the network file that it writes."""

import json
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from random import Random

import numpy as np

import sampling
from program import Json, Program, Refusal
from tally import Contradiction, Finding, Outcome, Tally

FILE = "network.json"
ROUNDING = 1e-9
BOXES = {1: 12000, 2: 120, 3: 24}
"""The boxes on each axis: a multiple of each cell count below, so that no box holds a jump of the staircase."""
CELLS = {1: [1, 2, 3, 5, 8, 12], 2: [1, 2, 3, 4], 3: [1, 2]}
TERMS = ["{0}", "abs({0} - 1/3)", "relu({0} + {1} - 3/4)", "max({0}, 1 - {1})", "min({0}, 2/5)", "{0}*{1}", "{0}^3"]
TERMS += ["sin(pi*{0})*{1}", "cos(5*{0})", "exp({0} - {1})", "sqrt({0} + 1/2)", "tanh(4*{0} - 2)", "pi"]


@dataclass(frozen=True)
class Construction:
    target: str
    dim: int
    cells: int
    corner: bool
    units: list[str]

    def arguments(self) -> list[str]:
        grid = [f"--dim={self.dim}", f"--cells={self.cells}", f"--sample={'corner' if self.corner else 'center'}"]
        return ["prove", self.target, "--eps=1/4", *grid, *self.units, f"--network={FILE}"]

    def height(self, cells: sampling.Array) -> sampling.Array:
        return sampling.formula(self.target, (cells + (0 if self.corner else 0.5)) / self.cells)


def compare(program: Program, random: Random, count: int) -> list[Tally]:
    tally = Tally("written networks", "NumPy")
    for index in range(count):
        construction = _draw(random, ["shifted", "outer", "threshold"][index % 3], corner=index % 2 == 1)
        tally.add(shlex.join(construction.arguments()), _judge(program, construction, seed=random.getrandbits(32)))
    return [tally]


def _draw(random: Random, kind: str, corner: bool) -> Construction:
    dim = 1 if kind == "threshold" else random.choice([1, 1, 2, 2, 3])
    cells = random.choice(CELLS[dim])
    terms = [term.format(*random.choices("xyz"[:dim], k=2)) for term in random.sample(TERMS, random.randint(1, 2))]
    target = " + ".join(f"({random.choice([-2, -1, 1, 3])})*{term}" for term in terms)
    gamma = random.choice([Fraction(1, 10), Fraction(1, 3), Fraction(1, 2), Fraction(1), Fraction(3, 2)]) / cells
    units = ["--activation=threshold"] if kind == "threshold" else [f"--pulse={kind}", f"--gamma={gamma}"]
    return Construction(target, dim, cells, corner, units)


def _judge(program: Program, construction: Construction, seed: int) -> Finding:
    result = program.run(*construction.arguments())
    if isinstance(result, Refusal):
        return Contradiction(f"a sound construction was refused: {result.message}")
    file = json.loads((program.folder / FILE).read_text(encoding="utf-8"))
    for name, (low, high) in _measure(construction, file, result, seed):
        lower, upper = (float(Fraction(result["quantities"][name][end])) for end in ("lower", "upper"))
        if high < lower - ROUNDING or low > upper + ROUNDING:
            return Contradiction(f"{name} is certified in [{lower}, {upper}], and sampled in [{low}, {high}]")
    undecided = any(claim["verdict"] == "undecided" for claim in result["claims"])
    return Outcome.UNDECIDED if undecided else Outcome.AGREED


def _measure(
    construction: Construction, file: Json, result: Json, seed: int
) -> Iterator[tuple[str, tuple[float, float]]]:
    """Each quantity of the result, with the range in which the samples put it."""
    dim, cells = construction.dim, construction.cells
    points = sampling.stratified(seed, BOXES[dim], dim)
    f, g = sampling.network(file, points), sampling.formula(construction.target, points)
    h = construction.height(np.floor(points * cells))
    rise_in_a_box = float(Fraction(result["parameters"]["rho"]["upper"])) / BOXES[dim]

    def sup(values: sampling.Array) -> tuple[float, float]:
        largest = float(np.abs(values).max())
        return largest, largest + rise_in_a_box

    yield "grid_sup", sup(g - h)
    if "total_sup" in result["quantities"]:
        yield "total_sup", sup(f - g)
        return
    alpha_sum = float(np.abs(construction.height(sampling.lattice(cells, dim))).sum())
    yield "alpha_sum", (alpha_sum, alpha_sum)
    yield "grid_l1", sampling.l1(h - g)
    yield "network_l1", sampling.l1(f - h)
    yield "total_l1", sampling.l1(f - g)
