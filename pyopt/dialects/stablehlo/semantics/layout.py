"""The ops that move elements: broadcasts, reshapes, slices and pads."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from pyopt.dialects import stablehlo as hlo
from pyopt.ir.operations import Operation
from pyopt.ir.types import TensorType
from pyopt.running.arrays import Array, broadcast, convert, unspecified, widened
from pyopt.running.errors import Undefined, undefined_if
from pyopt.running.meanings import exact, updates, views
from pyopt.running.state import reserve
from pyopt.running.windows import pad

Ints = Sequence[int]


def listed(array: Array) -> list[int]:
    numbers: list[int] = widened(array).reshape(-1).tolist()
    return numbers


def _with_sizes(result: TensorType, known: dict[int, int]) -> list[int]:
    """The shape of a result in which a dimension may be bounded."""
    sizes = [known.get(axis) if size is None else size for axis, size in enumerate(result.shape or ())]
    undefined_if(None in sizes, "nothing gives the dynamic size of its result")
    return [size or 0 for size in sizes]


@lru_cache(maxsize=256)
def _alignment(source: Ints, shape: Ints, dimensions: Ints) -> tuple[list[int], list[int]]:
    """The order of axes, and then the sizes, under which an array of the shape `source` broadcasts as NumPy's do."""
    sizes = [1] * len(shape)
    for size, place in zip(source, dimensions, strict=True):
        if size not in (1, shape[place]):
            raise Undefined(f"it cannot broadcast the size {size} to {shape[place]}")
        sizes[place] = size
    return sorted(range(len(source)), key=dimensions.__getitem__), sizes


def broadcast_in_dim(operand: Array, shape: Ints, dimensions: Ints) -> Array:
    order, sizes = _alignment(operand.shape, tuple(shape), tuple(dimensions))
    return broadcast(operand.transpose(order).reshape(sizes), shape)


@hlo.BROADCAST_IN_DIM.evaluate
@views
def _broadcast_in_dim(operand: Array, broadcast_dimensions: Ints, result: TensorType) -> Array:
    shape: Any = result.shape
    if result.element_count is None:
        shape = _with_sizes(result, dict(zip(broadcast_dimensions, operand.shape, strict=True)))
    return broadcast_in_dim(operand, shape, broadcast_dimensions)


@hlo.DYNAMIC_BROADCAST_IN_DIM.evaluate
@views
def _dynamic_broadcast_in_dim(operand: Array, output_dimensions: Array, broadcast_dimensions: Ints) -> Array:
    return broadcast_in_dim(operand, reserve(listed(output_dimensions)), broadcast_dimensions)


def _reshaped(operand: Array, shape: Ints) -> Array:
    if math.prod(shape) != operand.size:
        raise Undefined(f"{operand.size} elements do not fill the shape {list(shape)}")
    return operand.reshape(shape)


@hlo.RESHAPE.evaluate
@views
def _reshape(operand: Array, result: TensorType) -> Array:
    rest = operand.size // math.prod([size or 1 for size in result.shape or ()])
    return _reshaped(operand, [rest if size is None else size for size in result.shape or ()])


hlo.DYNAMIC_RESHAPE.evaluate(views(lambda operand, output_shape: _reshaped(operand, reserve(listed(output_shape)))))
hlo.BROADCAST.evaluate(
    views(lambda operand, broadcast_sizes: np.broadcast_to(operand, broadcast_sizes + operand.shape))
)
hlo.TRANSPOSE.evaluate(views(lambda operand, permutation: operand.transpose(permutation)))
hlo.REVERSE.evaluate(views(lambda operand, dimensions: np.flip(operand, dimensions)))
hlo.GET_DIMENSION_SIZE.evaluate(views(lambda operand, dimension: operand.shape[dimension]))


@hlo.CONCATENATE.evaluate
@exact
def concatenate(inputs: Sequence[Array], dimension: int) -> Array:
    reserve([sum([part.size for part in inputs])])
    return np.concatenate(inputs, dimension)


@hlo.SET_DIMENSION_SIZE.evaluate
@exact
def set_dimension_size(operand: Array, size: Array, dimension: int, result: TensorType) -> Array:
    shape = list(operand.shape)
    shape[dimension] = max(int(size) - shape[dimension], 0)
    undefined_if(size < 0, f"the size {size} is negative")
    whole = np.concatenate([operand, unspecified(shape, result.element)], dimension) if shape[dimension] else operand
    return whole[(slice(None),) * dimension + (slice(int(size)),)]


def _iota(shape: Ints, dimension: int, op: Operation) -> Array:
    type_: Any = op.results[0].type
    return broadcast_in_dim(convert(np.arange(shape[dimension]), type_.element), shape, [dimension])


hlo.IOTA.evaluate(exact(lambda iota_dimension, output, op: _iota(_with_sizes(output, {}), iota_dimension, op)))
hlo.DYNAMIC_IOTA.evaluate(
    exact(lambda output_shape, iota_dimension, op: _iota(reserve(listed(output_shape)), iota_dimension, op))
)


@hlo.SLICE.evaluate
@views
def slice_(operand: Array, start_indices: Ints, limit_indices: Ints, strides: Ints) -> Array:
    for size, start, limit, stride in zip(operand.shape, start_indices, limit_indices, strides, strict=True):
        if not 0 <= start <= limit <= size or stride <= 0:
            raise Undefined(f"{start}:{limit}:{stride} is no slice of a dimension of size {size}")
    return np.asarray(operand[tuple(map(slice, start_indices, limit_indices, strides))])


hlo.REAL_DYNAMIC_SLICE.evaluate(views(lambda *operands: slice_(operands[0], *map(listed, operands[1:]))))


def _clamped_box(shape: Ints, starts: Sequence[Array], sizes: Ints) -> tuple[Any, ...]:
    firsts = [max(min(int(start), whole - size), 0) for whole, start, size in zip(shape, starts, sizes, strict=True)]
    return (*[slice(first, first + size) for first, size in zip(firsts, sizes, strict=True)], ...)


@hlo.DYNAMIC_SLICE.evaluate
@views
def dynamic_slice(operand: Array, start_indices: Sequence[Array], slice_sizes: Ints) -> Any:
    return operand[_clamped_box(operand.shape, start_indices, slice_sizes)]


@hlo.DYNAMIC_UPDATE_SLICE.evaluate
@exact
@updates("operand")
def dynamic_update_slice(operand: Array, update: Array, start_indices: Sequence[Array]) -> Array:
    operand[_clamped_box(operand.shape, start_indices, update.shape)] = update
    return operand


hlo.PAD.evaluate(exact(pad))
hlo.DYNAMIC_PAD.evaluate(exact(lambda *operands: pad(operands[0], operands[1], *map(listed, operands[2:]))))
