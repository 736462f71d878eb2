"""Takes a file apart into its tables. What their entries mean is left to others."""

from __future__ import annotations

from typing import NamedTuple

from pyopt.bytecode import wire
from pyopt.bytecode.cursor import Cursor, Unreadable
from pyopt.ir.strings import from_bytes

_SECTION_NAMES = {
    wire.STRINGS: "strings",
    wire.DIALECTS: "dialects",
    wire.ENTRIES: "attributes and types",
    wire.ENTRY_SIZES: "attribute and type sizes",
    wire.IR: "ops",
    wire.RESOURCES: "resources",
    wire.RESOURCE_SIZES: "resource sizes",
    wire.PROPERTIES: "properties",
}


class OpName(NamedTuple):
    dialect: str
    name: str
    """In full."""
    is_registered: bool
    """Whether the producer knew the op. Old files do not say, and then it is true."""


class Span(NamedTuple):
    """Where an attribute or type lies: in its dialect's own encoding, or else as text."""

    dialect: str
    is_encoded: bool
    start: int
    end: int


class Container:
    def __init__(self, file: memoryview) -> None:
        self.file = file
        self._rest = Cursor(file, len(wire.MAGIC), len(file))
        self.version = self._rest.varint()
        if self.version > wire.NEWEST:
            message = f"the format's version is {self.version}, and the newest that pyopt reads is {wire.NEWEST}"
            raise Unreadable(message, len(wire.MAGIC))
        self.producer = from_bytes(self._rest.terminated())
        self.sections: dict[int, Cursor] = {}
        self.strings: list[str] = []
        self.dialects: list[str] = []
        self.dialect_versions: dict[str, Cursor] = {}
        self.op_names: list[OpName] = []
        self.attributes: list[Span] = []
        self.types: list[Span] = []
        self.properties: list[tuple[int, int]] = []

    def read_tables(self) -> None:
        """All that follows the header."""
        self._read_sections()
        self._read_strings(self.sections[wire.STRINGS])
        self._read_dialects(self.sections[wire.DIALECTS])
        self._read_spans(self.sections[wire.ENTRY_SIZES], self.sections[wire.ENTRIES])
        if (section := self.sections.get(wire.PROPERTIES)) and section.remaining:
            for _ in range(section.count()):
                self.properties.append((section.skip(section.varint()), section.offset))
            section.finish("the properties")

    def string(self, cursor: Cursor) -> str:
        return self.strings[cursor.index(len(self.strings), "string")]

    def dialect(self, cursor: Cursor) -> str:
        return self.dialects[cursor.index(len(self.dialects), "dialect")]

    def _read_sections(self) -> None:
        cursor = self._rest
        while cursor.remaining:
            offset = cursor.offset
            try:
                self._read_section(cursor)
            except Unreadable as problem:
                if not self._missing_sections():
                    problem.hint = f"the module is whole without the bytes from offset {offset} on; were they appended?"
                raise
        for kind in self._missing_sections():
            cursor.fail(f"the file ends without a section of {_SECTION_NAMES[kind]}")

    def _read_section(self, cursor: Cursor) -> None:
        offset = cursor.offset
        kind, content = cursor.section()
        if kind not in _SECTION_NAMES:
            raise Unreadable(f"there is no kind of section {kind}", offset)
        if self.sections.setdefault(kind, content) is not content:
            raise Unreadable(f"found a second section of {_SECTION_NAMES[kind]}", offset)

    def _missing_sections(self) -> list[int]:
        needed = [wire.STRINGS, wire.DIALECTS, wire.ENTRIES, wire.ENTRY_SIZES, wire.IR]
        if self.version >= wire.NATIVE_PROPERTIES:
            needed.append(wire.PROPERTIES)
        if wire.RESOURCES in self.sections or wire.RESOURCE_SIZES in self.sections:
            needed += (wire.RESOURCES, wire.RESOURCE_SIZES)
        return [kind for kind in needed if kind not in self.sections]

    def _read_strings(self, cursor: Cursor) -> None:
        """Their sizes come first, last to first. Each string ends in a NUL."""
        sizes = [cursor.varint() for _ in range(cursor.count())]
        if sum(sizes) != cursor.remaining or 0 in sizes:
            cursor.fail("the sizes of the strings do not add up to their section")
        data, start = cursor.take(cursor.remaining).tobytes(), 0
        for size in reversed(sizes):
            self.strings.append(from_bytes(data[start : start + size - 1]))
            start += size

    def _flagged_string(self, cursor: Cursor) -> tuple[str, bool]:
        flagged = cursor.varint()
        return self.strings[cursor.checked(flagged >> 1, len(self.strings), "string")], bool(flagged & 1)

    def _read_dialects(self, cursor: Cursor) -> None:
        for _ in range(cursor.count()):
            if self.version < wire.DIALECT_VERSIONS:
                self.dialects.append(self.string(cursor))
                continue
            dialect, has_version = self._flagged_string(cursor)
            self.dialects.append(dialect)
            if has_version:
                self.dialect_versions[dialect] = cursor.section_of(wire.DIALECT_VERSION)
        if self.version >= wire.OPTIONAL_ARGUMENT_LOCATIONS:
            cursor.count()
        has_flags = self.version >= wire.NATIVE_PROPERTIES
        while cursor.remaining:
            dialect = self.dialect(cursor)
            for _ in range(cursor.count()):
                mnemonic, is_registered = self._flagged_string(cursor) if has_flags else (self.string(cursor), True)
                name = f"{dialect}.{mnemonic}" if mnemonic else dialect
                if not name or "\0" in name:
                    cursor.fail("an op's name is empty or has a NUL")
                self.op_names.append(OpName(dialect, name, is_registered))

    def _read_spans(self, sizes: Cursor, entries: Cursor) -> None:
        attribute_count, type_count = sizes.count(), sizes.count()
        start = entries.offset
        for spans, count in ((self.attributes, attribute_count), (self.types, type_count)):
            while len(spans) < count:
                dialect = self.dialect(sizes)
                group = sizes.count()
                if len(spans) + group > count:
                    sizes.fail(f"found more than the {count} attributes or types that were announced")
                for _ in range(group):
                    flagged = sizes.varint()
                    end = start + (flagged >> 1)
                    if end > entries.end:
                        sizes.fail("an attribute or type lies past the end of its section")
                    spans.append(Span(dialect, bool(flagged & 1), start, end))
                    start = end
        sizes.finish("the sizes of attributes and types")
