"""Reductions, running totals, segments and the largest elements."""

from __future__ import annotations

import math
from collections.abc import Callable

from pyopt.conversions.tf_to_stablehlo.lowering import Given, lower_each, lowers
from pyopt.conversions.tf_to_stablehlo.tensors import Tensor, region, scatter, stack, where
from pyopt.definitions.ops import OpDef
from pyopt.dialects import stablehlo as hlo
from pyopt.dialects.tf.records import setting
from pyopt.dialects.tf.sizes import Ints
from pyopt.ir.operations import Operation
from pyopt.ir.types import I32, FloatType, IntegerType, TensorType


def _reducing(kind: OpDef) -> Callable[..., Tensor]:
    return lambda input, axes, *, sizes: input.reduce(kind, axes.ints() if input.rank else ()).reshape(sizes)


def running_totals(x: Tensor, kind: OpDef, axis: int) -> Tensor:
    widths = [size if each == axis % x.rank else 1 for each, size in enumerate(x.shape)]
    return x.reduce_windows(kind, widths, [1] * x.rank, [(width - 1, 0) for width in widths])


def _accumulating(kind: OpDef) -> Callable[..., Tensor]:
    def accumulate(x: Tensor, axis: Given, *, exclusive: bool, reverse: bool) -> Tensor:
        place = axis.axis_of(x)
        rows = x.reverse([place] * reverse).pad_along(place, int(exclusive), -exclusive, x.neutral(kind))
        return running_totals(rows, kind, place).reverse([place] * reverse)

    return accumulate


def _by_segment(kind: OpDef) -> Callable[..., Tensor]:
    def combine(data: Tensor, ids: Tensor, *_: Tensor, sizes: Ints, op: Operation) -> Tensor:
        start, element = data.neutral(kind), getattr(op.results[0].type, "element", None)
        if math.isinf(start) and isinstance(element, FloatType):
            start = element.format.to_float(element.format.largest(negative=start < 0))
        return scatter(data.full(start, sizes), ids.reshape([*ids.shape, 1]), data, kind)

    return combine


lower_each(
    {
        "All": _reducing(hlo.AND),
        "Any": _reducing(hlo.OR),
        "Max": _reducing(hlo.MAXIMUM),
        "Min": _reducing(hlo.MINIMUM),
        "UnsortedSegmentMax": _by_segment(hlo.MAXIMUM),
        "UnsortedSegmentMin": _by_segment(hlo.MINIMUM),
    }
)
lower_each(
    {
        "Sum": _reducing(hlo.ADD),
        "Prod": _reducing(hlo.MULTIPLY),
        "Cumsum": _accumulating(hlo.ADD),
        "Cumprod": _accumulating(hlo.MULTIPLY),
        "SegmentSum UnsortedSegmentSum": _by_segment(hlo.ADD),
        "UnsortedSegmentProd": _by_segment(hlo.MULTIPLY),
        "L2Loss": lambda t: (t * t).sum(range(t.rank)) / 2,
    },
    widens=True,
)


@lowers("Mean", widens=True)
def _mean(input: Tensor, axes: Given, *, sizes: Ints) -> Tensor:
    terms = input.size // math.prod(sizes)
    wide = input if input.is_float else input.convert(IntegerType(64, "u" if input.is_unsigned else ""))
    return wide.sum(axes.ints() if input.rank else ()).reshape(sizes) / (terms if input.is_float else max(terms, 1))


def first_extreme(x: Tensor, kind: OpDef, axis: int) -> Tensor:
    """Its index. NaN is never preferred."""
    numbers = where(x.differs(x), x.neutral(kind), x) if x.is_float else x
    is_best = numbers.equals(numbers.reduce(kind, [axis], keep=True))
    return where(is_best, x.iota(x.shape, axis), x.shape[axis]).reduce(hlo.MINIMUM, [axis])


lowers("ArgMax")(lambda input, axis: first_extreme(input, hlo.MAXIMUM, axis.axis_of(input)))
lowers("ArgMin")(lambda input, axis: first_extreme(input, hlo.MINIMUM, axis.axis_of(input)))


@lowers("DenseBincount")
def _bincount(input: Tensor, size: Tensor, weights: Tensor, *, sizes: Ints, op: Operation) -> Tensor:
    is_binary = setting(op, "binary_output")
    amounts = weights if weights.size and not is_binary else weights.full(1, input.shape)
    points = stack([input.iota(input.shape, 0, input.element), input] if input.rank == 2 else [input], -1)
    return scatter(weights.full(0, sizes), points, amounts, hlo.MAXIMUM if is_binary else hlo.ADD)


@lowers("TopKV2")
def _top_k(input: Tensor, k: Tensor, *, sizes: Ints) -> list[Tensor]:
    """NaN counts as the largest, since a sort needs an order."""
    types = [TensorType((), element) for element in (input.element, input.element, I32, I32)]
    comes_first = region(input.b, types, lambda x, y, *_: [(x > y) | (x.differs(x) & y.equals(y))])
    columns = input.value, input.iota(input.shape, -1).value
    ordered = input.b.create(hlo.SORT, *columns, dimension=input.rank - 1, is_stable=True, regions=[comes_first])
    return [Tensor(input.b, result).part(-1, 0, sizes[-1]) for result in ordered.results]


@lowers("InTopKV2")
def _in_top_k(predictions: Tensor, targets: Tensor, k: Tensor) -> Tensor:
    is_target = targets.reshape([targets.size, 1]).equals(targets.iota(predictions.shape, 1, targets.element))
    larger = (predictions > where(is_target, predictions, 0).sum([1], keep=True)).convert(k.element).sum([1])
    return is_target.reduce(hlo.OR, [1]) & predictions.apply(hlo.IS_FINITE).reduce(hlo.AND, [1]) & (larger < k)


@lowers("LowerBound UpperBound")
def _places(sorted_inputs: Tensor, values: Tensor, *, op: Operation) -> Tensor:
    shape = [*values.shape, sorted_inputs.shape[1]]
    direction = "LT" if op.name == "tf.LowerBound" else "LE"
    return (
        sorted_inputs.broadcast(shape, [0, 2]).compare(direction, values.broadcast(shape, [0, 1])).convert(I32).sum([2])
    )
