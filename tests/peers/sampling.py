"""Network files and formulas evaluated in doubles, with NumPy alone."""

from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from formula import Arithmetic
from program import Json

Array = NDArray[np.float64]

ACTIVATIONS = {"relu": lambda z: np.maximum(z, 0), "threshold": lambda z: np.heaviside(z, 1), "linear": lambda z: z}
DOUBLES: Arithmetic[Any] = Arithmetic(
    float,
    {
        "pi": lambda: np.pi,
        "relu": ACTIVATIONS["relu"],
        "max": np.maximum,
        "min": np.minimum,
        **{name: getattr(np, name) for name in ("abs", "sin", "cos", "exp", "sqrt", "tanh")},
    },
)


def formula(text: str, points: Array) -> Array:
    """The values at each row of `points`."""
    values: Array = np.zeros(len(points)) + DOUBLES.evaluate(text, dict(zip("xyz", points.T, strict=False)))
    return values


def network(file: Json, points: Array) -> Array:
    """The output at each row of `points`."""
    values = points
    for layer in file["layers"]:
        weights = np.zeros((values.shape[1], len(layer["weights"])))
        for unit, row in enumerate(layer["weights"]):
            for position, weight in row.items():
                weights[int(position), unit] = float(Fraction(weight))
        biases = np.array([float(Fraction(bias)) for bias in layer["biases"]])
        values = ACTIVATIONS[layer["activation"]](values @ weights + biases)
    return values[:, 0]


def lattice(side: int, dim: int) -> Array:
    """The points of {0, …, side - 1}^dim, one in each row."""
    return np.indices((side,) * dim, dtype=np.float64).reshape(dim, -1).T


def stratified(seed: int, side: int, dim: int) -> Array:
    """Two random points in each of side^dim small boxes of the unit cube: all the first, then all the second."""
    corners = np.tile(lattice(side, dim), (2, 1))
    return (corners + np.random.default_rng(seed).random(corners.shape)) / side


def l1(values: Array) -> tuple[float, float]:
    """Six standard errors on either side of the L1 norm that values at `stratified` points estimate."""
    first, second = np.abs(values).reshape(2, -1)
    mean, error = float(np.mean(first + second)) / 2, float(np.linalg.norm(first - second)) / len(values)
    return mean - 6 * error, mean + 6 * error
