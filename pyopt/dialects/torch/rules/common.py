"""What is known of a value, and how rules are attached by name."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from pyopt.definitions.ops import OpDef
from pyopt.dialects import torch
from pyopt.dialects.shared.attaching import Rule, for_each
from pyopt.dialects.torch.effects import is_frozen
from pyopt.dialects.torch.records import aten
from pyopt.dialects.torch.scalars import from_constant
from pyopt.dialects.torch.types import BaseTensorType, alternatives
from pyopt.ir.attributes import FALSE, TRUE, UNIT, ArrayAttr, Attribute, FloatAttr, IntegerAttr, StringAttr
from pyopt.ir.operations import Operation
from pyopt.ir.types import F64, I64, Type
from pyopt.ir.values import Value
from pyopt.rewriting.rewriter import Rewriter


def folds(names: str) -> Callable[[Rule], Rule]:
    return for_each(aten(names), OpDef.fold)


def rewrites(names: str) -> Callable[[Rule], Rule]:
    return for_each(aten(names), OpDef.rewrite)


def made_by(value: Value, name: str) -> Operation | None:
    op = value.defining_op
    return op if op and op.definition.defined and op.name == f"torch.{name}" else None


def items_of(value: Value) -> Sequence[Value] | None:
    """Those of a tuple, or of a list that never changes."""
    op = value.defining_op
    if op and (op.definition is torch.TUPLE_CONSTRUCT or (op.definition is torch.LIST_CONSTRUCT and is_frozen(value))):
        return op.operands
    return None


def constant_of(value: Value) -> Attribute | None:
    """Also for None, which is `unit`, and for a list of constants that are no tensors."""
    if value.type is torch.NONE:
        return UNIT
    if not (op := made_by(value, "prim.ListConstruct")):
        return value.constant
    found = [
        constant for item in op.operands if isinstance(constant := item.constant, (IntegerAttr, FloatAttr, StringAttr))
    ]
    return ArrayAttr(tuple(found)) if len(found) == len(op.operands) and is_frozen(value) else None


def known(value: Value) -> Any:
    """Python's value of a constant, or else the value itself."""
    return value if (constant := constant_of(value)) is None else from_constant(constant)


def to_constant(value: bool | int | float | str) -> Attribute:
    if isinstance(value, bool):
        return TRUE if value else FALSE
    if isinstance(value, int):
        return IntegerAttr(value, I64)
    return FloatAttr.of(value, F64) if isinstance(value, float) else StringAttr(value)


def constant(rewriter: Rewriter, number: int) -> Value:
    return rewriter.create(torch.CONSTANT_INT, value=number).result


def new_list(rewriter: Rewriter, items: Sequence[Value], type_: Type) -> Value:
    return rewriter.create(torch.LIST_CONSTRUCT, list(items), result_types=[type_]).result


def _cast_for(source: Type, target: Type) -> Any:
    if isinstance(source, BaseTensorType) and type(source) is type(target) and isinstance(target, BaseTensorType):
        return torch.STATIC_INFO_CAST if torch.may_agree(source, target) else None
    return torch.DEREFINE if {*alternatives(source)} <= {*alternatives(target)} else None


def as_results(op: Operation, values: Sequence[Value], rewriter: Rewriter) -> list[Value] | None:
    """The values, cast where their types are not those of the results. None if no cast does that."""
    if not fit_results(op, values):
        return None
    return [
        value
        if value.type is type_
        else rewriter.create(_cast_for(value.type, type_), value, result_types=[type_]).result
        for value, type_ in zip(values, op.result_types, strict=True)
    ]


def fit_results(op: Operation, values: Sequence[Value]) -> bool:
    pairs = zip(values, op.result_types, strict=False)
    return len(values) == len(op.results) and all(v.type is type_ or _cast_for(v.type, type_) for v, type_ in pairs)


def says_no_less(a: Type, b: Type) -> bool:
    """Whether both are tensor types, of which the first states all that the second does."""
    if not (isinstance(a, BaseTensorType) and isinstance(b, BaseTensorType)) or a.sparsity is not b.sparsity:
        return False
    sizes = zip(a.shape or (), b.shape or (), strict=False)
    has_shape = b.shape is None or (a.shape is not None and all(n in (None, m) for m, n in sizes))
    return has_shape and b.dtype in (None, a.dtype)


def tensor_type(value: Value) -> BaseTensorType:
    """What is known of a tensor, also from before a cast that says less."""
    while (cast := made_by(value, "tensor_static_info_cast")) and says_no_less(cast.operands[0].type, value.type):
        value = cast.operands[0]
    return value.type if isinstance(value.type, BaseTensorType) else torch.MutableTensorType()
