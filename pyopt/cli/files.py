"""The input, its chunks, and an output that is replaced only on success."""

from __future__ import annotations

import errno
import os
import re
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from pyopt.ir.diagnostics import Diagnostic, emit
from pyopt.ir.source import Source
from pyopt.ir.strings import from_bytes, to_bytes


class FileError(Exception):
    """The message is complete."""


def read_input(path: str) -> Source:
    try:
        with open(0 if path == "-" else path, "rb") as file:
            return Source(from_bytes(file.read()), "<stdin>" if path == "-" else path)
    except OSError as error:
        raise FileError(f"cannot open input file '{path}': {error.strerror}") from None


def split(whole: Source, marker: str | None) -> Iterator[Source]:
    if marker is None:
        yield whole
        return
    near = re.escape(marker[:-2]) + f"(?!{re.escape(marker[-2:])})"
    for match in re.finditer(near, whole.text) if len(marker) > 3 else ():
        emit(Diagnostic("warning", "near miss with file split marker", source=whole, offset=match.start()))
    line = 1
    for text in whole.text.split(marker):
        yield Source(text, whole.name, line)
        line += text.count("\n")


class Output:
    """A regular file is written under another name, and renamed at `commit`. A device or pipe is written directly."""

    def __init__(self, path: str) -> None:
        self.path = path
        self._scratch: str | None = None
        with self._errors("open"):
            self._file = self._open()

    def _open(self) -> BinaryIO:
        if self.path == "-":
            return open(1, "wb", closefd=False)
        exists = os.path.exists(self.path)
        if (exists and not os.path.isfile(self.path)) or self.path.startswith(("/dev/fd/", "/dev/std")):
            return open(self.path, "ab")
        if exists and not os.access(self.path, os.W_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
        self._target = os.path.realpath(self.path)
        scratch = os.path.join(os.path.dirname(self._target), f".pyopt-{os.urandom(6).hex()}")
        file = open(scratch, "xb")  # noqa: SIM115
        self._scratch = scratch
        if exists:
            os.chmod(scratch, stat.S_IMODE(os.stat(self._target).st_mode))
        return file

    @contextmanager
    def _errors(self, verb: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise FileError(f"cannot {verb} output file '{self.path}': {error.strerror}") from None

    def write(self, texts: Iterable[str]) -> None:
        with self._errors("write"):
            self._file.writelines(map(to_bytes, texts))
            self._file.flush()

    def commit(self) -> None:
        with self._errors("write"):
            self._file.close()
            if self._scratch:
                os.replace(self._scratch, self._target)

    def discard(self) -> None:
        """Clean up, after `commit` or in place of it."""
        with suppress(OSError):
            self._file.close()
        if self._scratch:
            with suppress(OSError):
                os.unlink(self._scratch)
