"""Linear algebra, Fourier transforms, batch normalization and random numbers."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from pyopt.dialects import stablehlo as hlo
from pyopt.dialects.stablehlo.semantics.layout import Ints, listed
from pyopt.ir.operations import Operation
from pyopt.ir.types import IntegerType, TensorType
from pyopt.running.arrays import Array, convert, from_bits, widened
from pyopt.running.errors import Undefined, undefined_if
from pyopt.running.state import current, global_value, reserve, spend


def _wide(array: Array) -> Array:
    return array.astype(np.complex128 if array.dtype.kind == "c" else np.float64)


@hlo.CHOLESKY.evaluate
def cholesky(a: Array, lower: bool) -> Any:
    """The other triangle is zero."""
    try:
        return np.linalg.cholesky(_wide(a), upper=not lower)
    except np.linalg.LinAlgError:
        raise Undefined("a matrix is not positive definite") from None


@hlo.TRIANGULAR_SOLVE.evaluate
def triangular_solve(a: Array, b: Array, left_side: bool, lower: bool, unit_diagonal: bool, transpose_a: str) -> Array:
    """Brought into the form `lower @ x = b`, and solved one row at a time."""
    a, x = widened(a).conj() if transpose_a == "ADJOINT" else widened(a), widened(b)
    if (transpose_a != "NO_TRANSPOSE") == left_side:
        a, lower = a.mT, not lower
    x = x if left_side else x.mT
    a, x = (a, x.copy()) if lower else (a[..., ::-1, ::-1], x[..., ::-1, :].copy())
    spend(8 * a.shape[-1] + x.size * a.shape[-1] // 2**14)
    for row in range(a.shape[-1]):
        x[..., row, :] -= (a[..., row : row + 1, :row] @ x[..., :row, :])[..., 0, :]
        if not unit_diagonal:
            x[..., row, :] /= a[..., row, row, None]
    x = x if lower else x[..., ::-1, :]
    return x if left_side else x.mT


@hlo.FFT.evaluate
def fft(operand: Array, fft_type: str, fft_length: Ints) -> Any:
    if 0 in fft_length:
        last = {"RFFT": fft_length[-1] and fft_length[-1] // 2 + 1, "IRFFT": fft_length[-1]}
        return np.zeros((*operand.shape[:-1], last.get(fft_type, operand.shape[-1])))
    lengths = fft_length if fft_type == "IRFFT" else operand.shape[-len(fft_length) :]
    return getattr(np.fft, f"{fft_type.lower()}n")(_wide(operand), lengths, range(-len(fft_length), 0))


def _by_feature(operand: Array, feature_index: int, *vectors: Array) -> list[Any]:
    """The other dimensions, and each vector shaped to broadcast along those."""
    others = tuple([axis for axis in range(operand.ndim) if axis != feature_index])
    return [others, *[np.expand_dims(widened(vector), others) for vector in vectors]]


@hlo.BATCH_NORM_INFERENCE.evaluate
def normalize(
    operand: Array, scale: Array, offset: Array, mean: Array, variance: Array, epsilon: float, feature_index: int
) -> Any:
    _, scale, offset, mean, variance = _by_feature(operand, feature_index, scale, offset, mean, variance)
    return scale * ((widened(operand) - mean) / np.sqrt(variance + epsilon)) + offset


@hlo.BATCH_NORM_TRAINING.evaluate
def normalize_batch(operand: Array, scale: Array, offset: Array, epsilon: float, feature_index: int) -> list[Any]:
    (others,), operand = _by_feature(operand, feature_index), widened(operand)
    count = math.prod([operand.shape[axis] for axis in others])
    mean = operand.sum(others) / count
    variance = ((operand - np.expand_dims(mean, others)) ** 2).sum(others) / count
    return [normalize(operand, scale, offset, mean, variance, epsilon, feature_index), mean, variance]


@hlo.BATCH_NORM_GRAD.evaluate
def normalization_gradients(
    operand: Array, scale: Array, mean: Array, variance: Array, grad_output: Array, epsilon: float, feature_index: int
) -> list[Any]:
    others, scale, mean, variance = _by_feature(operand, feature_index, scale, mean, variance)
    gradient, deviation = widened(grad_output), np.sqrt(variance + epsilon)
    normal, count = (widened(operand) - mean) / deviation, math.prod([operand.shape[axis] for axis in others])
    of_scale, of_offset = (gradient * normal).sum(others, keepdims=True), gradient.sum(others, keepdims=True)
    of_operand = scale / deviation * (gradient - (of_offset + normal * of_scale) / count)
    return [of_operand, of_scale.reshape(-1), of_offset.reshape(-1)]


@hlo.RNG.evaluate
def rng(a: Array, b: Array, shape: Array, rng_distribution: str, op: Operation) -> Any:
    """Every run draws the same numbers."""
    random = global_value([op, *op.ancestors()][-1], lambda: np.random.default_rng(0))
    sizes, low, high = reserve(listed(shape)), widened(a).item(), widened(b).item()
    if rng_distribution == "NORMAL":
        undefined_if(high < 0, "the standard deviation is negative")
        return random.normal(low, high, sizes)
    undefined_if(low >= high, "the range is empty")
    if isinstance(low, int):
        return random.integers(low, high, sizes, widened(a).dtype)
    type_: Any = op.results[0].type
    numbers = convert(low + (high - low) * random.random(sizes), type_.element)
    return np.where(numbers < b, numbers, a)


def _threefry(key: int, counters: Array) -> Any:
    """Threefry-2x32 with 20 rounds, on the halves of 64-bit numbers."""
    keys = [key & 0xFFFFFFFF, key >> 32]
    keys.append(keys[0] ^ keys[1] ^ 0x1BD11BDA)
    low: Any
    high: Any
    low, high = counters.astype(np.uint32) + keys[0], (counters >> 32).astype(np.uint32) + keys[1]
    for turn in range(1, 6):
        for distance in (13, 15, 26, 6) if turn % 2 else (17, 29, 16, 24):
            low += high
            high = (high << distance | high >> 32 - distance) ^ low
        low, high = low + keys[turn % 3], high + keys[(turn + 1) % 3] + turn
    return low.astype(np.uint64) | high.astype(np.uint64) << 32


@hlo.RNG_BIT_GENERATOR.evaluate
def random_bits(initial_state: Array, rng_algorithm: str, output: TensorType) -> list[Array]:
    """The state starts with a key and a counter. Each element takes the low bits of one 64-bit number."""
    current().forbid_folding("each implementation has its own variant of the algorithm")
    state = convert(initial_state, IntegerType(64, "u")).flatten()
    shape = reserve([size or 0 for size in output.shape or ()])
    count, key, counter = math.prod(shape), int(state[0]), int(state[-1 if len(state) < 2 else 1])
    if rng_algorithm == "THREE_FRY":
        bits = _threefry(key, np.arange(count, dtype=np.uint64) + np.uint64(counter))
    else:
        bits = np.random.Philox(key=key, counter=counter).random_raw(count)
    state[min(1, len(state) - 1)] += np.uint64(count)
    element: Any = output.element
    return [
        state.reshape(initial_state.shape),
        from_bits(bits & np.uint64((1 << element.width) - 1), element).reshape(shape),
    ]
