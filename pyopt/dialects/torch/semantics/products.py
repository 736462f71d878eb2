"""Products of matrices, attention, determinants and Fourier transforms."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from pyopt.dialects.torch.semantics.activations import native_dropout, safe_softmax
from pyopt.dialects.torch.semantics.common import (
    Ints,
    as_float,
    axis_of,
    broadcast_shape,
    common_dtype,
    computes,
    computing,
    like,
    on_elements,
    state,
    total,
)
from pyopt.dialects.torch.semantics.layout import below_diagonal, pad, unfold
from pyopt.ir.types import F32, I32
from pyopt.running.arrays import Array, element_of, unspecified
from pyopt.running.errors import Unsupported, undefined_if
from pyopt.running.meanings import Function, Portable
from pyopt.running.noise import noisy_sum
from pyopt.running.products import PRODUCTS_PER_STEP, matrix_product
from pyopt.running.state import reserve, spend

_FORWARD_NORMS: tuple[Any, ...] = ("backward", "ortho", "forward")
"""By PyTorch's number for what a transform is divided by: nothing, the root of its length, or the length."""


@computes("matmul mm bmm mv dot")
def _matmul(a: Array, b: Array) -> Array:
    left, right = a[None] if a.ndim == 1 else a, b[:, None] if b.ndim == 1 else b
    fits = min(a.ndim, b.ndim) > 0 and left.shape[-1] == right.shape[-2]
    undefined_if(not fits, f"it cannot multiply the shapes {list(a.shape)} and {list(b.shape)}")
    batch = broadcast_shape(*[np.broadcast_to(0, x.shape[:-2]) for x in (left, right)])
    found = matrix_product(np.broadcast_to(left, (*batch, *left.shape[-2:])), right, element_of(a.dtype))
    return like(found, a).reshape((*batch, *a.shape[-2:-1], *(b.shape[-1:] if b.ndim > 1 else ())))


def _added(x: Array, product: Array, beta: Any, alpha: Any) -> Array:
    """With a `beta` of 0, not even a NaN of `x` counts."""
    return like(product * like(alpha, x) + (x * like(beta, x) if beta else 0), product)


@computes("linear")
def _linear(x: Array, weight: Array, bias: Array | None) -> Any:
    return _matmul(x, weight.T) if bias is None else _matmul(x, weight.T) + bias


