"""Reads an op in a custom syntax that pyopt has no definition for, by `grammar/carried.lark`."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache
from typing import Any

from pyopt.definitions.ops import OpDef
from pyopt.ir.attributes import Attribute, StringAttr, SymbolRefAttr
from pyopt.ir.carried_text import EMBEDDED, LEADING_SYMBOL, CarriedText, Embedded, Hole
from pyopt.ir.diagnostics import Malformed, ParseError
from pyopt.ir.elements import ElementsAttr
from pyopt.ir.interned import Interned
from pyopt.ir.limits import MAX_NESTING
from pyopt.ir.locations import Location
from pyopt.ir.opaque import Aliased
from pyopt.ir.symbols import VISIBILITY
from pyopt.ir.traits import Trait
from pyopt.ir.types import UNKNOWN_TYPE
from pyopt.syntax.attributes.foreign_bodies import read_body, read_tracked, symbol_reference
from pyopt.syntax.attributes.scanner import Scanner
from pyopt.syntax.carried import boundaries
from pyopt.syntax.lalr.tables import END, Table, Token, compiled, grammar
from pyopt.syntax.op_templates import LaterLocation, OpTemplate, RegionTemplate, Slot

_TEXT = Token("_TEXT")
_COMMENT = None


class Mention:
    """A `%name` in the text. Only its scope tells whether it is used there or introduced."""

    def __init__(self, slot: Slot, text: str, start: int, end: int) -> None:
        self.slot = slot
        self.location: Location | LaterLocation | None = None
        self.regions_before = 0
        self.is_typed = compiled(r"\s*+:").match(text, end) is not None
        """Followed by a colon, as both uses and arguments can be."""
        self.is_assigned = bool(
            compiled(r"\s*+=(?!=)|(?:\s*+,\s*+%[\w$.-]++){0,32}+\s*+\)\s*+(?:=|in\b)\s*+\(").match(text, end)
            or compiled(r"\sas\s+$").search(text, max(start - 40, 0), start)
        )
        """As in `%i = 0`, `(%i, %j) in (...)` and `%x as %i`."""
        self.looks_introduced = self.is_assigned or text.startswith(":", end)


class Doubts:
    """What a carried op's scope must settle. Until then each mention is an operand, and each symbol a reference."""

    def __init__(
        self, carried: CarriedText, mentions: list[Mention], *, has_signature: bool, surely_defines: bool
    ) -> None:
        self.carried = carried
        self.mentions = mentions
        self.has_signature = has_signature
        """Whether the leading symbol is followed by parentheses, as in a function or a call."""
        self.surely_defines = surely_defines
        self.variants: dict[tuple[Hole, ...], CarriedText] = {}
        """The carried text for each way of taking the mentions that has come up."""


@cache
def _table() -> tuple[Table, Callable[[str, int], re.Match[str] | None]]:
    table = Table(grammar("carried"), ["carried", "token"], {})
    names = sorted(table.patterns, key=lambda name: -table.patterns[name][1])
    return table, compiled(table.alternation(names)).match


