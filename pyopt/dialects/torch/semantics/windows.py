"""Convolutions and pooling. A tensor is laid out as batch, channels, space, and may lack the batch."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from pyopt.dialects.torch.semantics.common import (
    Ints,
    at,
    computes,
    computing,
    each_of,
    like,
    mean,
    moves,
    state,
    total,
)
from pyopt.dialects.torch.semantics.indexing import checked
from pyopt.running.arrays import Array, element_of, limits_of, widened
from pyopt.running.errors import undefined_if
from pyopt.running.meanings import Function
from pyopt.running.state import reserve
from pyopt.running.windows import convolve, padded, windows

Pairs = Sequence[tuple[int, int]]


def _by_rank(name: str, function: Function) -> dict[str, Function]:
    """The op for each number of spatial dimensions, which the function gets first."""
    return {name.format(rank): partial(function, rank) for rank in (1, 2, 3)}


def _padding(padding: Ints | str, reaches: Ints) -> Pairs:
    if isinstance(padding, str):
        undefined_if(padding not in ("same", "valid"), f"it has the unknown padding '{padding}'")
        return [(reach // 2, reach - reach // 2) if padding == "same" else (0, 0) for reach in reaches]
    return [(size, size) for size in each_of(padding, len(reaches))]


@computes("convolution _convolution _convolution.deprecated")
def _convolution(x: Array, weight: Array, bias: Array | None, stride: Ints, padding: Ints | str, *settings: Any) -> Any:
    dilation, transposed, output_padding, groups = settings[:4]
    if x.ndim < weight.ndim:
        return _convolution(x[None], weight, bias, stride, padding, *settings)[0]
    rank, channels = weight.ndim - 2, len(weight) if transposed else weight.shape[1] * groups
    undefined_if(x.ndim != weight.ndim or x.shape[1] != channels, f"its weights do not fit the shape {list(x.shape)}")
    steps, gaps = each_of(stride, rank), each_of(dilation, rank)
    undefined_if(min(*steps, *gaps, groups) < 1, "its strides, dilations and groups must be positive")
    reaches = [gap * (size - 1) for gap, size in zip(gaps, weight.shape[2:], strict=True)]
    pairs, run = _padding(padding, reaches), partial(convolve, dilations=gaps, feature_groups=groups)
    if transposed:
        extras = zip(reaches, pairs, each_of(output_padding, rank), strict=True)
        pairs = [(reach - low, reach - high + extra) for reach, (low, high), extra in extras]
        grouped = np.flip(weight, tuple(range(2, weight.ndim))).reshape(groups, -1, *weight.shape[1:]).swapaxes(0, 1)
        found = run(x, grouped.reshape(len(grouped), -1, *weight.shape[2:]), element_of(x.dtype), pairs, spread=steps)
    else:
        found = run(x, weight.swapaxes(0, 1), element_of(x.dtype), pairs, strides=steps)
    return like(found if bias is None else found + bias.reshape(-1, *[1] * rank), x)


@computes("conv1d conv2d conv3d conv1d.padding conv2d.padding conv3d.padding")
def _forward(
    x: Array, weight: Array, bias: Array | None, stride: Ints, padding: Ints | str, gaps: Ints, groups: int
) -> Any:
    return _convolution(x, weight, bias, stride, padding, gaps, False, [0], groups)


@computes("conv_transpose1d conv_transpose2d.input conv_transpose3d.input")
def _transposed(x: Array, weight: Array, bias: Array | None, stride: Ints, padding: Ints, *settings: Any) -> Any:
    output_padding, groups, dilation = settings
    return _convolution(x, weight, bias, stride, padding, dilation, True, output_padding, groups)


@computes("convolution_backward")
def _convolution_gradients(
    gradient: Array, x: Array, weight: Array, bias_sizes: Any, *settings: Any
) -> tuple[Any, ...]:
    stride, padding, dilation, transposed, _, groups, _ = settings
    rank = x.ndim - 2
    wide, narrow = (gradient, x) if transposed else (x, gradient)
    back = _convolution(
        gradient, weight, None, stride, padding, dilation, not transposed, [s - 1 for s in stride], groups
    )
    # Each weight's gradient is a convolution in which the batch and the channels change places.
    images = wide.reshape(len(wide), groups, -1, *wide.shape[2:]).swapaxes(0, 2)
    images = images.reshape(len(images), -1, *wide.shape[2:])
    sums = _forward(images, narrow.swapaxes(0, 1), None, dilation, padding, stride, groups).swapaxes(0, 1)
    by_channel = total(gradient, [0, *range(2, 2 + rank)])
    return back[tuple(map(slice, x.shape))], sums[tuple(map(slice, weight.shape))], by_channel


class _Pool(NamedTuple):
    sizes: Ints
    strides: Ints
    dilations: Ints
    padding: Pairs
    overhang: Ints
    """How far the last window reaches beyond the padding, if the number of windows is rounded up."""

    @staticmethod
    def of(rank: int, x: Array, kernel: Ints, stride: Ints, padding: Ints, dilation: Ints, ceil_mode: bool) -> _Pool:
        sizes, strides, pads, gaps = (
            each_of(numbers, rank) for numbers in (kernel, stride or kernel, padding, dilation)
        )
        undefined_if(
            min(*sizes, *strides, *gaps) < 1 or min(pads) < 0, "its window, strides or padding are negative or 0"
        )
        overhang = []
        for length, size, step, pad, gap in zip(x.shape[-rank:], sizes, strides, pads, gaps, strict=True):
            extra = (gap * (size - 1) + 1 - length - 2 * pad) % step if ceil_mode else 0
            last_start = length + 2 * pad + extra - gap * (size - 1) - 1
            overhang.append(extra if last_start < length + pad else 0)
        return _Pool(sizes, strides, gaps, [(pad, pad) for pad in pads], overhang)

    def view(self, x: Array, fill: Any, overhang_fill: Any) -> Array:
        """The leading dimensions, the places of the window, and then its own."""
        lead = x.ndim - len(self.sizes)
        x = padded(x, fill, [*[(0, 0)] * lead, *self.padding])
        x = padded(x, overhang_fill, [(0, extra) for extra in (*[0] * lead, *self.overhang)])
        view = windows(x, *[[*[1] * lead, *numbers] for numbers in (self.sizes, self.strides, self.dilations)])
        return view[(slice(None),) * x.ndim + (0,) * lead]

    @property
    def axes(self) -> tuple[int, ...]:
        return tuple(range(-len(self.sizes), 0))


def _numbered(shape: Ints) -> Array:
    return np.arange(math.prod(shape)).reshape(shape)


def _max_pool(rank: int, x: Array, *settings: Any) -> Array:
    pool, wide = _Pool.of(rank, x, *settings), widened(x)
    lowest, _ = limits_of(wide)
    return like(pool.view(wide, lowest, lowest).max(pool.axes), x)


def _max_pool_with_indices(rank: int, x: Array, *settings: Any) -> tuple[Array, Array]:
    """An index counts through the space. It is that of the first largest element, or of the last NaN."""
    pool, wide, largest = _Pool.of(rank, x, *settings), widened(x), _max_pool(rank, x, *settings)
    values, places = pool.view(wide, 0, 0), pool.view(_numbered(x.shape[-rank:]), -1, -1)
    found, top = np.full(largest.shape, -1), widened(largest)
    for offset in np.ndindex(*pool.sizes):
        value, place = values[(..., *offset)], places[(..., *offset)]
        found = np.where((place >= 0) & (((found < 0) & (value == top)) | np.isnan(value)), place, found)
    return largest, found


def _averaging(rank: int, x: Array, kernel: Ints, stride: Ints, padding: Ints, *settings: Any) -> tuple[_Pool, Any]:
    """With what each window's sum is divided by."""
    ceil_mode, counts_padding, *override = settings
    pool = _Pool.of(rank, x, kernel, stride, padding, [1], ceil_mode)
    return pool, (override and override[0]) or pool.view(np.ones(x.shape[-rank:], x.dtype), counts_padding, 0).sum(
        pool.axes
    )


