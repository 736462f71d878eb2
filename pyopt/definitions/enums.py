"""Attributes that hold one word out of several, or any number of them."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from types import new_class
from typing import Any

from pyopt.definitions.namespaces import Namespace
from pyopt.definitions.properties import Keyword, Property, array_of
from pyopt.definitions.records import DialectAttr
from pyopt.ir.attributes import Attribute


def _record(dialect: Namespace, mnemonic: str, syntax: str, value: Property) -> Any:
    settings = {"dialect": dialect, "mnemonic": mnemonic, "syntax": syntax}
    name = mnemonic.title().replace("_", "")
    return new_class(name, (DialectAttr,), settings, lambda members: members.update(value=value))


class Enum(Property):
    """Read by name as its word. With the `syntax` "$value" it is written `#dialect<mnemonic word>`."""

    def __init__(self, dialect: Namespace, mnemonic: str, words: Sequence[str], syntax: str = "`<` $value `>`") -> None:
        self.words = tuple(words)
        self.record = _record(dialect, mnemonic, syntax, Keyword(words))
        super().__init__(
            f"#{dialect.name}.{mnemonic} attribute: {', '.join(words)}",
            lambda attribute: isinstance(attribute, self.record),
            decode=lambda attribute: attribute.value,
            encode=self.of,
            notation="record",
            detail=self.record,
        )

    def of(self, word: str) -> Attribute:
        if word not in self.words:
            raise ValueError(f"'{word}' is not one of {', '.join(self.words)}")
        attribute: Attribute = self.record(word)
        return attribute


class Flags(Property):
    """Read by name as a `frozenset`, and written `#dialect.mnemonic<a, b>`. `everything` stands for all the words."""

    def __init__(
        self,
        dialect: Namespace,
        mnemonic: str,
        words: Sequence[str],
        *,
        separator: str = ", ",
        everything: str | None = None,
        nothing: str = "none",
    ) -> None:
        self.words = tuple(words)
        self.separator = separator
        self.everything = everything
        self.nothing = nothing
        chosen = array_of(Keyword(words), "words")
        chosen.notation, chosen.detail = "words", self
        self.record = _record(dialect, mnemonic, "`<` $value `>`", chosen)
        super().__init__(
            f"#{dialect.name}.{mnemonic} flags",
            lambda attribute: isinstance(attribute, self.record),
            optional=True,
            decode=self.read,
            encode=self.of,
            notation="record",
            detail=self.record,
        )

    def of(self, words: Collection[str]) -> Attribute:
        attribute: Attribute = self.record(tuple([word for word in self.words if word in words]))
        return attribute

    def read(self, attribute: Attribute | None) -> frozenset[str]:
        """The words that are set."""
        return frozenset(getattr(attribute, "value", ()))