class CarriedReader:
    """Reads one op, from just after its name. Each tracked part is `(start, end, what)`."""

    def __init__(self, scanner: Scanner, in_carried: bool, read_region: Callable[[], Slot]) -> None:
        self.scanner = scanner
        self.text = scanner.text
        self.read_region = read_region
        self.next_statement = boundaries.next_statement(in_carried)
        self.table, self.match = _table()
        self.parser = self.table.begin("carried")
        self.start = self.end = scanner.previous_end
        """`end` is where the last token ended."""
        self.last_mention: Mention | None = None
        self.may_have_region = False

    def read(self, definition: OpDef, name: str, result_count: int, indent: int) -> OpTemplate:
        self.scanner.scope.note_carried_op()
        position = self.start
        while position >= 0:
            try:
                position = self._token(position)
            except Malformed as problem:
                self.scanner.fail(str(problem), position)
        if not self._at_top():
            closer = next(c for c in ")]}>" if self._accepts(c))
            self.scanner.fail(f"expected '{closer}' in custom op '{name}'", self.end)
        # A list of types may be empty, but not that of an op's results.
        lacks_types = result_count and self.text.endswith((":", "->"), self.start, self.end)
        if self._dangles() or lacks_types:
            self.scanner.fail(f"custom op '{name}' is cut short", self.end)
        self.scanner.advance_to(self.end)
        return self._template(definition, name, result_count, indent, self.parser.feed_token(END, True))

    def _at_top(self) -> bool:
        return self.table.accepts(self.parser.state_stack, "$END")

    def _accepts(self, bracket: str) -> bool:
        return self.table.accepts(self.parser.state_stack, self.table.literals[bracket].type)

    def _dangles(self) -> bool:
        return self.text.endswith((",", "=", "<"), self.start, self.end)

    def _part(self, start: int, end: int, what: Any) -> int:
        self.parser.feed_token(Token("PART", (start, end, what)))
        self.end = end
        return end

    def _plain(self, end: int, token: Token = _TEXT) -> int:
        self.parser.feed_token(token)
        self.end = end
        return end

    def _token(self, position: int) -> int:
        """Take one token. Returns where the next one starts, or -1 if the op has ended."""
        text = self.text
        match = self.match(text, position)
        if match is None:
            if position < len(text):
                self.scanner.fail_at_character(position)
            return -1
        kind, token, end = match.lastgroup, match[0], match.end()
        if kind == "_TEXT":
            if trimmed := token.rstrip(" \t\0"):
                self._plain(position + len(trimmed))
            return end
        if kind == "BREAK":
            if self._at_top() and not self._dangles() and self.next_statement(text, position):
                return -1
            if "/" in token:
                self.parser.feed_token(Token("PART", (position, end, _COMMENT)))
            return end
        if kind == "VALUE":
            if self._at_top() and not self._dangles() and boundaries.starts_op_with_results(text, position):
                return -1
            self.last_mention = Mention(self.scanner.converters["VALUE"](token), text, position, end)
            return self._part(position, end, self.last_mention)
        if kind == "BRACKET":
            return self._bracket(token, position)
        if kind == "FOREIGN":
            return self._foreign(token, position, end)
        if kind == "SPECIAL":
            return self._location(position) if token[0] == "l" else self._attribute(token, position)
        if kind == "STRING":
            return self._plain(end)
        return self._part(position, end, token if kind == "LABEL" else symbol_reference(token))

    def _bracket(self, bracket: str, position: int) -> int:
        text = self.text
        if bracket == "{":
            if boundaries.opens_region(text, position):
                self.scanner.position = position
                slot = self.read_region()
                return self._part(position, self.scanner.previous_end, slot)
            self.may_have_region |= self._at_top() and boundaries.holds_nothing(text, position)
        # An angle that is not attached to a word, or closes nothing, may be a comparison.
        if (bracket == "<" and not text[position - 1].isalnum()) or (bracket == ">" and not self._accepts(">")):
            return self._plain(position + 1)
        if bracket in ")]}" and not self._accepts(bracket):
            if bracket != "}" and self._at_top():
                raise Malformed(f"unbalanced '{bracket}'")
            return -1
        if len(self.parser.state_stack) > 2 * MAX_NESTING:
            raise Malformed(f"brackets are nested more than {MAX_NESTING} deep")
        return self._plain(position + 1, self.table.literals[bracket])

    def _foreign(self, name: str, position: int, end: int) -> int:
        scope = self.scanner.scope
        if self.text.startswith("<", end):
            parts, end = read_body(self.text, end, scope)
            for part in parts:
                self._part(*part)
        elif "." not in name:
            return self._part(position, end, Aliased(scope.alias(name)))
        return self._plain(end)

    def _location(self, position: int) -> int:
        scanner, mention = self.scanner, self.last_mention
        before = self.text[max(position - 200, self.start) : position].rstrip()
        if not self._dangles() and not before.endswith(("(", "[", "<")):
            scanner.position = position
            location = scanner.location()
            if self._at_top() and self.next_statement(self.text, scanner.position):
                return -1
            if mention and mention.is_typed and mention.location is None:
                mention.location = location
                return self._part(self.end, scanner.previous_end, Hole.LOCATION)
        return self._plain(position + len("loc"))

    def _attribute(self, opening: str, position: int) -> int:
        """`distinct[n]`, `dense_resource<key>`, or a dense constant, which printer flags apply to."""
        scanner = self.scanner
        if tracked := read_tracked(self.text, position, scanner.scope):
            return self._part(position, tracked[1], tracked[0])
        scanner.position = position
        try:
            constant = scanner.attribute()
        except ParseError:
            constant = None  # The dialect may have its own idea of what follows `dense`.
        if isinstance(constant, ElementsAttr):
            return self._part(position, scanner.previous_end, constant)
        return self._plain(position + len(opening[:-1].rstrip()))

    def _template(
        self,
        definition: OpDef,
        name: str,
        result_count: int,
        indent: int,
        tracked: list[tuple[int, int, Any]],
    ) -> OpTemplate:
        parts: list[str | Hole] = []
        mentions: list[Mention] = []
        embedded: list[Interned] = []
        regions: list[RegionTemplate] = []
        successors: list[str] = []
        position, text = self.start, ""
        for start, end, what in tracked:
            if start >= self.end:
                break
            text += self.text[position:start]
            position = end
            if what is _COMMENT:
                text += self.text[self.text.rindex("\n", start, end) : end]
                continue
            parts.append(_relayout(text, indent))
            # `%0-1` is a value and a difference, but `%arg0-1` would be one name.
            text = " " if isinstance(what, Mention | str) and compiled(r"[\w$.-]").match(self.text, end) else ""
            if isinstance(what, Mention):
                what.regions_before = len(regions)
                mentions.append(what)
                parts.append(Hole.OPERAND)
            elif isinstance(what, Slot):
                regions.append(RegionTemplate(what))
                parts.append(Hole.REGION)
            elif isinstance(what, str):
                successors.append(what)
                parts.append(Hole.SUCCESSOR)
            elif isinstance(what, Interned):
                embedded.append(what)
                parts.append(Hole.EMBEDDED)
            else:
                parts.append(what)
        parts.append(_relayout(text + self.text[position : self.end], indent))

        properties = {} if result_count else _take_leading_symbol(parts, embedded)
        if embedded:
            properties[EMBEDDED] = Embedded(tuple(embedded))
        template = OpTemplate(
            definition,
            [mention.slot for mention in mentions],
            [UNKNOWN_TYPE] * len(mentions),
            [UNKNOWN_TYPE] * result_count,
            regions=regions,
            successors=successors,
        )
        template.properties = template.properties.updated(properties)
        template.carried = CarriedText(name, tuple([part for part in parts if part != ""]))
        template.may_define = LEADING_SYMBOL in properties
        after_symbol = parts[parts.index(Hole.SYMBOL) + 1] if template.may_define else ""
        template.doubts = Doubts(
            template.carried,
            mentions,
            has_signature=isinstance(after_symbol, str) and after_symbol.lstrip().startswith("("),
            surely_defines=template.may_define and (VISIBILITY in properties or definition.has(Trait.SYMBOL)),
        )
        declares = template.may_define and any(mention.is_typed for mention in mentions)
        template.may_bind = bool(mentions) and bool(regions or self.may_have_region or declares)
        return template


