"""Convolutions and pools, and their gradients."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from pyopt.conversions.tf_to_stablehlo.lowering import lowers
from pyopt.conversions.tf_to_stablehlo.tensors import Tensor, concatenate, region
from pyopt.dialects import stablehlo as hlo
from pyopt.dialects.tf.sizes import Ints
from pyopt.dialects.tf.windows import Slide, is_depthwise, patch_slides, window_of
from pyopt.ir.operations import Operation
from pyopt.ir.types import TensorType

Layout = tuple[int, int, Ints]
"""Two dimensions, then those in space: the batch and the features, or a kernel's inputs and outputs."""


def _backward_edges(slide: Slide, size: int, width: int) -> tuple[int, int]:
    """For a gradient that is spread out by the stride, so that the window has a place for each element of the input."""
    low, places = slide.edges(size, width)[0], slide.places(size, width) or 0
    return slide.reach(width) - 1 - low, size + low - (places - 1) * slide.stride - 1


class _Convolution:
    """What an op and its two gradients have in common. A depthwise one has a group for each channel."""

    def __init__(self, op: Operation, image: Ints, filter: Ints) -> None:
        slides, channel, space = window_of(op)
        *self.widths, inputs, outputs = filter
        self.inputs, self.outputs = (1, inputs * outputs) if is_depthwise(op) else (inputs, outputs)
        self.groups = image[channel] // self.inputs
        self.rows = [(slides[axis], image[axis], width) for axis, width in zip(space, self.widths, strict=True)]
        self.strides, self.dilations = [slides[n].stride for n in space], [slides[n].dilation for n in space]
        self.image: Layout = 0, channel, space
        self.kernel: Layout = len(space), len(space) + 1, range(len(space))


def _swapped(layout: Layout) -> Layout:
    return layout[1], layout[0], layout[2]


def _convolve(lhs: Tensor, rhs: Tensor, layouts: Sequence[Layout], shape: Ints, **parts: Any) -> Tensor:
    if not lhs.size or not rhs.size:
        return lhs.full(0, shape)
    fields: Any = [part for first, second, space in layouts for part in (first, second, tuple(space))]
    numbers = hlo.ConvDimensions(*fields)
    parts = {"feature_group_count": 1, "batch_group_count": 1} | parts
    return lhs.make(hlo.CONVOLUTION, lhs, rhs, shape=shape, dimension_numbers=numbers, **parts)


@lowers("Conv2D Conv3D DepthwiseConv2dNative")
def _convolution(input: Tensor, filter: Tensor, *, sizes: Ints, op: Operation) -> Tensor:
    c = _Convolution(op, input.shape, filter.shape)
    return _convolve(
        input,
        filter.reshape([*c.widths, c.inputs, c.outputs]),
        [c.image, c.kernel, c.image],
        sizes,
        window_strides=c.strides,
        rhs_dilation=c.dilations,
        padding=[slide.edges(size, width) for slide, size, width in c.rows],
        feature_group_count=c.groups,
    )


@lowers("Conv2DBackpropInput Conv3DBackpropInputV2 DepthwiseConv2dNativeBackpropInput")
def _input_gradient(_: Tensor, filter: Tensor, gradient: Tensor, *, sizes: Ints, op: Operation) -> Tensor:
    c = _Convolution(op, sizes, filter.shape)
    space, each = c.kernel[2], c.outputs // c.groups
    if c.groups > 1:
        filter = filter.reshape([*c.widths, c.inputs, c.groups, each]).transpose([*space, -2, -3, -1])
    return _convolve(
        gradient,
        filter.reshape([*c.widths, c.groups * c.inputs, each]).reverse(space),
        [c.image, _swapped(c.kernel), c.image],
        sizes,
        lhs_dilation=c.strides,
        rhs_dilation=c.dilations,
        padding=[_backward_edges(*row) for row in c.rows],
        feature_group_count=c.groups,
    )


