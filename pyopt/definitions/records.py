"""A dialect's own types and attributes: classes with typed parameters and a format, interned like builtin ones.

class Window(DialectAttr, dialect=acme, mnemonic="window", syntax="`<` struct(params) `>`"):
    sizes: tuple[int, ...] = parameter(I64_ARRAY)
    wraps: bool = parameter(BOOL_ATTR, default=False)
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar, Self, dataclass_transform

from pyopt.definitions.namespaces import Namespace
from pyopt.definitions.properties import Property
from pyopt.ir.attributes import Attribute
from pyopt.ir.interned import Interned
from pyopt.ir.opaque import OpaqueAttr, OpaqueType, spell_prefixed
from pyopt.ir.services import service
from pyopt.ir.spelling import Speller
from pyopt.ir.types import Type

_REQUIRED: Any = object()

if TYPE_CHECKING:
    _TypeBase = Type
    _AttrBase = Attribute
else:  # A record has `dialect` and `text` too, so a program that expects an opaque value can take it for one.
    _TypeBase, _AttrBase = OpaqueType, OpaqueAttr


def parameter(kind: Property, *, default: Any = _REQUIRED) -> Any:
    """A field of a record, which holds the plain value of that kind of property."""
    return kind if default is _REQUIRED else kind.implying(default)


class Record(Interned):
    """`check` may refuse parameters, as they are read, by raising `Malformed`."""

    namespace: ClassVar[Namespace]
    dialect: ClassVar[str]
    sigil: ClassVar[str]
    mnemonic: ClassVar[str]
    syntax: ClassVar[str]
    parameters: ClassVar[dict[str, Property]]

    def __init_subclass__(cls, dialect: Namespace | None = None, mnemonic: str = "", syntax: str = "") -> None:
        cls.parameters = {name: kind for name, kind in vars(cls).items() if isinstance(kind, Property)}
        cls._set_fields(tuple(cls.parameters))
        for name, kind in cls.parameters.items():
            if kind.optional:
                setattr(cls, name, kind.value(None))
            else:
                delattr(cls, name)
        if dialect is not None:
            cls.namespace, cls.dialect, cls.mnemonic, cls.syntax = dialect, dialect.name, mnemonic, syntax
            dialect.records[cls.sigil + mnemonic] = cls
            if not dialect.lazy:
                service("check_format")(cls)

    def check(self) -> None:
        pass

    def replace(self, **changes: Any) -> Self:
        """The record that has these parameters changed."""
        changes = {name: tuple(value) if type(value) is list else value for name, value in changes.items()}
        return type(self)(**{name: getattr(self, name) for name in self.parameters} | changes)

    def spell_body(self, p: Speller) -> str:
        """What follows the mnemonic."""
        text: str = service("spell_record")(self, p) if self.syntax else ""
        return text

    @property
    def text(self) -> str:
        return self.mnemonic + self.spell_body(Speller())

    @property
    def body(self) -> tuple[str]:
        return (self.text,)

    def spell(self, p: Speller) -> str:
        return self.sigil + spell_prefixed(self.dialect, self.mnemonic + self.spell_body(p))


@dataclass_transform(eq_default=False, field_specifiers=(parameter,))
class DialectType(Record, _TypeBase):
    sigil = "!"


@dataclass_transform(eq_default=False, field_specifiers=(parameter,))
class DialectAttr(Record, _AttrBase):
    """One that has a `type` is followed by it, as in `#complex.number<...> : complex<f32>`."""

    sigil = "#"

    def spell(self, p: Speller) -> str:
        type_ = getattr(self, "type", None) if "type" not in self.parameters else None
        return super().spell(p) + ("" if type_ is None else f" : {p(type_)}")


def record_property(kind: type[DialectAttr], summary: str | None = None) -> Property:
    """A property that holds such a record. A format writes it without its prefix, unless it is `qualified`."""
    summary = summary or f"#{kind.dialect}.{kind.mnemonic} attribute"
    return Property(summary, lambda attribute: isinstance(attribute, kind), notation="record", detail=kind)
