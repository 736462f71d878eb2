"""Errors, which are raised, and warnings and remarks, which go to whoever listens."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Literal, Self

from pyopt.ir.locations import UNKNOWN_LOCATION, FileLocation, Location, file_location
from pyopt.ir.source import Source

if TYPE_CHECKING:
    from pyopt.ir.operations import Operation

Severity = Literal["error", "warning", "note", "remark"]


class Diagnostic:
    """A message about a place: an op, or an offset into a source."""

    def __init__(
        self,
        severity: Severity,
        message: str,
        op: Operation | None = None,
        *,
        source: Source | None = None,
        offset: int = -1,
    ) -> None:
        self.severity = severity
        self.message = message
        self.op = op
        self.source = op.source if op else source
        self.position: FileLocation | None = None
        """The place in the input text. It differs from `location` when the op has a `loc(...)`."""
        if self.source is not None:
            self.position = self.source.op_location(op.offset) if op else self.source.location(offset)
        self.location: Location = op.location if op else self.position or UNKNOWN_LOCATION
        self.notes: list[Diagnostic] = []
        self.hint: str | None = None
        """What the user can do about it. It is shown as a last note, which no test has to expect."""

    def __str__(self) -> str:
        place = file_location(self.location) or self.position
        prefix = f"{place.file}:{place.line}:{place.column}" if place else "<unknown>:0"
        hints = [f"{prefix}: note: {self.hint}"] if self.hint else []
        return "\n".join([f"{prefix}: {self.severity}: {self.message}", *map(str, self.notes), *hints])


class PyoptError(Exception):
    """Something is wrong with the input, and `diagnostic` says what and where."""

    def __init__(self, problem: Diagnostic | str, op: Operation | None = None) -> None:
        self.diagnostic = Diagnostic("error", problem, op) if isinstance(problem, str) else problem
        super().__init__(self.diagnostic)

    @property
    def message(self) -> str:
        return self.diagnostic.message

    @property
    def location(self) -> Location:
        return self.diagnostic.location

    def advising(self, hint: str | None) -> Self:
        self.diagnostic.hint = hint
        return self

    def note(self, message: str, op: Operation | None = None) -> Self:
        """Add a note, at `op` or else at the place of the error."""
        note = Diagnostic("note", message, op)
        if op is None:
            error = self.diagnostic
            note.source, note.position, note.location = error.source, error.position, error.location
        self.diagnostic.notes.append(note)
        return self


class ParseError(PyoptError):
    """The text is not MLIR that pyopt can read."""


class VerifyError(PyoptError):
    """The IR breaks a rule."""


class PassError(PyoptError):
    """A pass or pipeline cannot go on."""


class PrintError(PyoptError):
    """The IR cannot be written in the form asked for."""


class Malformed(Exception):
    """Raised by grammar callbacks, which know the cause but not the place. The reader adds that."""


class Unfit(Malformed):
    """The text may be right for another release of its dialect, so it is carried where that is allowed."""


class Misfit(ParseError):
    """The text is not in the syntax that pyopt has for it."""


class FaultyGrammar(Exception):
    """Lark cannot make an LALR table of a grammar. Whoever asked for it knows whose grammar that is."""


class DefinitionError(PyoptError):
    """The record of an op, a type or an attribute is faulty."""


class Mistyped(DefinitionError):
    """A format that no tool could use, unlike one that only needs C++."""


_listener: ContextVar[Callable[[Diagnostic], None] | None] = ContextVar("listener", default=None)


def emit(diagnostic: Diagnostic) -> None:
    """Report something after which the work can go on. An error that nobody listens for is raised."""
    if listener := _listener.get():
        listener(diagnostic)
    elif diagnostic.severity == "error":
        raise PassError(diagnostic)


@contextmanager
def listening(listener: Callable[[Diagnostic], None]) -> Iterator[None]:
    """Send what the enclosed code emits to `listener`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def did_you_mean(word: str, choices: list[str]) -> str:
    """A suggestion to append to a message, or nothing if no choice is near."""
    from difflib import get_close_matches  # Not needed until something is wrong.

    near = get_close_matches(word[:200], choices, n=1, cutoff=0.75)
    return f"; did you mean '{near[0]}'?" if near else ""
