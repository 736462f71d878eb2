"""The plainest constant of a type."""

from __future__ import annotations

from pyopt.ir.attributes import Attribute, FloatAttr, IntegerAttr
from pyopt.ir.elements import DenseElementsAttr, element_size, is_numeric
from pyopt.ir.types import FloatType, IndexType, IntegerType, TensorType, Type, VectorType


def zero_of(type_: Type) -> Attribute | None:
    if isinstance(type_, IntegerType | IndexType):
        return IntegerAttr(0, type_)
    if isinstance(type_, FloatType):
        return FloatAttr(0, type_)
    if isinstance(type_, TensorType | VectorType) and type_.element_count and is_numeric(type_.element):
        return DenseElementsAttr(type_, bytes(element_size(type_.element)))
    return None
