"""Sums of products, at the speed of BLAS for integers too."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from pyopt.ir.types import Type
from pyopt.running.arrays import Array, as_unsigned, widened
from pyopt.running.noise import noisy_sum
from pyopt.running.special_functions import make_complex
from pyopt.running.state import reserve, spend

PRODUCTS_PER_STEP = 2**17
_SLOW_PRODUCTS_PER_STEP = 8
"""Of numbers that no dtype holds."""
_EXACT_BITS = 53
_SHORT_SUM, _FEW_PRODUCTS = 12, 1024
"""Within these, products are added in order, as StableHLO's own interpreter does. Beyond, BLAS chooses the order."""

Bilinear = Callable[[Array, Array], Any]


def multiply(lhs: Array, rhs: Array) -> Any:
    """NumPy's own product of complex numbers is rounded differently from one processor to another."""
    if lhs.dtype.kind != "c":
        return lhs * rhs
    return make_complex(lhs.real * rhs.real - lhs.imag * rhs.imag, lhs.real * rhs.imag + lhs.imag * rhs.real)


def matrix_product(a: Array, b: Array, element: Type) -> Any:
    """Of numbers that are added as `element`, whose rounding a run with noise imitates."""
    reserve([*a.shape[:-1], b.shape[-1]])
    a, b, count = widened(a), widened(b), a.shape[-1]
    if a.dtype.kind in "biu" or count > _SHORT_SUM or a.size * b.shape[-1] > _FEW_PRODUCTS or not a.size:
        found = matmul(a, b)
    else:
        found = sum([multiply(a[..., n, None], b[..., None, n, :]) for n in range(count)], np.zeros((), a.dtype))
    return noisy_sum(found, count, lambda: abs(a) @ abs(b), element)


class Grouping(NamedTuple):
    """Gives an array one dimension for each group of its dimensions."""

    order: list[int]
    sizes: list[int]

    @classmethod
    def of(cls, shape: Sequence[int], *groups: Sequence[int]) -> Grouping:
        sizes = [math.prod([shape[axis] for axis in group]) for group in groups]
        return cls([axis for group in groups for axis in group], sizes)

    def apply(self, array: Array) -> Array:
        merged = array.transpose(self.order).reshape(self.sizes)
        return np.ascontiguousarray(merged) if 0 in merged.strides[1:] else merged


def matmul(a: Array, b: Array) -> Array:
    return sum_products(np.matmul, a, b, a.shape[-1], a.size * b.shape[-1])


def sum_products(contract: Bilinear, a: Array, b: Array, terms: int, products: int) -> Array:
    """What `contract` gives for `widened` arrays. It takes `products` in all, and adds `terms` of them for each result.

    Integers are right modulo the size of their dtype.
    """
    steps = products // (_SLOW_PRODUCTS_PER_STEP if a.dtype.hasobject else PRODUCTS_PER_STEP)
    spend(steps)
    if a.dtype.kind not in "biu" or not a.size or not b.size:
        return np.asarray(contract(a, b))
    if math.prod([max(-int(array.min()), int(array.max())) for array in (a, b)]) * terms < 2**_EXACT_BITS:
        return _in_floats(contract, a, b).astype(np.int64)
    # Floats add digits of this size exactly. Of the products of digits, those beyond the width are not needed.
    width, size = 8 * a.itemsize, max((_EXACT_BITS - terms.bit_length()) // 2, 1)
    places, total = range(0, width, size), np.zeros((), np.uint64)
    lefts, rights = ([as_unsigned(x, width).astype(np.uint64) >> n & (1 << size) - 1 for n in places] for x in (a, b))
    for left, left_place in zip(lefts, places, strict=True):
        for right, place in zip(rights, range(left_place, width, size), strict=False):
            spend(steps)
            total = total + (_in_floats(contract, left, right).astype(np.uint64) << place)
    return np.asarray(total).astype(a.dtype)


def _in_floats(contract: Bilinear, a: Array, b: Array) -> Array:
    return np.asarray(contract(a.astype(np.float64), b.astype(np.float64)))


def contract(lhs: Array, rhs: Array, reduced: Sequence[int], element: Type) -> Array:
    """The sum of `lhs * rhs` along `reduced`, which are left with size 1."""
    kept = [loop for loop in range(lhs.ndim) if loop not in reduced]
    rows = [loop for loop in kept if lhs.shape[loop] != rhs.shape[loop] == 1]
    columns = [loop for loop in kept if rhs.shape[loop] != lhs.shape[loop] == 1]
    batch = [loop for loop in kept if lhs.shape[loop] == rhs.shape[loop]]

    def matrices(array: Array, *groups: Sequence[int]) -> Array:
        order = [loop for group in groups for loop in group]
        rest = [loop for loop in range(array.ndim) if loop not in order]
        sizes = [math.prod([array.shape[loop] for loop in group]) for group in groups]
        return array.transpose(order + rest).reshape(sizes)

    a, b = matrices(lhs, batch, rows, reduced), matrices(rhs, batch, reduced, columns)
    found = noisy_sum(matmul(a, b), a.shape[2], lambda: abs(a) @ abs(b), element)
    order = [*batch, *rows, *columns, *reduced]
    shape = [1 if loop in reduced else (rhs if loop in columns else lhs).shape[loop] for loop in order]
    return np.asarray(found).reshape(shape).transpose(np.argsort(order))
