"""A builder that also edits, and tells the driver what it touched."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from pyopt.ir.blocks import Block
from pyopt.ir.branches import Edge, set_edges
from pyopt.ir.native import mypyc_attr
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import SymbolTables
from pyopt.ir.values import Value, replace_values
from pyopt.rewriting.builder import Builder

Pattern = Callable[[Operation, "Rewriter"], Value | Sequence[Value] | bool | None]
"""A rule. It is called with the rewriter set to build just before the op, and returns

- None, having changed nothing, if it does not apply;
- a value for each result, to replace the op with (so `()` erases an op without results); or
- True, if it has changed or erased the op itself through the rewriter.
"""


def _outliving(op: Operation, value: Value) -> Value:
    """In a graph, an op can turn out to give one of its own results. A cast then holds that place in the cycle."""
    if value.defining_op is not op:
        return value
    return Builder.before(op).create("builtin.unrealized_conversion_cast", value, result_types=[value.type]).result


@mypyc_attr(allow_interpreted_subclasses=True)
class Rewriter(Builder):
    """By itself it only edits. The greedy driver's subclass overrides `touched`, `erasing` and `erase_block`."""

    def __init__(
        self, block: Block | None = None, point: Operation | None = None, origin: Operation | None = None
    ) -> None:
        super().__init__(block, point, origin)
        self.symbols = SymbolTables()
        """For rules that look into the functions which an op names. Each table is as it was when first asked."""

    def touched(self, op: Operation) -> None:
        """Say that `op` is new, has moved, or was changed in place."""

    def erasing(self, op: Operation) -> None:
        """Called just before `op` is erased."""

    def insert(self, op: Operation) -> Operation:
        super().insert(op)
        if op.regions:
            for inner in op.walk():
                self.touched(inner)
        else:
            self.touched(op)
        return op

    def splice(self, ops: Iterable[Operation]) -> None:
        """Move or put a run of ops at the insertion point. The driver will visit the first of them first."""
        assert self.block is not None
        for op in reversed([self.block.insert(op, self.point) for op in list(ops)]):
            self.touched(op)

    def inline_block(self, block: Block, arguments: Sequence[Value] = ()) -> None:
        """Move the ops of `block`, terminator included, to the insertion point, with its arguments replaced."""
        self.splice(block)
        self.replace_all(dict(zip(block.arguments, arguments, strict=True)))

    def inline_body(self, block: Block, arguments: Sequence[Value] = ()) -> tuple[Value, ...]:
        """As `inline_block`, but the terminator is erased, and its operands are returned."""
        last = block.terminator
        self.inline_block(block, arguments)
        values = last.operands
        self.erase(last)
        return values

    def set_operands(self, op: Operation, operands: Iterable[Value]) -> None:
        before = op.operands
        op.set_operands(operands)
        self._changed(op, before)

    def erase_operands(self, op: Operation, indices: Collection[int], offset: int = 0) -> None:
        """Drop the operands at `indices`, which count from `offset`."""
        self.set_operands(op, [value for i, value in enumerate(op.operands, -offset) if i not in indices])

    def set_edges(self, op: Operation, edges: Sequence[Edge]) -> None:
        before = op.operands
        set_edges(op, edges)
        self._changed(op, before)

    def _changed(self, op: Operation, old_operands: Sequence[Value]) -> None:
        self.touched(op)
        for value in old_operands:
            if value.user_count <= 1 and (producer := value.defining_op):
                self.touched(producer)

    def erase_results(self, op: Operation, indices: Collection[int]) -> None:
        """Drop results, which must be unused."""
        op.set_results([result for result in op.results if result.index not in indices])
        self.touched(op)

    def replace_uses(self, old: Value, new: Value) -> None:
        for user in reversed(old.users):
            self.touched(user)
        old.replace_all_uses_with(new)

    def replace_all(self, replacements: Mapping[Value, Value]) -> None:
        """As `replace_uses` for each pair, but at once, in time that is linear even for a user of them all."""
        if len(replacements) == 1:
            self.replace_uses(*next(iter(replacements.items())))
        else:
            for user in reversed(replace_values(replacements)):
                self.touched(user)

    def replace_uses_in(self, users: Iterable[Operation], old: Value, new: Value) -> bool:
        """Replace only the uses by `users`. Returns True, for a pattern to pass on."""
        for user in users:
            self.set_operands(user, [new if value is old else value for value in user.operands])
        return True

    def replace(self, op: Operation, values: Sequence[Value]) -> None:
        if len(op.results) == 1 == len(values):
            self.replace_uses(op.results[0], _outliving(op, values[0]))
        else:
            self.replace_all({old: _outliving(op, new) for old, new in zip(op.results, values, strict=True)})
        self.erase(op)

    def erase(self, op: Operation) -> None:
        self.erasing(op)
        if self.point is op:
            self.point = op.next
        op.erase()

    def erase_block(self, block: Block) -> None:
        """Destroy a block that nothing uses."""
        assert block.region is not None
        for op in reversed(block):
            self.erasing(op)
        block.region.erase_blocks([block])
