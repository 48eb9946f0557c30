"""‖f - g‖₁ to three digits for sin(πx)·y on a million cells, beside sampling with NumPy."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from workload import Job, Json, ends, require, require_digits

Array = NDArray[np.float64]

CELLS = 1000
GAMMA = "1e-6"
DIGITS = 3
BATCH = 2**14
"""Small enough for the arrays to stay in the processor's cache."""


@dataclass(frozen=True)
class Estimate:
    mean: float
    standard_error: float
    samples: int


class LargeGrid:
    name = "grid"
    peer = "NumPy"
    target = 35.0
    megabytes: float | None = 100.0

    def job(self, scale: int) -> Job:
        grid = ["--cells", str(round(CELLS * math.sqrt(scale))), "--gamma", GAMMA]
        return Job([["prove", "sin(pi*x)*y", "--eps", "1/10", *grid, "--digits", str(DIGITS), "--json"]])

    def check(self, documents: Sequence[Json], scale: int) -> None:
        require_digits(documents[0]["quantities"]["total_l1"], DIGITS)

    def solve(self) -> Estimate:
        """Samples until the 95% confidence interval is as narrow as the enclosure has to be."""
        random = np.random.default_rng(1)
        centres = (np.arange(CELLS) + 0.5) / CELLS
        heights = np.pad(_target(centres[:, None], centres), (0, 1))
        total, squares, samples = 0.0, 0.0, 0
        while True:
            x, y = random.random((2, BATCH))
            errors = np.abs(_network(heights, x, y) - _target(x, y))
            total, squares, samples = total + errors.sum(), squares + errors @ errors, samples + BATCH
            mean = total / samples
            standard_error = math.sqrt((squares / samples - mean**2) / samples)
            if 2 * 1.96 * standard_error <= mean / 10**DIGITS:
                return Estimate(mean, standard_error, samples)

    def compare(self, documents: Sequence[Json], result: Estimate) -> str:
        lower, upper = map(float, ends(documents[0]["quantities"]["total_l1"]))
        summary = f"[{lower:.4e}, {upper:.4e}] against {result.mean:.4e} from {result.samples:,} samples"
        require(lower - 5 * result.standard_error <= result.mean <= upper + 5 * result.standard_error, summary)
        return summary


def _target(x: Array, y: Array) -> Array:
    return np.sin(np.pi * x) * y


def _pulses(x: Array) -> list[tuple[NDArray[np.intp], Array]]:
    """The two pulses that can be above 0 at x, each with its cell."""
    cell = (x * CELLS).astype(np.intp)
    rise = np.maximum((x - (cell + 1) / CELLS) / float(GAMMA) + 1, 0)
    return [(cell, 1 - rise), (cell + 1, rise)]


def _network(heights: Array, x: Array, y: Array) -> Array:
    """Evaluates only the four bumps that can be above 0 at each point."""
    output = np.zeros_like(x)
    for (i, u), (j, v) in itertools.product(_pulses(x), _pulses(y)):
        output += heights[i, j] * np.maximum(u + v - 1, 0)
    return output
