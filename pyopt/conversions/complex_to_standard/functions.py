"""Functions of a complex number `x + iy`, with the zeros, infinities and NaN of C's Annex G.

No step overflows where the result does not. On a branch cut, the sign of a zero chooses the side.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from pyopt.conversions.stablehlo_to_linalg.scalars import Scalar


class Parts(NamedTuple):
    x: Scalar
    y: Scalar

    def swapped(self) -> Parts:
        return Parts(self.y, self.x)

    def unless(self, condition: Scalar, x: Scalar | float, y: Scalar | float) -> Parts:
        return Parts(condition.choose(x, self.x), condition.choose(y, self.y))

    def is_zero(self) -> Scalar:
        return self.x.eq(0) & self.y.eq(0)

    def is_inf(self) -> Scalar:
        return self.x.is_inf() | self.y.is_inf()

    def is_finite(self) -> Scalar:
        return _is_finite(self.x) & _is_finite(self.y)


def _math(name: str, x: Scalar, *others: Scalar) -> Scalar:
    return x.holding(x.b.create(f"math.{name}", x.value, *[other.value for other in others]).result)


def _signed(magnitude: Scalar | float, sign: Scalar) -> Scalar:
    return _math("copysign", sign.like(magnitude), sign)


def _is_finite(x: Scalar) -> Scalar:
    return abs(x) < math.inf


# Products and quotients


def multiply(a: Parts, b: Parts) -> Parts:
    return Parts(a.x * b.x - a.y * b.y, a.y * b.x + a.x * b.y)


def plain_quotient(a: Parts, b: Parts) -> Parts:
    square = b.x * b.x + b.y * b.y
    return Parts((a.x * b.x + a.y * b.y) / square, (a.y * b.x - a.x * b.y) / square)


def _smith_quotient(a: Parts, b: Parts) -> Parts:
    """Divides through by the larger part of `b`. Huge operands are halved first, so that no sum overflows."""
    is_huge = abs(a.x).max(abs(a.y)).max(abs(b.x).max(abs(b.y))) > 2.0 ** min(a.x.format.bias, 1023)
    scale = is_huge.choose(0.5, a.x.like(1))
    a, b = Parts(a.x * scale, a.y * scale), Parts(b.x * scale, b.y * scale)
    is_steep = abs(b.x) < abs(b.y)
    a, b = a.unless(is_steep, a.y, -a.x), b.unless(is_steep, b.y, -b.x)
    ratio = b.y / b.x
    size = b.x + b.y * ratio
    return Parts((a.x + a.y * ratio) / size, (a.y - a.x * ratio) / size)


def _direction(z: Parts) -> Parts:
    """Of an infinity: 1 for an infinite part and 0 for another, with its sign."""
    return Parts(*[_signed(part.is_inf().choose(1, part.like(0)), part) for part in z])


def divide(a: Parts, b: Parts) -> Parts:
    """Where the formula gives NaN twice, an infinity or a zero may still be the answer."""
    found = _smith_quotient(a, b)
    is_lost = found.x.is_nan() & found.y.is_nan()
    grows, shrinks = a.is_inf() & b.is_finite(), a.is_finite() & b.is_inf()
    turned = multiply(a.unless(grows, *_direction(a)), Parts(b.x, -b.y).unless(shrinks, *_direction(Parts(b.x, -b.y))))
    size = grows.choose(math.inf, a.x.like(0))
    found = found.unless(is_lost & (grows | shrinks), turned.x * size, turned.y * size)
    return found.unless(b.is_zero(), a.x / b.x, a.y / b.x)


# Sizes and roots


def _larger_and_ratio(z: Parts) -> tuple[Scalar, Scalar]:
    """The larger magnitude of a part, and the square of the other's ratio to it. An infinity wins over a NaN."""
    x, y = abs(z.x), abs(z.y)
    larger = z.is_inf().choose(math.inf, x.max(y))
    ratio = x.min(y) / larger
    return larger, ratio.is_nan().choose(0, ratio * ratio)


def magnitude(z: Parts) -> Scalar:
    larger, ratio = _larger_and_ratio(z)
    return larger * (ratio + 1).sqrt()


def angle(z: Parts) -> Scalar:
    return z.y.atan2(z.x)


def _tamed(z: Parts) -> tuple[Parts, Scalar]:
    """`z` times the square of a power of two, so that its magnitude is neither huge nor subnormal, and that power."""
    larger, format_ = abs(z.x).max(abs(z.y)), z.x.format
    root = (larger < 1).choose(2.0**format_.precision, larger.like(0.5))
    return Parts(z.x * (square := root * root), z.y * square), root


def sign(z: Parts) -> Parts:
    tame, _ = _tamed(z)
    size = magnitude(tame)
    return Parts(tame.x / size, tame.y / size).unless(z.is_zero(), *z)


