"""The kinds of property that an op can have, which are also the kinds of parameter of a dialect's types and attributes.

A property is stored as an attribute, and read by name as a plain value: `array<i64: 1, 0>` is `(1, 0)`.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from operator import attrgetter
from typing import Any, Literal, Self

from pyopt.definitions.constraints import SameType
from pyopt.ir.affine import AffineMapAttr, AffineSetAttr
from pyopt.ir.attributes import (
    UNIT,
    ArrayAttr,
    Attribute,
    DenseArrayAttr,
    DictionaryAttr,
    FloatAttr,
    IntegerAttr,
    StringAttr,
    SymbolRefAttr,
    TypeAttr,
)
from pyopt.ir.elements import ElementsAttr
from pyopt.ir.types import F32, F64, I1, I32, I64, INDEX, FloatType, FunctionType, Type

Notation = Literal[
    "attribute", "flag", "number", "boolean", "string", "symbol", "type", "list", "items", "word", "words",
    "record", "custom",
]  # fmt: skip
"""How a format writes the property: see `pyopt.syntax.formats.notations`."""


def _same(value: Any) -> Any:
    return value


class Property:
    """An inherent attribute. One that has a `default` gets it when none is given.

    If the attribute has a type, `type` names the variable that this must equal. `decode` turns the attribute
    into the plain value that access by name gives, and `encode` turns that back.
    """

    def __init__(
        self,
        summary: str,
        accepts: Callable[[Attribute], object],
        *,
        optional: bool = False,
        default: Attribute | None = None,
        type: SameType | None = None,
        decode: Callable[[Any], Any] = _same,
        encode: Callable[[Any], Any] = _same,
        notation: Notation = "attribute",
        detail: Any = None,
    ) -> None:
        self.summary = summary
        self.accepts = accepts
        self.optional = optional or default is not None
        self.default = default
        self.usual = default
        """What an absent property means. Custom syntax leaves it out."""
        self.type = type
        self.decode = decode
        self.encode = encode
        self.notation = notation
        self.detail = detail
        """What the notation needs to know: a number's type, the items, the words, a record's class or a `Directive`."""

    def _changed(self, **changes: Any) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__, **changes)
        return twin

    def or_none(self) -> Self:
        """The same property, made optional."""
        return self._changed(optional=True)

    def defaulting(self, value: Any) -> Self:
        """Filled in when it is not given, so that generic form always shows it: MLIR's `DefaultValuedAttr`."""
        return self._changed(optional=True, default=self.attribute(value), usual=self.attribute(value))

    def implying(self, value: Any) -> Self:
        """Read as `value` when it is absent, but not filled in: MLIR's `DefaultValuedOptionalAttr`."""
        return self._changed(optional=True, default=None, usual=self.attribute(value))

    def such_that(self, summary: str, test: Callable[[Any], object]) -> Self:
        """With a further `test` of the plain value. `summary` is added to the message."""
        return self._changed(
            summary=f"{self.summary} {summary}", accepts=lambda a: self.accepts(a) and test(self.decode(a))
        )

    def undecoded(self) -> Self:
        """Read by name as the attribute itself. A record's float needs that, to keep signed zeros and NaNs apart."""
        return self._changed(decode=_same)

    def value(self, attribute: Attribute | None) -> Any:
        """The plain value. An absent property gives what it implies, or else None; an absent flag is False."""
        attribute = self.usual if attribute is None else attribute
        if attribute is None:
            return False if self.notation == "flag" else None
        return self.decode(attribute)

    def attribute(self, value: Any) -> Attribute | None:
        """The attribute for a plain value, or None to leave the property out. An attribute stands for itself."""
        return value if value is None or isinstance(value, Attribute) else self.encode(value)


_VALUE = attrgetter("value")


def instance_of(kind: type[Attribute], summary: str) -> Property:
    return Property(summary, lambda attribute: isinstance(attribute, kind))


def integer(type_: Type, summary: str | None = None) -> Property:
    """An `int`. A format leaves out its type."""
    return Property(
        summary or ("index attribute" if type_ is INDEX else f"{str(type_)[1:]}-bit signless integer attribute"),
        lambda a: isinstance(a, IntegerAttr) and a.type is type_,
        decode=_VALUE,
        encode=lambda value: IntegerAttr(int(value), type_),
        notation="number",
        detail=type_,
    )


def floating(type_: FloatType) -> Property:
    """A `float`. A format leaves out its type."""
    return Property(
        f"{type_.width}-bit float attribute",
        lambda a: isinstance(a, FloatAttr) and a.type is type_,
        decode=_VALUE,
        encode=lambda value: FloatAttr.of(value, type_),
        notation="number",
        detail=type_,
    )


