"""Reading and making constants, alike for scalars and splats.

A *number* is an integer, held signed, or the bit pattern of a float.
"""

from __future__ import annotations

from typing import Any

from pyopt.ir.attributes import Attribute, FloatAttr, IntegerAttr
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.types import FloatType, ShapedType, Type
from pyopt.ir.values import Value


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


def constant_of(type_: Type, *elements: int) -> Attribute | None:
    """A constant from the number of each element, or one for all. A dynamic shape has none."""
    if isinstance(type_, ShapedType):
        return None if type_.element_count is None else DenseElementsAttr.of(type_, elements)
    return FloatAttr(elements[0], type_) if isinstance(type_, FloatType) else IntegerAttr(elements[0], type_)


def scalar(value: Value) -> Any:
    """The type of each element of `value`."""
    type_ = value.type
    return type_.element if isinstance(type_, ShapedType) else type_
