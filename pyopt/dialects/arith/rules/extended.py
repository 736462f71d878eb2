"""The ops that give a carry or a high half as a second result."""

from __future__ import annotations

from collections.abc import Sequence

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
from pyopt.dialects.arith.constants import constant_of, number, scalar
from pyopt.dialects.arith.rules.sums import is_one
from pyopt.ir.attributes import Attribute
from pyopt.ir.operations import Operation
from pyopt.ir.types import INDEX
from pyopt.ir.values import Value
from pyopt.rewriting.rewriter import Rewriter
from pyopt.running.folding import fold_by_meaning

_PLAIN = {ADDUI_EXTENDED: ADDI, SUBUI_EXTENDED: SUBI, MULUI_EXTENDED: MULI, MULSI_EXTENDED: MULI}
"""The op that gives the first result alone."""


def fold_extended(op: Operation) -> Sequence[Value | Attribute] | None:
    (lhs, rhs), plain = op.operands, _PLAIN[op.definition]
    nothing = constant_of(op.results[1].type, 0)
    if plain is MULI and number(rhs) == 0:  # x * 0 -> 0, 0
        return rhs, rhs
    if nothing and (is_one(rhs) if op.definition is MULUI_EXTENDED else number(rhs) == 0):  # x * 1, x + 0 -> x, 0
        return lhs, nothing
    return fold_by_meaning(op)


def drop_unused_half(op: Operation, rewriter: Rewriter) -> bool | None:
    if op.results[1].uses:
        return None
    rewriter.replace_uses(op.results[0], rewriter.create(_PLAIN[op.definition], *op.operands).result)
    rewriter.erase(op)
    return True


for _definition in _PLAIN:
    _definition.fold(fold_extended)
    _definition.rewrite(drop_unused_half)


@MULSI_EXTENDED.rewrite
def multiply_by_one(op: Operation, rewriter: Rewriter) -> Sequence[Value] | None:
    """x * 1 -> x, ext(x < 0). In `i1` there is no signed 1."""
    x, factor = op.operands
    if number(factor) != 1 or scalar(x) is INDEX or not (zero := constant_of(x.type, 0)):
        return None
    is_negative = rewriter.create(CMPI, x, rewriter.constant(zero), predicate="slt").result
    return x, rewriter.create(EXTSI, is_negative, result_types=[x.type]).result
