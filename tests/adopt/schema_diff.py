"""Tests `xlawire schema-diff`. Needs jaxlib, protoc and g++.

usage: schema_diff.py XLAWIRE
"""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from jaxlib_descriptors import descriptor_set

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
XLAWIRE = sys.argv.pop()


def diff(descriptors):
    run = subprocess.run([XLAWIRE, "schema-diff", "-"], input=descriptors, capture_output=True)
    return run.returncode, run.stdout.decode(), run.stderr.decode()


def compiled(text):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "newer.proto").write_text(text)
        subprocess.run(["protoc", "-o", "set.binpb", "newer.proto"], cwd=folder, check=True)
        return Path(folder, "set.binpb").read_bytes()


def compile_structs(definitions):
    """Instantiates every list, and so its checks. A name of ours may be declared again in `newer`."""
    names = re.findall(r"^XLAWIRE_MESSAGE\(([\w:]+)", definitions, re.MULTILINE)
    source = "#include <xlawire/xlawire.hpp>\nnamespace xlawire::newer {\n" + definitions
    source += "".join(f"static_assert(detail::check_list<{name}>());\n" for name in names) + "}"
    command = ["g++", "-std=c++20", "-fsyntax-only", f"-I{ROOT / 'include'}", "-xc++", "-"]
    subprocess.run(command, input=source, text=True, check=True)
    return len(names)


class SchemaDiff(unittest.TestCase):
    def test_the_reference_schema_adds_nothing(self):
        result = diff((ROOT / "tests/data/xla_reference.binpb").read_bytes())
        self.assertEqual(result, (0, "", "xlawire: compared 232 messages and enums; nothing to add\n"))

    def test_jaxlib_adds_nothing(self):
        status, out, notes = diff(descriptor_set())
        self.assertEqual((status, out), (0, ""))
        self.assertGreater(int(re.search(r"compared (\d+)", notes)[1]), 150)

    def test_finds_a_change_in_real_descriptors(self):
        status, out, _ = diff(descriptor_set().replace(b"\x0afft_length", b"\x0afft_extent"))
        self.assertEqual(status, 0)
        self.assertIn("fft_extent{};  // Replaces Repeated<std::int64_t> fft_length.\n", out)
        self.assertIn("XLAWIRE_FIELD(32, fft_extent),\n", out)

    def test_lists_each_kind_of_change(self):
        status, out, notes = diff(compiled((HERE / "newer.proto").read_text()))
        self.assertEqual((status, out), (0, (HERE / "newer.txt").read_text()))
        self.assertIn("no struct needs: Unrelated\n", notes)
        pasted = [part for part in out.split("\n\n") if not re.search("Add to|inside", part)]
        self.assertEqual(compile_structs("\n".join(pasted)), 4)

    def test_proto2_has_presence_and_no_packing(self):
        _, out, _ = diff(
            compiled("""syntax = "proto2"; package xla;
            message TileProto { repeated int64 dimensions = 1; optional bool flag = 2; }""")
        )
        self.assertIn("XLAWIRE_FIELD(1, dimensions, kUnpacked),", out)
        self.assertIn("Optional<bool> flag{};", out)

    def test_editions_follow_their_features(self):
        def tile(file_options):  # protoc 3.21 knows no editions.
            field = b"\x0a\x04flag\x18\x02\x20\x01\x28\x08"
            message = b"\x0a\x09TileProto\x12" + bytes([len(field)]) + field
            file = b"\x12\x03xla\x22" + bytes([len(message)]) + message + file_options
            file += b"\x62\x08editions"
            return diff(b"\x0a" + bytes([len(file)]) + file)[1]

        self.assertIn("  Optional<bool> flag{};", tile(b""))
        self.assertIn("  bool flag{};", tile(b"\x42\x05\x92\x03\x02\x08\x02"))

    def test_names_cannot_put_control_codes_on_a_terminal(self):
        _, out, _ = diff(compiled((HERE / "newer.proto").read_text()).replace(b"rows", b"\x1b[2J"))
        self.assertIn("[2J", out)
        self.assertNotIn("\x1b", out)

    def test_refuses_other_files(self):
        newer = compiled((HERE / "newer.proto").read_text())
        for content, words in [
            (b"", "not a FileDescriptorSet"),
            (newer[:-9], "not a binary FileDescriptorSet"),
            ((HERE / "newer.proto").read_bytes(), "not a binary FileDescriptorSet"),
            (newer.replace(b".xla.Budget", b".xla.Absent"), "lacks .xla.Absent"),
        ]:
            status, out, notes = diff(content)
            self.assertEqual((status, out), (1, ""))
            self.assertIn(words, notes)


unittest.main()
