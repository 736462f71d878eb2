"""Views, and the questions about a memref's shape and layout."""

from __future__ import annotations

from collections import Counter
from typing import Any

from pyopt.analysis.effects import effects_of
from pyopt.dialects import memref
from pyopt.dialects.memref import (
    CAST,
    DIM,
    EXTRACT_STRIDED_METADATA,
    REINTERPRET_CAST,
    SUBVIEW,
    TRANSPOSE,
    VIEW,
    layouts,
)
from pyopt.dialects.memref.layouts import Strided, is_plain, strided, strides_of
from pyopt.dialects.memref.reshapes import order_of
from pyopt.dialects.memref.rules.casts import uncast
from pyopt.dialects.memref.views import is_castable, subview_axes
from pyopt.dialects.shared.folds import fold_rank
from pyopt.dialects.shared.shaped.reshaping import merge_reshapes
from pyopt.dialects.shared.shaped.retyping import as_index, cast_to, rebuild, settle_sizes, size_among
from pyopt.dialects.shared.shaped.shapes import queried_axis, sizes
from pyopt.dialects.shared.shaped.slices import Index, Slice, kept_axes, known, same_indices, shape_of
from pyopt.ir.affine import AffineMapAttr, Dim
from pyopt.ir.attributes import Attribute, IntegerAttr
from pyopt.ir.operations import Operation
from pyopt.ir.types import INDEX, MemRefType
from pyopt.ir.values import Value
from pyopt.rewriting.rewriter import Rewriter

_DYNAMIC_SIZES = {memref.ALLOC: "dynamicSizes", memref.ALLOCA: "dynamicSizes", VIEW: "sizes"}

merge_reshapes(memref.EXPAND_SHAPE, memref.COLLAPSE_SHAPE, is_plain)


memref.RANK.fold(fold_rank)


def _kept_axes(subview: Operation) -> list[int] | None:
    return subview_axes(subview["source"].type, Slice.of(subview), subview["result"].type)


def _size(source: Value, axis: int) -> Index | None:
    """The number that the type states, or the operand that gave it."""
    if (size := sizes(source)[axis]) is not None:
        return size
    if cast := source.produced_by(REINTERPRET_CAST):
        return Slice.of(cast).sizes[axis]
    if (subview := source.produced_by(SUBVIEW)) and (axes := _kept_axes(subview)):
        return Slice.of(subview).sizes[axes[axis]]
    for definition, name in _DYNAMIC_SIZES.items():
        if maker := source.produced_by(definition):
            return size_among(source, maker[name], axis)
    return None


@DIM.fold
def fold_size(op: Operation) -> Attribute | Value | None:
    size = None if (axis := queried_axis(op)) is None else _size(op["source"], axis)
    return IntegerAttr(size, INDEX) if isinstance(size, int) else size


@DIM.rewrite
def load_size(op: Operation, rewriter: Rewriter) -> Value | None:
    """dim(reshape(x, shape), i) -> shape[i], read at the reshape, if control is certain to get from there to here."""
    reshape, index = op["source"].produced_by(memref.RESHAPE), op["index"]
    between = op.prev
    while reshape and between and between is not reshape:
        if between is index.defining_op or effects_of(between) is None:
            return None
        between = between.prev
    if reshape is None or between is None:
        return None
    with rewriter.at(reshape.block, reshape.next):
        return as_index(rewriter, rewriter.create(memref.LOAD, reshape["shape"], [index]).result)


@SUBVIEW.rewrite
def drop_whole_subview(op: Operation, rewriter: Rewriter) -> Value | None:
    """A subview of all of a memref is at most a cast."""
    source, type_, part = op["source"], op["result"].type, Slice.of(op)
    first = source.produced_by(SUBVIEW)
    whole = Slice.of(first).sizes if first and source.type is type_ else sizes(source)
    is_whole = part.is_prefix and None not in whole and same_indices(part.sizes, whole)  # type: ignore[arg-type]
    return cast_to(rewriter, source, type_) if is_whole and is_castable(source.type, type_) else None


def _is_unambiguous(full: MemRefType, reduced: MemRefType) -> bool:
    """Whether MLIR's verifier finds these strides. It guesses which axes of size 1 are dropped.

    LLVM 22 drops the first ones whose strides are left over. Where a stride is dynamic, LLVM 24 keeps the first ones.
    """
    strides, wanted = strides_of(full).strides, list(strides_of(reduced).strides)
    spare, kept = Counter(strides) - Counter(wanted), []
    for size, stride in zip(sizes(full), strides, strict=True):
        if size == 1 and spare[stride]:
            spare[stride] -= 1
        else:
            kept.append(stride)
    by_position = [strides[axis] for axis in kept_axes(sizes(full), sizes(reduced)) or ()]
    return kept == wanted and (None not in strides or by_position == wanted)


