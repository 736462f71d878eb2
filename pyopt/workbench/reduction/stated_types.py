"""Guesses the type of a value of a carried op from the op's text. Only a reduction may: its command is the judge."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import lru_cache

from pyopt.ir.carried_text import EMBEDDED, USES, CarriedText, Embedded, Hole
from pyopt.ir.diagnostics import ParseError
from pyopt.ir.elements import ElementsAttr
from pyopt.ir.interned import Interned
from pyopt.ir.types import UNKNOWN_TYPE, Type
from pyopt.ir.values import Binding, OpResult, Value
from pyopt.syntax.reader.files import parse_type

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|->|[\w!.$%]+|\S')
_BINDING, _OPERAND = "%binding", "%operand"
_MARKS = {**dict.fromkeys(USES, f" {_OPERAND} "), Hole.BINDING: f" {_BINDING} ", Hole.TIED: f" {_BINDING} {_OPERAND} "}


def likely_type(value: Value) -> Type:
    """Its type if that is known. Else for a result the last that is stated, and for an argument that in `%x: T` or
    that of `%y` in `%x = %y`.
    """
    if value.type is not UNKNOWN_TYPE or not isinstance(value, OpResult | Binding) or value.op.carried is None:
        return value.type
    op = value.op
    arguments, results = _stated(value.op.carried, op.properties.get(EMBEDDED))
    if isinstance(value, Binding):
        stated = arguments[op.bindings.index(value)] if len(arguments) == len(op.bindings) else UNKNOWN_TYPE
        if isinstance(stated, Type):
            return stated
        start = op.operands[stated] if stated < len(op.operands) else value
        return start.type if isinstance(start, Binding) and start.op is op else likely_type(start)
    return results[value.index - len(op.results)] if len(results) >= len(op.results) else UNKNOWN_TYPE


@lru_cache(maxsize=4096)
def _stated(text: CarriedText, held: Interned | None) -> tuple[list[Type | int], list[Type]]:
    """For each binding its type, or the index of the operand that it starts as. Then the last list of types."""
    items = iter(held.items if isinstance(held, Embedded) else ())
    words: list[str] = []
    for part in text.parts:
        if part in (Hole.EMBEDDED, Hole.ATTRIBUTE):
            item = next(items)
            words.append(f"_ : {item.type}" if isinstance(item, ElementsAttr) else str(item))
        else:
            words.append(part if isinstance(part, str) else _MARKS.get(part, " "))
    phrases = _phrases("".join(words))
    arguments: list[Type | int] = []
    operands = 0
    for index, phrase in enumerate(phrases):
        operands += phrase == _OPERAND
        match phrases[index : index + 3] if phrase == _BINDING else None:
            case [_, ":", stated]:
                arguments.append(_type(stated))
            case [_, "=", "%operand"] | [_, "%operand", *_]:
                arguments.append(operands)
            case [*_]:
                arguments.append(UNKNOWN_TYPE)
    starts = [index for index, phrase in enumerate(phrases) if phrase in (":", "->", "to")]
    types = [_type(phrase) for phrase in phrases[starts[-1] :]] if starts else []
    return arguments, [type_ for type_ in types if type_ is not UNKNOWN_TYPE]


def _phrases(text: str) -> list[str]:
    """Its tokens, each with the angle brackets that follow it, and without all that is in braces."""
    spans: list[tuple[int, int]] = []
    opened: list[str] = []
    for token in _TOKEN.finditer(text):
        if token[0] in ("<", "{"):
            opened.append(token[0])
        if not opened:
            spans.append(token.span())
        elif opened[0] == "<" and spans:
            spans[-1] = spans[-1][0], token.end()
        if opened and opened[-1] + token[0] in ("<>", "{}"):
            opened.pop()
    return [text[start:end] for start, end in spans]


def _type(phrase: str) -> Type:
    with suppress(ParseError):
        return parse_type(phrase)
    return UNKNOWN_TYPE
