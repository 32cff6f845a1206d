"""Compiles mistaken field lists, and checks that each gives a short error that names it, and no other.

usage: mistakes.py COMPILER...
"""

import subprocess
import sys
import tempfile
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[2] / "include"
# For all that the compiler prints. Most of it is the way from `decode` to the struct.
MOST_CHARACTERS = 9000

HEADER = """
#include <string>
#include <vector>
#include <xlawire/codec/codec.hpp>
using namespace xlawire;
struct Undescribed { UnknownFields unknown_fields{}; };
"""

# The struct is reached through a wide one, whose own list must stay out of the error.
SOURCE = """
struct Point {{ {members} }};
XLAWIRE_MESSAGE(Point,
{fields});
struct Wide {{
  {wide_members}
  Repeated<Point> points{{}};
  UnknownFields unknown_fields{{}};
}};
XLAWIRE_MESSAGE(Wide,
  {wide_fields}
  XLAWIRE_FIELD(99, points, kHot));
bool round_trip(std::string& bytes) {{
  const auto wide = decode<Wide>(bytes);
  return wide && encode(*wide, bytes) && *wide == Wide{{}};
}}
"""

UNKNOWN = " UnknownFields unknown_fields{};"
ONEOF = 'Oneof<Case<"left", int>, Case<"right", String>> side{};' + UNKNOWN
TWO = "int first{}; int second{};" + UNKNOWN
BOTH = ["1, first", "2, second"]


def second(declaration):
    return f"String first{{}}; {declaration};{UNKNOWN}"


# The members, the list, words of the error, and the name that must stand with it.
MISTAKES = [
    (TWO, ["1, first", "1, second"], "number is used twice", "Point::second"),
    (TWO, ["2, first", "1, second"], "order of their numbers", "Point::second"),
    (TWO, ["0, first", "1, second"], "from 1 to 536870911", "Point::first"),
    (TWO, [*BOTH, "3, second"], "listed twice", "Point::second"),
    (TWO, ["2, second"], "member before this one is missing", "Point::second"),
    (second("int last{}"), ["1, first"], "is missing", "Point::unknown_fields"),
    (second("bool a{}, hidden{}; Optional<String> b{}"), ["1, first", "2, a", "3, b"],
     "member before this one is missing", "Point::b"),
    (TWO, ["1, first", "2, secnod"], "secnod", "Point"),
    (ONEOF, ["1, side, left"], "case of this oneof is missing", "Point::side"),
    (ONEOF, ["1, side, right"], "case of this oneof is missing", "Point::side"),
    (ONEOF, ["1, side, left", "2, side, rihgt"], "case of this name", "rihgt"),
    (ONEOF, ["1, side"], "XLAWIRE_CASE", "Point::side"),
    (second("float second{}"), ["1, first", "2, second, kZigzag"], "kZigzag needs", "Point::second"),
    (second("int second{}"), ["1, first, kFixed", "2, second"], "kFixed needs", "Point::first"),
    (second("int second = 7"), BOTH, "defaults are zero", "Point::second"),
    (second('String second = "text"'), BOTH, "defaults are zero", "Point"),
    (second("std::string second{}"), BOTH, "no protobuf type", "Point::second"),
    (second("std::vector<int> second{}"), BOTH, "no protobuf type", "Point::second"),
    (second("short second{}"), BOTH, "no protobuf type", "Point::second"),
    (second("Box<Undescribed> second{}"), BOTH, "XLAWIRE_MESSAGE", "Point::second"),
    (second("Map<int, Undescribed> second{}"), BOTH, "XLAWIRE_MESSAGE", "Point::second"),
    (second("Map<float, int> second{}"), BOTH, "key must be", "Point::second"),
    (second("Box<int> second{}"), BOTH, "goes in a Box", "Point::second"),
    (second("Box<Repeated<int>> second{}"), BOTH, "goes in a Box", "Point::second"),
    (second("Map<int, Box<Point>> second{}"), BOTH, "no protobuf type", "Point::second"),
    (second("Repeated<Point> second{}"), BOTH, "SelfAssignment<T> self_assignment", "Point"),
    (second("Map<int, Point> second{}"), BOTH, "SelfAssignment<T> self_assignment", "Point"),
    ("[[no_unique_address]] SelfAssignment<Point> guard{};" + TWO, ["2, second"],
     "member before this one is missing", "Point::second"),
    ("int first{}, second{};", BOTH, "unknown_fields", "Point"),
    ("int first{}, second{}; Bytes unknown_fields{};", BOTH, "UnknownFields", "Point"),
    (UNKNOWN + "int first{}, second{};", BOTH, "last member", "Point"),
]  # fmt: skip

