"""Runs the examples, and has real XLA judge what they write.

usage: real_xla.py FOLDER_OF_PROGRAMS
"""

import gzip
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
from jax._src.lib import xla_client
from numpy.testing import assert_array_equal

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "docs/examples"))
from run_in_xla import run

PROGRAMS = Path(sys.argv.pop()).resolve()


def dump(ending):
    (path,) = (ROOT / "tests/data/dumps").glob(f"*{ending}")
    return path


class RealXla(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def example(self, name, *arguments):
        subprocess.run([PROGRAMS / name, *arguments], cwd=self.folder, check=True)

    def take_run_apart(self):
        self.example("replay_snapshot", dump("unoptimized_snapshot.pb"), dump(".snapshot.*.pb"))
        return [np.load(path) for path in sorted(self.folder.glob("recorded*.npy"))]

    def assert_results(self, expected):
        for result, wanted in zip(run(self.folder), expected, strict=True):
            assert_array_equal(result.astype(wanted.dtype), wanted, strict=True)

    def test_runs_a_module_built_from_nothing(self):
        self.example("build_module")
        self.assert_results([np.float32([[-4, -4], [5, 8]])])
        options = xla_client.CompileOptions.ParseFromString((self.folder / "options.pb").read_bytes())
        self.assertEqual(options.env_option_overrides, [("xla_cpu_enable_fast_min_max", False)])

    def test_an_edit_shows_in_the_result(self):
        expected = self.take_run_apart()
        module = self.folder / "dump.hlo.pb"
        module.write_bytes(gzip.decompress(dump("before_optimizations.hlo.pb.gz").read_bytes()))
        self.example("edit_module", module, "multiply", "subtract")
        assert_array_equal(expected[2], [(1 + 2j) * 2])
        expected[2] = np.complex64([(1 + 2j) - 2])
        self.assert_results(expected)

    def test_a_replay_gives_the_recorded_result(self):
        recorded = self.take_run_apart()
        self.assertEqual(len(recorded), 6)
        assert_array_equal(recorded[0], [-1, 2, -8])
        self.assert_results(recorded)


unittest.main()
