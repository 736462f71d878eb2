"""The input, its chunks, and an output that is replaced only on success."""

from __future__ import annotations

import errno
import os
import re
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO, Self

from pyopt.inputs import Bytecode, source_in
from pyopt.ir.diagnostics import Diagnostic, emit
from pyopt.ir.source import Source
from pyopt.ir.strings import to_bytes
from pyopt.syntax.reader.other_files import SAVED_MODEL

Pieces = Iterable[str | bytes | memoryview]
"""Output, as text or as binary data."""
LOG_ADVICE = (
    "list them with --list-dumps, pick one with --dump=N or --dump=PASS, see what changed with --diff, "
    "or run them with --check-passes"
)


class FileError(Exception):
    """The message is complete."""


def read_input(path: str) -> Source:
    try:
        return source_in(0, "<stdin>") if path == "-" else source_in(path, path)
    except OSError as error:
        is_model = os.path.isfile(os.path.join(path, "saved_model.pb"))
        cause = SAVED_MODEL if is_model else f"if it holds a compiler's dumps, {LOG_ADVICE}"
        advice = f"\n{path}: note: {cause}" if error.errno == errno.EISDIR else ""
        raise FileError(f"cannot open input file '{path}': {error.strerror}{advice}") from None


def split(whole: Source, marker: str | None) -> Iterator[Source]:
    if marker is None or isinstance(whole, Bytecode):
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
    """A regular file is written under another name, and renamed at `commit`. A device or pipe is written directly.

    It is open inside a `with` block, which removes whatever was not committed, however it is left.
    """

    def __init__(self, path: str) -> None:
        self.path = path
        self._scratch: str | None = None

    def __enter__(self) -> Self:
        try:
            with self._errors("open"):
                self._file = self._open()
        except BaseException:
            self._remove_scratch()
            raise
        return self

    def __exit__(self, *problem: object) -> None:
        self._remove_scratch()
        with suppress(OSError):
            self._file.close()

    def _remove_scratch(self) -> None:
        if self._scratch:
            with suppress(OSError):
                os.unlink(self._scratch)

    def _open(self) -> BinaryIO:
        if self.path == "-":
            return open(1, "wb", closefd=False)
        exists = os.path.exists(self.path)
        names_folder = os.path.basename(self.path) in ("", ".", "..")  # Opening it gives the system's reason.
        if names_folder or (exists and not os.path.isfile(self.path)) or self.path.startswith(("/dev/fd/", "/dev/std")):
            return open(self.path, "ab")
        if exists and not os.access(self.path, os.W_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
        self._target = os.path.realpath(self.path)
        self._scratch = os.path.join(os.path.dirname(self._target), f".pyopt-{os.urandom(6).hex()}")
        file = open(self._scratch, "xb")  # noqa: SIM115
        if exists:
            os.chmod(self._scratch, stat.S_IMODE(os.stat(self._target).st_mode))
        return file

    @contextmanager
    def _errors(self, verb: str) -> Iterator[None]:
        try:
            yield
        except BrokenPipeError:
            raise
        except OSError as error:
            raise FileError(f"cannot {verb} output file '{self.path}': {error.strerror}") from None

    @property
    def is_terminal(self) -> bool:
        return self._file.isatty()

    def write(self, pieces: Pieces) -> None:
        with self._errors("write"):
            self._file.writelines(to_bytes(piece) if isinstance(piece, str) else piece for piece in pieces)
            self._file.flush()

    def commit(self) -> None:
        with self._errors("write"):
            self._file.close()
            if self._scratch:
                os.replace(self._scratch, self._target)
