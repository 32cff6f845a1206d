"""Has real XLA judge what the HLO layer prints, parses, verifies and builds.

The environment variables XLAWIRE and WRITE_MODULES name the two programs.
"""

import os
import random
import re
import subprocess
import sys
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path += [str(ROOT / "tests/tool"), str(ROOT / "docs/examples")]

import numpy as np
import xla
from harness import CORPUS, DATA, ToolTest, real_files
from run_in_xla import run

CASES = sorted((DATA / "hlo").glob("*.hlo"))
MUTANTS = int(os.environ.get("XLAWIRE_MUTANTS", 60))
PATH_TO_MODULE = {"HloProto": "hlo_module", "HloSnapshot": "hlo.hlo_module", "ExecuteGraphRequest": "computation"}


class HloTest(ToolTest):
    def output(self, *arguments, **options):
        """As `ok`, but with any notes."""
        return self.run_tool(*arguments, check=True, **options).stdout

    def hlo(self, module, *flags):
        return self.ok("print", "--hlo", "-", *flags, input=module).decode()

    def exact(self, module):
        return self.output("convert", "-", "--to", "hlo", "-o", "-", input=module).decode()

    def parse(self, text):
        return self.binary("-", "--field", "hlo_module", input=text.encode())


class Text(HloTest):
    def test_every_opcode_and_attribute_in_both_directions(self):
        self.assertEqual(len(CASES), 8)
        for case in CASES:
            with self.subTest(case.name):
                text = case.read_text()
                self.assertEqual(self.hlo(text.encode()), xla.text_of(text))
                theirs = xla.proto_of(text)
                self.assertEqual(self.hlo(theirs), xla.text_of(theirs))
                whole = xla.text_of(theirs, large_constants=True)
                self.assertEqual(self.hlo(theirs, "--large-constants"), whole)
                self.assertEqual(xla.text_of(self.parse(text), large_constants=True), whole)
                # Each round through a text may change XLA's order of computations.
                again = xla.text_of(xla.proto_of(self.exact(theirs)), large_constants=True)
                self.assertCountEqual(again.splitlines(), whole.splitlines())

    def test_real_modules(self):
        kinds = {"HloModuleProto", *PATH_TO_MODULE}
        files = [(path, kind) for path, kind in real_files() if kind in kinds]
        self.assertGreater(len(files), 10)
        for path, kind in files:
            with self.subTest(path.name):
                field = ["--field", PATH_TO_MODULE[kind]] if kind in PATH_TO_MODULE else []
                module = self.binary(path, "--renumber", *field)
                self.assertTrue(self.ok("print", "--hlo", path).decode() == xla.text_of(module))
                text = self.exact(module)
                if "API_VERSION_UNSPECIFIED" not in text:  # XLA prints that, but cannot parse it.
                    self.assertTrue(self.hlo(text.encode()) == xla.text_of(text))


def mutated(text, rng):
    """Changes one line of a module in protobuf's text format."""
    lines = text.splitlines()
    while True:
        at = rng.randrange(len(lines))
        name, _, value = lines[at].partition(": ")
        if value:
            break
    peers = [line for line in lines if line.strip().startswith(name.strip() + ": ")]
    choices = [[], [lines[at]] * 2, [rng.choice(peers)], [rng.choice(peers)]]
    if re.fullmatch(r"-?\d+", value):
        choices += [[f"{name}: {number}"] for number in (int(value) + 1, int(value) - 1, -1, rng.randrange(8))]
    return "\n".join(lines[:at] + rng.choice(choices) + lines[at + 1 :]), lines[at].strip()


# XLA's parser infers the shapes of these from the operands and attributes alone.
INFERRED = re.compile(
    r"(%\S+ = ).*? ((?:add|multiply|and|maximum|negate|tanh|not|compare|select|clamp|complex|real|abs|is-finite"
    r"|dot|convolution|fft|cholesky|triangular-solve|batch-norm-\w+|concatenate|pad|reverse|transpose"
    r"|gather|scatter|reduce|reduce-window|select-and-scatter|map|sort|call|while|conditional"
    r"|get-tuple-element|get-dimension-size|set-dimension-size)\(.*)"
)


def sizes_in(text):
    return [re.findall(r"\[(.*?)\]", line.replace("<=", "").partition("(%")[0]) for line in text.splitlines() if " = " in line]


