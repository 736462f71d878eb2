"""Padding, windows that slide over a tensor, and convolutions."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from pyopt.ir.types import Type
from pyopt.running.arrays import Array
from pyopt.running.errors import undefined_if
from pyopt.running.products import PRODUCTS_PER_STEP, Grouping, matrix_product
from pyopt.running.state import expect, reserve, spend
from pyopt.running.values import ELEMENTS_PER_STEP

Ints = Sequence[int]
_PATCH_ELEMENTS = 2**22
"""About so many elements of a convolution's windows are copied out at a time."""


def pad(
    operand: Array, padding_value: Any, edge_padding_low: Ints, edge_padding_high: Ints, interior_padding: Ints
) -> Array:
    if not any((*edge_padding_low, *edge_padding_high, *interior_padding)):
        return operand
    undefined_if(min(interior_padding) < 0, "the interior padding is negative")
    shape, kept, places = [], [], []
    for size, low, high, gap in zip(operand.shape, edge_padding_low, edge_padding_high, interior_padding, strict=True):
        step = gap + 1
        shape.append(low + size + max(size - 1, 0) * gap + high)
        first = max(-(low // step), 0)  # Negative padding cuts off the elements before it, and those from `end` on.
        end = max(min(size, -((low - shape[-1]) // step)), first)
        kept.append(slice(first, end))
        places.append(slice(low + first * step, low + end * step, step))
    result = np.full(reserve(shape), padding_value, operand.dtype)
    result[tuple(places)] = operand[tuple(kept)]
    return result


def padded(array: Array, value: Any, padding: Sequence[Ints] | None, dilations: Ints | None = None) -> Array:
    lows, highs = zip(*padding, strict=True) if padding else [[0] * array.ndim] * 2
    return pad(array, value, lows, highs, [factor - 1 for factor in dilations or [1] * array.ndim])


def windows(array: Array, sizes: Ints, strides: Ints | None = None, dilations: Ints | None = None) -> Array:
    """A view with a dimension for each of the places of the window, and then for each of its own."""
    strides, dilations = strides or [1] * array.ndim, dilations or [1] * array.ndim
    reaches = [size and (size - 1) * factor + 1 for size, factor in zip(sizes, dilations, strict=True)]
    places = [max((n - reach) // step + 1, 0) for n, reach, step in zip(array.shape, reaches, strides, strict=True)]
    shape, factors = (*places, *sizes), (*strides, *dilations)
    steps = [stride * factor * (n > 1) for stride, factor, n in zip(array.strides * 2, factors, shape, strict=True)]
    raw = array.view(f"V{array.itemsize}")  # NumPy's array interface cannot name every dtype.
    return np.lib.stride_tricks.as_strided(raw, shape, steps, writeable=False).view(array.dtype)


def convolve(
    image: Array,
    kernel: Array,
    element: Type,
    padding: Sequence[Ints] | None = None,
    *,
    strides: Ints | None = None,
    spread: Ints | None = None,
    dilations: Ints | None = None,
    feature_groups: int = 1,
    batch_groups: int = 1,
) -> Array:
    """The image and the result are laid out as batch, features, space, and the kernel as inputs, outputs, space.

    `spread` puts zeros between the elements of the image, as `dilations` do between those of the kernel.
    """
    rank = image.ndim - 2
    steps, gaps, reach = ([1, 1, *(factors or [1] * rank)] for factors in (strides, spread, dilations))
    image = padded(image, 0, [(0, 0), (0, 0), *(padding or [(0, 0)] * rank)], gaps)
    view = windows(image, [1, 1, *kernel.shape[2:]], steps, reach)[(slice(None),) * image.ndim + (0, 0)]
    return _convolve(_in_groups(view, feature_groups, batch_groups), kernel, element)


def _in_groups(view: Array, feature_groups: int, batch_groups: int) -> Array:
    """With a leading dimension for the groups, of which at most one kind has several."""
    batch, features, *rest = view.shape
    if batch_groups > 1:
        return view.reshape(batch_groups, batch // batch_groups, features, *rest)
    return view.reshape(batch, feature_groups, features // feature_groups, *rest).swapaxes(0, 1)


def _convolve(view: Array, kernel: Array, element: Type) -> Array:
    """From groups, batch, features, places and window to batch, features and places."""
    rank, (groups, batch), (inputs, outputs) = kernel.ndim - 2, view.shape[:2], kernel.shape[:2]
    places, window = view.shape[3 : 3 + rank], range(3 + rank, view.ndim)
    reserve([batch, outputs, *places])
    expect(view.size // ELEMENTS_PER_STEP + view.size * outputs // groups // PRODUCTS_PER_STEP)
    kernel = kernel.reshape(inputs, groups, outputs // groups, *kernel.shape[2:])
    weights = Grouping.of(kernel.shape, [1], [*range(3, 3 + rank), 0], [2]).apply(kernel)
    rows = view.transpose(0, 1, *range(3, 3 + rank), *window, 2)
    axis = 1 + int(np.argmax([batch, *places]))
    parts = []
    for part in np.array_split(rows, max(min(rows.size // _PATCH_ELEMENTS, rows.shape[axis]), 1), axis):
        lead = reserve(part.shape)[: 2 + rank]
        spend(part.size // ELEMENTS_PER_STEP)
        patches = part.reshape(groups, math.prod(lead[1:]), weights.shape[1])
        parts.append(matrix_product(np.ascontiguousarray(patches), weights, element).reshape(*lead, outputs // groups))
    whole = np.moveaxis(np.concatenate(parts, axis) if len(parts) > 1 else parts[0], 0, -2)
    return np.moveaxis(whole.reshape(batch, *places, outputs), -1, 1)
