"""Asks jaxlib about modules in a child process, since XLA aborts on some and takes all memory on others."""

import multiprocessing
import os
import resource
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from jaxlib import _hlo

MEMORY_CAP = 4 << 30


class Refused(Exception):
    pass


def _start_child():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)


def _answer(module, wants_text, large_constants):
    try:
        if isinstance(module, str):
            loaded = _hlo.hlo_module_from_text(module)
        else:
            loaded = _hlo.HloModule.from_serialized_hlo_module_proto(module)
    except Exception as error:
        raise Refused(str(error)) from None
    if not wants_text:
        return loaded.as_serialized_hlo_module_proto()
    if not large_constants:
        return loaded.to_string()
    options = _hlo.HloPrintOptions()
    options.print_large_constants = True
    return loaded.to_string(options)


_child = None


def _ask(*question):
    global _child
    _child = _child or ProcessPoolExecutor(1, multiprocessing.get_context("forkserver"), _start_child)
    try:
        return _child.submit(_answer, *question).result()
    except BrokenProcessPool:
        _child = None
        raise Refused("XLA aborted") from None


def text_of(module, large_constants=False):
    """Both take HLO text as a `str`, or an encoded HloModuleProto. They raise `Refused`."""
    return _ask(module, True, large_constants)


def proto_of(module):
    return _ask(module, False, False)