@SUBVIEW.rewrite
def settle_subview(op: Operation, rewriter: Rewriter) -> list[Value] | None:
    """Take constants as static numbers, and the source from before a cast."""
    part, axes = Slice.of(op), _kept_axes(op)
    candidates: Any = ((op["source"], part.settled()), (uncast(op["source"]), part)) if axes is not None else ()
    for source, new in candidates:
        if source is None or (source, new) == (op["source"], part) or new.overrun(sizes(source)) or 0 in new.strides:
            continue
        type_ = layouts.subview_type(source.type, new, axes)
        if is_castable(type_, op["result"].type) and _is_unambiguous(layouts.subview_type(source.type, new), type_):
            return rebuild(rewriter, op, type_, source=source, **new.parts())
    return None


@memref.COLLAPSE_SHAPE.rewrite
def collapse_before_cast(op: Operation, rewriter: Rewriter) -> list[Value] | None:
    source: Any = uncast(op["src"])
    type_ = source and layouts.collapsed_type(source.type, op["reassociation"])
    return rebuild(rewriter, op, type_, src=source) if type_ and is_castable(type_, op["result"].type) else None


def _stated_numbers(type_: Any) -> list[int | None]:
    """The offset, the sizes and the strides, as `extract_strided_metadata` orders them."""
    layout = strided(type_)
    return [layout.offset, *type_.shape, *layout.strides] if layout else [None] * (1 + 2 * len(type_.shape))


@EXTRACT_STRIDED_METADATA.rewrite
def use_stated_numbers(op: Operation, rewriter: Rewriter) -> bool | None:
    if source := uncast(op["source"]):
        rewriter.set_operands(op, [source])
        return True
    pairs = zip(op.results[1:], _stated_numbers(op["source"].type), strict=True)
    stated = [(result, number) for result, number in pairs if result.uses and number is not None]
    for result, number in stated:
        rewriter.replace_uses(result, as_index(rewriter, number))
    return True if stated else None


@REINTERPRET_CAST.rewrite
def drop_reinterpretation(op: Operation, rewriter: Rewriter) -> Value | None:
    """One that gives a memref the offset, sizes and strides that it had is at most a cast."""
    source, type_ = op["source"], op["result"].type
    metadata = source.produced_by(EXTRACT_STRIDED_METADATA)
    original = metadata["source"] if metadata else source
    if original.type.shape is None or not is_castable(original.type, type_):
        return None
    numbers, given = _stated_numbers(original.type), [index for indices in Slice.of(op) for index in indices]
    results = metadata.results[1:] if metadata else [None] * len(given)
    triples = zip(given, numbers, results, strict=True)
    is_same = all(index is result or known(index) == number is not None for index, number, result in triples)
    return cast_to(rewriter, original, type_) if is_same else None


@REINTERPRET_CAST.rewrite
def reinterpret_original(op: Operation, rewriter: Rewriter) -> list[Value] | None:
    """Only the buffer of the source counts, which these ops hand on."""
    source = op["source"]
    for definition in (REINTERPRET_CAST, CAST, EXTRACT_STRIDED_METADATA, SUBVIEW):
        first = source.produced_by(definition)
        if first and (definition is not SUBVIEW or all(known(offset) == 0 for offset in Slice.of(first).offsets)):
            return rebuild(rewriter, op, source=first["source"])
    return None


@REINTERPRET_CAST.rewrite
def settle_reinterpretation(op: Operation, rewriter: Rewriter) -> list[Value] | None:
    """Take constants as static numbers."""
    part, stated = Slice.of(op), op["result"].type
    new = part.settled()
    (offset,), shape, strides = map(shape_of, new)
    type_ = layouts.view_type(stated, shape, Strided(strides, offset))
    return rebuild(rewriter, op, type_, **new.parts()) if new != part and is_castable(type_, stated) else None


@VIEW.fold
def fold_view_of_all(op: Operation) -> Value | None:
    is_same = op["source"].type is op.result.type and not op["sizes"] and known(op["byte_shift"]) == 0
    return op.operands[0] if is_same else None


@VIEW.rewrite
def settle_view(op: Operation, rewriter: Rewriter) -> list[Value] | None:
    source: Any = uncast(op["source"])
    if source and is_plain(source.type):
        return rebuild(rewriter, op, source=source)
    return settle_sizes(rewriter, op, "sizes")


@TRANSPOSE.rewrite
def merge_transposes(op: Operation, rewriter: Rewriter) -> list[Value] | Value | None:
    order = order_of(op["permutation"])
    if order == sorted(order) and op["in"].type is op.result.type:
        return op.operands[0]
    first = op["in"].produced_by(TRANSPOSE)
    if first is None or not all(strided(value.type) for value in (first["in"], op["in"], op["result"])):
        return None
    before = order_of(first["permutation"])
    permutation = AffineMapAttr(len(order), 0, tuple([Dim(before[axis]) for axis in order]))
    return rebuild(rewriter, op, **{"in": first["in"], "permutation": permutation})


@memref.ASSUME_ALIGNMENT.fold
def fold_repeated_promise(op: Operation) -> Value | None:
    first = op["memref"].produced_by(memref.ASSUME_ALIGNMENT)
    return op.operands[0] if first and first["alignment"] >= op["alignment"] else None
