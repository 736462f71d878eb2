"""Arithmetic on sizes, shapes and axes. None stands for a size, or a rank, that is not known."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from math import prod
from typing import TypeVar

from pyopt.ir.affine import AffineMapAttr, Dim
from pyopt.ir.types import Shape, ShapedType
from pyopt.ir.values import Value

T = TypeVar("T")
Size = int | None


def shape_of(value: Value) -> Shape | None:
    return value.type.shape if isinstance(value.type, ShapedType) else None


def spell_shape(shape: Iterable[Size]) -> str:
    return f"[{', '.join(['?' if size is None else str(size) for size in shape])}]"


def total(*terms: Size) -> Size:
    return None if None in terms else sum(filter(None, terms))


def product(*factors: Size) -> Size:
    return None if None in factors else prod([factor or 0 for factor in factors])


def length(counts: range) -> int:
    """Unlike `len`, also of more numbers than a machine word counts."""
    return max(-((counts.start - counts.stop) // counts.step), 0)


def replaced(items: Sequence[T], axis: int, *others: T) -> tuple[T, ...]:
    """With `others` in the place of one."""
    return (*items[:axis], *others, *items[axis + 1 :])


def without(items: Sequence[T], axes: Collection[int]) -> list[T]:
    return [item for axis, item in enumerate(items) if axis not in axes]


def loops_of(map_: AffineMapAttr) -> list[int]:
    """For the indexing map of an operand, the loops that run straight along its axes."""
    return [expr.position for expr in map_.results if isinstance(expr, Dim)]


def is_permutation(axes: Sequence[int]) -> bool:
    return sorted(axes) == list(range(len(axes)))


def sizes_agree(a: Size, b: Size) -> bool:
    return a == b or a is None or b is None


def shapes_agree(a: Sequence[Size] | None, b: Sequence[Size] | None) -> bool:
    """Whether one tensor can have both."""
    return a == b or a is None or b is None or (len(a) == len(b) and all(map(sizes_agree, a, b)))
