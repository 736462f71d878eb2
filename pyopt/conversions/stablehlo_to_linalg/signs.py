"""Ops of other dialects that only hold or move integers lose their signs too, so that no cast is left between."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, cast

from pyopt.conversions.stablehlo_to_linalg.scalars import signless
from pyopt.definitions.ops import OpDef
from pyopt.ir.attributes import Attribute, TypeAttr
from pyopt.ir.elements import DenseElementsAttr, DenseResourceAttr
from pyopt.ir.operations import Operation
from pyopt.ir.types import MemRefType, TensorType, Type
from pyopt.ir.values import Value
from pyopt.rewriting.conversion.bridges import UNREALIZED
from pyopt.rewriting.conversion.converter import Converter
from pyopt.rewriting.conversion.lowerings import Conversion
from pyopt.rewriting.rule_sets import is_among

_MOVERS = (
    *("tensor", "ml_program", "arith.constant", "arith.select"),
    *("linalg.generic", "linalg.broadcast", "linalg.transpose"),
)


def drop_signs(root: Operation) -> bool:
    """All or none, since a global and its users must agree."""
    ops = list(root.walk()) if root.definition.is_symbol_table else []
    if not any(op.name == UNREALIZED for op in ops):
        return False
    signed = [op for op in ops if _only_moves(op.definition) and _has_signs(op)]
    return bool(signed) and all(map(_can_retype, signed)) and _SIGNLESS.run(root)


def _only_moves(kind: OpDef) -> bool:
    return kind.defined and not (kind.is_terminator or kind.is_function) and is_among(kind, _MOVERS)


def _without_sign(type_: Any) -> Any:
    return type_.with_element(signless(type_.element)) if isinstance(type_, TensorType) else signless(type_)


def _same_bits(attribute: Attribute) -> Attribute | None:
    """A type or a constant without its sign. None for a form that cannot be given another type."""
    type_ = attribute.value if isinstance(attribute, TypeAttr) else getattr(attribute, "type", None)
    if (new := _without_sign(type_)) is type_:
        return attribute
    if isinstance(attribute, DenseElementsAttr):
        return DenseElementsAttr.over(new, attribute.buffer)
    if isinstance(attribute, DenseResourceAttr):
        return DenseResourceAttr(new, attribute.resource)
    return TypeAttr(new) if isinstance(attribute, TypeAttr) else None


def _has_signs(op: Operation) -> bool:
    types: list[Type] = [*op.operand_types, *op.result_types]
    return any(_without_sign(t) is not t for t in types) or any(_same_bits(a) is not a for a in op.properties.values())


def _can_retype(op: Operation) -> bool:
    has_buffers = any(isinstance(type_, MemRefType) for type_ in op.operand_types)
    return op.carried is None and not has_buffers and None not in map(_same_bits, op.properties.values())


_SIGNLESS = Conversion(types=_without_sign)


@_SIGNLESS.on(_only_moves)
def retype(b: Converter, *operands: Value, op: Operation) -> Sequence[Value] | None:
    if not _has_signs(op):
        return None
    properties = op.properties.updated({name: cast(Attribute, _same_bits(a)) for name, a in op.properties.items()})
    new = Operation(op.definition, operands, list(map(_without_sign, op.result_types)), properties, op.attributes)
    new.locate_at(op)
    new.set_regions([b.take(region) for region in op.regions])
    return b.insert(new).results
