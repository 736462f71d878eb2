"""What the memo asks of every line: its names, and its shape without them.

A regular expression would be shorter, and takes three times as long as these loops do once they are compiled.
"""

from __future__ import annotations

from typing import Final

from pyopt.ir.native import i64
from pyopt.syntax.op_templates import ValueNames
from pyopt.syntax.scanning.characters import (
    BLANK,
    HASH,
    MINUS,
    QUOTE,
    ZERO,
    is_digit,
    is_letter,
    skip_digits,
    skip_name,
    skip_word,
)

_MOST_DIGITS: Final = 5
_PATIENCE: Final = 3000
_NEW_LINE_COST: Final = 3
"""Keeping lines pays only where most recur: one that does earns 1, and a new one spends this much."""


def before_space(text: str, end: i64) -> i64:
    """MLIR ends some ops, such as `llvm.insertvalue`, with a space, which is no part of their shape."""
    return end - 1 if end > 0 and ord(text[end - 1]) == BLANK else end


def head_length(shape: str) -> i64:
    """That of the results and the op's name, in which a number or a string is no hole."""
    for position in range(len(shape)):
        if ord(shape[position]) == QUOTE:
            return shape.find('"', position + 1) + 1 or position
        if is_letter(ord(shape[position])):
            return skip_word(shape, position, len(shape), with_minus=False)
    return len(shape)


class Blanker:
    """Takes the names of values out of lines, and keeps one copy of each name.

    It does each distinct line once, since functions that are alike use the same names too. It stops keeping lines
    where they hardly recur, as in generic form, where no name is used twice.
    """

    def __init__(self, text: str) -> None:
        self._text = text
        self._names: dict[str, str] = {}
        self._numerals: list[str] = []
        """Most names are numbers, and those are found here without being cut out or hashed."""
        self._known: dict[str, tuple[str, ValueNames]] = {}
        self._patience: i64 = _PATIENCE

    def blank(self, start: i64, end: i64) -> tuple[str, ValueNames]:
        """That stretch of the text with LF in place of each VALUE token, and their names."""
        if self._patience <= 0:
            return self._blank(start, end)
        line = self._text[start:end]
        known = self._known.get(line)
        if known is None:
            known = self._known[line] = self._blank(start, end)
            self._patience -= _NEW_LINE_COST
            if self._patience <= 0:
                self._known.clear()
        elif known[1] and self._patience < _PATIENCE:
            self._patience += 1
        return known

    def _blank(self, start: i64, end: i64) -> tuple[str, ValueNames]:
        text = self._text
        sigil = text.find("%", start, end)
        if sigil < 0:
            return text[start:end], ()
        pieces: list[str] = []
        names: list[str] = []
        while sigil >= 0:
            first = sigil + 1
            stop = skip_name(text, first, end)
            if stop > first:
                if stop < end and ord(text[stop]) == HASH and (number := skip_digits(text, stop + 1, end)) > stop + 1:
                    stop = number
                pieces.append(text[start:sigil])
                names.append(self._name(first, stop))
                start = stop
            sigil = text.find("%", stop, end)
        pieces.append(text[start:end])
        return "\n".join(pieces), tuple(names)

    def _name(self, start: i64, end: i64) -> str:
        number, numerals = _small_number(self._text, start, end), self._numerals
        if number < 0:
            name = self._text[start:end]
            return self._names.setdefault(name, name)
        if number >= len(numerals):
            numerals.extend([""] * (number + 1 - len(numerals)))
        if not numerals[number]:
            numerals[number] = self._text[start:end]
        return numerals[number]


def _small_number(text: str, start: i64, end: i64) -> i64:
    """The number that those characters are the usual spelling of, or -1."""
    if end - start > _MOST_DIGITS or (end - start > 1 and ord(text[start]) == ZERO):
        return -1
    number: i64 = 0
    for position in range(start, end):
        code: i64 = ord(text[position])
        if not is_digit(code):
            return -1
        number = 10 * number + code - ZERO
    return number


def blank_words(shape: str, sigil: str, words: list[str]) -> str:
    """The shape with only the sigil left of each plain symbol or label. Those are added to `words`, sigil and all."""
    pieces: list[str] = []
    start, end = 0, len(shape)
    found = shape.find(sigil)
    while found >= 0:
        stop = skip_word(shape, found + 1, end, with_minus=False)
        is_word = stop > found + 1 and is_letter(ord(shape[found + 1]))
        if is_word and (stop == end or ord(shape[stop]) != MINUS):
            pieces.append(shape[start:found])
            words.append(shape[found:stop])
            start = stop
        found = shape.find(sigil, stop)
    if not pieces:
        return shape
    pieces.append(shape[start:])
    return ("\r" + sigil).join(pieces)
