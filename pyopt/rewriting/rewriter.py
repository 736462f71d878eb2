"""A builder that also edits, and tells the driver what it touched."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from pyopt.ir.blocks import Block
from pyopt.ir.operations import Operation
from pyopt.ir.values import Value
from pyopt.rewriting.builder import Builder

Pattern = Callable[[Operation, "Rewriter"], Value | Sequence[Value] | bool | None]
"""A rule. It is called with the rewriter set to build just before the op, and returns

- None, having changed nothing, if it does not apply;
- a value for each result, to replace the op with (so `()` erases an op without results); or
- True, if it has changed or erased the op itself through the rewriter.
"""


class Rewriter(Builder):
    """By itself it only edits. The greedy driver's subclass overrides `touched` and `erasing`."""

    def touched(self, op: Operation) -> None:
        """Say that `op` is new, has moved, or was changed in place."""

    def erasing(self, op: Operation) -> None:
        """Called just before `op` is erased."""

    def insert(self, op: Operation) -> Operation:
        super().insert(op)
        for inner in op.walk() if op.regions else (op,):
            self.touched(inner)
        return op

    def set_operands(self, op: Operation, operands: Iterable[Value]) -> None:
        before = op.operands
        op.set_operands(operands)
        self.touched(op)
        for value in before:
            if len(value.uses) <= 1 and (producer := value.defining_op):
                self.touched(producer)

    def replace_uses(self, old: Value, new: Value) -> None:
        for user in old.uses:
            self.touched(user)
        old.replace_all_uses_with(new)

    def replace(self, op: Operation, values: Sequence[Value]) -> None:
        for result, value in zip(op.results, values, strict=True):
            self.replace_uses(result, value)
        self.erase(op)

    def erase(self, op: Operation) -> None:
        self.erasing(op)
        if self.point is op:
            self.point = op.next
        op.erase()

    def inline_block(self, block: Block, arguments: Sequence[Value] = ()) -> None:
        """Move the ops of `block`, terminator included, to the insertion point, with its arguments replaced."""
        assert self.block is not None
        for argument, value in zip(block.arguments, arguments, strict=True):
            self.replace_uses(argument, value)
        for op in block:
            self.touched(self.block.insert(op, self.point))
