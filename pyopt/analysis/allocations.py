"""Which allocation a memref lies in, and which ops may write to it."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property

from pyopt.analysis.effects import own_effects
from pyopt.analysis.sites import NEVER
from pyopt.definitions.bufferizing import HeapAllocation, Made, View
from pyopt.ir.operations import Operation
from pyopt.ir.types import MemRefType
from pyopt.ir.values import BlockArgument, Value

_REACH = 64


def base_of(buffer: Value) -> Value:
    """The memref that it is a view of, or else itself. Behind very many views, it is one of those."""
    for _ in range(_REACH):
        if (op := buffer.defining_op) is None or View.of(op) is None:
            break
        buffer = op.operands[0]
    return buffer


def is_allocation(buffer: Value) -> bool:
    return buffer.defining_op is not None and HeapAllocation.of(buffer.defining_op) is not None


def is_parameter(buffer: Value) -> bool:
    owner = buffer.block.parent_op if isinstance(buffer, BlockArgument) and buffer.block.is_entry else None
    return owner is not None and owner.definition.is_function


def written_by(op: Operation) -> list[Value] | None:
    """The memrefs that the op itself may write or free, or None if it may do so to any."""
    effects = own_effects(op)
    places = [None] if effects is None else [on for action, on in effects if action in ("write", "free")]
    if None in places:
        return None
    return [place for place in places if isinstance(place, Value) and isinstance(place.type, MemRefType)]


class Writers:
    """Of the ops of a function, by position. It must first be asked before those that matter get buffers."""

    def __init__(self, ops: Sequence[tuple[int, Operation]], *, is_called: bool, returns_memrefs: bool) -> None:
        """If the function `is_called`, its callers write after it, to all that they can reach."""
        self._ops = ops
        self._is_called = is_called
        self._returns_memrefs = returns_memrefs

    @cached_property
    def _positions(self) -> dict[Value | str, list[int]]:
        """By the parameter or allocation that is written, and for "any" write, and one to an "unknown" memref."""
        found: dict[Value | str, list[int]] = {}
        for position, op in self._ops:
            written = written_by(op)
            given = [value for value in op.operands if isinstance(value.type, MemRefType)]
            bases = [base_of(value) for value in (given if written is None else written)]
            keys = {base if is_allocation(base) or is_parameter(base) else "unknown" for base in bases}
            for key in {*keys, "any"} if written is None or written else ():
                found.setdefault(key, []).append(position - op.definition.is_call)
        return found

    @cached_property
    def _uses_stack(self) -> bool:
        makers = [op for _, op in self._ops if any(action == "allocate" for action, _ in own_effects(op) or ())]
        return any(HeapAllocation.of(op) is None for op in makers)

    def may_be_on_stack(self, buffer: Value) -> bool:
        """Then it may be freed as its region ends."""
        base = base_of(buffer)
        return self._uses_stack and not (is_allocation(base) or is_parameter(base))

    def may_write(self, buffer: Value, span: tuple[int, int], loan: Made) -> bool:
        """Whether that may happen strictly between two positions. A call may write before it reads."""
        base = base_of(buffer)
        if self._is_called and span[1] == NEVER and (self._returns_memrefs or not is_allocation(base)):
            return True
        is_known = is_allocation(base) or (loan.is_restricted and is_parameter(base))
        for key in (base, "unknown") if is_known else ("any",):
            positions = self._positions.get(key, [])
            following = bisect_left(positions, span[0])
            if following < len(positions) and positions[following] < span[1]:
                return True
        return False
