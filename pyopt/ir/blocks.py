"""Blocks, which are linked lists of ops, and regions, which are lists of blocks."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Final

from pyopt.ir.locations import UNKNOWN_LOCATION, Location
from pyopt.ir.types import Type
from pyopt.ir.values import BlockArgument

if TYPE_CHECKING:
    from pyopt.ir.operations import Operation


class _Edits:
    count = 0


EDITS: Final = _Edits()
"""Its `count` grows with each edit of any IR that may change what a value or a block is called in print."""


class Block:
    __slots__ = ("arguments", "first", "last", "name", "region", "uses")

    def __init__(self, argument_types: Iterable[Type] = ()) -> None:
        self.arguments: list[BlockArgument] = []
        for type_ in argument_types:
            self.add_argument(type_)
        self.region: Region | None = None
        self.first: Operation | None = None
        self.last: Operation | None = None
        self.name: str | None = None
        """The label in the input, without `^`."""
        self.uses: dict[Operation, int] = {}
        """Each op that branches here, and by how many of its successors. Read-only."""

    def __iter__(self) -> Iterator[Operation]:
        """The ops in order. The loop's body may erase or move the op that it was given."""
        op = self.first
        while op is not None:
            following = op.next
            yield op
            op = following

    def __reversed__(self) -> Iterator[Operation]:
        op = self.last
        while op is not None:
            preceding = op.prev
            yield op
            op = preceding

    @property
    def parent_op(self) -> Operation | None:
        return self.region.op if self.region else None

    @property
    def is_entry(self) -> bool:
        return self.region is not None and self.region.blocks[0] is self

    @property
    def argument_types(self) -> tuple[Type, ...]:
        return tuple([argument.type for argument in self.arguments])

    @property
    def terminator(self) -> Operation:
        """The last op of a block that is known to have one."""
        assert self.last is not None
        return self.last

    @property
    def successors(self) -> tuple[Block, ...]:
        return self.last.successors if self.last else ()

    @property
    def predecessors(self) -> list[Block]:
        """One entry for each edge."""
        return [op.block for op, count in self.uses.items() if op.block for _ in range(count)]

    def add_argument(self, type_: Type, location: Location = UNKNOWN_LOCATION) -> BlockArgument:
        EDITS.count += 1
        self.arguments.append(BlockArgument(type_, self, len(self.arguments), location))
        return self.arguments[-1]

    def erase_arguments(self, indices: Iterable[int]) -> None:
        """Drop arguments, which must be unused."""
        doomed = set(indices)
        self.set_arguments([argument for argument in self.arguments if argument.index not in doomed])

    def set_arguments(self, arguments: Iterable[BlockArgument]) -> None:
        """Keep some of the arguments, in a new order. Those left out must be unused."""
        EDITS.count += 1
        self.arguments = list(arguments)
        for index, argument in enumerate(self.arguments):
            argument.index = index

    def append(self, op: Operation) -> Operation:
        return self.insert(op, None)

    def insert(self, op: Operation, before: Operation | None) -> Operation:
        """Put `op` before another op of this block, or at the end. It leaves the block that it was in."""
        if op is before:
            return op
        if op.block is not None:
            op.detach()
        EDITS.count += 1
        after = self.last if before is None else before.prev
        op.block, op.prev, op.next = self, after, before
        if after is None:
            self.first = op
        else:
            after.next = op
        if before is None:
            self.last = op
        else:
            before.prev = op
        return op

    def split_before(self, op: Operation | None) -> Block:
        """Move `op` and all after it to a new block, which follows this one."""
        assert self.region is not None
        tail = self.region.insert(self.region.blocks.index(self) + 1, Block())
        while op is not None:
            following = op.next
            tail.append(op)
            op = following
        return tail


class Region:
    __slots__ = ("blocks", "in_doubt", "op", "printed_names")

    def __init__(self, blocks: Iterable[Block] = ()) -> None:
        self.op: Operation | None = None
        self.blocks: list[Block] = []
        """Change it through the methods, which keep each block's `region` right."""
        self.in_doubt = False
        """Whether a carried op in it may either bind a name or use a later value of that name.

        Its text is right on both readings only while that value comes later, so passes leave the region alone.
        """
        self.printed_names: object = None
        """Kept here by the printer, so that printing one op after another names the values once."""
        for block in blocks:
            self.append(block)

    @property
    def entry(self) -> Block:
        return self.blocks[0]

    def ops(self) -> Iterator[Operation]:
        """The ops directly in the region."""
        for block in list(self.blocks):
            yield from block

    def walk(self) -> Iterator[Operation]:
        for op in self.ops():
            yield from op.walk()

    def append(self, block: Block) -> Block:
        EDITS.count += 1
        block.region = self
        self.blocks.append(block)
        return block

    def insert(self, index: int, block: Block) -> Block:
        """Add a block that is in no region."""
        EDITS.count += 1
        block.region = self
        self.blocks.insert(index, block)
        return block

    def take_blocks(self) -> list[Block]:
        """Detach all blocks, to put them elsewhere."""
        EDITS.count += 1
        blocks, self.blocks = self.blocks, []
        for block in blocks:
            block.region = None
        return blocks

    def erase_blocks(self, doomed: Iterable[Block]) -> None:
        """Destroy blocks, in one pass over the region. Nothing outside them may still use them."""
        for block in doomed:
            for op in block:
                op.destroy()
            block.region = None
        EDITS.count += 1
        self.blocks = [block for block in self.blocks if block.region is self]

    def contains(self, op: Operation) -> bool:
        """Whether `op` is in this region, at any depth."""
        inner: Operation | None = op
        while inner is not None and inner.block is not None:
            if inner.block.region is self:
                return True
            inner = inner.block.parent_op
        return False
