"""Writes XLA's schema, as the installed jaxlib embeds it, to standard output as a FileDescriptorSet.

Generated protobuf code holds each .proto file as an encoded FileDescriptorProto, which starts with
the file's name, goes on in the order of field numbers, and is ended by a zero byte.
"""

import mmap
import re
import sys
from pathlib import Path

import jaxlib

START = re.compile(rb"\n([\x08-\x7f])((?:xla|tsl|google)/[\w/]+\.proto)\x12")


def read_varint(data, at):
    value = shift = 0
    while data[at] & 0x80:
        value, shift, at = value | (data[at] & 0x7F) << shift, shift + 7, at + 1
    return value | data[at] << shift, at + 1


def varint(value):
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + varint(value >> 7)


def end_of_message(data, at):
    number = 1
    while data[at] >> 3 >= number and data[at] < 0x80 and data[at] & 7 in (0, 2):
        number, has_length = data[at] >> 3, data[at] & 7 == 2
        value, at = read_varint(data, at + 1)
        at += value if has_length else 0
    return at


def descriptor_set():
    files = {}
    with (Path(jaxlib.__file__).parent / "libjax_common.so").open("rb") as library:
        data = mmap.mmap(library.fileno(), 0, access=mmap.ACCESS_READ)
    for match in START.finditer(data):
        if match[1][0] == len(match[2]):
            files[match[2]] = data[match.start() : end_of_message(data, match.start())]
    return b"".join(b"\n" + varint(len(file)) + file for file in files.values())


if __name__ == "__main__":
    sys.stdout.buffer.write(descriptor_set())
