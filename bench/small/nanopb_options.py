#!/usr/bin/python3
"""Usage: nanopb_options.py SCHEMA OPTIONS

Tells nanopb to keep single numbers in their structs, and all else behind pointers. Nothing else
lets it hold recursive messages and arrays of any length.
"""

import sys
from pathlib import Path

from google.protobuf.descriptor_pb2 import FieldDescriptorProto as Field
from google.protobuf.descriptor_pb2 import FileDescriptorSet

DELIMITED = (Field.TYPE_STRING, Field.TYPE_BYTES, Field.TYPE_MESSAGE)


def options(scope, messages):
    for message in messages:
        name = f"{scope}.{message.name}"
        for field in message.field:
            if field.label == Field.LABEL_REPEATED or field.type in DELIMITED:
                yield f"{name}.{field.name} type:FT_POINTER\n"
        yield from options(name, message.nested_type)


(file,) = FileDescriptorSet.FromString(Path(sys.argv[1]).read_bytes()).file
Path(sys.argv[2]).write_text("".join(options(file.package, file.message_type)))
