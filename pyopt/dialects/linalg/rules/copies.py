"""Ops that move elements without changing them, or that have no iterations."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pyopt.dialects import tensor
from pyopt.dialects.linalg import (
    BROADCAST,
    COPY,
    GENERIC,
    INDEX_OP,
    TRANSPOSE,
    YIELD,
    Structured,
    count_inputs,
    linalg,
    nest_of,
)
from pyopt.dialects.linalg.common import is_on_tensors, shape_of
from pyopt.dialects.linalg.named import create_named, has_implied_body
from pyopt.dialects.shared.shaped.computing import size_of
from pyopt.dialects.shared.shaped.retyping import as_index, cast_to
from pyopt.dialects.shared.shaped.shapes import sizes, with_shape
from pyopt.dialects.shared.sizes import shapes_agree
from pyopt.ir.attributes import Attribute, IntegerAttr
from pyopt.ir.operations import Operation
from pyopt.ir.types import INDEX, TensorType
from pyopt.ir.values import BlockArgument, Value
from pyopt.rewriting.rewriter import Rewriter


def _loop_sizes(op: Operation) -> list[int | None]:
    return nest_of(op).sizes([shape_of(value.type) for value in op.operands])


def erase_if_empty(op: Operation, rewriter: Rewriter) -> tuple[()] | None:
    """On buffers, a nest with a loop of size 0 does nothing."""
    return () if not op.results and 0 in _loop_sizes(op) else None


@INDEX_OP.fold
def fold_only_iteration(op: Operation) -> Attribute | None:
    parent = op.parent_op
    return IntegerAttr(0, INDEX) if parent and Structured.of(parent) and _loop_sizes(parent)[op["dim"]] == 1 else None


def _copied(op: Operation) -> list[Value] | None:
    """For each output the operand that it becomes, if the op does nothing but copy each element to its own place."""
    block = op.body
    last = block.terminator
    if block.first is not last or last.definition is not YIELD:
        return None
    sources, maps = [], nest_of(op).maps
    for index, value in enumerate(last.operands, count_inputs(op)):
        if not isinstance(value, BlockArgument) or value.block is not block:
            return None
        if maps[value.index] is not maps[index] or not maps[index].is_permutation:
            return None
        sources.append(op.operands[value.index])
    return sources


@GENERIC.rewrite
@BROADCAST.rewrite
@TRANSPOSE.rewrite
def erase_identity(op: Operation, rewriter: Rewriter) -> list[Value] | None:
    """A copy of a tensor is that tensor, and a copy of a buffer to itself is nothing."""
    sources: Any = _copied(op)
    if sources is None:
        return None
    if not is_on_tensors(op):
        return [] if sources == list(op.operands[count_inputs(op) :]) else None
    for source, type_ in zip(sources, op.result_types, strict=True):
        if not isinstance(source.type, TensorType) or source.type.encoding is not getattr(type_, "encoding", None):
            return None
        if not shapes_agree(source.type.shape, sizes(type_)):
            return None
    return [cast_to(rewriter, source, type_) for source, type_ in zip(sources, op.result_types, strict=True)]


@COPY.rewrite
def erase_self_copy(op: Operation, rewriter: Rewriter) -> Sequence[Value] | None:
    """Any other copy of a tensor stays: it asks for a buffer of its own."""
    source, dest = op.operands
    return [dest] * len(op.results) if source is dest and has_implied_body(op) else None


def _plain_producer(op: Operation, kind: Any) -> Operation | None:
    producer = op["input"].produced_by(kind)
    is_plain = producer and producer is not op and has_implied_body(producer) and has_implied_body(op)
    return producer if is_plain else None


@TRANSPOSE.rewrite
def merge_transposes(op: Operation, rewriter: Rewriter) -> Value | None:
    if (first := _plain_producer(op, TRANSPOSE)) is None:
        return None
    permutation = [first["permutation"][dimension] for dimension in op["permutation"]]
    return create_named(rewriter, TRANSPOSE, first["input"], op["init"], permutation=permutation).result


def _kept(op: Operation) -> list[int]:
    """Where each dimension of a broadcast's input is in its output."""
    return [dimension for dimension in range(len(sizes(op["init"]))) if dimension not in op["dimensions"]]


@BROADCAST.rewrite
def merge_broadcasts(op: Operation, rewriter: Rewriter) -> Value | None:
    if (first := _plain_producer(op, BROADCAST)) is None:
        return None
    added = sorted([*op["dimensions"], *[_kept(op)[dimension] for dimension in first["dimensions"]]])
    return create_named(rewriter, BROADCAST, first["input"], op["init"], dimensions=added).result


@TRANSPOSE.rewrite
def transpose_before_broadcast(op: Operation, rewriter: Rewriter) -> Value | None:
    """transpose(broadcast(x)) -> broadcast(transpose(x)), which moves fewer elements."""
    broadcast = _plain_producer(op, BROADCAST)
    if broadcast is None or not broadcast.result.has_one_use:
        return None
    source, kept = broadcast["input"], _kept(broadcast)
    added = [op["permutation"].index(dimension) for dimension in broadcast["dimensions"]]
    permutation = [kept.index(dimension) for dimension in op["permutation"] if dimension in kept]
    shape = sizes(source)
    dynamic = {d: as_index(rewriter, size_of(rewriter, source, d)) for d, size in enumerate(shape) if size is None}
    type_ = with_shape(TensorType((), source.type.element), [shape[dimension] for dimension in permutation])
    empty = rewriter.create(tensor.EMPTY, [dynamic[d] for d in permutation if d in dynamic], result_types=[type_])
    moved = create_named(rewriter, TRANSPOSE, source, empty.result, permutation=permutation).result
    return create_named(rewriter, BROADCAST, moved, op["init"], dimensions=added).result


for _definition in linalg.ops.values():
    if Structured in _definition.interfaces:
        _definition.rewrite(erase_if_empty)
