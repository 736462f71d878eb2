"""Tells, without a syntax for the op at hand, where a statement starts and whether a brace opens a region.

The patterns are the rules of `grammar/boundaries.lark`. `starts_plainly` knows the commonest cases without them.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache

from pyopt.ir.native import i64
from pyopt.syntax.lalr.patterns import SPACE, pattern_of, rule_pattern
from pyopt.syntax.lalr.tables import compiled
from pyopt.syntax.scanning.characters import (
    AT,
    BLANK,
    CARET,
    CLOSING_BRACE,
    COLON,
    COMMA,
    EQUALS,
    LINE_FEED,
    OPENING_BRACE,
    PARENTHESIS,
    PERCENT,
    QUOTE,
    SLASH,
    is_at,
    is_letter,
    skip_digits,
    skip_indent,
    skip_name,
    skip_word,
)

IN_CARRIED = "?"
"""The default dialect in the regions of a carried op, which pyopt cannot know."""

STANDARD = "std"
"""That in a file from before 2022, where the ops of `std` need no prefix in any region."""

Matcher = Callable[[str, int], re.Match[str] | None]

_LONGEST_LINE = 4096


@cache
def _before(rule: str) -> Matcher:
    """Matches the space up to the start of that rule."""
    return compiled(f"{SPACE}(?={pattern_of(rule)})").match


def next_statement(dialect: str) -> Matcher:
    """Matches the space before a statement, a region's closing brace, or the end of the file."""
    return _before("carried_statement_start" if dialect in (IN_CARRIED, STANDARD) else "statement_start")


def next_start(text: str, end: int, dialect: str) -> int:
    """Where that space ends if it starts at `end`, or -1. Most files never need the pattern, which is slow to build."""
    start = skip_indent(text, end)
    if is_at(text, start, SLASH) and is_at(text, start + 1, SLASH):
        start = max(start, text.find("\n", start))
    while is_at(text, start, LINE_FEED):
        start = skip_indent(text, start + 1)
    if start == len(text) or is_at(text, start, CLOSING_BRACE) or starts_plainly(text, start, len(text)):
        return start
    match = next_statement(dialect)(text, end)
    return -1 if match is None else match.end()


def starts_plainly(text: str, start: i64, end: i64) -> bool:
    """Whether a `statement_start` of `grammar/boundaries.lark` is here, in one of the ways that tools print most.

    Nothing from `end` on has a say.
    """
    position = start
    if is_at(text, start, PERCENT):
        position = _past_results(text, start, end)
        if position == start:
            return False
    elif is_at(text, start, CARET):
        stop = skip_name(text, start + 1, end)
        return stop > start + 1 and (is_at(text, stop, COLON) or is_at(text, stop, PARENTHESIS))
    if is_at(text, position, QUOTE):
        stop = skip_word(text, position + 1, end, with_minus=False)
        return is_at(text, stop, QUOTE) and is_at(text, stop + 1, PARENTHESIS)
    stop = skip_word(text, position, end, with_minus=False)
    if stop == position or not is_letter(ord(text[position])):
        return False
    if text.find(".", position, stop - 1) < 0 and text[position:stop] not in ("return", "call"):
        return False
    if position > start:
        return True
    while stop < end and ord(text[stop]) in (BLANK, LINE_FEED):
        stop += 1
    follower = ord(text[stop]) if stop < end else 0
    return follower in (PERCENT, AT, CARET, OPENING_BRACE, CLOSING_BRACE, PARENTHESIS) or is_letter(follower)


def _past_results(text: str, start: i64, end: i64) -> i64:
    """Where the op's name is after `%a, %b:2 = `, or else `start`."""
    position = start
    while is_at(text, position, PERCENT) and (stop := skip_name(text, position + 1, end)) > position + 1:
        if is_at(text, stop, COLON) and (count := skip_digits(text, stop + 1, end)) > stop + 1:
            stop = count
        if is_at(text, stop, BLANK) and is_at(text, stop + 1, EQUALS):
            return skip_indent(text, stop + 2)
        if not is_at(text, stop, COMMA):
            break
        position = skip_indent(text, stop + 1)
    return start


def statements_follow() -> Matcher:
    """Matches just after a carried op's brace, if a statement or the closing brace is next."""
    return _before("carried_body_start")


def comes_next(rule: str, text: str, position: int) -> bool:
    return _before(rule)(text, position) is not None


def ends_defined_op(text: str, end: int, dialect: str) -> bool:
    """Whether what follows is no part of an op that has come to the end of its syntax."""
    return bool(
        comes_next("location_start", text, end)
        or next_start(text, end, dialect) >= 0
        or rule_pattern("WORD_ON_NEW_LINE").match(text, end)
    )


def holds_nothing(text: str, brace: int) -> bool:
    return rule_pattern("EMPTY_BRACES").match(text, brace) is not None


def opens_region(text: str, brace: int) -> bool:
    """Whether the brace in a carried op opens a region, and not a dictionary, `{%a, %b}` or `{@a, @b}`."""
    if holds_nothing(text, brace) or compiled(r"(?<![\w$.@%])attributes\s*\Z").search(text, max(brace - 40, 0), brace):
        return False
    return statements_follow()(text, brace + 1) is not None


def indentation(text: str, position: int) -> int:
    """That of the line in which `position` is."""
    line = text[text.rfind("\n", max(position - _LONGEST_LINE, 0), position) + 1 or max(position - 80, 0) : position]
    return len(line) - len(line.lstrip())


def surely_ends(text: str, start: int, following: int, *, ends_open: bool) -> bool:
    """Whether the op that has the lines from `start` to itself cannot go on with the statement at `following`."""
    if text.startswith("}", following) or following == len(text):
        return True
    return (not ends_open or text[following] == "%") and indentation(text, following) <= indentation(text, start)
