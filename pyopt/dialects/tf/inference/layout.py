"""The shapes of the ops that tell of shapes, make tensors, or rearrange them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pyopt.definitions.binding import require
from pyopt.definitions.integers import all_known
from pyopt.dialects.shared.sizes import Size, replaced, spell_shape, total
from pyopt.dialects.tf.inference.common import shape_rule
from pyopt.dialects.tf.ranges import range_length
from pyopt.dialects.tf.records import word
from pyopt.dialects.tf.sizes import (
    Dims,
    Known,
    axes_in,
    axis_in,
    broadcast,
    count,
    divided,
    inserted,
    less,
    listed,
    need_rank,
    of_rank,
    only,
    rank_of,
    repeated_axes,
    same_shape,
    same_size,
    sizes_in,
    unknown,
)
from pyopt.dialects.tf.windows import channel_of
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.operations import Operation

shape_rule("Rank Size")(lambda input: ())
shape_rule("Shape ShapeN")(lambda *inputs: [(rank_of(shape),) for shape in inputs])
shape_rule("InvertPermutation")(lambda x: of_rank(x, 1))
shape_rule("Empty")(lambda shape, *, shape_value: sizes_in(shape, shape_value))
shape_rule("ConcatOffset")(lambda axis, *shapes: of_rank(same_shape(*shapes), 1))


@shape_rule("Fill")
def _fill(dims: Dims, value: Dims, *, dims_value: Known) -> Dims:
    same_size(count(value), 1)
    return sizes_in(dims, dims_value)


@shape_rule("BroadcastArgs")
def _broadcast_args(s0: Dims, s1: Dims) -> Dims:
    ranks = all_known(of_rank(s0, 1) + of_rank(s1, 1))
    return (max(ranks) if ranks else None,)


@shape_rule("BroadcastGradientArgs")
def _broadcast_gradient_args(s0: Dims, s1: Dims, *, s0_value: Known, s1_value: Known) -> list[Dims]:
    first, second = all_known(listed(s0, s0_value)), all_known(listed(s1, s1_value))
    if first is None or second is None:
        return [(None,), (None,)]
    return [(len(axes),) for axes in repeated_axes(first, second)]


@shape_rule("Range")
def _range(*scalars: Dims, start_value: Known, limit_value: Known, delta_value: Known, op: Operation) -> Dims:
    numbers: list[Any] = [only(start_value), only(limit_value), only(delta_value)]
    for place, operand in enumerate(op.operands):
        if numbers[place] is None and isinstance(constant := operand.constant, DenseElementsAttr):
            numbers[place] = next((scalar.value for scalar in constant.scalars()), None)
    result: Any = op.results[0].type
    return (None if None in numbers else range_length(numbers[0], numbers[1], numbers[2], result.element),)


@shape_rule("LinSpace")
def _lin_space(start: Dims, stop: Dims, num: Dims, *, num_value: Known) -> Dims:
    number = only(num_value)
    require(number is None or number > 0, f"needs a positive number, and not {number}")
    return (number,)


@shape_rule("Reshape")
def _reshape(tensor: Dims, shape: Dims, *, shape_value: Known) -> Dims:
    sizes, elements = listed(shape, shape_value), count(tensor)
    if sizes is None:
        return None
    require(sizes.count(-1) < 2, f"has several sizes of -1 in {spell_shape(sizes)}")
    found = sizes_in(None, tuple([None if size == -1 else size for size in sizes])) or ()
    if None not in found:
        require(elements in (None, count(found)), f"cannot give {elements} elements the shape {spell_shape(sizes)}")
    if found.count(None) != 1:
        return found
    place = found.index(None)
    if (others := count(replaced(found, place))) == 0 and sizes[place] == -1 and tensor is not None:
        require(not elements, f"cannot give {elements} elements the shape {spell_shape(sizes)}")
        # Beside a size of 0, the -1 stands for what is left of the other sizes.
        elements, others = (count([n for n in each if n != 0]) for each in (tensor, replaced(found, place)))
        return replaced(found, place, elements // others if elements and others else None)
    fits = elements is None or not others or elements % others == 0
    require(fits, f"cannot give {elements} elements the shape {spell_shape(sizes)}")
    return replaced(found, place, divided(elements, others or None))


@shape_rule("ExpandDims")
def _expand_dims(input: Dims, dim: Dims, *, dim_value: Known) -> Dims:
    if input is None or (axis := only(dim_value)) is None:
        return None if input is None else unknown(len(input) + 1)
    return inserted(input, axis, 1)


@shape_rule("Squeeze")
def _squeeze(input: Dims, *, squeeze_dims: Sequence[int]) -> Dims:
    if input is None or not squeeze_dims:
        return None if input is None or None in input else tuple([size for size in input if size != 1])
    axes = {axis_in(axis, len(input)) for axis in squeeze_dims}
    same_size(1, *[input[axis] for axis in axes])
    return tuple([size for axis, size in enumerate(input) if axis not in axes])


@shape_rule("Transpose ConjugateTranspose")
def _transpose(x: Dims, perm: Dims, *, perm_value: Known) -> Dims:
    if (order := listed(perm, perm_value)) is None:
        return unknown(rank_of(x))
    shape = of_rank(x, len(order))
    axes_in([axis for axis in order if axis is not None], len(order))
    return tuple([None if axis is None else shape[axis] for axis in order])


@shape_rule("BroadcastTo")
def _broadcast_to(input: Dims, shape: Dims, *, shape_value: Known) -> Dims:
    if (sizes := sizes_in(shape, shape_value)) is None or input is None:
        return sizes
    need_rank(sizes, len(input))
    broadcast(input, sizes)
    return same_shape(sizes, (None,) * (len(sizes) - len(input)) + tuple([None if n == 1 else n for n in input]))


@shape_rule("Tile")
def _tile(input: Dims, multiples: Dims, *, multiples_value: Known) -> Dims:
    if (factors := sizes_in(multiples, multiples_value)) is None:
        return unknown(rank_of(input))
    return tuple(map(count, zip(of_rank(input, len(factors)), factors, strict=True)))


@shape_rule("ReverseV2")
def _reverse(tensor: Dims, axis: Dims, *, axis_value: Known) -> Dims:
    if tensor is not None:
        axes_in(all_known(axis_value) or (), len(tensor))
    return tensor


@shape_rule("Roll")
def _roll(input: Dims, shift: Dims, axis: Dims, *, axis_value: Known) -> Dims:
    same_shape(shift, axis)
    for each in (all_known(axis_value) or ()) if input is not None else ():
        axis_in(each, len(input or ()))
    return input


@shape_rule("ConcatV2")
def _concat(*operands: Dims, axis_value: Known) -> Dims:
    require(len(operands) > 1, "needs something to join")
    rank, axis = same_size(*map(rank_of, operands[:-1])), only(axis_value)
    if rank is None or axis is None:
        return unknown(rank)
    shapes, axis = [of_rank(shape, rank) for shape in operands[:-1]], axis_in(axis, rank)
    others = same_shape(*[replaced(shape, axis, None) for shape in shapes]) or ()
    return replaced(others, axis, total(*[shape[axis] for shape in shapes]))


@shape_rule("Pack")
def _pack(*values: Dims, axis: int) -> Dims:
    require(values, "needs something to join")
    return None if (shape := same_shape(*values)) is None else inserted(shape, axis, len(values))


@shape_rule("Unpack")
def _unpack(value: Dims, *, axis: int, op: Operation) -> Dims:
    if value is None:
        return None
    same_size(value[axis := axis_in(axis, len(value))], len(op.results))
    return replaced(value, axis)


@shape_rule("Split")
def _split(split_dim: Dims, value: Dims, *, split_dim_value: Known, op: Operation) -> Dims:
    if value is None or (axis := only(split_dim_value)) is None:
        return unknown(rank_of(value))
    axis = axis_in(axis, len(value))
    return replaced(value, axis, divided(value[axis], len(op.results)))


@shape_rule("SplitV")
def _split_v(value: Dims, *_: Dims, size_splits_value: Known, split_dim_value: Known, op: Operation) -> Any:
    if value is None or (axis := only(split_dim_value)) is None:
        return unknown(rank_of(value))
    axis, sizes = axis_in(axis, len(value)), size_splits_value or (None,) * len(op.results)
    if -1 in sizes:
        sizes = replaced(sizes, place := sizes.index(-1), less(value[axis], *replaced(sizes, place)))
    same_size(value[axis], total(*sizes))
    return [replaced(value, axis, size) for size in sizes_in(None, sizes) or ()]


def _edges(table: Dims, known: Known, rank: int | None) -> list[tuple[Size, Size]] | None:
    """The rows of a table with a pair of sizes for each dimension."""
    rows, columns = of_rank(table, 2)
    same_size(columns, 2)
    sizes = sizes_in((same_size(rows, rank), 2), known)
    return None if sizes is None else list(zip(sizes[::2], sizes[1::2], strict=False))


@shape_rule("Pad PadV2")
def _pad(input: Dims, paddings: Dims, value: Dims = (), *, paddings_value: Known) -> Dims:
    of_rank(value, 0)
    if (edges := _edges(paddings, paddings_value, rank_of(input))) is None:
        return None
    return tuple([total(size, *pair) for size, pair in zip(of_rank(input, len(edges)), edges, strict=True)])


def _check_mirrors(op: Operation, inner: Dims, edges: Known) -> None:
    spared = word(op, "mode", "REFLECT", "SYMMETRIC") == "REFLECT"
    for place, edge in enumerate(edges or ()):
        size = inner[place // 2] if inner else None
        require(not edge or size is None or edge <= size - spared, f"cannot mirror {edge} of {size} elements")


@shape_rule("MirrorPad")
def _mirror_pad(input: Dims, paddings: Dims, *, paddings_value: Known, op: Operation) -> Dims:
    found = _pad(input, paddings, paddings_value=paddings_value)
    _check_mirrors(op, input, paddings_value)
    return found


@shape_rule("MirrorPadGrad")
def _mirror_pad_grad(input: Dims, paddings: Dims, *, paddings_value: Known, op: Operation) -> Dims:
    if (edges := _edges(paddings, paddings_value, rank_of(input))) is None:
        return None
    found = tuple([less(size, *pair) for size, pair in zip(of_rank(input, len(edges)), edges, strict=True)])
    _check_mirrors(op, found, paddings_value)
    return found


@shape_rule("SpaceToBatchND")
def _space_to_batch(input: Dims, block: Dims, table: Dims, *, block_shape_value: Known, paddings_value: Known) -> Dims:
    if input is None or (blocks := sizes_in(block, block_shape_value)) is None:
        return unknown(rank_of(input))
    need_rank(input, 1 + len(blocks))
    rows = zip(input[1:], _edges(table, paddings_value, len(blocks)) or (), blocks, strict=False)
    space = [divided(total(size, *pair), factor) for size, pair, factor in rows]
    return count([input[0], *blocks]), *space, *input[1 + len(blocks) :]


@shape_rule("BatchToSpaceND")
def _batch_to_space(input: Dims, block: Dims, table: Dims, *, block_shape_value: Known, crops_value: Known) -> Dims:
    if input is None or (blocks := sizes_in(block, block_shape_value)) is None:
        return unknown(rank_of(input))
    need_rank(input, 1 + len(blocks))
    rows = zip(input[1:], _edges(table, crops_value, len(blocks)) or (), blocks, strict=False)
    space = [less(count([size, factor]), *pair) for size, pair, factor in rows]
    return divided(input[0], count(blocks)), *space, *input[1 + len(blocks) :]


@shape_rule("DepthToSpace SpaceToDepth")
def _blocks(input: Dims, *, block_size: int, data_format: str, op: Operation) -> Dims:
    require(block_size > 1, f"needs a block size above 1, and not {block_size}")
    if data_format == "NCHW_VECT_C":
        return None
    channel, (batch, *sizes) = channel_of(op, 4), of_rank(input, 4)
    for place, size in enumerate(sizes):
        factor = block_size ** (2 if place + 1 == channel else 1)
        grows = (place + 1 == channel) == (op.name == "tf.SpaceToDepth")
        sizes[place] = count([size, factor]) if grows else divided(size, factor)
    return batch, *sizes
