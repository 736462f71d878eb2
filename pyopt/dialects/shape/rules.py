"""The folds and rewrites of `shape`: by the ops' meanings, and by what is known of shapes that are partly dynamic."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pyopt.dialects import shape, tensor
from pyopt.dialects.shape.meanings import CONVERSIONS, MEANINGS, OF_TENSORS
from pyopt.ir.attributes import TRUE, Attribute, IntegerAttr
from pyopt.ir.operations import Operation
from pyopt.ir.types import I1, INDEX, Shape, ShapedType, TensorType, Type
from pyopt.ir.values import Value
from pyopt.rewriting.rewriter import Rewriter
from pyopt.running.errors import Stop


def _number(value: Value) -> int | None:
    constant = value.constant
    return constant.value if isinstance(constant, IntegerAttr) else None


def _extents(value: Value) -> Shape | None:
    """What is known of the shape that `value` holds."""
    if (
        cast := value.produced_by(shape.TO_EXTENT_TENSOR)
        or value.produced_by(shape.FROM_EXTENT_TENSOR)
        or value.produced_by(tensor.CAST)
    ):
        value = cast.operands[0]
    if value.constant is not None and shape.EXTENTS.accepts(value.constant):
        return tuple(shape.EXTENTS.decode(value.constant))
    if (query := value.produced_by(shape.SHAPE_OF)) and (found := _shape_of(query["arg"])) is not None:
        return found
    if built := value.produced_by(shape.FROM_EXTENTS):
        return tuple(map(_number, built.operands))
    count = value.type.element_count if isinstance(value.type, TensorType) else None
    return (None,) * count if count is not None and count < shape.MAX_RANK else None


def _shape_of(value: Value) -> Shape | None:
    return value.type.shape if isinstance(value.type, ShapedType) else None


def _known(op: Operation) -> list[Any]:
    """The plain value of each operand, with None for whatever is not known."""
    known: list[Any] = [_extents(v) if (number := _number(v)) is None else number for v in op.operands]
    return [_shape_of(op.operands[0]), *known[1:]] if op.definition in OF_TENSORS else known


def _computed(op: Operation) -> list[Any] | None:
    """The plain value of each result. The ops that look at one size or at none need only that to be known."""
    known, is_partial = _known(op), op.definition in (shape.RANK, shape.GET_EXTENT, shape.DIM)
    if None in known or (not is_partial and any(None in value for value in known if type(value) is tuple)):
        return None
    try:
        outcome = MEANINGS[op.definition](*known)
    except Stop:
        return None
    return None if outcome is None else outcome if len(op.results) > 1 else [outcome]


def _attribute(value: Any, type_: Type) -> Attribute:
    if isinstance(value, tuple):
        return shape.extents_attribute(value)
    return IntegerAttr(int(value), I1 if type_ in (I1, shape.WITNESS) else INDEX)


def fold_by_meaning(op: Operation) -> Sequence[Attribute] | None:
    values = _computed(op)
    if values is None:
        return None
    constants = list(map(_attribute, values, op.result_types))
    pairs = zip(constants, op.result_types, strict=True)
    return constants if all(not isinstance(t, TensorType) or getattr(c, "type", None) is t for c, t in pairs) else None


def cast_constant_shape(op: Operation, rewriter: Rewriter) -> Value | None:
    """A constant that is a tensor has a static type, so `tensor<?xindex>` takes a cast."""
    if op.result_types != (TensorType((None,), INDEX),) or (values := _computed(op)) is None:
        return None
    constant = rewriter.constant(shape.extents_attribute(values[0]), dialect=shape.shape)
    return rewriter.create(tensor.CAST, constant, result_types=op.result_types).result


for _definition in MEANINGS:
    _definition.fold(fold_by_meaning)
for _definition in (shape.SHAPE_OF, shape.TO_EXTENT_TENSOR, shape.BROADCAST, shape.CONCAT, shape.ANY):
    _definition.rewrite(cast_constant_shape)


def _if_alike(op: Operation, value: Value) -> Value | None:
    return value if value.type is op.result.type else None


def fold_round_trip(op: Operation) -> Value | None:
    """A conversion to the type that its operand has, or had before another conversion."""
    source = op.operands[0]
    before = next(filter(None, map(source.produced_by, CONVERSIONS[1:])), None)
    return _if_alike(op, source) or (
        _if_alike(op, before.operands[0]) if before and op.result.type in (INDEX, shape.SIZE) else None
    )


for _definition in (shape.TO_EXTENT_TENSOR, shape.INDEX_TO_SIZE, shape.SIZE_TO_INDEX):
    _definition.fold(fold_round_trip)


@shape.ADD.fold
def fold_add_zero(op: Operation) -> Value | None:
    return _if_alike(op, op["lhs"]) if _number(op["rhs"]) == 0 else None


@shape.MAX.fold
@shape.MIN.fold
@shape.BROADCAST.fold
@shape.ASSUMING_ALL.fold
def fold_one_operand(op: Operation) -> Value | None:
    return _if_alike(op, op.operands[0]) if len(set(op.operands)) == 1 else None


@shape.CSTR_BROADCASTABLE.fold
@shape.CSTR_EQ.fold
@shape.IS_BROADCASTABLE.fold
@shape.SHAPE_EQ.fold
def fold_same_shapes(op: Operation) -> Attribute | None:
    """A scalar's shape broadcasts with any other."""
    is_about_broadcasts = op.definition in (shape.CSTR_BROADCASTABLE, shape.IS_BROADCASTABLE)
    distinct = {value for value in op.operands if not (is_about_broadcasts and _extents(value) == ())}
    return TRUE if len(distinct) <= 1 else None


@shape.BROADCAST.rewrite
@shape.ASSUMING_ALL.rewrite
def drop_idle_operands(op: Operation, rewriter: Rewriter) -> bool | None:
    """Repeats, witnesses that pass, and the shapes of scalars."""
    kept = [value for value in dict.fromkeys(op.operands) if value.constant is not TRUE and _extents(value) != ()]
    if not kept or len(kept) == len(op.operands):
        return None
    rewriter.set_operands(op, kept)
    return True


@shape.ASSUMING.rewrite
def inline_what_holds(op: Operation, rewriter: Rewriter) -> Sequence[Value] | None:
    return rewriter.inline_body(op.body) if op["witness"].constant is TRUE else None
