"""Identities of elementwise ops. On floats, only those that keep every result, with the sign of a zero."""

from __future__ import annotations

import math

from pyopt.dialects.shared.sizes import shape_of
from pyopt.dialects.tf.records import record, records
from pyopt.dialects.tf.rules.common import forwards, instead, made_by, rewrites, splat_number
from pyopt.ir.operations import Operation
from pyopt.ir.types import F32, F64, I1, IntegerType, element_type
from pyopt.ir.values import Value
from pyopt.rewriting.rewriter import Rewriter


def _broadcasts_into(small: Value, large: Value) -> bool:
    """Whether the two surely broadcast to the shape of `large`."""
    ours, theirs = shape_of(small), shape_of(large)
    if ours is None or len(ours) > len(theirs or ()):
        return False
    return all(a == 1 or a == b is not None for a, b in zip(ours[::-1], (theirs or ())[::-1], strict=False))


def _has_neutral(mnemonics: str, neutral: float, *, commutes: bool = False) -> None:
    @forwards(mnemonics)
    def drop_neutral(op: Operation) -> Value | None:
        for x, other in (op.operands, op.operands[::-1])[: 1 + commutes]:
            number = splat_number(other)
            if number is None or not _broadcasts_into(other, x):
                continue
            if isinstance(number, float) and math.copysign(1, number) != math.copysign(1, neutral):
                continue
            if (bool(number) if element_type(x.type) is I1 else number) == neutral:
                return x
        return None


_has_neutral("Add AddV2", -0.0, commutes=True)  # -0 + 0 is not -0.
_has_neutral("BitwiseOr BitwiseXor LogicalOr", 0, commutes=True)
_has_neutral("LeftShift RightShift Sub", 0)
_has_neutral("LogicalAnd Mul", 1, commutes=True)
_has_neutral("Div DivNoNan Pow RealDiv", 1)


_NEVER_NEGATIVE = records("Abs Exp Sigmoid Softmax Square StatelessRandomUniform StatelessRandomUniformV2")
_BLIND_TO_SIGNED_ZERO = records("Abs Equal Exp Greater GreaterEqual Less LessEqual NotEqual Square")


@forwards("Add AddV2")
def drop_positive_zero(op: Operation) -> Value | None:
    """x + 0 -> x, where x is never -0, or no user can tell that from 0."""
    for x, other in (op.operands, op.operands[::-1]):
        if splat_number(other) == 0 and _broadcasts_into(other, x):
            is_hidden = all(user.definition in _BLIND_TO_SIGNED_ZERO for user in op.result.uses)
            return x if is_hidden or made_by(x, _NEVER_NEGATIVE) else None
    return None


@forwards("Minimum")
def drop_empty_range(op: Operation) -> Value | None:
    """min(c, max(c, n)) -> c, for single integers. That is how `bincount` is told a fixed size."""
    for bound, other in (op.operands, op.operands[::-1]):
        inner = made_by(other, [record("Maximum")])
        is_single = shape_of(other) == () and isinstance(element_type(other.type), IntegerType)
        if inner and is_single and bound in inner.operands:
            return bound
    return None


@forwards("Conj Invert LogicalNot Neg")
def cancel_pair(op: Operation) -> Value | None:
    """f(f(x)) -> x"""
    inner = made_by(op.operands[0], [op.definition])
    return inner.operands[0] if inner else None


@forwards("Abs Ceil Floor OnesLike Relu Relu6 Rint Round ZerosLike")
def drop_repetition(op: Operation) -> Value | None:
    """f(f(x)) -> f(x)"""
    return op.operands[0] if made_by(op.operands[0], [op.definition]) else None


forwards("Cast")(lambda op: op.operands[0])
forwards("AddN")(lambda op: op.operands[0] if len(op.operands) == 1 else None)


@rewrites("Cast")
def skip_cast_of_shape(op: Operation, rewriter: Rewriter) -> bool | None:
    """A cast that only forgets a part of a shape does nothing for the cast that follows it."""
    inner = made_by(op.operands[0], [op.definition])
    if inner is None or element_type(inner.operands[0].type) is not element_type(inner.result.type):
        return None
    rewriter.set_operands(op, inner.operands)
    return True


@forwards("Select SelectV2")
def choose(op: Operation) -> Value | None:
    """select(true, t, e) -> t"""
    condition, *choices = op.operands
    if (number := splat_number(condition)) is None:
        return None
    chosen, other = choices[:: 1 if number else -1]
    return (
        chosen
        if op.name == "tf.Select" or (_broadcasts_into(condition, chosen) and _broadcasts_into(other, chosen))
        else None
    )


_NEG, _SUB, _ADD = records("Neg Sub AddV2")


@rewrites("Add AddV2 Sub")
def absorb_negation(op: Operation, rewriter: Rewriter) -> Value | None:
    """x + -y -> x - y; -x + y -> y - x; x - -y -> x + y"""
    for x, other in (op.operands, op.operands[::-1])[: 1 if op.definition is _SUB else 2]:
        if negation := made_by(other, [_NEG]):
            return instead(op, rewriter, _ADD if op.definition is _SUB else _SUB, x, negation.operands[0])
    return None


@rewrites("Square")
def square_difference(op: Operation, rewriter: Rewriter) -> Value | None:
    """square(x - y) -> squared_difference(x, y), unless a narrow float would be rounded between the two."""
    inner = made_by(op.operands[0], [_SUB])
    if inner is None or element_type(op.result.type) not in (F32, F64):
        return None
    return instead(op, rewriter, record("SquaredDifference"), *inner.operands)


_OPPOSITES = dict(zip(records("Equal Greater GreaterEqual"), records("NotEqual LessEqual Less"), strict=True))
_OPPOSITES |= {second: first for first, second in _OPPOSITES.items()}


@rewrites("LogicalNot")
def invert_comparison(op: Operation, rewriter: Rewriter) -> Value | None:
    """not(x < y) -> x >= y, which does not hold for NaN; not(x == y) -> x != y"""
    if (inner := made_by(op.operands[0], list(_OPPOSITES))) is None:
        return None
    if inner.name not in ("tf.Equal", "tf.NotEqual") and not isinstance(
        element_type(inner.operands[0].type), IntegerType
    ):
        return None
    return instead(op, rewriter, _OPPOSITES[inner.definition], *inner.operands, properties=inner.properties)
