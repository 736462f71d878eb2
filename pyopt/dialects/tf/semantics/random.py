"""Random numbers, from the bits that TensorFlow draws on a CPU: those of Philox-4x32."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from pyopt.dialects.tf import philox
from pyopt.dialects.tf.philox import drawn_element, group_of
from pyopt.dialects.tf.semantics.common import computes, ints, result_element
from pyopt.ir.operations import Operation
from pyopt.ir.types import F32, F64, FloatType, IntegerType, Type
from pyopt.running.arrays import Array, convert, from_bits
from pyopt.running.errors import Unsupported, undefined_if
from pyopt.running.state import current, global_value, set_global

_WORD = 0xFFFFFFFF
_COUNTERS_PER_NUMBER = 256
"""That an op with state skips, however few it uses."""


def _philox(key: Array, counter: Array, offsets: Array) -> Array:
    """Four words for each offset from the counter."""
    low = counter[0] + offsets.astype(np.uint64)
    high, keys = counter[1] + (low < counter[0]), [key.item() & _WORD, key.item() >> 32]
    words = [low & _WORD, low >> 32, high & _WORD, high >> 32]
    for _ in range(philox.ROUNDS):
        first, second = (word * factor for word, factor in zip(words[::2], philox.FACTORS, strict=True))
        words = [second >> 32 ^ words[1] ^ keys[0], second & _WORD, first >> 32 ^ words[3] ^ keys[1], first & _WORD]
        keys = [(part + step) & _WORD for part, step in zip(keys, philox.KEY_STEPS, strict=True)]
    return np.stack(words, -1)


def _paired(words: Array) -> Any:
    return words[..., ::2] | words[..., 1::2] << 32


@computes("StatelessRandomGetKeyCounter")
def _key_and_counter(seed: Array) -> list[Array]:
    mixed = _philox(np.array(philox.SEEDING_KEY), seed.astype(np.int64).view(np.uint64), np.arange(1))
    key, high = _paired(mixed[0])
    return [np.array([key]), np.array([0, high], np.uint64)]


computes("StatelessRandomGetAlg")(lambda: philox.PHILOX)


def _state(key: Array, counter: Any = None, alg: Any = philox.PHILOX) -> list[Array]:
    """From those three operands, or from a seed."""
    if int(alg) not in (philox.PHILOX, philox.AUTOMATIC):
        raise Unsupported(f"it asks for the algorithm {alg}, and a CPU has only Philox")
    undefined_if(counter is not None and counter.size < 2, "Philox needs a counter of two numbers")
    return _key_and_counter(key) if counter is None else [key, counter]


def _words(state: list[Array], count: int, element: Any) -> Array:
    """Enough for so many numbers, which take two each if they have 64 bits."""
    return _philox(state[0], state[1], np.arange(-(-count // group_of(element)))).reshape(-1)


def _shaped(numbers: Array, shape: Array) -> Array:
    return numbers.reshape(-1)[: math.prod(ints(shape))].reshape(ints(shape))


def _fractions(words: Array, element: Any) -> Any:
    """From 0 up to 1: the low bits are the fraction of a float between 1 and 2."""
    bits = words[..., ::2] << 32 | words[..., 1::2] if element is F64 else words
    width = element.format.fraction_bits
    return (bits & (1 << width) - 1) * 2.0**-width


def _normals(words: Array, element: Type) -> Any:
    """Two from each two fractions, by Box and Muller's method."""
    precise = F64 if element is F64 else F32
    fractions = convert(_fractions(words, precise), precise)
    radius = np.sqrt(-2 * np.log(np.maximum(fractions[..., ::2], philox.SMALLEST_UNIFORM)))
    angle = convert(2 * math.pi * fractions[..., 1::2].astype(np.float64), precise)
    return np.stack([radius * np.sin(angle), radius * np.cos(angle)], -1).reshape(fractions.shape)


@computes("StatelessRandomUniform StatelessRandomUniformV2")
def _uniform(shape: Array, *state: Array, op: Operation) -> Array:
    element = drawn_element(op, FloatType)
    return _shaped(_fractions(_words(_state(*state), math.prod(ints(shape)), element), element), shape)


