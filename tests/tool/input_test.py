"""What the command makes of its input: types, formats and faults."""

import gzip
import json
import random

from harness import (
    CORPUS,
    DATA,
    ELEMENT_TYPES,
    F32,
    FRAMED,
    TINY,
    ToolTest,
    field,
    head,
    real_files,
    shape,
)


def plain(path):
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


class Recognition(ToolTest):
    def types(self, contents):
        paths = [self.file(content, f"{i}.LiteralProto.txt") for i, content in enumerate(contents)]
        return [json.loads(line)["type"] for line in self.ok("info", "--json", *paths).splitlines()]

    def test_real_files_in_every_form(self):
        for path, kind in real_files():
            with self.subTest(path.name):
                data = plain(path)
                members = gzip.compress(data[:9], 1) + gzip.compress(data[9:], 1) + bytes(7)
                text = self.ok("print", path)
                windows = b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n")
                self.assertEqual(self.types([data, members, text, windows]), [kind] * 4)
                self.assertEqual(self.binary("-", input=members), self.binary("-", input=windows))

    def test_files_of_a_newer_release(self):
        news = field(900, 7) + field(901, b"new")
        for path, kind in real_files():
            if path.name != FRAMED.name and path.suffix not in (".txt", ".textproto"):
                with self.subTest(path.name):
                    self.assertEqual(self.types([plain(path) + news]), [kind])

        instruction = field(1, b"a") + field(2, b"add") + news
        module = TINY.read_bytes() + field(3, field(2, instruction) * 50 + news) + news
        literal = field(1, shape(F32, 0) + news) + news
        self.assertEqual(
            self.types(
                [
                    module,
                    field(1, module),
                    field(1, field(1, module)) + field(2, literal),
                    field(1, module) + field(2, field(1, literal)),
                    field(1, module) + field(2, field(1, 5)),
                ]
            ),
            [
                "HloModuleProto",
                "HloProto",
                "HloSnapshot",
                "HloUnoptimizedSnapshot",
                "ExecuteGraphRequest",
            ],
        )

    def test_text_of_a_newer_release(self):
        old = (DATA / "dumps" / "compile_options.textproto").read_text()
        news = """xla_new: -1.5e-3 xla_list: [A, "}" 'b'] xla_block < a { b: [{}, {}] } >
            xla_gpu_enable_command_buffer: NEW_KIND
            """
        mark = "xla_allow_excess_precision"
        path = self.file(old.replace(mark, news + mark))
        info = self.info(path)
        self.assertEqual((info["type"], info["unknown_fields"]), ("CompileOptionsProto", 4))
        self.assertIn({"count": 1, "name": "DebugOptions.xla_new"}, info["unknown_names"])
        self.refused("line 21, column 5.*'xla_new'.*--drop-unknown", "convert", path, "-o", "-")
        self.refused("'xla_new'", "tensors", path, "-o", ".")
        self.assertEqual(self.binary(path, "--drop-unknown"), self.binary("-", input=old.encode()))
        for broken in ["xla_new {", "xla_new 1", "xla_new: [1", "xla_new: }", "a {" * 200]:
            self.refused("line", "info", self.file(old + broken))

    def test_an_unknown_name_does_not_change_the_type(self):
        for path, kind in real_files():
            text = self.ok("print", path)
            if len(text) > 1_000_000 or kind == "ExecuteResponse":
                continue
            for newer in [b"novel: 1\n" + text, text.replace(b"{\n", b"{ novel: 1\n", 1)]:
                with self.subTest(path.name):
                    info = self.info(self.file(newer))
                    self.assertEqual((info["type"], info["unknown_fields"]), (kind, 1))
                    self.assertEqual(self.binary("input", "--drop-unknown"), self.binary(path))
        module = self.file(b"novel: 1\n" + self.ok("print", TINY))
        self.refused("HloModuleProto has no field 'novel'", "print", module)

    def test_text_with_messages_of_other_packages(self):
        old = (DATA / "dumps" / "compile_options.textproto").read_text()
        mark = "executable_build_options {"
        environments = "comp_envs { environments { [type.googleapis.com/xla.Env] { a: 1 } } }"
        target = 'target_config { platform_name: "CUDA" gpu_device_info { core_count: 108 } }'
        path = self.file(old.replace(mark, mark + environments) + target)
        info = self.info(path)
        self.assertEqual((info["type"], info["replicas"]), ("CompileOptionsProto", 1))
        self.assertEqual(
            [row["name"] for row in info["unknown_names"]],
            ["environments {...}", "target_config {...}"],
        )
        self.refused("'environments' is kept as bytes.*binary dump.*--drop-unknown", "print", path)
        self.assertEqual(
            self.binary(path, "--drop-unknown"),
            self.binary("-", input=old.replace(mark, mark + "comp_envs {}").encode()),
        )

    def test_the_output_of_debug_string(self):
        text = self.ok("print", TINY)
        for marker in [b"goo.gle/debugproto  \n", b"goo.gle/debugstr\n", b"goo.gle/debugonly "]:
            self.assertEqual(self.binary(self.file(marker + text)), TINY.read_bytes())
            self.assertEqual(self.types([marker + b"novel: 1\n" + text]), ["HloModuleProto"])
            self.refused("empty", "info", self.file(marker))

    def test_a_named_type_allows_many_unknown_names(self):
        path = self.file('xla_dump_to: "d"\nxla_novel: 1\nxla_newer: true\n')
        self.refused("DebugOptions has no field 'xla_novel'", "info", path)
        self.assertEqual(
            self.ok("print", path, "--type", "DebugOptions", "--drop-unknown"),
            b'xla_dump_to: "d"\n',
        )
        self.refused("--drop-unknown", "print", path, "--type", "DebugOptions")

    def test_parts_of_a_dump(self):
        options = CORPUS / "spmd_options.CompileOptionsProto.pb"
        for kind, path, part in [
            ("DebugOptions", options, "executable_build_options.debug_options"),
            ("HloComputationProto", TINY, "computations[0]"),
            ("HloInstructionProto", TINY, "computations[0].instructions[2]"),
            ("LiteralProto", ELEMENT_TYPES, "arguments[3]"),
        ]:
            forms = [self.binary(path, "--field", part), self.ok("print", path, "--field", part)]
            self.assertEqual(self.types(forms), [kind] * 2)

    def test_a_memory_report_of_empty_arrays(self):
        entry = field(5, b"x.1") + field(6, b"  cumulative_size; size")
        report = field(1, field(2, 0) + field(3, entry))
        self.assertEqual(self.types([report]), ["MemoryUsageReportProto"])

    def test_doubt_is_listed(self):
        module = field(1, TINY.read_bytes())
        either = self.file(module + field(2, b""))
        self.refused("ExecuteGraphRequest or HloUnoptimizedSnapshot", "info", either)
        self.assertEqual(self.info(either, "--type", "xla.ExecuteGraphRequest")["instructions"], 10)
        compile_request = module + field(2, field(3, 42) + field(6, 1))
        self.refused("CompileRequest", "info", self.file(compile_request))
        self.refused("reads as .*HloModuleProto", "info", self.file('name: "a"'))

    def test_a_wrong_type_gets_a_hint(self):
        hlo = self.file(field(1, TINY.read_bytes()))
        self.refused("--type HloProto", "info", hlo, "--type", "HloModuleProto")
        self.refused("--type HloModuleProto", "print", TINY, "--type", "HloProto")
        self.refused("--type HloUnoptimizedSnapshot", "info", FRAMED, "--type", "HloSnapshot")
        text = self.file(self.ok("print", TINY))
        self.refused("line 1.*--type HloModuleProto", "info", text, "--type", "HloProto")
        request = CORPUS / "autoencoder.ExecuteGraphRequest.pb"
        done = self.run_tool("info", request, "--type", "TransferToServerResponse")
        self.assertIn(b"--type ExecuteGraphRequest", done.stderr)
        self.refused("similar: HloSnapshot", "info", TINY, "--type", "hlosnapshot", status=2)

    def test_every_type_can_be_named(self):
        printable = self.file(field(1, b"x" * 40))
        self.assertEqual(self.info(printable, "--type", "HloModuleProto")["name"], "x" * 40)
        for name in ["HloInstructionProto.SliceDimensions", "HloInstructionProto::SliceDimensions"]:
            self.assertEqual(
                self.ok("print", self.file(field(2, 3)), "--type", name), b"limit: 3\n"
            )


