"""Builds the small groups of ops that several of `tfr`'s rules need."""

from __future__ import annotations

from pyopt.dialects import tf, tfr
from pyopt.dialects.tfr.types import ATTR, TENSOR
from pyopt.ir.attributes import ArrayAttr, Attribute, FloatAttr, IntegerAttr
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.types import TensorType, Type
from pyopt.ir.values import Value
from pyopt.rewriting.builder import Builder


def cast(builder: Builder, value: Value, type_: Type = TENSOR) -> Value:
    return builder.create(tfr.CAST, value, result_types=[type_]).result


def as_tensor(value: Attribute | None) -> DenseElementsAttr | None:
    """For a number, or an array of numbers of one type."""
    items = value.elements if isinstance(value, ArrayAttr) else (value,)
    scalars = [item for item in items if isinstance(item, IntegerAttr | FloatAttr)]
    if len(scalars) != len(items) or len({scalar.type for scalar in scalars}) != 1:
        return None
    shape = (len(scalars),) if isinstance(value, ArrayAttr) else ()
    return DenseElementsAttr.from_scalars(TensorType(shape, scalars[0].type), scalars)


def constant_tensor(builder: Builder, value: DenseElementsAttr, type_: Type) -> Value:
    """A `tf.Const`, cast to `type_` if that is not its own."""
    constant = builder.create(tf.CONST, result_types=[value.type], value=value).result
    return constant if type_ is value.type else cast(builder, constant, type_)


def attribute_value(builder: Builder, attribute: Attribute) -> Value:
    """A number as itself, and anything else as a `!tfr.attr`."""
    return builder.constant(attribute, getattr(attribute, "type", None) or ATTR, tfr.tfr)


def call(builder: Builder, name: str, *arguments: Value) -> Value:
    return builder.create(tfr.CALL, *arguments, result_types=[TENSOR], callee=name).result
