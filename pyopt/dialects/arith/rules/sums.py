"""Integer addition, subtraction and multiplication."""

from __future__ import annotations

from collections.abc import Callable

from pyopt.definitions.ops import OpDef
from pyopt.dialects.arith import ADDI, MULI, SUBI
from pyopt.dialects.arith.constants import constant_of, number, scalar
from pyopt.dialects.arith.kinds import OVERFLOW
from pyopt.ir.attributes import Attribute, IntegerAttr
from pyopt.ir.operations import Operation
from pyopt.ir.types import I1
from pyopt.ir.values import Value
from pyopt.rewriting.rewriter import Rewriter
from pyopt.running.folding import fold_constants

fold_constants(ADDI, SUBI, MULI)


def is_one(value: Value) -> bool:
    """Whether `value` is 1 when read as unsigned."""
    found = number(value)
    return found == 1 or (found == -1 and scalar(value) is I1)


def overflow_flags(op: Operation) -> frozenset[str]:
    stated = op.properties.get("overflowFlags")
    return frozenset() if stated is OVERFLOW.default else OVERFLOW.read(stated) or frozenset()


@ADDI.fold
def fold_addi(op: Operation) -> Value | None:
    lhs, rhs = op.operands
    if number(rhs) == 0:  # x + 0 -> x
        return lhs
    if (difference := lhs.produced_by(SUBI)) and difference.operands[1] is rhs:  # (x - y) + y -> x
        return difference.operands[0]
    if (difference := rhs.produced_by(SUBI)) and difference.operands[1] is lhs:  # y + (x - y) -> x
        return difference.operands[0]
    return None


@SUBI.fold
def fold_subi(op: Operation) -> Value | Attribute | None:
    lhs, rhs = op.operands
    if lhs is rhs:  # x - x -> 0
        return constant_of(lhs.type, 0)
    if number(rhs) == 0:  # x - 0 -> x
        return lhs
    if (total := lhs.produced_by(ADDI)) and rhs in total.operands:  # (x + y) - y -> x
        return total.operands[total.operands[1] is not rhs]
    if (difference := rhs.produced_by(SUBI)) and difference.operands[0] is lhs:  # x - (x - y) -> y
        return difference.operands[1]
    return None


@MULI.fold
def fold_muli(op: Operation) -> Value | None:
    lhs, rhs = op.operands
    if number(rhs) == 0:  # x * 0 -> 0
        return rhs
    return lhs if is_one(rhs) else None  # x * 1 -> x


def _combined(
    rewriter: Rewriter,
    kind: OpDef,
    x: Value,
    sources: tuple[Operation, Operation],
    constants: tuple[IntegerAttr, IntegerAttr],
    combine: Callable[[int, int], int],
    *,
    constant_first: bool = False,
) -> Value:
    """One op in place of two. A promise not to wrap survives if both made it and the new constant is exact."""
    first, second = constants
    constant = IntegerAttr(combine(first.value, second.value), x.type)
    flags = overflow_flags(sources[0]) & overflow_flags(sources[1])
    if flags and combine(first.value, second.value) != constant.value:
        flags -= {"nsw"}
    if flags and combine(first.unsigned, second.unsigned) != constant.unsigned:
        flags -= {"nuw"}
    operands = (rewriter.constant(constant), x) if constant_first else (x, rewriter.constant(constant))
    properties = {"overflowFlags": OVERFLOW.of(flags)} if flags else None
    return rewriter.create(kind, *operands, result_types=(x.type,), properties=properties).results[0]


def _as_offset(op: Operation | None) -> tuple[int, Value, int, IntegerAttr] | None:
    """`(s, x, t, c)` if `op` computes `s * x + t * c` for a constant `c`, where `s` and `t` are signs."""
    if op is None or (op.definition is not ADDI and op.definition is not SUBI):
        return None
    lhs, rhs = op.operands
    if type(constant := rhs.constant) is IntegerAttr:
        return 1, lhs, 1 if op.definition is ADDI else -1, constant
    if op.definition is SUBI and type(constant := lhs.constant) is IntegerAttr:
        return -1, rhs, 1, constant
    return None


@ADDI.rewrite
@SUBI.rewrite
def merge_offsets(op: Operation, rewriter: Rewriter) -> Value | None:
    """(x + a) + b -> x + (a + b), and so on for each way of subtracting."""
    outer = _as_offset(op)
    source = outer and outer[1].defining_op
    inner = _as_offset(source)
    if outer is None or source is None or inner is None:
        return None
    (outer_sign, _, outer_factor, b), (inner_sign, x, inner_factor, a) = outer, inner
    is_negated = outer_sign != inner_sign
    flip = -1 if not is_negated and outer_factor == inner_factor == -1 else 1  # (x - a) - b stays a difference.
    return _combined(
        rewriter,
        SUBI if is_negated or flip < 0 else ADDI,
        x,
        (source, op),
        (a, b),
        lambda a, b: flip * (outer_sign * inner_factor * a + outer_factor * b),
        constant_first=is_negated,
    )


@MULI.rewrite
def merge_factors(op: Operation, rewriter: Rewriter) -> Value | None:
    """(x * a) * b -> x * (a * b)"""
    inner, b = op.operands[0].produced_by(MULI), op.operands[1].constant
    if inner and isinstance(b, IntegerAttr) and isinstance(a := inner.operands[1].constant, IntegerAttr):
        return _combined(rewriter, MULI, inner.operands[0], (inner, op), (a, b), lambda a, b: a * b)
    return None


@ADDI.rewrite
def subtract_negated(op: Operation, rewriter: Rewriter) -> Value | None:
    """x + y * -1 -> x - y"""
    for side in range(2):
        if (product := op.operands[1 - side].produced_by(MULI)) and number(product.operands[1]) == -1:
            return rewriter.create(SUBI, op.operands[side], product.operands[0]).result
    return None


@SUBI.rewrite
def cancel_minuend(op: Operation, rewriter: Rewriter) -> Value | None:
    """(x - y) - x -> 0 - y"""
    inner = op.operands[0].produced_by(SUBI)
    if inner is None or inner.operands[0] is not op.operands[1] or not (zero := constant_of(op.result.type, 0)):
        return None
    properties = {"overflowFlags": OVERFLOW.of(overflow_flags(inner) & overflow_flags(op))}
    return rewriter.create(SUBI, rewriter.constant(zero), inner.operands[1], properties=properties).result
