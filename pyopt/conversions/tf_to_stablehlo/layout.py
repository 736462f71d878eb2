"""The ops that tell of shapes, make tensors, or rearrange them."""

from __future__ import annotations

import math
from itertools import accumulate, pairwise
from typing import Any

from pyopt.conversions.tf_to_stablehlo.lowering import TO_STABLEHLO, Given, lower_each, lowers
from pyopt.conversions.tf_to_stablehlo.tensors import Tensor, concatenate, constant, dynamic_slice, scatter, stack
from pyopt.definitions.binding import require
from pyopt.definitions.integers import all_known
from pyopt.dialects.tf.known import Lookback
from pyopt.dialects.tf.records import records
from pyopt.dialects.tf.sizes import Ints
from pyopt.dialects.tf.windows import channel_of
from pyopt.ir.operations import Operation
from pyopt.ir.types import TensorType
from pyopt.ir.values import Value
from pyopt.rewriting.conversion.converter import Converter


@TO_STABLEHLO.on(*records("BroadcastArgs BroadcastGradientArgs ConcatOffset Rank Shape ShapeN Size"))
def _known_sizes(b: Converter, op: Operation) -> list[Value]:
    lookback, found = Lookback(), []
    for result, type_ in zip(op.results, lookback.result_types(op), strict=True):
        numbers = all_known(lookback.integers(result))
        require(numbers is not None, "the shapes that it tells of are not static")
        assert isinstance(type_, TensorType)
        found.append(constant(b, numbers[0] if numbers and not type_.shape else numbers, type_).value)
    return found


@TO_STABLEHLO.on(*records("ListDiff Unique Where"))
def _depends_on_data(b: Converter) -> None:
    require(False, "the shape of its result depends on its data")


def _pairs(table: Given) -> list[tuple[int, int]]:
    return list(zip(table.ints()[::2], table.ints()[1::2], strict=True))


def _split(value: Tensor, axis: Given, op: Operation) -> list[Tensor]:
    place, types = axis.axis_of(value), list[Any](op.result_types)
    return [value.part(place, *span) for span in pairwise(accumulate([0, *[type_.shape[place] for type_ in types]]))]


lower_each(
    {
        "ExpandDims Reshape Squeeze": lambda input, *_, sizes: input.reshape(sizes),
        "Fill": lambda dims, value, *, sizes: value.reshape(()).broadcast(sizes),
        "Empty": lambda shape, *, sizes: shape.full(0, sizes),
        "BroadcastTo": lambda input, shape, *, sizes: input.broadcast(sizes),
        "Range": lambda start, limit, delta, *, sizes: start.iota(sizes, 0, start.element) * delta + start,
        "InvertPermutation": lambda x: scatter(x, x.reshape([x.size, 1]), x.iota(x.shape, 0, x.element), None),
        "Transpose": lambda x, perm: x.transpose(perm.ints()),
        "ConjugateTranspose": lambda x, perm: x.transpose(perm.ints()).conjugate(),
        "ReverseV2": lambda tensor, axis: tensor.reverse(axis.ints()),
        "ConcatV2": lambda *operands: concatenate(operands[:-1], operands[-1].ints()[0]),
        "Pack": lambda *values, axis: stack(values, axis),
        "Unpack": lambda value, *, axis, sizes: [part.reshape(sizes) for part in value.parts(axis)],
        "Split": lambda axis, value, *, op: _split(value, axis, op),
        "SplitV": lambda value, size_splits, axis, *, op: _split(value, axis, op),
        "Pad PadV2": lambda input, paddings, value=0: input.pad(_pairs(paddings), value),
    }
)


@lowers("LinSpace", widens=True)
def _lin_space(start: Tensor, stop: Tensor, num: Tensor, *, sizes: Ints) -> Tensor:
    steps = sizes[0] - 1
    if not steps:
        return start.reshape(sizes)
    return concatenate([start.iota([steps], 0, start.element) * ((stop - start) / steps) + start, stop.reshape([1])], 0)


