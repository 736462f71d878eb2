"""Integer division and remainder. Division by zero, and a quotient that overflows, are left alone."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pyopt.dialects.arith import CEILDIVSI, CEILDIVUI, DIVSI, DIVUI, FLOORDIVSI, MULI, REMSI, REMUI
from pyopt.dialects.arith.constants import constant_of, evaluates, on_unsigned, producer
from pyopt.dialects.arith.rules.sums import is_one, overflow_flags
from pyopt.ir.attributes import Attribute
from pyopt.ir.operations import Operation
from pyopt.ir.values import Value


def _toward_zero(a: int, b: int) -> int:
    return a // b if (a < 0) == (b < 0) else -(-a // b)


def _signed_quotient(divide: Callable[[int, int], int]) -> Callable[[int, int, Any], int | None]:
    return lambda a, b, type_: None if b == 0 or (b == -1 and a == -(1 << type_.width >> 1)) else divide(a, b)


evaluates(DIVSI, _signed_quotient(_toward_zero))
evaluates(FLOORDIVSI, _signed_quotient(lambda a, b: a // b))
evaluates(CEILDIVSI, _signed_quotient(lambda a, b: -(-a // b)))
evaluates(REMSI, lambda a, b, _: a - b * _toward_zero(a, b) if b else None)
evaluates(DIVUI, on_unsigned(lambda a, b: a // b if b else None))
evaluates(CEILDIVUI, on_unsigned(lambda a, b: -(-a // b) if b else None))
evaluates(REMUI, on_unsigned(lambda a, b: a % b if b else None))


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
    product, divisor = producer(op.operands[0], MULI), op.operands[1]
    promise = "nsw" if op.definition is DIVSI else "nuw"
    if product and divisor in product.operands and promise in overflow_flags(product):
        return product.operands[product.operands[1] is not divisor]
    return None
