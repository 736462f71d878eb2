"""Casts, and the questions `dim` and `rank`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from pyopt.definitions.interfaces import DestinationStyle
from pyopt.dialects.shared.folds import fold_identity, fold_rank
from pyopt.dialects.shared.shaped.retyping import as_index, rebuild, size_among
from pyopt.dialects.shared.shaped.shapes import joined, queried_axis, says_as_much, sizes
from pyopt.dialects.shared.shaped.slices import Slice, kept_axes, shape_of
from pyopt.dialects.shared.sizes import shapes_agree
from pyopt.dialects.tensor import BITCAST, CAST, DIM, EMPTY, EXTRACT, EXTRACT_SLICE, GENERATE, RANK, RESHAPE, SPLAT
from pyopt.ir.attributes import Attribute, IntegerAttr
from pyopt.ir.operations import Operation
from pyopt.ir.types import INDEX
from pyopt.ir.values import OpResult, Value
from pyopt.rewriting.rewriter import Rewriter

_DYNAMIC_SIZES = {EMPTY: "dynamicSizes", SPLAT: "dynamicSizes", GENERATE: "dynamicExtents"}
_SHORT_CHAIN = 8


CAST.fold(fold_identity)
BITCAST.fold(fold_identity)


@CAST.rewrite
@BITCAST.rewrite
def merge_casts(op: Operation, rewriter: Rewriter) -> list[Value] | None:
    """cast(cast(x)) -> cast(x), unless the type between them claims a size that neither end does."""
    if (first := op["source"].produced_by(op.definition)) is None:
        return None
    start, middle, end = first["source"].type, op["source"].type, op["dest"].type
    if not shapes_agree(start.shape, end.shape) or not says_as_much(joined(start.shape, end.shape), middle.shape):
        return None
    return rebuild(rewriter, op, source=first["source"]) if middle.encoding in (start.encoding, end.encoding) else None


RANK.fold(fold_rank)


@DIM.fold
def fold_size(op: Operation) -> Attribute | Value | None:
    """The size that the type states, or the operand that gave it."""
    source, axis = op["source"], queried_axis(op)
    if axis is None:
        return None
    if (size := sizes(source)[axis]) is not None:
        return IntegerAttr(size, INDEX)
    if slice_ := source.produced_by(EXTRACT_SLICE):
        listed: Any = Slice.of(slice_).sizes
        return listed[(kept_axes(shape_of(listed), sizes(source)) or ())[axis]]  # type: ignore[no-any-return]
    for definition, name in _DYNAMIC_SIZES.items():
        if maker := source.produced_by(definition):
            return size_among(source, maker[name], axis)
    return None


@DIM.rewrite
def ask_earlier(op: Operation, rewriter: Rewriter) -> list[Value] | Value | None:
    """Ask what the tensor took its shape from: the operand of a cast, or the shape of a reshape."""
    source = op["source"]
    if (cast := source.produced_by(CAST)) and cast["source"].type.shape != ():
        return rebuild(rewriter, op, source=cast["source"])
    if reshape := source.produced_by(RESHAPE):
        return as_index(rewriter, rewriter.create(EXTRACT, reshape["shape"], [op["index"]]).result)
    return None


def _destination(value: Value) -> Value | None:
    """The tensor of the same type that `value` started as."""
    if not isinstance(value, OpResult) or (style := DestinationStyle.of(value.op)) is None:
        return None
    inits = style.inits(value.op)
    return inits[value.index] if value.index < len(inits) and inits[value.index].type is value.type else None


def _questions_below(start: Value) -> Iterator[Operation]:
    """Each `dim` of `start`, or of a tensor that started as it, however many steps ago."""
    pending = [start]
    while pending:
        value = pending.pop()
        for user in value.uses:
            if user.definition is DIM:
                yield user
            pending += [result for result in user.results if _destination(result) is value]


@DIM.rewrite
def ask_first_destination(op: Operation, rewriter: Rewriter) -> bool | None:
    """dim(op(..., outs(x))) -> dim(x). All questions along a chain move at once, so it is climbed only once."""
    chain: dict[Value, None] = {}
    value = op["source"]
    while (earlier := _destination(value)) is not None:
        if value in chain:
            return None
        chain[value], value = None, earlier
    if not chain:
        return None
    for question in list(_questions_below(next(reversed(chain)))) if len(chain) > _SHORT_CHAIN else [op]:
        rewriter.set_operands(question, (value, question["index"]))
    return True
