"""HLO text as input and output, `check`, and renumbering."""

import gzip
import json

from harness import CORPUS, DATA, ELEMENT_TYPES, FRAMED, TINY, ToolTest, field

BROKEN = DATA / "hlo/broken"
TEXT = """HloModule m, entry_computation_layout={(f32[2]{0})->f32[2]{0}}, num_partitions=2

ENTRY %main (x: f32[2]) -> f32[2] {
  %x = f32[2]{0} parameter(0)
  %c = f32[2]{0} constant({0.1, 2})
  ROOT %y = f32[2]{0} add(%x, %c), metadata={op_name="why"}
}

"""
ELIDED = TEXT.replace("{0.1, 2}", "{...}")
NEWER = TEXT.replace("%c),", "%c), turbo=true,")


class HloInput(ToolTest):
    def test_is_recognised_in_any_usual_form(self):
        plain = TEXT.encode()
        for content in [
            plain,
            gzip.compress(plain),
            b"\xef\xbb\xbf" + plain.replace(b"\n", b"\r\n"),
            b"// From a bug report.\n/* More. */\n" + plain,
            b"// An old Mac.\r" + plain.replace(b"\n", b"\r"),
        ]:
            self.assertEqual(self.ok("print", "--hlo", self.file(content)), plain)
        info = self.info(self.file(TEXT.partition("\n")[2]))
        self.assertEqual((info["type"], info["format"], info["instructions"]), ("HloModuleProtoWithConfig", "HLO text", 3))

    def test_keeps_the_header_and_gives_the_bare_module(self):
        path = self.file(TEXT)
        self.assertEqual(json.loads(self.ok("print", path, "--json"))["config"]["numPartitions"], "2")
        self.ok("convert", path, "-o", "both.pb")
        self.assertEqual(self.ok("print", "--hlo", "both.pb").decode(), TEXT)
        self.assertEqual(self.info("both.pb")["type"], "HloModuleProtoWithConfig")
        self.assertEqual(self.info("-", input=self.binary(path, "--field", "hlo_module"))["type"], "HloModuleProto")

    def test_an_error_shows_its_line(self):
        done = self.run_tool("info", self.file(TEXT.replace("%x, %c", "%x, %d")))
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr.decode(), r"line 6, column 32: .* named d\n.*add\(%x, %d\).*\n +\^\n$")
        self.refused("line 4, column 8: ", "info", self.file(TEXT.replace("%x = ", "%x = \0")))

    def test_a_report_of_xla_is_no_hlo(self):
        self.refused("not an XLA message", "check", self.file("Total bytes: 8 (8B)\n size=8\n"))

    def test_an_elided_constant_is_never_made_up(self):
        path = self.file(ELIDED)
        self.assertEqual(self.info(path)["instructions"], 3)
        self.assertEqual(self.ok("print", "--hlo", path).decode(), ELIDED)
        self.assertIn(b"caution: main: c: ", self.ok("check", path))
        for output in "out.pb", "out.json", "out.txt":
            self.refused("main: c: .*--xla_dump_large_constants.*--zero-elided", "convert", path, "-o", output)
        self.assertEqual(self.listing(), ["input"])
        self.assertIn(b"constant({0, 0})", self.binary(path, "--zero-elided", "--to", "hlo"))

    def test_a_newer_attribute_stops_only_convert(self):
        path = self.file(NEWER)
        self.assertIn(b"add.turbo", self.ok("info", path))
        self.refused("add has no attribute 'turbo'", "convert", path, "-o", "out.hlo")
        self.assertEqual(self.binary(path, "--drop-unknown", "--to", "hlo").decode(), TEXT)


