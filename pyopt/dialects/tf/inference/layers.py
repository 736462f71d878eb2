"""The shapes of convolutions, pools, norms, losses, images and random numbers."""

from __future__ import annotations

from typing import Any

from pyopt.definitions.binding import require
from pyopt.dialects.shared.sizes import replaced
from pyopt.dialects.tf.inference.common import shape_rule
from pyopt.dialects.tf.records import setting, word
from pyopt.dialects.tf.sizes import (
    Dims,
    Known,
    broadcast,
    count,
    divided,
    need_rank,
    of_rank,
    only,
    same_shape,
    same_size,
    sizes_in,
)
from pyopt.dialects.tf.windows import Slide, channel_of, is_depthwise, patch_slides, window_of
from pyopt.ir.operations import Operation
from pyopt.ir.types import Shape


@shape_rule("Conv2D Conv3D DepthwiseConv2dNative")
def _convolution(input: Dims, filter: Dims, *, op: Operation) -> Shape:
    slides, channel, space = window_of(op)
    sizes, (*widths, inputs, outputs) = list(of_rank(input, len(slides))), of_rank(filter, len(slides))
    require(0 not in (*widths, inputs, sizes[channel]), "has an empty filter, or no channels")
    if is_depthwise(op):
        outputs = count([same_size(sizes[channel], inputs), outputs])
    else:
        divided(outputs, divided(sizes[channel], inputs))
    for axis, width in zip(space, widths, strict=True):
        sizes[axis] = slides[axis].places(sizes[axis], width)
    return replaced(sizes, channel, outputs)


@shape_rule("Conv2DBackpropInput Conv3DBackpropInputV2 DepthwiseConv2dNativeBackpropInput")
def _input_gradient(
    input_sizes: Dims, filter: Dims, gradient: Dims, *, input_sizes_value: Known, op: Operation
) -> Dims:
    """Two sizes are only the height and the width."""
    slides, channel, _ = window_of(op)
    sizes, batch = sizes_in(input_sizes, input_sizes_value), of_rank(gradient, len(slides))[0]
    if sizes is not None and len(sizes) == 2:
        sizes = (batch, *sizes[: channel - 1], of_rank(filter, 4)[2], *sizes[channel - 1 :])
    sizes = of_rank(sizes, len(slides))
    same_shape(_convolution(sizes, filter, op=op), gradient)
    return same_size(sizes[0], batch), *sizes[1:]


@shape_rule("Conv2DBackpropFilter Conv3DBackpropFilterV2 DepthwiseConv2dNativeBackpropFilter")
def _filter_gradient(input: Dims, vector: Dims, gradient: Dims, *, filter_sizes_value: Known, op: Operation) -> Dims:
    sizes = sizes_in(vector, filter_sizes_value)
    same_shape(output := _convolution(input, sizes, op=op), gradient)
    return of_rank(sizes, len(output))


@shape_rule("AvgPool AvgPool3D MaxPool MaxPool3D")
def _pool(input: Dims, *, op: Operation) -> Shape:
    slides = window_of(op).slides
    rows = zip(slides, of_rank(input, len(slides)), op["ksize"], strict=True)
    return tuple([slide.places(size, width) for slide, size, width in rows])


@shape_rule("MaxPoolGrad MaxPool3DGrad")
def _max_pool_gradient(input: Dims, output: Dims, gradient: Dims, *, op: Operation) -> Dims:
    same_shape(pooled := _pool(input, op=op), output, gradient)
    return of_rank(input, len(pooled))


@shape_rule("ExtractImagePatches")
def _patches(images: Dims, *, op: Operation) -> Shape:
    *places, channels = map(Slide.places, patch_slides(op), of_rank(images, 4), op["ksizes"])
    return (*places, count([*op["ksizes"], channels]))


@shape_rule("AvgPoolGrad AvgPool3DGrad")
def _avg_pool_gradient(vector: Dims, gradient: Dims, *, orig_input_shape_value: Known, op: Operation) -> Dims:
    return _max_pool_gradient(sizes_in(vector, orig_input_shape_value), None, gradient, op=op)


def _per_channel(op: Operation, x: Dims, *vectors: Dims) -> list[Dims]:
    """The shape of `x`, and that of the vectors with a number for each of its channels."""
    vector = of_rank(same_shape(*vectors), 1)
    if x is None:
        return [None, vector]
    need_rank(x, 2)
    channel = channel_of(op, len(x))
    return [replaced(x, channel, size := same_size(x[channel], *vector)), (size,)]


shape_rule("BiasAdd")(lambda value, bias, *, op: _per_channel(op, value, bias)[0])
shape_rule("BiasAddGrad")(lambda gradient, *, op: _per_channel(op, gradient)[1])


def scratch_shapes(op: Operation, start: int, usual: tuple[int, ...]) -> list[tuple[int, ...]]:
    """Those of the results from `start` on, in which a kernel keeps what it likes. They hold zeros of any shape."""
    shapes: list[Any] = [getattr(type_, "shape", None) for type_ in op.result_types[start:]]
    return [usual if shape is None else tuple([size or 0 for size in shape]) for shape in shapes]


