"""Broadcasts, reshapes, transposes, reversals and iotas: chains of them merge, and each takes its simplest form."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects import stablehlo as hlo
from pyopt.dialects.shared.sizes import sizes_agree
from pyopt.dialects.stablehlo.rules.common import (
    dense,
    filled,
    forward,
    holds_integers,
    is_plain,
    moved_by,
    only_moves,
    tensor_type,
    twin,
)
from pyopt.dialects.stablehlo.rules.tables import FINISHES, FOLDS, SIMPLIFICATIONS
from pyopt.ir.operations import Operation
from pyopt.ir.types import Shape, TensorType
from pyopt.ir.values import Value
from pyopt.rewriting.rewriter import Rewriter


def is_identity(dimensions: Sequence[int]) -> bool:
    return list(dimensions) == list(range(len(dimensions)))


def _inverse(permutation: Sequence[int]) -> list[int]:
    return sorted(range(len(permutation)), key=permutation.__getitem__)


def _keeps_count(op: Operation) -> bool:
    """Whether operand and result are static, and have the same elements."""
    source, target = tensor_type(op.operands[0]), tensor_type(op.results[0])
    if source.element_count is None or source.element_count != target.element_count:
        return False
    return source.encoding is None and target.encoding is None and only_moves(op)


def _keeps_order(dimensions: Sequence[int], shape: Shape) -> bool:
    """Whether those that have more than one element stay in order. `shape` has the size of each."""
    long = [dimension for dimension, size in zip(dimensions, shape, strict=True) if size != 1]
    return long == sorted(long)


def _rebroadcast(op: Operation, rewriter: Rewriter, source: Value, inner: Sequence[int]) -> Value:
    """`op` applied to `source`, whose dimensions are the `inner` ones of the present operand."""
    outer = op["broadcast_dimensions"]
    return twin(op, rewriter, op.definition, source, *op.operands[1:], broadcast_dimensions=[outer[d] for d in inner])


@SIMPLIFICATIONS.on(hlo.BROADCAST_IN_DIM, hlo.DYNAMIC_BROADCAST_IN_DIM)
def merge_broadcasts(op: Operation, rewriter: Rewriter) -> Value | None:
    inner = moved_by(op.operands[0], hlo.BROADCAST_IN_DIM, op.definition)
    if inner is None or not only_moves(op):
        return None
    source, dimensions, outer = inner.operands[0], inner["broadcast_dimensions"], op["broadcast_dimensions"]
    sizes = [tensor_type(op.result).shape[outer[dimension]] for dimension in dimensions]
    if not all(old == 1 or sizes_agree(old, new) for old, new in zip(tensor_type(source).shape, sizes, strict=True)):
        return None  # The sizes clash, which only a dynamic one in between has hidden.
    return _rebroadcast(op, rewriter, source, dimensions)


@SIMPLIFICATIONS.on(hlo.BROADCAST_IN_DIM)
def narrow_broadcast(op: Operation, rewriter: Rewriter) -> Value | None:
    """One that repeats nothing is nothing, a reshape or a transpose."""
    x, dimensions = op.operands[0], op["broadcast_dimensions"]
    if x.type is op.results[0].type and is_identity(dimensions):
        return forward(op, x)
    if not _keeps_count(op):
        return None
    source, target = tensor_type(x).shape, tensor_type(op.result).shape
    if any(size != target[dimension] for size, dimension in zip(source, dimensions, strict=True)):
        return None  # An empty tensor has no more elements for being repeated.
    if _keeps_order(dimensions, source):
        return twin(op, rewriter, hlo.RESHAPE, x)
    return (
        twin(op, rewriter, hlo.TRANSPOSE, x, permutation=_inverse(dimensions)) if len(source) == len(target) else None
    )


def _places(source: Shape, target: Shape) -> list[int] | None:
    """Where the dimensions of `source` are in `target`, if that only has more of size 1."""
    remaining = iter(enumerate(target))
    places = [next((index for index, other in remaining if other == size), -1) for size in source]
    is_whole = -1 not in places and all(size == 1 or index in places for index, size in enumerate(target))
    return places if is_whole else None


@FINISHES.on(hlo.BROADCAST_IN_DIM)
def absorb_into_broadcast(op: Operation, rewriter: Rewriter) -> Value | None:
    """A broadcast can itself add dimensions of size 1."""
    inner = moved_by(op.operands[0], hlo.RESHAPE)
    if inner is None or inner.attributes or not _keeps_count(inner) or not only_moves(op):
        return None
    places = _places(tensor_type(inner.operands[0]).shape, tensor_type(inner.result).shape)
    return None if places is None else _rebroadcast(op, rewriter, inner.operands[0], places)


@SIMPLIFICATIONS.on(hlo.RESHAPE)
def merge_reshapes(op: Operation, rewriter: Rewriter) -> Value | None:
    """Also with a `convert` that changes only what the type says of the shape."""
    x, target = op.operands[0], tensor_type(op.results[0])
    if target.element_count is None:
        return None
    if x.type is target:
        return forward(op, x)
    inner = moved_by(x, hlo.RESHAPE, hlo.DYNAMIC_RESHAPE, hlo.CONVERT)
    if inner is None or not only_moves(op):
        return None
    source = inner.operands[0]
    if tensor_type(source).element_count not in (None, target.element_count):
        return None
    return forward(op, source) or twin(op, rewriter, hlo.RESHAPE, source)


@SIMPLIFICATIONS.on(hlo.TRANSPOSE)
def simplify_transpose(op: Operation, rewriter: Rewriter) -> Value | None:
    """Two merge, and one that leaves the elements in their order is nothing or a reshape."""
    x, permutation = op.operands[0], op["permutation"]
    if is_identity(permutation):
        return forward(op, x)
    if (inner := moved_by(x, hlo.TRANSPOSE)) and only_moves(op) and inner.operands[0] is not x:
        first = inner["permutation"]
        return twin(op, rewriter, hlo.TRANSPOSE, inner.operands[0], permutation=[first[d] for d in permutation])
    if _keeps_count(op) and _keeps_order(permutation, tensor_type(op.results[0]).shape):
        return twin(op, rewriter, hlo.RESHAPE, x)
    return None


def is_idle_reverse(op: Operation) -> bool:
    x = op.operands[0]
    type_, constant = tensor_type(x), dense(x)
    if type_.element_count == 0 or (constant is not None and constant.is_splat):
        return True
    return all(type_.shape[dimension] == 1 for dimension in op["dimensions"])


@SIMPLIFICATIONS.on(hlo.REVERSE)
def drop_idle_reverse(op: Operation, rewriter: Rewriter) -> Value | None:
    x = op.operands[0]
    if is_idle_reverse(op):
        return forward(op, x)
    inner = moved_by(x, hlo.REVERSE)
    return forward(op, inner.operands[0]) if inner and {*inner["dimensions"]} == {*op["dimensions"]} else None


@FOLDS.on(hlo.IOTA)
@SIMPLIFICATIONS.on(hlo.IOTA)
def fold_short_iota(op: Operation, rewriter: Rewriter) -> Value | None:
    """It is all zeros if it counts to 1. Any other is smaller as an op than as a constant."""
    type_ = tensor_type(op.result)
    if type_.shape[op["iota_dimension"]] != 1 and type_.element_count != 0:
        return None
    has_zero = getattr(getattr(type_.element, "format", None), "has_zero", True)
    return filled(rewriter, type_, 0) if holds_integers(op.result) or has_zero else None


@SIMPLIFICATIONS.on(hlo.IOTA)
def broadcast_iota(op: Operation, rewriter: Rewriter) -> Value | None:
    """One of several dimensions repeats one of a single dimension."""
    type_, axis = tensor_type(op.result), op["iota_dimension"]
    if len(type_.shape) < 2 or not is_plain(type_):
        return None
    line = rewriter.create(hlo.IOTA, iota_dimension=0, result_types=[TensorType((type_.shape[axis],), type_.element)])
    return twin(op, rewriter, hlo.BROADCAST_IN_DIM, line.result, broadcast_dimensions=[axis])
