"""Quantization on plain integer tensors, and its imitation in floats. Both round halves to even."""

from __future__ import annotations

from typing import Any

import numpy as np

from pyopt.dialects.torch.dtypes import dtype_named
from pyopt.dialects.torch.semantics.common import axis_of, like, state
from pyopt.ir.types import F32
from pyopt.running.arrays import Array, convert, widened
from pyopt.running.meanings import Function, Portable


def _levels(x: Array, scale: Any, zero: Any) -> Any:
    """PyTorch multiplies by the reciprocal, which decides some ties."""
    return np.rint(widened(x) * (1 / scale)) + zero


def _quantize(x: Array, scale: Any, zero: Any, low: int, high: int, dtype: int) -> Array:
    return convert(np.clip(_levels(x, scale, zero), low, high), dtype_named(dtype))


def _quantize_shifted(x: Array, scale: Any, zero: Any, *settings: int) -> Array:
    """The zero point is added before the rounding, which decides ties otherwise."""
    return _quantize(widened(x) * (1 / scale) + zero.astype(np.float32), 1, 0, *settings)


def _dequantize(x: Array, scale: Any, zero: Any, low: int, high: int, dtype: int, result: int | None = None) -> Array:
    return convert((x.astype(np.float32) - (0 if zero is None else zero)) * scale, dtype_named(result, F32))


def _imitate(x: Array, scale: Any, zero: Any, low: int, high: int) -> tuple[Array, Any]:
    """With where it is within the range."""
    levels = _levels(x, np.asarray(scale, np.float32), zero)
    return like((np.clip(levels, low, high) - zero) * scale, x), (low <= levels) & (levels <= high)


def _per_channel(function: Function) -> Function:
    def run(x: Array, scales: Array, zeros: Array | None, dim: int, *settings: Any) -> Any:
        shape = (-1, *[1] * (x.ndim - 1 - axis_of(dim, x.ndim)))
        return function(x, scales.reshape(shape), None if zeros is None else zeros.reshape(shape), *settings)

    return run


def _per_group(function: Function) -> Function:
    def run(
        x: Array, scales: Array, zeros: Array | None, low: int, high: int, dtype: int, size: int, *rest: int
    ) -> Any:
        groups = x.reshape(-1, min(size, x.shape[-1]))
        return _per_channel(function)(groups, scales, zeros, 0, low, high, dtype, *rest).reshape(x.shape)

    return run


def _imitate_if(x: Array, scale: Array, zero: Array, is_on: Array, low: int, high: int) -> tuple[Array, Any]:
    return _imitate(x, scale.item(), zero.item(), low, high) if is_on.item() else (x, np.ones(x.shape, bool))


state(
    {
        "quantized_decomposed::quantize_per_channel_group": _per_group(_quantize_shifted),
        "quantized_decomposed::dequantize_per_channel_group": _per_group(_dequantize),
        "_fake_quantize_per_tensor_affine_cachemask_tensor_qparams": _imitate_if,
        "quantized_decomposed::quantize_per_tensor": _quantize,
        "quantized_decomposed::quantize_per_channel": _per_channel(_quantize),
        "quantized_decomposed::dequantize_per_tensor": _dequantize,
        "quantized_decomposed::dequantize_per_channel": _per_channel(_dequantize),
        "fake_quantize_per_tensor_affine_cachemask": _imitate,
        "fake_quantize_per_channel_affine_cachemask": _per_channel(_imitate),
        "fake_quantize_per_tensor_affine": lambda *operands: _imitate(*operands)[0],
        "fake_quantize_per_tensor_affine.tensor_qparams": lambda *operands: _imitate(*operands)[0],
        "fake_quantize_per_channel_affine": _per_channel(lambda *operands: _imitate(*operands)[0]),
    },
    Portable.NEVER,
)
