"""What the canonicalizations of `tensor` and `memref` share: rebuilding an op with a more exact type."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pyopt.dialects.shared.shaped.shapes import sizes, with_shape
from pyopt.dialects.shared.shaped.slices import Index, Slice, mixed, operands_in, settled, shape_of
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.blocks import Region
from pyopt.ir.operations import Operation
from pyopt.ir.types import INDEX, MemRefType, Shape, Type
from pyopt.ir.values import Value
from pyopt.rewriting.builder import Builder


def cast_to(builder: Builder, value: Value, type_: Type) -> Value:
    """A tensor or memref as one of a compatible type."""
    if value.type is type_:
        return value
    name = "memref.cast" if isinstance(type_, MemRefType) else "tensor.cast"
    return builder.create(name, value, result_types=[type_]).result


def rebuild(builder: Builder, op: Operation, type_: Type | None = None, **parts: Any) -> list[Value]:
    """What replaces `op`: a twin that takes its regions, with other `parts` and a result of `type_`, cast back."""
    types = op.result_types if type_ is None else [type_] * len(op.results)
    twin = Operation(op.definition, op.operands, types, op.properties, op.attributes)
    for name, value in parts.items():
        twin[name] = value
    twin.set_regions([Region(region.take_blocks()) for region in op.regions])
    twin.locate_at(op)
    builder.insert(twin)
    return [cast_to(builder, new, old.type) for new, old in zip(twin.results, op.results, strict=True)]


def settle_sizes(builder: Builder, op: Operation, name: str) -> list[Value] | None:
    """Move the constants among the dynamic sizes `name` into the result's type."""
    shape = settled(mixed(sizes(op.result), op[name]))
    if len(operands_in(shape)) == len(op[name]):
        return None
    return rebuild(builder, op, with_shape(op.result.type, shape_of(shape)), **{name: operands_in(shape)})


def size_among(result: Value, dynamic: Sequence[Value], axis: int) -> Value:
    """The operand that gives the size of a dynamic `axis`."""
    return dynamic[sizes(result)[:axis].count(None)]


def as_index(builder: Builder, value: Value | int) -> Value:
    if isinstance(value, int):
        return builder.constant(IntegerAttr(value, INDEX))
    return value if value.type is INDEX else builder.create("arith.index_cast", value, result_types=[INDEX]).result


def admissible(builder: Builder, part: Slice, shape: Shape) -> Slice:
    """A slice that is empty, or never runs, may lie outside `shape`. It verifies only if its offsets are operands."""
    if not part.overrun(shape):
        return part
    return part._replace(offsets=[as_index(builder, offset) for offset in part.offsets])


def skip_same(op: Operation, builder: Builder) -> list[Value] | None:
    """f(f(x)) -> f(x), with the type that the outer one gives"""
    first = op["source"].produced_by(op.definition)
    return rebuild(builder, op, source=first["source"]) if first else None


def times(builder: Builder, a: Index, b: Index) -> Index:
    if isinstance(a, int) and isinstance(b, int):
        return a * b
    if 1 in (a, b):
        return b if a == 1 else a
    return builder.create("arith.muli", as_index(builder, a), as_index(builder, b)).result
