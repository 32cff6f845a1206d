"""What `info`, `print`, `convert` and `tensors` give."""

import csv
import json
import struct

import numpy as np
from harness import (
    CORPUS,
    ELEMENT_TYPES,
    F32,
    FRAMED,
    S32,
    TINY,
    ToolTest,
    field,
    framed_header,
    protoc,
    real_files,
    shape,
    shape_frame,
)


class Info(ToolTest):
    def test_counts_match_the_manifest(self):
        with open(CORPUS / "MANIFEST.tsv") as manifest:
            rows = [row for row in csv.DictReader(manifest, delimiter="\t")]
        self.assertTrue(rows)
        for row in rows:
            info = self.info(CORPUS / row["file"])
            self.assertEqual(str(info.get("instructions", "-")), row["instructions"], row["file"])
            self.assertEqual(
                sum(part["bytes"] for part in info["bytes_by_field"]), int(row["bytes"])
            )

    def test_a_module(self):
        info = self.info(TINY)
        self.assertEqual((info["name"], info["entry"]), ("jit__lambda", "main.1"))
        self.assertRegex(info["signature"], r"^\(f32\[4,3\]\{1,0\}, .*\) -> f32\[")
        self.assertEqual(info["opcodes"][0], {"count": 3, "opcode": "parameter"})
        self.assertRegex(self.ok("info", TINY).decode(), r"instructions: +10\n")

    def test_the_entry_is_found_by_id(self):
        def module(entry_id):
            return self.file(
                f"""entry_computation_name: "a" entry_computation_id: {entry_id}
                computations {{ name: "a" id: 1 }}
                computations {{ name: "b" id: 2
                    program_shape {{ result {{ element_type: S32 }} }} }}"""
            )

        self.assertNotIn("warning", self.info(module(1)))
        info = self.info(module(2))
        self.assertEqual((info["entry"], info["signature"]), ("b", "() -> s32[]"))
        self.assertIn("id and name disagree", info["warning"])
        self.assertIn("no computation has the entry's id", self.info(module(3))["warning"])

    def test_a_shared_allocation_is_not_named_after_one_value(self):
        report = self.file(
            """memory_space_allocation_entries {
            allocation_entries { size: 8 defining_positions: "x.1" }
            allocation_entries { size: 64 defining_positions: ["dot.2", "add.3"] } }"""
        )
        self.assertEqual(
            self.info(report)["largest_allocations"],
            [
                {"bytes": 64, "values": 2, "content": "dot.2, add.3"},
                {"bytes": 8, "values": 1, "content": "x.1"},
            ],
        )
        self.assertRegex(self.ok("info", report).decode(), r"64 B +2 +\(shared\)\n +8 B +1 +x.1\n")

    def test_arguments_and_results(self):
        info = self.info(ELEMENT_TYPES)
        self.assertEqual(info["arguments"][28], {"index": 28, "shape": "f32[3,5]{0,1}"})
        self.assertTrue(info["result"].startswith("(pred[5,7]{1,0}, s8[33]{0}"))
        self.assertEqual(self.info(FRAMED)["arguments"][3]["shape"], "s32[32]{0}")

    def test_the_costliest_instructions(self):
        profile = """printer_data { computation_infos {
            instruction_infos { long_name: "cheap" profile_index: 1 flop_count: 9 }
            instruction_infos { long_name: "dear" profile_index: 0 flop_count: 2 }
            instruction_infos { long_name: "lost" profile_index: 7 flop_count: nan } } }"""
        for counters, order in [("profile_counters: [50, 3]", "dear cheap"), ("", "cheap dear")]:
            rows = self.info(self.file(profile + counters))["costliest_instructions"]
            self.assertEqual(" ".join(row["instruction"] for row in rows), order + " lost")

    def test_unknown_fields(self):
        info = self.info(self.file(TINY.read_bytes() + field(99, 1) * 2))
        self.assertEqual(
            info["unknown_field_numbers"],
            [{"message": "HloModuleProto", "number": 99, "count": 2, "bytes": 6}],
        )

    def test_goes_on_after_a_bad_file(self):
        done = self.run_tool("info", "--json", TINY, "missing", FRAMED)
        self.assertEqual(
            [json.loads(line)["format"] for line in done.stdout.splitlines()], ["binary", "framed"]
        )
        self.assertEqual((done.returncode, len(done.stderr.splitlines())), (1, 1))

    def test_names_cannot_steer_the_terminal(self):
        name = '../\x1b[2J\r\n\x9b\u202e"\\é'
        instruction = field(3, field(2, field(2, name.encode())))
        module = TINY.read_bytes().replace(field(1, b"jit__lambda"), field(1, name.encode()), 1)
        path = self.file(module + instruction, "\x1b[2J")
        self.assertEqual(self.info(path)["name"], name)
        for arguments in [
            ["info"],
            ["info", "--json"],
            ["print"],
            ["print", "--json"],
            ["tensors", "-o", "x"],
            ["print", "--field", name],
            ["print", TINY],
        ]:
            done = self.run_tool(*arguments, path)
            self.assertNotRegex((done.stdout + done.stderr).decode(), "[\x1b\r\x9b\u202e]")


