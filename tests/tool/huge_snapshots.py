"""Checks the memory that the command needs for snapshots of 4 GiB. Needs 9 GiB of disk."""

import json
import os
import shutil
import subprocess
import time
import unittest

import numpy as np
from harness import (
    F32,
    S32,
    TINY,
    XLAWIRE,
    ToolTest,
    field,
    framed_header,
    head,
    heap_limit,
    shape,
    shape_frame,
    varint,
)

TENSORS = 16
TENSOR_BYTES = 256 << 20
COUNT = TENSOR_BYTES // 4
ALLOWANCE = 100_000_000
# As varints these take four bytes each, like the floats.
INTEGER = 1 << 24


def write_elements(file, element):
    for _ in range(64):
        file.write(element * (COUNT // 64))


class HugeSnapshots(ToolTest):
    def measured(self, most_allocated, *arguments):
        """Fails if the heap passes the limit."""
        start = time.monotonic()
        process = subprocess.Popen(
            [XLAWIRE, *arguments],
            cwd=self.folder,
            preexec_fn=heap_limit(most_allocated),
            stdout=subprocess.DEVNULL,
        )
        _, process.returncode, usage = os.wait4(process.pid, 0)
        self.assertEqual(process.returncode, 0)
        print(
            f"{self.id()}: {arguments[0]} within {most_allocated >> 20} MiB allocated:",
            f"{usage.ru_maxrss >> 10} MiB resident, {time.monotonic() - start:.2f} s",
        )

    def check(self, most_allocated, last_name, last_value):
        self.measured(ALLOWANCE, "info", "input")
        self.measured(most_allocated, "tensors", "input", "-o", "arrays")
        self.assertEqual(len(os.listdir(self.folder / "arrays")), TENSORS)
        last = np.load(self.folder / "arrays" / last_name, mmap_mode="r")
        self.assertEqual((last.shape, last[0], last[-1]), ((COUNT,), last_value, last_value))
        shutil.rmtree(self.folder / "arrays")

    def check_parts(self, parts):
        for path, expected in parts.items():
            arguments = ["print", "input", "--json", "--field", path]
            self.assertEqual(
                json.loads(self.ok(*arguments, preexec_fn=heap_limit(ALLOWANCE))), expected
            )

    def test_bare(self):
        """Half are float arguments, and half are integers in one tuple."""
        floats = field(1, shape(F32, COUNT)) + head(8, TENSOR_BYTES)
        integers = field(1, shape(S32, COUNT)) + head(4, TENSOR_BYTES)
        member = head(10, len(integers) + TENSOR_BYTES) + integers
        tuple_shape = field(1, field(2, 13) + field(4, shape(S32, COUNT)) * (TENSORS // 2))
        with open(self.folder / "input", "wb") as file:
            file.write(field(1, field(1, TINY.read_bytes())))
            for _ in range(TENSORS // 2):
                file.write(head(2, len(floats) + TENSOR_BYTES) + floats)
                write_elements(file, np.float32(2).tobytes())
            file.write(head(3, len(tuple_shape) + TENSORS // 2 * (len(member) + TENSOR_BYTES)))
            file.write(tuple_shape)
            for i in range(TENSORS // 2):
                file.write(member)
                write_elements(file, varint(INTEGER + i))
            file.write(field(4, b"cpu"))
        self.check_parts(
            {
                "execution_platform": "cpu",
                "arguments[7].shape.dimensions": [str(COUNT)],
                f"result.tuple_literals[7].s32s[{COUNT - 1}]": INTEGER + 7,
            }
        )
        self.check(TENSOR_BYTES + ALLOWANCE, "result.7.npy", INTEGER + 7)

    def test_framed(self):
        start = shape_frame(shape(F32, COUNT))
        with open(self.folder / "input", "wb") as file:
            file.write(framed_header(TINY.read_bytes(), [[len(start) + TENSOR_BYTES] * TENSORS]))
            for i in range(TENSORS):
                file.write(start)
                write_elements(file, np.float32(i).tobytes())
        self.check_parts(
            {
                "partitions[0].arguments[15].shape.dimensions": [str(COUNT)],
                f"partitions[0].arguments[15].f32s[{COUNT - 1}]": 15,
            }
        )
        self.check(ALLOWANCE, "arg15.npy", 15)

        done = self.run_tool("convert", "input", "-o", "copy")
        self.assertIn(b"framed too", done.stderr)
        subprocess.run(["cmp", "input", "copy"], cwd=self.folder, check=True)


if __name__ == "__main__":
    unittest.main()
