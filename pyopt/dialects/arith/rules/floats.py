"""Floating-point arithmetic. An op that states a rounding mode is left alone."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from pyopt.definitions.ops import OpDef
from pyopt.dialects import arith
from pyopt.dialects.arith import ADDF, DIVF, MULF, NEGF, REMF, SUBF, float_math
from pyopt.dialects.arith.constants import elementwise, evaluates, number, producer, scalar
from pyopt.dialects.arith.kinds import FASTMATH
from pyopt.ir.attributes import Attribute
from pyopt.ir.floats import FloatFormat
from pyopt.ir.operations import Operation
from pyopt.ir.values import Value
from pyopt.rewriting.rewriter import Rewriter


def fastmath_flags(op: Operation) -> frozenset[str]:
    return FASTMATH.read(op.properties.get("fastmath")) or frozenset()


def _is_exactly(value: Value, wanted: float) -> bool:
    """Whether `value` is a constant that has the value and the sign of `wanted`."""
    bits = number(value)
    if bits is None:
        return False
    format_ = scalar(value).format
    return bool(bits == format_.from_float(wanted) and str(format_.to_float(bits)) == str(wanted))


def _arithmetic(
    definition: OpDef, compute: Callable[[int, int, FloatFormat], int | None], neutral: float | None
) -> None:
    """Fold constants, and `x op neutral -> x`."""

    @definition.fold
    def fold(op: Operation) -> Value | Attribute | None:
        lhs, rhs = op.operands
        if rhs.constant is None or "roundingmode" in op.properties:
            return None
        format_ = scalar(lhs).format
        if neutral is not None and _is_exactly(rhs, neutral):
            return lhs
        return elementwise(op, lambda a, b: compute(a, b, format_))


_arithmetic(ADDF, float_math.add, -0.0)
_arithmetic(SUBF, float_math.subtract, 0.0)
_arithmetic(MULF, float_math.multiply, 1.0)
_arithmetic(DIVF, float_math.divide, 1.0)
_arithmetic(REMF, float_math.remainder, None)
evaluates(NEGF, lambda a, type_: float_math.negate(a, type_.format))


def fold_extreme(op: Operation, *, skip_nan: bool) -> Value | None:
    """max(x, x) -> x, and where NaN is skipped, max(x, NaN) -> x."""
    lhs, rhs = op.operands
    bits = number(rhs)
    return lhs if lhs is rhs or (skip_nan and bits is not None and scalar(rhs).format.is_nan(bits)) else None


for _definition, _largest, _skip_nan in (
    (arith.MAXIMUMF, True, False),
    (arith.MINIMUMF, False, False),
    (arith.MAXNUMF, True, True),
    (arith.MINNUMF, False, True),
    (arith.MAXIMUMNUMF, True, True),
    (arith.MINIMUMNUMF, False, True),
):
    _definition.fold(partial(fold_extreme, skip_nan=_skip_nan))
    _neutral = None if _skip_nan else float("-inf" if _largest else "inf")
    _arithmetic(_definition, partial(float_math.extreme, largest=_largest, skip_nan=_skip_nan), _neutral)


@MULF.fold
def fold_product_with_zero(op: Operation) -> Value | None:
    """x * 0 -> 0, if neither NaN nor the sign of zero matters."""
    rhs = op.operands[1]
    bits = number(rhs)
    is_zero = bits is not None and scalar(rhs).format.is_zero(bits)
    return rhs if is_zero and fastmath_flags(op) >= {"nnan", "nsz"} else None


@NEGF.fold
def fold_double_negation(op: Operation) -> Value | None:
    """-(-x) -> x"""
    inner = producer(op.operands[0], NEGF)
    return inner.operands[0] if inner else None


@MULF.rewrite
@DIVF.rewrite
def cancel_negations(op: Operation, rewriter: Rewriter) -> bool | None:
    """-x * -y -> x * y"""
    lhs, rhs = producer(op.operands[0], NEGF), producer(op.operands[1], NEGF)
    if lhs is None or rhs is None:
        return None
    rewriter.set_operands(op, lhs.operands + rhs.operands)
    return True
