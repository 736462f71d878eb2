"""A tensor of poison is a buffer that nothing has written."""

from __future__ import annotations

from pyopt.definitions.bufferizing import UNDEFINED, Bufferizable
from pyopt.dialects.bufferization.builder import BufferBuilder
from pyopt.dialects.shared.shaped.shapes import is_static
from pyopt.dialects.ub.ops import POISON
from pyopt.ir.types import TensorType
from pyopt.ir.values import Value

_POISON = Bufferizable(lambda op: () if is_static(op) else None, lambda op: UNDEFINED)
POISON.implement(_POISON)


@_POISON.rule
def poison(b: BufferBuilder, result: TensorType) -> Value:
    return b.allocate(b.buffer_type(result))