class Json(ToolTest):
    def test_every_real_file_comes_back(self):
        for path, kind in real_files():
            with self.subTest(path.name):
                text = self.ok("print", "--json", "--drop-nan-payloads", path)
                info = self.info("-", input=text)
                self.assertEqual((info["type"], info["format"]), (kind, "JSON"))
                self.assertTrue(self.ok("print", "--json", "-", input=text) == text)

    def test_an_edit_by_another_program_is_read(self):
        module = json.loads(self.ok("print", "--json", TINY)) | {"name": "caf\u00e9"}
        text = b"\xef\xbb\xbf" + json.dumps(module, indent=1).replace("\n", "\r\n").encode()
        self.assertEqual(self.info("-", input=self.binary(self.file(text)))["name"], "caf\u00e9")

    def test_an_unknown_name_stops_only_convert(self):
        path = self.file(json.dumps(json.loads(self.ok("print", "--json", TINY)) | {"novel": [1]}))
        self.assertIn(b"HloModuleProto.novel", self.ok("info", path))
        self.refused("line 1, column .*has no field 'novel'", "convert", path, "-o", "out")
        self.assertEqual(self.binary(path, "--drop-unknown"), self.binary(TINY))

    def test_an_error_names_its_field(self):
        path = self.file('{"computations": [\n{"instructions": [{"opcode": 7}]}]}')
        cause = r"line 2, column 30: HloModuleProto.computations\[0\].instructions\[0\].opcode: expected a string"
        self.refused(cause, "info", path)


