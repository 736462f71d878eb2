"""Reductions, running totals, segments and the largest elements."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from pyopt.dialects.tf.records import setting
from pyopt.dialects.tf.semantics.common import check_indices, computes, ints, result_element
from pyopt.dialects.tf.sizes import axes_in
from pyopt.ir.operations import Operation
from pyopt.ir.types import FloatType, Type
from pyopt.running import scalars
from pyopt.running.arrays import Array, limits_of
from pyopt.running.errors import undefined_if
from pyopt.running.meanings import Portable
from pyopt.running.noise import noisy_sum
from pyopt.running.state import reserve


def summed(array: Array, axes: tuple[int, ...], element: Type, keep: bool = False) -> Any:
    """Floats are added in 64 bits: NumPy adds along an outer dimension one by one, which a long sum does not bear."""
    total = array.sum(
        axes, np.result_type(array, np.float64) if array.dtype.kind in "fc" else array.dtype, keepdims=keep
    )
    terms = math.prod([array.shape[axis] for axis in axes])
    return noisy_sum(total.astype(array.dtype), terms, lambda: abs(array).sum(axes, keepdims=keep), element)


def _axes(input: Array, indices: Array) -> tuple[int, ...]:
    return tuple(axes_in(ints(indices), input.ndim))


computes("Sum")(lambda x, axes, *, keep_dims, op: summed(x, _axes(x, axes), result_element(op), keep_dims))
computes("Prod")(lambda x, axes, *, keep_dims: x.prod(_axes(x, axes), x.dtype, keepdims=keep_dims))
computes("All")(lambda x, axes, *, keep_dims: x.all(_axes(x, axes), keepdims=keep_dims))
computes("Any")(lambda x, axes, *, keep_dims: x.any(_axes(x, axes), keepdims=keep_dims))
computes("Max", Portable.FINITE)(
    lambda x, axes, *, keep_dims: x.max(_axes(x, axes), keepdims=keep_dims, initial=limits_of(x)[0])
)
computes("Min", Portable.FINITE)(
    lambda x, axes, *, keep_dims: x.min(_axes(x, axes), keepdims=keep_dims, initial=limits_of(x)[1])
)
computes("L2Loss")(lambda t, *, op: summed(t * t, tuple(range(t.ndim)), result_element(op)) / 2)


@computes("Mean")
def _mean(input: Array, indices: Array, *, keep_dims: bool, op: Operation) -> Any:
    """Integers are added in 64 bits, and their mean is rounded toward zero."""
    terms = math.prod([input.shape[axis] for axis in _axes(input, indices)])
    if input.dtype.kind in "fc":
        return summed(input, _axes(input, indices), result_element(op), keep_dims) / terms
    total = input.sum(_axes(input, indices), keepdims=keep_dims)
    return scalars.quotient(total, total.dtype.type(max(terms, 1)))


@computes("ArgMax ArgMin", Portable.FINITE)
def _arg_extreme(input: Array, axis: Array, *, op: Operation) -> Any:
    """NaN is never preferred."""
    choose, worst = (np.argmax, -np.inf) if op.name == "tf.ArgMax" else (np.argmin, np.inf)
    return choose(np.where(input != input, worst, input) if input.dtype.kind == "f" else input, axis.item())


@computes("Cumprod Cumsum")
def _cumulative(x: Array, axis: Array, *, exclusive: bool, reverse: bool, op: Operation) -> Array:
    combine = np.add if op.name == "tf.Cumsum" else np.multiply
    rows = np.moveaxis(x, axis.item(), 0)[:: -1 if reverse else 1]
    if exclusive:
        rows = np.concatenate([np.full_like(rows[:1], combine.identity), rows[:-1]])
    totals = combine.accumulate(rows, dtype=x.dtype)
    if combine is np.add:
        totals = noisy_sum(totals, len(rows), lambda: abs(rows).cumsum(0), result_element(op))
    return np.moveaxis(totals[:: -1 if reverse else 1], 0, axis.item())


def _by_segment(combine: np.ufunc, start: Any, data: Array, ids: Array, count: int) -> Array:
    found, kept = np.full(reserve([count, *data.shape[ids.ndim :]]), start, data.dtype), ids >= 0
    check_indices(ids[kept], count)
    combine.at(found, ids[kept], data[kept])
    return found


@computes("UnsortedSegmentSum")
def _segment_sums(data: Array, ids: Array, count: Any, *, op: Operation) -> Any:
    sums = _by_segment(np.add, 0, data, ids, count.item())
    return noisy_sum(sums, ids.size, lambda: _by_segment(np.add, 0, abs(data), ids, count.item()), result_element(op))


computes("UnsortedSegmentProd")(lambda data, ids, count: _by_segment(np.multiply, 1, data, ids, count.item()))


@computes("UnsortedSegmentMax UnsortedSegmentMin", Portable.FINITE)
def _segment_extremes(data: Array, ids: Array, count: Array, *, op: Operation) -> Array:
    """They start from a finite number."""
    element, (least, greatest) = result_element(op), limits_of(data)
    if isinstance(element, FloatType):
        least = -(greatest := element.format.to_float(element.format.largest()))
    combine, start = (np.maximum, least) if op.name.endswith("Max") else (np.minimum, greatest)
    return _by_segment(combine, start, data, ids, count.item())


@computes("SegmentSum")
def _sorted_segment_sums(data: Array, ids: Array, *, op: Operation) -> Any:
    undefined_if(np.diff(ids, prepend=0) < 0, "its segments are negative, or not in order")
    return _segment_sums(data, ids, ids.max(initial=-1) + 1, op=op)


@computes("DenseBincount")
def _bincount(input: Array, size: Array, weights: Array, *, op: Operation) -> Array:
    """A number from `size` on is not counted."""
    undefined_if(input < 0, "it counts a negative number")
    rows, bins = np.atleast_2d(input), size.item()
    amounts = weights.reshape(rows.shape) if weights.size else np.ones(rows.shape, weights.dtype)
    places = np.where(rows < bins, rows + bins * np.arange(len(rows))[:, None], -1)
    if setting(op, "binary_output"):
        return _by_segment(np.maximum, 0, np.ones_like(amounts), places, len(rows) * bins).reshape(
            *input.shape[:-1], bins
        )
    return _by_segment(np.add, 0, amounts, places, len(rows) * bins).reshape(*input.shape[:-1], bins)


@computes("TopKV2", Portable.FINITE)
def _top_k(input: Array, k: Array) -> list[Array]:
    """They are always sorted, and of equal ones the first comes first."""
    order = input.shape[-1] - 1 - np.argsort(input[..., ::-1], kind="stable")[..., ::-1][..., : k.item()]
    return [np.take_along_axis(input, order, -1), order]


@computes("InTopKV2", Portable.FINITE)
def _in_top_k(predictions: Array, targets: Array, k: Array) -> Any:
    """Not if the row has a number that is not finite, or the target is no class."""
    is_target = targets[:, None] == np.arange(predictions.shape[1])
    larger = (predictions > np.where(is_target, predictions, 0).sum(1, keepdims=True)).sum(1)
    return is_target.any(1) & np.isfinite(predictions).all(1) & (larger < k)


@computes("LowerBound UpperBound", Portable.ALWAYS)
def _places(sorted_inputs: Array, values: Array, *, op: Operation) -> Array:
    rows = zip(sorted_inputs, values, strict=True)
    found = [np.searchsorted(row, own, "left" if op.name == "tf.LowerBound" else "right") for row, own in rows]
    return np.array(found, np.int64).reshape(values.shape)
