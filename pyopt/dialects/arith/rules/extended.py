"""The ops that give a carry or a high half as a second result."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from pyopt.definitions.ops import OpDef
from pyopt.dialects.arith import (
    ADDI,
    ADDUI_EXTENDED,
    CMPI,
    EXTSI,
    MULI,
    MULSI_EXTENDED,
    MULUI_EXTENDED,
    SUBI,
    SUBUI_EXTENDED,
)
from pyopt.dialects.arith.constants import constant_of, elementwise, number, scalar, unsigned
from pyopt.dialects.arith.kinds import INTEGER_PREDICATE
from pyopt.dialects.arith.rules.sums import is_one
from pyopt.ir.attributes import Attribute
from pyopt.ir.operations import Operation
from pyopt.ir.types import INDEX
from pyopt.ir.values import Value
from pyopt.rewriting.rewriter import Rewriter

_KINDS: dict[OpDef, tuple[OpDef, Callable[[int, int, int], int]]] = {
    # The op that gives the first result alone, and the exact value of which the results are the two halves.
    ADDUI_EXTENDED: (ADDI, lambda a, b, width: unsigned(a, width) + unsigned(b, width)),
    SUBUI_EXTENDED: (SUBI, lambda a, b, width: unsigned(a, width) - unsigned(b, width)),
    MULUI_EXTENDED: (MULI, lambda a, b, width: unsigned(a, width) * unsigned(b, width)),
    MULSI_EXTENDED: (MULI, lambda a, b, width: a * b),
}


def fold_extended(op: Operation) -> Sequence[Value | Attribute] | None:
    (lhs, rhs), (plain, exact) = op.operands, _KINDS[op.definition]
    width, nothing = scalar(lhs).width, constant_of(op.results[1].type, 0)
    if plain is MULI and number(rhs) == 0:  # x * 0 -> 0, 0
        return rhs, rhs
    if nothing and (is_one(rhs) if op.definition is MULUI_EXTENDED else number(rhs) == 0):  # x * 1, x + 0 -> x, 0
        return lhs, nothing
    low = elementwise(op, lambda a, b: exact(a, b, width))
    high = elementwise(op, lambda a, b: exact(a, b, width) >> width, result=1)
    return (low, high) if low and high else None


def drop_unused_half(op: Operation, rewriter: Rewriter) -> bool | None:
    if op.results[1].uses:
        return None
    rewriter.replace_uses(op.results[0], rewriter.create(_KINDS[op.definition][0], *op.operands).result)
    rewriter.erase(op)
    return True


for _definition in _KINDS:
    _definition.fold(fold_extended)
    _definition.rewrite(drop_unused_half)


@MULSI_EXTENDED.rewrite
def multiply_by_one(op: Operation, rewriter: Rewriter) -> Sequence[Value] | None:
    """x * 1 -> x, ext(x < 0). In `i1` there is no signed 1."""
    x, factor = op.operands
    if number(factor) != 1 or scalar(x) is INDEX or not (zero := constant_of(x.type, 0)):
        return None
    properties = {"predicate": INTEGER_PREDICATE.cases["slt"]}
    is_negative = rewriter.create(CMPI, x, rewriter.constant(zero), properties=properties).result
    return x, rewriter.create(EXTSI, is_negative, result_types=[x.type]).result
