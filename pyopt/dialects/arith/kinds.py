"""The kinds of types and flags that `arith` ops take."""

from __future__ import annotations

from collections.abc import Callable

from pyopt.ir.constraints import Constraint, Flags, Keyword
from pyopt.ir.types import I1, I32, INDEX, FloatType, IntegerType, MemRefType, ShapedType, TensorType, Type, VectorType


def is_fixed_integer(type_: Type) -> bool:
    return isinstance(type_, IntegerType) and not type_.signedness


def is_integer(type_: Type) -> bool:
    return type_ is INDEX or is_fixed_integer(type_)


def is_float(type_: Type) -> bool:
    return isinstance(type_, FloatType)


def _like(summary: str, accepts: Callable[[Type], bool], *more: type[MemRefType]) -> Constraint:
    """A scalar, or a vector or tensor of such."""
    containers: tuple[type[ShapedType], ...] = (VectorType, TensorType, *more)
    return Constraint(summary, lambda t: accepts(t.element if isinstance(t, containers) else t))


BOOL_LIKE = _like("bool-like", lambda t: t is I1)
INTEGER_LIKE = _like("signless-integer-like", is_integer)
FIXED_INTEGER_LIKE = _like("signless-fixed-width-integer-like", is_fixed_integer)
FLOAT_LIKE = _like("floating-point-like", is_float)
INDEX_CASTABLE = _like("signless-integer-like or memref of signless-integer", is_integer, MemRefType)
BIT_CASTABLE = _like(
    "signless-integer-or-float-like or memref of signless-integer or float",
    lambda t: is_fixed_integer(t) or is_float(t),
    MemRefType,
)

OVERFLOW = Flags("arith.overflow", ["nsw", "nuw"])
_FAST = ["reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn"]
FASTMATH = Flags("arith.fastmath", _FAST, separator=",", everything="fast")
OPTIONAL_FASTMATH = Flags("arith.fastmath", _FAST, separator=",", everything="fast", defaulted=False)
ROUNDING = Keyword(["to_nearest_even", "downward", "upward", "toward_zero", "to_nearest_away"], I32).or_none()
INTEGER_PREDICATE = Keyword(["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"])
_RELATIONS = ["eq", "gt", "ge", "lt", "le", "ne"]
FLOAT_PREDICATE = Keyword(
    ["false", *["o" + r for r in _RELATIONS], "ord", *["u" + r for r in _RELATIONS], "uno", "true"]
)
