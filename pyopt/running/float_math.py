"""IEEE 754 arithmetic on bit patterns, in any format: computed exactly, then rounded once.

A function gives None where the format has no pattern for the result.
"""

from __future__ import annotations

import math
from fractions import Fraction

from pyopt.ir.floats import FloatFormat


def exact(bits: int, format_: FloatFormat) -> Fraction:
    """The value of a finite pattern."""
    significand, exponent = format_.decode(bits)
    if format_.is_negative(bits):
        significand = -significand
    return Fraction(significand << max(exponent, 0), 1 << max(-exponent, 0))


def ordered(bits: int, format_: FloatFormat) -> Fraction | float:
    """A number that compares as the pattern does."""
    return exact(bits, format_) if format_.is_finite(bits) else format_.to_float(bits)


def nearest(value: Fraction, format_: FloatFormat, zero_is_negative: bool = False) -> int | None:
    if not format_.has_zero and value <= 0:
        return None
    negative = value < 0 if value else zero_is_negative
    bits = format_.round(negative, abs(value.numerator), value.denominator)
    return format_.infinity(negative) if bits is None else bits


def negate(bits: int, format_: FloatFormat) -> int | None:
    if format_.specials == "nan-negative-zero" and bits in (0, format_.sign_bit):
        return bits
    return bits ^ format_.sign_bit if format_.sign_bit else None


def _first_nan(a: int, b: int, format_: FloatFormat) -> int | None:
    """The first operand that is NaN, made quiet."""
    for bits in (a, b):
        if format_.is_nan(bits):
            return bits | 1 << (format_.fraction_bits - 1) if format_.has_infinity else bits
    return None


def add(a: int, b: int, format_: FloatFormat) -> int | None:
    if format_.is_finite(a) and format_.is_finite(b):
        both_negative = format_.is_negative(a) and format_.is_negative(b)
        return nearest(exact(a, format_) + exact(b, format_), format_, both_negative)
    if nan := _first_nan(a, b, format_):
        return nan
    if format_.is_infinite(a) and format_.is_infinite(b) and a != b:
        return format_.nan()
    return a if format_.is_infinite(a) else b


def subtract(a: int, b: int, format_: FloatFormat) -> int | None:
    opposite = b if format_.is_nan(b) else negate(b, format_)
    return None if opposite is None else add(a, opposite, format_)


def multiply(a: int, b: int, format_: FloatFormat) -> int | None:
    negative = format_.is_negative(a) != format_.is_negative(b)
    if format_.is_finite(a) and format_.is_finite(b):
        return nearest(exact(a, format_) * exact(b, format_), format_, negative)
    if nan := _first_nan(a, b, format_):
        return nan
    return format_.nan() if format_.is_zero(a) or format_.is_zero(b) else format_.infinity(negative)


def divide(a: int, b: int, format_: FloatFormat) -> int | None:
    negative = format_.is_negative(a) != format_.is_negative(b)
    if nan := _first_nan(a, b, format_):
        return nan
    if (format_.is_zero(a) and format_.is_zero(b)) or (format_.is_infinite(a) and format_.is_infinite(b)):
        return format_.nan()
    if format_.is_zero(b) or format_.is_infinite(a):
        return format_.infinity(negative)
    return nearest(Fraction(0) if format_.is_infinite(b) else exact(a, format_) / exact(b, format_), format_, negative)


def remainder(a: int, b: int, format_: FloatFormat) -> int | None:
    """As C's `fmod`: it has the sign of `a`."""
    if nan := _first_nan(a, b, format_):
        return nan
    if format_.is_infinite(a) or format_.is_zero(b):
        return format_.nan()
    if format_.is_infinite(b):
        return a
    x, y = exact(a, format_), exact(b, format_)
    return nearest(x - y * math.trunc(x / y), format_, format_.is_negative(a))


def extreme(a: int, b: int, format_: FloatFormat, *, largest: bool) -> int:
    """The larger or smaller operand, where -0 is below +0 and NaN wins."""
    choose = max if largest else min
    return _first_nan(a, b, format_) or choose(a, b, key=lambda x: (ordered(x, format_), not format_.is_negative(x)))


def convert_exactly(bits: int, source: FloatFormat, target: FloatFormat) -> int | None:
    """The same value in another format, if it has it. Of NaNs, only the default ones count as the same."""
    negative = source.is_negative(bits)
    if not source.is_finite(bits):
        if source.is_infinite(bits):
            return target.infinity(negative)
        return target.nan(negative and source.has_infinity) if bits == source.nan(negative) else None
    value = exact(bits, source)
    converted = nearest(value, target, negative)
    if converted is None or not target.is_finite(converted) or target.is_negative(converted) != negative:
        return None
    return converted if exact(converted, target) == value else None


def holds_all(wide: FloatFormat, narrow: FloatFormat) -> bool:
    """Whether every value of `narrow` is one of `wide`."""
    edges = [narrow.largest(), narrow.largest(True), 1, narrow.sign_bit, narrow.infinity(), narrow.nan()]
    fits = (convert_exactly(bits, narrow, wide) is not None for bits in edges if bits is not None)
    return wide.precision >= narrow.precision and all(fits)
