"""Replaces one op after another in linear time, even where one user has thousands of them as operands."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from pyopt.definitions.ops import OpDef
from pyopt.ir.operations import Operation
from pyopt.ir.values import Value
from pyopt.rewriting.rewriter import Rewriter

WIDE: Final = 64
"""An op with more operands is worth changing only in batches."""

_HOLDER: Final = OpDef("")


class Replacer:
    """An op that has a wide user stays for that user until `finish`, so the IR is valid throughout."""

    def __init__(self, rewriter: Rewriter) -> None:
        self.rewriter = rewriter
        self.waiting: dict[Operation, Operation] = {}
        """For each op that stays, a detached one that uses its replacement, and so keeps it alive and up to date."""

    def replace(self, op: Operation, values: Sequence[Value]) -> None:
        if not self._should_wait(op, values):
            self.rewriter.replace(op, values)
            op.results = ()  # They refer back to it, and the command runs no collector that would free such a cycle.
            return
        result = op.results[0]
        self.rewriter.replace_uses_in([user for user in result.uses if not _is_wide(user)], result, values[0])
        self.waiting[op] = Operation(_HOLDER, (values[0],), ())

    def _should_wait(self, op: Operation, values: Sequence[Value]) -> bool:
        if len(op.results) != 1 or len(values) != 1 or op.regions or values[0] is op.results[0]:
            return False
        for user in op.results[0].users:
            if _is_wide(user):
                return values[0].defining_op not in self.waiting
        return False

    def finish(self) -> bool:
        """Returns whether anything was waiting."""
        if not self.waiting:
            return False
        waiting, self.waiting = self.waiting, {}
        live = {op: holder.operands[0] for op, holder in waiting.items() if op.block is not None}
        self.rewriter.replace_all({op.results[0]: value for op, value in live.items()})
        for op, holder in waiting.items():
            self.rewriter.erase(holder)
            if op in live:
                self.rewriter.erase(op)
        return True


def _is_wide(user: Operation) -> bool:
    return len(user.operands) > WIDE and not (user.carried is not None and user.carried.minds_names)
