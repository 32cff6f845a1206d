"""How the command treats its outputs, and its command line."""

import gzip
import json
import os
import pty
import resource
import select
import signal
import subprocess
import time

from harness import CORPUS, ELEMENT_TYPES, FRAMED, TINY, XLAWIRE, ToolTest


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

    def test_the_name_gives_the_format(self):
        text, as_json = self.ok("print", TINY), self.ok("print", TINY, "--json")
        suffixes = ["txt", "pbtxt", "textproto", "txtpb", "textpb", "prototxt", "TXT"]
        texts = {f"a.{suffix}": text for suffix in suffixes}
        binaries = {name: TINY.read_bytes() for name in ["a.pb", "a.json.pb", "json"]}
        for name, expected in {"a.json": as_json, **texts, **binaries}.items():
            self.ok("convert", TINY, "-o", name)
            self.assertEqual((self.folder / name).read_bytes(), expected, name)
            self.ok("convert", TINY, "-o", name + ".gz")
            self.assertEqual(gzip.decompress((self.folder / f"{name}.gz").read_bytes()), expected)
        self.ok("convert", TINY, "--to", "binary", "-o", "a.json.gz")
        self.assertEqual(
            gzip.decompress((self.folder / "a.json.gz").read_bytes()), TINY.read_bytes()
        )

    def test_a_failed_gzip_leaves_no_file(self):
        for source in [FRAMED, CORPUS / "convnet_train_step.HloModuleProto.pb"]:
            self.refused(
                "File too large", "convert", source, "-o", "a.txt.gz", preexec_fn=file_size_limit
            )
        self.assertEqual(self.listing(), [])

    def test_a_descriptor_is_written_where_it_stands(self):
        (self.folder / "link").symlink_to("/dev/stderr")
        for name, stream in [
            ("/dev/stdout", "stdout"),
            ("/dev/stderr", "stderr"),
            ("link", "stderr"),
            ("/dev/fd/{}", None),
            ("/dev/./fd//{}", None),
            ("/proc/self/fd/{}", None),
        ]:
            for mode in ["wb", "ab"]:
                with self.subTest(name), open(self.file(b"", "log"), mode, buffering=0) as log:
                    log.write(b"before")
                    options = {stream: log} if stream else {"pass_fds": [log.fileno()]}
                    output = name.format(log.fileno())
                    done = self.run_tool("convert", TINY, "-o", output, **options)
                    log.write(b"after")
                    self.assertEqual(
                        (done.returncode, (self.folder / "log").read_bytes()),
                        (0, b"before" + TINY.read_bytes() + b"after"),
                    )

    def test_a_descriptor_of_the_caller_is_appended_to(self):
        with open(self.file(b"before"), "ab") as log:
            self.ok("convert", TINY, "-o", f"/proc/{os.getpid()}/fd/{log.fileno()}")
        self.assertEqual((self.folder / "input").read_bytes(), b"before" + TINY.read_bytes())

    def test_an_output_that_leads_nowhere_is_reported(self):
        self.refused("/dev/fd/3: Bad file descriptor", "convert", TINY, "-o", "/dev/fd/3")
        with open(self.file(b"kept"), "rb") as source:
            self.refused("Bad file descriptor", "convert", TINY, "-o", "/dev/stdin", stdin=source)
        self.assertEqual((self.folder / "input").read_bytes(), b"kept")
        (self.folder / "loop").symlink_to("loop")
        self.refused("symbolic links", "convert", TINY, "-o", "loop")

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
        command = [XLAWIRE, "tensors", FRAMED, "-o", self.folder, "--replace"]
        with subprocess.Popen(command) as process:
            while len(self.listing()) < 2 and process.poll() is None:
                time.sleep(0.01)
            process.terminate()
        self.assertEqual((process.returncode, self.listing()), (-signal.SIGTERM, ["arg1.npy"]))


class UsedFolders(ToolTest):
    EARLIER = ["arg0.npy", "arg10.2.npy", "literal.npy", "partition1.arg0.npy", "result.1.0.npy"]
    OTHERS = ["arg0.npy.bak", "args.npy", "my_result.npy", "notes.txt", "result.old.npy"]

    def contents(self):
        return {name: (self.folder / name).read_bytes() for name in self.listing()}

    def test_each_earlier_tensor_is_noticed(self):
        for name in self.EARLIER:
            path = self.file(b"old", name)
            self.refused(f"such as {name}.*--replace", "tensors", FRAMED, "-o", ".")
            self.assertEqual(self.contents(), {name: b"old"})
            path.unlink()

    def test_replacing_leaves_no_earlier_tensor_and_all_other_files(self):
        for name in self.OTHERS:
            self.file(b"mine", name)
        self.ok("tensors", FRAMED, "-o", ".")
        fresh = self.contents()
        self.assertEqual([name for name in fresh if fresh[name] == b"mine"], self.OTHERS)
        self.ok("tensors", ELEMENT_TYPES, "-o", ".", "--replace")
        for name in self.EARLIER:
            self.file(b"old", name)
        used = self.contents()
        arguments = ["tensors", FRAMED, "-o", ".", "--replace"]
        self.refused("File too large", *arguments, preexec_fn=file_size_limit)
        self.assertEqual(self.contents(), used)
        self.ok(*arguments)
        self.assertEqual(self.contents(), fresh)

    def test_a_link_is_not_written_through(self):
        (self.folder / "arg0.npy").symlink_to(self.file(b"mine"))
        self.refused("arg0.npy: a link", "tensors", FRAMED, "-o", ".", "--replace")
        self.assertEqual(self.contents(), {"arg0.npy": b"mine", "input": b"mine"})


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

    def test_an_unknown_subcommand_is_called_one(self):
        for arguments in [["frob"], ["frob", TINY, "-o", "x"], ["frob", "info"]]:
            self.refused("unknown subcommand 'frob'.* info, check, print", *arguments, status=2)

    def test_brackets_are_part_of_a_name(self):
        names = ["[a,b]", "[a]", "[]", "a,b"]
        for name in names:
            self.ok("convert", TINY, "-o", name)
            self.assertEqual(self.binary(name), TINY.read_bytes())
        lines = self.ok("info", "--json", *names).splitlines()
        self.assertEqual([json.loads(line)["file"] for line in lines], names)

    def test_misuse(self):
        for arguments in [
            ["info"],
            ["convert", TINY],
            ["tensors", TINY],
            ["convert", TINY, "-o", "x", "--to", "xml"],
        ]:
            self.refused("", *arguments, status=2)
        self.assertEqual(self.run_tool().returncode, 2)
