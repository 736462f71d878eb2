"""The float formats against NumPy and exact arithmetic."""

import random
from fractions import Fraction

import numpy as np
import pytest

from pyopt.ir.floats import FORMATS
from pyopt.ir.types import FloatType
from pyopt.syntax.attributes.numbers import float_bits


def patterns(format_):
    if format_.width <= 8:
        return range(2**format_.width)
    rng = random.Random(format_.width)
    return [0, 1, format_.largest(), format_.sign_bit, *[rng.getrandbits(format_.width) for _ in range(200)]]


def exact(format_, bits):
    significand, exponent = format_.decode(bits)
    return significand * Fraction(2) ** exponent


@pytest.mark.parametrize("name", FORMATS)
def test_every_value_reads_back_from_its_text(name):
    format_ = FORMATS[name]
    for bits in patterns(format_):
        assert float_bits(format_.spell(bits), FloatType(name)) == bits


@pytest.mark.parametrize("name", [name for name, format_ in FORMATS.items() if format_.fraction_bits])
def test_a_tie_rounds_to_even(name):
    format_ = FORMATS[name]
    for bits in patterns(format_):
        if not format_.is_negative(bits) and format_.is_finite(bits) and bits != format_.largest():
            middle = (exact(format_, bits) + exact(format_, bits + 1)) / 2
            assert format_.round(False, middle.numerator, middle.denominator) == bits + bits % 2


@pytest.mark.parametrize("name, dtype, as_bits", [("f16", np.float16, np.uint16), ("f32", np.float32, np.uint32)])
def test_rounding_matches_numpy(name, dtype, as_bits):
    rng = random.Random(0)
    for _ in range(3000):
        value = rng.uniform(0, 2) * 2.0 ** rng.randint(-160, 135)
        with np.errstate(over="ignore"):
            expected = int(np.array(value).astype(dtype).view(as_bits))
        rounded = FORMATS[name].round(False, *value.as_integer_ratio())
        assert (FORMATS[name].infinity() if rounded is None else rounded) == expected


@pytest.mark.parametrize(
    "name, largest",
    [
        ("f4E2M1FN", 6),
        ("f6E2M3FN", 7.5),
        ("f6E3M2FN", 28),
        ("f8E4M3FN", 448),
        ("f8E4M3FNUZ", 240),
        ("f8E8M0FNU", 2**127),
    ],
)
def test_largest_values(name, largest):
    assert FORMATS[name].to_float(FORMATS[name].largest()) == largest
