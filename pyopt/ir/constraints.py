"""What an op definition can demand of its operands, results and properties."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from pyopt.ir.attributes import (
    UNIT,
    ArrayAttr,
    Attribute,
    DenseArrayAttr,
    DictionaryAttr,
    IntegerAttr,
    StringAttr,
    SymbolRefAttr,
    TypeAttr,
)
from pyopt.ir.opaque import OpaqueAttr
from pyopt.ir.types import I1, I32, I64, INDEX, FunctionType, Type


class Constraint:
    """A set of types. `summary` completes the message "operand #0 must be ..."."""

    variadic = False
    optional = False

    def __init__(self, summary: str, accepts: Callable[[Type], bool]) -> None:
        self.summary = summary
        self.accepts = accepts

    def infer(self, known: dict[Constraint, Type]) -> Type | None:
        """The one type that fits, given the types that other constraints of the op have met."""
        return known.get(self)

    def record(self, type_: Type, known: dict[Constraint, Type]) -> None:
        """Note that a value under this constraint has `type_`."""


class Exactly(Constraint):
    def __init__(self, type_: Type, summary: str | None = None) -> None:
        super().__init__(summary or str(type_), lambda other: other is type_)
        self.type = type_

    def infer(self, known: dict[Constraint, Type]) -> Type | None:
        return self.type


class SameType(Constraint):
    """A type variable: all values of an op that share this object have one type."""

    def __init__(self, constraint: Constraint, mismatch: str | None = None) -> None:
        super().__init__(constraint.summary, constraint.accepts)
        self.mismatch = mismatch or "requires the same type for all operands and results"

    def record(self, type_: Type, known: dict[Constraint, Type]) -> None:
        known.setdefault(self, type_)


class Derived(Constraint):
    """A type computed from a type variable, such as `i1` in the shape of an operand."""

    def __init__(self, constraint: Constraint, source: SameType, derive: Callable[[Type], Type], mismatch: str) -> None:
        super().__init__(constraint.summary, constraint.accepts)
        self.source = source
        self.derive = derive
        self.mismatch = mismatch

    def infer(self, known: dict[Constraint, Type]) -> Type | None:
        return self.derive(known[self.source]) if self.source in known else None


class Variadic(Constraint):
    """Any number of values, or with `optional` at most one."""

    variadic = True

    def __init__(self, each: Constraint, *, optional: bool = False) -> None:
        super().__init__(each.summary if optional else f"variadic of {each.summary}", each.accepts)
        self.each = each
        self.optional = optional

    def infer(self, known: dict[Constraint, Type]) -> Type | None:
        return self.each.infer(known)

    def record(self, type_: Type, known: dict[Constraint, Type]) -> None:
        self.each.record(type_, known)


ANY_TYPE = Constraint("any type", lambda _: True)
ANY_TYPES = Variadic(ANY_TYPE)
BOOL = Exactly(I1, "1-bit signless integer")
AN_INDEX = Exactly(INDEX)


class Property:
    """An inherent attribute. One that has a `default` gets it when none is given.

    If the attribute has a type, `type` names the variable that this must equal.
    """

    def __init__(
        self,
        summary: str,
        accepts: Callable[[Attribute], bool],
        *,
        optional: bool = False,
        default: Attribute | None = None,
        type: SameType | None = None,
    ) -> None:
        self.summary = summary
        self.accepts = accepts
        self.optional = optional or default is not None
        self.default = default
        self.type = type

    def or_none(self) -> Property:
        """The same property, made optional."""
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__, optional=True)
        return twin

    def normalize(self, attribute: Attribute) -> Attribute:
        return attribute


class Keyword(Property):
    """An integer that custom syntax writes as one of the words in `cases`."""

    def __init__(self, cases: Sequence[str], type_: Type = I64) -> None:
        self.cases = {word: IntegerAttr(number, type_) for number, word in enumerate(cases)}
        self.words: dict[Attribute, str] = {attribute: word for word, attribute in self.cases.items()}
        summary = f"allowed {type_} cases: {', '.join(map(str, range(len(cases))))}"
        super().__init__(summary, self.words.__contains__)


class Flags(Property):
    """A set of words, held as `#dialect.mnemonic<a, b>` and written `<a, b>` in custom syntax."""

    def __init__(
        self,
        name: str,
        words: Sequence[str],
        *,
        separator: str = ", ",
        everything: str | None = None,
        defaulted: bool = True,
    ) -> None:
        """`name` is `dialect.mnemonic`, and `everything` is a word that stands for all of them."""
        self.dialect, _, self.mnemonic = name.partition(".")
        self.words = tuple(words)
        self.separator = separator
        self.everything = everything
        default = self.of(()) if defaulted else None
        super().__init__(f"#{name} flags", lambda a: self.read(a) is not None, optional=True, default=default)

    def of(self, words: Sequence[str] | frozenset[str]) -> Attribute:
        chosen = [word for word in self.words if word in words]
        if self.everything and len(chosen) == len(self.words):
            chosen = [self.everything]
        return OpaqueAttr(self.dialect, (f"{self.mnemonic}<{self.separator.join(chosen) or 'none'}>",))

    def read(self, attribute: Attribute | None) -> frozenset[str] | None:
        """The words that are set, or None if `attribute` is no such set."""
        if attribute is None:
            return frozenset()
        if not isinstance(attribute, OpaqueAttr) or attribute.dialect != self.dialect:
            return None
        mnemonic, _, rest = attribute.text.partition("<")
        words = {word.strip() for word in rest.removesuffix(">").split(",")} - {"none"}
        if self.everything in words:
            words = words - {self.everything} | set(self.words)
        return frozenset(words) if mnemonic == self.mnemonic and words <= set(self.words) else None

    def normalize(self, attribute: Attribute) -> Attribute:
        words = self.read(attribute)
        return attribute if words is None else self.of(words)


def _is_dictionary_array(attribute: Attribute) -> bool:
    return isinstance(attribute, ArrayAttr) and all(isinstance(e, DictionaryAttr) for e in attribute.elements)


ANY_ATTRIBUTE = Property("any attribute", lambda _: True)
FLAG = Property("unit attribute", lambda a: a is UNIT, optional=True)
STRING = Property("string attribute", lambda a: isinstance(a, StringAttr))
FLAT_SYMBOL = Property("flat symbol reference attribute", lambda a: isinstance(a, SymbolRefAttr) and not a.nested)
FUNCTION_TYPE = Property(
    "type attribute of function type", lambda a: isinstance(a, TypeAttr) and isinstance(a.value, FunctionType)
)
DICTIONARIES = Property("Array of dictionary attributes", _is_dictionary_array, optional=True)
I32_ARRAY = Property("i32 dense array attribute", lambda a: isinstance(a, DenseArrayAttr) and a.element is I32)
I64_ARRAY = Property("i64 dense array attribute", lambda a: isinstance(a, DenseArrayAttr) and a.element is I64)


def i32_array(*values: int) -> DenseArrayAttr:
    return DenseArrayAttr(I32, values)


def array_values(attribute: Attribute) -> tuple[int, ...]:
    """The numbers of a property that has been verified as `I32_ARRAY` or `I64_ARRAY`."""
    assert isinstance(attribute, DenseArrayAttr)
    return attribute.values
