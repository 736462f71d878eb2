"""Turns a rule of a Lark grammar into a regular expression, for looking ahead without running a parser."""

from __future__ import annotations

import re
from functools import cache

from pyopt.syntax.lalr.tables import compiled, definitions_in, grammar

SPACE = r"[ \t\n\0]*+(?>//[^\n]*+[ \t\n\0]*+)*+"
"""What may stand between any two tokens."""

_GRAMMARS = ("tokens", "types", "statements", "boundaries")
_PIECE = r'//.*|/(?P<pattern>(?:[^/\\]|\\.)+)/|"(?P<literal>[^"]+)"|(?P<name>\w+)(?:\{(?P<argument>\w+)\})?|\S'


@cache
def _bodies() -> dict[str, str]:
    texts = [definitions_in(grammar(name)) for name in _GRAMMARS]
    return {name: text.partition(":")[2] for definitions in texts for name, text in definitions.items()}


@cache
def pattern_of(name: str, item: str = "") -> str:
    """For a terminal, or a rule that holds neither itself nor a declared phrase. `item` is a template's argument.

    A rule takes the space after each of its tokens. Like Lark's parser, it never gives back what it has repeated.
    """
    space = "" if name.isupper() else SPACE
    pieces: list[str] = []
    openings: list[int] = []
    for piece in compiled(_PIECE).finditer(_bodies()[name]):
        if part := item if piece["name"] == "item" else piece["name"]:
            pieces.append(f"(?:{pattern_of(part, piece['argument'] or '')}{space if part.isupper() else ''})")
        elif piece["literal"]:
            pieces.append(f"(?:{re.escape(piece['literal'])}{space})")
        elif piece[0] in ("*", "+"):
            pieces[-1] = f"(?>{pieces[-1]}){piece[0]}+"
        elif piece[0] in ("(", "["):
            openings.append(len(pieces))
        elif piece[0] in (")", "]"):
            start = openings.pop()
            inside = "".join(pieces[start:])
            pieces[start:] = [f"(?:{inside})" if piece[0] == ")" else f"(?>{inside})?+"]
        elif not piece[0].startswith("//"):
            pieces.append(f"(?:{piece['pattern']})" if piece["pattern"] else piece[0])
    return f"(?:{''.join(pieces)})"


@cache
def rule_pattern(name: str) -> re.Pattern[str]:
    return compiled(pattern_of(name))