@computes("StatelessRandomNormal StatelessRandomNormalV2")
def _normal(shape: Array, *state: Array, op: Operation) -> Array:
    element = drawn_element(op, FloatType)
    return _shaped(_normals(_words(_state(*state), math.prod(ints(shape)), element), element), shape)


@computes("StatelessTruncatedNormalV2")
def _truncated_normal(shape: Array, *state: Array, op: Operation) -> Array:
    """Each group of numbers has its own counters, and takes the first normal numbers from those that are within 2."""
    element, (key, counter) = drawn_element(op, FloatType), _state(*state)
    group = group_of(element)
    starts = np.arange(-(-math.prod(ints(shape)) // group)) * group * philox.COUNTERS_PER_TRUNCATED
    found, filled = np.zeros((len(starts), group)), np.zeros(len(starts), np.int64)
    while (wanting := np.flatnonzero(filled < group)).size:
        for numbers in _normals(_philox(key, counter, starts[wanting]), element).T:
            rows = wanting[taken := (abs(numbers) < 2) & (filled[wanting] < group)]
            found[rows, filled[rows]] = numbers[taken]
            filled[rows] += 1
        starts += 1
    return _shaped(found, shape)


def _bits(shape: Array, state: list[Array], op: Operation) -> Array:
    element = drawn_element(op, IntegerType)
    words = _words(state, math.prod(ints(shape)), element)
    return _shaped(_paired(words) if element.width == 64 else words, shape)


computes("StatelessRandomUniformFullIntV2")(
    lambda shape, *state, op: from_bits(_bits(shape, _state(*state), op), result_element(op))
)


@computes("StatelessRandomUniformIntV2")
def _integers(shape: Array, key: Array, counter: Array, alg: Array, low: Array, high: Array, *, op: Operation) -> Any:
    undefined_if(low >= high, "its range is empty")
    offsets = _bits(shape, _state(key, counter, alg), op) % np.uint64(high.item() - low.item())
    return offsets.astype(low.dtype) + low


def _next_state(op: Operation, count: int) -> list[Any]:
    """A seeded op goes on where it stopped, as TensorFlow's kernel does. Any other draws the same in every run."""
    current().doubt("it draws random numbers")
    if not (op["seed"] or op["seed2"]):
        random = global_value([op, *op.ancestors()][-1], lambda: np.random.default_rng(0))
        return [*_state(random.integers(2**63, size=2)), philox.PHILOX]
    counter = global_value(op, lambda: np.array([0, op["seed2"] % 2**64], np.uint64))
    set_global(op, counter + np.array([count * _COUNTERS_PER_NUMBER, 0], np.uint64))
    return [np.array([op["seed"] % 2**64], np.uint64), counter, philox.PHILOX]


def _drawing(stateless: Callable[..., Array]) -> Callable[..., Array]:
    return lambda shape, *limits, op: stateless(shape, *_next_state(op, math.prod(ints(shape))), *limits, op=op)


computes("RandomUniform")(_drawing(_uniform))
computes("RandomStandardNormal")(_drawing(_normal))
computes("RandomUniformInt")(_drawing(_integers))


@computes("Multinomial")
def _classes(logits: Array, count: Array, *, op: Operation) -> Any:
    """Where each fraction falls among the running totals of its row. A logit that is not finite is never drawn."""
    shape, finite = np.array([len(logits), count.item()]), np.where(np.isfinite(logits), logits, -np.inf).astype(float)
    undefined_if(not logits.shape[1], "it has no class to draw")
    totals = np.nan_to_num(np.exp(finite - finite.max(1, keepdims=True))).cumsum(1)
    state = _next_state(op, len(logits) * -(-count.item() // 4) * 8)  # Rounded up to four, at two words each.
    drawn = _shaped(_fractions(_words(state, shape.prod(), F64), F64), shape) * totals[:, -1:]
    return np.reshape([row.searchsorted(some, "right") for row, some in zip(totals, drawn, strict=True)], shape)
