"""GDB printers for xlawire. Load them with `source xlawire_printers.py`.

They only read memory, so they work on core files too. storage/node.hpp and storage/handle.hpp
define the layout that they rely on.
"""

import re

import gdb
import gdb.printing

HANDLE_FLAGS = 7
HEADER_BYTES = 8
SIZE_SHIFT = 26


def value_at(address, kind):
    return gdb.Value(address).cast(kind.pointer()).dereference()


def argument(value, index=0):
    return value.type.strip_typedefs().template_argument(index)


def bits_of(container):
    return int(container["handle_"]["bits_"])


def data_of(container):
    return bits_of(container) & ~HANDLE_FLAGS


def size_of(container):
    data = data_of(container)
    word = gdb.lookup_type("unsigned long long")
    return data and int(value_at(data - HEADER_BYTES, word)) >> SIZE_SHIFT


def elements_of(repeated):
    kind, data = argument(repeated), data_of(repeated)
    return (value_at(data + index * kind.sizeof, kind) for index in range(size_of(repeated)))


class Printer:
    def __init__(self, value):
        self._value = value

    def is_set(self):
        return size_of(self._value) != 0


class String(Printer):
    def display_hint(self):
        return "string"

    def to_string(self):
        if not self.is_set():
            return ""
        # GDB shows as escapes what does not fit the encoding.
        encoding = "utf-8" if argument(self._value) else "ascii"
        characters = gdb.Value(data_of(self._value)).cast(gdb.lookup_type("char").pointer())
        return characters.lazy_string(encoding, size_of(self._value))


class UnknownFields(String):
    def __init__(self, value):
        super().__init__(value["bytes_"])


class Repeated(Printer):
    def display_hint(self):
        return "array"

    def to_string(self):
        return f"Repeated of {size_of(self._value)}"

    def children(self):
        return ((f"[{index}]", item) for index, item in enumerate(elements_of(self._value)))


class Map(Printer):
    def __init__(self, value):
        super().__init__(value["slots_"])
        self._key, self._mapped = argument(value, 0), argument(value, 1)

    def display_hint(self):
        return "map"

    def to_string(self):
        return f"Map of {size_of(self._value)}"

    def children(self):
        # A program that never touches an entry has no type for it.
        offset = max(self._key.sizeof, self._mapped.alignof)
        for index, slot in enumerate(elements_of(self._value)):
            entry = int(slot.address.cast(gdb.lookup_type("void").pointer().pointer()).dereference())
            entry &= ~HANDLE_FLAGS
            yield f"[{index}].key", value_at(entry, self._key)
            yield f"[{index}].value", value_at(entry + offset, self._mapped)


class Optional(Printer):
    def is_set(self):
        return bool(self._value["present_"])

    def to_string(self):
        return self._value["value_"] if self.is_set() else "absent"


class Message(Printer):
    """Leaves out the fields that are unset: an instruction uses about 8 of its 89."""

    def to_string(self):
        return None if next(self.children(), None) else "{}"

    def children(self):
        for field in self._value.type.strip_typedefs().fields():
            if re.match(r"xlawire::(\w+::)?SelfAssignment<", field.type.strip_typedefs().tag or ""):
                continue
            member = self._value[field]
            printer = find_printer(member)
            if printer.is_set() if printer else str(member) == "-0" or member != 0:
                yield field.name, member


class Box(Message):
    def is_set(self):
        return bits_of(self._value) != 0

    def to_string(self):
        return super().to_string() if self.is_set() else "absent"

    def children(self):
        if data := data_of(self._value):
            yield from Message(value_at(data, argument(self._value))).children()


class Oneof(Printer):
    def is_set(self):
        return self._value["index_"] != 0

    def to_string(self):
        return None if self.is_set() else "absent"

    def children(self):
        if not self.is_set():
            return
        case = self._value.type.strip_typedefs().fields()[int(self._value["index_"]) - 1].type
        name = re.search(r'"(\w+)', case.name)[1]
        yield name, value_at(int(self._value["payload_"].address), case.template_argument(1))


class Result(Printer):
    def children(self):
        name = "value" if self._value["has_value_"] else "error"
        yield name, self._value[f"{name}_"]


class Error(Printer):
    def children(self):
        return ((name, self._value[name]) for name in ["code", "path", "offset"])


class FieldPath(Printer):
    def to_string(self):
        root = self._value["root"]
        names = [root.string()] if root else []
        steps = self._value["steps_"]
        steps = steps.address.cast(argument(steps).pointer())
        for step in (steps[index] for index in range(int(self._value["size_"]))):
            name = step["name"].string() if step["name"] else str(step["number"])
            names.append(name if step["index"] == 0xFFFFFFFF else f"{name}[{step['index']}]")
        return ".".join(names) + (" (shortened)" if self._value["shortened_"] else "")


PRINTERS = {"BasicString": String} | {
    printer.__name__: printer
    for printer in [UnknownFields, Repeated, Map, Optional, Box, Oneof, Result, Error, FieldPath]
}


def printer_of_type(kind):
    match = re.fullmatch(r"xlawire::(?:\w+::)?(\w+)(?:<.*>)?", kind.strip_typedefs().tag or "")
    return match and PRINTERS.get(match[1])


def find_printer(value):
    if value.type.code in (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF):
        value = value.referenced_value()
    kind = value.type.strip_typedefs()
    if kind.code != gdb.TYPE_CODE_STRUCT:
        return None
    if printer := printer_of_type(kind):
        return printer(value)
    fields = kind.fields()
    is_message = fields and printer_of_type(fields[-1].type) is UnknownFields
    return Message(value) if is_message else None


class Printers(gdb.printing.PrettyPrinter):
    def __call__(self, value):
        return find_printer(value)


gdb.printing.register_pretty_printer(None, Printers("xlawire"), replace=True)
