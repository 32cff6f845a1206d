"""Times the compiler on xlawire and on generated code, and prints Google Benchmark's JSON.

usage: compile_time.py include|compile COMPILER INCLUDE_FOLDER GENERATED_FOLDER
"""

import json
import os
import resource
import subprocess
import sys

ROUND_TRIP = """
#include <xlawire/xlawire.hpp>
bool round_trip(std::string_view in, std::string& out) {
  auto snapshot = xlawire::decode<xlawire::HloSnapshot>(in);
  return snapshot && xlawire::encode(*snapshot, out);
}
"""

# For each work: the repetitions, our source and the peer's.
PROBES = {
    "include": (3, "#include <xlawire/xlawire.hpp>", "#include <xla_reference.pb.h>"),
    "compile": (1, ROUND_TRIP, "#include <xla_reference.pb.cc>"),
}


def cpu_seconds(command, source):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, input=source, text=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main(work, compiler, *folders):
    command = [compiler, "-std=c++20", "-O2", "-DNDEBUG", "-c", "-xc++", "-", "-o", os.devnull]
    command += [f"-I{folder}" for folder in folders]
    repetitions, *sources = PROBES[work]
    runs = [
        {"name": f"{work}/one_file.cpp/{codec}", "cpu_time": 1e6 * cpu_seconds(command, source)}
        for _ in range(repetitions)
        for codec, source in zip(["xlawire", "libprotobuf-debian"], sources)
    ]
    json.dump({"benchmarks": runs}, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
