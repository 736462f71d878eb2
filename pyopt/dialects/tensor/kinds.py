"""The dialect itself, and what its ops share."""

from __future__ import annotations

from pyopt.definitions.dialects import Dialect
from pyopt.definitions.inlining import Inlining
from pyopt.dialects._slices import known
from pyopt.ir.attributes import ArrayAttr, Attribute
from pyopt.ir.operations import Operation
from pyopt.ir.types import ComplexType, Type
from pyopt.ir.values import Value

tensor = Dialect("tensor", lazy=True, rules="pyopt.dialects.tensor.rules", semantics="pyopt.dialects.tensor.semantics")
tensor.inlining = Inlining()


def _materialize(value: Attribute, type_: Type) -> Operation | None:
    """An element may be complex, which `arith.constant` cannot be."""
    if isinstance(value, ArrayAttr) and isinstance(type_, ComplexType):
        return Operation.create("complex.constant", value=value, result_types=[type_])
    return None


tensor.materialize = _materialize


def is_size(value: Value) -> bool:
    """Whether an index is certain not to be negative."""
    number = known(value)
    return value.produced_by(tensor.ops["tensor.dim"]) is not None if number is None else number >= 0