@lowers("Tile")
def _tile(input: Tensor, multiples: Tensor, *, sizes: Ints) -> Tensor:
    spread = [n for size, whole in zip(input.shape, sizes, strict=True) for n in (whole // size, size)]
    return input.broadcast(spread, range(1, len(spread), 2)).reshape(sizes)


@lowers("Roll")
def _roll(input: Tensor, shift: Given, axis: Given) -> Tensor:
    for distance, known, place in zip(shift.reshape([shift.size]).parts(), shift.known(), axis.ints(), strict=True):
        size, twice = input.shape[place], concatenate([input, input], place)
        if known is not None:
            input = twice.part(place, -known % size, -known % size + size)
        else:
            start = (size - distance.reshape(()) % size) % size
            input = dynamic_slice(twice, {place % input.rank: start}, input.shape)
    return input


@lowers("MirrorPad")
def _mirror_pad(input: Tensor, paddings: Given, *, mode: str) -> Tensor:
    spared = int(mode == "REFLECT")
    for axis, (low, high) in enumerate(_pairs(paddings)):
        end = input.shape[axis] - spared
        before = [input.part(axis, spared, spared + low).reverse([axis])] if low else []
        after = [input.part(axis, end - high, end).reverse([axis])] if high else []
        input = concatenate([*before, input, *after], axis)
    return input


@lowers("MirrorPadGrad", widens=True)
def _mirror_pad_grad(input: Tensor, paddings: Given, *, mode: str, sizes: Ints) -> Tensor:
    spared = int(mode == "REFLECT")
    for axis, (low, high) in enumerate(_pairs(paddings)):
        size = sizes[axis]
        sums = input.part(axis, low, low + size)
        for start, count, place in ((0, low, spared), (low + size, high, size - spared - high)):
            if count:
                sums += (
                    input.part(axis, start, start + count).reverse([axis]).pad_along(axis, place, size - place - count)
                )
        input = sums
    return input


def _in_space(table: Given, rank: int, sign: int) -> list[tuple[int, int]]:
    edges = [(sign * low, sign * high) for low, high in _pairs(table)]
    return [(0, 0), *edges, *[(0, 0)] * (rank - 1 - len(edges))]


@lowers("SpaceToBatchND")
def _space_to_batch(input: Tensor, block_shape: Given, paddings: Given, *, sizes: Ints) -> Tensor:
    blocks, end = block_shape.ints(), 1 + 2 * block_shape.size
    space, rest = [n for pair in zip(sizes[1:], blocks, strict=False) for n in pair], sizes[1 + len(blocks) :]
    split = input.pad(_in_space(paddings, input.rank, 1)).reshape([input.shape[0], *space, *rest])
    return split.transpose([*range(2, end, 2), 0, *range(1, end, 2), *range(end, split.rank)]).reshape(sizes)


@lowers("BatchToSpaceND")
def _batch_to_space(input: Tensor, block_shape: Given, crops: Given, *, sizes: Ints) -> Tensor:
    blocks, count = block_shape.ints(), block_shape.size
    split = input.reshape([*blocks, sizes[0], *input.shape[1:]])
    order = [count, *[axis for n in range(count) for axis in (count + 1 + n, n)], *range(2 * count + 1, split.rank)]
    space = map(math.prod, zip(input.shape[1:], blocks, strict=False))
    return split.transpose(order).reshape([sizes[0], *space, *sizes[1 + count :]]).pad(_in_space(crops, input.rank, -1))


@lowers("DepthToSpace SpaceToDepth")
def _blocks(input: Tensor, *, block_size: int, sizes: Ints, op: Operation) -> Tensor:
    """Both sides have the same six dimensions, in which `y` and `x` are the places within a block."""
    require(input.rank == 4, "its channels are packed")
    spaced, deep = ("nhywxc", "nhwyxc") if (channel := channel_of(op, 4)) == 3 else ("nchywx", "nyxchw")
    old, new, shape = (spaced, deep, sizes) if op.name == "tf.SpaceToDepth" else (deep, spaced, input.shape)
    named: dict[str, int] = dict(zip("nhwc" if channel == 3 else "nchw", shape, strict=True))
    named |= {"y": block_size, "x": block_size, "c": named["c"] // block_size**2}
    return input.reshape(map(named.__getitem__, old)).transpose(map(old.index, new)).reshape(sizes)
