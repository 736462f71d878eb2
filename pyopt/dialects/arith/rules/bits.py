"""Bitwise logic, shifts, and integer minima and maxima. A shift by the width or more is left alone."""

from __future__ import annotations

from collections.abc import Callable

from pyopt.definitions.ops import OpDef
from pyopt.dialects.arith import ANDI, EXTSI, EXTUI, MAXSI, MAXUI, MINSI, MINUI, ORI, SHLI, SHRSI, SHRUI, XORI
from pyopt.dialects.arith.constants import constant_of, number, scalar
from pyopt.ir.attributes import Attribute
from pyopt.ir.operations import Operation
from pyopt.ir.values import Value
from pyopt.rewriting.rewriter import Rewriter
from pyopt.running.folding import fold_constants

fold_constants(ANDI, ORI, XORI, SHLI, SHRSI, SHRUI, MAXSI, MINSI, MAXUI, MINUI)


def negated(value: Value) -> Value | None:
    """`x`, if `value` is `x` with every bit flipped."""
    flip = value.produced_by(XORI)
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
        if (inner := masked.produced_by(ANDI)) and mask in inner.operands:
            return masked
    return None


@XORI.fold
def fold_xori(op: Operation) -> Value | Attribute | None:
    lhs, rhs = op.operands
    if lhs is rhs:  # x ^ x -> 0
        return constant_of(lhs.type, 0)
    if number(rhs) == 0:  # x ^ 0 -> x
        return lhs
    if (inner := lhs.produced_by(XORI)) and rhs in inner.operands:  # (x ^ y) ^ y -> x
        return inner.operands[inner.operands[1] is not rhs]
    if (inner := rhs.produced_by(XORI)) and lhs in inner.operands:  # y ^ (x ^ y) -> x
        return inner.operands[inner.operands[1] is not lhs]
    return None


def extended_alike(op: Operation) -> tuple[Operation, Value, Value] | None:
    """If both operands are one kind of extension from one type: the first extension, and the two sources."""
    lhs, rhs = op.operands
    first = lhs.defining_op
    if first is None or (first.definition is not EXTSI and first.definition is not EXTUI):
        return None
    second = rhs.produced_by(first.definition)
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
