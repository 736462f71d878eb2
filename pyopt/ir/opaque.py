"""Types and attributes of other dialects, kept as text with the parts that pyopt must track set apart."""

from __future__ import annotations

import re

from pyopt.ir.attributes import Attribute
from pyopt.ir.elements import ELIDED
from pyopt.ir.interned import HAS_OPAQUE, MAY_HAVE_ALIAS, Interned
from pyopt.ir.spelling import Speller
from pyopt.ir.types import Type

Body = tuple[str | Interned, ...]
"""Text, with symbol references, alias uses, resources and distinct identities as objects."""

_PRETTY = re.compile(r"[A-Za-z][A-Za-z0-9_.]*(<.*>)?", re.DOTALL)


class Aliased(Attribute):
    """A use of an alias in kept text. It prints as an alias again, since only that is known to parse."""

    own_flags = MAY_HAVE_ALIAS
    value: Interned
    is_needed: bool = False
    """Whether the value, written out in its place, would not parse or would take in what follows."""

    def spell(self, p: Speller) -> str:
        return p(self.value)


class KeptConstant(Attribute):
    """`dense<...>` of `count` elements, in kept text. It is written as it was, unless it is elided."""

    text: str
    count: int

    def spell(self, p: Speller) -> str:
        return ELIDED if p.elide_above is not None and self.count > p.elide_above else self.text


def spell_body(body: Body, p: Speller) -> str:
    return "".join([part if isinstance(part, str) else p(part) for part in body])


def spell_prefixed(dialect: str, text: str) -> str:
    return f"{dialect}.{text}" if _PRETTY.fullmatch(text) else f"{dialect}<{text}>"


class OpaqueType(Type):
    """`!tf_type.resource<tensor<f32>>` is `OpaqueType("tf_type", ("resource<tensor<f32>>",))`."""

    own_flags = HAS_OPAQUE | MAY_HAVE_ALIAS
    dialect: str
    body: Body

    @property
    def text(self) -> str:
        return spell_body(self.body, Speller())

    def spell(self, p: Speller) -> str:
        return "!" + spell_prefixed(self.dialect, spell_body(self.body, p))


class OpaqueAttr(Attribute):
    own_flags = HAS_OPAQUE | MAY_HAVE_ALIAS
    dialect: str
    body: Body
    type: Type | None = None

    @property
    def text(self) -> str:
        return spell_body(self.body, Speller())

    def spell(self, p: Speller) -> str:
        text = "#" + spell_prefixed(self.dialect, spell_body(self.body, p))
        return text if self.type is None else f"{text} : {p(self.type)}"