class Convert(ToolTest):
    def test_libprotobuf_agrees(self):
        for path, kind in real_files():
            with self.subTest(path.name):
                binary = self.binary(path)
                text = protoc("decode", kind, binary)
                self.assertEqual(
                    protoc("decode", kind, protoc("encode", kind, self.ok("print", path))), text
                )
                if path.suffix == ".pb" and path.name != FRAMED.name:
                    self.assertEqual(protoc("decode", kind, path.read_bytes()), text)

    def test_parts(self):
        module = self.binary(ELEMENT_TYPES, "--field", "hlo.hlo_module")
        self.assertIn(module, ELEMENT_TYPES.read_bytes())
        self.assertEqual(self.info(self.file(module))["type"], "HloModuleProto")
        part = lambda path, *more: self.ok("print", ELEMENT_TYPES, "--field", path, *more)
        self.assertEqual(part("hlo.hlo_module.name"), b'name: "jit_flip_all"\n')
        self.assertEqual(json.loads(part("arguments[0].shape.dimensions", "--json")), ["5", "7"])
        self.assertEqual(part("arguments[0].shape.dimensions[1]"), b"dimensions: 7\n")
        self.assertEqual(len(json.loads(part("arguments", "--json"))), 33)
        self.assertEqual(
            self.ok("print", FRAMED, "--field", "hlo_module.name"), b'name: "jit_classify"\n'
        )
        self.assertIn(b"S32", self.ok("print", FRAMED, "--field", "partitions[0].arguments[3]"))

    def test_parts_follow_the_rules_of_merging(self):
        entry = lambda key, value: field(7, field(1, key) + field(2, field(3, value)))
        options = self.file(entry(b"b", 1) + entry(b"a", 2) + entry(b"a", 3))
        self.assertEqual(
            self.ok(
                "print",
                options,
                "--type",
                "CompileOptionsProto",
                "--field",
                "env_option_overrides[0].value",
            ),
            b"int_field: 3\n",
        )

    def test_bad_paths(self):
        for cause, path in [
            ("no field 'nmae'; it has name", "nmae"),
            ("out of range: there is 1", "computations[1]"),
            (r"computations\[-2\] is out of range", "computations[-2]"),
            ("out of range", "host_program_shape.result.dimensions[9]"),
            (r"write computations\[0\]", "computations.name"),
            ("not a repeated field", "name[0]"),
            ("not a message", "name.size"),
            ("not set", "schedule"),
            ("only to text or JSON", "name"),
        ]:
            self.refused(cause, "convert", TINY, "-o", "out", "--field", path)
        for path in ["a[", "a[-]", "a[0]b", "a..b", "a.", "[0]", "a[99999999999999999999]"]:
            self.refused("not a path", "print", TINY, "--field", path, status=2)
        self.refused("several parts", "print", TINY, "--field", "computations[*].name")
        self.assertEqual(self.listing(), [])

    def test_stripping_makes_equal_functions_equal(self):
        def module(place):
            return self.file(
                f"""name: "f" id: {place} pjrt_id: {place}
                stack_frame_index {{ file_names: "{place}.py" }}
                computations {{ id: 4 instructions {{ opcode: "add" id: 5
                    metadata {{ source_line: {place} }}
                    sharding {{ metadata {{ source_line: {place} }} }} }} }}"""
            )

        stripped = self.binary(module(1), "--strip-metadata")
        self.assertEqual(stripped, self.binary(module(2), "--strip-metadata"))
        self.assertEqual(
            stripped,
            self.binary(
                self.file(
                    'name: "f" computations { id: 4 '
                    'instructions { opcode: "add" id: 5 sharding {} } }'
                )
            ),
        )

    def test_stripping_renumbers_the_payloads(self):
        def module(payloads, *instructions):
            lines = "".join(f'instructions {{ opcode: "add" {more} }}' for more in instructions)
            return f"computations {{ {lines} }} payloads: {json.dumps(payloads)}"

        config = lambda index: f"backend_config_payload {{ id: {index} }}"
        source = lambda index: f"metadata {{ metadata_payload {{ id: {index} }} }}"
        inline = 'backend_config_payload { value: "own" }'
        before = module(
            ["/a.py", "second", "/unused.py", "first", "/b.py"],
            source(0) + config(3),
            source(4) + config(1),
            source(3) + config(3),
            inline,
        )
        after = module(["first", "second"], config(0), config(1), config(0), inline)
        for wrapping in ["%s", "hlo { hlo_module { %s } }"]:
            self.assertEqual(
                self.binary(self.file(wrapping % before), "--strip-metadata"),
                self.binary(self.file(wrapping % after)),
            )
        for part in ["payloads", "payloads[1]", "computations[0].instructions[0]"]:
            self.assertEqual(
                self.ok("print", self.file(before), "--field", part, "--strip-metadata"),
                self.ok("print", self.file(after), "--field", part),
            )

        for index in [1, -1]:
            dangling = self.file(module(["only"], config(index)))
            self.refused(rf"payloads\[{index}\]", "print", dangling, "--strip-metadata")
        newer = self.file(self.binary(self.file(before)) + field(99, 1))
        self.refused("renumbered.*--drop-unknown", "print", newer, "--strip-metadata")
        self.assertEqual(
            self.binary(newer, "--strip-metadata", "--drop-unknown"), self.binary(self.file(after))
        )
        unchanged = self.binary(self.file(after)) + field(99, 1)
        self.assertEqual(self.binary(self.file(unchanged), "--strip-metadata"), unchanged)

    def test_unknown_fields_are_kept_or_refused(self):
        newer = TINY.read_bytes() + field(99, b"new")
        path = self.file(newer)
        self.assertEqual(self.binary(path), newer)
        self.assertEqual(self.binary("-", input=self.ok("print", path)), newer)
        done = self.run_tool("convert", path, "--to", "text", "-o", path)
        self.assertIn(b"XLA does not", done.stderr)
        self.refused("--drop-unknown", "convert", path, "--to", "json", "-o", "out")
        self.refused("--drop-unknown", "print", path, "--json")
        self.assertEqual(self.listing(), ["input"])
        self.assertEqual(self.binary(path, "--drop-unknown"), TINY.read_bytes())
        self.assertEqual(
            self.ok("print", path, "--json", "--drop-unknown"), self.ok("print", TINY, "--json")
        )

        entry = field(1, field(1, b"k") + field(3, 1))
        in_map = self.file(TINY.read_bytes() + field(3, field(2, field(68, entry))))
        self.refused("map's entry.*--drop-unknown", "convert", in_map, "-o", "-")
        self.ok("convert", in_map, "-o", "-", "--drop-unknown")

    def test_nan_payloads_are_kept_or_refused(self):
        literal = field(1, shape(F32, 2)) + field(8, struct.pack("<II", 0x7F812345, 0xFFC00001))
        path = self.file(literal)
        self.assertEqual(self.binary("-", input=self.ok("print", path)), literal)
        self.assertEqual(self.arrays(path)["literal"].tobytes(), literal[-8:])
        self.refused("--drop-nan-payloads", "print", path, "--json")
        self.assertEqual(
            json.loads(self.ok("print", path, "--json", "--drop-nan-payloads"))["f32s"], ["NaN"] * 2
        )

    def test_framed_arguments_are_kept(self):
        framed = self.arrays(FRAMED)
        self.assertEqual(len(framed), 4)
        self.assertTrue(FRAMED.read_bytes().endswith(framed["arg3"].tobytes()))
        for syntax in ["binary", "text"]:
            converted = self.arrays("-", input=self.binary(FRAMED, "--to", syntax))
            for name, array in framed.items():
                self.assert_same_array(converted[name], array)


