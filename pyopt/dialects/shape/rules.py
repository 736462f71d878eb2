"""The folds and rewrites of `shape`: by the ops' meanings, and by what is known of shapes that are partly dynamic."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects import shape, tensor
from pyopt.dialects.shared.folds import in_place_of
from pyopt.dialects.shared.shaped.slices import known
from pyopt.dialects.shared.sizes import shape_of
from pyopt.ir.attributes import TRUE, Attribute, IntegerAttr
from pyopt.ir.operations import Operation
from pyopt.ir.types import I1, INDEX, Shape, TensorType
from pyopt.ir.values import Value
from pyopt.rewriting.rewriter import Rewriter
from pyopt.running.folding import evaluate_constants

_CONVERSIONS = (shape.FROM_EXTENT_TENSOR, shape.TO_EXTENT_TENSOR, shape.INDEX_TO_SIZE, shape.SIZE_TO_INDEX)
"""The ops that only change how a shape or a size is held."""
_SEEING_TENSORS = (shape.DIM, shape.VALUE_AS_SHAPE)
"""Their operand is a tensor, and not the shape that it may hold."""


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
    if (query := value.produced_by(shape.SHAPE_OF)) and (found := shape_of(query["arg"])) is not None:
        return found
    if built := value.produced_by(shape.FROM_EXTENTS):
        return tuple(map(known, built.operands))
    count = value.type.element_count if isinstance(value.type, TensorType) else None
    return (None,) * count if count is not None and count < shape.MAX_RANK else None


def _constant(value: Value) -> Attribute | None:
    """Also for a shape that is no constant, but of which every size is known."""
    return value.constant if known(value) is not None else _as_constant(_extents(value))


def _as_constant(extents: Shape | None) -> Attribute | None:
    return None if extents is None or None in extents else shape.extents_attribute([size or 0 for size in extents])


def _computed(op: Operation) -> Sequence[Attribute] | None:
    if op.definition is shape.SHAPE_OF:
        found = _as_constant(shape_of(op["arg"]))
        return None if found is None else [found]
    constants = [constant for operand in op.operands if (constant := _constant(operand)) is not None]
    return evaluate_constants(op, constants) if len(constants) == len(op.operands) else None


def fold_known(op: Operation) -> Sequence[Attribute] | None:
    if (constants := _computed(op)) is None:
        return None
    pairs = zip(constants, op.result_types, strict=True)
    return constants if all(not isinstance(t, TensorType) or getattr(c, "type", None) is t for c, t in pairs) else None


def cast_constant_shape(op: Operation, rewriter: Rewriter) -> Value | None:
    """A constant that is a tensor has a static type, so `tensor<?xindex>` takes a cast."""
    if op.result_types != (TensorType((None,), INDEX),) or (constants := _computed(op)) is None:
        return None
    constant = rewriter.constant(constants[0], dialect=shape.shape)
    return rewriter.create(tensor.CAST, constant, result_types=op.result_types).result


@shape.RANK.fold
def fold_rank(op: Operation) -> Attribute | None:
    extents = _extents(op["shape"])
    return None if extents is None else IntegerAttr(len(extents), INDEX)


@shape.DIM.fold
@shape.GET_EXTENT.fold
def fold_one_size(op: Operation) -> Attribute | None:
    """The other sizes need not be known."""
    source, index = op.operands[0], known(op.operands[1])
    extents = (shape_of(source) if op.definition is shape.DIM else _extents(source)) or ()
    size = extents[index] if index is not None and 0 <= index < len(extents) else None
    return None if size is None else IntegerAttr(size, INDEX)


@shape.CSTR_BROADCASTABLE.fold
@shape.CSTR_EQ.fold
def fold_constraint(op: Operation) -> Attribute | None:
    """It holds if the op that asks the same says so."""
    constants = [constant for operand in op.operands if (constant := _constant(operand)) is not None]
    kind = shape.SHAPE_EQ if op.definition is shape.CSTR_EQ else shape.IS_BROADCASTABLE
    question = Operation(kind, tuple(map(Value, op.operand_types)), [I1], op.properties)
    return TRUE if len(constants) == len(op.operands) and evaluate_constants(question, constants) == [TRUE] else None


@shape.CSTR_REQUIRE.fold
def fold_requirement(op: Operation) -> Attribute | None:
    return TRUE if op.operands[0].constant is TRUE else None


for _definition in shape.shape.ops.values():
    if _definition.is_pure and not _definition.is_constant and _definition not in _SEEING_TENSORS:
        _definition.fold(fold_known)
for _definition in (shape.SHAPE_OF, shape.TO_EXTENT_TENSOR, shape.BROADCAST, shape.CONCAT, shape.ANY):
    _definition.rewrite(cast_constant_shape)


def fold_round_trip(op: Operation) -> Value | None:
    """A conversion to the type that its operand has, or had before another conversion."""
    source = op.operands[0]
    before = next(filter(None, map(source.produced_by, _CONVERSIONS)), None)
    return in_place_of(op, source) or (
        in_place_of(op, before.operands[0]) if before and op.result.type in (INDEX, shape.SIZE) else None
    )


for _definition in (shape.TO_EXTENT_TENSOR, shape.INDEX_TO_SIZE, shape.SIZE_TO_INDEX):
    _definition.fold(fold_round_trip)


@shape.ADD.fold
def fold_add_zero(op: Operation) -> Value | None:
    return in_place_of(op, op["lhs"]) if known(op["rhs"]) == 0 else None


@shape.MAX.fold
@shape.MIN.fold
@shape.BROADCAST.fold
@shape.ASSUMING_ALL.fold
def fold_one_operand(op: Operation) -> Value | None:
    return in_place_of(op, op.operands[0]) if len(set(op.operands)) == 1 else None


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