class Faults(ToolTest):
    def test_other_formats_are_named(self):
        for cause, content in [
            ("empty", b""),
            ("empty", gzip.compress(b"")),
            ("gzipped twice", gzip.compress(gzip.compress(TINY.read_bytes()))),
            ("empty", b"\n# nothing\n"),
            ("MLIR text", b'#loc1 = loc("x")\nmodule @jit_f attributes {} {\n}\n'),
            ("MLIR bytecode", b"ML\xefR\x0dStableHLO_v1.0.0\x00"),
            ("LLVM IR", b"; ModuleID = '__compute_module'\n"),
            ("machine code", b"\x7fELF\x02\x01\x01" + bytes(57)),
            ("not an XLA message", b"BufferAssignment:\nallocation 0: size 15, parameter 0\n"),
            (
                "PJRT topology",
                field(2, b"cpu") + field(9, field(1, b"type.googleapis.com/xla.CpuTopologyProto")),
            ),
            ("riegeli", bytes.fromhex("83af70d10d884a3f") + bytes(56)),
            ("Failed to serialize", b"Failed to serialize HLO module proto."),
            ("JSON has no fields", b" { }\n"),
            ("not an XLA message", b'{"traceEvents": []}'),
            ("UTF-16", 'name: "a"'.encode("utf-16")),
            ("line 2, column 1.*'nmae'", b'entry_computation_name: "a"\nnmae: "b"'),
        ]:
            with self.subTest(cause):
                self.refused("input: .*" + cause, "info", self.file(content))
        self.refused("missing: No such file", "info", "missing")
        self.refused("Is a directory", "info", ".")

    def test_cut_off_files(self):
        choice = random.Random(1)
        for path, _ in real_files():
            data = path.read_bytes()
            if len(data) < 100 or len(data) > 300_000:
                continue
            with self.subTest(path.name):
                sizes = [3, 40, len(data) - 3] + [choice.randrange(len(data)) for _ in range(3)]
                paths = [self.file(data[:size], f"{size}") for size in sizes]
                done = self.run_tool("info", *paths)
                # A cut between two fields leaves a well-formed message.
                self.assertGreaterEqual(len(done.stderr.splitlines()), len(paths) - 1)
                for line in done.stderr.decode().splitlines():
                    self.assertIn("cut off", line)

    def test_a_cut_between_computations_is_noticed(self):
        module = field(1, b"m") + field(2, b"main") + field(3, field(2, field(2, b"add")))
        self.assertIn("cut off", self.info(self.file(module))["warning"])

    def test_damage_is_located(self):
        data = bytearray(TINY.read_bytes())
        at = data.index(b"parameter")
        data[at] = 0xFF
        self.refused(
            rf"instructions\[0\].opcode: invalid UTF-8 at byte {at}", "info", self.file(data)
        )

    def test_a_damaged_gzip_is_refused(self):
        zipped = gzip.compress(TINY.read_bytes())
        self.refused("gzip is corrupt", "info", self.file(zipped[:-8] + bytes(8)))
        self.refused("gzip is corrupt", "info", self.file(zipped + b"tail"))

    def test_only_the_size_of_a_gzip_is_limited(self):
        size = 20 << 24
        start = field(1, shape(F32, size // 4)) + head(8, size)
        zeros = self.file(gzip.compress(start) + gzip.compress(bytes(1 << 24)) * 20)
        self.assertEqual(self.info(zeros)["bytes"], len(start) + size)
        for command in [["info"], ["print"], ["convert", "-o", "-"], ["tensors", "-o", "."]]:
            self.refused(
                "limit of 2.0 MiB.*--max-unzipped", *command, zeros, "--max-unzipped", "2MiB"
            )
        tiny, size = self.file(gzip.compress(TINY.read_bytes())), TINY.stat().st_size
        self.assertEqual(self.info(tiny, "--max-unzipped", str(size))["bytes"], size)
        self.refused("limit", "info", tiny, "--max-unzipped", str(size - 1))
        self.refused("max-unzipped", "info", tiny, "--max-unzipped", "much", status=2)

    def test_deep_nesting_is_refused(self):
        nested = b""
        for _ in range(101):
            nested = field(4, nested)
        self.refused("100 deep", "info", self.file(nested), "--type", "ShapeProto")

    def test_mutated_files_never_crash(self):
        choice = random.Random(2)
        paths = []
        for source in [TINY, FRAMED, ELEMENT_TYPES]:
            for i in range(40):
                data = bytearray(source.read_bytes())
                for _ in range(3):
                    data[choice.randrange(len(data))] = choice.randrange(256)
                paths.append(self.file(data, f"{source.name}{i}"))
        done = self.run_tool("info", "--json", *paths)
        self.assertEqual(done.returncode, 1)
        self.assertEqual(len((done.stdout + done.stderr).splitlines()), len(paths))
