"""Conversions to and from any float of fewer than 32 bits, by integer ops on its bits."""

from __future__ import annotations

from pyopt.conversions.arith_expand.elements import Elements
from pyopt.definitions.binding import require
from pyopt.ir.floats import FloatFormat
from pyopt.ir.types import F32, FloatType, IntegerType

_SINGLE = F32.format
_NAN, _INFINITY = 0x7FC00000, 0x7F800000


def _unsigned(width: int) -> IntegerType:
    return IntegerType(width, "u")


def extended(x: Elements) -> Elements:
    """As an `f32`, which holds every such number."""
    format_, bits = x.format, x.bits().to(_unsigned(32))
    moved = _SINGLE.fraction_bits - format_.fraction_bits
    if format_.has_infinity and format_.exponent_bits == _SINGLE.exponent_bits:
        return (bits << moved).bits_as(F32)
    magnitude = bits & format_.sign_bit - 1 if format_.sign_bit else bits
    wide = (magnitude << moved) + (_SINGLE.bias - format_.bias << _SINGLE.fraction_bits)
    if format_.has_zero:
        subnormal = magnitude.by("uitofp", giving=F32) * format_.to_float(1)
        wide = (magnitude < 1 << format_.fraction_bits).select(subnormal.bits(), wide)
    else:
        wide = magnitude.eq(0).choose(_SINGLE.from_float(format_.to_float(0)), wide)
    if format_.specials == "nan-negative-zero":
        return bits.eq(format_.sign_bit).choose(_NAN, wide | (bits ^ magnitude) << 32 - format_.width).bits_as(F32)
    if format_.specials != "none":
        special = (magnitude << moved) | _INFINITY if format_.has_infinity else _NAN
        wide = (magnitude > format_.largest()).choose(special, wide)
    return (wide | (bits ^ magnitude) << 32 - format_.width if format_.sign_bit else wide).bits_as(F32)


def _nearest(magnitude: Elements, source: FloatType, target: FloatFormat) -> Elements:
    """The bits of the nearest magnitude, ties to even, as if the exponent had no end."""
    wide = source.format
    moved, rebias = wide.fraction_bits - target.fraction_bits, wide.bias - target.bias
    is_odd = (magnitude >> moved) & 1 if target.has_zero else 1  # Without a fraction, a tie goes up.
    normal = ((magnitude + ((1 << moved - 1) - 1) + is_odd) >> moved) - (rebias << target.fraction_bits)
    if not target.has_zero:
        return (magnitude < wide.from_float(1.5 * target.to_float(0))).choose(0, normal.max(1))
    if not rebias:
        return normal
    # Beside this number a float has just the steps of the target's subnormals, so the sum is rounded to one of those.
    anchor = target.to_float(1) * 2.0**wide.fraction_bits
    subnormal = (magnitude.bits_as(source) + anchor).bits() - wide.from_float(anchor)
    return (magnitude < rebias + 1 << wide.fraction_bits).select(subnormal, normal)


def truncated(x: Elements, target: FloatType) -> Elements:
    """From a float of at least 32 bits, rounded once."""
    source, format_ = x.element, target.format
    assert isinstance(source, FloatType)
    require(not source.format.explicit_one, f"'{source}' has its leading one among its bits")
    bits = x.bits()
    magnitude = bits & source.format.sign_bit - 1
    narrow, nan = _nearest(magnitude, source, format_), format_.nan()
    if source is not F32 or format_.exponent_bits < _SINGLE.exponent_bits or not format_.has_infinity:
        narrow = (narrow > format_.largest()).choose(format_.overflow(False), narrow)
    if not format_.sign_bit:
        has_value = x > 0 if not format_.has_zero else x >= 0
        return has_value.choose(narrow, nan or 0).to(_unsigned(target.width)).bits_as(target)
    signed = narrow | (bits ^ magnitude) >> source.width - target.width
    if format_.specials == "nan-negative-zero":
        signed = narrow.eq(0).select(narrow, signed)
    return x.is_nan().choose(nan or 0, signed).to(_unsigned(target.width)).bits_as(target)
