"""What each op computes, on plain values: a shape is a tuple, a size an `int`, and a witness that passes is True.

Folding and running both go through this table. An op that is asked for a tensor's shape gets just that.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from itertools import zip_longest
from typing import Any

from pyopt.definitions.ops import OpDef
from pyopt.dialects import shape
from pyopt.running.errors import undefined_if

Extents = tuple[int, ...]


def _aligned(shapes: tuple[Extents, ...]) -> list[set[int]]:
    """The sizes other than 1 that meet in each dimension, the last first."""
    return [set(sizes) - {1} for sizes in zip_longest(*[extents[::-1] for extents in shapes], fillvalue=1)]


def _is_broadcastable(*shapes: Extents) -> bool:
    return all(len(sizes) <= 1 for sizes in _aligned(shapes))


def _broadcast(*shapes: Extents) -> Extents:
    _witness(_is_broadcastable(*shapes), "the shapes do not broadcast together")
    return tuple([max(sizes, default=1) for sizes in reversed(_aligned(shapes))])


def _extent(extents: Extents, index: int) -> int:
    undefined_if(not 0 <= index < len(extents), f"there is no dimension {index}")
    return extents[index]


def _split(extents: Extents, index: int) -> list[Extents]:
    undefined_if(abs(index) > len(extents), f"there is no dimension {index}")
    return [extents[:index], extents[index:]]


def _divide(lhs: int, rhs: int) -> int:
    undefined_if(rhs == 0, "division by zero")
    return lhs // rhs


def _witness(holds: bool, problem: str = "its condition does not hold") -> bool:
    undefined_if(not holds, problem)
    return True


def _common(*values: Any) -> Any:
    _witness(len(set(values)) == 1, "its operands are not all the same")
    return values[0]


def _extreme(choose: Callable[..., int]) -> Callable[[Any, Any], Any]:
    def compute(lhs: Any, rhs: Any) -> Any:
        undefined_if(type(lhs) is not type(rhs) or (type(lhs) is tuple and len(lhs) != len(rhs)), "the ranks differ")
        return tuple(map(choose, lhs, rhs)) if type(lhs) is tuple else choose(lhs, rhs)

    return compute


CONVERSIONS = (
    shape.SHAPE_OF,
    shape.FROM_EXTENT_TENSOR,
    shape.TO_EXTENT_TENSOR,
    shape.INDEX_TO_SIZE,
    shape.SIZE_TO_INDEX,
)
"""The ops that only change how a plain value is held."""
OF_TENSORS = (shape.SHAPE_OF, shape.DIM)
"""The ops that ask only for the shape of their first operand."""

MEANINGS: dict[OpDef, Callable[..., Any]] = {
    **dict.fromkeys(CONVERSIONS, _common),
    shape.ADD: operator.add,
    shape.ANY: _common,
    shape.ASSUMING_ALL: lambda *witnesses: _witness(all(witnesses)),
    shape.BROADCAST: _broadcast,
    shape.CONCAT: operator.add,
    shape.CSTR_BROADCASTABLE: lambda *shapes: _broadcast(*shapes) is not None,
    shape.CSTR_EQ: lambda *shapes: _witness(len(set(shapes)) <= 1, "the shapes are not all the same"),
    shape.CSTR_REQUIRE: _witness,
    shape.DIM: _extent,
    shape.DIV: _divide,
    shape.FROM_EXTENTS: lambda *sizes: sizes,
    shape.GET_EXTENT: _extent,
    shape.IS_BROADCASTABLE: _is_broadcastable,
    shape.MAX: _extreme(max),
    shape.MEET: _common,
    shape.MIN: _extreme(min),
    shape.MUL: operator.mul,
    shape.NUM_ELEMENTS: math.prod,
    shape.RANK: len,
    shape.SHAPE_EQ: lambda *shapes: len(set(shapes)) <= 1,
    shape.SPLIT_AT: _split,
}
