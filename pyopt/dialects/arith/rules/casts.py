"""Conversions. A constant that the target type cannot hold is left alone."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import cycle
from typing import Any

from pyopt.definitions.ops import Folded, OpDef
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
)
from pyopt.dialects.arith.constants import number, scalar
from pyopt.dialects.arith.rules.floats import fastmath_flags
from pyopt.dialects.shared.folds import fold_identity
from pyopt.ir.attributes import FloatAttr
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.operations import Operation
from pyopt.ir.values import Value
from pyopt.rewriting.rewriter import Rewriter
from pyopt.running import float_math
from pyopt.running.folding import fold_by_meaning, fold_constants

fold_constants(EXTSI, EXTUI, TRUNCI, INDEX_CAST, INDEX_CASTUI, BITCAST, SITOFP, UITOFP, FPTOSI, FPTOUI)


@EXTF.fold
@TRUNCF.fold
@CONVERTF.fold
def fold_exact_conversion(op: Operation) -> Folded:
    """Only where no element changes its value."""
    constant, folded = op.operands[0].constant, fold_by_meaning(op)
    if folded is None or not isinstance(constant, FloatAttr | DenseElementsAttr):
        return None
    source, target = scalar(op.operands[0]).format, scalar(op.result).format
    pairs = set(zip(_patterns(constant), cycle(_patterns(folded[0]))))
    return folded if all(float_math.convert_exactly(old, source, target) == new for old, new in pairs) else None


def _patterns(constant: Any) -> Sequence[int]:
    return (constant.bits,) if isinstance(constant, FloatAttr) else constant.numbers()


def _recast(rewriter: Rewriter, kind: OpDef, source: Value, op: Operation) -> Value:
    """`source` as the type of `op`'s result."""
    if source.type is op.result.type:
        return source
    return rewriter.create(kind, source, result_types=op.result_types).result


@EXTSI.rewrite
@EXTUI.rewrite
def extend_once(op: Operation, rewriter: Rewriter) -> Value | None:
    """ext(ext(x)) -> ext(x). After `extui` the sign bit is clear, so either kind may follow it."""
    inner = op.operands[0].produced_by(EXTUI) or op.operands[0].produced_by(op.definition)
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
    shift = op.operands[0].produced_by(SHRSI)
    if shift is None or number(shift.operands[1]) != scalar(shift.result).width - scalar(op.result).width:
        return None
    return _recast(rewriter, TRUNCI, rewriter.create(SHRUI, *shift.operands).result, op)


@INDEX_CAST.fold
@INDEX_CASTUI.fold
def fold_index_round_trip(op: Operation) -> Value | None:
    """A cast there and back gives the original, unless the type between is narrower."""
    inner = op.operands[0].produced_by(op.definition)
    if inner is None or inner.operands[0].type is not op.result.type:
        return None
    return inner.operands[0] if scalar(inner.result).width >= scalar(op.result).width else None


@INDEX_CAST.rewrite
@INDEX_CASTUI.rewrite
def skip_extension(op: Operation, rewriter: Rewriter) -> Value | None:
    """index_cast(extsi(x)) -> index_cast(x), and likewise for unsigned."""
    inner = op.operands[0].produced_by(EXTSI if op.definition is INDEX_CAST else EXTUI)
    return _recast(rewriter, op.definition, inner.operands[0], op) if inner else None


BITCAST.fold(fold_identity)


@BITCAST.rewrite
def bitcast_once(op: Operation, rewriter: Rewriter) -> Value | None:
    inner = op.operands[0].produced_by(BITCAST)
    return _recast(rewriter, BITCAST, inner.operands[0], op) if inner else None


@EXTF.fold
def fold_contracted_round_trip(op: Operation) -> Value | None:
    """extf(truncf(x)) -> x, if both allow contraction."""
    inner = op.operands[0].produced_by(TRUNCF)
    if inner and inner.operands[0].type is op.result.type and "contract" in fastmath_flags(op) & fastmath_flags(inner):
        return inner.operands[0]
    return None


@TRUNCF.rewrite
def skip_exact_extension(op: Operation, rewriter: Rewriter) -> Value | bool | None:
    """truncf(extf(x)) -> x or truncf(x)"""
    inner = op.operands[0].produced_by(EXTF)
    if inner is None or not float_math.holds_all(scalar(inner.result).format, scalar(inner.operands[0]).format):
        return None
    if scalar(inner.operands[0]).width > scalar(op.result).width:
        rewriter.set_operands(op, inner.operands)
        return True
    return inner.operands[0] if inner.operands[0].type is op.result.type else None


def converted_integer(value: Value) -> tuple[Operation, int, int] | None:
    """If `value` is an integer made a float with no rounding: the cast, and the integer's least and greatest."""
    cast = value.produced_by(SITOFP) or value.produced_by(UITOFP)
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