class HloOutput(ToolTest):
    def test_any_file_with_a_module_prints(self):
        for path in TINY, ELEMENT_TYPES, FRAMED, CORPUS / "autoencoder.ExecuteGraphRequest.pb":
            self.assertRegex(self.ok("print", "--hlo", path), b"^HloModule ")
        self.refused("holds no module", "print", "--hlo", CORPUS / "spmd_options.CompileOptionsProto.pb")
        self.assertIn(b"divide(%?999", self.ok("print", "--hlo", BROKEN / "dangling.pb"))

    def test_the_name_of_the_output_asks_for_every_constant(self):
        source = DATA / "hlo/literals.hlo"
        self.assertIn(b"{...}", self.ok("print", "--hlo", source))
        self.assertNotIn(b"{...}", self.ok("print", "--hlo", "--large-constants", source))
        self.ok("convert", source, "-o", "out.hlo.gz")
        self.assertEqual(self.binary("out.hlo.gz"), self.binary(source))

    def test_metadata_can_be_left_out(self):
        self.assertNotIn(b"why", self.ok("print", "--hlo", "--strip-metadata", self.file(TEXT)))

    def test_a_loss_is_refused_and_writes_nothing(self):
        path = self.file(TINY.read_bytes() + field(999, 1))
        self.refused("unknown fields.*--drop-unknown", "convert", path, "--to", "hlo", "-o", "-")
        self.assertEqual(self.binary(path, "--to", "hlo", "--drop-unknown"), self.binary(TINY, "--to", "hlo"))

    def test_a_note_names_what_stood_around_the_module(self):
        seeded = self.ok("print", self.file(TEXT)).replace(b"config {", b"config { seed: 7")
        for path, part in (ELEMENT_TYPES, b"arguments, result"), (self.file(seeded), b"the settings"):
            done = self.run_tool("convert", path, "-o", "out.hlo", check=True)
            self.assertIn(b"note: HLO text leaves out " + part, done.stderr)


class Check(ToolTest):
    def test_each_broken_module_fails(self):
        for path in BROKEN.iterdir():
            done = self.run_tool("check", path)
            self.assertEqual(done.returncode, 0 if path.stem == "valid" else 1, path)

    def test_goes_on_after_a_fault(self):
        self.file((BROKEN / "nobcast.pb").read_bytes(), "bad")
        self.file(TEXT, "good")
        done = self.run_tool("check", "bad", "missing", "good")
        self.assertEqual(done.stdout, b"bad: main: add.15: operand 1 is f32[16], but operand 0 is f32[4,16]\ngood: ok\n")
        self.assertRegex(done.stderr, b"^xlawire: missing: ")
        self.assertEqual(done.returncode, 1)

    def test_looks_at_a_snapshots_arguments(self):
        self.ok("check", ELEMENT_TYPES, FRAMED)
        extra = self.binary(ELEMENT_TYPES, "--field", "arguments[0]")
        done = self.run_tool("check", self.file(ELEMENT_TYPES.read_bytes() + field(2, extra)))
        self.assertRegex(done.stdout, rb"the snapshot has \d+ arguments, but the module takes")

    def test_info_mentions_a_fault(self):
        self.assertIn("the id 999", self.info(BROKEN / "dangling.pb")["fault"])
        self.assertNotIn("fault", self.info(BROKEN / "valid.pb"))


class Renumber(ToolTest):
    def test_keeps_the_program_and_its_buffers(self):
        (path,) = (DATA / "dumps").glob("*after_optimizations.hlo.pb.gz")

        def owners(*flags):
            dump = json.loads(self.binary(path, "--to", "json", *flags))
            names = {i.get("id"): i["name"] for c in dump["hloModule"]["computations"] for i in c["instructions"]}
            buffers = dump["bufferAssignment"]["logicalBuffers"]
            return max(map(int, filter(None, names))), [names[b["definedAt"].get("instructionId")] for b in buffers]

        for flag, is_small in ("--renumber", False), ("--renumber-int", True):
            largest, names = owners(flag)
            self.assertEqual((largest < 2**31, names), (is_small, owners()[1]))
            self.assertEqual(self.ok("print", "--hlo", "-", input=self.binary(path, flag)), self.ok("print", "--hlo", path))
        self.refused("the id 999", "convert", BROKEN / "dangling.pb", "--renumber", "-o", "out")
