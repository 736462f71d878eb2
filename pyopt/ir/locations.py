"""Where an op came from."""

from __future__ import annotations

from collections.abc import Iterable

from pyopt.ir.attributes import Attribute
from pyopt.ir.interned import MAY_HAVE_ALIAS
from pyopt.ir.spelling import Speller
from pyopt.ir.strings import quote


class Location(Attribute):
    own_flags = MAY_HAVE_ALIAS

    def spell(self, p: Speller) -> str:
        return f"loc({self.spell_inner(p)})"

    def spell_inner(self, p: Speller) -> str:
        """The text between the parentheses of `loc(...)`."""
        raise NotImplementedError

    def spell_nested(self, p: Speller) -> str:
        return p.alias(self) or self.spell_inner(p)


class UnknownLocation(Location):
    def spell_inner(self, p: Speller) -> str:
        return "unknown"


UNKNOWN_LOCATION = UnknownLocation()


class FileLocation(Location):
    file: str
    line: int
    column: int = 0
    end: tuple[int, int] | None = None
    """The last line and column of a range."""

    def spell_inner(self, p: Speller) -> str:
        text = f"{quote(self.file)}:{self.line}:{self.column}"
        if self.end is None or self.end == (self.line, self.column):
            return text
        return f"{text} to {'' if self.end[0] == self.line else self.end[0]}:{self.end[1]}"


class NameLocation(Location):
    name: str
    child: Location = UNKNOWN_LOCATION

    def spell_inner(self, p: Speller) -> str:
        child = "" if self.child is UNKNOWN_LOCATION else f"({self.child.spell_nested(p)})"
        return quote(self.name) + child


class CallSiteLocation(Location):
    callee: Location
    caller: Location

    def spell_inner(self, p: Speller) -> str:
        return f"callsite({self.callee.spell_nested(p)} at {self.caller.spell_nested(p)})"


class DialectLocation(Location):
    """A location of another dialect's own kind."""

    attribute: Attribute

    def spell_inner(self, p: Speller) -> str:
        return self.attribute.spell(p)


class FusedLocation(Location):
    """Make one with `fuse`."""

    metadata: Attribute | None
    locations: tuple[Location, ...]

    def spell_inner(self, p: Speller) -> str:
        metadata = "" if self.metadata is None else f"<{p(self.metadata)}>"
        return f"fused{metadata}[{', '.join([part.spell_nested(p) for part in self.locations])}]"


def fuse(locations: Iterable[Location], metadata: Attribute | None = None) -> Location:
    """One location for several: flattened, without repeats or unknown ones."""
    parts: dict[Location, None] = {}
    for location in locations:
        if isinstance(location, FusedLocation) and location.metadata is metadata:
            parts.update(dict.fromkeys(location.locations))
        elif location is not UNKNOWN_LOCATION:
            parts[location] = None
    if metadata is None and len(parts) <= 1:
        return next(iter(parts), UNKNOWN_LOCATION)
    return FusedLocation(metadata, tuple(parts) or (UNKNOWN_LOCATION,))


def file_location(location: Location) -> FileLocation | None:
    """The first file position within `location`."""
    return next((part for part in location.walk(MAY_HAVE_ALIAS) if isinstance(part, FileLocation)), None)
