"""Whether memory on the stack can serve every round of a loop. Else each round would take more, until none is left."""

from __future__ import annotations

from pyopt.definitions.interfaces import CallLike
from pyopt.dialects import arith, memref
from pyopt.ir.operations import Operation
from pyopt.ir.types import MemRefType
from pyopt.ir.values import Value


def _may_keep(user: Operation, value: Value, is_descriptor: bool) -> bool:
    if user.carried is not None or user.definition.is_terminator:
        return True
    if user.definition is memref.STORE:
        return user["value"] is value
    if CallLike.of(user):  # A callee could keep the buffer, but has no claim to the descriptor of an unranked one.
        return not is_descriptor
    is_known = user.definition is arith.SELECT or user.name.startswith("memref.")
    return not is_known or user.definition is memref.EXTRACT_ALIGNED_POINTER_AS_INDEX


def is_short_lived(buffer: Value) -> bool:
    """Whether nothing can reach it, or a view of it, once the op that made it runs again."""
    pending, seen, is_descriptor = [buffer], {buffer}, buffer.produced_by(memref.CAST) is not None
    while pending:
        value = pending.pop()
        if any(_may_keep(user, value, is_descriptor) for user in value.uses):
            return False
        views = {result for user in value.uses for result in user.results if isinstance(result.type, MemRefType)}
        pending += views - seen
        seen |= views
    return True
