"""Times the HLO layer and the command against jaxlib's warm calls, and prints the ratios as Markdown.

usage: compare.py BENCH_HLO XLAWIRE FILE...
"""

import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from jaxlib import _hlo

ROUNDS = 5
MEMORY_CAP = 8 << 30
# A process takes longer to start than XLA takes for a smaller module.
LARGE = 1 << 20
PATH_TO_MODULE = {
    "HloModuleProto": [],
    "HloProto": ["--field", "hlo_module"],
    "ExecuteGraphRequest": ["--field", "computation"],
}
TARGETS = {"Load": 10, "Bytes to text": 10, "Text to bytes": 8, "`print --hlo`": 3, "`convert`": 3}

load = _hlo.HloModule.from_serialized_hlo_module_proto


def median_ms(work):
    def once():
        start = time.perf_counter()
        work()
        return 1000 * (time.perf_counter() - start)

    work()
    return statistics.median(once() for _ in range(ROUNDS))


def run(*command, output=subprocess.DEVNULL):
    return subprocess.run(command, stdout=output, check=True).stdout


def library_times(bench, *files):
    options = [f"--benchmark_repetitions={ROUNDS}", "--benchmark_min_time=0.02"]
    report = run(bench, "--benchmark_format=json", *options, *files, output=subprocess.PIPE)
    rows = json.loads(report)["benchmarks"]
    return [row["real_time"] for row in rows if row.get("aggregate_name") == "median"]


def measure(bench, tool, source, folder):
    """Pairs of our time and XLA's, in the order of TARGETS. None where there is nothing to compare."""
    binary, hlo = folder / "module.pb", folder / "module.hlo"
    # Ids without gaps are XLA's best case, and it cannot load some modules with their own.
    run(tool, "convert", source, "--renumber", "-o", binary, *PATH_TO_MODULE[kind_of(source)])
    data = binary.read_bytes()
    options = _hlo.HloPrintOptions()
    options.print_large_constants = True
    text = load(data).to_string(options)
    hlo.write_text(text)

    theirs = [median_ms(lambda: load(data)), median_ms(lambda: load(data).to_string()), None]
    if "API_VERSION_UNSPECIFIED" not in text:  # XLA cannot parse that.
        theirs[2] = median_ms(lambda: _hlo.hlo_module_from_text(text).as_serialized_hlo_module_proto())
    ours = library_times(bench, binary, hlo)
    ours.append(median_ms(lambda: run(tool, "print", binary, "--hlo")))
    ours.append(median_ms(lambda: run(tool, "convert", hlo, "--field", "hlo_module", "-o", "-")))
    theirs += theirs[1:] if len(data) >= LARGE else [None, None]
    return len(data), [their and (our, their) for our, their in zip(ours, theirs, strict=True)]


def kind_of(path):
    return path.suffixes[-2][1:] if len(path.suffixes) > 1 else ""


def main(bench, tool, *files):
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    sources = {path.name: path for path in map(Path, files) if kind_of(path) in PATH_TO_MODULE}
    print("| Module | KB |", " | ".join(TARGETS), "|\n|---|--:|" + "--:|" * len(TARGETS))
    columns = [[] for _ in TARGETS]
    for name, source in sorted(sources.items()):
        with tempfile.TemporaryDirectory() as folder:
            size, pairs = measure(bench, tool, source, Path(folder))
        cells = [f"{pair[1] / pair[0]:.1f} ({pair[0]:.3g} ms)" if pair else "" for pair in pairs]
        print(f"| `{name.split('.')[0]}` | {size / 1000:.0f} |", " | ".join(cells), "|", flush=True)
        for column, pair in zip(columns, pairs):
            column += [pair[1] / pair[0]] if pair else []
    means = [f"{statistics.geometric_mean(column):.1f}" if column else "" for column in columns]
    print("| Geometric mean | |", " | ".join(means), "|")
    print("| Target | |", " | ".join(map(str, TARGETS.values())), "|")


main(*sys.argv[1:])
