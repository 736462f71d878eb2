"""What the rules of tensor ops share. No shape rule has verified an op, so each rule checks what it relies on."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from pyopt.definitions.ops import OpDef
from pyopt.dialects.shared.attaching import for_each
from pyopt.dialects.tf.dialect import tf
from pyopt.dialects.tf.records import records
from pyopt.dialects.tf_type import may_be_reference
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.operations import Operation
from pyopt.ir.types import FloatType, IntegerType, element_type
from pyopt.ir.values import Value
from pyopt.rewriting.rewriter import Pattern, Rewriter

Forward = Callable[[Operation], Value | None]


def is_static(value: Value) -> bool:
    return getattr(value.type, "element_count", None) is not None


def is_real(value: Value) -> bool:
    return isinstance(element_type(value.type), FloatType | IntegerType)


def splat_number(value: Value) -> float | None:
    """The real number that is all the elements of a constant."""
    constant = value.constant
    if not isinstance(constant, DenseElementsAttr) or not constant.is_splat or not is_real(value):
        return None
    return constant.scalars()[0].value


def made_by(value: Value, kinds: Sequence[OpDef]) -> Operation | None:
    """Not if that op reads a variable of TensorFlow 1, which may hold something else by the time `value` is used."""
    op = value.defining_op
    return op if op and op.definition in kinds and not any(map(may_be_reference, op.operand_types)) else None


def _may_stand_for(value: Value, result: Value) -> bool:
    """An op of `tf` also takes a type that says more."""
    if value.type is result.type:
        return True
    assert tf.shapes is not None
    if (
        element_type(value.type) is not element_type(result.type)
        or tf.shapes.merge(result.type, value.type) is not value.type
    ):
        return False
    return all(user.definition.dialect is tf and user.definition.defined for user in result.uses)


def forwards(mnemonics: str) -> Callable[[Forward], Forward]:
    """Adds a fold, which names a value that the op's one result is."""

    def attach(find: Forward) -> Forward:
        def fold(op: Operation) -> Value | None:
            value = find(op) if len(op.results) == 1 else None
            return value if value and not may_be_reference(value.type) and _may_stand_for(value, op.result) else None

        for definition in records(mnemonics):
            definition.fold(fold)
        return find

    return attach


def rewrites(mnemonics: str) -> Callable[[Pattern], Pattern]:
    return for_each(records(mnemonics), OpDef.rewrite)


def instead(op: Operation, rewriter: Rewriter, kind: OpDef, *operands: Value, **properties: Any) -> Value:
    """An op of another kind for the result of `op`. It keeps the attributes that say where and how that is computed."""
    kept = {name: value for name, value in op.attributes.items() if name == "device" or name.startswith("_")}
    return rewriter.create(kind, *operands, result_types=op.result_types, attributes=kept, **properties).result