class Tensors(ToolTest):
    def test_every_element_type_equals_what_numpy_saved(self):
        arrays = self.arrays(ELEMENT_TYPES)
        self.assertEqual(len(arrays), 66)
        with np.load(CORPUS / "element_types.expected.npz") as archive:
            saved = dict(archive)
        for i in range(33):
            expected = saved[f"arg{i}"]
            self.assert_same_array(arrays[f"arg{i}"], expected)
            # The module reverses each argument along every dimension.
            self.assert_same_array(arrays[f"result.{i}"], np.flip(expected))

    def test_nested_tuples_and_dynamic_sizes(self):
        leaf = "element_type: F32 dimensions: [2, 2] is_dynamic_dimension: [false, true]"
        inner = f"element_type: TUPLE tuple_shapes {{ {leaf} }}"
        arrays = self.arrays(
            self.file(
                f"""result {{
            shape {{ element_type: TUPLE
                tuple_shapes {{ element_type: TOKEN }} tuple_shapes {{ {inner} }} }}
            tuple_literals {{ shape {{ element_type: TOKEN }} }}
            tuple_literals {{ shape {{ {inner} }}
                tuple_literals {{ shape {{ {leaf} }}
                    f32s: [1, 2, 3, 4] dynamic_sizes: [2, 1] }} }} }}"""
            )
        )
        self.assertEqual(
            {name: array.tolist() for name, array in arrays.items()}, {"result.1.0": [[1], [3]]}
        )

    def test_a_size_that_is_unknown_is_listed_as_a_bound(self):
        for element_type, name, elements in [
            (S32, "s32", field(4, bytes(3))),
            (F32, "f32", field(8, bytes(12))),
        ]:
            literal = field(1, shape(element_type, 3) + field(6, b"\x01")) + elements
            for sizes, listed in [(b"", "[<=3]"), (field(34, b"\x02"), "[2]")]:
                listing = self.ok("tensors", self.file(literal + sizes), "-o", "out", "--replace")
                self.assertEqual(listing.decode(), f"out/literal.npy  {name}{listed}\n")

    def test_partitions(self):
        arguments = [shape_frame(shape(S32, 1)) + struct.pack("<i", value) for value in (5, 6)]
        header = framed_header(TINY.read_bytes(), [[len(argument)] for argument in arguments])
        path = self.file(header + b"".join(arguments))
        for arrays in [self.arrays(path), self.arrays("-", input=self.binary(path))]:
            self.assertEqual(
                {name: array.tolist() for name, array in arrays.items()},
                {"partition0.arg0": [5], "partition1.arg0": [6]},
            )

    def test_elements_in_several_pieces(self):
        one, two = struct.pack("<f", 1), struct.pack("<f", 2)
        for elements in [field(8, one) + field(8, two), b"\x45" + one + field(8, two)]:
            path = self.file(field(1, shape(F32, 2)) + elements)
            self.assertEqual(
                self.arrays(path, "--type", "LiteralProto")["literal"].tolist(), [1, 2]
            )

    def test_one_bad_tensor_leaves_no_file(self):
        bad = field(2, field(1, shape(F32, 2)) + field(8, bytes(4)))
        path = self.file(ELEMENT_TYPES.read_bytes() + bad)
        self.refused(r"arg33: f32\[2\] needs 2 elements, but has 1", "tensors", path, "-o", ".")
        self.refused("holds no arguments or results", "tensors", TINY, "-o", "arrays")
        self.assertEqual(self.listing(), ["input"])
