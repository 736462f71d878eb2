"""What a pass is: its options, its contract and one method."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from dataclasses import Field, dataclass, field
from functools import wraps
from typing import Any, ClassVar, Self, TypeVar

from pyopt.ir.diagnostics import Diagnostic, emit
from pyopt.ir.operations import Operation
from pyopt.rewriting.mending import mend, watching

T = TypeVar("T")

statistics: ContextVar[Counter[str] | None] = ContextVar("statistics", default=None)
"""The counters of the running pass, if anyone is collecting them."""


def option(default: T, *, help: str) -> T:
    """A field that the command line can set: `max_clones` is the option `max-clones`."""
    return field(default=default, metadata={"help": help})


def _with_mending(run: Callable[[Any, Operation], bool]) -> Callable[[Any, Operation], bool]:
    @wraps(run)
    def run_and_mend(self: Any, op: Operation) -> bool:
        with watching(op):
            changed = run(self, op)
        if changed is not False:
            mend(op)
        return changed

    return run_and_mend


@dataclass(frozen=True, kw_only=True)
class Pass:
    """A subclass is a frozen dataclass of its options, with or without the decorator.

    The first line of its docstring is its help.
    """

    name: ClassVar[str]
    """The flag, without dashes."""
    anchor: ClassVar[str | None] = None
    """The op that the pass runs on, or None for any op that is isolated from above."""
    keeps_public_symbols: ClassVar[bool] = True
    """False for a pass whose purpose is to drop some, which `--check-passes` then takes for no fault."""
    keeps_assertions: ClassVar[bool] = True
    """The same, for a lowering to a level that cannot stop a program."""

    def __init_subclass__(cls) -> None:
        """Whoever calls `run` gets valid IR back, though no pass thinks of the ops that its changes can break."""
        if "run" in vars(cls):
            cls.run = _with_mending(cls.run)  # type: ignore[method-assign,assignment]

    def __new__(cls, *arguments: Any, **options: Any) -> Self:
        return super().__new__(cls.with_fields())

    @classmethod
    def with_fields(cls) -> type[Self]:
        """The class, made a dataclass if it has options and its author left the decorator out."""
        is_raw = any(isinstance(value, Field) for value in vars(cls).values())
        return dataclass(frozen=True, kw_only=True)(cls) if is_raw else cls

    def run(self, op: Operation) -> bool:
        """Transform `op`, and return whether anything changed. Raise `PyoptError` if it cannot go on."""
        raise NotImplementedError

    def parts(self, op: Operation) -> Sequence[Operation]:
        """The ops on which a `Pipeline` runs a bundled pass in place of `op`. It verifies only those that change."""
        return (op,)

    def expanded(self) -> Sequence[Any]:
        """What a `Pipeline` holds in its place."""
        return (self,)

    @classmethod
    def title(cls) -> str:
        """The name in dumps and reports, where MLIR's own passes go by MLIR's."""
        return {"canonicalize": "Canonicalizer", "inline": "Inliner"}.get(cls.name, cls.__name__)

    def count(self, what: str, amount: int = 1) -> None:
        """Add to a figure that `--mlir-pass-statistics` shows."""
        if (counters := statistics.get()) is not None:
            counters[what] += amount

    def remark(self, op: Operation, message: str) -> None:
        emit(Diagnostic("remark", message, op))
