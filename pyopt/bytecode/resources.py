"""Reads resources. Builtin blobs are views of the file, and all others are kept as their text."""

from __future__ import annotations

from collections.abc import Iterator

from pyopt.bytecode import wire
from pyopt.bytecode.container import Container
from pyopt.bytecode.cursor import Cursor
from pyopt.ir.elements import Blob, Resource
from pyopt.ir.source import Source
from pyopt.ir.strings import bare_or_quoted, quote

DIALECT_SECTION, EXTERNAL_SECTION = "dialect_resources", "external_resources"


def read_resources(container: Container, source: Source) -> list[Resource | None]:
    """What each handle stands for: None if it is not the builtin dialect's. The others go to `source`."""
    if wire.RESOURCES not in container.sections:
        return []
    sizes = container.sections[wire.RESOURCE_SIZES]
    for _ in range(sizes.count()):
        group = container.string(sizes)
        for key, kind, content in _group(container, sizes):
            _keep(source, EXTERNAL_SECTION, group, key, _spell(container, kind, content))
    handles: list[Resource | None] = []
    while sizes.remaining:
        dialect = container.dialect(sizes)
        for key, kind, content in _group(container, sizes):
            if dialect == "builtin":
                if kind != wire.BLOB:
                    content.fail(f"the resource {quote(key)} is not a blob")
                handles.append(Resource(key, _blob(content) if content.remaining else Blob()))
                continue
            handles.append(None)
            if content.remaining:
                _keep(source, DIALECT_SECTION, dialect, key, _spell(container, kind, content))
    return handles


def _group(container: Container, sizes: Cursor) -> Iterator[tuple[str, int, Cursor]]:
    data = container.sections[wire.RESOURCES]
    for _ in range(sizes.count()):
        key, start = container.string(sizes), data.skip(sizes.varint())
        yield key, sizes.byte(), Cursor(container.file, start, data.offset)


def _blob(content: Cursor) -> Blob:
    alignment, size = content.varint(), content.varint()
    content.align(alignment)
    blob = Blob(content.take(size), alignment)
    content.finish("a resource")
    return blob


def _spell(container: Container, kind: int, content: Cursor) -> str:
    if kind == wire.BOOLEAN:
        return "true" if content.boolean() else "false"
    if kind == wire.STRING:
        return quote(container.string(content))
    if kind != wire.BLOB:
        content.fail(f"there is no kind of resource {kind}")
    blob = _blob(content)
    return f'"0x{(blob.alignment.to_bytes(4, "little") + (blob.data or b"")).hex().upper()}"'


def _keep(source: Source, section: str, group: str, key: str, text: str) -> None:
    source.foreign_resources.setdefault(section, {}).setdefault(bare_or_quoted(group), {})[bare_or_quoted(key)] = text
