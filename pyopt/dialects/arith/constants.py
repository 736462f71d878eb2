"""Reading, making and computing with constants, alike for scalars, splats and dense tensors.

A *number* is an integer, held signed, or the bit pattern of a float.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from pyopt.definitions.ops import OpDef
from pyopt.ir.attributes import Attribute, FloatAttr, IntegerAttr
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.operations import Operation
from pyopt.ir.types import FloatType, ShapedType, Type
from pyopt.ir.values import Value

MAX_FOLDED_ELEMENTS = 2**20
"""A larger constant that is no splat is left alone, since folding it would take many seconds."""


def number(value: Value) -> int | None:
    """The one number of a scalar or splat constant."""
    constant = value.constant
    if constant is None:
        return None
    if type(constant) is IntegerAttr:
        return constant.value
    if type(constant) is FloatAttr:
        return constant.bits
    return constant.numbers()[0] if type(constant) is DenseElementsAttr and constant.is_splat else None


def numbers(value: Value) -> Sequence[int] | None:
    """Those of all elements of a constant, or the one of a scalar or splat."""
    constant = value.constant
    if type(constant) is DenseElementsAttr and not constant.is_splat:
        is_small = (constant.type.element_count or 0) <= MAX_FOLDED_ELEMENTS
        return constant.numbers() if is_small and constant.type is value.type else None
    only = number(value)
    return None if only is None else (only,)


def constant_of(type_: Type, *elements: int) -> Attribute | None:
    """A constant from the number of each element, or one for all. A dynamic shape has none."""
    if isinstance(type_, ShapedType):
        return None if type_.element_count is None else DenseElementsAttr.of(type_, elements)
    return FloatAttr(elements[0], type_) if isinstance(type_, FloatType) else IntegerAttr(elements[0], type_)


def scalar(value: Value) -> Any:
    """The type of each element of `value`."""
    type_ = value.type
    return type_.element if isinstance(type_, ShapedType) else type_


def unsigned(integer: int, width: int) -> int:
    return integer & ((1 << width) - 1)


def producer(value: Value, definition: OpDef) -> Operation | None:
    """The op that defines `value`, if it is of that kind."""
    op = value.defining_op
    return op if op is not None and op.definition is definition else None


def elementwise(op: Operation, compute: Callable[..., int | None], result: int = 0) -> Attribute | None:
    """`compute(*numbers)` for each element, if all operands are constants and it is defined for all."""
    columns = []
    for operand in op.operands:
        if (column := numbers(operand)) is None:
            return None
        columns.append(column)
    count = max(map(len, columns)) if all(columns) else 0
    if count != 1:
        columns = [column if len(column) == count else [*column[:1]] * count for column in columns]
    computed: list[Any] = list(map(compute, *columns))
    return None if None in computed else constant_of(op.results[result].type, *computed)


def evaluates(definition: OpDef, compute: Callable[..., int | None]) -> None:
    """Fold constants by `compute(*numbers, element type of the operands)`, which gives None where undefined."""

    @definition.fold
    def evaluate(op: Operation) -> Attribute | None:
        operands = op.operands
        if operands[0].constant is None or operands[-1].constant is None:
            return None
        type_ = scalar(operands[0])
        return elementwise(op, lambda *given: compute(*given, type_))


def on_unsigned(compute: Callable[[int, int], int | None]) -> Callable[[int, int, Any], int | None]:
    """For `evaluates`: `compute` on the unsigned readings of two integers."""
    return lambda a, b, type_: compute(unsigned(a, type_.width), unsigned(b, type_.width))
