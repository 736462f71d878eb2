"""`sort`, as a stable merge sort from the bottom up."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from pyopt.conversions.stablehlo_to_linalg.lowering import lowers
from pyopt.conversions.stablehlo_to_linalg.nests import loop, nest, on_scalars
from pyopt.conversions.stablehlo_to_linalg.scalars import Scalar, Size, as_scalar, larger, smaller
from pyopt.conversions.stablehlo_to_linalg.tensors import Tensor, empty
from pyopt.dialects import stablehlo as hlo
from pyopt.dialects.shared.sizes import without
from pyopt.ir.blocks import Region
from pyopt.ir.types import I64, INDEX
from pyopt.rewriting.conversion.converter import Converter

Precedes = Callable[[Sequence[Scalar], Sequence[Scalar]], Scalar]


def _strict_order(b: Converter, comparator: Region) -> Precedes:
    """One that may hold for a tie is asked both ways, so that ties keep their order."""
    compare = on_scalars(b, comparator)
    directions = {op["comparison_direction"] for op in comparator.walk() if op.definition is hlo.COMPARE}

    def holds(first: Sequence[Scalar], second: Sequence[Scalar]) -> Scalar:
        return compare(*[x for pair in zip(first, second, strict=True) for x in pair])[0]

    return holds if directions.isdisjoint(["LE", "GE"]) else lambda x, y: holds(x, y) & ~holds(y, x)


def _count_passes(length: Size) -> Size:
    """The logarithm, rounded up."""
    last = larger(length - 1, 0)
    return last.bit_length() if isinstance(last, int) else 64 - last.to(I64).apply(hlo.COUNT_LEADING_ZEROS).to(INDEX)


@lowers(hlo.SORT)
def sort(b: Converter, inputs: Sequence[Tensor], dimension: int, comparator: Region) -> list[Tensor]:
    return merge_sort(b, inputs, dimension % inputs[0].rank, _strict_order(b, comparator))


def merge_sort(b: Converter, inputs: Sequence[Tensor], axis: int, precedes: Precedes) -> list[Tensor]:
    """Each input has a tensor of two halves. The passes go from one to the other in turn, and end in the first."""
    shape = inputs[0].shape
    length, passes = shape[axis], _count_passes(shape[axis])

    def merge_runs(turn: Size, *halves: Tensor) -> list[Tensor]:
        width, source = as_scalar(b, 1) << turn, (passes - turn) & 1
        target, stride = source ^ 1, width * 2

        def in_row(row: Sequence[Size], *halves: Tensor) -> list[Tensor]:
            def merge(start: Scalar, *halves: Tensor) -> list[Tensor]:
                middle, end = (start + width).min(length), (start + stride).min(length)
                return _merge(
                    halves, [*row[:axis], None, *row[axis:]], (source, target), (start, middle, end), precedes
                )

            return loop(b, (0, length, stride), halves, merge)

        return nest(b, without(shape, [axis]), halves, in_row)

    halves = [empty(b, [2, *x.shape], x.element).with_row(0, passes & 1, x) for x in inputs]
    return [x.row(0, 0) for x in loop(b, (0, passes, 1), halves, merge_runs)]


def _merge(
    halves: Sequence[Tensor],
    row: Sequence[Size | None],
    sides: tuple[Size, Size],
    bounds: tuple[Scalar, Scalar, Scalar],
    precedes: Precedes,
) -> list[Tensor]:
    """Two runs that lie next to each other in one half become one in the other. None stands for the sorted axis."""
    (source, target), (start, middle, end) = sides, bounds

    def index(side: Size, place: Size) -> list[Size]:
        return [side, *[place if each is None else each for each in row]]

    def take_next(place: Scalar, left: Scalar, right: Scalar, *halves: Tensor) -> list[Any]:
        firsts, seconds = ([x.at(*index(source, smaller(head, last))) for x in halves] for head in (left, right))
        takes_right = (right < end) & ((left >= middle) | precedes(seconds, firsts))
        taken = map(takes_right.select, seconds, firsts)
        heads = [takes_right.select(left, left + 1), takes_right.select(right + 1, right)]
        return [*heads, *[x.with_element(index(target, place), each) for x, each in zip(halves, taken, strict=True)]]

    last = end - 1
    return loop(start.b, (start, end, 1), [start, middle, *halves], take_next)[2:]
