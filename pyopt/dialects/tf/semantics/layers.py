"""Pools, biases, batch norms, softmax and cross entropy, and their gradients."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np

from pyopt.dialects.tf.inference.layers import scratch_shapes
from pyopt.dialects.tf.semantics.common import check_indices, computes, ints, moves, result_element
from pyopt.dialects.tf.semantics.layout import cropped, padded
from pyopt.dialects.tf.semantics.products import Sweep
from pyopt.dialects.tf.semantics.reductions import summed
from pyopt.dialects.tf.windows import channel_of, patch_slides, window_of
from pyopt.ir.operations import Operation
from pyopt.running.arrays import Array, limits_of
from pyopt.running.meanings import Portable


def _sweep(op: Operation, shape: Sequence[int]) -> Sweep:
    return Sweep(window_of(op).slides, shape, op["ksize"])


def _pooled(combine: Any, sweep: Sweep, array: Array, padding: Any) -> Any:
    return reduce(combine, (view for _, view in sweep.views(padded(array, sweep.edges, padding))))


@computes("MaxPool MaxPool3D", Portable.FINITE)
def _max_pool(input: Array, *, op: Operation) -> Any:
    return _pooled(np.maximum, _sweep(op, input.shape), input, limits_of(input)[0])


@computes("MaxPoolGrad MaxPool3DGrad")
def _max_pool_gradient(input: Array, output: Array, gradient: Array, *, op: Operation) -> Array:
    sweep, largest, is_open = _sweep(op, input.shape), _max_pool(input, op=op), np.ones(gradient.shape, bool)
    arrays = [padded(array, sweep.edges) for array in (input, np.ones(input.shape, bool), np.zeros_like(input))]
    for (_, seen), (_, inside), (_, given) in zip(*map(sweep.views, arrays), strict=True):
        wins = is_open & inside & (seen == largest)
        given += np.where(wins, gradient, 0)
        is_open &= ~wins
    return cropped(arrays[2], sweep.edges)


@computes("AvgPool AvgPool3D")
def _avg_pool(input: Array, *, op: Operation) -> Any:
    sweep = _sweep(op, input.shape)
    return _pooled(np.add, sweep, input, 0) / _pooled(np.add, sweep, np.ones_like(input), 0)


@moves("ExtractImagePatches")
def _patches(images: Array, *, op: Operation) -> Array:
    sweep = Sweep(patch_slides(op), images.shape, op["ksizes"])
    return np.concatenate([view for _, view in sweep.views(padded(images, sweep.edges))], -1)


@computes("AvgPoolGrad AvgPool3DGrad")
def _avg_pool_gradient(shape: Array, gradient: Array, *, op: Operation) -> Array:
    sweep, zeros = _sweep(op, ints(shape)), np.zeros(ints(shape), gradient.dtype)
    shares, whole = gradient / _pooled(np.add, sweep, zeros + 1, 0), padded(zeros, sweep.edges)
    for _, view in sweep.views(whole):
        view += shares
    return cropped(whole, sweep.edges)


class _Channels:
    """Goes between a tensor and vectors with a number for each of its channels."""

    def __init__(self, op: Operation, x: Array) -> None:
        channel = channel_of(op, x.ndim)
        self.element = result_element(op)
        self.others = tuple([axis for axis in range(x.ndim) if axis != channel])
        self.count = x.size // max(x.shape[channel], 1)

    def spread(self, vector: Array) -> Array:
        return np.expand_dims(vector, self.others)

    def sums(self, x: Array) -> Any:
        return summed(x, self.others, self.element)


computes("BiasAdd", Portable.ALWAYS)(lambda value, bias, *, op: value + _Channels(op, value).spread(bias))
computes("BiasAddGrad")(lambda gradient, *, op: _Channels(op, gradient).sums(gradient))


@computes("FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3")
def _batch_norm(x: Array, scale: Array, offset: Array, mean: Array, variance: Array, *, op: Operation) -> list[Any]:
    """The variance that is kept is corrected for the sample's size. That which normalizes is not."""
    channels, kept = _Channels(op, x), [mean, variance]
    if op["is_training"]:
        mean = channels.sums(x) / channels.count
        variance = channels.sums((x - channels.spread(mean)) ** 2) / channels.count
        news, factor = [mean, variance * (channels.count / max(channels.count - 1, 1))], op["exponential_avg_factor"]
        kept = news if factor == 1 else [(1 - factor) * old + factor * new for old, new in zip(kept, news, strict=True)]
    y = (x - channels.spread(mean)) * channels.spread(scale / np.sqrt(variance + op["epsilon"])) + channels.spread(
        offset
    )
    return [y, *kept, mean, variance, *map(np.zeros, scratch_shapes(op, 5, ()))]


@computes("FusedBatchNormGrad FusedBatchNormGradV2 FusedBatchNormGradV3")
def _batch_norm_gradient(
    gradient: Array, x: Array, scale: Array, mean: Array, variance: Array, *_: Array, op: Operation
) -> list[Any]:
    channels, inverse = _Channels(op, x), 1 / np.sqrt(variance + op["epsilon"])
    normal = (x - channels.spread(mean)) * channels.spread(inverse)
    to_scale, to_offset = channels.sums(gradient * normal), channels.sums(gradient)
    if op["is_training"]:
        gradient = gradient - (channels.spread(to_offset) + normal * channels.spread(to_scale)) / channels.count
    return [
        gradient * channels.spread(scale * inverse),
        to_scale,
        to_offset,
        *map(np.zeros, scratch_shapes(op, 3, (0,))),
    ]


@computes("LogSoftmax")
def _log_softmax(logits: Array) -> Any:
    shifted = logits.astype(np.float64) - logits.max(-1, keepdims=True, initial=-np.inf)
    return shifted - np.log(np.exp(shifted).sum(-1, keepdims=True))


computes("Softmax")(lambda logits: np.exp(_log_softmax(logits)))


@computes("SoftmaxCrossEntropyWithLogits")
def _cross_entropy(features: Array, labels: Array) -> list[Any]:
    logs = _log_softmax(np.broadcast_arrays(features, labels)[0])
    return [-(labels * logs).sum(1), np.exp(logs) - labels]


@computes("SparseSoftmaxCrossEntropyWithLogits")
def _sparse_cross_entropy(features: Array, labels: Array) -> list[Any]:
    check_indices(labels, features.shape[1])
    logs, is_label = _log_softmax(features), labels[:, None] == np.arange(features.shape[1])
    return [-logs[is_label], np.exp(logs) - is_label]
