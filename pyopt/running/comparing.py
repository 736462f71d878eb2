"""Finds and words where two arrays differ."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from pyopt.ir.types import FloatType, Type
from pyopt.running.arrays import Array, compact, to_bits, widened
from pyopt.running.values import to_attribute


def by_parts(test: Callable[[Array, Array], Any], a: Array, b: Array) -> Array:
    """Where a test of real numbers holds: for complex ones, of both parts. Floats come as `float64`."""
    a, b = widened(compact(a)), widened(compact(b))
    if a.dtype.kind == "c":
        return np.asarray(by_parts(test, a.real, b.real) & by_parts(test, a.imag, b.imag))
    return np.asarray(test(a.astype(np.float64), b.astype(np.float64)) if a.dtype.kind == "f" else test(a, b), bool)


def are_equal(a: Array, b: Array) -> Array:
    """All NaNs are equal, and so are the two zeros."""
    return by_parts(lambda x, y: (x == y) | ((x != x) & (y != y)), a, b)


def are_near(a: Array, b: Array, absolute: float, relative: float = 0.0) -> Array:
    """Equal, or finite floats that differ by no more than `absolute + relative * |b|`."""
    if widened(a).dtype.kind not in "fc":
        return are_equal(a, b)

    def test(x: Array, y: Array) -> Any:
        is_near = np.isfinite(x) & np.isfinite(y) & (abs(x - y) <= absolute + relative * abs(y))
        return is_near | are_equal(x, y)

    return by_parts(test, a, b)


def steps_between(a: Array, b: Array, element: FloatType) -> Array:
    """How many floats lie from one to the other. Infinite where only one is finite, or they are other infinities."""
    sign = element.format.sign_bit
    x, y = [to_bits(array, element).astype(np.uint64) for array in (a, b)]
    sizes = [bits & np.uint64(~sign % 2**64) for bits in (x, y)]
    apart = np.where((x ^ y) & np.uint64(sign), sizes[0] + sizes[1], np.maximum(*sizes) - np.minimum(*sizes))
    is_finite = np.isfinite(widened(a)) & np.isfinite(widened(b))
    return np.where(is_finite, apart, np.where(are_equal(a, b), 0, np.inf))


def first_false(agree: Array) -> tuple[int, ...] | None:
    return None if agree.all() else tuple(map(int, np.unravel_index(int(agree.argmin()), agree.shape)))


def spell_element(array: Array, index: tuple[int, ...], element: Type) -> str:
    constant: Any = to_attribute(array[index], element)
    parts = [str(part).partition(" : ")[0] for part in getattr(constant, "elements", [constant])]
    return parts[0] if len(parts) == 1 else f"({','.join(parts)})"


def spell_place(index: tuple[int, ...]) -> str:
    return f"element {list(index)}" if index else "the value"
