"""The folds and canonicalizations of `complex`. An identity that rounding or a NaN breaks needs fast-math flags."""

from __future__ import annotations

from typing import Any

from pyopt.dialects import arith
from pyopt.dialects.complex import ADD, BITCAST, CONJ, CONSTANT, CREATE, DIV, EXP, IM, LOG, MUL, NEG, RE, SUB, complex
from pyopt.dialects.shared.folds import fold_identity, fold_involution
from pyopt.ir.attributes import ArrayAttr, Attribute, FloatAttr
from pyopt.ir.operations import Operation
from pyopt.ir.types import ComplexType, FloatType, IntegerType
from pyopt.ir.values import Value
from pyopt.rewriting.rewriter import Rewriter
from pyopt.running.folding import fold_constants

_INEXACT = frozenset(["reassoc", "nnan", "ninf", "nsz"])


def _parts(constant: Attribute | None) -> list[FloatAttr]:
    found = constant.elements if isinstance(constant, ArrayAttr) else (constant,)
    return [part for part in found if isinstance(part, FloatAttr)]


@RE.fold
@IM.fold
def fold_part(op: Operation) -> Attribute | Value | None:
    number, which = op.operands[0], op.definition is IM
    if isinstance(number.constant, ArrayAttr):
        return number.constant.elements[which]
    create = number.produced_by(CREATE)
    return create.operands[which] if create else None


@RE.rewrite
@IM.rewrite
def negate_part(op: Operation, rewriter: Rewriter) -> Value | None:
    """re(neg(create(a, b))) -> negf(a)"""
    negation = op.operands[0].produced_by(NEG)
    create = negation.operands[0].produced_by(CREATE) if negation else None
    return rewriter.create(arith.NEGF, create.operands[op.definition is IM]).result if create else None


@CREATE.fold
def fold_own_parts(op: Operation) -> Value | None:
    """create(re(z), im(z)) -> z"""
    real, imaginary = op["real"].produced_by(RE), op["imaginary"].produced_by(IM)
    return real.operands[0] if real and imaginary and real.operands == imaginary.operands else None


NEG.fold(fold_involution)
CONJ.fold(fold_involution)


@ADD.fold
@SUB.fold
def fold_zero(op: Operation) -> Value | None:
    """z - (+0, +0) -> z and z + (-0, -0) -> z. The other zeros would change the sign of a zero."""
    parts = _parts(op["rhs"].constant)
    signs = {part.type.format.is_negative(part.bits) for part in parts}
    is_neutral = signs == {op.definition is ADD} or "nsz" in op["fastmath"]
    return op.operands[0] if parts and is_neutral and all(part.value == 0 for part in parts) else None


@MUL.fold
@DIV.fold
def fold_one(op: Operation) -> Value | None:
    """z * (1, 0) -> z, if no part is infinite or NaN, and the sign of zero does not count."""
    is_one = [part.value for part in _parts(op["rhs"].constant)] == [1, 0]
    return op.operands[0] if is_one and op["fastmath"] >= {"nnan", "nsz"} else None


def _inexact(value: Value, definition: Any, op: Operation) -> Operation | None:
    """The op that gives `value`, if it is of that kind, and both it and `op` allow another rounding."""
    first = value.produced_by(definition)
    return first if first and first["fastmath"] & op["fastmath"] >= _INEXACT else None


@ADD.fold
@SUB.fold
def fold_cancellation(op: Operation) -> Value | None:
    """(a - b) + b -> a, b + (a - b) -> a, (a + b) - b -> a"""
    is_sum = op.definition is ADD
    for inner, other in (op.operands, op.operands[::-1])[: 1 + is_sum]:
        if (first := _inexact(inner, SUB if is_sum else ADD, op)) and first["rhs"] is other:
            return first.operands[0]
    return None


@EXP.fold
def fold_exp_of_log(op: Operation) -> Value | None:
    """exp(log(z)) -> z. The reverse fails where the imaginary part is beyond pi."""
    first = _inexact(op.operands[0], LOG, op)
    return first.operands[0] if first else None


BITCAST.fold(fold_identity)


@BITCAST.rewrite
def merge_bitcasts(op: Operation, rewriter: Rewriter) -> Value | None:
    first = op.operands[0].produced_by(BITCAST) or op.operands[0].produced_by(arith.BITCAST)
    if first is None:
        return None
    source, types = first.operands[0], (first.operands[0].type, op.result.type)
    if source.type is op.result.type:
        return source
    if sum(isinstance(type_, ComplexType) for type_ in types) == 1:
        return rewriter.create(BITCAST, source, result_types=op.result_types).result
    if all(isinstance(t, FloatType) or (isinstance(t, IntegerType) and not t.signedness) for t in types):
        return rewriter.create(arith.BITCAST, source, result_types=op.result_types).result
    return None


fold_constants(*[definition for definition in complex.ops.values() if definition is not CONSTANT])
