"""Dot products and convolutions, as products of matrices."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from pyopt.dialects import stablehlo as hlo
from pyopt.dialects.stablehlo.semantics.elementwise import multiply
from pyopt.dialects.stablehlo.semantics.layout import Ints
from pyopt.dialects.stablehlo.semantics.windows import padded, windows
from pyopt.ir.operations import Operation
from pyopt.ir.types import TensorType, Type
from pyopt.running.arrays import Array, convert, widened
from pyopt.running.state import reserve, spend

_PRODUCTS_PER_STEP = 2**17
_SHORT_SUM, _FEW_PRODUCTS = 12, 1024
"""Within these, products are added in order, as StableHLO's own interpreter does. Beyond, BLAS chooses the order."""
_PATCH_ELEMENTS = 2**22
"""About so many elements of a convolution's windows are copied out at a time."""


def _factor(array: Array, element: Type) -> Array:
    """As the result's type, but a float is not rounded to a narrower one first."""
    if widened(array).dtype.kind in "fc" and array.itemsize >= (narrow := convert(0, element)).itemsize:
        return widened(array) if widened(narrow).dtype.kind == widened(array).dtype.kind else convert(array, element)
    return convert(array, element)


def _matmul(a: Array, b: Array) -> Any:
    reserve([*a.shape[:-1], b.shape[-1]])
    spend(a.size * b.shape[-1] // _PRODUCTS_PER_STEP)
    a, b = widened(a), widened(b)
    if a.dtype.kind in "biu" and a.size and b.size:  # Floats are much faster, where they are exact.
        bounds = [max(-int(array.min()), int(array.max())) for array in (a, b)]
        if math.prod(bounds) * a.shape[-1] < 2**53:
            return (a.astype(np.float64) @ b.astype(np.float64)).astype(np.int64)
    if a.shape[-1] > _SHORT_SUM or a.size * b.shape[-1] > _FEW_PRODUCTS or not a.size:
        return a @ b
    return sum([multiply(a[..., n, None], b[..., None, n, :]) for n in range(a.shape[-1])], np.zeros((), a.dtype))


def contract(lhs: Array, rhs: Array, numbers: Sequence[Ints], element: Type) -> Array:
    """`numbers` are the batching dimensions of both sides, then the contracting ones."""
    lhs_batch, rhs_batch, lhs_summed, rhs_summed = numbers
    lhs_free = [axis for axis in range(lhs.ndim) if axis not in (*lhs_batch, *lhs_summed)]
    rhs_free = [axis for axis in range(rhs.ndim) if axis not in (*rhs_batch, *rhs_summed)]
    a = _grouped(_factor(lhs, element), lhs_batch, lhs_free, lhs_summed)
    b = _grouped(_factor(rhs, element), rhs_batch, rhs_summed, rhs_free)
    shape = [lhs.shape[axis] for axis in (*lhs_batch, *lhs_free)] + [rhs.shape[axis] for axis in rhs_free]
    return convert(_matmul(a, b).reshape(shape), element)


def _grouped(array: Array, *groups: Ints) -> Array:
    """With one dimension for each group of dimensions."""
    sizes = [math.prod([array.shape[axis] for axis in group]) for group in groups]
    grouped = array.transpose([axis for group in groups for axis in group]).reshape(sizes)
    return np.ascontiguousarray(grouped) if 0 in grouped.strides[1:] else grouped


@hlo.DOT_GENERAL.evaluate
def dot_general(lhs: Array, rhs: Array, dot_dimension_numbers: hlo.DotDimensions, result: TensorType) -> Array:
    return contract(lhs, rhs, dot_dimension_numbers.fields, result.element)


hlo.DOT.evaluate(lambda lhs, rhs, result: contract(lhs, rhs, [(), (), [lhs.ndim - 1], [0]], result.element))


@hlo.EINSUM.evaluate
@hlo.UNARY_EINSUM.evaluate
def einsum(*operands: Array, einsum_config: str, result: TensorType) -> Any:
    spend(math.prod([operand.size for operand in operands]) // _PRODUCTS_PER_STEP**2)
    return np.einsum(einsum_config, *[widened(_factor(x, result.element)) for x in operands], optimize=True)


@hlo.CONVOLUTION.evaluate
def convolution(lhs: Array, rhs: Array, padding: Sequence[Ints] | None, op: Operation, result: TensorType) -> Array:
    """The input is laid out as batch, features, space, and the kernel as inputs, outputs, space."""
    input_layout, kernel_layout, output_layout = op["dimension_numbers"].layouts
    image, kernel = _factor(lhs, result.element).transpose(input_layout), _factor(rhs, result.element)
    reversed_axes = tuple([2 + n for n, is_reversed in enumerate(op["window_reversal"] or ()) if is_reversed])
    kernel = np.flip(kernel.transpose(kernel_layout), reversed_axes)
    space = range(2, image.ndim)
    strides, spread, reach = ([1, 1, *(op[name] or [1] * len(space))] for name in _WINDOW_FACTORS)
    image = padded(image, 0, [(0, 0), (0, 0), *(padding or [(0, 0)] * len(space))], spread)
    view = windows(image, [1, 1, *kernel.shape[2:]], strides, reach)[(slice(None),) * image.ndim + (0, 0)]
    output = _convolve(_in_groups(view, op["feature_group_count"], op["batch_group_count"]), kernel)
    return np.moveaxis(output, range(output.ndim), output_layout)


_WINDOW_FACTORS = ("window_strides", "lhs_dilation", "rhs_dilation")


def _in_groups(view: Array, feature_groups: int, batch_groups: int) -> Array:
    """With a leading dimension for the groups, of which at most one kind has several."""
    batch, features, *rest = view.shape
    if batch_groups > 1:
        return view.reshape(batch_groups, batch // batch_groups, features, *rest)
    return view.reshape(batch, feature_groups, features // feature_groups, *rest).swapaxes(0, 1)


def _convolve(view: Array, kernel: Array) -> Array:
    """From groups, batch, features, places and window to batch, features and places."""
    rank, (groups, batch), (inputs, outputs) = kernel.ndim - 2, view.shape[:2], kernel.shape[:2]
    places, window = view.shape[3 : 3 + rank], range(3 + rank, view.ndim)
    reserve([batch, outputs, *places])
    weights = _grouped(
        kernel.reshape(inputs, groups, outputs // groups, *kernel.shape[2:]), [1], [*range(3, 3 + rank), 0], [2]
    )
    rows = view.transpose(0, 1, *range(3, 3 + rank), *window, 2)
    axis = 1 + int(np.argmax([batch, *places]))
    parts = []
    for part in np.array_split(rows, max(min(rows.size // _PATCH_ELEMENTS, rows.shape[axis]), 1), axis):
        lead = reserve(part.shape)[: 2 + rank]
        patches = part.reshape(groups, math.prod(lead[1:]), weights.shape[1])
        parts.append(_matmul(np.ascontiguousarray(patches), weights).reshape(*lead, outputs // groups))
    whole = np.moveaxis(np.concatenate(parts, axis) if len(parts) > 1 else parts[0], 0, -2)
    return np.moveaxis(whole.reshape(batch, *places, outputs), -1, 1)


@hlo.DYNAMIC_CONV.evaluate
def dynamic_conv(lhs: Array, rhs: Array, padding: Array, op: Operation, result: TensorType) -> Any:
    return convolution(lhs, rhs, widened(padding).tolist(), op, result)
