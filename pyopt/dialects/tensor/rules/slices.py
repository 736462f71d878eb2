"""Slices and concatenation. No rule makes a slice static that the verifier would then find out of bounds."""

from __future__ import annotations

from typing import Any

from pyopt.dialects.shared.shaped.retyping import cast_to, rebuild
from pyopt.dialects.shared.shaped.shapes import joined, sizes, with_shape
from pyopt.dialects.shared.shaped.slices import Slice, kept_axes, known, shape_of
from pyopt.dialects.tensor import CAST, CONCAT, EXTRACT_SLICE, INSERT_SLICE, PARALLEL_INSERT_SLICE
from pyopt.dialects.tensor.rules.common import refines, respread, uncast
from pyopt.dialects.tensor.slices import concatenated_shape
from pyopt.ir.operations import Operation
from pyopt.ir.types import Type
from pyopt.ir.values import Value
from pyopt.rewriting.rewriter import Rewriter

EXTRACT_SLICE.fold(lambda op: respread(op["source"], op.result.type))


def _axes(part: Slice, block: Value) -> list[int]:
    """Those of the slice that the tensor `block` has.

    They are found before any size becomes static, since a new size of 1 is none that the tensor lacks.
    """
    return kept_axes(shape_of(part.sizes), sizes(block)) or []


def _block_type(part: Slice, axes: list[int], like: Value) -> Type:
    return with_shape(like.type, shape_of([part.sizes[axis] for axis in axes]))  # type: ignore[no-any-return]


def _with_sizes(part: Slice, axes: list[int], exact: Value) -> Slice:
    """The slice with the static sizes of a more exact type for its block."""
    stated = {axis: size for axis, size in zip(axes, sizes(exact), strict=True) if size is not None}
    return part._replace(sizes=[stated.get(axis, size) for axis, size in enumerate(part.sizes)])


def _is_whole(op: Operation) -> bool:
    """Whether the slice is all of a static tensor, in order."""
    type_: Any = op.result.type
    return op["source"].type is type_ and type_.element_count is not None and Slice.of(op).is_prefix


@EXTRACT_SLICE.fold
def fold_extract_slice(op: Operation) -> Value | None:
    """All of a tensor is that tensor, and a slice that was just inserted is what was inserted.

    But a slice whose stride may be 0 overlaps itself, so that what is written to it cannot be read back.
    """
    insert = op.operands[0].produced_by(INSERT_SLICE)
    is_same = insert and insert["source"].type is op.result.type and _is_same_slice(insert, op)
    if insert and is_same and all(map(known, Slice.of(op).strides)):
        return insert.operands[0]
    return op.operands[0] if _is_whole(op) else None


def _is_same_slice(first: Operation, second: Operation) -> bool:
    return Slice.of(first).same_as(Slice.of(second))


@EXTRACT_SLICE.rewrite
def settle_extraction(op: Operation, rewriter: Rewriter) -> list[Value] | None:
    """Take constants as static numbers, and the source from before a cast."""
    part = Slice.of(op)
    for source, new in ((op["source"], part.settled()), (uncast(op["source"]), part)):
        if source and (source, new) != (op["source"], part) and not new.overrun(sizes(source)):
            type_ = _block_type(new, _axes(part, op.result), op.result)
            return rebuild(rewriter, op, type_, source=source, **new.parts())
    return None


@CAST.rewrite
def extract_as_cast(op: Operation, rewriter: Rewriter) -> Value | None:
    """cast(extract_slice) -> extract_slice, if the cast only adds sizes."""
    extract = op["source"].produced_by(EXTRACT_SLICE)
    if extract is None or not refines(op.result.type, extract.result.type):
        return None
    part = Slice.of(extract)
    new = _with_sizes(part, _axes(part, extract.result), op.result)
    if new.overrun(sizes(extract["source"])):
        return None
    parts = {"source": extract["source"], "attributes": extract.attributes, **new.parts()}
    return rewriter.create(EXTRACT_SLICE, result_types=op.result_types, **parts).result


@INSERT_SLICE.fold
def fold_insert_slice(op: Operation) -> Value | None:
    """Replacing everything gives the source. Replacing nothing, or a slice by itself, gives the destination."""
    source, dest = op.operands[:2]
    extract = source.produced_by(EXTRACT_SLICE)
    if 0 in sizes(source) or (extract and extract["source"] is dest and _is_same_slice(extract, op)):
        return dest
    return source if _is_whole(op) else None


@INSERT_SLICE.rewrite
def skip_overwritten(op: Operation, rewriter: Rewriter) -> list[Value] | None:
    first = op["dest"].produced_by(INSERT_SLICE)
    return rebuild(rewriter, op, dest=first["dest"]) if first and _is_same_slice(first, op) else None


@INSERT_SLICE.rewrite
@PARALLEL_INSERT_SLICE.rewrite
def settle_insertion(op: Operation, rewriter: Rewriter) -> list[Value] | None:
    """Take constants as static numbers, and cast the source to match."""
    part, source = Slice.of(op), op["source"]
    new = part.settled()
    if new == part or new.overrun(sizes(op["dest"])):
        return None
    terminator = op.parent_op if op.definition is PARALLEL_INSERT_SLICE else None
    place = terminator or op  # A terminator of `scf.forall` holds nothing but insertions.
    with rewriter.at(place.block, place):
        source = cast_to(rewriter, source, _block_type(new, _axes(part, source), source))
    return rebuild(rewriter, op, source=source, **new.parts())


@INSERT_SLICE.rewrite
@PARALLEL_INSERT_SLICE.rewrite
def insert_before_casts(op: Operation, rewriter: Rewriter) -> list[Value] | None:
    part = Slice.of(op)
    source = uncast(op["source"]) or op["source"]
    dest = (uncast(op["dest"]) if op.results else None) or op["dest"]
    new = _with_sizes(part, _axes(part, op["source"]), source)
    if (source, dest) == op.operands[:2] or new.overrun(sizes(dest)):
        return None
    return rebuild(rewriter, op, dest.type, source=source, dest=dest, **new.parts())


@CONCAT.rewrite
def simplify_concat(op: Operation, rewriter: Rewriter) -> list[Value] | Value | None:
    """One input is only cast. Several share what their types say about the other axes, and tell the result."""
    inputs, dim, stated = op["inputs"], op["dim"], sizes(op.result)
    if len(inputs) == 1:
        return cast_to(rewriter, inputs[0], op.result.type)
    shape = concatenated_shape([*map(sizes, inputs)], dim)
    types = [with_shape(value.type, (*shape[:dim], sizes(value)[dim], *shape[dim + 1 :])) for value in inputs]
    if tuple(types) == op.operand_types and joined(shape, stated) == stated:
        return None
    inputs = [cast_to(rewriter, value, type_) for value, type_ in zip(inputs, types, strict=True)]
    return rebuild(rewriter, op, with_shape(op.result.type, joined(shape, stated)), inputs=inputs)