def _average_pool(rank: int, x: Array, *settings: Any) -> Array:
    pool, divisor = _averaging(rank, x, *settings)
    return like(total(pool.view(x, 0, 0), pool.axes) / divisor, x)


def _spread(shape: Ints, rank: int, places: Array, values: Array) -> Array:
    """Adds up values at places that count through the space. Those at -1 are in the padding."""
    lead, count = math.prod(shape[:-rank]), math.prod(shape[-rank:])
    sums = np.zeros(reserve([lead, count + 1]), values.dtype)
    places, values = (x.reshape(lead, x.size // max(lead, 1)) for x in np.broadcast_arrays(places, values))
    np.add.at(sums, (np.arange(lead)[:, None], places), values)
    return sums[:, :count].reshape(shape)


def _average_pool_gradient(rank: int, gradient: Array, x: Array, *settings: Any) -> Array:
    pool, divisor = _averaging(rank, x, *settings)
    shares = np.expand_dims(gradient / divisor, pool.axes)
    return _spread(x.shape, rank, pool.view(_numbered(x.shape[-rank:]), -1, -1), shares)


def _max_pool_gradient(rank: int, gradient: Array, x: Array, *settings: Any) -> Array:
    return _spread(x.shape, rank, checked(settings[-1], math.prod(x.shape[-rank:])), gradient)


def _cells(x: Array, sizes: Ints) -> Iterator[tuple[Any, Any]]:
    """What picks out each element of a result of these sizes, and the part of `x` that goes into it."""
    parts = product(*map(_bins, x.shape[-len(sizes) :], sizes))
    return (((..., *index), (..., *spans)) for index, spans in zip(np.ndindex(*sizes), parts, strict=True))


def _bins(old: int, new: int) -> list[slice]:
    return [slice(n * old // new, -(-(n + 1) * old // new)) for n in range(new)]


def _adaptive_average(rank: int, x: Array, sizes: Ints) -> Array:
    reserve([*x.shape[:-rank], *each_of(sizes, rank)])
    for axis, size in enumerate(each_of(sizes, rank), x.ndim - rank):
        parts = [x[at(axis, span)] for span in _bins(x.shape[axis], size)]
        x = np.stack([mean(part, [axis]) for part in parts], axis) if parts else x[at(axis, slice(0))]
    return x


def _adaptive_max(rank: int, x: Array, sizes: Ints) -> tuple[Array, Array]:
    lead, sizes = x.shape[:-rank], each_of(sizes, rank)
    found, places = np.empty(reserve([*lead, *sizes]), np.int64), _numbered(x.shape[-rank:])
    for cell, part in _cells(x, sizes):
        found[cell] = places[part].reshape(-1)[widened(x[part]).reshape(*lead, -1).argmax(-1)]
    return np.take_along_axis(x.reshape(*lead, -1), found.reshape(*lead, -1), -1).reshape(found.shape), found


@moves("max_unpool2d max_unpool3d")
def _unpool(x: Array, indices: Array, sizes: Ints, *_: Any) -> Array:
    lead = x.shape[: -len(sizes)]
    result = np.zeros(reserve([*lead, math.prod(sizes)]), x.dtype)
    np.put_along_axis(result, checked(indices, math.prod(sizes)).reshape(*lead, -1), x.reshape(*lead, -1), -1)
    return result.reshape(*lead, *sizes)


@moves("im2col")
def _to_columns(x: Array, kernel: Ints, dilation: Ints, padding: Ints, stride: Ints) -> Array:
    view = _Pool.of(2, x, kernel, stride, padding, dilation, False).view(x, 0, 0)
    *batch, channels, rows, columns, height, width = reserve(view.shape)
    return np.moveaxis(view, [-2, -1], [-4, -3]).reshape(*batch, channels * height * width, rows * columns)


@computes("col2im")
def _from_columns(x: Array, sizes: Ints, kernel: Ints, dilation: Ints, padding: Ints, stride: Ints) -> Array:
    numbers = _numbered(reserve(sizes))
    places = np.moveaxis(
        _Pool.of(2, numbers, kernel, stride, padding, dilation, False).view(numbers, -1, -1), [2, 3], [0, 1]
    )
    values = x.reshape(*x.shape[:-2], -1, *places.shape)
    return _spread([*values.shape[:-4], *sizes], 2, places, values)


state(_by_rank("max_pool{}d", _max_pool) | _by_rank("max_pool{}d_with_indices", _max_pool_with_indices))
state(_by_rank("adaptive_max_pool{}d", _adaptive_max))
computing(_by_rank("avg_pool{}d", _average_pool) | _by_rank("avg_pool{}d_backward", _average_pool_gradient))
computing(_by_rank("adaptive_avg_pool{0}d _adaptive_avg_pool{0}d", _adaptive_average))
computing(_by_rank("max_pool{}d_with_indices_backward", _max_pool_gradient))


def _adaptive_average_gradient(rank: int, gradient: Array, x: Array) -> Array:
    result = np.zeros(x.shape, x.dtype)
    for cell, part in _cells(x, gradient.shape[-rank:]):
        result[part] += gradient[cell][(..., *[None] * rank)] / math.prod(x[part].shape[-rank:])
    return result


@computes("conv_tbc")
def _time_first(x: Array, weight: Array, bias: Array, padding: int) -> Any:
    found = _convolution(x.transpose(1, 2, 0), weight.transpose(2, 1, 0), bias, [1], [padding], [1], False, [0], 1)
    return found.transpose(2, 0, 1)


computing({f"_adaptive_avg_pool{rank}d_backward": partial(_adaptive_average_gradient, rank) for rank in (2, 3)})
