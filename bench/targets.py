"""The speed and size that the project aims for."""

import dataclasses
import typing
from statistics import geometric_mean as mean

from results import BEST, DEBIAN, MEMCPY, UPB, ratios

FLOAT_TENSORS = ("mlp_f32", "half_precision", "large_byte_tensor")
MEMORY_WORKS = ("resident", "reserved")
OTHER_TYPES = ("ExecuteResponse", "CompileOptionsProto", "HloProfilePrinterData")

INPUTS = {
    "graphs": lambda case: case.is_graph,
    "graphs over 1 MB": lambda case: case.is_graph and case.size > 1e6,
    "integer tensors": lambda case: case.name == "token_ids",
    "float and byte tensors": lambda case: case.name in FLOAT_TENSORS,
    **{name: lambda case, name=name: case.name == name for name in FLOAT_TENSORS},
    "all but float tensors": lambda case: case.name not in FLOAT_TENSORS,
    "response, options, profile": lambda case: case.type in OTHER_TYPES,
    "no equal shapes or metadata": lambda case: case.name == "distinct_parts",
    "shuffled fields": lambda case: case.name == "shuffled_fields",
    "held-out modules": lambda case: case.name.startswith("held_out"),
    "one source file": lambda case: True,
}


@dataclasses.dataclass
class Target:
    work: str
    inputs: str
    summary: typing.Callable
    peers: tuple
    ratio: float

    def measure(self, cases):
        """The ratio reached, or None if no such case ran."""
        chosen = [case for case in cases if case.work == self.work and INPUTS[self.inputs](case)]
        found = ratios(chosen, self.peers)
        return self.summary(found) if found else None


def each_way(*target):
    return [Target("decode", *target), Target("encode", *target)]


TARGETS = [
    Target("decode", "graphs", mean, BEST, 3),
    Target("encode", "graphs", mean, BEST, 4),
    *each_way("graphs", min, BEST, 2),
    Target("encoded_len", "graphs", mean, BEST, 2),
    Target("encoded_len", "graphs", min, BEST, 1),
    Target("first_decode", "graphs over 1 MB", min, UPB, 2),
    Target("first_decode_slow", "graphs over 1 MB", min, UPB, 2),
    Target("decode", "integer tensors", min, BEST, 4),
    Target("encode", "integer tensors", min, BEST, 3),
    *(target for name in FLOAT_TENSORS for target in each_way(name, min, MEMCPY, 1 / 1.15)),
    *each_way("response, options, profile", min, BEST, 1.5),
    *each_way("no equal shapes or metadata", min, BEST, 1.5),
    *each_way("shuffled fields", min, BEST, 1),
    *each_way("held-out modules", min, BEST, 2),
    Target("edit", "graphs", mean, BEST, 2),
    Target("copy", "graphs", min, BEST, 1),
    Target("merge", "graphs", min, BEST, 1),
    Target("read", "graphs", min, BEST, 1),
    Target("build", "graphs", mean, BEST, 0.8),
    *(Target(work, "graphs over 1 MB", min, UPB, 1 / 0.7) for work in MEMORY_WORKS),
    Target("decode", "graphs", mean, DEBIAN, 5),
    Target("encode", "graphs", mean, DEBIAN, 2.5),
    *each_way("all but float tensors", min, DEBIAN, 1),
    *each_way("float and byte tensors", min, DEBIAN, 1 / 1.1),
    Target("include", "one source file", min, DEBIAN, 1.5),
    Target("compile", "one source file", min, DEBIAN, 4),
]

# The decoded size of this input may be at most so many times its encoded size.
MEMORY_INPUT, MEMORY_LIMIT = "gpt_train_step", 9
