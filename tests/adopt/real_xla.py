"""Runs the examples, and has real XLA judge what they write.

usage: real_xla.py FOLDER_OF_PROGRAMS
"""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
from jax._src.lib import xla_client
from numpy.testing import assert_allclose, assert_array_equal

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "docs/examples"))
from run_in_xla import run

PROGRAMS = Path(sys.argv.pop()).resolve()

JAX_PROGRAM = """
import jax, numpy as np
def my_function(x, y): return x * 2, y + 1
jax.block_until_ready(jax.jit(my_function)(np.float32([[1, 2], [3, 4]]), np.int8([-5, 6])))
"""


def is_framed(path):
    """A bare snapshot starts with the tag of its module, and a framed one with a length."""
    return path.read_bytes()[0] != 0x0A


def dump(ending, folder=ROOT / "tests/data/dumps"):
    (path,) = folder.glob(f"*{ending}")
    return path


class RealXla(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def example(self, name, *arguments):
        subprocess.run([PROGRAMS / name, *arguments], cwd=self.folder, stdout=subprocess.DEVNULL, check=True)

    def take_run_apart(self):
        self.example("replay_snapshot", dump("unoptimized_snapshot.pb"), dump(".snapshot.*.pb"))
        return [np.load(path) for path in sorted(self.folder.glob("recorded*.npy"))]

    def assert_results(self, expected):
        for result, wanted in zip(run(self.folder), expected, strict=True):
            assert_array_equal(result.astype(wanted.dtype), wanted, strict=True)

    def test_runs_a_module_built_from_nothing(self):
        self.example("build_module")
        rng = np.random.default_rng(1)
        arguments = [np.float32(rng.normal(size=size)) for size in [(4, 8), (8, 16), 16, (16, 3)]]
        for index, argument in enumerate(arguments):
            np.save(self.folder / f"arg{index}.npy", argument)
        x, w1, bias, w2 = arguments
        raised = np.exp(np.maximum(x @ w1 + bias, 0) @ w2)
        assert_allclose(*run(self.folder), raised / raised.sum(1, keepdims=True), rtol=1e-4)
        options = xla_client.CompileOptions.ParseFromString((self.folder / "options.pb").read_bytes())
        self.assertEqual(options.env_option_overrides, [("xla_cpu_enable_fast_min_max", False)])

    def test_an_edit_shows_in_the_result(self):
        flags = {"XLA_FLAGS": f"--xla_dump_to={self.folder} --xla_dump_hlo_as_proto"}
        subprocess.run([sys.executable, "-c", JAX_PROGRAM], env=os.environ | flags, check=True)
        self.example("edit_module", dump("jit_my_function.before_optimizations.hlo.pb", self.folder), "5")
        np.save(self.folder / "arg0.npy", [[1, 2], [3, 4]])
        np.save(self.folder / "arg1.npy", [-5, 6])
        self.assert_results([np.float32([[2, 4], [5, 5]]), np.int8([-4, 7])])

    def test_a_replay_of_a_bare_snapshot_gives_the_recorded_result(self):
        self.assertFalse(is_framed(dump("unoptimized_snapshot.pb")))
        recorded = self.take_run_apart()
        self.assertEqual(len(recorded), 6)
        assert_array_equal(recorded[0], [-1, 2, -8])
        self.assert_results(recorded)

    def test_a_replay_of_a_framed_snapshot_gives_the_recorded_result(self):
        folder = self.folder / "dump"
        # The tutorial's flags. Given both at once, XLA writes no HloSnapshot.
        for flag in "--xla_dump_hlo_unoptimized_snapshots", "--xla_dump_hlo_snapshots":
            flags = {"XLA_FLAGS": f"--xla_dump_to={folder} --xla_dump_hlo_as_proto {flag}"}
            subprocess.run([sys.executable, "-c", JAX_PROGRAM], env=os.environ | flags, check=True)
        before = dump("jit_my_function*unoptimized_snapshot.pb", folder)
        after = dump("jit_my_function.snapshot.*.pb", folder)
        self.assertTrue(is_framed(before))
        self.example("replay_snapshot", before, after)
        expected = [np.float32([[2, 4], [6, 8]]), np.int8([-4, 7])]
        for index, wanted in enumerate(expected):
            assert_array_equal(np.load(self.folder / f"recorded{index}.npy"), wanted, strict=True)
        self.assert_results(expected)

        before.write_bytes(before.read_bytes()[:-1])
        command = [PROGRAMS / "replay_snapshot", before, after]
        cut = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(cut.returncode, 1)
        self.assertIn("argument 1 of partition 0: cut off", cut.stderr)

    def test_loads_the_literals_that_make_literal_accepts(self):
        self.example("write_literals")
        paths = sorted(self.folder.glob("*.pb"))
        self.assertEqual(len(paths), 35)
        for path in paths:
            with self.subTest(path.stem):
                text = xla_client.XlaComputation(path.read_bytes()).as_hlo_text(True)
                values = r"constant\((1|true|\(1, 0\))\)" if "type_" in path.stem else "1, 2 }, { 3, -4"
                self.assertRegex(" ".join(text.split()), values)


unittest.main()
