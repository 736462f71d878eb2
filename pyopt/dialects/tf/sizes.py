"""Arithmetic on shapes of which any size, or the rank, may be unknown. What contradicts breaks a rule of the op."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from pyopt.definitions.binding import BrokenRule, require
from pyopt.definitions.integers import MAX_SEEN, Integers
from pyopt.dialects.shared.sizes import Size, shapes_agree, spell_shape, total
from pyopt.ir.types import Shape

Dims = Shape | None
"""None is without a rank."""
Known = Integers | None
Ints = Sequence[int]


def same_size(*sizes: Size) -> Size:
    known = {size for size in sizes if size is not None}
    if len(known) > 1:
        raise BrokenRule(f"has the sizes {min(known)} and {max(known)} where they must be equal")
    return next(iter(known), None)


def same_shape(*shapes: Dims) -> Dims:
    found: Dims = None
    for shape in shapes:
        if found is None or shape is None or shape == found:
            found = shape if found is None else found
        elif not shapes_agree(found, shape):
            raise BrokenRule(f"has the shapes {spell_shape(found)} and {spell_shape(shape)} where they must be equal")
        else:
            found = tuple(map(same_size, found, shape))
    return found


def broadcast(*shapes: Dims) -> Dims:
    ranked = [shape for shape in shapes if shape is not None]
    sizes: list[Size] = []
    for column in zip_longest(*map(reversed, ranked), fillvalue=1):
        others = set(column) - {1, None}
        if len(others) > 1:
            raise BrokenRule(f"cannot broadcast the shapes {' and '.join(map(spell_shape, ranked))}")
        sizes.append(others.pop() if others else None if None in column else 1)
    return tuple(sizes[::-1]) if len(ranked) == len(shapes) else None


def of_rank(shape: Dims, rank: int) -> Shape:
    if shape is not None and len(shape) != rank:
        raise BrokenRule(f"has the shape {spell_shape(shape)} where it needs the rank {rank}")
    return (None,) * rank if shape is None else shape


def need_rank(shape: Shape, least: int) -> None:
    if len(shape) < least:
        raise BrokenRule(f"has the shape {spell_shape(shape)} where it needs a rank of at least {least}")


def unknown(rank: int | None) -> Dims:
    return None if rank is None or rank > MAX_SEEN else (None,) * rank


def rank_of(shape: Dims) -> int | None:
    return None if shape is None else len(shape)


def count(shape: Iterable[Size] | None) -> Size:
    """How many elements."""
    sizes = [None] if shape is None else list(shape)
    return 0 if 0 in sizes else None if None in sizes else math.prod(filter(None, sizes))


def less(size: Size, *parts: Size) -> Size:
    taken = total(*parts)
    if size is None or taken is None:
        return None
    require(taken <= size, f"takes {taken} elements from a dimension that has {size}")
    return size - taken


def divided(size: Size, parts: Size) -> Size:
    if size is None or parts is None:
        return None
    require(parts > 0 and size % parts == 0, f"cannot divide the size {size} by {parts}")
    return size // parts


def listed(vector: Dims, known: Known) -> Known:
    """An entry for each element of an operand, if their number is known."""
    return unknown(count(vector)) if known is None else known


def sizes_in(vector: Dims, known: Known) -> Dims:
    """The shape that an operand holds."""
    sizes = listed(vector, known)
    if sizes and any(size is not None and size < 0 for size in sizes):
        raise BrokenRule(f"has a negative size in {spell_shape(sizes)}")
    return sizes


def only(known: Known) -> Size:
    """The number in an operand that must hold one."""
    require(known is None or len(known) == 1, "has several numbers, or none, where it needs one")
    return known[0] if known else None


def axis_in(axis: int, rank: int) -> int:
    """A negative one counts from the end."""
    if not -rank <= axis < rank:
        raise BrokenRule(f"has the axis {axis}, which is outside the rank {rank}")
    return axis % rank


def axes_in(axes: Iterable[int], rank: int) -> list[int]:
    found = [axis_in(axis, rank) for axis in axes]
    require(len(set(found)) == len(found), "names an axis twice")
    return found


def inserted(shape: Sequence[Size], axis: int, size: Size) -> Shape:
    axis = axis_in(axis, len(shape) + 1)
    return (*shape[:axis], size, *shape[axis:])


def repeated_axes(first: Ints, second: Ints) -> list[list[int]]:
    """For each of two shapes, the dimensions of their broadcast in which it has the size 1. Equal shapes have none."""
    rank = len(broadcast(tuple(first), tuple(second)) or ())
    whole = [[1] * (rank - len(shape)) + list(shape) for shape in (first, second)]
    return [[axis for axis in range(rank) if shape[axis] == 1 and list(first) != list(second)] for shape in whole]
