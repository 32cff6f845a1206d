"""Files that could be taken for something else: the command opens them rightly, or says why not."""

from harness import DATA, ELEMENT_TYPES, F32, FRAMED, TINY, ToolTest, field, shape, varint

ODD = DATA / "odd"
U8 = 6


class DoubtTest(ToolTest):
    def refused_with_no_guess(self, cause, path):
        self.refused(cause, "convert", path, "-o", "out")
        self.assertNotRegex(self.run_tool("info", path).stderr, b"reads as|--type [A-Z]")
        self.assertNotIn("out", self.listing())


class Lists(DoubtTest):
    def test_they_are_not_merged(self):
        self.refused_with_no_guess("'hlo' occurs 2 times", ODD / "two-modules-in-a-list.pb")
        module = TINY.read_bytes()
        header = field(1, module) * 2 + field(2, b"")
        for cause, content in [
            ("'hlo' occurs 40 times", field(1, field(1, module)) * 40),
            ("'hlo_module' occurs 3 times.* HloProto", field(1, module) * 3),
            ("'hlo_module' occurs 2 times", field(1, field(1, module) * 2)),
            ("'hlo_module' occurs 2 times", varint(len(header)) + header),
            ("'name' occurs 2 times", module * 2),
            ("'hlo' occurs 2 times", ELEMENT_TYPES.read_bytes() * 2),
        ]:
            with self.subTest(cause):
                self.refused_with_no_guess(cause + ".*a list", self.file(content))

    def test_a_run_of_messages_is_not_taken_for_a_framed_snapshot(self):
        hlo = field(1, TINY.read_bytes())
        self.refused_with_no_guess("a run of messages", self.file((varint(len(hlo)) + hlo) * 2))

    def test_a_named_type_merges_them_with_a_note(self):
        split = self.file(field(1, TINY.read_bytes()) + field(1, field(1, b"later")))
        done = self.run_tool("print", split, "--type", "HloProto", "--field", "hlo_module.name")
        self.assertEqual((done.returncode, done.stdout), (0, b'name: "later"\n'))
        self.assertRegex(done.stderr, b"note: 'hlo_module' occurs 2 times.*merged")

    def test_merged_modules_are_stripped_as_one(self):
        user = field(3, field(2, field(99, field(2, 1))))
        split = self.file(field(1, user + field(22, b"path")) + field(1, field(22, b"config")))
        done = self.run_tool("convert", split, "--type", "HloProto", "--strip-metadata", "-o", "-")
        user = field(3, field(2, field(99, field(2, 0))))
        self.assertEqual(done.stdout, field(1, user + field(22, b"config")))


class Lookalikes(DoubtTest):
    def test_a_binary_that_reads_as_a_comment_keeps_its_field(self):
        for content in [field(1, b"0" * 35), field(1, b"0" * 35) + field(900, 49)]:
            self.assertEqual(self.binary(self.file(content), "--type", "HloModuleProto"), content)
        self.assertEqual(self.binary(self.file("\n# note\n"), "--type", "HloModuleProto"), b"")

    def test_a_binary_that_starts_like_another_format_opens_by_its_type(self):
        for content in [field(1, b"a" * 123), field(1, b"HloModule_abc")]:
            self.assertEqual(self.binary(self.file(content), "--type", "HloModuleProto"), content)

    def test_a_path_does_not_get_past_stripping(self):
        path = "computations[0].instructions[0].metadata"
        self.refused("is stripped", "print", TINY, "--strip-metadata", "--field", path)

    def test_an_executable_does_not_pass_for_stripped(self):
        executable = ODD / "executable.pb"
        self.refused("cannot strip", "convert", executable, "--strip-metadata", "-o", "out")


