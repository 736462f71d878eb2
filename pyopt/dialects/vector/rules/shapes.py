"""Ops that give back their operand, or undo or continue the op before them."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product

from pyopt.dialects import vector
from pyopt.dialects.shared.folds import fold_identity
from pyopt.dialects.shared.shaped.retyping import rebuild, skip_same
from pyopt.dialects.vector import BITCAST, BROADCAST, FROM_ELEMENTS, SHAPE_CAST, TO_ELEMENTS, TRANSPOSE
from pyopt.dialects.vector.kinds import UNIT_AXIS, Axis, axes_of, shape_of
from pyopt.dialects.vector.rules.common import broadcast, position_of
from pyopt.dialects.vector.shapes import POISON_INDEX, broadcast_problem
from pyopt.ir.operations import Operation
from pyopt.ir.types import Type
from pyopt.ir.values import Value
from pyopt.rewriting.rewriter import Rewriter

BROADCAST.fold(fold_identity)
SHAPE_CAST.fold(fold_identity)
BITCAST.fold(fold_identity)
vector.EXTRACT_STRIDED_SLICE.fold(fold_identity)


BROADCAST.rewrite(skip_same)
SHAPE_CAST.rewrite(skip_same)
BITCAST.rewrite(skip_same)


def _keeps_order(transpose: Operation) -> bool:
    """Whether it moves only axes of size 1."""
    axes = axes_of(transpose["source"].type)
    moved = [axis for axis in transpose["permutation"] if axes[axis] != UNIT_AXIS]
    return moved == sorted(moved)


@TRANSPOSE.fold
def fold_still_transpose(op: Operation) -> Value | None:
    return fold_identity(op) if _keeps_order(op) else None


@TRANSPOSE.rewrite
def merge_transposes(op: Operation, rewriter: Rewriter) -> list[Value] | None:
    if (first := op["source"].produced_by(TRANSPOSE)) is None:
        return None
    order = [first["permutation"][axis] for axis in op["permutation"]]
    return rebuild(rewriter, op, source=first["source"], permutation=order)


def _reshaped(rewriter: Rewriter, source: Value, type_: Type) -> Value | None:
    """Unless the types disagree on what is scalable."""
    counts = {sum([axis.is_scalable for axis in axes_of(each)]) for each in (source.type, type_)}
    return rewriter.create(SHAPE_CAST, source, result_types=[type_]).result if len(counts) == 1 else None


@TRANSPOSE.rewrite
def transpose_as_reshape(op: Operation, rewriter: Rewriter) -> Value | None:
    first = op["source"].produced_by(SHAPE_CAST)
    return _reshaped(rewriter, first["source"], op.result.type) if first and _keeps_order(op) else None


@SHAPE_CAST.rewrite
def reshape_earlier(op: Operation, rewriter: Rewriter) -> Value | None:
    """The op before it only adds or moves axes of size 1."""
    source = op["source"]
    first = source.produced_by(TRANSPOSE) or source.produced_by(BROADCAST)
    if first is None or getattr(first["source"].type, "element_count", None) != source.type.element_count:
        return None
    is_reshape = _keeps_order(first) if first.definition is TRANSPOSE else True
    return _reshaped(rewriter, first["source"], op.result.type) if is_reshape else None


def _own_axes(source: Type, result: Type) -> list[int]:
    """Those axes of a broadcast's result along which its elements differ."""
    axes = axes_of(source)
    return [place for place, axis in enumerate(axes, len(axes_of(result)) - len(axes)) if axis != UNIT_AXIS]


@TRANSPOSE.rewrite
def broadcast_transposed(op: Operation, rewriter: Rewriter) -> Value | None:
    """transpose(broadcast(x)) -> broadcast(x), if only axes move along which it repeats."""
    spread = op["source"].produced_by(BROADCAST)
    if spread is None or broadcast_problem(source := spread["source"].type, op.result.type):
        return None
    stays = all(op["permutation"][axis] == axis for axis in _own_axes(source, op.result.type))
    return broadcast(rewriter, spread["source"], op.result.type) if stays else None


def _without_leading_units(axes: Sequence[Axis]) -> Sequence[Axis]:
    return next((axes[place:] for place, axis in enumerate(axes) if axis != UNIT_AXIS), ())


@SHAPE_CAST.rewrite
def broadcast_reshaped(op: Operation, rewriter: Rewriter) -> Value | None:
    """shape_cast(broadcast(x)) -> broadcast(x), if both shapes end alike, as far as `x` has more than one element."""
    spread = op["source"].produced_by(BROADCAST)
    if spread is None or broadcast_problem(spread["source"].type, op.result.type):
        return None
    count = len(_without_leading_units(axes_of(spread["source"].type)))
    old, new = (axes_of(value.type)[::-1][:count] for value in (spread.result, op.result))
    return broadcast(rewriter, spread["source"], op.result.type) if old == new else None


@BROADCAST.rewrite
def broadcast_before_reshape(op: Operation, rewriter: Rewriter) -> Value | None:
    """The `shape_cast` before it only adds or drops leading axes of size 1."""
    first = op["source"].produced_by(SHAPE_CAST)
    if first is None or broadcast_problem(first["source"].type, op.result.type):
        return None
    old, new = (_without_leading_units(axes_of(value.type)) for value in (first["source"], first.result))
    return broadcast(rewriter, first["source"], op.result.type) if old == new else None


@vector.SHUFFLE.fold
def fold_one_operand(op: Operation) -> Value | None:
    """It picks all rows of one operand, in order. Poison may be any row."""
    if not (shape := shape_of(op["v1"].type)):
        return None
    for operand, start in zip(op.operands, (0, shape[0]), strict=True):
        if operand.type is op.result.type and all(row in (n, POISON_INDEX) for n, row in enumerate(op["mask"], start)):
            return operand
    return None


@vector.DEINTERLEAVE.fold
def fold_interleaved(op: Operation) -> Sequence[Value] | None:
    first = op["source"].produced_by(vector.INTERLEAVE)
    return first.operands if first and first.operand_types == op.result_types else None


@vector.INTERLEAVE.fold
def fold_deinterleaved(op: Operation) -> Value | None:
    first = op["lhs"].produced_by(vector.DEINTERLEAVE)
    return first.operands[0] if first and first.results == op.operands else None


@TO_ELEMENTS.fold
def fold_listed(op: Operation) -> Sequence[Value] | None:
    listed = op["source"].produced_by(FROM_ELEMENTS)
    return listed.operands if listed else None


def _origin(elements: Sequence[Value]) -> Value | None:
    """The vector that has just these elements, in this order."""
    if (maker := elements[0].produced_by(TO_ELEMENTS)) is not None:
        return maker.operands[0] if maker.results == tuple(elements) else None
    makers = [element.produced_by(vector.EXTRACT) for element in elements]
    if makers[0] is None or (source := makers[0]["source"]).type.element_count != len(elements):
        return None
    pairs = zip(makers, product(*map(range, shape_of(source.type))), strict=True)
    is_all = all(maker and maker["source"] is source and position_of(maker) == [*place] for maker, place in pairs)
    return source if is_all else None


@FROM_ELEMENTS.rewrite
def reuse_origin(op: Operation, rewriter: Rewriter) -> Value | None:
    origin = _origin(op.operands)
    return _reshaped(rewriter, origin, op.result.type) if origin else None
