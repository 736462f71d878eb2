"""The ops of a backward pass, but for those of convolutions and pooling. Each first takes the gradient of a result."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from pyopt.dialects.torch.semantics.common import Ints, as_float, axes_of, computes, computing, mean, total
from pyopt.dialects.torch.semantics.indexing import checked
from pyopt.dialects.torch.semantics.losses import class_weights
from pyopt.dialects.torch.semantics.norms import by_channel
from pyopt.running.arrays import Array
from pyopt.running.special_functions import erfc, logistic
from pyopt.running.state import reserve


@computes("gelu_backward")
def _gelu(gradient: Array, x: Array, approximate: str) -> Any:
    if approximate != "tanh":
        return gradient * (erfc(x / -math.sqrt(2)) / 2 + x * np.exp(-x * x / 2) / math.sqrt(2 * math.pi))
    factor = math.sqrt(2 / math.pi)
    tanh = np.tanh(factor * (x + 0.044715 * x**3))
    return gradient * (1 + tanh + x * (1 - tanh * tanh) * factor * (1 + 3 * 0.044715 * x * x)) / 2


@computes("elu_backward")
def _elu(gradient: Array, alpha: float, scale: float, input_scale: float, is_result: bool, x: Array) -> Any:
    below = x + alpha * scale if is_result else alpha * scale * np.exp(x * input_scale)
    return gradient * np.where(x <= 0, below * input_scale, scale)


@computes("embedding_dense_backward")
def _embedding(gradient: Array, indices: Array, count: int, padding: int, by_frequency: bool) -> Any:
    sums, rows = np.zeros(reserve([count, gradient.shape[-1]]), gradient.dtype), checked(indices, count)
    np.add.at(sums, rows[rows != padding], gradient[rows != padding])
    return sums / np.bincount(rows.reshape(-1), minlength=count).clip(1)[:, None] if by_frequency else sums


@computes("nll_loss_backward nll_loss2d_backward")
def _nll(gradient: Array, x: Array, target: Array, weight: Array | None, *settings: Any) -> Any:
    (axis, weights), (reduction, ignored, whole) = class_weights(x, weight), settings
    classes, target = np.arange(x.shape[axis]).reshape(weights.shape), np.expand_dims(target, axis)
    gradient = gradient / whole if reduction == 1 else gradient if reduction else np.expand_dims(gradient, axis)
    return np.where((classes == target) & (target != ignored), -weights * gradient, 0)


def _of_loss(gradient: Array, slopes: Any, reduction: int) -> Any:
    return gradient * slopes / (np.size(slopes) if reduction == 1 else 1)


@computes("binary_cross_entropy_backward")
def _binary(gradient: Array, x: Array, target: Array, weight: Array | None, reduction: int) -> Any:
    return _of_loss(gradient, _weighted((x - target) / np.maximum(x * (1 - x), 1e-12), weight), reduction)


@computes("rrelu_with_noise_backward")
def _rrelu(gradient: Array, x: Array, noise: Array, lower: float, upper: float, training: bool, *_: Any) -> Any:
    return gradient * (noise if training else np.where(x > 0, 1, (lower + upper) / 2))


def _through_statistics(gradient: Any, standardized: Any, scale: Any, axes: Sequence[int]) -> Any:
    """The gradient of the input of a norm, whose mean and deviation over those axes depend on it too."""
    return (gradient - mean(gradient, axes, True) - standardized * mean(gradient * standardized, axes, True)) * scale


def _weighted(gradient: Array, weight: Array | None) -> Any:
    return gradient if weight is None else gradient * weight


@computes("native_layer_norm_backward")
def _layer_norm(gradient: Array, x: Array, shape: Ints, center: Array, scale: Array, weight: Any, *_: Any) -> Any:
    outer, standardized = range(x.ndim - len(shape)), (x - center) * scale
    found = _through_statistics(_weighted(gradient, weight), standardized, scale, range(len(outer), x.ndim))
    return found, total(gradient * standardized, outer), total(gradient, outer)


@computes("native_group_norm_backward")
def _group_norm(gradient: Array, x: Array, center: Array, scale: Array, weight: Array | None, *_: Any) -> Any:
    groups, others = (*center.shape, math.prod(x.shape[1:]) // center.shape[1]), [0, *range(2, x.ndim)]
    standardized = (x.reshape(groups) - center[..., None]) * scale[..., None]
    weighted = _weighted(gradient, *by_channel(x, weight)).reshape(groups)
    found = _through_statistics(weighted, standardized, scale[..., None], [2]).reshape(x.shape)
    return found, total(gradient * standardized.reshape(x.shape), others), total(gradient, others)


@computes("native_batch_norm_backward")
def _batch_norm(gradient: Array, x: Array, weight: Array | None, *settings: Any) -> Any:
    running_mean, running_var, saved_mean, saved_scale, training, eps, _ = settings
    statistics = (saved_mean, saved_scale) if training else (running_mean, 1 / np.sqrt(running_var + eps))
    (center, scale, weight), others = by_channel(x, *statistics, weight), [0, *range(2, x.ndim)]
    standardized, weighted = (x - center) * scale, _weighted(gradient, weight)
    found = _through_statistics(weighted, standardized, scale, others) if training else weighted * scale
    return found, total(gradient * standardized, others), total(gradient, others)


computing(
    {
        "tanh_backward": lambda g, y: g * (1 - y * y),
        "sigmoid_backward": lambda g, y: g * y * (1 - y),
        "log_sigmoid_backward": lambda g, x, buffer: g * logistic(-x),
        "threshold_backward": lambda g, x, threshold: np.where(x <= threshold, 0, g),
        "hardtanh_backward": lambda g, x, low, high: np.where((x <= low) | (x >= high), 0, g),
        "leaky_relu_backward": lambda g, x, slope, is_result: np.where(x > 0, g, g * slope),
        "softplus_backward": lambda g, x, beta, limit: np.where(x * beta > limit, g, g * logistic(x * beta)),
        "native_dropout_backward": lambda g, mask, scale: as_float(g) * mask * scale,
        "_softmax_backward_data": lambda g, y, dim, _: y * (g - total(g * y, axes_of(dim, y.ndim), True)),
        "_log_softmax_backward_data": lambda g, y, dim, _: g - np.exp(y) * total(g, axes_of(dim, y.ndim), True),
        "mse_loss_backward": lambda g, x, target, reduction: _of_loss(g, 2 * (x - target), reduction),
    }
)
