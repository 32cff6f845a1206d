"""Compiles the C++ blocks of Markdown pages. docs/architecture.md gives the convention.

usage: snippets.py PAGE...
"""

import re
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
COMPILE = ["g++", "-std=c++20", "-fsyntax-only", "-Wall", "-Wno-unused", "-Werror", "-xc++", "-"]
BUILDS = {"hosted": [], "no-heap": ["-DXLAWIRE_NO_HEAP=", "-fno-exceptions", "-fno-rtti"]}
HEADERS = """algorithm array cassert cstdint cstdio filesystem fstream iostream map optional span
    sstream string string_view thread utility vector xlawire/xlawire.hpp""".split()
PRELUDE = """
struct Anything { Anything(const auto&...); };
inline Anything use(const auto&... values) { return {values...}; }
inline Anything report(const auto&... values) { return {values...}; }
extern std::string bytes;
"""
BLOCK = re.compile(
    r"^(?: *<!-- given:(?P<given>(?:(?!-->).)*)-->\s*?\n)?"
    r" *```(?:cpp|c\+\+)(?P<words>[^\n]*)\n(?P<code>.*?)^ *```",
    re.MULTILINE | re.DOTALL,
)
INCLUDE = re.compile(r"^ *#include.*", re.MULTILINE)


@dataclass
class Page:
    """What one page adds to the translation unit of one build."""

    globals: list = field(default_factory=list)
    declarations: list = field(default_factory=list)
    statements: list = field(default_factory=list)

    def add(self, place, given, code, is_declarations):
        self.globals += [f"{place}{line}" for line in INCLUDE.findall(code)]
        code = f"{place}{given}{place}{INCLUDE.sub('', code)}"
        if not is_declarations:
            self.statements.append(code)
        elif "_CODEC(" in code:  # These macros stand outside any namespace.
            self.globals.append(code)
        else:
            self.declarations.append(code)

    def source(self, number):
        body = "".join("{" + code for code in self.statements) + "}" * len(self.statements)
        return "\n".join(
            [*self.globals, f"namespace page{number} {{", *self.declarations]
            + [f"Anything statements() {{ {body} return 0; }} }}\n"]
        )


def is_excerpt(code, path):
    def stripped(text):
        return "\n" + "".join(f"{line.strip()}\n" for line in text.splitlines() if line.strip())

    rest = stripped(path.read_text())
    for piece in re.split(r"^ *// \.\.\.$", code, flags=re.MULTILINE):
        _, found, rest = rest.partition(stripped(piece))
        if not found:
            return False
        rest = "\n" + rest
    return True


def main(*paths):
    units = {build: [] for build in BUILDS}
    faults = []
    count = 0
    for number, path in enumerate(paths):
        text = Path(path).read_text()
        pages = {}
        for block in BLOCK.finditer(text):
            count += 1
            line = text.count("\n", 0, block.start("code")) + 1
            words = block["words"].split()
            if len(words) == 1 and words[0].startswith("from="):
                if not is_excerpt(block["code"], ROOT / words[0].removeprefix("from=")):
                    faults.append(f"{path}:{line}: not an excerpt {words[0]}")
            elif set(words) <= {"declarations", "no-heap"}:
                page = pages.setdefault("no-heap" if "no-heap" in words else "hosted", Page())
                place = f'\n#line {line} "{path}"\n'
                page.add(place, block["given"] or "", block["code"], "declarations" in words)
            else:
                faults.append(f"{path}:{line}: unknown kind of block: {' '.join(words)}")
        for build, page in pages.items():
            units[build].append(page.source(number))

    start = "".join(f"#include <{header}>\n" for header in HEADERS) + PRELUDE
    for build, sources in units.items():
        command = [*COMPILE, f"-I{ROOT / 'include'}", *BUILDS[build]]
        if sources and subprocess.run(command, input=start + "".join(sources), text=True).returncode:
            faults.append(f"the {build} blocks do not compile")
    if count == 0:
        faults.append("no C++ block found")
    if faults:
        sys.exit("\n".join(faults))
    print(f"{count} blocks of {len(paths)} pages are right")


if __name__ == "__main__":
    main(*sys.argv[1:])
