"""A dialect's own types and attributes: classes with typed parameters and a format, interned like builtin ones.

class Window(DialectAttr, dialect=acme, mnemonic="window", syntax="`<` struct(params) `>`"):
    sizes: tuple[int, ...] = parameter(I64_ARRAY)
    wraps: bool = parameter(BOOL_ATTR, default=False)
"""

from __future__ import annotations

from typing import Any, ClassVar, Self, dataclass_transform

from pyopt.definitions.namespaces import Namespace
from pyopt.definitions.properties import Property
from pyopt.ir.attributes import Attribute
from pyopt.ir.diagnostics import DefinitionError
from pyopt.ir.interned import MAY_HAVE_ALIAS, Interned
from pyopt.ir.opaque import OpaqueAttr, OpaqueType, spell_prefixed
from pyopt.ir.services import service
from pyopt.ir.spelling import Speller
from pyopt.ir.types import Type

_REQUIRED: Any = object()


def parameter(kind: Property, *, default: Any = _REQUIRED) -> Any:
    """A field of a record, which holds the plain value of that kind of property."""
    return kind if default is _REQUIRED else kind.implying(default)


class Record(Interned):
    """`check` may refuse parameters, as they are read, by raising `Malformed`.

    A field `flags_` is the parameter `flags`, which is how one gets a name that Python or this class has taken.
    """

    own_flags = MAY_HAVE_ALIAS
    namespace: ClassVar[Namespace]
    dialect: ClassVar[str]
    sigil: ClassVar[str]
    mnemonic: ClassVar[str]
    syntax: ClassVar[str]
    parameters: ClassVar[dict[str, Property]]

    def __init_subclass__(cls, dialect: Namespace | None = None, mnemonic: str = "", syntax: str = "") -> None:
        fields = {name: kind for name, kind in vars(cls).items() if isinstance(kind, Property)}
        for name in filter(_is_taken, fields):
            raise DefinitionError(
                f"{cls.__name__} cannot have the field '{name}', which every record has: "
                f"call it '{name}_', which the syntax and the text spell '{name}'"
            )
        cls.parameters = {name.removesuffix("_"): kind for name, kind in fields.items()}
        if len(cls.parameters) < len(fields):
            raise DefinitionError(f"{cls.__name__} has two fields that differ only by a last underscore")
        cls._set_fields(tuple(fields))
        for name, kind in fields.items():
            if kind.optional:
                setattr(cls, name, kind.value(None))
            else:
                delattr(cls, name)
        if dialect is not None:
            if not mnemonic:
                raise DefinitionError(
                    f'{cls.__name__} needs its name in the text, as in mnemonic="{cls.__name__.lower()}"'
                )
            cls.namespace, cls.dialect, cls.mnemonic, cls.syntax = dialect, dialect.name, mnemonic, syntax
            dialect.records[cls.sigil + mnemonic] = cls
            if not dialect.lazy:
                service("check_format")(cls)

    def check(self) -> None:
        pass

    def replace(self, **changes: Any) -> Self:
        """The record that has these parameters changed."""
        changes = {name: tuple(value) if type(value) is list else value for name, value in changes.items()}
        return type(self)(**dict(zip(self._names, self.fields, strict=True)) | changes)

    def spell_body(self, p: Speller) -> str:
        """What follows the mnemonic."""
        text: str = service("spell_record")(self, p) if self.syntax else ""
        return text

    @property
    def text(self) -> str:
        return self.mnemonic + self.spell_body(Speller())

    def spell(self, p: Speller) -> str:
        return self.sigil + spell_prefixed(self.dialect, self.mnemonic + self.spell_body(p))


def field_name(parameter: str) -> str:
    """The field of a record that has a parameter of this name."""
    return parameter + "_" * (_is_taken(parameter) or parameter.endswith("_"))


def _is_taken(name: str) -> bool:
    return hasattr(Record, name) or name in (*Interned.__annotations__, *Record.__annotations__, "own_type")


@dataclass_transform(eq_default=False, field_specifiers=(parameter,))
class DialectType(Record, Type):
    sigil = "!"
    is_object: ClassVar[bool] = False
    """Whether a run holds a tensor of it as whatever the dialect's ops make, and not as an array."""


@dataclass_transform(eq_default=False, field_specifiers=(parameter,))
class DialectAttr(Record, Attribute):
    """One that has a `type` is followed by it, as in `#complex.number<...> : complex<f32>`."""

    sigil = "#"

    @property
    def own_type(self) -> Type | None:
        """The one that follows it, which a parameter named `type` is not."""
        return None if "type" in self.parameters else getattr(self, "type", None)

    def spell(self, p: Speller) -> str:
        return super().spell(p) + ("" if (type_ := self.own_type) is None else f" : {p(type_)}")


ForeignType = OpaqueType | DialectType
ForeignAttr = OpaqueAttr | DialectAttr
"""Those of any dialect but `builtin`, be they kept as text or records. Each has a `dialect` and a `text`."""


def record_property(kind: type[DialectAttr], summary: str | None = None) -> Property:
    """A property that holds such a record. A format writes it without its prefix, unless it is `qualified`."""
    summary = summary or f"#{kind.dialect}.{kind.mnemonic} attribute"
    return Property(summary, lambda attribute: isinstance(attribute, kind), notation="record", detail=kind)
