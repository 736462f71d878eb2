"""Stateless random numbers. Philox is spelled out, since each compiler may give `rng_bit_generator` other bits."""

from __future__ import annotations

import math
from collections.abc import Sequence

from pyopt.conversions.tf_to_stablehlo.lowering import TO_STABLEHLO, Given, lowers
from pyopt.conversions.tf_to_stablehlo.reductions import first_extreme, running_totals
from pyopt.conversions.tf_to_stablehlo.tensors import Tensor, concatenate, constant, stack, where
from pyopt.definitions.binding import require
from pyopt.dialects import stablehlo as hlo
from pyopt.dialects.tf import philox
from pyopt.dialects.tf.philox import drawn_element, group_of
from pyopt.dialects.tf.records import record
from pyopt.dialects.tf.sizes import Ints
from pyopt.ir.diagnostics import Diagnostic, emit
from pyopt.ir.operations import Operation
from pyopt.ir.types import F32, F64, I32, I64, FloatType, IntegerType, TensorType, Type
from pyopt.ir.values import Value
from pyopt.rewriting.conversion.converter import Converter

_U32, _U64 = IntegerType(32, "u"), IntegerType(64, "u")
_TRUNCATED_DRAWS = 32
"""Fewer than 4 of so many normal numbers are within 2 with a chance of 1e-35."""

State = tuple[Tensor, Tensor]
"""A key, and a counter in two halves."""


def _split(wide: Tensor) -> list[Tensor]:
    """A `convert` is defined only for numbers that fit."""
    return [(wide & 0xFFFFFFFF).convert(_U32), (wide >> 32).convert(_U32)]


def _paired(low: Tensor, high: Tensor) -> Tensor:
    return low.convert(_U64) | high.convert(_U64) << 32


def _philox(state: State, offsets: Tensor) -> list[Tensor]:
    """Four words for each offset from the counter."""
    keys, (start, upper) = _split(state[0].reshape(())), state[1].parts()[:2]
    low = offsets + start
    a, b, c, d = *_split(low), *_split((low < start).convert(_U64) + upper)
    factors = [offsets.full(factor) for factor in philox.FACTORS]
    for turn in range(philox.ROUNDS):
        if turn:
            keys = [key + step for key, step in zip(keys, philox.KEY_STEPS, strict=True)]
        first, second = _split(a.convert(_U64) * factors[0]), _split(c.convert(_U64) * factors[1])
        a, b, c, d = second[1] ^ b ^ keys[0], second[0], first[1] ^ d ^ keys[1], first[0]
    return [a, b, c, d]


@lowers("StatelessRandomGetKeyCounter")
def _key_and_counter(seed: Tensor) -> State:
    wide = seed.make(hlo.BITCAST_CONVERT, seed.convert(I64), to=_U64)
    a, b, c, d = _philox((wide.full(philox.SEEDING_KEY, [1]), wide), wide.full(0, [1]))
    return _paired(a, b), concatenate([wide.full(0, [1]), _paired(c, d)], 0)


@TO_STABLEHLO.on(record("StatelessRandomGetAlg"))
def _algorithm(b: Converter) -> Value:
    return constant(b, philox.PHILOX, TensorType((), I32)).value


def _state(given: Sequence[Given]) -> State:
    """From a seed, or from a key, a counter and an algorithm."""
    if len(given) == 1:
        return _key_and_counter(given[0])
    key, counter, alg = given[:3]
    require(alg.ints()[0] in (philox.PHILOX, philox.AUTOMATIC) and counter.size > 1, "it does not ask for Philox")
    return key, counter


