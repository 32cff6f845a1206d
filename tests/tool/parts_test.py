"""That `--field` gives the right part, and takes memory only for that."""

import json
import os
import struct
import unittest
from pathlib import Path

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

PRED, U8, TUPLE, C64 = 1, 6, 13, 15


def framed(*partitions):
    sizes = [[len(argument) for argument in arguments] for arguments in partitions]
    return framed_header(TINY.read_bytes(), sizes) + b"".join(sum(partitions, []))


class PartTest(ToolTest):
    def part(self, path, **options):
        return json.loads(self.ok("print", "input", "--json", "--field", path, **options))


class Elements(PartTest):
    def test_numbers_in_several_pieces(self):
        integers = field(4, varint(1) + varint(300)) + field(4, 5) + field(4, varint(1 << 30))
        floats = field(8, struct.pack("<2f", 1, 2)) + b"\x45" + struct.pack("<f", 3)
        self.file(field(1, shape(S32, 4)) + integers + floats + field(8, struct.pack("<f", 4)))
        for name, values in [("s32s", [1, 300, 5, 1 << 30]), ("f32s", [1, 2, 3, 4])]:
            self.assertEqual(self.part(name), values)
            self.assertEqual([self.part(f"{name}[{i}]") for i in range(4)], values)
            self.assertEqual([self.part(f"{name}[{i}]") for i in range(-4, 0)], values)
            self.refused(r"\[9\].*there are 4", "print", "input", "--field", name + "[9]")

    def test_the_last_case_of_a_oneof_holds(self):
        value = field(1, b"text") + field(3, 7)
        self.file(field(7, field(1, b"k") + field(2, value)))
        self.assertIsNone(self.part("env_option_overrides[0].value.string_field"))
        self.assertEqual(self.part("env_option_overrides[0].value.int_field"), "7")

    def test_a_refusal_names_the_element(self):
        self.file(field(1, shape(F32, 2)) + field(8, struct.pack("<2I", 0, 0x7F812345)))
        self.assertEqual(self.part("f32s[0]"), 0)
        self.refused(r"f32s\[1\]", "print", "input", "--json", "--field", "f32s[1]")

    def test_a_late_refusal_writes_nothing(self):
        elements = bytes(400_000) + struct.pack("<I", 0x7F812345)
        self.file(field(1, shape(F32, 100_001)) + field(8, elements))
        self.refused("--drop-nan-payloads", "print", "input", "--json")

    def test_parts_of_framed_arguments_equal_those_of_the_whole(self):
        dynamic = shape(S32, 3) + field(6, b"\x01")
        members = field(2, TUPLE) + field(4, shape(PRED, 11)) + field(4, dynamic)
        nested = shape_frame(members) + b"\x35\x06" + struct.pack("<4i", 2, 7, -8, 9)
        pairs = shape_frame(shape(C64, 9)) + struct.pack("<18f", *range(18))
        self.file(framed([shape_frame(shape(U8, 2)) + b"ab"], [pairs, nested]))
        whole = json.loads(self.ok("print", "input", "--json"))["partitions"]
        arguments = whole[1]["arguments"]
        bits, integers = arguments[1]["tupleLiterals"]
        self.assertEqual(self.part("partitions"), whole)
        self.assertEqual(self.part("partitions[1].arguments"), arguments)
        self.assertEqual(self.part("partitions[0].arguments[0].u8s"), "YWI=")
        for path, values in [
            ("[0].c64s", list(range(18))),
            ("[1].tuple_literals", [bits, integers]),
            ("[1].tuple_literals[0].preds", bits["preds"]),
            ("[1].tuple_literals[1].s32s", [7, -8, 9]),
            ("[1].tuple_literals[1].dynamic_sizes", [2]),
        ]:
            path = "partitions[1].arguments" + path
            self.assertEqual(self.part(path), values)
            self.assertEqual([self.part(f"{path}[{i}]") for i in range(len(values))], values)
            self.assertEqual(self.part(path.replace("[1]", "[-1]") + "[-1]"), values[-1])
            self.refused(f" {len(values)}$", "print", "input", "--field", path + "[99]")
        self.refused(
            "not a repeated", "print", "input", "--field", "partitions[0].arguments[0].u8s[0]"
        )


@unittest.skipIf(b"__asan_init" in Path(XLAWIRE).read_bytes(), "its shadow memory passes any limit")
class Memory(PartTest):
    HEAP = 32 << 20
    SIZE = 256 << 20

    def file_with_zeros(self, start, end=b""):
        with open(self.folder / "input", "wb") as file:
            file.write(start)
            file.seek(self.SIZE - 4, os.SEEK_CUR)
            file.write(struct.pack("<f", 5) + end)

    def check(self, parts):
        for path, expected in parts.items():
            self.assertEqual(self.part(path, preexec_fn=heap_limit(self.HEAP)), expected, path)

    def test_parts_of_a_bare_snapshot(self):
        count = self.SIZE // 4
        literal = field(1, shape(F32, count)) + head(8, self.SIZE)
        start = field(1, field(1, TINY.read_bytes())) + head(3, len(literal) + self.SIZE) + literal
        self.file_with_zeros(start, field(2, field(1, shape(S32, 0))) + field(4, b"cpu"))
        self.check(
            {
                "execution_platform": "cpu",
                "arguments": [{"shape": {"elementType": "S32", "dimensions": ["0"]}}],
                "result.shape.dimensions": [str(count)],
                "result.dynamic_sizes": [],
                f"result.f32s[{count - 1}]": 5,
                "result.f32s[-1]": 5,
            }
        )

    def test_parts_of_a_framed_snapshot(self):
        count = self.SIZE // 4
        large = shape_frame(shape(F32, count))
        small = shape_frame(shape(S32, 1)) + struct.pack("<i", 7)
        header = framed_header(TINY.read_bytes(), [[len(large) + self.SIZE, len(small)]])
        self.file_with_zeros(header + large, small)
        self.check(
            {
                "version": 0,
                "partitions[0].arguments[1].s32s": [7],
                "partitions[0].arguments[0].shape.dimensions": [str(count)],
                f"partitions[0].arguments[0].f32s[{count - 1}]": 5,
                "partitions[-1].arguments[-2].f32s[-1]": 5,
            }
        )

    def test_json_is_not_held(self):
        count = 4 << 20
        self.file(field(1, shape(PRED, count)) + field(2, bytes(count)))
        output = self.ok("print", "input", "--json", preexec_fn=heap_limit(self.HEAP))
        self.assertGreater(len(output), self.HEAP)
        self.assertEqual(output.count(b"false"), count)
