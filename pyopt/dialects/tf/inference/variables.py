"""What a variable's type says of the values that are read from it, and asks of those that are written."""

from __future__ import annotations

from typing import Any

from pyopt.dialects.tf import optimizers
from pyopt.dialects.tf.inference.common import shape_rule
from pyopt.dialects.tf.inference.elementwise import ensured
from pyopt.dialects.tf.inference.indexing import gathered, gathered_at_points
from pyopt.dialects.tf.records import record
from pyopt.dialects.tf.sizes import Dims, Known, of_rank, rank_of, same_shape, sizes_in
from pyopt.dialects.tf.state_ops import POINT_SCATTERS, ROW_SCATTERS
from pyopt.dialects.tf_type.shapes import subtypes_of
from pyopt.ir.operations import Operation
from pyopt.ir.types import TensorType, Type


def _held(handle: Type) -> Dims:
    return next((getattr(subtype, "shape", None) for subtype in subtypes_of(handle)), None)


def _handle(op: Operation, index: int = 0) -> Dims:
    return _held(op.operands[index].type)


shape_rule("VarHandleOp VarIsInitializedOp ToBool")(lambda *operands: ())
shape_rule("VariableShape")(lambda resource, *, op: (rank_of(_handle(op)),))
record("VariableShape").infer_integers(lambda resource: _held(resource))


def _read(resource: Type, value: TensorType) -> Type | None:
    return next(iter(subtypes_of(resource)), None)


record("ReadVariableOp").infer(_read, verifies=False)


@shape_rule("ResourceGather")
def _gather(resource: Dims, indices: Dims, *, batch_dims: int, op: Operation) -> Dims:
    return gathered(_handle(op), indices, axis_value=(batch_dims,), batch_dims=batch_dims)


shape_rule("ResourceGatherNd")(lambda resource, indices, *, op: gathered_at_points(_handle(op), indices))


@shape_rule("AssignVariableOp AssignAddVariableOp AssignSubVariableOp")
def _assign(resource: Dims, value: Dims, *, op: Operation) -> None:
    same_shape(_handle(op), value)


@shape_rule(ROW_SCATTERS)
def _scatter(resource: Dims, indices: Dims, updates: Dims, *, op: Operation) -> None:
    if updates != ():
        same_shape(gathered(_handle(op), indices, axis_value=(0,), batch_dims=0), updates)


@shape_rule(POINT_SCATTERS)
def _scatter_points(resource: Dims, indices: Dims, updates: Dims, *, op: Operation) -> None:
    same_shape(gathered_at_points(_handle(op), indices), updates)


def _step(*operands: Any, grad: TensorType, op: Operation) -> list[Type]:
    same_shape(*map(_held, operands[: optimizers.slot_count(op)]), grad.shape)
    return []


for _definition in optimizers.FORMULAS:
    _definition.infer(
        lambda *operands, op: _step(*operands, grad=operands[op.operands.index(op["grad"])], op=op), False
    )

shape_rule("XlaDynamicUpdateSlice")(lambda input, update, indices: input)


@shape_rule("XlaDynamicSlice")
def _dynamic_slice(input: Dims, start_indices: Dims, size_indices: Dims, *, size_indices_value: Known) -> Dims:
    sizes = sizes_in(size_indices, size_indices_value)
    return sizes if input is None else of_rank(sizes, len(input))


shape_rule("FakeParam")(lambda *, shape: ensured(None, shape=shape) if shape else None)
