"""Keeps valid the ops that a change to other ops can break, as hoisting an operand can break an `affine.apply`."""

from __future__ import annotations

from contextlib import ExitStack

from pyopt.definitions.registry import loaded_dialects
from pyopt.ir.operations import Operation


def mend(root: Operation) -> None:
    """Have each dialect restate those of its ops in `root` that need it."""
    for dialect in loaded_dialects():
        if dialect.mend:
            dialect.mend(root)


def watching(root: Operation) -> ExitStack:
    """Within it, the dialects keep what a change to the ops in `root` could lose unseen."""
    stack = ExitStack()
    for dialect in loaded_dialects():
        if dialect.watch:
            stack.enter_context(dialect.watch(root))
    return stack


def is_fragile(op: Operation) -> bool:
    """Whether it may matter to `op` in which region the values that it uses are defined."""
    dialect = op.definition.dialect
    return dialect is not None and dialect.mend is not None