def sqrt(z: Parts) -> Parts:
    tame, root = _tamed(z)
    larger = ((abs(tame.x) + magnitude(tame)) * 0.5).sqrt() / root
    smaller = abs(z.y) / (larger + larger)
    x, y = Parts(larger, smaller).unless(z.x < 0, smaller, larger).unless(z.is_zero(), 0, 0)
    return Parts(x, _signed(y, z.y)).unless(z.y.is_inf(), math.inf, z.y)


def rsqrt(z: Parts) -> Parts:
    return divide(Parts(z.x.like(1), z.x.like(0)), sqrt(z))


# Exponentials and logarithms


def _grown(growth: Scalar, x: Scalar, factor: Scalar, share: float = 1) -> Scalar:
    """`growth * factor`. Where `growth` has overflowed it is `share * e**|x|`, and the product may still be finite."""
    root = (abs(x) * 0.25).exp()
    far = _signed(share, growth) * root * factor * root * root * root
    return factor.eq(0).select(factor * _signed(1, growth), growth.is_inf().select(far, growth * factor))


def exp(z: Parts) -> Parts:
    x, y = z
    growth = x.exp()
    found = Parts(_grown(growth, x, y.cos()), _grown(growth, x, y.sin()))
    has_no_angle = x.is_inf() & ~_is_finite(y)
    return found.unless(has_no_angle, growth, (x < 0).select(_signed(0, y), y - y))


def expm1(z: Parts) -> Parts:
    whole, half = exp(z), (z.y * 0.5).sin()
    near = _math("expm1", z.x) * z.y.cos() - half * half * 2
    return Parts((abs(z.x) < 1).select(near, whole.x - 1), whole.y)


def log(z: Parts) -> Parts:
    larger, ratio = _larger_and_ratio(z)
    return Parts(larger.log() + ratio.log1p() * 0.5, angle(z))


def log1p(z: Parts) -> Parts:
    """Near zero, `1 + z` would lose most of the real part."""
    x, y = z
    far = log(Parts(x + 1, y))
    return Parts((abs(x).max(abs(y)) < 0.25).select((x * (x + 2) + y * y).log1p() * 0.5, far.x), far.y)


def power(a: Parts, b: Parts) -> Parts:
    """Anything to the power of 0 is 1, and 0 to a power is 0 if that has a positive real part, and else NaN."""
    of_zero = (b.x > 0).choose(0, b.x.like(math.nan))
    return exp(multiply(b, log(a))).unless(a.is_zero(), of_zero, of_zero).unless(b.is_zero(), 1, 0)


def atan2(b: Parts, a: Parts) -> Parts:
    """-i log((a + ib) / sqrt(a**2 + b**2))."""
    first, second = multiply(a, a), multiply(b, b)
    turn = log(divide(Parts(a.x - b.y, a.y + b.x), sqrt(Parts(first.x + second.x, first.y + second.y))))
    return Parts(turn.y, -turn.x)


# Circular and hyperbolic functions


def _hyperbolic(first: str, second: str, z: Parts) -> Parts:
    """`first(x) cos y + i second(x) sin y`. Without an angle, a zero stays one, and so does an infinite real part."""
    x, y = z
    a, b = _math(first, x), _math(second, x)
    real = (a.eq(0) | (x.is_inf() & ~_is_finite(y))).select(a, _grown(a, x, y.cos(), 0.5))
    signs = _is_finite(y).select(y.cos(), y.like(1)), _is_finite(y).select(y.sin(), y.like(1))
    return Parts(a.eq(0).select(a * signs[0], real), b.eq(0).select(b * signs[1], _grown(b, x, y.sin(), 0.5)))


def sin(z: Parts) -> Parts:
    return _hyperbolic("sinh", "cosh", z.swapped()).swapped()


def cos(z: Parts) -> Parts:
    return _hyperbolic("cosh", "sinh", Parts(-z.y, z.x))


def tanh(z: Parts) -> Parts:
    """By Kahan's formula. Far from the imaginary axis the real part is 1 to the last bit."""
    x, y = z
    t, s = _math("tan", y), _math("sinh", x)
    secant, square = t * t + 1, s * s
    divisor = secant * square + 1
    near = Parts(x.eq(0).select(x, secant * (square + 1).sqrt() * s / divisor), y.eq(0).select(y, t / divisor))
    decay = (abs(x) * -2).exp()
    small = (x.is_inf() & ~_is_finite(y)).select(_signed(0, y), t / secant * 4 * decay)
    return near.unless(
        abs(x) > x.format.precision * 0.4, _signed(x.is_inf().choose(1, small.is_nan().choose(small, 1)), x), small
    )


def tan(z: Parts) -> Parts:
    return tanh(z.swapped()).swapped()
