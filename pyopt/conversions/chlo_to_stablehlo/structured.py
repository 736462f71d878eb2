"""`top_k`, `ragged_dot` and `scan`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pyopt.conversions.chlo_to_stablehlo.elementwise import TO_STABLEHLO
from pyopt.conversions.chlo_to_stablehlo.tensors import (
    Frame,
    Size,
    Tensor,
    as_tensor,
    comparison_type,
    leading,
    make,
    ranked,
    size_of,
    sizes_of,
)
from pyopt.conversions.terms import region_of
from pyopt.definitions.binding import require
from pyopt.dialects import chlo, stablehlo as hlo
from pyopt.dialects.stablehlo.shapes import is_static, scalar
from pyopt.ir.blocks import Region
from pyopt.ir.operations import Operation
from pyopt.ir.types import I1, I32, I64, TensorType, Type
from pyopt.ir.values import Value
from pyopt.rewriting.conversion.converter import Converter


def sorted_prefix(b: Converter, inputs: Sequence[Value], axis: int, comparator: Region, k: Size) -> list[Value]:
    parts: Any = {"dimension": axis, "is_stable": True, "result_types": [x.type for x in inputs]}
    return [leading(b, x, axis, k) for x in b.create(hlo.SORT, inputs, regions=[comparator], **parts).results]


def extremes(b: Converter, operand: Value, k: Size, direction: str = "GT") -> list[Value]:
    """The first `k` along the last axis in the total order, and their indices, of which the lower wins a tie."""
    element, axis = ranked(operand.type).element, len(ranked(operand.type).shape) - 1
    how = {"comparison_direction": direction, "compare_type": comparison_type(element)}
    arguments = [scalar(each) for each in (element, element, I32, I32)]
    comparator = region_of(b, arguments, lambda x, y, *_: [make(b, hlo.COMPARE, scalar(I1), x, y, **how)])
    indices = Frame.of(b, operand).iota(axis, I32).value
    return sorted_prefix(b, [operand, indices], axis, comparator, k)


@TO_STABLEHLO.on(chlo.TOP_K)
def top_k(b: Converter, operand: Value, k: int) -> list[Value]:
    return extremes(b, operand, k)


def _sum(b: Converter, x: Tensor, axis: int) -> Value:
    zero = Frame(b, scalar(x.element)).constant(0, x.element).value
    adder = region_of(b, [zero.type] * 2, lambda *pair: [make(b, hlo.ADD, zero.type, *pair)])
    return b.create(hlo.REDUCE, [x.value], [zero], dimensions=[axis], regions=[adder]).result


def _membership(b: Converter, group_sizes: Value, frame: Frame, places: Sequence[int], ragged: int) -> Tensor:
    """Whether the index along the axis `ragged` is in a group. `places` are the axes for those of `group_sizes`."""
    lengths, shape = Tensor(Frame.of(b, group_sizes), group_sizes).to(I64), sizes_of(b, group_sizes)
    pairs, last = Frame.sized(b, [*shape, shape[-1]]), len(shape)
    is_earlier = pairs.iota(last, I32) < pairs.iota(last - 1, I32)
    starts = _sum(b, is_earlier.choose(pairs.broadcast(lengths.value, [*range(last - 1), last]), 0), last)
    offset = frame.iota(ragged, I64) - frame.broadcast(starts, places)
    return (offset >= 0) & (offset < frame.broadcast(lengths.value, places))


@TO_STABLEHLO.on(chlo.RAGGED_DOT)
def ragged_dot(b: Converter, lhs: Value, rhs: Value, group_sizes: Value, result: TensorType, op: Operation) -> Value:
    """One product for all groups, with zeros for what lies outside each."""
    *numbers, (ragged,), grouped = op["ragged_dot_dimension_numbers"].fields
    batch, _, summed, _ = numbers
    left, right, element = sizes_of(b, lhs), sizes_of(b, rhs), ranked(result).element
    precisions = {"precision_config": op["precision_config"]} if "precision_config" in op.properties else {}

    def product(lhs: Value, numbers: Sequence[Sequence[int]], shape: Sequence[Size]) -> Tensor:
        fields = hlo.DotDimensions(*map(tuple, numbers))
        return Frame.sized(b, shape).make(
            hlo.DOT_GENERAL, element, lhs, rhs, dot_dimension_numbers=fields, **precisions
        )

    free = [axis for axis in range(len(left)) if axis not in batch + summed]
    columns = [axis for axis in range(len(right)) if axis not in numbers[1] + numbers[3]]
    shape = [left[axis] for axis in (*batch, *free)] + [right[axis] for axis in columns]
    *outer, count = sizes_of(b, group_sizes)
    if ragged in batch:
        return product(lhs, numbers, shape).value
    if ragged in free:
        each, group = product(lhs, numbers, shape), len(batch) + len(free) + columns.index(grouped[0])
        member = _membership(b, group_sizes, each.frame, [*range(len(outer)), group], [*batch, *free].index(ragged))
        return _sum(b, member.choose(each, 0), group)
    frame, group = Frame.sized(b, [*left, count]), len(batch) + len(free)
    member = _membership(b, group_sizes, frame, [*[*batch, *summed][: len(outer)], len(left)], ragged)
    masked = member.choose(frame.broadcast(lhs, range(len(left))), 0)
    each = product(masked.value, numbers, [*shape[:group], count, *shape[group:]])
    order = [group, *range(group), *range(group + 1, len(shape) + 1)]
    return b.create(hlo.TRANSPOSE, each.value, permutation=order).result


@TO_STABLEHLO.on(chlo.SCAN)
def scan(
    b: Converter, inputs: Sequence[Value], inits: Sequence[Value], dimension: int, body: Region, op: Operation
) -> Sequence[Value]:
    """A `while` that carries a counter, the outputs, and what the region hands on."""
    rows = [*body.entry.argument_types[: len(inputs)], *body.entry.terminator.operand_types[: len(op["outputs"])]]
    require(all(is_static(ranked(row)) for row in rows), "the shapes of its slices are not static")
    length = size_of(b, inputs[0], dimension) if inputs else op["scan_dim_size"] or 0
    zero, end = as_tensor(b, 0), as_tensor(b, length)

    def with_axis(row: Any, size: Size) -> list[Any]:
        return [*row.shape[:dimension], size, *row.shape[dimension:]]

    def step(counter: Value, *carried: Value) -> list[Value]:
        turn, outputs = Tensor(zero.frame, counter), carried[: len(blanks)]
        place = (end - turn - 1 if op["is_reverse"] else turn).value

        def corner(row: Any) -> list[Value]:
            return [place if axis == dimension else zero.value for axis in range(len(row.shape) + 1)]

        def read(x: Value, row: Type) -> Value:
            part = b.create(hlo.DYNAMIC_SLICE, x, corner(row), slice_sizes=with_axis(row, 1)).result
            return make(b, hlo.RESHAPE, row, part)

        def write(x: Value, new: Value, row: Any) -> Value:
            part = make(b, hlo.RESHAPE, TensorType(tuple(with_axis(row, 1)), row.element), new)
            return make(b, hlo.DYNAMIC_UPDATE_SLICE, x.type, x, part, corner(row))

        found = b.inline(body, [*map(read, inputs, rows), *carried[len(blanks) :]])
        return [(turn + 1).value, *map(write, outputs, found, rows[len(inputs) :]), *found[len(blanks) :]]

    blanks = [
        Frame.sized(b, with_axis(row, length)).constant(0, ranked(row).element).value for row in rows[len(inputs) :]
    ]
    if any(ranked(x.type).shape[dimension] == 0 for x in inputs):  # No slice of it would be valid.
        return [*blanks, *inits]
    start = [zero.value, *blanks, *inits]
    types = [value.type for value in start]
    goes_on = region_of(b, types, lambda counter, *_: [(Tensor(zero.frame, counter) < end).value])
    return b.create(hlo.WHILE, start, regions=[goes_on, region_of(b, types, step)], result_types=types).results[1:]