def _words(given: Sequence[Given], sizes: Ints, element: Type) -> list[Tensor]:
    return _philox(_state(given), given[0].iota([-(-math.prod(sizes) // group_of(element))], 0, _U64))


def _in_turn(columns: Sequence[Tensor], sizes: Ints) -> Tensor:
    rows = stack(columns, -1)
    return rows.reshape([rows.size]).part(0, 0, math.prod(sizes)).reshape(sizes)


def _fractions(words: Sequence[Tensor], element: FloatType) -> list[Tensor]:
    """From 0 up to 1, and exact in `f32` unless they are of `f64`."""
    width, precise = element.format.fraction_bits, F64 if element is F64 else F32
    bits = [_paired(words[1], words[0]), _paired(words[3], words[2])] if element is F64 else words
    return [(each & (1 << width) - 1).convert(precise) * 2.0**-width for each in bits]


def _normals(words: Sequence[Tensor], element: Type) -> list[Tensor]:
    fractions, found = _fractions(words, F64 if element is F64 else F32), []
    for first, second in zip(fractions[::2], fractions[1::2], strict=True):
        radius = (first.maximum(philox.SMALLEST_UNIFORM).apply(hlo.LOG) * -2).apply(hlo.SQRT)
        angle = second * (2 * math.pi)
        found += [radius * angle.apply(hlo.SINE), radius * angle.apply(hlo.COSINE)]
    return found


@lowers("StatelessRandomUniform StatelessRandomUniformV2")
def _uniform(shape: Tensor, *given: Given, sizes: Ints, op: Operation) -> Tensor:
    element = drawn_element(op, FloatType)
    return _in_turn(_fractions(_words(given, sizes, element), element), sizes)


@lowers("StatelessRandomNormal StatelessRandomNormalV2")
def _normal(shape: Tensor, *given: Given, sizes: Ints, op: Operation) -> Tensor:
    element = drawn_element(op, FloatType)
    return _in_turn(_normals(_words(given, sizes, element), element), sizes)


@lowers("StatelessTruncatedNormalV2")
def _truncated_normal(shape: Tensor, *given: Given, sizes: Ints, op: Operation) -> Tensor:
    group = group_of(element := drawn_element(op, FloatType))
    grid = -(-math.prod(sizes) // group), _TRUNCATED_DRAWS // group
    offsets = shape.iota(grid, 0, _U64) * (group * philox.COUNTERS_PER_TRUNCATED) + shape.iota(grid, 1, _U64)
    drawn = _in_turn(_normals(_philox(_state(given), offsets), element), [grid[0], _TRUNCATED_DRAWS])
    is_near = abs(drawn) < 2
    ordinals = where(is_near, running_totals(is_near.convert(I32), hlo.ADD, 1), 0)
    return _in_turn([where(ordinals.equals(n + 1), drawn, 0).sum([1]) for n in range(group)], sizes)


def _bits(given: Sequence[Given], sizes: Ints, op: Operation) -> Tensor:
    a, b, c, d = words = _words(given, sizes, element := drawn_element(op, IntegerType))
    return _in_turn([_paired(a, b), _paired(c, d)] if element.width == 64 else words, sizes)


def _with_sign(x: Tensor, element: Type) -> Tensor:
    return x if x.element is element else x.make(hlo.BITCAST_CONVERT, x, to=element)


@lowers("StatelessRandomUniformFullIntV2")
def _full_integers(shape: Tensor, *given: Given, sizes: Ints, op: Operation) -> Tensor:
    return _with_sign(_bits(given, sizes, op), drawn_element(op, IntegerType))


@lowers("StatelessRandomUniformIntV2")
def _integers(shape: Tensor, *given: Given, sizes: Ints, op: Operation) -> Tensor:
    bits, (low, high) = _bits(given, sizes, op), given[3:]
    return _with_sign(bits % _with_sign(high - low, bits.element), low.element) + low


def _fresh(low: Tensor, high: Tensor, sizes: Ints, op: Operation) -> Tensor:
    """As in XLA, the seeds are not used."""
    if op["seed"] or op["seed2"]:
        loss = "stablehlo.rng takes no seed, so this op will not draw TensorFlow's numbers; a stateless random op does"
        emit(Diagnostic("warning", loss, op))
    kind = "NORMAL" if op.name == "tf.RandomStandardNormal" else "UNIFORM"
    return low.make(hlo.RNG, low, high, low.full(sizes, [len(sizes)], I64), shape=sizes, rng_distribution=kind)


@lowers("RandomUniform RandomUniformInt RandomStandardNormal")
def _drawn(shape: Tensor, *limits: Tensor, sizes: Ints, op: Operation) -> Tensor:
    low, high = limits or [shape.full(number, (), drawn_element(op, FloatType)) for number in (0, 1)]
    return _fresh(low, high, sizes, op)


@lowers("Multinomial", widens=True)
def _classes(logits: Tensor, count: Tensor, *, sizes: Ints, op: Operation) -> Tensor:
    shape = [*sizes, logits.shape[1]]
    noise = -(-_fresh(logits.full(2.0**-100, ()), logits.full(1, ()), shape, op).apply(hlo.LOG)).apply(hlo.LOG)
    finite = where(logits.apply(hlo.IS_FINITE), logits, -math.inf)
    return first_extreme(finite.broadcast(shape, [0, 2]) + noise, hlo.MAXIMUM, 2)
