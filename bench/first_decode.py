"""Times the first decode of fresh processes, and prints the results as Google Benchmark's JSON.

Such a decode is mostly page faults, whose cost depends on what the system has just been doing. So
each process starts on an idle machine, the codecs take turns, and the slow end counts too.
"""

import argparse
import json
import os
import pathlib
import re
import statistics
import subprocess
import time

from results import GRAPH_TYPES

SUMMARIES = {"first_decode": statistics.median, "first_decode_slow": lambda times: sorted(times)[-2]}


def graphs(folders, pattern):
    """Those over 1 MB, or else the largest."""
    found = {
        path.name: path
        for folder in folders
        for path in folder.glob("*.*.pb")
        if path.suffixes[-2][1:] in GRAPH_TYPES and re.fullmatch(pattern, path.name.split(".")[0])
    }
    by_size = sorted(found.values(), key=lambda path: path.stat().st_size)
    return [path for path in by_size if path.stat().st_size > 1e6] or by_size[-1:]


def microseconds(program, codec, path):
    command = [program, "--once", "decode", codec, path.suffixes[-2][1:]]
    environment = {**os.environ, "XLAWIRE_BENCH_INPUT": str(path)}
    return 1e6 * float(subprocess.check_output(command, env=environment))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("peer")
    parser.add_argument("folders", nargs="+", type=pathlib.Path)
    parser.add_argument("--file", default=".*", help="a pattern for the inputs' names")
    parser.add_argument("--processes", type=int, default=15)
    parser.add_argument("--idle", type=float, default=3, help="seconds before each process")
    arguments = parser.parse_intermixed_args()

    runs = []
    for path in graphs(arguments.folders, arguments.file):
        times = {"xlawire": [], arguments.peer: []}
        for _ in range(arguments.processes):
            for codec, taken in times.items():
                time.sleep(arguments.idle)
                taken.append(microseconds(arguments.program, codec, path))
        runs += [
            {
                "name": f"{work}/{path.stem}/{codec}",
                "cpu_time": summary(taken),
                "input_bytes": path.stat().st_size,
                "all_times": taken,
            }
            for work, summary in SUMMARIES.items()
            for codec, taken in times.items()
        ]
    print(json.dumps({"benchmarks": runs}))


if __name__ == "__main__":
    main()
