"""Losses and distances. The operand `reduction` is 0 for none, 1 for the mean and 2 for the sum."""

from __future__ import annotations

from typing import Any

import numpy as np

from pyopt.dialects.torch.semantics.activations import log_sigmoid, log_softmax
from pyopt.dialects.torch.semantics.common import as_float, broadcast_shape, computes, computing, like, total
from pyopt.dialects.torch.semantics.indexing import checked
from pyopt.dialects.torch.semantics.reductions import vector_norm
from pyopt.running.arrays import Array


def _reduced(losses: Any, reduction: int, count: Any = None) -> Any:
    losses = np.asarray(losses)
    whole = total(losses, range(losses.ndim))
    return (losses, whole / (losses.size if count is None else count), whole)[reduction]


def class_weights(x: Array, weight: Array | None) -> tuple[int, Array]:
    """The axis of the classes, and their weights laid along it."""
    axis = min(x.ndim - 1, 1)
    return axis, (np.ones(x.shape[axis], x.dtype) if weight is None else weight).reshape(-1, *[1] * (x.ndim - 2))


@computes("nll_loss_forward nll_loss2d_forward")
def _nll(x: Array, target: Array, weight: Array | None, reduction: int, ignored: int) -> tuple[Any, Any]:
    (axis, weights), counts = class_weights(x, weight), target != ignored
    classes = checked(np.where(counts, target, 0), x.shape[axis])
    factors = np.where(counts, weights.reshape(-1)[classes], 0)
    losses = np.where(counts, -np.take_along_axis(x, np.expand_dims(classes, axis), axis).squeeze(axis) * factors, 0)
    whole = factors.sum()
    return _reduced(losses, reduction, whole), like(whole if reduction or x.ndim == 1 else 0, x)


@computes("cross_entropy_loss")
def _cross_entropy(
    x: Array, target: Array, weight: Array | None, reduction: int, ignored: int, smoothing: float
) -> Any:
    axis, weights = class_weights(x, weight)
    logs, spread = log_softmax(x, axis), smoothing / x.shape[axis]
    if target.dtype.kind == "f":
        return _reduced(-total(logs * weights * (target * (1 - smoothing) + spread), [axis]), reduction)
    losses = _nll(logs, target, weight, 0, ignored)[0]
    if smoothing:
        losses = losses * (1 - smoothing) - np.where(target == ignored, 0, total(logs * weights, [axis])) * spread
    return _reduced(losses, reduction, _nll(logs, target, weight, 1, ignored)[1])


@computes("binary_cross_entropy")
def _binary(x: Array, target: Array, weight: Array | None, reduction: int) -> Any:
    losses = (target - 1) * np.maximum(np.log1p(-x), -100) - target * np.maximum(np.log(x), -100)
    return _reduced(losses if weight is None else losses * weight, reduction)


@computes("binary_cross_entropy_with_logits")
def _binary_of_logits(x: Array, target: Array, weight: Array | None, positive: Array | None, reduction: int) -> Any:
    losses = (1 - target) * x - log_sigmoid(x) * (1 if positive is None else (positive - 1) * target + 1)
    return _reduced(losses if weight is None else losses * weight, reduction)


@computes("kl_div")
def _divergence(x: Array, target: Array, reduction: int, log_target: bool) -> Any:
    if log_target:
        return _reduced(np.exp(target) * (target - x), reduction)
    return _reduced(np.where(target == 0, 0, target * np.log(target)) - target * x, reduction)


@computes("poisson_nll_loss")
def _poisson(x: Array, target: Array, is_log: bool, is_full: bool, eps: float, reduction: int) -> Any:
    x, target = as_float(x), as_float(target)
    losses = np.exp(x) - target * x if is_log else x - target * np.log(x + eps)
    stirling = target * np.log(target) - target + np.log(2 * np.pi * target) / 2
    return _reduced(losses + np.where(is_full & (target > 1), stirling, 0), reduction)


@computes("cosine_embedding_loss")
def _cosine(a: Array, b: Array, target: Array, margin: float, reduction: int) -> Any:
    a, b = as_float(a), as_float(b)
    product, first, second = (total(x * y, [target.ndim]) for x, y in ((a, b), (a, a), (b, b)))
    cosines = product / np.sqrt((first + 1e-12) * (second + 1e-12))
    losses = np.where(target == 1, 1 - cosines, np.where(target == -1, np.maximum(cosines - margin, 0), 0))
    return _reduced(losses, reduction)


@computes("_cdist_forward")
def _distances(a: Array, b: Array, p: float, *_: Any) -> Any:
    a, b = a[..., :, None, :], b[..., None, :, :]
    broadcast_shape(a, b)
    return vector_norm(a - b, p, -1)


computing(
    {
        "mse_loss": lambda x, target, reduction: _reduced(np.square(x - target), reduction),
        "l1_loss": lambda x, target, reduction: _reduced(abs(x - target), reduction),
        "_pdist_forward": lambda x, p: _distances(x, x, p)[np.triu_indices(len(x), 1)],
    }
)