def array_of(item: Property, summary: str) -> Property:
    """An `ArrayAttr`, read as a tuple of the plain values of `item`. A format writes it as any attribute."""
    return Property(
        summary,
        lambda a: isinstance(a, ArrayAttr) and all(map(item.accepts, a.elements)),
        decode=lambda a: tuple(map(item.decode, a.elements)),
        encode=lambda values: ArrayAttr(tuple([v if isinstance(v, Attribute) else item.encode(v) for v in values])),
    )


def list_of(item: Property, summary: str) -> Property:
    """As `array_of`, but a format writes `[a, b]` with each item in its own notation."""
    return array_of(item, summary)._changed(notation="list", detail=item)


def dense_array(type_: Type, item: Property) -> Property:
    return Property(
        f"{type_} dense array attribute",
        lambda a: isinstance(a, DenseArrayAttr) and a.element is type_,
        decode=(lambda a: tuple(map(bool, a.values))) if type_ is I1 else attrgetter("values"),
        encode=lambda values: DenseArrayAttr(type_, tuple([-bool(v) if type_ is I1 else int(v) for v in values])),
        notation="list",
        detail=item,
    )


class Keyword(Property):
    """An integer that is read by name, and written in custom syntax, as one of the words in `cases`."""

    def __init__(self, cases: Sequence[str] | Mapping[str, int], type_: Type = I64) -> None:
        numbers = cases if isinstance(cases, Mapping) else {word: number for number, word in enumerate(cases)}
        self.cases = {word: IntegerAttr(number, type_) for word, number in numbers.items()}
        self.words: dict[Attribute, str] = {attribute: word for word, attribute in self.cases.items()}
        super().__init__(
            f"allowed {type_} cases: {', '.join(map(str, numbers.values()))}",
            self.words.__contains__,
            decode=self.words.__getitem__,
            encode=self.cases.__getitem__,
            notation="word",
            detail=tuple(self.cases),
        )


ANY_ATTRIBUTE = Property("any attribute", lambda _: True)
FLAG = Property(
    "unit attribute",
    lambda a: a is UNIT,
    optional=True,
    decode=lambda _: True,
    encode=lambda value: UNIT if value else None,
    notation="flag",
)
I32_ATTR, I64_ATTR, INDEX_ATTR = integer(I32), integer(I64), integer(INDEX)
BOOL_ATTR = integer(I1, "bool attribute")._changed(decode=lambda a: bool(a.value), notation="boolean")
F32_ATTR, F64_ATTR = floating(F32), floating(F64)
I32_ARRAY, I64_ARRAY, BOOL_ARRAY = dense_array(I32, I32_ATTR), dense_array(I64, I64_ATTR), dense_array(I1, BOOL_ATTR)
STRING = Property(
    "string attribute", lambda a: isinstance(a, StringAttr), decode=_VALUE, encode=StringAttr, notation="string"
)
OWN_SYMBOL = STRING._changed(notation="symbol")
"""A string that a format writes as `@name`."""
FLAT_SYMBOL = Property(
    "flat symbol reference attribute",
    lambda a: isinstance(a, SymbolRefAttr) and not a.nested,
    encode=SymbolRefAttr,
    notation="symbol",
)
SYMBOL_REF = instance_of(SymbolRefAttr, "symbol reference attribute")._changed(encode=SymbolRefAttr)
TYPE_ATTR = Property(
    "any type attribute", lambda a: isinstance(a, TypeAttr), decode=_VALUE, encode=TypeAttr, notation="type"
)
FUNCTION_TYPE = TYPE_ATTR.such_that("", lambda t: isinstance(t, FunctionType))._changed(
    summary="type attribute of function type"
)
TYPED_ATTRIBUTE = Property("TypedAttr instance", lambda a: getattr(a, "type", None) is not None)
ELEMENTS = instance_of(ElementsAttr, "constant vector/tensor attribute")
AFFINE_MAP = instance_of(AffineMapAttr, "AffineMap attribute")
AFFINE_SET = instance_of(AffineSetAttr, "IntegerSet attribute")
DICTIONARY = instance_of(DictionaryAttr, "dictionary of named attribute values")._changed(encode=DictionaryAttr.of)
DICTIONARIES = array_of(DICTIONARY, "Array of dictionary attributes").or_none()

DYNAMIC = -(2**63)
"""In an array of static indices, the place of one that is an operand."""


def i32_array(*values: int) -> DenseArrayAttr:
    return DenseArrayAttr(I32, values)


def array_values(attribute: Attribute) -> tuple[int, ...]:
    """The numbers of a property that has been verified as `I32_ARRAY` or `I64_ARRAY`."""
    assert isinstance(attribute, DenseArrayAttr)
    return attribute.values
