"""Reads an input of either kind. Its first bytes tell bytecode from text, and only that kind's reader is loaded."""

from __future__ import annotations

import codecs
import errno
import os
import stat
from collections.abc import Collection
from itertools import chain, count, takewhile
from typing import TYPE_CHECKING, Any

from pyopt.ir.diagnostics import Diagnostic, ParseError
from pyopt.ir.operations import Operation
from pyopt.ir.source import Source
from pyopt.ir.strings import from_bytes
from pyopt.syntax.reader.files import read
from pyopt.syntax.reader.other_files import explain

if TYPE_CHECKING:
    from mmap import mmap

MAGIC = b"ML\xefR"
_WRAPPED = (
    "this is what jax.export's `Exported.serialize()` gives, which wraps the program; "
    "save `exported.mlir_module_serialized`, or `jax.export.deserialize(bytearray(data)).mlir_module_serialized`"
)


class Bytecode(Source):
    """A bytecode file. It has no text."""

    def __init__(self, data: bytes | mmap, name: str) -> None:
        super().__init__("", name)
        self.data = data


def source_in(path: str | os.PathLike[str] | int, name: str) -> Source:
    """A copy of a file. A map of it would change with it, or give a signal if it were cut short.

    It is opened without a buffer, since to join what that holds to the rest would copy all the weights.
    """
    with open(path, "rb", buffering=0, closefd=not isinstance(path, int)) as file:
        before = os.fstat(file.fileno())
        start = file.read(len(MAGIC))
        if len(start) == len(MAGIC) and start != MAGIC and b"\0" not in start:
            source = Source(_text_in(start, file.fileno()), name)
        elif file.seekable():
            file.seek(-len(start), os.SEEK_CUR)
            source = source_of(file.read(), name)
        else:
            source = source_of(start + file.read(), name)
        after = os.fstat(file.fileno())
    if stat.S_ISREG(before.st_mode) and (before.st_size, before.st_mtime_ns) != (after.st_size, after.st_mtime_ns):
        raise OSError(errno.EBUSY, "it changed while it was read", name)
    return source


def _text_in(start: bytes, file: int) -> str:
    """In pieces, since to hold the bytes beside the text takes twice the memory and time.

    `+=` grows it in place, and the pieces get longer in case it cannot. They do so in rare steps, since `malloc`
    maps fresh pages for each that is the longest so far.
    """
    text = ""
    with open(file, "rb", closefd=False) as rest:
        pieces = chain([start], takewhile(bool, (rest.read(2**16 << n // 256) for n in count())))
        for piece in codecs.iterdecode(pieces, "utf-8", "surrogateescape"):
            text += piece
    return text


def source_of(data: str | bytes | mmap, name: str) -> Source:
    if isinstance(data, str):
        return Source(data, name)
    if data[:4] == MAGIC:
        return Bytecode(data, name)
    # A FlatBuffer starts with a small offset.
    if data[2:4] == b"\0\0" and data.find(MAGIC, 0) > 0 and data.find(b"StableHLO_v", 0) > 0:
        raise ParseError(Diagnostic("error", _WRAPPED, source=Source("", name)))
    return Source(from_bytes(memoryview(data)), name)


def _read_text(source: Source, **options: Any) -> Operation:
    try:
        return read(source, **options)
    except ParseError as error:
        explain(error.diagnostic)
        raise


def read_source(source: Source, **options: Any) -> Operation:
    """`options` are those of `pyopt.syntax.reader.files.read`."""
    if not isinstance(source, Bytecode):
        return _read_text(source, **options)
    from pyopt.bytecode.reader import read_bytecode

    return read_bytecode(memoryview(source.data), source, **options)


def parse(
    text: str | bytes | mmap, name: str = "<string>", *, verify: bool = True, carry_dialects: Collection[str] = ()
) -> Operation:
    """Read and verify MLIR text or bytecode, and return its module. `name` is the file name for locations.

    The weights of bytecode stay where they are, so a read-only `mmap` serves for a model that is larger than memory.
    """
    if isinstance(text, bytearray | memoryview) or not (isinstance(text, str) or memoryview(text).readonly):
        text = bytes(text)  # Constants must never change.
    return read_source(source_of(text, name), verify=verify, carry_dialects=carry_dialects)


def parse_file(path: str | os.PathLike[str], *, verify: bool = True, carry_dialects: Collection[str] = ()) -> Operation:
    """The file may be overwritten while its IR is in use."""
    return read_source(source_in(path, os.fspath(path)), verify=verify, carry_dialects=carry_dialects)
