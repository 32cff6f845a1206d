"""Reads Google Benchmark's JSON into ratios, each from the times of a single process."""

import collections
import dataclasses
import json
import math

GRAPH_TYPES = {"HloModuleProto", "HloProto", "ExecuteGraphRequest"}
MADE_HERE = {"distinct_parts", "shuffled_fields", "held_out", "held_out_optimized"}

# Which codecs a comparison takes the best of.
BEST = ("libprotobuf", "upb")
DEBIAN = ("libprotobuf-debian",)
UPB = ("upb",)
MEMCPY = ("memcpy",)


@dataclasses.dataclass(order=True)
class Comparison:
    ratio: float  # The peer's cost over ours, so more is better.
    peer: str
    ours: float
    theirs: float


@dataclasses.dataclass
class Case:
    """One work on one input. Costs are microseconds, or bytes for memory."""

    work: str
    name: str
    type: str
    size: float
    costs: dict = dataclasses.field(default_factory=lambda: collections.defaultdict(dict))

    @property
    def is_graph(self):
        """Whether it is one of the corpus's graphs, over which means are taken."""
        return self.type in GRAPH_TYPES and self.name not in MADE_HERE

    def against(self, peers):
        """The comparison that is worst for xlawire, or None if none of the peers ran."""
        comparisons = (
            Comparison(cost / costs["xlawire"], codec, costs["xlawire"], cost)
            for costs in self.costs.values()
            for codec, cost in costs.items()
            if codec.startswith(peers)
        )
        return min(comparisons, default=None)


def cost_of(run):
    if "heap_bytes" in run:
        return run["heap_bytes"]
    return run["real_time" if run["name"].endswith("/manual_time") else "cpu_time"]


def load(paths):
    """The cases in order of name, with the best of each codec's repetitions in each process."""
    cases = {}
    for path in paths:
        for run in json.loads(path.read_text())["benchmarks"]:
            if run.get("run_type") == "aggregate":
                continue
            work, name, codec = run["name"].split("/")[:3]
            new = Case(work, *name.rsplit(".", 1), run.get("input_bytes", 0))
            costs = cases.setdefault((work, name), new).costs[path]
            costs[codec] = min(costs.get(codec, math.inf), cost_of(run))
    return [cases[key] for key in sorted(cases)]


def ratios(cases, peers):
    return [found.ratio for case in cases if (found := case.against(peers))]
