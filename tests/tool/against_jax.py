"""Compares `tensors` with the arrays that JAX dumped, and with ml_dtypes on every code."""

import os
import tempfile
import unittest
from pathlib import Path

DUMP = tempfile.TemporaryDirectory()
os.environ["XLA_FLAGS"] = (
    f"--xla_dump_to={DUMP.name} --xla_dump_hlo_as_proto"
    " --xla_dump_hlo_snapshots --xla_dump_hlo_unoptimized_snapshots"
)

import jax
import ml_dtypes
import numpy as np
from harness import ToolTest

NARROW_FLOATS = [name for name in dir(ml_dtypes) if name.startswith(("float", "bfloat"))]


class AgainstJax(ToolTest):
    def test_every_code_of_every_narrow_float(self):
        self.assertEqual(len(NARROW_FLOATS), 12)
        for name in NARROW_FLOATS:
            dtype = np.dtype(getattr(ml_dtypes, name))
            codes = np.arange(1 << ml_dtypes.finfo(dtype).bits, dtype=f"<u{dtype.itemsize}")
            kind = name.replace("float", "f").replace("_", "")
            escaped = "".join(f"\\x{byte:02x}" for byte in codes.tobytes())
            literal = f"shape {{ element_type: {kind.upper()} dimensions: {len(codes)} }}"
            literal += f' {kind}s: "{escaped}"'
            got = self.arrays(self.file(literal))["literal"]
            expected = codes.view(dtype).astype(np.float32)
            self.assert_same_array(got, expected)
            self.assert_same_array(np.signbit(got[got == 0]), np.signbit(expected[expected == 0]))

    def test_framed_and_bare_snapshots(self):
        jax.config.update("jax_enable_x64", True)
        types = [
            "bool",
            "int2",
            "uint2",
            "int4",
            "uint4",
            "int8",
            "uint16",
            "int64",
            "float16",
            "float64",
            "complex64",
            "complex128",
        ]
        types += [name for name in NARROW_FLOATS if not name.startswith("float6")]
        values = np.random.default_rng(1).integers(0, 4, (3, 7))
        arguments = [values.astype(name) for name in types]
        jax.block_until_ready(jax.jit(lambda *arrays: [a[::-1] for a in arrays])(*arguments))

        formats = set()
        for path in Path(DUMP.name).rglob("*snapshot*.pb"):
            formats.add(self.info(path)["format"])
            arrays = self.arrays(path)
            for i, argument in enumerate(arguments):
                got = arrays[f"arg{i}"]
                self.assert_same_array(got, argument.astype(got.dtype))
        self.assertIn("framed", formats)


if __name__ == "__main__":
    unittest.main()
