"""Slices, gathers, scatters and diagonals. An index out of bounds is an error, as on a CPU."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from pyopt.dialects.tf.diagonals import Band, band_of
from pyopt.dialects.tf.records import setting
from pyopt.dialects.tf.semantics.common import check_indices, computes, ints, moves
from pyopt.dialects.tf.semantics.elementwise import divide
from pyopt.dialects.tf.slicing import cuts_of
from pyopt.ir.operations import Operation
from pyopt.running.arrays import Array, left_open, widened
from pyopt.running.meanings import Portable
from pyopt.running.state import reserve


@moves("Slice", views=True)
def _slice(input: Array, begin: Array, size: Array) -> Array:
    pairs = zip(ints(begin), ints(size), strict=True)
    return input[(*[slice(start, None if length == -1 else start + length) for start, length in pairs], ...)]


@moves("StridedSlice", views=True)
def strided_slice(input: Array, *bounds: Array, op: Operation) -> Array:
    cuts = cuts_of(op, input.ndim, *[tuple(ints(bound)) for bound in bounds])
    return input[(*[cut and cut.picks for cut in cuts], ...)]


@moves("StridedSliceGrad")
def _strided_slice_grad(shape: Array, *rest: Array, op: Operation) -> Array:
    whole = np.zeros(ints(shape), rest[3].dtype)
    strided_slice(whole, *rest[:3], op=op)[...] = rest[3]
    return whole


@moves("GatherV2")
def gather(params: Array, indices: Array, axis: Any = 0, *, batch_dims: int) -> Array:
    place, batch = np.ravel(axis).item() % params.ndim, batch_dims + indices.ndim if batch_dims < 0 else batch_dims
    check_indices(indices, params.shape[place])
    shape, rows = (
        params.shape[:place] + indices.shape[batch:] + params.shape[place + 1 :],
        math.prod(params.shape[:batch]),
    )
    table = params.reshape(rows, math.prod(params.shape[batch:place]), *params.shape[place:])
    picked = table[np.arange(rows)[:, None], :, indices.reshape(rows, math.prod(indices.shape[batch:]))]
    return picked.swapaxes(1, 2).reshape(shape)


moves("Gather")(lambda params, indices: gather(params, indices, batch_dims=0))


def _points(indices: Array, shape: tuple[int, ...], op: Operation) -> tuple[Array, Array]:
    """For each point, its place among the slices in row-major order, and whether it is inside."""
    places, inside = np.zeros(indices.shape[:-1], np.int64), np.ones(indices.shape[:-1], bool)
    for column, size in zip(np.moveaxis(indices, -1, 0), shape, strict=False):
        if setting(op, "bad_indices_policy") != "IGNORE":
            check_indices(np.asarray(column), size)
        places, inside = places * size + column, inside & (column >= 0) & (column < size)
    return np.asarray(places), np.asarray(inside)


def _as_slices(tensor: Array, indices: Array) -> Array:
    depth = indices.shape[-1]
    return tensor.reshape(math.prod(tensor.shape[:depth]), *tensor.shape[depth:])


@moves("GatherNd")
def gather_nd(params: Array, indices: Array, *, op: Operation) -> Array:
    (places, inside), table = _points(indices, params.shape, op), _as_slices(params, indices)
    found = np.zeros(places.shape + table.shape[1:], params.dtype)
    found[inside] = table[places[inside]]
    return found


def _divide_at(rows: Array, places: Array, divisors: Array) -> None:
    """NumPy has no `at` for a division that rounds integers toward zero."""
    for place, divisor in zip(places, divisors, strict=True):
        rows[place] = divide(rows[place], divisor)


_AT: dict[str, Any] = {"Sub": np.subtract.at, "Mul": np.multiply.at, "Div": _divide_at}
_AT |= {"Max": np.maximum.at, "Min": np.minimum.at}


@computes("TensorScatterAdd TensorScatterMax TensorScatterMin TensorScatterSub")
def combine(tensor: Array, indices: Array, updates: Array, *, op: Operation) -> Array:
    (places, inside), found = _points(indices, tensor.shape, op), tensor.copy()
    _AT.get(op.name[-3:], np.add.at)(_as_slices(found, indices), places[inside], updates[inside])
    return found


@computes("ScatterNd")
def _scatter_nd(indices: Array, updates: Array, shape: Array, *, op: Operation) -> Array:
    return combine(np.zeros(ints(shape), updates.dtype), indices, updates, op=op)


@moves("TensorScatterUpdate")
def update(tensor: Array, indices: Array, updates: Array, *, op: Operation) -> Any:
    """Which of two updates of one place wins is left open."""
    (places, inside), last, first = _points(indices, tensor.shape, op), tensor.copy(), tensor.copy()
    _as_slices(last, indices)[places[inside]] = updates[inside]
    _as_slices(first, indices)[places[inside][::-1]] = updates[inside][::-1]
    return left_open(last, np.asarray((last != first) & ((last == last) | (first == first))), last)


@moves("DynamicStitch")
def _dynamic_stitch(*operands: Array) -> Any:
    """A row that no index names is left open."""
    half = len(operands) // 2
    count = max([int(places.max(initial=-1)) for places in operands[:half]]) + 1
    merged = np.zeros(reserve([count, *operands[half].shape[operands[0].ndim :]]), operands[half].dtype)
    is_open = np.ones(merged.shape, bool)
    for places, rows in zip(operands[:half], operands[half:], strict=True):
        check_indices(places, count)
        merged[places], is_open[places] = rows, False
    return left_open(merged, is_open, 0)


@moves("OneHot")
def _one_hot(indices: Array, depth: Array, on: Array, off: Array, *, axis: int) -> Any:
    classes = np.moveaxis(np.arange(depth.item()).reshape(depth.item(), *[1] * indices.ndim), 0, axis)
    return np.where(np.expand_dims(indices, axis) == classes, on, off)


@moves("ReverseSequence")
def _reverse_sequence(input: Array, lengths: Array, *, seq_dim: int, batch_dim: int) -> Array:
    rows = np.moveaxis(input, (batch_dim, seq_dim), (0, 1))
    check_indices(lengths, rows.shape[1] + 1)
    steps, ends = np.arange(rows.shape[1]), lengths[:, None]
    turned = rows[np.arange(len(rows))[:, None], np.where(steps < ends, ends - 1 - steps, steps)]
    return np.moveaxis(turned, (0, 1), (batch_dim, seq_dim))


@moves("MatrixBandPart")
def _band_part(input: Array, lower: Array, upper: Array) -> Any:
    """A negative number keeps that whole triangle."""
    rows, columns = np.indices(input.shape[-2:], sparse=True)
    inside = ((lower < 0) | (rows - columns <= lower)) & ((upper < 0) | (columns - rows <= upper))
    return np.where(inside, input, np.zeros((), input.dtype))


def _diagonals(band: Band, height: int, width: int) -> Iterator[tuple[Any, Any]]:
    """For each diagonal, its index in the matrices and that in the packed rows."""
    longest = band.longest(height, width)
    for diagonal in range(band.low, band.high + 1):
        rows = np.arange(max(-diagonal, 0), min(height, width - diagonal))
        at_right = (diagonal < 0 or band.upper_at_right) and (diagonal > 0 or band.lower_at_right)
        span = slice(longest - len(rows), None) if at_right else slice(len(rows))
        yield (..., rows, rows + diagonal), (..., *[band.high - diagonal] * len(band.rows), span)


@moves("MatrixDiagPartV3")
def _diag_part(input: Array, k: Array, padding: Array, *, op: Operation) -> Array:
    band, (*batch, height, width) = band_of(op, ints(k)), input.shape
    packed = np.full((*batch, *band.rows, band.longest(height, width)), padding)
    for in_matrix, in_rows in _diagonals(band, height, width):
        packed[in_rows] = input[in_matrix]
    return packed


@moves("MatrixSetDiagV3")
def _set_diag(input: Array, diagonal: Array, k: Array, *, op: Operation) -> Array:
    found = input.copy()
    for in_matrix, in_rows in _diagonals(band_of(op, ints(k)), *input.shape[-2:]):
        found[in_matrix] = diagonal[in_rows]
    return found


@moves("MatrixDiagV3")
def _diag(diagonal: Array, k: Array, height: Array, width: Array, padding: Array, *, op: Operation) -> Array:
    band = band_of(op, ints(k))
    shape = diagonal.shape[: -1 - len(band.rows)] + band.matrix(diagonal.shape[-1], height.item(), width.item())
    return _set_diag(np.broadcast_to(padding, shape), diagonal, k, op=op)


computes("Where", Portable.ALWAYS)(lambda input: np.argwhere(input))


@moves("ListDiff")
def _difference(x: Array, y: Array) -> list[Array]:
    places = np.flatnonzero(~np.isin(widened(x), widened(y)))
    return [x[places], places]


@moves("Unique")
def _unique(x: Array) -> list[Array]:
    """In the order in which they first occur."""
    _, firsts, inverse = np.unique(widened(x), return_index=True, return_inverse=True, equal_nan=False)
    return [x[np.sort(firsts)], np.argsort(np.argsort(firsts))[inverse]]
