"""Writes the networks of this folder and of `examples`. A `NAME.txt` has the framework's own outputs at `POINT`.

`python make.py torch` needs PyTorch and onnxscript, `keras` TensorFlow and tf2onnx, and `sklearn` skl2onnx.
"""

import sys
from pathlib import Path

import numpy as np
import onnx

POINT = np.array([[0.25, -0.75]], dtype=np.float32)


def keep(name, outputs):
    """Exporters note where in the source each node came from, which is left out."""
    model = onnx.load(f"{name}.onnx", load_external_data=False)
    graph = model.graph
    for part in [model, graph, *graph.node, *graph.input, *graph.output, *graph.value_info, *graph.initializer]:
        part.ClearField("doc_string")
        part.ClearField("metadata_props")
    Path(f"{name}.onnx").write_bytes(model.SerializeToString())
    Path(f"{name}.txt").write_text(" ".join(f"{output:.7f}" for output in np.ravel(outputs)) + "\n")


def torch():
    import torch
    from torch import nn

    torch.manual_seed(1)
    activations = [nn.ReLU(), nn.LeakyReLU(0.1), nn.PReLU(), nn.Sigmoid(), nn.Tanh(), nn.GELU(), nn.GELU("tanh")]
    hidden = [layer for activation in activations for layer in (nn.Linear(3, 3), activation)]
    deep = nn.Sequential(nn.Flatten(), nn.Linear(2, 3, bias=False), nn.Dropout(), *hidden, nn.Linear(3, 2)).eval()
    for weights in deep.parameters():
        nn.init.normal_(weights)
    wide = nn.Sequential(nn.Linear(2, 20), nn.ReLU(), nn.Linear(20, 20), nn.ReLU(), nn.Linear(20, 1)).eval()
    point = torch.from_numpy(POINT)
    for name, model, options in [
        ("torch", deep, {}),
        ("torch-script", deep, {"dynamo": False, "opset_version": 14}),
        ("torch-external", wide, {}),
    ]:
        torch.onnx.export(model, (point,), f"{name}.onnx", external_data=model is wide, **options)
        keep(name, model(point).detach())


def keras():
    import keras

    keras.utils.set_random_seed(1)
    activations = ["relu", "leaky_relu", "sigmoid", "tanh", "gelu"]
    hidden = [keras.layers.Dense(3, activation, bias_initializer="he_normal") for activation in activations]
    model = keras.Sequential([keras.Input((2,)), *hidden, keras.layers.Dense(2)])
    outputs = model(POINT)
    model.export("keras.onnx", format="onnx")
    keep("keras", outputs)


def sklearn():
    from skl2onnx import to_onnx
    from sklearn.neural_network import MLPRegressor
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    points = np.random.default_rng(1).random((4000, 3))
    (x, y, z), plane = points.T, points[:, :2]
    for name, units, scalers, inputs, values in [
        ("sklearn", 4, [StandardScaler()], plane, np.column_stack([x * y, x - y])),
        ("../../examples/surface", 64, [], plane, np.sin(np.pi * x) * y),
        ("xyz", 16, [], points, x * y * z),
    ]:
        network = MLPRegressor(hidden_layer_sizes=(units,), solver="lbfgs", tol=1e-7, max_iter=2000, random_state=1)
        model = make_pipeline(*scalers, network).fit(inputs, values)
        onnx.save(to_onnx(model, inputs[:1].astype(np.float32), name=Path(name).name), f"{name}.onnx")
        if name == "sklearn":
            keep(name, model.predict(POINT))


{"torch": torch, "keras": keras, "sklearn": sklearn}[sys.argv[1]]()