@lowers("Conv2DBackpropFilter Conv3DBackpropFilterV2 DepthwiseConv2dNativeBackpropFilter")
def _filter_gradient(input: Tensor, _: Tensor, gradient: Tensor, *, sizes: Ints, op: Operation) -> Tensor:
    """The gradient is the window, and the sum goes over the batch."""
    c, edges = _Convolution(op, input.shape, sizes), []
    for slide, size, width in c.rows:
        low, places = slide.edges(size, width)[0], slide.places(size, width) or 0
        edges.append((low, (places - 1) * slide.stride + slide.reach(width) - size - low))
    return _convolve(
        input,
        gradient,
        [_swapped(c.image), c.image, c.kernel],
        [*c.widths, c.inputs, c.outputs],
        window_strides=c.dilations,
        rhs_dilation=c.strides,
        padding=edges,
        batch_group_count=c.groups,
    ).reshape(sizes)


def _pooling(op: Operation, shape: Ints) -> tuple[Ints, Ints, list[tuple[int, int]]]:
    """The widths, the strides and the padding."""
    return op["ksize"], op["strides"], list(map(Slide.edges, window_of(op).slides, shape, op["ksize"]))


lowers("MaxPool MaxPool3D")(lambda input, *, op: input.reduce_windows(hlo.MAXIMUM, *_pooling(op, input.shape)))


@lowers("MaxPoolGrad MaxPool3DGrad")
def _max_pool_gradient(input: Tensor, output: Tensor, gradient: Tensor, *, op: Operation) -> Tensor:
    widths, strides, edges = _pooling(op, input.shape)
    regions = [region(input.b, [TensorType((), input.element)] * 2, lambda x, y: [x >= y]), input.combiner(hlo.ADD)]
    window: dict[str, Any] = {"window_dimensions": widths, "window_strides": strides, "padding": edges}
    return input.make(hlo.SELECT_AND_SCATTER, input, gradient, input.full(0, ()), regions=regions, **window)


def _shared_out(x: Tensor, op: Operation, shape: Ints) -> Tensor:
    """`x`, divided by how many elements of the input each window holds."""
    widths, strides, edges = _pooling(op, shape)
    if not any(map(any, edges)):
        return x / math.prod(widths)
    ones = x.full(1, [size if any(pair) else width for size, width, pair in zip(shape, widths, edges, strict=True)])
    return x / ones.reduce_windows(hlo.ADD, widths, strides, edges)


@lowers("AvgPool AvgPool3D", widens=True)
def _avg_pool(input: Tensor, *, op: Operation) -> Tensor:
    return _shared_out(input.reduce_windows(hlo.ADD, *_pooling(op, input.shape)), op, input.shape)


@lowers("AvgPoolGrad AvgPool3DGrad", widens=True)
def _avg_pool_gradient(
    _: Tensor, gradient: Tensor, *, ksize: Ints, strides: Ints, sizes: Ints, op: Operation
) -> Tensor:
    if not gradient.size:
        return gradient.full(0, sizes)
    edges = list(map(_backward_edges, window_of(op).slides, sizes, ksize))
    spread = _shared_out(gradient, op, sizes).pad(edges, 0, [stride - 1 for stride in strides])
    return spread.reduce_windows(hlo.ADD, ksize, [1] * len(sizes), [(0, 0)] * len(sizes))


@lowers("ExtractImagePatches")
def _patches(images: Tensor, *, sizes: Ints, op: Operation) -> Tensor:
    """A slice for each column of a window, and then one of those for each row."""
    slides, widths = patch_slides(op), op["ksizes"]
    found = images.pad(list(map(Slide.edges, slides, images.shape, widths)))
    for axis in (2, 1):
        spans, (stride, rate, _), parts = list(map(range, found.shape)), slides[axis], []
        for start in range(0, widths[axis] * rate, rate):
            spans[axis] = range(start, start + sizes[axis] * stride, stride)
            parts.append(found.slice(spans))
        found = concatenate(parts, 3)
    return found
