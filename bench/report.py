"""Prints the benchmarks' results as Markdown tables, and draws them as a chart."""

import argparse
import html
import pathlib
from statistics import geometric_mean as mean

from results import BEST, DEBIAN, MEMCPY, UPB, load, ratios
from targets import MEMORY_INPUT, MEMORY_LIMIT, MEMORY_WORKS, TARGETS

WORKS = {
    "decode": "Decode",
    "encode": "Encode",
    "encoded_len": "Encoded size",
    "first_decode": "First decode in a process, median",
    "first_decode_slow": "First decode in a process, second slowest",
    "edit": "Decode, edit, encode",
    "copy": "Copy",
    "merge": "Merge",
    "read": "Read every instruction",
    "build": "Build and encode",
    "resident": "Decoded memory, resident",
    "reserved": "Decoded memory, with address space that is reserved but untouched",
    "include": "Compile the include alone, against the .pb.h",
    "compile": "Compile a decode and an encode, against the .pb.cc",
}
PEERS = {BEST: "best peer", DEBIAN: "Debian's libprotobuf", UPB: "upb", MEMCPY: "memcpy"}


def print_table(title, header, rows):
    if rows:
        print(f"\n### {title}\n")
        for row in [header, ["---"] * len(header), *rows]:
            print("|", " | ".join(row), "|")


def times(ratio):
    return f"{ratio:.2f}x"


def cost(case, value):
    if case.work in MEMORY_WORKS:
        return f"{value / case.size:.1f}x input"
    units = [("s", 1e6), ("ms", 1e3), ("µs", 1)]
    unit, scale = next((each for each in units if value >= each[1]), ("ns", 1e-3))
    return f"{value / scale:.4g} {unit}"


def print_work(work, cases):
    cases = [case for case in cases if case.work == work]
    columns = [peers for peers in PEERS if ratios(cases, peers)]
    rows = []
    for case in cases:
        if best := case.against(BEST) or case.against(MEMCPY):
            found = [case.against(peers) for peers in columns]
            rows.append(
                [f"{case.name}.{case.type}"]
                + [cost(case, best.ours), f"{cost(case, best.theirs)}, {best.peer}"]
                + [times(each.ratio) if each else "" for each in found]
            )
    graphs = [case for case in cases if case.is_graph]
    if rows and len(graphs) > 1:
        means = [times(mean(found)) if (found := ratios(graphs, p)) else "" for p in columns]
        rows.append([f"**Geometric mean of {len(graphs)} graphs**", "", "", *means])
    header = ["Input", "xlawire", "Best peer", *(f"vs {PEERS[peers]}" for peers in columns)]
    print_table(WORKS[work], header, rows)


def print_targets(cases):
    def verdict(met):
        return "met" if met else "**missed**"

    rows = []
    for target in TARGETS:
        if (ratio := target.measure(cases)) is not None:
            inputs = f"{target.inputs}, {'mean' if target.summary is mean else 'worst'}"
            rows.append(
                [WORKS[target.work], inputs, PEERS[target.peers], times(target.ratio)]
                + [times(ratio), verdict(ratio >= target.ratio)]
            )
    for case in cases:
        if case.work in MEMORY_WORKS and case.name == MEMORY_INPUT and (best := case.against(BEST)):
            growth = best.ours / case.size
            rows.append(
                [WORKS[case.work], case.name, "its input", f"at most {MEMORY_LIMIT}x"]
                + [times(growth), verdict(growth <= MEMORY_LIMIT)]
            )
    print_table("Targets", ["Work", "Inputs", "Against", "Target", "Measured", ""], rows)
    if absent := len(TARGETS) + len(MEMORY_WORKS) - len(rows):
        print(f"\n{absent} targets were not measured: their work, input or peer did not run.")


def draw_chart(cases, path):
    """A bar for each input's decode and encode against the best peer, orange where we lose."""
    bars = {
        (case.work, case.name, case.type): best.ratio
        for case in cases
        if case.work in ("decode", "encode") and (best := case.against(BEST))
    }
    inputs = sorted({key[1:] for key in bars}, key=lambda key: -bars.get(("decode", *key), 0))
    left, panel, top, step = 300, 280, 56, 20
    width, height = left + 2 * panel, top + step * len(inputs) + 12
    scale = (panel - 60) / max(bars.values())

    def text(x, y, words, style=""):
        return f'<text x="{x:.0f}" y="{y}" {style}>{html.escape(words)}</text>'

    parts = [text(12, 20, "xlawire's speed over the best of libprotobuf and upb (dashed: equal)")]
    for row, (name, type_) in enumerate(inputs):
        parts.append(text(left - 8, top + row * step + 12, f"{name}.{type_}", 'text-anchor="end"'))
    for x, work in [(left, "decode"), (left + panel, "encode")]:
        parts.append(text(x, top - 10, WORKS[work], 'font-weight="bold"'))
        for row, key in enumerate(inputs):
            if ratio := bars.get((work, *key)):
                y, colour = top + row * step, "#6baed6" if ratio >= 1 else "#fd8d3c"
                size = f'width="{ratio * scale:.1f}" height="15"'
                parts.append(f'<rect x="{x}" y="{y}" {size} fill="{colour}"/>')
                parts.append(text(x + max(ratio, 1) * scale + 4, y + 12, times(ratio)))
        line = f"M{x + scale:.1f} {top}V{height - 12}"
        parts.append(f'<path d="{line}" stroke="#333" stroke-dasharray="3"/>')
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        'font-family="sans-serif" font-size="12">\n<rect width="100%" height="100%" fill="white"/>\n'
        + "\n".join(parts)
        + "\n</svg>\n"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", nargs="+", type=pathlib.Path, help="one JSON file per process")
    parser.add_argument("--chart", type=pathlib.Path, help="the SVG file to write")
    arguments = parser.parse_args()
    cases = load(arguments.results)
    print("Each ratio is the peer's cost over xlawire's in the same process, so more is better.")
    for work in WORKS:
        print_work(work, cases)
    print_targets(cases)
    if arguments.chart:
        draw_chart(cases, arguments.chart)


if __name__ == "__main__":
    main()
