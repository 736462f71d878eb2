"""Tells, without a grammar for the op at hand, where a statement starts and whether a brace opens a region."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache

from pyopt.syntax.attributes.scanner import SPACE
from pyopt.syntax.lalr.tables import compiled

IN_CARRIED = "?"
"""The default dialect in the regions of a carried op, which pyopt cannot know."""

_WORD_END = r"(?![\w$.])"
_DOTTED = r"[A-Za-z_][\w$]*+\.[\w$.]++"
_UNDOTTED = rf"(?:return|yield|call|call_indirect|constant|func|module|unrealized_conversion_cast){_WORD_END}"
_QUOTED = r'"[^"\n]*+"\s*+\('
_RESULTS = r"(?:%[\w$.-]++\s*+(?::\s*+[0-9]++\s*+)?(?:,\s*+|(?==)))++=\s*+"
_LABEL = r"\^[\w$.-]++\s*+[:(]"

Matcher = Callable[[str, int], re.Match[str] | None]


def _op_start(in_carried: bool) -> str:
    named = "[A-Za-z_]" if in_carried else f"{_DOTTED}|{_UNDOTTED}"
    return rf"{_RESULTS}(?:{_QUOTED}|{named})|{_QUOTED}|(?:{_DOTTED}|{_UNDOTTED})(?!\s*+[=,])|{_LABEL}"


@cache
def next_statement(in_carried: bool) -> Matcher:
    """Matches the space before a statement, a region's closing brace, or the end of the file."""
    return compiled(rf"{SPACE}(?={_op_start(in_carried)}|\}}|[#!][\w$-]++\s*+=|\{{-#|\Z)").match


def starts_op_with_results(text: str, position: int) -> bool:
    """Whether an op surely starts here, even in the middle of a line."""
    return compiled(rf"{_RESULTS}(?:{_QUOTED}|{_DOTTED})").match(text, position) is not None


def holds_nothing(text: str, position: int) -> bool:
    """Whether the brace holds at most a word and a dictionary, on one line: `{}`, `{ arith.addf }`.

    It may be a region, but it has no values, so keeping it as text does no harm.
    """
    pattern = r"\{[ \t]*+(?:[\w$.]++[ \t]*+(?:\{[^{}%\n]*+\}[ \t]*+)?)?\}"
    return compiled(pattern).match(text, position) is not None


def opens_region(text: str, position: int) -> bool:
    """Whether the brace in a carried op opens a region, and not a dictionary, `{%a, %b}` or `{@a, @b}`."""
    if holds_nothing(text, position) or text[max(position - 40, 0) : position].rstrip().endswith("attributes"):
        return False
    return statements_follow()(text, position + 1) is not None


@cache
def statements_follow() -> Matcher:
    """Matches just after a carried op's brace, if a statement or the closing brace is next."""
    return compiled(rf"{SPACE}(?:{_op_start(True)}|\}})").match
