#!/usr/bin/python3
"""Usage: check.py FOLDER

Checks what the board has sent against protobuf's own library, and its flash, RAM and stack against
their targets.
"""

import io
import subprocess
import sys
from pathlib import Path

from google.protobuf import descriptor_pb2, message_factory

KIB = 1024
DATA = Path(__file__).parent.parent / "data"
FOLDER = Path(sys.argv[1])

schema = descriptor_pb2.FileDescriptorSet.FromString((DATA / "xla_reference.binpb").read_bytes())
types = message_factory.GetMessages(schema.file)
request = types["xla.ExecuteGraphRequest"].FromString(
    (DATA / "corpus/autoencoder.ExecuteGraphRequest.pb").read_bytes()
)
failures = []


def require(holds, claim):
    if not holds:
        failures.append(claim)


def at_most(what, size, target):
    print(f"{what:62}{size:8,} of {target:7,} bytes")
    require(size <= target, what)


def tool(name, program, *options):
    command = [f"arm-none-eabi-{name}", *options, FOLDER / f"{program}.elf"]
    return subprocess.check_output(command, text=True)


def size_of(program, *sections):
    rows = [line.split() for line in tool("size", program, "-A").splitlines()]
    return sum(int(row[1]) for row in rows if row and row[0] in sections)


def read_number(stream):
    return int.from_bytes(stream.read(4), "little")


def output(program):
    """What the program has sent, and the stack that it took."""
    sent = (FOLDER / f"{program}.out").read_bytes()
    return io.BytesIO(sent[:-4]), int.from_bytes(sent[-4:], "little")


expected = types["xla.ExecuteResponse"]()
opcodes = [i.opcode for c in request.computation.computations for i in c.instructions]
expected.output.handle = sum(argument.handle for argument in request.arguments)
expected.profile.compute_cycle_count = len(opcodes)
expected.profile.executable_size_in_bytes = sum(map(len, opcodes))

for program, ram in ("by_views", KIB), ("by_decoding", 256 * KIB):
    sent, stack = output(program)
    require(sent.read() == expected.SerializeToString(), f"the response of {program}")
    at_most(f"{program}: flash", size_of(program, ".text", ".rodata"), 16 * KIB)
    at_most(f"{program}: RAM, with {stack:,} of stack", size_of(program, ".bss") + stack, ram)

sent, _ = output("round_trip")
at_most("round_trip: flash", size_of("round_trip", ".text", ".rodata"), 16 * KIB)
at_most("round_trip: the decoded request", read_number(sent), 200 * KIB)
require(sent.read(read_number(sent)) == request.SerializeToString(deterministic=True), "request")
read_number(sent)
require(sent.read(read_number(sent)) == b"\x0a\x02\x08\x07", "response")

sent, _ = output("nesting")
depths = list(iter(lambda: (read_number(sent), read_number(sent)), (0, 0)))
require(len(depths) == 3, "three nesting limits")
for depth, stack in depths:
    at_most(f"nesting: stack with max_depth = {depth}", stack, 2 * KIB + 384 * depth)
at_most("nesting: stack by default", depths[1][1], 8_000)

symbols = tool("nm", "round_trip", "--demangle")
require("HloInstructionProto" in symbols and "HloSnapshot" not in symbols, "no unused message")
require("DebugOptions" not in tool("nm", "by_views", "--demangle"), "no table for views")

sys.exit("\n".join(f"error: wrong or over its target: {claim}" for claim in failures) or None)
