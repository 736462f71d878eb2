"""Makes the template of a carried op from its text and the parts that were tracked in it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from pyopt.definitions.ops import OpDef
from pyopt.ir.attributes import Attribute, StringAttr, SymbolRefAttr
from pyopt.ir.carried_text import EMBEDDED, LEADING_SYMBOL, CarriedText, Embedded, Hole
from pyopt.ir.interned import Interned
from pyopt.ir.symbols import VISIBILITY
from pyopt.ir.traits import Trait
from pyopt.ir.types import UNKNOWN_TYPE
from pyopt.syntax.carried.mentions import Doubts, Mention
from pyopt.syntax.lalr.tables import compiled
from pyopt.syntax.op_templates import OpTemplate, RegionTemplate, Slot

COMMENT = object()
_LONGEST_LINE = 4096
_AFTER_WORD = r"(?<=[\w$.])(?<![\d?*\]]x)"
"""But not after the sizes of a shape."""


class InDictionary(NamedTuple):
    """A part that stands in an attribute, where `@x` is surely a reference."""

    part: Interned


class LocationOf(NamedTuple):
    mention: Mention


class Tracked(NamedTuple):
    """An op whose statement begins at `start` in `text`. Each part is `(start, end, what)`."""

    text: str
    start: int
    name_end: int
    end: int
    parts: list[tuple[int, int, Any]]


class _Parts:
    """The tracked parts by kind, and the text around them with a hole for each."""

    def __init__(self, tracked: Tracked) -> None:
        self.holes: list[str | Hole] = []
        self.mentions: list[Mention] = []
        self.embedded: list[Interned] = []
        self.regions: list[RegionTemplate] = []
        self.successors: list[str] = []
        source, position, text = tracked.text, tracked.name_end, ""
        column = tracked.start - source.rfind("\n", max(tracked.start - _LONGEST_LINE, 0), tracked.start) - 1
        for start, end, what in tracked.parts:
            if start >= tracked.end:
                break
            text += source[position:start]
            position = end
            if what is COMMENT:
                text += source[source.rindex("\n", start, end) : end]
                continue
            if source[start] in "#!" and compiled(_AFTER_WORD).match(source, start):
                text += " "  # The alias may be written out, and must not then become part of the word.
            self.holes += (_relayout(text, column), self._add(what))
            text = " " if end < tracked.end and _may_run_on(what, source, end) else ""
        self.holes.append(_relayout(text + source[position : tracked.end], column))

    def _add(self, what: Any) -> Hole:
        if isinstance(what, Mention):
            what.regions_before = len(self.regions)
            self.mentions.append(what)
            return Hole.PARAMETER if what.slot is None else what.use
        if isinstance(what, LocationOf):
            return Hole.LOCATION
        if isinstance(what, Slot):
            self.regions.append(RegionTemplate(what))
            return Hole.REGION
        if isinstance(what, str):
            self.successors.append(what)
            return Hole.SUCCESSOR
        self.embedded.append(what.part if isinstance(what, InDictionary) else what)
        return Hole.ATTRIBUTE if isinstance(what, InDictionary) else Hole.EMBEDDED

    def take_leading_symbol(self) -> dict[str, Attribute]:
        """If the text starts `[visibility] [keywords] @name`, give those holes of their own."""
        holes = self.holes
        if len(holes) < 2 or holes[1] is not Hole.EMBEDDED:
            return {}
        words, symbol = str(holes[0]), self.embedded[0]
        if not isinstance(symbol, SymbolRefAttr) or symbol.nested or not compiled(r'[\w\s"]*').fullmatch(words):
            return {}
        del self.embedded[0]
        properties: dict[str, Attribute] = {LEADING_SYMBOL: symbol}
        if stated := compiled(r"\s*(public|private|nested)\b").match(words):
            properties[VISIBILITY] = StringAttr(stated[1])
            words = words[stated.end() :]
        holes[:2] = [Hole.VISIBILITY, words, Hole.SYMBOL]
        return properties


def make_template(
    definition: OpDef, name: str, result_count: int, tracked: Tracked, others: Sequence[str], may_have_region: bool
) -> OpTemplate:
    parts = _Parts(tracked)
    properties = {} if result_count else parts.take_leading_symbol()
    if parts.embedded:
        properties[EMBEDDED] = Embedded(tuple(parts.embedded))
    slots = [Slot(mention.slot) for mention in parts.mentions if mention.slot is not None]
    template = OpTemplate(
        definition,
        slots,
        [UNKNOWN_TYPE] * len(slots),
        [UNKNOWN_TYPE] * result_count,
        regions=parts.regions,
        successors=parts.successors,
    )
    template.properties = template.properties.updated(properties)
    template.carried = CarriedText(name, tuple([part for part in parts.holes if part != ""]), tuple(others))
    doubts = template.doubts = Doubts(template.carried, parts.mentions)
    doubts.has_body = bool(parts.regions) or may_have_region
    doubts.reads_as_entry = not result_count and str(parts.holes[0]).lstrip().startswith(("=", ","))
    template.is_wary = doubts.reads_as_entry
    if LEADING_SYMBOL in properties:
        template.may_define = True
        doubts.has_signature = str(parts.holes[3]).lstrip().startswith("(")
        doubts.surely_defines = VISIBILITY in properties or definition.has(Trait.SYMBOL)
    declares = template.may_define and any(mention.is_typed for mention in parts.mentions)
    has_locations = any(mention.location is not None for mention in parts.mentions)
    template.may_bind = bool(parts.mentions) and (doubts.has_body or declares or has_locations or bool(others))
    return template


def _may_run_on(what: Any, source: str, end: int) -> bool:
    """`%0-1` is a value and a difference, but `%arg0-1` would be one name. A location may be left out."""
    is_location = isinstance(what, LocationOf) or (isinstance(what, Mention) and what.slot is None)
    if not (is_location or isinstance(what, Mention | str)):
        return False
    return compiled(r"[\w$.<-]" if is_location else r"[\w$.-]").match(source, end) is not None


def _relayout(text: str, indent: int) -> str:
    """Make the indentation of later lines relative to the op's, and drop blank lines."""
    if "\n" not in text:
        return text if text.isprintable() else _untabbed(text)
    lines = _untabbed(text).split("\n")
    kept = [lines[0].rstrip(), *[line.rstrip() for line in lines[1:-1] if line.strip()], lines[-1]]
    return "\n".join([kept[0], *[line[min(indent, len(line) - len(line.lstrip())) :] for line in kept[1:]]])


def _untabbed(text: str) -> str:
    """Tabs and NULs between tokens become spaces."""
    return compiled(r'("(?>[^"\\\n]++|\\.)*+")|[\t\0]').sub(lambda m: (m[1] or " ").replace("\0", "\\00"), text)
