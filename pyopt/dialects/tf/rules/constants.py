"""Folds of ops whose results are known: from constants, or from static shapes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pyopt.definitions.integers import all_known
from pyopt.dialects.shared.sizes import shape_of
from pyopt.dialects.tf.dialect import tf
from pyopt.dialects.tf.known import Lookback
from pyopt.dialects.tf.ops import CONST
from pyopt.dialects.tf.records import record, records
from pyopt.dialects.tf.rules.common import forwards
from pyopt.dialects.tf.tensor_ops import TENSOR_OPS
from pyopt.ir.attributes import Attribute, StringAttr
from pyopt.ir.elements import DenseElementsAttr, ElementsAttr, is_numeric
from pyopt.ir.operations import Operation
from pyopt.ir.types import FloatType, IntegerType, TensorType, Type, element_type
from pyopt.ir.values import Value
from pyopt.rewriting.rewriter import Rewriter
from pyopt.running.folding import MAX_FOLDED_ELEMENTS, evaluate_constants

_FREE_ELEMENTS = 2**16
"""A larger constant that is no splat is made only from as many elements."""
_MARKERS = records("Identity IdentityN PreventGradient Snapshot StopGradient")
"""They are not computed, as they may be a copy to another device, a name to fetch, or the end of a gradient."""


def _materialize(value: Attribute, type_: Type) -> Operation | None:
    """Its type may say less than that of its value."""
    is_tensor = isinstance(value, ElementsAttr) and isinstance(value.type, TensorType) and isinstance(type_, TensorType)
    return Operation.create(CONST, value=value, result_types=[type_]) if is_tensor else None


tf.materialize = _materialize


@CONST.rewrite
def drop_empty_device(op: Operation, rewriter: Rewriter) -> bool | None:
    """It says nothing, and would keep an imported constant apart from an equal one that a fold has made."""
    if op.attr("device") is not StringAttr(""):
        return None
    op.set_attr("device", None)
    rewriter.touched(op)
    return True


@forwards("Identity")
def drop_plain_copy(op: Operation) -> Value | None:
    """Of numbers, between ops of `tf`, and with nothing that says where or why."""
    is_plain = all(name == "T" or (name, value) == ("device", StringAttr("")) for name, value in op.attributes.items())
    is_inner = all(user.definition.dialect is tf and user.definition.defined for user in op.result.uses)
    return op.operands[0] if is_plain and is_inner and is_numeric(element_type(op.result.type)) else None


def fold_known_integers(op: Operation) -> Sequence[Attribute] | None:
    """A part of a shape that is known, even if the rest of that shape is not. It spares importing NumPy, too."""
    lookback, found = Lookback(is_folded=True), []
    for result in op.results:
        numbers, type_ = all_known(lookback.integers(result)), result.type
        if numbers is None or not isinstance(type_, TensorType):
            return None
        found.append(DenseElementsAttr.of(type_, numbers))
    return found or None


def fold_constants(op: Operation) -> Sequence[Attribute] | None:
    constants: list[Any] = []
    for operand in op.operands:
        if not isinstance(constant := operand.constant, ElementsAttr):
            return None
        constants.append(constant)
    stored = sum([each.type.element_count for each in constants if not getattr(each, "is_splat", False)])
    return evaluate_constants(op, constants, min(max(stored, _FREE_ELEMENTS), MAX_FOLDED_ELEMENTS))


for _definition in records(" ".join(TENSOR_OPS)):
    if _definition.find_effects is not None and _definition not in _MARKERS:
        _definition.fold(fold_known_integers)
        _definition.fold(fold_constants)


def _sizes(numbers: Sequence[int | None] | None, shape: tuple[int, ...], result: Value) -> Attribute | None:
    """The constant for a result whose type need not state that `shape`."""
    known, element = all_known(None if numbers is None else tuple(numbers)), element_type(result.type)
    if known is None or not isinstance(element, IntegerType) or max(known, default=0) >> element.width - 1:
        return None
    type_ = TensorType(shape, element)
    return DenseElementsAttr.of(type_, known) if tf.shapes and tf.shapes.agree(result.type, type_) else None


def _shape(tensor: Value, result: Value) -> Attribute | None:
    return _sizes(shape := shape_of(tensor), (len(shape or ()),), result)


record("Shape").fold(lambda op: _shape(op.operands[0], op.result))
record("Size").fold(lambda op: _sizes([getattr(op.operands[0].type, "element_count", None)], (), op.result))


@record("Rank").fold
def fold_rank(op: Operation) -> Attribute | None:
    return None if (shape := shape_of(op.operands[0])) is None else _sizes([len(shape)], (), op.result)


@record("ShapeN").rewrite
def split_shapes(op: Operation, rewriter: Rewriter) -> Sequence[Value] | None:
    """Each shape is asked by itself, once that makes one a constant."""
    pairs = list(zip(op.operands, op.results, strict=False))
    if len(op.operands) != len(op.results) or not any(_shape(*pair) for pair in pairs):
        return None
    return [rewriter.create(record("Shape"), x, result_types=[result.type]).result for x, result in pairs]


@record("OnesLike").fold
@record("ZerosLike").fold
def fold_filled(op: Operation) -> Attribute | None:
    type_: Any = op.operands[0].type
    if (
        type_.element_count is None
        or not is_numeric(type_.element)
        or type_.element is not element_type(op.result.type)
    ):
        return None
    number = int(op.name == "tf.OnesLike")
    if isinstance(type_.element, FloatType):
        number = type_.element.format.from_float(number)
    is_real = isinstance(type_.element, FloatType | IntegerType)
    return DenseElementsAttr.of(type_, [number] * bool(type_.element_count)) if is_real else None
