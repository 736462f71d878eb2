"""Conversions. A constant that the target type cannot hold is left alone."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from pyopt.definitions.ops import OpDef
from pyopt.dialects.arith import (
    BITCAST,
    CONVERTF,
    EXTF,
    EXTSI,
    EXTUI,
    FPTOSI,
    FPTOUI,
    INDEX_CAST,
    INDEX_CASTUI,
    SHRSI,
    SHRUI,
    SITOFP,
    TRUNCF,
    TRUNCI,
    UITOFP,
    float_math,
)
from pyopt.dialects.arith.constants import elementwise, number, producer, scalar, unsigned
from pyopt.dialects.arith.rules.floats import fastmath_flags
from pyopt.ir.attributes import Attribute
from pyopt.ir.operations import Operation
from pyopt.ir.values import Value
from pyopt.rewriting.rewriter import Rewriter


def _converts(convert: Callable[[int, Any, Any], int | None], *definitions: OpDef) -> None:
    """Fold constants by `convert(number, source element type, target element type)`."""

    def fold(op: Operation) -> Attribute | None:
        if op.operands[0].constant is None:
            return None
        source, target = scalar(op.operands[0]), scalar(op.results[0])
        return elementwise(op, lambda a: convert(a, source, target))

    for definition in definitions:
        definition.fold(fold)


def _truncated(bits: int, source: Any, lowest: int, count: int) -> int | None:
    if not source.format.is_finite(bits):
        return None
    whole = math.trunc(float_math.exact(bits, source.format))
    return whole if lowest <= whole < lowest + count else None


_converts(lambda a, source, target: a, EXTSI, TRUNCI, INDEX_CAST)
_converts(lambda a, source, target: unsigned(a, source.width), EXTUI, INDEX_CASTUI, BITCAST)
_converts(lambda a, source, target: float_math.convert_exactly(a, source.format, target.format), EXTF, TRUNCF, CONVERTF)
_converts(lambda a, source, target: float_math.nearest(Fraction(a), target.format), SITOFP)
_converts(lambda a, source, target: float_math.nearest(Fraction(unsigned(a, source.width)), target.format), UITOFP)
_converts(lambda a, source, target: _truncated(a, source, -(1 << target.width >> 1), 1 << target.width), FPTOSI)
_converts(lambda a, source, target: _truncated(a, source, 0, 1 << target.width), FPTOUI)


def _recast(rewriter: Rewriter, kind: OpDef, source: Value, op: Operation) -> Value:
    """`source` as the type of `op`'s result."""
    if source.type is op.result.type:
        return source
    return rewriter.create(kind, source, result_types=op.result_types).result


@EXTSI.rewrite
@EXTUI.rewrite
def extend_once(op: Operation, rewriter: Rewriter) -> Value | None:
    """ext(ext(x)) -> ext(x). After `extui` the sign bit is clear, so either kind may follow it."""
    inner = producer(op.operands[0], EXTUI) or producer(op.operands[0], op.definition)
    return _recast(rewriter, inner.definition, inner.operands[0], op) if inner else None


@TRUNCI.rewrite
def truncate_once(op: Operation, rewriter: Rewriter) -> Value | None:
    """trunci(ext(x)) and trunci(trunci(x)) need one cast at most."""
    inner = op.operands[0].defining_op
    if inner is None or inner.definition not in (EXTSI, EXTUI, TRUNCI):
        return None
    narrows = scalar(inner.operands[0]).width > scalar(op.result).width
    return _recast(rewriter, TRUNCI if narrows else inner.definition, inner.operands[0], op)


@TRUNCI.rewrite
def forget_sign_of_shift(op: Operation, rewriter: Rewriter) -> Value | None:
    """trunci(shrsi(x, n)) -> trunci(shrui(x, n)), if the n bits cut off are those shifted in."""
    shift = producer(op.operands[0], SHRSI)
    if shift is None or number(shift.operands[1]) != scalar(shift.result).width - scalar(op.result).width:
        return None
    return _recast(rewriter, TRUNCI, rewriter.create(SHRUI, *shift.operands).result, op)


@INDEX_CAST.fold
@INDEX_CASTUI.fold
def fold_index_round_trip(op: Operation) -> Value | None:
    """A cast there and back gives the original, unless the type between is narrower."""
    inner = producer(op.operands[0], op.definition)
    if inner is None or inner.operands[0].type is not op.result.type:
        return None
    return inner.operands[0] if scalar(inner.result).width >= scalar(op.result).width else None


@INDEX_CAST.rewrite
@INDEX_CASTUI.rewrite
def skip_extension(op: Operation, rewriter: Rewriter) -> Value | None:
    """index_cast(extsi(x)) -> index_cast(x), and likewise for unsigned."""
    inner = producer(op.operands[0], EXTSI if op.definition is INDEX_CAST else EXTUI)
    return _recast(rewriter, op.definition, inner.operands[0], op) if inner else None


@BITCAST.fold
def fold_bitcast(op: Operation) -> Value | None:
    return op.operands[0] if op.operands[0].type is op.result.type else None


@BITCAST.rewrite
def bitcast_once(op: Operation, rewriter: Rewriter) -> Value | None:
    inner = producer(op.operands[0], BITCAST)
    return _recast(rewriter, BITCAST, inner.operands[0], op) if inner else None


@EXTF.fold
def fold_contracted_round_trip(op: Operation) -> Value | None:
    """extf(truncf(x)) -> x, if both allow contraction."""
    inner = producer(op.operands[0], TRUNCF)
    if inner and inner.operands[0].type is op.result.type and "contract" in fastmath_flags(op) & fastmath_flags(inner):
        return inner.operands[0]
    return None


@TRUNCF.rewrite
def skip_exact_extension(op: Operation, rewriter: Rewriter) -> Value | bool | None:
    """truncf(extf(x)) -> x or truncf(x)"""
    inner = producer(op.operands[0], EXTF)
    if inner is None or not float_math.holds_all(scalar(inner.result).format, scalar(inner.operands[0]).format):
        return None
    if scalar(inner.operands[0]).width > scalar(op.result).width:
        rewriter.set_operands(op, inner.operands)
        return True
    return inner.operands[0] if inner.operands[0].type is op.result.type else None


def converted_integer(value: Value) -> tuple[Operation, int, int] | None:
    """If `value` is an integer made a float with no rounding: the cast, and the integer's least and greatest."""
    cast = producer(value, SITOFP) or producer(value, UITOFP)
    if cast is None:
        return None
    width, format_ = scalar(cast.operands[0]).width, scalar(value).format
    is_signed = cast.definition is SITOFP
    if not 0 < width <= format_.precision + is_signed or not format_.has_infinity:
        return None
    lowest = -(1 << width >> 1) if is_signed else 0
    fits = float_math.exact(format_.largest(), format_) >= lowest + (1 << width)
    return (cast, lowest, lowest + (1 << width) - 1) if fits else None


@TRUNCF.rewrite
def convert_integer_directly(op: Operation, rewriter: Rewriter) -> Value | None:
    """truncf(sitofp(x)) -> sitofp(x), unless that would round once where there were two roundings."""
    found = converted_integer(op.operands[0])
    if found is None or "roundingmode" in op.properties:
        return None
    return _recast(rewriter, found[0].definition, found[0].operands[0], op)
