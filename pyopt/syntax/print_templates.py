"""Print templates: an op's text with gaps for its names and regions, made once for all ops that print alike."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any, Final

from pyopt.ir.attributes import NO_ATTRIBUTES, DictionaryAttr, SymbolRefAttr
from pyopt.ir.carried_text import EMBEDDED, LEADING_SYMBOL, Embedded, Hole
from pyopt.ir.operations import Operation
from pyopt.ir.spelling import Speller
from pyopt.ir.strings import quote
from pyopt.ir.symbols import VISIBILITY, symbol_name, visibility
from pyopt.ir.types import spell_results

BARE_PROPERTIES: Final = ""
"""The key under which an unknown op keeps properties that are not a dictionary."""


class RegionPiece:
    """`form` is "r" for the whole region, "b" for it without the entry block's label, or "a" for only its arguments."""

    def __init__(self, index: int, form: str = "r") -> None:
        self.index = index
        self.form = form


Piece = str | int | RegionPiece
"""A number stands for a name: the operands', then the successors', then each binding's and its location."""

_GAP: Final = "\0\1"
"""Encloses what stands for a piece in the text that a format writes. No text of the IR is printed with a NUL."""


LINE_BREAK: Final = "\r"
"""What a format writes to start a line, which is then indented. A line break within an attribute must stay as it is."""


def name_gap(number: int) -> str:
    return f"{_GAP}{number}{_GAP}"


class RegionText:
    """What a directive writes for a region: `str()` of it, or its `arguments` and then its `body`."""

    def __init__(self, index: int, *, is_empty: bool) -> None:
        self.index = index
        self.is_empty = is_empty
        self.arguments = f"{_GAP}a{index}{_GAP}"
        """`%a: i32, %b: i32`, without parentheses."""
        self.body = f"{_GAP}b{index}{_GAP}"

    def __bool__(self) -> bool:
        return not self.is_empty

    def __str__(self) -> str:
        return f"{_GAP}r{self.index}{_GAP}"


def pieces_of(text: str) -> list[Piece]:
    if _GAP not in text:
        return [text]
    pieces: list[Any] = text.split(_GAP)
    pieces[1::2] = [int(gap) if gap.isdigit() else RegionPiece(int(gap[1:]), gap[0]) for gap in pieces[1::2]]
    return pieces


class Stretch:
    """The text up to a region, or to the end: `parts` has a gap at each odd index, for the name numbered in `order`."""

    __slots__ = ("order", "parts", "region")

    def __init__(self) -> None:
        self.parts = [""]
        self.order: list[int] = []
        self.region: RegionPiece | None = None


class PrintTemplate:
    __slots__ = ("is_generic", "line", "stretches")

    def __init__(self, op: Operation, pieces: list[Piece], *, is_generic: bool = False) -> None:
        last = Stretch()
        self.stretches = [last]
        self.is_generic = is_generic
        for piece in pieces:
            if isinstance(piece, str):
                last.parts[-1] = last.parts[-1] + piece
            elif isinstance(piece, int):
                last.parts.append("")
                last.parts.append("")
                last.order.append(piece)
            else:
                last.region = piece
                self.stretches.append(last := Stretch())
        is_simple = len(self.stretches) == 1 and len(last.order) == len(op.operands)
        is_simple = is_simple and all(number == index for index, number in enumerate(last.order))
        is_simple = is_simple and (is_generic or op.definition.fits_operands is None)
        line_break = "\n" if op.carried else LINE_BREAK
        self.line: list[str] | None = None
        """If the op is one line whose gaps are its operands in order: what follows its results, and each operand."""
        if is_simple and not any(line_break in part for part in last.parts):
            self.line = [" = " + last.parts[0] if op.results else last.parts[0], *last.parts[2::2]]


def unstated_attributes(op: Operation, stated: Collection[str]) -> DictionaryAttr:
    """The properties and attributes that are left for the dictionary of a custom form, but for usual values."""
    specs = op.definition.properties
    if not op.attributes and all(name in stated for name in op.properties):
        return NO_ATTRIBUTES
    shown = {n: a for n, a in op.properties.items() if n not in stated and (n not in specs or a is not specs[n].usual)}
    return DictionaryAttr.of(shown | {name: value for name, value in op.attributes.items() if name not in stated})


def spell_attributes(op: Operation, p: Speller, leave_out: Collection[str] = (), *, keyword: bool = False) -> str:
    """The attribute dictionary of a custom form, with a space before it, or nothing if it is empty."""
    shown = unstated_attributes(op, leave_out)
    return f"{' attributes' if keyword else ''} {p(shown)}" if shown else ""


def _add_listed(pieces: list[Piece], opening: str, items: list[Piece], closing: str) -> None:
    for index, item in enumerate(items):
        pieces.append(", " if index else opening)
        pieces.append(item)
    pieces.append(closing)


def generic_template(op: Operation, p: Speller, *, open_properties: bool = False) -> PrintTemplate:
    """With `open_properties`, a gap after those of the successors stands for the properties."""
    count = len(op.operands)
    pieces: list[Piece] = [quote(op.name) + "("]
    for index in range(count):
        if index:
            pieces.append(", ")
        pieces.append(index)
    pieces.append(")")
    if op.successors:
        _add_listed(pieces, "[", [count + index for index in range(len(op.successors))], "]")
    if open_properties:
        pieces += (" <", count + len(op.successors), ">")
    elif op.properties:
        pieces.append(f" <{p.text(op.properties.get(BARE_PROPERTIES, op.properties))}>")
    if op.regions:
        _add_listed(pieces, " (", [RegionPiece(index) for index in range(len(op.regions))], ")")
    if op.attributes:
        pieces.append(f" {p.text(op.attributes)}")
    inputs = ", ".join([p.text(value.type) for value in op.operands])
    pieces.append(f" : ({inputs}) -> {spell_results(op.result_types, p) if op.results else '()'}")
    return PrintTemplate(op, pieces, is_generic=True)


def carried_template(op: Operation, p: Speller) -> PrintTemplate:
    assert op.carried is not None
    held = op.properties.get(EMBEDDED)
    embedded = iter(held.items if isinstance(held, Embedded) else ())
    operand, successor, region = 0, len(op.operands), 0
    binding = successor + len(op.successors) - 2
    pieces: list[Piece] = [op.carried.name]
    for part in op.carried.parts:
        match part:
            case str():
                pieces.append(part)
            case Hole.OPERAND | Hole.POINTER | Hole.TIED:
                pieces.append(operand)
                operand += 1
                if part is Hole.TIED:
                    binding += 2
            case Hole.BINDING:
                binding += 2
                pieces.append(binding)
            case Hole.LOCATION if op.bindings:
                pieces.append(binding + 1)
            case Hole.PARAMETER:
                binding += 2
                pieces.append(binding + 1)
            case Hole.SUCCESSOR:
                pieces.append(successor)
                successor += 1
            case Hole.REGION:
                pieces.append(RegionPiece(region))
                region += 1
            case Hole.EMBEDDED | Hole.ATTRIBUTE:
                pieces.append(p(next(embedded)))
            case Hole.VISIBILITY if VISIBILITY in op.properties or op.definition.states_visibility:
                pieces.append(" " + visibility(op))
            case Hole.SYMBOL:
                name = symbol_name(op)
                pieces.append(p(op.properties[LEADING_SYMBOL] if name is None else SymbolRefAttr(name)))
    return PrintTemplate(op, pieces)