@computes("einsum")
def _einsum(equation: str, tensors: Sequence[Array], path: Ints | None = None) -> Any:
    inputs, arrow, output = equation.replace(" ", "").partition("->")
    sizes: dict[str | int, int] = {}
    for letters, x in zip(inputs.split(","), tensors, strict=True):
        before, _, after = letters.partition("...")
        labels: list[str | int] = [*before, *range(len(before + after) - x.ndim, 0), *after]
        sizes |= {label: size for label, size in zip(labels, x.shape, strict=True) if sizes.get(label, 1) == 1}
    if arrow and "..." in inputs and "..." not in output:  # NumPy does not add up what the dots stand for.
        whole = _einsum(f"{inputs}->...{output}", tensors)
        return total(whole, range(whole.ndim - len(output)))
    kept = [
        label for label in sizes if isinstance(label, int) or (label in output if arrow else inputs.count(label) == 1)
    ]
    count = math.prod(reserve([sizes[label] for label in kept]))
    spend(math.prod(sizes.values()) // PRODUCTS_PER_STEP if len(tensors) < 3 else 0)
    contract = partial(np.einsum, inputs + arrow + output, optimize=True)
    found = np.asarray(contract(*tensors))
    terms = math.prod(sizes.values()) // max(count, 1)
    return noisy_sum(found, terms, lambda: contract(*map(abs, tensors)), element_of(found.dtype))


@computes("scaled_dot_product_attention")
def _attention(query: Array, key: Array, value: Array, mask: Array | None, *settings: Any) -> Any:
    dropout, is_causal, scale, is_grouped = settings
    if is_grouped:
        key, value = (x.repeat(query.shape[-3] // x.shape[-3], -3) for x in (key, value))
    scores = _matmul(query, key.swapaxes(-1, -2)) * (1 / math.sqrt(query.shape[-1]) if scale is None else scale)
    if is_causal:
        scores = np.where(below_diagonal(scores), scores, -np.inf)
    if mask is not None:
        scores = np.where(mask, scores, -np.inf) if mask.dtype.kind == "b" else scores + mask
    return _matmul(native_dropout(safe_softmax(scores, -1), dropout, True)[0], value)


@computes("_trilinear")
def _trilinear(a: Array, b: Array, c: Array, *settings: Any) -> Any:
    *expansions, summed, _ = settings
    rank = a.ndim + len(expansions[0])
    axes = [{axis_of(dim, rank) for dim in dims} for dims in (*expansions, summed)]
    *terms, output = ("".join([chr(ord("a") + n) for n in range(rank) if n not in absent]) for absent in axes)
    return _einsum(f"{','.join(terms)}->{output}", [a, b, c])


def _transform(transform: Function, x: Array, length: int | None, dim: int, norm: str | None) -> Any:
    reserve([length or 1, x.size // max(x.shape[axis_of(dim, x.ndim)], 1)])
    return transform(as_float(x), length, dim, norm)


def _real_to_complex(x: Array, dims: Ints, normalization: int, onesided: bool) -> Any:
    return (np.fft.rfftn if onesided else np.fft.fftn)(x, axes=dims, norm=_FORWARD_NORMS[normalization])


def _complex_to_real(x: Array, dims: Ints, normalization: int, last: int) -> Any:
    sizes = reserve([*[x.shape[dim] for dim in dims[:-1]], last])
    return np.fft.irfftn(x, sizes, dims, _FORWARD_NORMS[2 - normalization])


def _complex_to_complex(x: Array, dims: Ints, normalization: int, forward: bool) -> Any:
    norm = _FORWARD_NORMS[normalization if forward else 2 - normalization]
    return (np.fft.fftn if forward else np.fft.ifftn)(x, axes=dims, norm=norm)


@computes("stft.center")
def _short_transforms(
    x: Array, size: int, hop: int | None, length: int | None, window: Array | None, *settings: Any
) -> Any:
    centers, mode, is_normalized, onesided, as_complex, aligns = settings
    if aligns:
        raise Unsupported("pyopt does not align frames to their window")
    window = np.ones(reserve([length or size]), x.real.dtype) if window is None else window
    window = pad(window, [(size - len(window)) // 2, (size - len(window) + 1) // 2], "constant")
    frames = unfold(pad(x, [size // 2] * 2, mode) if centers else x, -1, size, hop or size // 4)
    reserve(frames.shape)
    frames = frames * window
    is_half = frames.dtype.kind == "f" if onesided is None else onesided
    found = (np.fft.rfft if is_half else np.fft.fft)(frames, norm=_FORWARD_NORMS[is_normalized]).swapaxes(-1, -2)
    return (
        found
        if as_complex or (as_complex is None and frames.dtype.kind == "c")
        else np.stack([found.real, found.imag], -1)
    )


def _qr(x: Array, mode: Any) -> tuple[Any, ...]:
    undefined_if(mode not in ("reduced", "complete", "r"), f"it has no mode '{mode}'")
    return (np.zeros(0, x.dtype), np.linalg.qr(x, "r")) if mode == "r" else tuple(np.linalg.qr(x, mode))


computing(
    {
        "stft": lambda *operands: _short_transforms(*operands[:5], False, "constant", *operands[5:]),
        "addmm baddbmm addmv": lambda x, a, b, beta, alpha: _added(x, _matmul(a, b), beta, alpha),
        "addbmm": lambda x, a, b, beta, alpha: _added(x, total(_matmul(a, b), [0]), beta, alpha),
        "_int_mm": lambda a, b: _matmul(a.astype(np.int32), b.astype(np.int32)),
        "bilinear": lambda a, b, w, bias: _einsum("...i,oij,...j->...o", [a, w, b]) + (0 if bias is None else bias),
        "linalg_cross": lambda a, b, dim: np.cross(a, b, axis=dim),
        "linalg_det": np.linalg.det,
        "_linalg_det": lambda x: (np.linalg.det(x), unspecified(x.shape, F32), unspecified(x.shape[:-1], I32)),
        "linalg_qr": _qr,
        "linalg_slogdet": lambda x: tuple(np.linalg.slogdet(x)),
        "fft_fft": partial(_transform, np.fft.fft),
        "fft_ifft": partial(_transform, np.fft.ifft),
        "fft_rfft": partial(_transform, np.fft.rfft),
        "fft_irfft": partial(_transform, np.fft.irfft),
        "_fft_r2c": _real_to_complex,
        "_fft_c2r": _complex_to_real,
        "_fft_c2c": _complex_to_complex,
    }
)
state({"outer": lambda a, b: on_elements(np.multiply, [a[:, None], b], common_dtype(a, b))}, Portable.FINITE)
