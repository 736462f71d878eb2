"""Variables. An assignment gives one another array, so a value that was read stays as it is."""

from __future__ import annotations

from typing import Any

import numpy as np

from pyopt.dialects.tf import optimizers
from pyopt.dialects.tf.inference.indexing import gathered_at_points
from pyopt.dialects.tf.records import record, records
from pyopt.dialects.tf.semantics.indexing import combine, gather, gather_nd, strided_slice, update
from pyopt.dialects.tf.sizes import same_shape
from pyopt.dialects.tf.state_ops import POINT_SCATTERS, ROW_SCATTERS
from pyopt.dialects.tf.variables import ANONYMOUS
from pyopt.dialects.tf_type.shapes import subtypes_of
from pyopt.ir.operations import Operation
from pyopt.ir.types import TensorType, element_type
from pyopt.running.arrays import Array, dtype_of, widened
from pyopt.running.errors import Undefined, undefined_if
from pyopt.running.handles import Variable
from pyopt.running.noise import noisy_function
from pyopt.running.state import global_value
from pyopt.running.values import holds_objects


@record("VarHandleOp").evaluate
def handle(container: str, shared_name: str, op: Operation) -> Any:
    """A variable without a name belongs to its op."""
    if shared_name == ANONYMOUS:
        return Variable()
    return global_value((container or "localhost", shared_name) if shared_name else op, Variable)


def _value(variable: Variable, like: Any) -> Array:
    """`like` is a type or an array, with the elements that the op takes the variable to have."""
    value: Array = variable.read()
    if not (isinstance(like, TensorType) and holds_objects(like)):
        wanted = dtype_of(like.element) if isinstance(like, TensorType) else like.dtype
        undefined_if(value.dtype != wanted, f"takes its variable of {value.dtype} to be one of {wanted}")
    return value


record("VarIsInitializedOp").evaluate(lambda resource: resource.value is not None)
record("VariableShape").evaluate(lambda resource: np.array(resource.read().shape, np.int64))
record("ReadVariableOp").evaluate(lambda resource, value: _value(resource, value))
record("DisableCopyOnRead").evaluate(lambda: None)


@record("DestroyResourceOp").evaluate
def destroy(resource: Variable, ignore_lookup_error: bool) -> None:
    undefined_if(resource.value is None and not ignore_lookup_error, "its variable has no value")
    resource.value = None


@record("AssignVariableOp").evaluate
def assign(resource: Variable, value: Array, validate_shape: bool, op: Operation) -> None:
    stated = [getattr(type_, "shape", None) for type_ in subtypes_of(op.operands[0].type)]
    same_shape(*stated, *[resource.value.shape] if validate_shape and resource.value is not None else [], value.shape)
    resource.value = value


@record("AssignAddVariableOp").evaluate
@record("AssignSubVariableOp").evaluate
def change(resource: Variable, value: Array, op: Operation) -> None:
    same_shape((old := _value(resource, value)).shape, value.shape)
    resource.value = np.asarray((np.add if "Add" in op.name else np.subtract)(widened(old), widened(value)), old.dtype)


@record("ResourceGather").evaluate
def gather_rows(resource: Variable, indices: Array, batch_dims: int, output: TensorType) -> Array:
    return gather(_value(resource, output), indices, batch_dims, batch_dims=batch_dims)


@record("ResourceGatherNd").evaluate
def gather_points(resource: Variable, indices: Array, output: TensorType, op: Operation) -> Array:
    gathered_at_points((value := _value(resource, output)).shape, indices.shape)
    return gather_nd(value, indices, op=op)


def scatter(resource: Variable, indices: Array, updates: Array, op: Operation) -> None:
    """One number may serve for all the updates of rows."""
    old, takes_rows = _value(resource, updates), "Nd" not in op.name
    points = indices[..., None] if takes_rows else indices
    shape: Any = gathered_at_points(old.shape, points.shape)
    same_shape(shape, None if takes_rows and not updates.ndim else updates.shape)
    apply = update if op.name.endswith("Update") else combine
    resource.value = apply(widened(old), points, np.broadcast_to(widened(updates), shape), op=op).astype(old.dtype)


for _definition in records(f"{ROW_SCATTERS} {POINT_SCATTERS}"):
    _definition.evaluate(scatter)


@record("ResourceStridedSliceAssign").evaluate
def assign_slice(resource: Variable, begin: Array, end: Array, strides: Array, value: Array, op: Operation) -> None:
    new = _value(resource, value).copy()
    part = strided_slice(new, begin, end, strides, op=op)
    if value.ndim > part.ndim or any(
        n not in (1, m) for n, m in zip(value.shape[::-1], part.shape[::-1], strict=False)
    ):
        raise Undefined(f"it puts the shape {list(value.shape)} into {list(part.shape)}")
    part[...], resource.value = value, new


def optimizer_step(*operands: Any, op: Operation) -> None:
    count, grad = optimizers.slot_count(op), operands[op.operands.index(op["grad"])]
    olds = [widened(_value(variable, grad)) for variable in operands[:count]]
    same_shape(*[old.shape for old in olds], grad.shape)
    news = optimizers.step(op, np, [*olds, *[operand.astype(olds[0].dtype) for operand in operands[count:]]])
    for variable, new in zip(operands, news, strict=False):
        variable.value = noisy_function(np.asarray(new, grad.dtype), element_type(op["grad"].type))


for _definition in optimizers.FORMULAS:
    _definition.evaluate(optimizer_step)