# Containers outside any list, whose elements would be copied or moved as something else.
STRAYS = [
    "void use(Repeated<std::string>& texts) { texts.emplace_back(); }",
    "auto use(const Repeated<Undescribed>& structs) { return structs; }",
    "auto use(const Map<int, std::string>& texts) { return texts; }",
]


# References into temporaries, which only Clang can warn of.
DANGLING = [
    "const auto& name = decode<Note>(bytes)->name;",
    "const auto& name = decode<Note>(bytes).value().name;",
    "std::string_view name = make().name;",
    "const char* name = make().name.c_str();",
    "const int& first = make().numbers[0];",
    "const auto& value = make().named.at(1);",
    "const Undescribed& inner = *make().inner;",
]
BORROWER = """
struct Note {{
  String name{{}}; Repeated<int> numbers{{}}; Map<int, int> named{{}};
  UnknownFields unknown_fields{{}};
}};
XLAWIRE_MESSAGE(Note, XLAWIRE_FIELD(1, name), XLAWIRE_FIELD(2, numbers), XLAWIRE_FIELD(3, named));
struct Made : Note {{ Box<Undescribed> inner; }};
Made make();
void use(const std::string& bytes) {{ {} }}
"""


def source(members, fields):
    macro = "XLAWIRE_CASE" if members == ONEOF and fields[0].count(",") == 2 else "XLAWIRE_FIELD"
    numbers = range(1, 31)
    return SOURCE.format(
        members=members,
        fields=",\n".join(f"{macro}({field})" for field in fields),
        wide_members="\n".join(f"int member{n}{{}};" for n in numbers),
        wide_fields="\n".join(f"XLAWIRE_FIELD({n}, member{n})," for n in numbers),
    )


def faults_of(output, words, name):
    lines = output.splitlines()
    errors = [index for index, line in enumerate(lines) if " error: " in line]
    if not errors or any(words not in lines[index] for index in errors):
        yield f"no error, or one that lacks '{words}'"
    # GCC names it in the first line, Clang in the error or in the note after it.
    if errors and name not in lines[0] + "".join(lines[errors[0] : errors[0] + 4]):
        yield f"the error lacks '{name}'"
    if len(output) > MOST_CHARACTERS:
        yield f"{len(output)} characters"


def check(compiler, folder):
    header = folder / "header.hpp"
    header.write_text(HEADER)
    command = [compiler, "-std=c++20", "-Wall", "-Wextra", f"-I{INCLUDE}"]
    subprocess.run([*command, header, "-o", f"{header}.gch"], check=True)
    command += ["-include", header, "-fsyntax-only", "-xc++", "-"]
    subprocess.run(command, input=source(TWO, BOTH), text=True, check=True)

    failures = longest = 0
    for members, fields, words, name in MISTAKES:
        run = subprocess.run(command, input=source(members, fields), text=True, capture_output=True)
        output = run.stderr.replace(str(INCLUDE), "")
        longest = max(longest, len(output))
        if faults := ", ".join(faults_of(output, words, name)):
            print(f"FAILED: {compiler}: {members} {fields}: {faults}\n{output[:2500]}\n")
            failures += 1
    for stray in STRAYS:
        run = subprocess.run(command, input=stray, text=True, capture_output=True)
        if "a container holds only" not in run.stderr:
            print(f"FAILED: {compiler}: {stray}\n{run.stderr[:2500]}\n")
            failures += 1
    if "clang" in compiler:
        run = subprocess.run(
            command, input=BORROWER.format("\n".join(f"{{ {line} }}" for line in DANGLING)),
            text=True, capture_output=True,
        )
        if run.stderr.count("[-Wdangling") != len(DANGLING):
            print(f"FAILED: {compiler}: not one warning for each dangling line\n{run.stderr}\n")
            failures += 1
    print(f"{compiler}: {len(MISTAKES + STRAYS)} mistakes, {failures} failed, at most {longest} characters")
    return failures == 0


def main(*compilers):
    with tempfile.TemporaryDirectory() as folder:
        passed = [check(compiler, Path(folder)) for compiler in compilers]
    sys.exit(not (passed and all(passed)))


if __name__ == "__main__":
    main(*sys.argv[1:])
