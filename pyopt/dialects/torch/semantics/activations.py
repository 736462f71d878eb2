"""Activation functions, softmax and dropout."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from pyopt.dialects.torch.dtypes import NUMBERS
from pyopt.dialects.torch.semantics.common import KERNELS, along, axis_of, computes, computing, pointwise, state, total
from pyopt.dialects.torch.semantics.creation import generator
from pyopt.ir.types import F32
from pyopt.running.arrays import Array
from pyopt.running.errors import undefined_if
from pyopt.running.meanings import Function, Portable
from pyopt.running.special_functions import erfc, logistic

_SELU = 1.6732632423543772, 1.0507009873554805


def _gelu(x: Array, approximate: str) -> Any:
    undefined_if(approximate not in ("none", "tanh"), f"it has the unknown approximation '{approximate}'")
    x = x.astype(np.float64)
    if approximate == "tanh":
        return x / 2 * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3)))
    return x / 2 * erfc(x / -math.sqrt(2))


def _elu(x: Array, alpha: float, scale: float = 1, input_scale: float = 1) -> Any:
    return scale * np.where(x > 0, x, alpha * np.expm1(x * input_scale))


def log_sigmoid(x: Array) -> Any:
    return np.minimum(x, 0) - np.log1p(np.exp(-abs(x)))


def _leaky(x: Array, slope: Any) -> Any:
    return np.where(x > 0, x, x * slope)


pointwise(
    {
        "relu": lambda x: np.maximum(x, 0),
        "relu6": lambda x: np.clip(x, 0, 6),
        "hardtanh": lambda x, low, high: np.minimum(np.maximum(x, low), high),
        "threshold": lambda x, threshold, value: np.where(x <= threshold, value, x),
        "leaky_relu": _leaky,
        "elu": _elu,
        "celu": lambda x, alpha: _elu(x, alpha, 1, 1 / alpha),
        "selu": lambda x: _elu(x, *_SELU),
        "gelu": _gelu,
        "silu": lambda x: x * logistic(x),
        "mish": lambda x: x * np.tanh(np.logaddexp(x, 0)),
        "softplus": lambda x, beta, limit: np.where(x * beta > limit, x, np.log1p(np.exp(x * beta)) / beta),
        "log_sigmoid": log_sigmoid,
        "hardsigmoid": lambda x: np.clip(x + 3, 0, 6) / 6,
        "hardswish": lambda x: x * np.clip(x + 3, 0, 6) / 6,
        "hardshrink": lambda x, limit: np.where(abs(x) <= limit, 0, x),
        "softshrink": lambda x, limit: np.where(abs(x) <= limit, 0, x - np.sign(x) * limit),
    },
    1,
)


@computes("prelu")
def _prelu(x: Array, weight: Array) -> Any:
    return _leaky(x, weight.reshape([-1, *[1] * (x.ndim - 2)] if weight.size > 1 else []))


@computes("glu")
def _glu(x: Array, dim: int) -> Any:
    values, gates = np.split(x, 2, axis_of(dim, x.ndim))
    return values * logistic(gates)


@computes("softmax.int")
@along
def softmax(x: Array, axis: int, dtype: int | None = None) -> Any:
    powers = np.exp(x - x.max(axis, keepdims=True, initial=-np.inf))
    return powers / total(powers, [axis], True)


@computes("log_softmax.int")
@along
def log_softmax(x: Array, axis: int, dtype: int | None = None) -> Any:
    shifted = x - x.max(axis, keepdims=True, initial=-np.inf)
    return shifted - np.log(total(np.exp(shifted), [axis], True))


@computes("_safe_softmax")
@along
def safe_softmax(x: Array, axis: int, dtype: int | None = None) -> Any:
    """A row that is masked altogether gives zeros."""
    return np.where((x == -np.inf).all(axis, keepdims=True), 0, softmax(x, axis))


def _widening(name: str) -> Function:
    """With `half_to_float`, the result has 32 bits."""
    kernel = KERNELS[f"aten.{name}"].function
    return lambda x, dim, half_to_float: kernel(x, dim, NUMBERS[F32] if half_to_float else None)


state({"_softmax": _widening("softmax.int"), "_log_softmax": _widening("log_softmax.int")}, Portable.NEVER)


@computes("native_dropout")
def native_dropout(x: Array, p: float, train: bool | None) -> tuple[Any, Any]:
    if train is False or p == 0:
        return x, np.ones(x.shape, bool)
    kept = generator().random(x.shape) >= p
    return x * kept * (1 / (1 - p) if p < 1 else 0), kept


@computes("rrelu")
def _rrelu(x: Array, lower: float, upper: float, training: bool, source: Any) -> Any:
    return _leaky(x, generator().uniform(lower, upper, x.shape) if training else (lower + upper) / 2)


@computes("rrelu_with_noise_functional")
def _rrelu_and_slopes(x: Array, noise: Array, lower: float, upper: float, training: bool, source: Any) -> Any:
    if not training:
        return _rrelu(x, lower, upper, training, source), noise
    slopes = np.where(x <= 0, generator().uniform(lower, upper, x.shape), 1).astype(x.dtype)
    return x * slopes, slopes


computing({"dropout": lambda x, p, train: native_dropout(x, p, train)[0]})
computing({"log_sigmoid_forward": lambda x: (log_sigmoid(x), np.exp(-abs(x)))})
