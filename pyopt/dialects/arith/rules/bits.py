"""Bitwise logic, shifts, and integer minima and maxima. A shift by the width or more is left alone."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pyopt.definitions.ops import OpDef
from pyopt.dialects.arith import ANDI, EXTSI, EXTUI, MAXSI, MAXUI, MINSI, MINUI, ORI, SHLI, SHRSI, SHRUI, XORI
from pyopt.dialects.arith.constants import constant_of, evaluates, number, on_unsigned, producer, scalar, unsigned
from pyopt.ir.attributes import Attribute
from pyopt.ir.operations import Operation
from pyopt.ir.values import Value
from pyopt.rewriting.rewriter import Rewriter


def _shift(compute: Callable[[int, int, int], int]) -> Callable[[int, int, Any], int | None]:
    def shift(a: int, b: int, type_: Any) -> int | None:
        amount = unsigned(b, type_.width)
        return compute(a, amount, type_.width) if amount < type_.width else None

    return shift


evaluates(ANDI, lambda a, b, _: a & b)
evaluates(ORI, lambda a, b, _: a | b)
evaluates(XORI, lambda a, b, _: a ^ b)
evaluates(SHLI, _shift(lambda a, amount, _: a << amount))
evaluates(SHRSI, _shift(lambda a, amount, _: a >> amount))
evaluates(SHRUI, _shift(lambda a, amount, width: unsigned(a, width) >> amount))
evaluates(MAXSI, lambda a, b, _: max(a, b))
evaluates(MINSI, lambda a, b, _: min(a, b))
evaluates(MAXUI, on_unsigned(max))
evaluates(MINUI, on_unsigned(min))


def negated(value: Value) -> Value | None:
    """`x`, if `value` is `x` with every bit flipped."""
    flip = producer(value, XORI)
    return flip.operands[0] if flip and number(flip.operands[1]) == -1 else None


@SHLI.fold
@SHRSI.fold
@SHRUI.fold
def fold_shift(op: Operation) -> Value | None:
    """x << 0 -> x"""
    return op.operands[0] if number(op.operands[1]) == 0 else None


_BOUNDS: dict[OpDef, Callable[[int], tuple[int, int]]] = {
    # What leaves the other operand as it is, and what overrides it, from the type's smallest signed value.
    ANDI: lambda lowest: (-1, 0),
    ORI: lambda lowest: (0, -1),
    MINUI: lambda lowest: (-1, 0),
    MAXUI: lambda lowest: (0, -1),
    MINSI: lambda lowest: (~lowest, lowest),
    MAXSI: lambda lowest: (lowest, ~lowest),
}


def fold_at_bounds(op: Operation) -> Value | None:
    """x & x -> x, x & -1 -> x, x & 0 -> 0, and their like."""
    lhs, rhs = op.operands
    if lhs is rhs:
        return lhs
    if (bound := number(rhs)) is None:
        return None
    neutral, absorbing = _BOUNDS[op.definition](-(1 << scalar(rhs).width >> 1))
    return lhs if bound == neutral else rhs if bound == absorbing else None


for _definition in _BOUNDS:
    _definition.fold(fold_at_bounds)


@ANDI.fold
@ORI.fold
def fold_with_complement(op: Operation) -> Attribute | None:
    """x & ~x -> 0, x | ~x -> -1"""
    lhs, rhs = op.operands
    if negated(lhs) is rhs or negated(rhs) is lhs:
        return constant_of(lhs.type, 0 if op.definition is ANDI else -1)
    return None


@ANDI.fold
def fold_repeated_mask(op: Operation) -> Value | None:
    """(x & y) & y -> x & y"""
    for masked, mask in (op.operands, op.operands[::-1]):
        if (inner := producer(masked, ANDI)) and mask in inner.operands:
            return masked
    return None


@XORI.fold
def fold_xori(op: Operation) -> Value | Attribute | None:
    lhs, rhs = op.operands
    if lhs is rhs:  # x ^ x -> 0
        return constant_of(lhs.type, 0)
    if number(rhs) == 0:  # x ^ 0 -> x
        return lhs
    if (inner := producer(lhs, XORI)) and rhs in inner.operands:  # (x ^ y) ^ y -> x
        return inner.operands[inner.operands[1] is not rhs]
    if (inner := producer(rhs, XORI)) and lhs in inner.operands:  # y ^ (x ^ y) -> x
        return inner.operands[inner.operands[1] is not lhs]
    return None


def extended_alike(op: Operation) -> tuple[Operation, Value, Value] | None:
    """If both operands are one kind of extension from one type: the first extension, and the two sources."""
    lhs, rhs = op.operands
    first = lhs.defining_op
    if first is None or (first.definition is not EXTSI and first.definition is not EXTUI):
        return None
    second = producer(rhs, first.definition)
    if second is None or first.operands[0].type is not second.operands[0].type:
        return None
    return first, first.operands[0], second.operands[0]


@ANDI.rewrite
@ORI.rewrite
@XORI.rewrite
def narrow_logic(op: Operation, rewriter: Rewriter) -> Value | None:
    """ext(x) & ext(y) -> ext(x & y)"""
    if (found := extended_alike(op)) is None:
        return None
    extension, x, y = found
    narrow = rewriter.create(op.definition, x, y).result
    return rewriter.create(extension.definition, narrow, result_types=op.result_types).result
