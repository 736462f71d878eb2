"""Integer division and remainder. Division by zero, and a quotient that overflows, are left alone."""

from __future__ import annotations

from pyopt.dialects.arith import CEILDIVSI, CEILDIVUI, DIVSI, DIVUI, FLOORDIVSI, MULI, REMSI, REMUI
from pyopt.dialects.arith.constants import constant_of
from pyopt.dialects.arith.rules.sums import is_one, overflow_flags
from pyopt.ir.attributes import Attribute
from pyopt.ir.operations import Operation
from pyopt.ir.values import Value
from pyopt.running.folding import fold_constants

fold_constants(DIVSI, FLOORDIVSI, CEILDIVSI, REMSI, DIVUI, CEILDIVUI, REMUI)


@DIVSI.fold
@DIVUI.fold
@CEILDIVSI.fold
@CEILDIVUI.fold
@FLOORDIVSI.fold
def fold_division_by_one(op: Operation) -> Value | None:
    """x / 1 -> x"""
    return op.operands[0] if is_one(op.operands[1]) else None


@REMSI.fold
@REMUI.fold
def fold_remainder_by_one(op: Operation) -> Attribute | None:
    """x % 1 -> 0"""
    return constant_of(op.result.type, 0) if is_one(op.operands[1]) else None


@DIVSI.fold
@DIVUI.fold
def fold_division_of_product(op: Operation) -> Value | None:
    """(x * y) / y -> x, if the product does not wrap."""
    product, divisor = op.operands[0].produced_by(MULI), op.operands[1]
    promise = "nsw" if op.definition is DIVSI else "nuw"
    if product and divisor in product.operands and promise in overflow_flags(product):
        return product.operands[product.operands[1] is not divisor]
    return None
