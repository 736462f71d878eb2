"""What the text of a carried op suggests about each `%name` in it, and what its scope must then settle."""

from __future__ import annotations

from typing import NamedTuple

from pyopt.ir.carried_text import CarriedText, Hole
from pyopt.ir.locations import Location
from pyopt.syntax.carried.boundaries import comes_next
from pyopt.syntax.lalr.tables import compiled


class Mention:
    """A `%name` in the text. Only its scope tells whether it is used there or introduced."""

    def __init__(self, slot: int | None) -> None:
        self.slot = slot
        """Its place among the statement's names. None for a parameter that has a location and no name."""
        self.location: Location | str | None = None
        self.regions_before = 0
        self.is_typed = False
        """Followed by a colon, as both uses and arguments can be."""
        self.is_assigned = False
        """As in `%i = 0`, `(%i, %j) in (...)` and `%x as %i`."""
        self.is_assigned_alone = False
        """Not in a list, which may also be the operands in `(%a, %b) = (%x: i32, %y: i32)`."""
        self.is_surely_used = False
        """It stands where no syntax introduces a name: on the right of `=`, as a bound, a subscript or a size."""
        self.use = Hole.OPERAND
        """Its hole if it is only used."""


class Bracket(NamedTuple):
    """One that is open, and what it says of the names in it."""

    holds_uses: bool
    holds_indices: bool
    """Its values are subscripts, sizes or what a branch passes, which point at no other operand."""
    is_dictionary: bool


_NO_BRACKET = Bracket(holds_uses=False, holds_indices=False, is_dictionary=False)


class MentionReader:
    """Follows the brackets of one op. `end` is where the token before ended."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.brackets: list[Bracket] = []
        self.last: Mention | None = None
        self._last_end = 0
        self._has_assignment = False

    def open(self, position: int, end: int) -> None:
        character, before = self.text[position], self.text[max(end - 80, 0) : end]
        is_attached = end == position and compiled(r"(?:[%#!^][\w$.#-]++|[>)])\Z").search(before) is not None
        is_range = self._has_assignment and compiled(r"(?:=|\b(?:in|to|step))\Z").search(before) is not None
        is_dictionary = character == "{" and comes_next("dictionary_start", self.text, position)
        outer = self.brackets[-1] if self.brackets else _NO_BRACKET
        holds_uses = is_attached or is_range or outer.holds_uses
        holds_indices = holds_uses or character in "[{" or outer.holds_indices
        self.brackets.append(Bracket(holds_uses, holds_indices, is_dictionary or outer.is_dictionary))

    def mention(self, slot: int, start: int, stop: int, end: int) -> Mention:
        text, mention = self.text, Mention(slot)
        before, bracket = text[max(end - 8, 0) : end], self.brackets[-1] if self.brackets else _NO_BRACKET
        mention.is_typed = compiled(r"\s*+:").match(text, stop) is not None
        mention.is_assigned_alone = comes_next("assignment", text, stop) or bool(compiled(r"\sas\Z").search(before))
        mention.is_assigned = mention.is_assigned_alone or comes_next("list_assignment", text, stop)
        is_bound = self._has_assignment and compiled(r"\b(?:to|step)\Z").search(before) is not None
        is_subscript = bracket.holds_uses and not mention.is_typed
        is_source = before.endswith(("=", "->", "=>")) or comes_next("renaming", text, stop)
        mention.is_surely_used = not mention.is_assigned and (is_bound or is_subscript or is_source)
        if self._may_point(start, bracket) and not is_bound:
            mention.use = Hole.POINTER
        self._has_assignment |= mention.is_assigned
        self.last, self._last_end = mention, stop
        return mention

    def _may_point(self, start: int, bracket: Bracket) -> bool:
        """Whether the name may stand for an earlier operand of that name, as in `(%a, %b) -> %b`."""
        if self.last is None or bracket.holds_indices:
            return False
        return self.last.use is Hole.POINTER or self.text[self._last_end : start].strip() != ","


class Doubts:
    """What a carried op's scope must settle. Until then each mention is an operand, and each symbol a reference."""

    def __init__(self, carried: CarriedText, mentions: list[Mention]) -> None:
        self.carried = carried
        self.mentions = mentions
        self.has_signature = False
        """Whether the leading symbol is followed by parentheses, as in a function or a call."""
        self.surely_defines = False
        self.has_body = False
        """Whether it has a region, or braces that may be one."""
        self.reads_as_entry = False
        """Whether, as in `size = 4`, it would make its region look like a dictionary if it came first."""
        self._variants: dict[tuple[Hole, ...], CarriedText] = {}

    def variant(self, holes: tuple[Hole, ...]) -> CarriedText:
        """The carried text with the hole of each mention that has a name as given."""
        if holes not in self._variants:
            self._variants[holes] = self.carried.with_values(holes)
        return self._variants[holes]
