"""Formulas in Python's notation. Each operator builds the op that computes it."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, Self

from pyopt.definitions.ops import OpDef
from pyopt.dialects import stablehlo as hlo
from pyopt.ir.blocks import Block, Region
from pyopt.ir.elements import scalar_type
from pyopt.ir.floats import FloatFormat
from pyopt.ir.types import F32, F64, I1, ComplexType, FloatType, IntegerType, Type
from pyopt.ir.values import Value
from pyopt.rewriting.builder import Builder


def width_of(element: Type) -> int:
    """In bits. That of a complex number is that of one part."""
    part: Any = scalar_type(element)
    return int(part.width)


def is_unsigned(element: Type) -> bool:
    return element is I1 or (isinstance(element, IntegerType) and element.signedness == "u")


def is_inexact(element: Type) -> bool:
    return isinstance(element, FloatType | ComplexType)


def widened(element: Type, least: FloatType = F32) -> Type:
    """The type in which a formula of several steps is computed. Integers stay."""
    if not is_inexact(element) or width_of(element) >= least.width:
        return element
    return ComplexType(least) if isinstance(element, ComplexType) else least


def in_doubles(element: Type) -> Type:
    return widened(element, F64)


def region_of(b: Builder, types: Sequence[Type], body: Callable[..., Sequence[Value]]) -> Region:
    """One for an op of StableHLO. `body` gets its arguments, builds with `b`, and gives what it returns."""
    block = Block(types)
    with b.at(block):
        b.create(hlo.RETURN, body(*block.arguments))
    return Region([block])


class Term(ABC):
    """A value, with the element type that StableHLO gives it. A Python number beside it becomes a constant like it.

    `//` and `%` round toward zero, and `>>` keeps the sign of a signed integer.
    """

    def __init__(self, b: Builder, value: Value, element: Type) -> None:
        self.b = b
        self.value = value
        self.element = element

    @abstractmethod
    def constant(self, number: complex) -> Self: ...

    @abstractmethod
    def apply(self, kind: OpDef, *others: Self | complex) -> Self:
        """An elementwise op of StableHLO, with this as its first operand."""

    @abstractmethod
    def compare(self, direction: str, other: Self | complex) -> Self: ...

    @abstractmethod
    def select(self, on_true: Self, on_false: Self) -> Self: ...

    @abstractmethod
    def to(self, element: Type) -> Self:
        """As `stablehlo.convert`."""

    @abstractmethod
    def bits_as(self, element: Type) -> Self: ...

    def like(self, other: Self | complex) -> Self:
        return self.constant(other) if isinstance(other, int | float | complex) else other

    def choose(self, on_true: Self | complex, on_false: Self | complex) -> Self:
        """`select`, of which one choice may be a number."""
        model: Any = on_true if isinstance(on_true, Term) else on_false
        return self.select(model.like(on_true), model.like(on_false))

    def _unless(self, neutral: int, kind: OpDef, other: Self | complex) -> Self:
        is_idle = isinstance(other, int) and other == neutral and not is_inexact(self.element)
        return self if is_idle else self.apply(kind, other)

    def __add__(self, other: Self | complex) -> Self:
        return self._unless(0, hlo.ADD, other)

    def __sub__(self, other: Self | complex) -> Self:
        return self._unless(0, hlo.SUBTRACT, other)

    def __mul__(self, other: Self | complex) -> Self:
        return self._unless(1, hlo.MULTIPLY, other)

    def __truediv__(self, other: Self | complex) -> Self:
        return self._unless(1, hlo.DIVIDE, other)

    def __mod__(self, other: Self | int) -> Self:
        return self.apply(hlo.REMAINDER, other)

    def __and__(self, other: Self | int) -> Self:
        return self._unless(1 if self.element is I1 else -1, hlo.AND, other)

    def __or__(self, other: Self | int) -> Self:
        return self._unless(0, hlo.OR, other)

    def __xor__(self, other: Self | int) -> Self:
        return self._unless(0, hlo.XOR, other)

    def __lshift__(self, other: Self | int) -> Self:
        return self._unless(0, hlo.SHIFT_LEFT, other)

    def __rshift__(self, other: Self | int) -> Self:
        kind = hlo.SHIFT_RIGHT_LOGICAL if is_unsigned(self.element) else hlo.SHIFT_RIGHT_ARITHMETIC
        return self._unless(0, kind, other)

    __radd__, __rmul__, __rand__, __ror__, __floordiv__ = __add__, __mul__, __and__, __or__, __truediv__

    def __rsub__(self, other: complex) -> Self:
        return self.like(other) - self

    def __rtruediv__(self, other: complex) -> Self:
        return self.like(other) / self

    __rfloordiv__ = __rtruediv__

    def __neg__(self) -> Self:
        return self.apply(hlo.NEGATE)

    def __invert__(self) -> Self:
        return self.apply(hlo.NOT)

    def __abs__(self) -> Self:
        return self.apply(hlo.ABS)

    def __lt__(self, other: Self | complex) -> Self:
        return self.compare("LT", other)

    def __le__(self, other: Self | complex) -> Self:
        return self.compare("LE", other)

    def __gt__(self, other: Self | complex) -> Self:
        return self.compare("GT", other)

    def __ge__(self, other: Self | complex) -> Self:
        return self.compare("GE", other)

    def eq(self, other: Self | complex) -> Self:
        return self.compare("EQ", other)

    def ne(self, other: Self | complex) -> Self:
        return self.compare("NE", other)

    def __bool__(self) -> bool:
        raise TypeError("a term has no value until the program runs")

    @property
    def is_complex(self) -> bool:
        return isinstance(self.element, ComplexType)

    @property
    def width(self) -> int:
        return width_of(self.element)

    @property
    def format(self) -> FloatFormat:
        assert isinstance(self.element, FloatType)
        return self.element.format

    @property
    def real(self) -> Self:
        return self.apply(hlo.REAL) if self.is_complex else self

    @property
    def imag(self) -> Self:
        return self.apply(hlo.IMAG) if self.is_complex else self.constant(0)

    def with_imag(self, imag: Self | float) -> Self:
        return self.apply(hlo.COMPLEX, imag)

    def conj(self) -> Self:
        return self.real.with_imag(self.imag.apply(hlo.NEGATE)) if self.is_complex else self

    def widened(self) -> Self:
        return self.to(widened(self.element))

    def bits(self) -> Self:
        return self.bits_as(IntegerType(self.width, "u"))

    def is_nan(self) -> Self:
        return self.ne(self)

    def is_inf(self) -> Self:
        return self.apply(hlo.ABS).eq(math.inf)

    def min(self, other: Self | float) -> Self:
        return self.apply(hlo.MINIMUM, other)

    def max(self, other: Self | float) -> Self:
        return self.apply(hlo.MAXIMUM, other)

    def sqrt(self) -> Self:
        return self.apply(hlo.SQRT)

    def exp(self) -> Self:
        return self.apply(hlo.EXPONENTIAL)

    def log(self) -> Self:
        return self.apply(hlo.LOG)

    def log1p(self) -> Self:
        return self.apply(hlo.LOG_PLUS_ONE)

    def sin(self) -> Self:
        return self.apply(hlo.SINE)

    def cos(self) -> Self:
        return self.apply(hlo.COSINE)

    def floor(self) -> Self:
        return self.apply(hlo.FLOOR)

    def atan2(self, x: Self | float) -> Self:
        return self.apply(hlo.ATAN2, x)

    def polynomial(self, coefficients: Sequence[float]) -> Self:
        """By Horner's rule. The constant term comes first."""
        total = self.constant(coefficients[-1])
        for coefficient in reversed(coefficients[:-1]):
            total = total * self + coefficient
        return total