@shape_rule("FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3")
def _batch_norm(x: Dims, scale: Dims, offset: Dims, *moments: Dims, op: Operation) -> list[Dims]:
    are_read = not op["is_training"] or op["exponential_avg_factor"] != 1
    y, vector = _per_channel(op, of_rank(x, len(op["data_format"])), scale, offset, *moments * are_read)
    return [y, *[vector] * 4, *scratch_shapes(op, 5, ())]


@shape_rule("FusedBatchNormGrad FusedBatchNormGradV2 FusedBatchNormGradV3")
def _batch_norm_gradient(gradient: Dims, x: Dims, *vectors: Dims, op: Operation) -> list[Dims]:
    x, vector = _per_channel(op, of_rank(same_shape(gradient, x), len(op["data_format"])), *vectors[:3])
    return [x, vector, vector, *scratch_shapes(op, 3, (0,))]


@shape_rule("LogSoftmax Softmax")
def _softmax(logits: Dims) -> Dims:
    need_rank((1,) if logits is None else logits, 1)
    return logits


@shape_rule("SoftmaxCrossEntropyWithLogits")
def _cross_entropy(features: Dims, labels: Dims) -> list[Dims]:
    shape = of_rank(broadcast(*[(None, None) if each is None else each for each in (features, labels)]), 2)
    return [shape[:1], shape]


@shape_rule("SparseSoftmaxCrossEntropyWithLogits")
def _sparse_cross_entropy(features: Dims, labels: Dims) -> list[Dims]:
    rows, classes = of_rank(features, 2)
    rows = same_size(rows, *of_rank(labels, 1))
    return [(rows,), (rows, classes)]


def _resized(op: Operation, images: Dims, size: Dims, known: Known) -> Dims:
    same_shape(size, (2,))
    batch, *old, channels = of_rank(images, 4)
    new = of_rank(sizes_in((2,), known), 2)
    require(0 not in (*old, *new), "needs a positive height and width")
    require(not (setting(op, "align_corners") and setting(op, "half_pixel_centers")), "aligns both corners and centers")
    return batch, *new, channels


@shape_rule("ResizeBicubic ResizeBilinear ResizeNearestNeighbor ResizeNearestNeighborGrad ScaleAndTranslate")
def _resize(images: Dims, size: Dims, *transform: Dims, size_value: Known, op: Operation) -> Dims:
    same_shape((2,), *transform)
    return _resized(op, images, size, size_value)


@shape_rule("ResizeBicubicGrad ResizeBilinearGrad ScaleAndTranslateGrad")
def _resize_gradient(gradient: Dims, original: Dims, *transform: Dims, op: Operation) -> Dims:
    return same_shape(original, _resize(gradient, None, *transform, size_value=of_rank(original, 4)[1:3], op=op))


@shape_rule("ImageProjectiveTransformV3")
def _warp(images: Dims, transforms: Dims, size: Dims, fill: Dims, *, output_shape_value: Known, op: Operation) -> Dims:
    word(op, "interpolation", "NEAREST", "BILINEAR")
    word(op, "fill_mode", "CONSTANT", "NEAREST", "REFLECT", "WRAP")
    rows, columns = of_rank(transforms, 2)
    same_size(None if rows == 1 else rows, of_rank(images, 4)[0])
    same_size(columns, 8)
    of_rank(fill, 0)
    return _resized(op, images, size, output_shape_value)


@shape_rule("HSVToRGB RGBToHSV")
def _colours(images: Dims) -> Dims:
    return None if images is None else (*images[:-1], same_size(*of_rank(images[-1:], 1), 3))


shape_rule("StatelessRandomGetAlg")(lambda: ())


@shape_rule("StatelessRandomGetKeyCounter")
def _key_and_counter(seed: Dims) -> list[Dims]:
    same_shape(seed, (2,))
    return [(1,), (2,)]


@shape_rule("StatelessRandomNormal StatelessRandomUniform")
def _seeded(shape: Dims, seed: Dims, *, shape_value: Known) -> Dims:
    same_shape(seed, (2,))
    return sizes_in(shape, shape_value)


@shape_rule(
    "StatelessRandomNormalV2 StatelessRandomUniformFullIntV2 StatelessRandomUniformIntV2 StatelessRandomUniformV2 "
    "StatelessTruncatedNormalV2"
)
def _random(shape: Dims, key: Dims, counter: Dims, *scalars: Dims, shape_value: Known) -> Dims:
    same_shape(key, (1,))
    of_rank(counter, 1)
    same_shape((), *scalars)
    return sizes_in(shape, shape_value)


shape_rule("RandomUniform RandomUniformInt RandomStandardNormal")(
    lambda shape, *limits, shape_value: sizes_in(shape, shape_value)
)
shape_rule("Multinomial")(lambda logits, _, *, num_samples_value: (of_rank(logits, 2)[0], only(num_samples_value)))