def _relayout(text: str, indent: int) -> str:
    """Make the indentation of later lines relative to the op's, and drop blank lines."""
    if "\n" not in text:
        return text if text.isprintable() else _untabbed(text)
    lines = _untabbed(text).split("\n")
    kept = [lines[0].rstrip(), *[line.rstrip() for line in lines[1:-1] if line.strip()], lines[-1]]
    return "\n".join([kept[0], *[line[min(indent, len(line) - len(line.lstrip())) :] for line in kept[1:]]])


def _untabbed(text: str) -> str:
    """Tabs and NULs between tokens become spaces."""
    return compiled(r'("(?:[^"\\\n]++|\\.)*+")|[\t\0]').sub(lambda m: (m[1] or " ").replace("\0", "\\00"), text)


def _take_leading_symbol(parts: list[str | Hole], embedded: list[Interned]) -> dict[str, Attribute]:
    """If the text starts `[visibility] [keywords] @name`, give those holes of their own."""
    if len(parts) < 2 or parts[1] is not Hole.EMBEDDED:
        return {}
    words, symbol = str(parts[0]), embedded[0]
    if not isinstance(symbol, SymbolRefAttr) or symbol.nested or not compiled(r'[\w\s"]*').fullmatch(words):
        return {}
    del embedded[0]
    properties: dict[str, Attribute] = {LEADING_SYMBOL: symbol}
    if stated := compiled(r"\s*(public|private|nested)\b").match(words):
        properties[VISIBILITY] = StringAttr(stated[1])
        words = words[stated.end() :]
    parts[:2] = [Hole.VISIBILITY, words, Hole.SYMBOL]
    return properties
