"""The names that hold across one file: aliases, distinct attributes and resources."""

from __future__ import annotations

import re
from collections.abc import Collection
from contextvars import ContextVar
from typing import Any, TypeVar

from pyopt.definitions.records import ForeignAttr, ForeignType
from pyopt.ir.attributes import DistinctAttr, DistinctId
from pyopt.ir.diagnostics import Diagnostic, Malformed, emit
from pyopt.ir.elements import Blob, Resource
from pyopt.ir.interned import HAS_SYMBOL, Interned
from pyopt.ir.limits import LONG_ALIAS, MAX_EXPANSION
from pyopt.ir.locations import Location
from pyopt.ir.opaque import OpaqueAttr, OpaqueType
from pyopt.ir.source import LARGE_BLOB, Source

Opaque = TypeVar("Opaque", OpaqueType, OpaqueAttr)
LOADED = "*"
"""Among the dialects that are carried: every op from TableGen, also one that adds to a bundled dialect."""


class OutdatedDialect(Exception):
    """The file has the dialect that this names in a form too old for its records."""


class FileScope:
    def __init__(self, source: Source, carried_dialects: Collection[str] = ()) -> None:
        self.source = source
        self.carried_dialects = carried_dialects
        """Those whose definitions are turned off."""
        self.can_start_over = False
        self._warned: set[str] = set()
        self.aliases: dict[str, Interned] = {}
        """By name, sigil included."""
        self.resources: dict[str, Resource] = source.resources
        self.distinct_values: dict[DistinctId, DistinctAttr] = {}
        self.i1_layout_seen = False
        self.is_old = False
        """Whether it has an op under a name from before 2022, so that any op may be in a form of that time."""
        self.has_old_names = False
        """Whether it has an op in generic form that is valid only once it has today's name."""
        self.has_valid_uses = False
        """Whether the names in its text have shown that each op may use its operands."""
        self.foreign: dict[OpaqueType | OpaqueAttr, None] = {}
        """The types and encodings that are kept as text, in order."""
        self.respellings: dict[Any, Any] = {}
        """Those that are to be read as another: see `pyopt.syntax.carried.spellings`."""
        self._expansion = 0
        self._last_blob = "", 0
        self._identities: dict[int, DistinctId] = {}

    def define_alias(self, name: str, value: Interned) -> None:
        kind = "type" if name[0] == "!" else "attribute"
        if "." in name:
            raise Malformed(f"{kind} names with a '.' are reserved for dialect-defined names")
        if name in self.aliases:
            raise Malformed(f"redefinition of {kind} alias id '{name[1:]}'")
        self.aliases[name] = value
        self.source.alias_names.setdefault(value, name[1:])
        if value.weight > LONG_ALIAS:
            self._count_expansion(name, value)

    def _count_expansion(self, name: str, value: Interned) -> None:
        """Each use of an alias costs its whole length if it is printed in full or searched for symbols."""
        if isinstance(value, Location | ForeignAttr | ForeignType) and not value.flags & HAS_SYMBOL:
            return
        self._expansion += value.weight * len(re.findall(re.escape(name) + r"(?![\w$.-])", self.source.text))
        if self._expansion > MAX_EXPANSION:
            raise Malformed(f"with its long aliases written out, the file grows by over {MAX_EXPANSION} characters")

    def alias(self, name: str) -> Interned:
        if name not in self.aliases:
            raise Malformed(f"undefined symbol alias id '{name[1:]}'")
        return self.aliases[name]

    def blob_token(self, start: int, end: int) -> str:
        self._last_blob = self.source.text[start:end], end
        return self._last_blob[0]

    def note_decoded(self, literal: str, data: bytes) -> None:
        """Note that `data` is what the last hex digits of `literal` spell."""
        token, end = self._last_blob
        if token is literal and len(data) >= LARGE_BLOB:
            self.source.hex_starts[id(data)] = data, end - 1 - 2 * len(data)

    def identity(self, number: int) -> DistinctId:
        if number not in self._identities:
            self._identities[number] = DistinctId(object())
        return self._identities[number]

    def resource(self, key: str) -> Resource:
        if key not in self.resources:
            self.resources[key] = Resource(key, Blob())
        return self.resources[key]

    def respelled(self, value: Opaque) -> Opaque:
        """What a foreign type, or the encoding of a tensor, is read as."""
        other: Opaque = self.respellings.get(value, value)
        self.foreign[other] = None
        return other

    def respelling(self, twins: dict[Any, Any]) -> FileScope:
        """The scope for reading the file again, with each of these values as its twin. No warning is repeated."""
        again = FileScope(self.source, self.carried_dialects)
        again.respellings = twins | {value: twins.get(first, first) for value, first in self.respellings.items()}
        again._warned, again.can_start_over = self._warned, self.can_start_over
        return again

    def carrying(self, dialects: Collection[str]) -> FileScope:
        """The scope for reading the file again with these dialects turned off too. No warning is repeated."""
        again = FileScope(self.source, {*self.carried_dialects, *dialects})
        again._warned = self._warned
        return again

    def read_again_carrying(self, dialect: str) -> None:
        """Give up this reading of a file of text for one in which all of that dialect is carried."""
        if self.can_start_over:
            raise OutdatedDialect(dialect)

    def warn_once(self, name: str, outcome: str, cause: Diagnostic) -> None:
        """Say, for the first op or record of that name that does not fit its definition, what became of it."""
        if self.is_first_warning(name):
            cause.severity = "warning"
            cause.message = f"'{name}' does not fit pyopt's definition of it, and {outcome}: {cause.message}"
            emit(cause)

    def is_first_warning(self, subject: str) -> bool:
        is_first = subject not in self._warned
        self._warned.add(subject)
        return is_first

    def note_i1_layout(self, packed: bool) -> None:
        self.source.packed_i1, self.i1_layout_seen = packed, True

    def note_carried_op(self) -> None:
        """The file is for a tool of unknown age, and lists are the one form of `i1` that all can read."""
        if not self.i1_layout_seen:
            self.source.packed_i1 = None


current_file: ContextVar[FileScope] = ContextVar("current_file")
"""The file being read, for the few grammar callbacks that need it."""
