"""Steps over text by the codes of its characters, which compiled code does without making a string of each."""

from __future__ import annotations

from typing import Final

from pyopt.ir.native import i64

LINE_FEED: Final = 10
BLANK: Final = 32
QUOTE: Final = 34
HASH: Final = 35
DOLLAR: Final = 36
PERCENT: Final = 37
PARENTHESIS: Final = 40
COMMA: Final = 44
MINUS: Final = 45
DOT: Final = 46
SLASH: Final = 47
ZERO: Final = 48
COLON: Final = 58
EQUALS: Final = 61
AT: Final = 64
CARET: Final = 94
UNDERSCORE: Final = 95
OPENING_BRACE: Final = 123
CLOSING_BRACE: Final = 125


def code_at(text: str, position: i64) -> i64:
    """0 outside the text."""
    return ord(text[position]) if 0 <= position < len(text) else 0


def is_at(text: str, position: i64, code: i64) -> bool:
    return position < len(text) and ord(text[position]) == code


def is_letter(code: i64) -> bool:
    return 97 <= code <= 122 or code == UNDERSCORE or 65 <= code <= 90


def is_digit(code: i64) -> bool:
    return 48 <= code <= 57


def skip_digits(text: str, position: i64, end: i64) -> i64:
    while position < end and 48 <= ord(text[position]) <= 57:
        position += 1
    return position


def skip_word(text: str, position: i64, end: i64, *, with_minus: bool) -> i64:
    while position < end:
        code: i64 = ord(text[position])
        is_usual = 97 <= code <= 122 or 48 <= code <= 57 or code == UNDERSCORE
        if not (is_usual or code in (DOT, DOLLAR) or 65 <= code <= 90 or (with_minus and code == MINUS)):
            break
        position += 1
    return position


def skip_name(text: str, position: i64, end: i64) -> i64:
    """That of a value or a block."""
    stop = skip_digits(text, position, end)
    return stop if stop > position else skip_word(text, position, end, with_minus=True)


def skip_indent(text: str, position: i64) -> i64:
    end: i64 = len(text)
    while position < end and ord(text[position]) == BLANK:
        position += 1
    return position
