"""A network that scikit-learn trains goes in, and the construction comes out. onnxruntime samples both errors."""

import shlex
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from random import Random

import numpy as np
import onnx
import onnxruntime
from skl2onnx import to_onnx
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import sampling
from program import Json, Program, Refusal
from tally import Contradiction, Finding, Outcome, Tally

TRAINED, BUILT = "trained.onnx", "built.onnx"
BOXES = {1: 12000, 2: 180, 3: 32}
SINGLE_ROUNDING = 1e-5
"""More than float32 adds to the output of a small trained network."""
TARGETS: list[tuple[str, list[tuple[float, float]]]] = [
    ("sin(pi*x)*y", [(0, 1), (0, 1)]),
    ("1/(1 + 25*x^2)", [(-1, 1)]),
    ("x*y*z", [(0, 1)] * 3),
    ("abs(x - y)", [(-1, 2), (0, 0.5)]),
    ("exp(x)", [(1, 3)]),
]


@dataclass(frozen=True)
class Trial:
    target: str
    box: list[tuple[float, float]]
    activation: str
    widths: tuple[int, ...]
    cells: int
    precision: str
    seed: int

    def arguments(self) -> list[str]:
        domain = ", ".join(f"[{lower}, {upper}]" for lower, upper in self.box)
        grid = [f"--domain={domain}", f"--cells={self.cells}", f"--gamma=1/{10 * self.cells}"]
        files = [f"--compare={TRAINED}", f"--network={BUILT}", f"--precision={self.precision}"]
        return ["prove", self.target, "--eps=1/4", *grid, *files]

    def points(self, side: int) -> sampling.Array:
        lower, upper = np.array(self.box).T
        points: sampling.Array = lower + (upper - lower) * sampling.stratified(self.seed, side, len(self.box))
        return points

    def train(self, file: Path) -> None:
        points = self.points(round(500 ** (1 / len(self.box))))
        network = MLPRegressor(hidden_layer_sizes=self.widths, activation=self.activation, solver="lbfgs")
        model = make_pipeline(StandardScaler(), network.set_params(random_state=self.seed))
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model.fit(points, sampling.formula(self.target, points))
        onnx.save(to_onnx(model, points[:1].astype(np.float32)), file)


def compare(program: Program, random: Random, count: int) -> list[Tally]:
    tally = Tally("networks in ONNX", "onnxruntime")
    for index in range(count):
        target, box = TARGETS[index % len(TARGETS)]
        activation, widths = ["relu", "tanh", "logistic"][index % 3], random.choice([(8,), (16,), (8, 8)])
        precision = ["float32", "float64"][index % 2]
        trial = Trial(target, box, activation, widths, random.randint(2, 4), precision, random.getrandbits(31))
        tally.add(f"{shlex.join(trial.arguments())} for {trial}", _judge(program, trial))
    return [tally]


def _output(file: Path, points: sampling.Array) -> sampling.Array:
    onnx.checker.check_model(file, full_check=True)
    session = onnxruntime.InferenceSession(file)
    [only] = session.get_inputs()
    given = points.astype(np.float32) if only.type == "tensor(float)" else points
    output: sampling.Array = session.run(None, {only.name: given})[0].ravel().astype(np.float64)
    return output


def _judge(program: Program, trial: Trial) -> Finding:
    trial.train(program.folder / TRAINED)
    result = program.run(*trial.arguments())
    if isinstance(result, Refusal):
        return Contradiction(f"a sound construction was refused: {result.message}")
    is_sharp = True
    for name, value, (low, high) in _measure(program.folder, trial, result):
        lower, upper = (float(Fraction(value[end])) for end in ("lower", "upper"))
        if high < lower or low > upper:
            return Contradiction(f"{name} is certified in [{lower}, {upper}], and sampled in [{low}, {high}]")
        is_sharp &= upper <= 2 * lower
    return Outcome.AGREED if is_sharp else Outcome.UNDECIDED


def _measure(folder: Path, trial: Trial, result: Json) -> Iterator[tuple[str, Json, tuple[float, float]]]:
    """Each certified error, with the range in which the samples put it."""
    points, volume = trial.points(BOXES[len(trial.box)]), float(np.prod(np.diff(trial.box)))
    trained, built = (
        _output(folder / file, points) - sampling.formula(trial.target, points) for file in (TRAINED, BUILT)
    )

    def l1(errors: sampling.Array, rounding: float) -> tuple[float, float]:
        low, high = sampling.l1(errors * volume)
        return low - rounding, high + rounding

    [compared], added = result["compared"], float(Fraction(result["rounding"]["of_arithmetic"]))
    yield "the trained L1 error", compared["total_l1"], l1(trained, SINGLE_ROUNDING * volume)
    yield "the trained sup error", compared["total_sup"], (float(np.abs(trained).max()) - SINGLE_ROUNDING, np.inf)
    yield "the built L1 error", result["quantities"]["total_l1"], l1(built, added)
