"""`--tf-device-decompose-resource-ops`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pyopt.dialects import tf
from pyopt.dialects.tf import optimizers
from pyopt.dialects.tf.casts import as_type
from pyopt.dialects.tf.records import record, records
from pyopt.dialects.tf.state_ops import POINT_SCATTERS, ROW_SCATTERS
from pyopt.dialects.tf_type.shapes import subtypes_of
from pyopt.ir.attributes import TRUE
from pyopt.ir.blocks import Block, Region
from pyopt.ir.operations import Operation
from pyopt.ir.types import I1, I32, TensorType, Type, element_type
from pyopt.ir.values import Value
from pyopt.passes.tf.terms import Functions, Term, build, integers
from pyopt.pipeline.passes import Pass
from pyopt.rewriting.builder import Builder
from pyopt.rewriting.conversion.lowerings import Conversion

READ, ASSIGN = records("ReadVariableOp AssignVariableOp")
GATHER, GATHER_ND, SHAPE = records("ResourceGather ResourceGatherNd VariableShape")
READS = (READ, GATHER, GATHER_ND, SHAPE)
DECOMPOSITION = Conversion()


@dataclass(frozen=True, kw_only=True)
class DecomposeResourceOps(Pass):
    """Turn each op on a variable into a read, ops on tensors, and an assignment."""

    name = "tf-device-decompose-resource-ops"

    def run(self, root: Operation) -> bool:
        return DECOMPOSITION.run(root)


def read_from(b: Builder, op: Operation, value: Value) -> Value:
    """What one of the `READS` gives, if that is its variable's value."""
    types = op.result_types
    if op.definition is GATHER:
        axis, batch_dims = integers(b, op["batch_dims"]), op["batch_dims"]
        return b.create(
            record("GatherV2"), value, op["indices"], axis, batch_dims=batch_dims, result_types=types
        ).result
    if op.definition is READ:
        return as_type(b, value, types[0])
    kind = record("Shape" if op.definition is SHAPE else "GatherNd")
    return b.create(kind, value, *op.operands[1:], result_types=types).result


def _read(b: Builder, handle: Value, like: Type) -> Value:
    type_ = (*subtypes_of(handle.type), TensorType(None, element_type(like)))[0]
    return b.create(READ, handle, result_types=[type_]).result


def _assign(b: Builder, handle: Value, value: Value) -> tuple[()]:
    b.create(ASSIGN, handle, value, result_types=[])
    return ()


@DECOMPOSITION.on(GATHER, GATHER_ND, SHAPE)
def reading(b: Builder, resource: Value, op: Operation) -> Value | None:
    """The shape of a variable says nothing of its element type."""
    if op.definition is SHAPE and not subtypes_of(resource.type):
        return None
    return read_from(b, op, _read(b, resource, op.result.type))


DECOMPOSITION.on(record("DisableCopyOnRead"))(lambda b: ())


@DECOMPOSITION.on(*records("AssignAddVariableOp AssignSubVariableOp"))
def change(b: Builder, resource: Value, value: Value, op: Operation) -> tuple[()]:
    kind = "AddV2" if "Add" in op.name else "Sub"
    return _assign(b, resource, build(b, kind, _read(b, resource, value.type), value))


def _filling(b: Builder, value: Value, part: Value) -> Value:
    """`value` in the shape of `part`."""
    return build(b, "BroadcastTo", value, build(b, "Shape", part, element=I32))


@DECOMPOSITION.on(*records(POINT_SCATTERS))
def scatter_points(b: Builder, resource: Value, indices: Value, updates: Value, op: Operation) -> tuple[()]:
    kind, old = op.name.replace("tf.ResourceScatterNd", "TensorScatter"), _read(b, resource, updates.type)
    policy = op.attr("bad_indices_policy")
    return _assign(b, resource, build(b, kind, old, indices, updates, bad_indices_policy=policy))


