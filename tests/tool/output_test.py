"""How the command treats its outputs, and its command line."""

import os
import pty
import resource
import select
import signal
import subprocess
import time

from harness import FRAMED, TINY, XLAWIRE, ToolTest


def file_size_limit():
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))


class Outputs(ToolTest):
    def test_a_file_converts_onto_itself(self):
        path = self.file(TINY.read_bytes())
        path.chmod(0o640)
        (self.folder / "link").symlink_to("input")
        self.ok("convert", path, "--to", "text", "-o", "link")
        self.assertEqual(path.read_bytes(), self.ok("print", TINY))
        self.ok("convert", path, "-o", path)
        self.assertEqual(
            (path.read_bytes(), path.stat().st_mode & 0o777), (TINY.read_bytes(), 0o640)
        )
        self.assertEqual(self.listing(), ["input", "link"])

    def test_a_failed_write_changes_nothing(self):
        path = self.file(TINY.read_bytes())
        for output in [path, "new"]:
            self.refused(
                "File too large",
                "convert",
                path,
                "--to",
                "text",
                "-o",
                output,
                preexec_fn=file_size_limit,
            )
        self.refused("File too large", "tensors", FRAMED, "-o", ".", preexec_fn=file_size_limit)
        self.refused("No such file", "convert", path, "-o", "no/such")
        self.refused("Is a directory", "convert", path, "-o", ".")
        self.refused("input: ", "tensors", FRAMED, "-o", path)
        self.assertEqual((self.listing(), path.read_bytes()), (["input"], TINY.read_bytes()))

    def test_a_full_device_is_reported(self):
        self.refused("No space", "convert", TINY, "-o", "/dev/full")
        with open("/dev/full", "wb") as full:
            for arguments in [["info", TINY], ["print", TINY], ["--help"]]:
                self.refused("standard output: No space", *arguments, stdout=full)

    def test_standard_output_is_appended_to(self):
        with open(self.file(b"before"), "ab") as out:
            self.ok("convert", TINY, "-o", "/dev/stdout", stdout=out)
        self.assertEqual((self.folder / "input").read_bytes(), b"before" + TINY.read_bytes())

    def test_a_closed_pipe_is_quiet(self):
        reader, writer = os.pipe()
        os.close(reader)
        for command in ["info", "print"]:
            done = self.run_tool(command, TINY, stdout=writer, restore_signals=False)
            self.assertEqual((done.returncode, done.stderr), (-signal.SIGPIPE, b""))
        os.close(writer)

    def test_an_interrupt_leaves_no_file(self):
        # The command waits at this pipe, with arg0 written.
        os.mkfifo(self.folder / "arg1.npy")
        with subprocess.Popen([XLAWIRE, "tensors", FRAMED, "-o", self.folder]) as process:
            while len(self.listing()) < 2 and process.poll() is None:
                time.sleep(0.01)
            process.terminate()
        self.assertEqual((process.returncode, self.listing()), (-signal.SIGTERM, ["arg1.npy"]))


class Terminal(ToolTest):
    def setUp(self):
        super().setUp()
        self.screen, self.terminal = pty.openpty()
        self.addCleanup(os.close, self.screen)
        self.addCleanup(os.close, self.terminal)

    def test_binary_stays_off_it(self):
        self.refused("terminal", "convert", TINY, "-o", "-", stdout=self.terminal, status=2)

    def test_long_work_shows_progress(self):
        shown = b""
        with subprocess.Popen(
            [XLAWIRE, "info", "-"], stdin=subprocess.PIPE, stderr=self.terminal, bufsize=0
        ) as process:
            for _ in range(200):
                process.stdin.write(b" ")
                time.sleep(0.1)
                if select.select([self.screen], [], [], 0)[0]:
                    shown = os.read(self.screen, 100)
                    break
        self.assertRegex(shown, rb"reading: \d+ B")


class CommandLine(ToolTest):
    def test_help_and_version(self):
        self.assertRegex(self.ok("--version"), rb"^xlawire \d+\.\d+\.\d+\n$")
        for command in [[], ["info"], ["print"], ["convert"], ["tensors"]]:
            self.assertIn(
                b"Examples:\n  xlawire " + "".join(command).encode(), self.ok(*command, "--help")
            )

    def test_misuse(self):
        for arguments in [
            ["frob"],
            ["info"],
            ["convert", TINY],
            ["tensors", TINY],
            ["convert", TINY, "-o", "x", "--to", "xml"],
        ]:
            self.refused("", *arguments, status=2)
        self.assertEqual(self.run_tool().returncode, 2)
