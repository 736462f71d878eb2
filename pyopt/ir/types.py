"""The builtin types."""

from __future__ import annotations

import math
from functools import cached_property, lru_cache
from typing import ClassVar, Literal, Self

from pyopt.ir.floats import FORMATS, FloatFormat
from pyopt.ir.interned import MAY_HAVE_ALIAS, Interned
from pyopt.ir.spelling import Speller

Shape = tuple[int | None, ...]
"""Sizes, with None for a dynamic one."""


class Type(Interned):
    """The type of a value."""

    is_encoded: ClassVar[bool] = False
    """Whether the values of what it `stands_for` are only how its own are stored, as for a quantized type."""

    def stands_for(self) -> Type:
        """A dialect's type may name the builtin one whose values it has. It then runs, folds and compares as that."""
        return self


class UnknownType(Type):
    """The type of a value of a carried op, until a use states it."""

    def spell(self, p: Speller) -> str:
        return "<<unknown type>>"


class NoneType(Type):
    def spell(self, p: Speller) -> str:
        return "none"


class TokenType(Type):
    def spell(self, p: Speller) -> str:
        return "token"


class IndexType(Type):
    width: ClassVar[int] = 64
    """The width at which constants are stored and folded."""

    def spell(self, p: Speller) -> str:
        return "index"


class IntegerType(Type):
    width: int
    signedness: Literal["", "s", "u"] = ""

    def spell(self, p: Speller) -> str:
        return f"{self.signedness}i{self.width}"


class FloatType(Type):
    name: str

    @cached_property
    def format(self) -> FloatFormat:
        return FORMATS[self.name]

    @property
    def width(self) -> int:
        return self.format.width

    def spell(self, p: Speller) -> str:
        return self.name


class ComplexType(Type):
    element: Type

    def spell(self, p: Speller) -> str:
        return f"complex<{p.text(self.element)}>"


class TupleType(Type):
    own_flags = MAY_HAVE_ALIAS
    elements: tuple[Type, ...]

    def spell(self, p: Speller) -> str:
        return f"tuple<{p.join(self.elements)}>"


class FunctionType(Type):
    inputs: tuple[Type, ...]
    results: tuple[Type, ...]

    def spell(self, p: Speller) -> str:
        return f"({p.join(self.inputs)}) -> {spell_results(self.results, p)}"


def spell_results(types: tuple[Type, ...], p: Speller) -> str:
    """What follows an arrow: a lone type that is no function type needs no parentheses."""
    if len(types) == 1 and not isinstance(types[0], FunctionType):
        return p.text(types[0])
    return f"({p.join(types)})"


class ShapedType(Type):
    """A tensor, vector or memref. An unranked one has the shape None."""

    shape: Shape | None
    element: Type

    @cached_property
    def element_count(self) -> int | None:
        """None unless the shape is static."""
        if self.shape is None or None in self.shape:
            return None
        return math.prod(size or 0 for size in self.shape)

    def with_element(self, element: Type) -> Self:
        return type(self)(self.shape, element, *self.fields[2:])

    def _spell_body(self, p: Speller) -> str:
        if self.shape is None:
            return f"*x{p.text(self.element)}"
        return "".join(["?x" if size is None else f"{size}x" for size in self.shape]) + p.text(self.element)


class TensorType(ShapedType):
    encoding: Interned | None = None

    def spell(self, p: Speller) -> str:
        encoding = "" if self.encoding is None else f", {p.text(self.encoding)}"
        return f"tensor<{self._spell_body(p)}{encoding}>"


class VectorType(ShapedType):
    scalable: tuple[int, ...] = ()
    """The positions of the scalable dimensions."""

    def spell(self, p: Speller) -> str:
        sizes = [f"[{n}]x" if i in self.scalable else f"{n}x" for i, n in enumerate(self.shape or ())]
        return f"vector<{''.join(sizes)}{p.text(self.element)}>"


class MemRefType(ShapedType):
    layout: Interned | None = None
    memory_space: Interned | None = None

    def spell(self, p: Speller) -> str:
        extras = [f", {part.spell_short(p)}" for part in (self.layout, self.memory_space) if part is not None]
        return f"memref<{self._spell_body(p)}{''.join(extras)}>"


def element_type(type_: Type) -> Type:
    """The element type of a shaped type, and any other type itself."""
    return type_.element if isinstance(type_, ShapedType) else type_


def plain_type(type_: Type) -> Type:
    """The builtin type that it stands for, also in its elements, or else itself."""
    plain = type_.stands_for()
    if isinstance(plain, ShapedType):
        return plain if (element := plain.element.stands_for()) is plain.element else plain.with_element(element)
    return _plain_tuple(plain) if isinstance(plain, TupleType) else plain


@lru_cache(maxsize=64)
def _plain_tuple(type_: TupleType) -> TupleType:
    """Each op that takes an element asks again."""
    return TupleType(tuple(map(plain_type, type_.elements)))


def with_element(type_: Type, element: Type) -> Type:
    """`element` in the shape of `type_`, if that has one."""
    return type_.with_element(element) if isinstance(type_, ShapedType) else element


UNKNOWN_TYPE = UnknownType()
NONE = NoneType()
TOKEN = TokenType()
INDEX = IndexType()
I1, I8, I16, I32, I64 = (IntegerType(width) for width in (1, 8, 16, 32, 64))
BF16, F16, F32, F64 = (FloatType(name) for name in ("bf16", "f16", "f32", "f64"))
