"""What Python's operators lack for writing a meaning once: each function takes numbers, or arrays of them.

A number is an `int`, an `ExactFloat` or a NumPy scalar. NumPy is imported only for what comes from it.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module
from typing import Any

from pyopt.ir.elements import is_boolean
from pyopt.ir.types import FloatType, IndexType, IntegerType, Type
from pyopt.running.exact_floats import ExactFloat, round_by_mode

_PLAIN = (int, bool, ExactFloat)


@cache
def arrays() -> Any:
    """The module `arrays`, and NumPy with it."""
    return import_module("pyopt.running.arrays")


def is_integer(type_: Type) -> bool:
    return isinstance(type_, IntegerType | IndexType)


def wrapping(type_: Any) -> Callable[[Any], Any]:
    """What turns any `int` into the value of an integer type that equals it modulo 2**width."""
    mask, half = (1 << type_.width) - 1, 1 << type_.width >> 1
    if is_boolean(type_):
        return lambda number: number & 1 == 1
    if getattr(type_, "signedness", "") == "u":
        return lambda number: number & mask
    return lambda number: ((number + half) & mask) - half


def as_unsigned(integer: Any, width: int) -> Any:
    """The other reading of a signed integer."""
    return integer & ((1 << width) - 1) if type(integer) in _PLAIN else arrays().as_unsigned(integer, width)


def unbounded(integer: Any) -> Any:
    """So that no sum or product of two of them wraps."""
    return integer if type(integer) in _PLAIN else arrays().unbounded(integer)


def where(condition: Any, if_true: Any, if_false: Any) -> Any:
    if getattr(condition, "ndim", 0):
        return arrays().np.where(condition, if_true, if_false)
    return if_true if condition else if_false


def maximum(a: Any, b: Any) -> Any:
    """Of floats, -0 is below +0, and NaN wins."""
    if type(a) is int:
        return a if a > b else b
    return a.extreme(b, largest=True) if type(a) is ExactFloat else arrays().maximum(a, b)


def minimum(a: Any, b: Any) -> Any:
    if type(a) is int:
        return a if a < b else b
    return a.extreme(b, largest=False) if type(a) is ExactFloat else arrays().minimum(a, b)


def quotient(a: Any, b: Any) -> Any:
    """Of integers, rounded toward zero."""
    floor = a // b
    return floor + ((floor < 0) & (floor * b != a))


def remainder(a: Any, b: Any) -> Any:
    """With the sign of `a`, as in C."""
    if type(a) is int:
        return a - b * quotient(a, b)
    return a.fmod(b) if type(a) is ExactFloat else arrays().remainder(a, b)


def converted(number: Any, target: Type) -> Any:
    """The nearest float of the type `target`, or the integer part."""
    if type(number) not in _PLAIN:
        return arrays().convert(number, target) if getattr(target, "width", 0) != 1 else abs(number) >= 1
    return ExactFloat.nearest(number, target.format) if isinstance(target, FloatType) else int(number)


def rounded(compute: Callable[..., Any], operands: Sequence[Any], target: FloatType, mode: str) -> Any:
    """What `compute` gives for floats, rounded once by one of `arith`'s rounding modes."""
    if type(operands[0]) is ExactFloat:
        return round_by_mode(compute, operands, target.format, mode)
    exact = [arrays().convert(operand, FloatType("f128")) for operand in operands]
    return arrays().each(lambda *numbers: round_by_mode(compute, numbers, target.format, mode), *exact)


def fits(number: Any, lowest: int, end: int) -> Any:
    """Whether the integer part of a float is in a range, whose bounds are zero or powers of two."""
    if type(number) is ExactFloat:
        return lowest - 1 < number < end
    return arrays().fits(number, lowest, end)


def reinterpreted(number: Any, source: Any, target: Any) -> Any:
    """The same bits as a value of another type."""
    if type(number) not in _PLAIN:
        return arrays().from_bits(arrays().to_bits(arrays().convert(number, source), source), target)
    bits = number.bits if type(number) is ExactFloat else as_unsigned(number, source.width)
    return ExactFloat(bits, target.format) if isinstance(target, FloatType) else bits
