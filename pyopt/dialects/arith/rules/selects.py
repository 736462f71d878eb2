"""`select`."""

from __future__ import annotations

from pyopt.definitions.constraints import SIGNLESS_INTEGER
from pyopt.definitions.ops import Folded
from pyopt.dialects.arith import CMPI, EXTUI, SELECT, XORI
from pyopt.dialects.arith.constants import number
from pyopt.dialects.arith.rules.bits import negated
from pyopt.dialects.arith.rules.comparisons import predicate
from pyopt.ir.attributes import TRUE
from pyopt.ir.operations import Operation
from pyopt.ir.types import I1
from pyopt.ir.values import Value
from pyopt.rewriting.rewriter import Rewriter
from pyopt.running.folding import fold_by_meaning


@SELECT.fold
def fold_select(op: Operation) -> Folded:
    condition, if_true, if_false = op.operands
    if if_true is if_false:
        return if_true
    if (known := number(condition)) is not None:
        return if_true if known else if_false
    if if_true.type is condition.type and (number(if_true), number(if_false)) == (-1, 0):  # c ? true : false -> c
        return condition
    test = condition.produced_by(CMPI)
    if test and {*test.operands} == {if_true, if_false} and predicate(test) in ("eq", "ne"):  # x == y ? x : y -> y
        return if_false if predicate(test) == "eq" else if_true
    return fold_by_meaning(op)


@SELECT.rewrite
def simplify_operands(op: Operation, rewriter: Rewriter) -> bool | None:
    condition, if_true, if_false = op.operands
    if (inner := if_true.produced_by(SELECT)) and inner.operands[0] is condition:  # c ? (c ? x : y) : z -> c ? x : z
        if_true = inner.operands[1]
    elif (inner := if_false.produced_by(SELECT)) and inner.operands[0] is condition:
        if_false = inner.operands[2]
    elif plain := negated(condition):  # not c ? x : y -> c ? y : x
        condition, if_true, if_false = plain, if_false, if_true
    else:
        return None
    rewriter.set_operands(op, (condition, if_true, if_false))
    return True


@SELECT.rewrite
def use_condition(op: Operation, rewriter: Rewriter) -> Value | None:
    """c ? 1 : 0 -> extui(c), c ? 0 : 1 -> extui(not c)"""
    condition, if_true, if_false = op.operands
    type_ = if_true.type
    one, choices = -1 if type_ is I1 else 1, (number(if_true), number(if_false))
    if not SIGNLESS_INTEGER.accepts(type_) or choices not in ((one, 0), (0, one)):
        return None
    if choices[1]:
        condition = rewriter.create(XORI, condition, rewriter.constant(TRUE)).result
    return condition if type_ is I1 else rewriter.create(EXTUI, condition, result_types=[type_]).result