class Verifier(HloTest):
    def xla_refuses(self, module, original):
        """Why XLA's loader, or its shape inference around the change, refuses a module."""
        try:
            text = xla.text_of(module, large_constants=True)
        except xla.Refused as refusal:
            return str(refusal)
        changed = set(text.splitlines()) - set(original.splitlines())
        names = {name for line in changed for name in re.findall(r"(%\S+) = ", line)}
        is_near = lambda line: line in changed or names & set(re.findall(r"%[\w.-]+", line))
        lines = [INFERRED.sub(r"\1\2", line) if is_near(line) else line for line in text.splitlines()]
        try:
            declared = xla.text_of(text)
        except xla.Refused:
            return None  # XLA cannot parse all that it loads.
        try:
            inferred = xla.text_of("\n".join(lines))
        except xla.Refused as refusal:
            return str(refusal)
        return None if sizes_in(inferred) == sizes_in(declared) else "XLA infers other sizes"

    def test_what_xla_refuses_of_changed_modules_is_a_fault(self):
        modules = [self.parse(case.read_text()) for case in CASES]
        modules += [self.binary(CORPUS / f"{name}.HloModuleProto.pb", "--strip-metadata") for name in ("tiny_affine", "rare_ops")]
        verdicts = []
        for index, module in enumerate(modules):
            original = xla.text_of(module, large_constants=True)
            source = self.ok("print", "-", input=module).decode()
            for seed in range(MUTANTS):
                text, line = mutated(source, random.Random(f"{index} {seed}"))
                done = self.run_tool("convert", "-", "--type", "HloModuleProto", "-o", "mutant.pb", input=text.encode())
                if done.returncode != 0:
                    continue  # A field that is not repeated stands twice.
                check = self.run_tool("check", "mutant.pb", "--type", "HloModuleProto")
                self.assertIn(check.returncode, (0, 1))
                verdicts.append(check.stdout == b"mutant.pb: ok\n")
                if verdicts[-1]:
                    with self.subTest(module=index, seed=seed, line=line):
                        self.assertIsNone(self.xla_refuses((self.folder / "mutant.pb").read_bytes(), original))
        self.assertGreater(min(verdicts.count(True), verdicts.count(False)), MUTANTS)


def normalised(x):
    centred = x - x.mean(1, keepdims=True)
    return centred / np.sqrt((centred**2).mean(1, keepdims=True) + 1e-5)


def attended(x, *weights):
    q, k, v = ((normalised(x) @ w).reshape(5, 2, 4).transpose(1, 0, 2) for w in weights)
    raised = np.exp(q @ k.transpose(0, 2, 1) / 2) * np.tri(5)
    return x + (raised / raised.sum(2, keepdims=True) @ v).transpose(1, 0, 2).reshape(5, 8)


class Running(HloTest):
    def setUp(self):
        super().setUp()
        subprocess.run([os.environ["WRITE_MODULES"]], cwd=self.folder, check=True)
        rng = np.random.default_rng(1)
        sizes = [(5, 8), (8, 8), (8, 8), (8, 8), (8, 16), (16, 8)]
        self.arguments = [np.float32(rng.normal(size=size) / 2) for size in sizes]
        self.x = attended(*self.arguments[:4])
        self.hidden = normalised(self.x) @ self.arguments[4]

    def assert_gives(self, name, arguments, expected):
        """Both the module itself, and what XLA parses from our text of it."""
        module = (self.folder / f"{name}.pb").read_bytes()
        self.ok("check", f"{name}.pb")
        for index, argument in enumerate(arguments):
            np.save(self.folder / f"arg{index}.npy", argument)
        for form in module, xla.proto_of(self.exact(module)):
            self.file(form, "module.pb")
            np.testing.assert_allclose(*run(self.folder), expected, rtol=1e-4, atol=1e-5)

    def test_a_transformer_block(self):
        self.assert_gives("transformer", self.arguments, self.x + np.tanh(self.hidden) @ self.arguments[5])

    def test_a_loop_with_a_conditional(self):
        self.assert_gives("collatz", [27], 111)

    def test_an_edited_module(self):
        self.assert_gives("edited", self.arguments, self.x + np.maximum(self.hidden, 0) @ self.arguments[5])

    def test_extracted_parts(self):
        self.assert_gives("step", [7], 22)
        self.assert_gives("hidden", self.arguments[:5], np.tanh(self.hidden))


if __name__ == "__main__":
    unittest.main()
