"""Floating-point arithmetic. An op that states a rounding mode is left alone."""

from __future__ import annotations

from functools import partial

from pyopt.definitions.ops import Folded, OpDef
from pyopt.dialects import arith
from pyopt.dialects.arith import ADDF, DIVF, MULF, NEGF, REMF, SUBF
from pyopt.dialects.arith.constants import number, scalar
from pyopt.dialects.arith.kinds import FASTMATH
from pyopt.dialects.shared.folds import fold_involution
from pyopt.ir.operations import Operation
from pyopt.ir.values import Value
from pyopt.rewriting.rewriter import Rewriter
from pyopt.running.folding import fold_by_meaning, fold_constants


def fastmath_flags(op: Operation) -> frozenset[str]:
    return FASTMATH.read(op.properties.get("fastmath")) or frozenset()


def _is_exactly(value: Value, wanted: float) -> bool:
    """Whether `value` is a constant that has the value and the sign of `wanted`."""
    bits = number(value)
    if bits is None:
        return False
    format_ = scalar(value).format
    return bool(bits == format_.from_float(wanted) and str(format_.to_float(bits)) == str(wanted))


def _arithmetic(definition: OpDef, neutral: float | None) -> None:
    """Fold constants, and `x op neutral -> x`."""

    @definition.fold
    def fold(op: Operation) -> Folded:
        lhs, rhs = op.operands
        if rhs.constant is None or "roundingmode" in op.properties:
            return None
        return lhs if neutral is not None and _is_exactly(rhs, neutral) else fold_by_meaning(op)


for _definition, _neutral in ((ADDF, -0.0), (SUBF, 0.0), (MULF, 1.0), (DIVF, 1.0), (REMF, None)):
    _arithmetic(_definition, _neutral)
fold_constants(NEGF, arith.FLUSH_DENORMALS)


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
    _arithmetic(_definition, _neutral)


@MULF.fold
def fold_product_with_zero(op: Operation) -> Value | None:
    """x * 0 -> 0, if neither NaN nor the sign of zero matters."""
    rhs = op.operands[1]
    bits = number(rhs)
    is_zero = bits is not None and scalar(rhs).format.is_zero(bits)
    return rhs if is_zero and fastmath_flags(op) >= {"nnan", "nsz"} else None


NEGF.fold(fold_involution)


@MULF.rewrite
@DIVF.rewrite
def cancel_negations(op: Operation, rewriter: Rewriter) -> bool | None:
    """-x * -y -> x * y"""
    lhs, rhs = op.operands[0].produced_by(NEGF), op.operands[1].produced_by(NEGF)
    if lhs is None or rhs is None:
        return None
    rewriter.set_operands(op, lhs.operands + rhs.operands)
    return True
