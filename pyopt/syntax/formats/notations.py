"""How each kind of property is read and written where a format names it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from pyopt.definitions.properties import Property
from pyopt.ir.attributes import Attribute, FloatAttr, IntegerAttr
from pyopt.ir.diagnostics import Unfit
from pyopt.ir.spelling import Speller
from pyopt.ir.strings import bare_or_quoted, decimal, quote, unquote
from pyopt.ir.types import FloatType
from pyopt.syntax.attributes.foreign_bodies import key_name, symbol_name
from pyopt.syntax.attributes.numbers import float_bits, integer_value


def _read_number(spec: Property, name: str, tokens: list[str | None]) -> Attribute:
    literal, type_ = "".join(filter(None, tokens)), spec.detail
    if isinstance(type_, FloatType):
        return FloatAttr(float_bits(literal, type_), type_)
    return IntegerAttr(integer_value(literal, type_), type_)


def _read_word(spec: Property, name: str, token: str) -> str:
    if key_name(token) not in spec.detail:
        raise Unfit(
            "expected string or keyword containing one of the following enum values "
            f"for attribute '{name}' [{', '.join(spec.detail)}]"
        )
    return key_name(token)


def _read_words(spec: Property, name: str, *given: str) -> Sequence[str]:
    flags = spec.detail
    if not {*flags.words, flags.nothing, flags.everything}.issuperset(given):
        raise Unfit(f"expected '{name}' to be among: {flags.nothing}, {', '.join(flags.words)}")
    return [word for word in flags.words if word in given or flags.everything in given]


READERS: dict[str, tuple[str, Callable[..., Any]]] = {
    "attribute": ("ATTRIBUTE", lambda spec, name, attribute: attribute),
    "number": ("number_literal", _read_number),
    "boolean": ("boolean_literal", lambda spec, name, word: word == "true"),
    "string": ("STRING", lambda spec, name, token: unquote(token)),
    "symbol": ("SYMBOL", lambda spec, name, token: symbol_name(token)),
    "type": ("TYPE", lambda spec, name, type_: type_),
    "word": ("NAME | STRING", _read_word),
    "words": ('NAME (("," | "|") NAME)*', _read_words),
}
"""A Lark expression, and the function from the property, its name and the children to a value or an attribute.

Lists and records are made of these. A `custom` notation has its own, whose rule keeps all its tokens.
"""


def _spell_words(spec: Property, attribute: Any, p: Speller) -> str:
    flags, words = spec.detail, spec.decode(attribute)
    if flags.everything and len(words) == len(flags.words):
        return str(flags.everything)
    return str(flags.separator.join(words) or flags.nothing)


def _spell_list(spec: Property, attribute: Any, p: Speller) -> str:
    item = spec.detail
    items = getattr(attribute, "elements", None) or map(item.encode, spec.decode(attribute))
    if item.notation == "number" and not isinstance(item.detail, FloatType):
        return f"[{', '.join(map(decimal, spec.decode(attribute)))}]"
    return f"[{', '.join([str(spell(item, element, p)) for element in items])}]"


def _spell_symbol(spec: Property, attribute: Any, p: Speller) -> str:
    return p(attribute) if hasattr(attribute, "root") else "@" + bare_or_quoted(attribute.value)


def _spell_items(spec: Property, attribute: Any, p: Speller) -> str | None:
    texts = [spell(spec.detail, element, p) for element in attribute.elements]
    return ", ".join(filter(None, texts)) if texts and all(texts) else None


_WRITERS: dict[str, Callable[[Property, Any, Speller], str | None]] = {
    "attribute": lambda spec, attribute, p: p(attribute),
    "flag": lambda spec, attribute, p: "",
    "number": lambda spec, attribute, p: attribute.spell(p).partition(" : ")[0],
    "boolean": lambda spec, attribute, p: p(attribute),
    "string": lambda spec, attribute, p: quote(attribute.value),
    "symbol": _spell_symbol,
    "type": lambda spec, attribute, p: p(attribute),
    "word": lambda spec, attribute, p: bare_or_quoted(spec.decode(attribute)),
    "words": _spell_words,
    "list": _spell_list,
    "items": _spell_items,
    "custom": lambda spec, attribute, p: spec.detail.write(p, attribute),
    "record": lambda spec, record, p: p.alias(record) or record.spell_body(p).lstrip() or p(record),
}


def spell(spec: Property, attribute: Attribute, p: Speller) -> str | None:
    """None if the notation cannot say it."""
    return _WRITERS[spec.notation](spec, attribute, p)
