"""`pad`. One that says `nofold` stays, even if it adds nothing."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pyopt.analysis.effects import is_pure
from pyopt.dialects.shared.shaped.retyping import as_index, cast_to, rebuild
from pyopt.dialects.shared.shaped.shapes import joined, sizes, with_shape
from pyopt.dialects.shared.shaped.slices import (
    Index,
    Slice,
    known,
    list_parts,
    mixed_list,
    operands_in,
    settled,
    shape_of,
)
from pyopt.dialects.shared.sizes import shapes_agree
from pyopt.dialects.tensor import CAST, EXTRACT_SLICE, PAD
from pyopt.dialects.tensor.rules.common import refines, uncast
from pyopt.dialects.tensor.slices import padded_shape
from pyopt.ir import affine
from pyopt.ir.operations import Operation
from pyopt.ir.values import Value
from pyopt.rewriting.mending import is_fragile
from pyopt.rewriting.rewriter import Rewriter


def _widths(op: Operation) -> tuple[list[Index], list[Index]]:
    return mixed_list(op, "low"), mixed_list(op, "high")


def _crops(op: Operation) -> bool:
    """Whether a width is known to be negative, which LLVM 22 accepts."""
    return any((known(width) or 0) < 0 for side in _widths(op) for width in side)


def _filling(op: Operation) -> object | None:
    """What stands for the value of the whole border, if that is one value and computing it has no effect."""
    if not is_pure(op) or _crops(op):
        return None
    value = op.body.terminator.operands[0]
    return value.constant if value.constant is not None else None if value.parent_block is op.body else value


@PAD.rewrite
def drop_empty_border(op: Operation, rewriter: Rewriter) -> Value | None:
    """If every width is 0, as they must be where the static shape stays the same."""
    source, type_ = op["source"], op["result"].type
    keeps_shape = source.type is type_ and type_.element_count is not None and not _crops(op)
    is_zero = all(known(width) == 0 for side in _widths(op) for width in side)
    if op["nofold"] or not (keeps_shape or is_zero) or not shapes_agree(sizes(source), sizes(type_)):
        return None
    return cast_to(rewriter, source, type_)


@PAD.rewrite
def settle_pad(op: Operation, rewriter: Rewriter) -> list[Value] | None:
    """Take the source from before a cast, and constants as static widths if that tells more of the result."""
    source, stated = uncast(op["source"]), sizes(op.result)
    low, high = _widths(op) if source else map(settled, _widths(op))
    shape = padded_shape(sizes(source or op["source"]), shape_of(low), shape_of(high))
    if _crops(op) or not shapes_agree(shape, stated) or (source is None and joined(shape, stated) == stated):
        return None
    parts = {"source": source or op["source"], **list_parts("low", low), **list_parts("high", high)}
    return rebuild(rewriter, op, with_shape(op.result.type, joined(shape, stated)), **parts)


@CAST.rewrite
def pad_as_cast(op: Operation, rewriter: Rewriter) -> Value | None:
    """cast(pad) -> pad, if the cast only adds sizes and is the only user."""
    pad = op["source"].produced_by(PAD)
    if pad is None or not pad.result.has_one_use or not refines(op.result.type, pad.result.type) or not is_pure(pad):
        return None
    twin = pad.clone()
    twin.result.type = op.result.type
    return rewriter.insert(twin).result


def _sum(rewriter: Rewriter, op: Operation, terms: Sequence[Index]) -> Index:
    """As an `affine.apply`, as MLIR writes it. Inside an affine op, a term might be no valid symbol."""
    values, total = operands_in(terms), sum([term for term in terms if isinstance(term, int)])
    if len(values) + bool(total) < 2:
        return values[0] if values else total
    if any(map(is_fragile, op.ancestors())):
        return rewriter.create("arith.addi", *[as_index(rewriter, term) for term in terms]).result
    other = affine.Constant(total) if total else affine.Symbol(1)
    sum_ = affine.AffineMapAttr(0, len(values), (affine.add(affine.Symbol(0), other),))
    return rewriter.create("affine.apply", values, map=sum_).result


@PAD.rewrite
def merge_pads(op: Operation, rewriter: Rewriter) -> list[Value] | None:
    """pad(pad(x)) -> pad(x), if both fill with one value."""
    first = op["source"].produced_by(PAD)
    if first is None or first["nofold"] or op["nofold"] or _filling(op) is None or _filling(op) is not _filling(first):
        return None
    sides = zip(_widths(op), _widths(first), strict=True)
    low, high = ([_sum(rewriter, op, terms) for terms in zip(*side, strict=True)] for side in sides)
    return rebuild(rewriter, op, source=first["source"], **list_parts("low", low), **list_parts("high", high))


def _padded_tile(op: Operation) -> tuple[Value, Slice] | None:
    """The tensor and the slice of it, if `op` pads a slice of full rank and unit strides only at its high ends."""
    extract = op["source"].produced_by(EXTRACT_SLICE)
    if extract is None or any(known(width) != 0 for width in _widths(op)[0]):
        return None
    whole, part = extract["source"], Slice.of(extract)
    is_tile = len(sizes(whole)) == len(sizes(extract.result)) and all(known(step) == 1 for step in part.strides)
    return (whole, part) if is_tile else None


def _merged_axis(outer: tuple[Index, ...], inner: tuple[Index, ...], size: int | None) -> tuple[Index, ...] | None:
    """The offset, size and high width along one axis, from those of two tiles. `size` is that between the two."""
    (outer_offset, outer_size, outer_width), (offset, inner_size, width) = outer, inner
    if known(outer_width) != 0:
        takes_all = known(width) == known(offset) == 0 and inner_size == size
        return (outer_offset, outer_size, outer_width) if takes_all else None
    if known(offset) == 0:
        return outer_offset, inner_size, width
    return inner if known(outer_offset) == 0 else None


@PAD.rewrite
def merge_tiles(op: Operation, rewriter: Rewriter) -> list[Value] | None:
    """pad(slice(pad(slice(x)))) -> pad(slice(x)), if the two pad different axes with one value."""
    if (inner := _padded_tile(op)) is None or (first := inner[0].produced_by(PAD)) is None or first["nofold"]:
        return None
    if (outer := _padded_tile(first)) is None or _filling(op) is None or _filling(op) is not _filling(first):
        return None
    tiles = [zip(*part[:2], _widths(pad)[1], strict=True) for (_, part), pad in ((outer, first), (inner, op))]
    axes: list[Any] = list(map(_merged_axis, *tiles, sizes(first.result)))
    if not axes or None in axes:
        return None
    offsets, extents, high = map(list, zip(*axes, strict=True))
    part, whole = Slice(offsets, extents, inner[1].strides), outer[0]
    if part.overrun(sizes(whole)):
        return None
    type_ = with_shape(op["source"].type, shape_of(extents))
    tile = rewriter.create(EXTRACT_SLICE, source=whole, result_types=[type_], **part.parts()).result
    return rebuild(rewriter, op, source=tile, **list_parts("high", high))
