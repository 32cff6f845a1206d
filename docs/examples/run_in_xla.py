"""Runs what an example has written in real XLA, and prints the results. Needs jax 0.10.2.

usage: run_in_xla.py FOLDER

The folder holds module.pb, and perhaps options.pb and the arguments arg0.npy, arg1.npy, ...
Without any, the arguments are all ones.
"""

import sys
from pathlib import Path

import jax
import numpy as np
from jax._src.lib import _jax, xla_client


def run(folder):
    module = (folder / "module.pb").read_bytes()
    options = xla_client.CompileOptions()
    if (folder / "options.pb").exists():
        options = xla_client.CompileOptions.ParseFromString((folder / "options.pb").read_bytes())

    device = jax.devices("cpu")[0]
    program = device.client.compile_and_load(_jax.mlir.hlo_to_stablehlo(module), [device], options)

    # A .npy file holds the types that NumPy lacks in wider ones.
    shapes = xla_client.XlaComputation(module).program_shape().parameter_shapes()
    if (folder / "arg0.npy").exists():
        values = [np.load(folder / f"arg{index}.npy") for index in range(len(shapes))]
    else:
        values = [np.ones(shape.dimensions()) for shape in shapes]
    arguments = [
        jax.device_put(value.astype(shape.numpy_dtype()), device)
        for value, shape in zip(values, shapes)
    ]
    return [np.asarray(result) for result in program.execute(arguments)]


if __name__ == "__main__":
    jax.config.update("jax_enable_x64", True)
    print(*run(Path(sys.argv[1])), sep="\n")