@DECOMPOSITION.on(*records(ROW_SCATTERS))
def scatter_rows(b: Builder, resource: Value, indices: Value, updates: Value, op: Operation) -> tuple[()]:
    """One number may serve for all the updates."""
    how, old = op.name.removeprefix("tf.ResourceScatter"), _read(b, resource, updates.type)
    if not getattr(updates.type, "shape", None):
        updates = _filling(b, updates, _rows(b, old, indices))
    if how in ("Div", "Mul"):
        return _assign(b, resource, _one_by_one(b, how, old, indices, updates))
    return _assign(b, resource, _scattered(b, how, old, indices, updates))


def _rows(b: Builder, tensor: Value, indices: Value) -> Value:
    return build(b, "GatherV2", tensor, indices, integers(b, 0))


def _scattered(b: Builder, how: str, tensor: Value, indices: Value, rows: Value) -> Value:
    return build(b, f"TensorScatter{how}", tensor, build(b, "ExpandDims", indices, integers(b, -1)), rows)


def _one_by_one(b: Builder, how: str, old: Value, indices: Value, updates: Value) -> Value:
    """A loop, since no op on tensors scatters so, and the product of a row's updates alone may overflow."""
    indices = build(b, "Reshape", indices, integers(b, [-1]))
    updates = build(b, "Reshape", updates, build(b, "Shape", _rows(b, old, indices), element=I32))
    start, count = integers(b, 0), build(b, "Size", indices, element=I32)
    types = [start.type, TensorType(None, element_type(old.type))]
    cond, body = (Builder(Block(types), origin=b.origin) for _ in range(2))
    assert cond.block is not None and body.block is not None
    cond.create(tf.YIELD, build(cond, "Less", cond.block.arguments[0], count, types=[TensorType((), I1)]))
    turn, tensor = body.block.arguments
    index = _rows(body, indices, turn)
    row = build(body, how, _rows(body, tensor, index), _rows(body, updates, turn))
    following = build(body, "AddV2", turn, integers(body, 1), types=[turn.type])
    body.create(tf.YIELD, following, _scattered(body, "Update", tensor, index, row))
    regions = [Region([cond.block]), Region([body.block])]
    return b.create(tf.WHILE_REGION, start, old, result_types=types, regions=regions, is_stateless=TRUE).results[1]


@DECOMPOSITION.on(record("ResourceStridedSliceAssign"))
def assign_slice(b: Builder, *operands: Value, op: Operation) -> tuple[()]:
    resource, *bounds, value = operands
    old, masks = _read(b, resource, value.type), dict[str, Any](op.properties.items())
    value, shape = (
        _filling(b, value, build(b, "StridedSlice", old, *bounds, **masks)),
        build(b, "Shape", old, element=I32),
    )
    shape = build(b, "Cast", shape, element=element_type(bounds[0].type), Truncate=False)
    marks = _filling(b, integers(b, 1), value)
    where, new = (
        build(b, "StridedSliceGrad", shape, *bounds, x, element=element_type(x.type), **masks) for x in (marks, value)
    )
    is_new = build(b, "Greater", where, integers(b, 0), element=I1)
    return _assign(b, resource, build(b, "SelectV2", is_new, new, old, element=element_type(old.type)))


@DECOMPOSITION.on(*optimizers.FORMULAS)
def optimizer_step(b: Builder, *operands: Value, op: Operation) -> tuple[()]:
    count, element = optimizers.slot_count(op), element_type(op["grad"].type)
    values = [_read(b, handle, element) for handle in operands[:count]]
    for value in operands[count:]:
        is_alike = element_type(value.type) is element
        values.append(value if is_alike else build(b, "Cast", value, element=element, Truncate=False))
    new: Sequence[Any] = optimizers.step(op, Functions(), [Term(b, value) for value in values])
    for handle, term in zip(operands, new, strict=False):
        _assign(b, handle, term.value)
    return ()
