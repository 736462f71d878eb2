"""Takes the names of values and symbols out of a line. Every line comes here, so it is written to be compiled.

A regular expression would be shorter, and takes three times as long as these loops do once they are.
"""

from __future__ import annotations

from typing import Final

_SPACE: Final = 32
_QUOTE: Final = 34
_HASH: Final = 35
_DOLLAR: Final = 36
_MINUS: Final = 45
_DOT: Final = 46
_UNDERSCORE: Final = 95


def skip_indent(text: str, position: int) -> int:
    while position < len(text) and ord(text[position]) == _SPACE:
        position += 1
    return position


def _skip_digits(text: str, position: int, end: int) -> int:
    while position < end and 48 <= ord(text[position]) <= 57:
        position += 1
    return position


def _skip_word(text: str, position: int, end: int, *, with_minus: bool) -> int:
    while position < end:
        code = ord(text[position])
        if not (_is_letter(code) or 48 <= code <= 57 or code in (_DOT, _DOLLAR) or (with_minus and code == _MINUS)):
            break
        position += 1
    return position


def _is_letter(code: int) -> bool:
    return 97 <= code <= 122 or code == _UNDERSCORE or 65 <= code <= 90


def head_length(shape: str) -> int:
    """That of the results and the op's name, in which a number or a string is no hole."""
    for position in range(len(shape)):
        if ord(shape[position]) == _QUOTE:
            return shape.find('"', position + 1) + 1 or position
        if _is_letter(ord(shape[position])):
            return _skip_word(shape, position, len(shape), with_minus=False)
    return len(shape)


def blank_values(text: str, start: int, end: int, names: list[str]) -> str:
    """That stretch of the text with LF in place of each VALUE token. Their names are added to `names`."""
    pieces: list[str] = []
    sigil = text.find("%", start, end)
    while sigil >= 0:
        first = sigil + 1
        stop = _skip_digits(text, first, end)
        if stop == first:
            stop = _skip_word(text, first, end, with_minus=True)
        if stop > first:
            if stop < end and ord(text[stop]) == _HASH and (number := _skip_digits(text, stop + 1, end)) > stop + 1:
                stop = number
            pieces.append(text[start:sigil])
            names.append(text[first:stop])
            start = stop
        sigil = text.find("%", stop, end)
    pieces.append(text[start:end])
    return "\n".join(pieces)


def blank_words(shape: str, sigil: str, words: list[str]) -> str:
    """The shape with only the sigil left of each plain symbol or label. Those are added to `words`, sigil and all."""
    pieces: list[str] = []
    start, end = 0, len(shape)
    found = shape.find(sigil)
    while found >= 0:
        stop = _skip_word(shape, found + 1, end, with_minus=False)
        is_plain = (
            stop > found + 1 and _is_letter(ord(shape[found + 1])) and (stop == end or ord(shape[stop]) != _MINUS)
        )
        if is_word and (stop == end or ord(shape[stop]) != _MINUS):
            pieces.append(shape[start:found])
            words.append(shape[found:stop])
            start = stop
        found = shape.find(sigil, stop)
    if not pieces:
        return shape
    pieces.append(shape[start:])
    return ("\r" + sigil).join(pieces)
