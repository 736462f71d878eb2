"""The builtin attributes, apart from constant tensors (`elements`), affine maps and locations."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, NoReturn

from pyopt.ir.interned import HAS_SYMBOL, MAY_HAVE_ALIAS, Interned
from pyopt.ir.spelling import Speller
from pyopt.ir.strings import decimal, quote
from pyopt.ir.types import F64, I1, I64, FloatType, IntegerType, Type


class Attribute(Interned):
    """Constant data on an op."""


class UnitAttr(Attribute):
    def spell(self, p: Speller) -> str:
        return "unit"


def wrap_integer(value: int, type_: Type) -> int:
    """`value` modulo 2**width: signed, unless `type_` is an unsigned type."""
    width: int = type_.width  # type: ignore[attr-defined]
    if type(type_) is IntegerType and type_.signedness == "u":
        return value & ((1 << width) - 1)
    if value.bit_length() < width:
        return int(value)
    half = 1 << width >> 1
    return ((value + half) & ((1 << width) - 1)) - half


def spell_integer(value: int, type_: Type) -> str:
    return ("true" if value else "false") if type_ is I1 else decimal(value)


class IntegerAttr(Attribute):
    """The value wraps to the width of its type, and is held as a signed number: `true` is -1."""

    value: int
    type: Type = I64

    @classmethod
    def _normalize(cls, fields: tuple[Any, ...]) -> tuple[Any, ...]:
        return wrap_integer(*fields), fields[1]

    @property
    def width(self) -> int:
        return self.type.width  # type: ignore[attr-defined, no-any-return]

    @property
    def unsigned(self) -> int:
        return self.value & ((1 << self.width) - 1)

    def spell(self, p: Speller) -> str:
        text = spell_integer(self.value, self.type)
        return text if self.type is I1 else f"{text} : {p.text(self.type)}"

    def spell_short(self, p: Speller) -> str:
        return decimal(self.value) if self.type is I64 else p.text(self)


class FloatAttr(Attribute):
    """Held as its bit pattern, so that NaN payloads and signed zeros count."""

    bits: int
    type: FloatType

    @classmethod
    def of(cls, value: float, type_: FloatType = F64) -> FloatAttr:
        return cls(type_.format.from_float(value), type_)

    @property
    def value(self) -> float:
        return self.type.format.to_float(self.bits)

    def spell(self, p: Speller) -> str:
        return f"{self.type.format.spell(self.bits)} : {self.type.name}"

    def spell_short(self, p: Speller) -> str:
        text = p.text(self)
        return text if text.startswith("0x") else text.removesuffix(" : f64")


class StringAttr(Attribute):
    value: str
    type: Type | None = None

    def spell(self, p: Speller) -> str:
        return quote(self.value) + ("" if self.type is None else f" : {p.text(self.type)}")


class TypeAttr(Attribute):
    value: Type

    def spell(self, p: Speller) -> str:
        return p.text(self.value)


class ArrayAttr(Attribute):
    elements: tuple[Attribute, ...]

    def spell(self, p: Speller) -> str:
        return f"[{', '.join([element.spell_short(p) for element in self.elements])}]"


class DenseArrayAttr(Attribute):
    """`array<i32: 1, 2>`. Floats are held as bit patterns."""

    element: Type
    values: tuple[int, ...]

    def spell(self, p: Speller) -> str:
        if isinstance(self.element, FloatType):
            texts = [self.element.format.spell(bits) for bits in self.values]
        else:
            texts = [spell_integer(value, self.element) for value in self.values]
        return f"array<{p.text(self.element)}{': ' if texts else ''}{', '.join(texts)}>"


class SymbolRefAttr(Attribute):
    """`@root`, or `@root::@a::@b` with `nested` names."""

    own_flags = HAS_SYMBOL
    root: str
    nested: tuple[str, ...] = ()

    @property
    def path(self) -> tuple[str, ...]:
        return (self.root, *self.nested)

    @classmethod
    def from_path(cls, path: Iterable[str]) -> SymbolRefAttr:
        root, *nested = path
        return cls(root, tuple(nested))

    def spell(self, p: Speller) -> str:
        return p.symbol(self.root, self.nested)


class StridedLayoutAttr(Attribute):
    strides: tuple[int | None, ...]
    offset: int | None = 0

    def spell(self, p: Speller) -> str:
        offset, *strides = ["?" if n is None else str(n) for n in (self.offset, *self.strides)]
        return f"strided<[{', '.join(strides)}]{'' if self.offset == 0 else ', offset: ' + offset}>"


class DistinctId(Attribute):
    """The identity of a distinct attribute. `token` is any object that no other identity has."""

    own_flags = MAY_HAVE_ALIAS
    token: object

    def spell(self, p: Speller) -> str:
        return f"distinct[{p.number(self)}]"


class DistinctAttr(Attribute):
    identity: DistinctId
    value: Attribute

    def spell(self, p: Speller) -> str:
        return f"{p.text(self.identity)}<{'' if self.value is UNIT else p.text(self.value)}>"


if TYPE_CHECKING:
    _Entries = dict[str, Attribute]
else:
    _Entries = dict


class DictionaryAttr(Attribute, _Entries):
    """A read-only `dict`, sorted by name. Make one with `DictionaryAttr.of`."""

    entries: tuple[tuple[str, Attribute], ...]

    __hash__ = object.__hash__  # type: ignore[assignment]
    __eq__ = object.__eq__
    __ne__ = object.__ne__

    def __init__(self, entries: tuple[tuple[str, Attribute], ...]) -> None:
        pass

    @classmethod
    def of(cls, entries: Mapping[str, Attribute] | None) -> DictionaryAttr:
        if isinstance(entries, DictionaryAttr):
            return entries
        return cls(tuple(sorted(entries.items()))) if entries else NO_ATTRIBUTES

    @cached_property
    def has_typed_refs(self) -> bool:
        """Whether a type in it holds a symbol reference."""
        return any(isinstance(part, Type) for part in self.walk(HAS_SYMBOL))

    def without(self, *names: str) -> DictionaryAttr:
        if self.keys().isdisjoint(names):
            return self
        return DictionaryAttr(tuple([entry for entry in self.entries if entry[0] not in names]))

    def updated(self, entries: Mapping[str, Attribute]) -> DictionaryAttr:
        return DictionaryAttr.of({**self, **entries}) if entries else self

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("a DictionaryAttr is immutable: use Operation.set_attr, or updated()")

    if not TYPE_CHECKING:
        __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def spell(self, p: Speller) -> str:
        return p.entries(self.entries, UNIT)


UNIT = UnitAttr()
TRUE, FALSE = IntegerAttr(1, I1), IntegerAttr(0, I1)
NO_ATTRIBUTES = DictionaryAttr(())
