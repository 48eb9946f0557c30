"""A bound 2% above the maximum of four random ReLU networks on the unit cube, beside Marabou."""

import tempfile
import warnings
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper

from workload import Job, Json, require

with warnings.catch_warnings(action="ignore"):
    from maraboupy import Marabou

SHAPES = [(2, 32, 32, 1), (2, 100, 100, 1), (5, 20, 20, 1), (5, 32, 32, 1)]
MARGIN = 0.02
SAMPLES = 20000


@cache
def model(widths: tuple[int, ...], seed: int) -> bytes:
    """He's normal weights in float32."""
    random, nodes, weights, name = np.random.default_rng([seed, *widths]), [], [], "input"
    for layer, (inputs, units) in enumerate(pairwise(widths), start=1):
        matrix, biases = random.normal(0, (2 / inputs) ** 0.5, (inputs, units)), random.normal(0, 0.1, units)
        weights += [numpy_helper.from_array(matrix.astype(np.float32), f"w{layer}")]
        weights += [numpy_helper.from_array(biases.astype(np.float32), f"b{layer}")]
        nodes.append(helper.make_node("Gemm", [name, f"w{layer}", f"b{layer}"], [name := f"z{layer}"]))
        if layer < len(widths) - 1:
            nodes.append(helper.make_node("Relu", [name], [name := f"a{layer}"]))
    first = helper.make_tensor_value_info("input", onnx.TensorProto.FLOAT, ["batch", widths[0]])
    last = helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, ["batch", 1])
    graph = helper.make_graph(nodes, "random", [first], [last], weights)
    built = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 14)])
    return bytes(built.SerializeToString())


@cache
def bound(widths: tuple[int, ...], seed: int) -> float:
    """The margin above the largest value of ever closer samples. Both tools then have to prove it."""
    session, random = onnxruntime.InferenceSession(model(widths, seed)), np.random.default_rng(seed)
    best, peak = np.full(widths[0], 0.5), 0.0
    for halvings in range(12):
        points = np.clip(best + random.uniform(-1, 1, (SAMPLES, widths[0])) / 2**halvings, 0, 1).astype(np.float32)
        values = session.run(None, {"input": points})[0].ravel()
        best, peak = points[values.argmax()], float(values.max())
    return round(peak + MARGIN * abs(peak), 6)


class Networks:
    name = "networks"
    peer = "Marabou"
    target = 2.0
    megabytes: float | None = None

    def job(self, scale: int) -> Job:
        networks = {
            f"{index}-{seed}.onnx": (shape, seed) for index, shape in enumerate(SHAPES) for seed in range(scale)
        }
        commands = []
        for file, (widths, seed) in networks.items():
            inputs = [f"x{axis + 1}" for axis in range(widths[0])]
            cube = ", ".join(f"{name} in [0, 1]" for name in inputs)
            claim = f"claim N({', '.join(inputs)}) <= {bound(widths, seed):.6f} for {cube}"
            commands.append(["check", "-e", f'let N = network("{file}"); {claim}', "--json"])
        return Job(commands, {file: model(*network) for file, network in networks.items()})

    def check(self, documents: Sequence[Json], scale: int) -> None:
        for [claim] in (document["claims"] for document in documents):
            # Among many networks, the samples miss some maximum.
            expected = ["proved"] if scale == 1 else ["proved", "refuted"]
            require(claim["verdict"] in expected and not claim["trusted"], f"{claim['verdict']}: {claim['text']}")

    @cached_property
    def folder(self) -> tempfile.TemporaryDirectory[str]:
        folder = tempfile.TemporaryDirectory()
        self.job(1).write(Path(folder.name))
        return folder

    def solve(self) -> list[str]:
        answers = []
        for index, widths in enumerate(SHAPES):
            network = Marabou.read_onnx(f"{self.folder.name}/{index}-0.onnx")
            for variable in network.inputVars[0].ravel():
                network.setLowerBound(variable, 0)
                network.setUpperBound(variable, 1)
            network.setLowerBound(network.outputVars[0].item(), bound(widths, 0))
            answers.append(network.solve(verbose=False, options=Marabou.createOptions(verbosity=0))[0])
        return answers

    def compare(self, documents: Sequence[Json], result: list[str]) -> str:
        require(all(answer == "unsat" for answer in result), f"Marabou says {result}")
        return "all four bounds are proved, and Marabou finds no point above them"