class OtherMessages(DoubtTest):
    def test_known_ones_are_named(self):
        graph = field(1, field(4, b"serve")) + field(2, field(1, field(1, b"x")))
        for what, content in [
            ("profiler trace", (ODD / "profile.xplane.pb").read_bytes()),
            ("profiler trace", field(1, field(1, 1) + field(2, b"/device:GPU:0")) * 3),
            ("profiler trace", 'planes { name: "/host:CPU" }'),
            ("RunHloModuleLiterals", (ODD / "run-hlo-module-literals.pb").read_bytes()),
            ("RunHloModuleLiterals", field(1, field(3, field(1, shape(F32, 0)))) * 2),
            ("SavedModel", field(1, 1) + field(2, graph)),
            ("GPU target config", field(1, field(1, 1024) + field(2, 32)) + field(2, b"CUDA")),
            ("GPU target config", "# H100\ngpu_device_info { threads_per_warp: 32 }\n"),
            ("PJRT topology", 'platform_id: 7\nplatform_name: "cpu"\n'),
        ]:
            with self.subTest(what):
                self.refused_with_no_guess(what + ".*does not have", self.file(content))

    def test_a_fit_by_accident_is_not_suggested(self):
        record = field(1, b"some name") + field(7, 3)
        for content in [
            field(1, 5),
            field(3, TINY.read_bytes()),
            field(1, field(1, 5)),
            field(1, 7) + field(2, record),
            field(1, record) + field(2, record) + field(3, record) + field(4, b"host"),
        ]:
            with self.subTest(content):
                self.refused_with_no_guess("not that of any message", self.file(content))
        self.refused_with_no_guess(
            "each type that fits up to here has no field 'results'",
            self.file('version: 3\nresults { device: "sm_90" }\n'),
        )

    def test_an_older_original_value_is_not_called_damage(self):
        self.refused_with_no_guess("may be sound.*older form", ODD / "original-value-tf2.19.pb")


class SmallFiles(DoubtTest):
    def test_options_and_executables_need_no_type(self):
        for name, kind in [
            ("executable.pb", "ExecutableAndOptionsProto"),
            ("options-only-overrides.pb", "CompileOptionsProto"),
        ]:
            self.assertEqual(self.info(ODD / name)["type"], kind)
        for value in [field(1, b"text"), field(3, 7), b"\x21" + bytes(8)]:
            options = self.file(field(7, field(1, b"k") + field(2, value)))
            self.assertEqual(self.info(options)["type"], "CompileOptionsProto")
        options = (DATA / "corpus" / "spmd_options.CompileOptionsProto.pb").read_bytes()
        for program in [TINY.read_bytes(), field(1, TINY.read_bytes())]:
            executable = self.file(field(1, program) + field(2, options))
            self.assertEqual(self.info(executable)["type"], "ExecutableAndOptionsProto")

    def test_numbers_that_spell_a_message_change_nothing(self):
        sizes = shape(F32, 10, 2, 16, 1) + field(5, field(1, bytes([3, 2, 1, 0])))
        literal = self.file(field(1, sizes) + field(8, bytes(4 * 320)))
        self.assertEqual(self.info(literal)["type"], "LiteralProto")
        argument = field(1, shape(U8, 2)) + field(3, field(4, 1))
        snapshot = self.file(field(1, field(1, TINY.read_bytes())) + field(2, argument))
        self.assertEqual(self.info(snapshot)["type"], "HloSnapshot")

    def test_a_close_fit_is_suggested(self):
        part = self.binary(FRAMED, "--field", "partitions[0].arguments[0].shape")
        self.refused("reads as .*ShapeProto", "info", self.file(part))

    def test_tensors_takes_the_only_reading_that_has_any(self):
        self.refused("reads as .*LiteralProto", "info", ODD / "empty-literal.pb")
        for path in [
            ODD / "empty-literal.pb",
            self.file("shape { element_type: F32 dimensions: 0 }"),
        ]:
            shapes = {name: array.shape for name, array in self.arrays(path).items()}
            self.assertEqual(shapes, {"literal": (0,)})
