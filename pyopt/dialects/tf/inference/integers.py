"""What is known of the elements of shapes that are computed as values, even where some of them are not known."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate
from typing import Any

from pyopt.definitions.integers import all_known
from pyopt.dialects.shared.sizes import Size, replaced, total
from pyopt.dialects.tf.inference.common import integer_rule
from pyopt.dialects.tf.sizes import Known, broadcast, count, listed, only, rank_of, repeated_axes
from pyopt.dialects.tf.slicing import cuts_of
from pyopt.ir.operations import Operation
from pyopt.ir.types import IntegerType, TensorType


def _fitting(numbers: Sequence[Size] | None, op: Operation) -> Known:
    """A number that the result cannot hold would wrap, and counts as unknown."""
    element = getattr(op.results[0].type, "element", None)
    if numbers is None or not isinstance(element, IntegerType) or element.width == 1:
        return None
    low = 0 if element.signedness == "u" else -(1 << element.width - 1)
    return tuple([n if n is not None and 0 <= n - low < 1 << element.width else None for n in numbers])


def _vector(type_: TensorType, known: Known) -> Known:
    return listed(type_.shape, known) if rank_of(type_.shape) == 1 else None


integer_rule("Shape")(lambda input, op: _fitting(input.shape, op))
integer_rule("ShapeN")(lambda input, op: [_fitting(type_.shape, op) for type_ in input])
integer_rule("Rank")(lambda input: (rank_of(input.shape),))
integer_rule("Size")(lambda input, op: _fitting([count(input.shape)], op))
integer_rule("EnsureShape ExpandDims Identity Snapshot Squeeze StopGradient")(lambda input_value: input_value)
integer_rule("IdentityN")(lambda input_value: list(input_value))
integer_rule("Reshape")(lambda tensor_value: tensor_value)
integer_rule("Cast")(lambda x, x_value, op: _fitting(x_value, op) if getattr(x.element, "width", 1) > 1 else None)
integer_rule("ZerosLike")(lambda y: (0,) * y.element_count)
integer_rule("Fill")(lambda value_value, output: value_value and value_value * output.element_count)
integer_rule("Neg")(lambda x_value, op: _fitting(x_value and [n and -n for n in x_value], op))


def _arithmetic(function: Callable[[int, int], Size], x_value: Known, y_value: Known, z: Any, op: Operation) -> Known:
    """Each operand must be one number, or have all of them."""
    sides = [(known or ()) * (z.element_count if len(known or ()) == 1 else 1) for known in (x_value, y_value)]
    if not len(sides[0]) == len(sides[1]) == z.element_count:
        return None
    return _fitting([None if a is None or b is None else function(a, b) for a, b in zip(*sides, strict=True)], op)


_ARITHMETIC: dict[str, Callable[[int, int], Size]] = {
    "Add AddV2": operator.add,
    "Sub": operator.sub,
    "Mul": operator.mul,
    "Maximum": max,
    "Minimum": min,
    "FloorDiv": lambda a, b: a // b if b else None,
    "FloorMod": lambda a, b: a % b if b else None,
}
for _mnemonics, _function in _ARITHMETIC.items():
    integer_rule(_mnemonics)(partial(_arithmetic, _function))


@integer_rule("Prod")
def _product(input_value: Known, output: TensorType, op: Operation) -> Known:
    factors = all_known(input_value)
    return None if factors is None or output.element_count != 1 else _fitting([math.prod(factors)], op)


def _joined(types: Sequence[TensorType], parts: Sequence[Known]) -> Known:
    found = [listed(type_.shape, known) for type_, known in zip(types, parts, strict=True)]
    return None if None in found else tuple([number for part in found for number in part or ()])


integer_rule("Pack")(lambda values, values_value, axis: _joined(values, values_value) if axis == 0 else None)


@integer_rule("ConcatV2")
def _concat(
    values: Sequence[TensorType], values_value: Sequence[Known], axis_value: Known, output: TensorType
) -> Known:
    return _joined(values, values_value) if axis_value == (0,) or rank_of(output.shape) == 1 else None


@integer_rule("Split SplitV Unpack")
def _parts(value: TensorType, value_value: Known, output: Sequence[Any]) -> list[Known]:
    whole, sizes = _vector(value, value_value), [type_.element_count for type_ in output]
    return [whole and whole[end - size : end] for size, end in zip(sizes, accumulate(sizes), strict=True)]


@integer_rule("Slice")
def _slice(input: TensorType, input_value: Known, begin_value: Known, output: Any) -> Known:
    if input_value is None or (starts := all_known(begin_value)) is None:
        return None
    places = [0]
    for whole, start, size in zip(input.shape or (), starts, output.shape, strict=True):
        places = [place * (whole or 0) + start + step for place in places for step in range(size)]
    return tuple([input_value[place] for place in places])


@integer_rule("StridedSlice")
def _strided_slice(
    input: TensorType, input_value: Known, begin_value: Known, end_value: Known, strides_value: Known, op: Operation
) -> Known:
    if (whole := _vector(input, input_value)) is None or not (begin_value and end_value and strides_value):
        return None
    (cut,) = filter(None, cuts_of(op, 1, begin_value, end_value, strides_value))
    return None if (taken := cut.taken(len(whole))) is None else tuple([whole[place] for place in taken])


@integer_rule("Gather GatherV2")
def _gather(params: TensorType, params_value: Known, indices_value: Known) -> Known:
    if (whole := _vector(params, params_value)) is None or indices_value is None:
        return None
    return tuple([whole[place] if place is not None and 0 <= place < len(whole) else None for place in indices_value])


@integer_rule("Range")
def _range(start_value: Known, delta_value: Known, output: Any) -> Known:
    start, delta = only(start_value), only(delta_value)
    return None if start is None or delta is None else tuple([start + n * delta for n in range(output.element_count)])


@integer_rule("InvertPermutation")
def _inverse(x_value: Known) -> Known:
    return x_value and tuple([x_value.index(n) if n in x_value else None for n in range(len(x_value))])


integer_rule("BroadcastArgs")(lambda s0_value, s1_value: broadcast(s0_value, s1_value))


@integer_rule("BroadcastGradientArgs")
def _repeated(s0: TensorType, s1: TensorType, s0_value: Known, s1_value: Known) -> list[Known]:
    first, second = all_known(listed(s0.shape, s0_value)), all_known(listed(s1.shape, s1_value))
    return [None, None] if first is None or second is None else list(map(tuple, repeated_axes(first, second)))


@integer_rule("ConcatOffset")
def _offsets(concat_dim_value: Known, shape_value: Sequence[Known], offset: Sequence[Any]) -> list[Known]:
    axis, rank = only(concat_dim_value), offset[0].element_count
    if axis is None or not -rank <= axis < rank:
        return [None] * len(offset)
    sizes: list[Size] = [known[axis] if known else None for known in shape_value]
    return [replaced((0,) * rank, axis % rank, start) for start in accumulate([0, *sizes[:-1]], total)]


@integer_rule("DynamicStitch")
def _stitch(indices_value: Sequence[Known], data_value: Sequence[Known], merged: Any) -> Known:
    if rank_of(merged.shape) != 1 or any(all_known(places) is None for places in indices_value):
        return None
    found: dict[Size, Size] = {}
    for places, numbers in zip(indices_value, data_value, strict=True):
        found |= zip(places or (), numbers or [None] * len(places or ()), strict=False)
    return tuple(map(found.get, range(merged.element_count)))
