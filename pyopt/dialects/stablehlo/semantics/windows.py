"""A window that slides over a tensor, as a view with a dimension for each of its places and each of its own."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from pyopt.dialects.stablehlo.semantics.layout import Ints, pad
from pyopt.running.arrays import Array


def padded(array: Array, value: Any, padding: Sequence[Ints] | None, dilations: Ints | None) -> Array:
    lows, highs = zip(*padding, strict=True) if padding else [[0] * array.ndim] * 2
    return pad(array, value, lows, highs, [factor - 1 for factor in dilations or [1] * array.ndim])


def windows(array: Array, sizes: Ints, strides: Ints | None = None, dilations: Ints | None = None) -> Array:
    strides, dilations = strides or [1] * array.ndim, dilations or [1] * array.ndim
    reaches = [size and (size - 1) * factor + 1 for size, factor in zip(sizes, dilations, strict=True)]
    places = [max((n - reach) // step + 1, 0) for n, reach, step in zip(array.shape, reaches, strides, strict=True)]
    shape, factors = (*places, *sizes), (*strides, *dilations)
    steps = [stride * factor * (n > 1) for stride, factor, n in zip(array.strides * 2, factors, shape, strict=True)]
    raw = array.view(f"V{array.itemsize}")  # NumPy's array interface cannot name every dtype.
    return np.lib.stride_tricks.as_strided(raw, shape, steps, writeable=False).view(array.dtype)
