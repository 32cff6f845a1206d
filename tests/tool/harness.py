"""Runs the command that the environment variable XLAWIRE names, and makes files for it."""

import json
import os
import resource
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np

XLAWIRE = os.path.abspath(os.environ["XLAWIRE"])
DATA = Path(__file__).resolve().parents[1] / "data"
CORPUS = DATA / "corpus"
TINY = CORPUS / "tiny_affine.HloModuleProto.pb"
ELEMENT_TYPES = CORPUS / "element_types.HloSnapshot.pb"
FRAMED = CORPUS / "softmax_inputs.framed.HloUnoptimizedSnapshot.pb"
DUMP_TYPES = {
    "compile_options.textproto": "CompileOptionsProto",
    ".hlo.pb.gz": "HloProto",
    "report.pb.gz": "MemoryUsageReportProto",
    "unoptimized_snapshot": "HloUnoptimizedSnapshot",
    ".snapshot.": "HloSnapshot",
}
S32, F32 = 4, 11


def real_files():
    """Each file of the corpus and the dumps, with its type."""
    folders = [CORPUS, *filter(None, [os.environ.get("XLAWIRE_CORPUS")])]
    corpus = {path.name: path for folder in folders for path in Path(folder).glob("*.pb")}
    files = [(path, name.split(".")[-2]) for name, path in sorted(corpus.items())]
    for path in sorted((DATA / "dumps").iterdir()):
        files.append((path, next(kind for mark, kind in DUMP_TYPES.items() if mark in path.name)))
    return files


def varint(value):
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + varint(value >> 7)


def head(number, size):
    """What precedes a payload of `size` bytes."""
    return varint(number << 3 | 2) + varint(size)


def field(number, value):
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    return head(number, len(value)) + value


def shape(element_type, *sizes):
    return field(2, element_type) + field(3, b"".join(map(varint, sizes)))


def shape_frame(shape_bytes):
    """What precedes the elements of a framed argument."""
    return struct.pack("<Q", len(shape_bytes)) + shape_bytes


def framed_header(module, partitions):
    """`partitions` has a list of argument sizes for each."""
    inputs = (b"".join(field(2, field(2, size)) for size in sizes) for sizes in partitions)
    header = field(1, module) + b"".join(field(2, partition) for partition in inputs)
    return varint(len(header)) + header


def heap_limit(size):
    """A `preexec_fn`. The pages of a mapped file do not count for the limit."""
    return lambda: resource.setrlimit(resource.RLIMIT_DATA, (size, size))


def protoc(action, kind, data):
    schema = f"--descriptor_set_in={DATA / 'xla_reference.binpb'}"
    command = ["protoc", schema, f"--{action}=xla.{kind}"]
    return subprocess.run(command, input=data, capture_output=True, check=True).stdout


class ToolTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def file(self, content, name="input"):
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def listing(self):
        return sorted(str(path.relative_to(self.folder)) for path in self.folder.rglob("*"))

    def run_tool(self, *arguments, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        return subprocess.run([XLAWIRE, *arguments], cwd=self.folder, **options)

    def ok(self, *arguments, **options):
        """Expects success with nothing on standard error, and returns standard output."""
        done = self.run_tool(*arguments, **options)
        self.assertEqual((done.returncode, done.stderr), (0, b""), arguments)
        return done.stdout

    def refused(self, cause, *arguments, status=1, **options):
        done = self.run_tool(*arguments, **options)
        self.assertRegex(done.stderr.decode(), "^xlawire: .*" + cause)
        self.assertEqual(done.returncode, status, done.stderr)
        self.assertFalse(done.stdout)

    def info(self, *arguments, **options):
        return json.loads(self.ok("info", "--json", *arguments, **options))

    def binary(self, *arguments, **options):
        return self.ok("convert", "-o", "-", *arguments, **options)

    def arrays(self, *arguments, **options):
        """The result of `tensors`, by file name."""
        with tempfile.TemporaryDirectory(dir=self.folder) as folder:
            self.ok("tensors", "-o", folder, *arguments, **options)
            return {path.stem: np.load(path) for path in Path(folder).iterdir()}

    def assert_same_array(self, got, expected):
        self.assertEqual((got.dtype, got.shape), (expected.dtype, expected.shape))
        np.testing.assert_array_equal(got, expected)
