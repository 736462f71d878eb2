"""The one canonicalization of `chlo`."""

from __future__ import annotations

from pyopt.dialects import chlo
from pyopt.dialects.stablehlo.rules.common import is_plain, tensor_type
from pyopt.ir.attributes import FloatAttr, IntegerAttr
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.operations import Operation
from pyopt.ir.values import Value
from pyopt.rewriting.rewriter import Rewriter


def _filling(op: Operation) -> DenseElementsAttr | None:
    type_, value = tensor_type(op.result), op.properties["value"]
    parts = [getattr(value, "real", value), *([value.imag] if hasattr(value, "imag") else [])]
    scalars = [part for part in parts if isinstance(part, IntegerAttr | FloatAttr)]
    if not is_plain(type_) or scalars != parts:
        return None
    return DenseElementsAttr.from_scalars(type_, scalars if type_.element_count else [])


@chlo.CONSTANT_LIKE.rewrite
def fill_static_shape(op: Operation, rewriter: Rewriter) -> Value | None:
    value = _filling(op)
    return None if value is None else rewriter.create(chlo.CONSTANT, value=value).result
