"""How the printer spells types and attributes: each once, with aliases, resources and the user's options."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from pyopt.ir.attributes import UNIT, ArrayAttr, DictionaryAttr, DistinctId, IntegerAttr, StringAttr, SymbolRefAttr
from pyopt.ir.diagnostics import PrintError
from pyopt.ir.elements import Resource
from pyopt.ir.interned import MAY_HAVE_ALIAS, Interned
from pyopt.ir.locations import Location
from pyopt.ir.opaque import Aliased
from pyopt.ir.operations import Operation
from pyopt.ir.source import LARGE_BLOB
from pyopt.ir.spelling import Speller, hex_digits
from pyopt.ir.strings import bare_or_quoted, decimal, quote
from pyopt.ir.types import I1, UNKNOWN_TYPE
from pyopt.ir.weights import Buffer, pieces
from pyopt.syntax.printer.aliases import Aliases, wanted_name

_PIECE = 1 << 18
_MARK = "\0"
"""Encloses the number of a large blob, which is turned into hex only as it is written. No other NUL is printed."""


class PrintOptions:
    """The printer flags of `mlir-opt`, and `keep_names` for the input's value and block names."""

    def __init__(
        self,
        *,
        generic: bool = False,
        custom: bool = False,
        debug_info: bool = False,
        local_scope: bool = False,
        keep_names: bool = False,
        hex_above: int | None = 100,
        elide_above: int | None = None,
        elide_resources_above: int | None = None,
        pretty_debug_info: bool = False,
        skip_regions: bool = False,
        unique_ids: bool = False,
        value_users: bool = False,
        names_from_locations: bool = False,
        spell_blob: Callable[[Buffer], str] | None = None,
    ) -> None:
        self.generic = generic
        self.custom = custom
        """Write custom form even for a dialect that the input had only in generic form."""
        self.debug_info = debug_info
        self.local_scope = local_scope
        self.keep_names = keep_names
        self.hex_above = hex_above
        self.elide_above = elide_above
        self.elide_resources_above = elide_resources_above
        self.pretty_debug_info = pretty_debug_info
        self.skip_regions = skip_regions
        self.unique_ids = unique_ids
        self.value_users = value_users
        self.names_from_locations = names_from_locations
        self.spell_blob = spell_blob
        """What to write in place of a blob's digits, in text that is only to be looked at."""


class AttributePrinter(Speller):
    def __init__(self, root: Operation, options: PrintOptions, *, valid: bool = True) -> None:
        super().__init__()
        self._valid = valid
        self.root = root
        self.options = options
        self.use_aliases = root.block is None
        self.hex_above, self.elide_above = options.hex_above, options.elide_above
        if options.elide_above is not None:
            from pyopt.syntax.printer.elision import structural_constants

            self.never_elided = structural_constants(root)
        self.packed_i1 = root.source.packed_i1 if root.source else True
        self.llvm_release = (root.source and root.source.llvm_release) or (22 if options.custom else None)
        self._texts: dict[Interned, str] = {}
        self._resources: dict[Interned, str] = {}
        self._keys: set[str] = set()
        self._blobs: list[Buffer] = []
        self._aliases: Aliases | None = None
        self._definitions: list[tuple[Interned, str]] = []

    @property
    def aliases(self) -> Aliases:
        """Found by a walk of its own, the first time that something could have one."""
        if self._aliases is not None:
            return self._aliases
        options = self.options
        aliases = self._aliases = Aliases(
            self.root,
            generic=options.generic or not self._valid,
            debug_info=options.debug_info,
            local=options.local_scope,
            skip_regions=options.skip_regions,
        )
        # Spelling the definitions first numbers distinct attributes in the order of the text.
        self._definitions = [(value, f"{name} = {self.in_full(value)}\n") for value, name in aliases.names.items()]
        return aliases

    def release_of(self, dialect: str, usual: int = 22) -> int | None:
        source = self.root.source
        if source is not None and (dialect in source.dialect_releases or source.llvm_release == 22):
            return source.dialect_releases.get(dialect, 22)
        return usual if self.options.custom else None

    def text(self, value: Interned) -> str:
        text = self._texts.get(value)
        if text is not None:
            return text
        # To keep the text of a string or an integer costs more than to spell it.
        if type(value) is StringAttr and value.type is None:
            return quote(value.value)
        if type(value) is IntegerAttr and value.type is not I1:
            return f"{decimal(value.value)} : {self.text(value.type)}"
        if value is UNKNOWN_TYPE and self._valid:
            raise _lack_of_type(self.root)
        text = self._texts[value] = self.alias(value) or self.in_full(value)
        return text

    def in_full(self, value: Interned) -> str:
        """The text of `value` itself, even if it has an alias."""
        if self.options.pretty_debug_info and isinstance(value, Location):
            from pyopt.syntax.printer.annotations import pretty_location

            return pretty_location(value, self)
        # Those that every symbol or constant brings anew are spelled without a call into plain Python.
        if type(value) is DictionaryAttr:
            return self.entries(value.entries, UNIT)
        if type(value) is SymbolRefAttr:
            return self.symbol(value.root, value.nested)
        if type(value) is ArrayAttr and all(type(element) is SymbolRefAttr for element in value.elements):
            return f"[{self.join(value.elements)}]"
        return value.spell(self)

    def argument_location(self, location: Location) -> str:
        """It is written out, but its parts may be aliases."""
        if self.use_aliases and location.children:
            self.aliases.define_early(location)
        return self.in_full(location)

    def alias(self, value: Interned) -> str | None:
        if not self.use_aliases or not value.flags & MAY_HAVE_ALIAS:
            return None
        if self.options.local_scope and not (isinstance(value, Aliased) and value.is_needed):
            return None
        if self._aliases is None and not self._calls_for_aliases(value):
            return None
        return self.aliases.names.get(value)

    def _calls_for_aliases(self, value: Interned) -> bool:
        """Whether it may have one, or gets its number by the order in which they are defined."""
        source = self.root.source
        return isinstance(value, DistinctId) or wanted_name(value, source.alias_names if source else {}) is not None

    def resource(self, resource: Interned, key: str) -> str:
        """Resources that came from different files may share a key."""
        if resource not in self._resources:
            unique, number = key, 0
            while unique in self._keys and key != "__elided__":
                number += 1
                unique = f"{key}_{number}"
            self._keys.add(unique)
            self._resources[resource] = unique
        return self._resources[resource]

    def blob(self, data: Buffer) -> str:
        if self.options.spell_blob is not None:
            return self.options.spell_blob(data)
        if len(data) < LARGE_BLOB:
            return super().blob(data)
        self._blobs.append(data)
        return f"{_MARK}{len(self._blobs) - 1}{_MARK}"

    def expand_blobs(self, texts: Iterable[str]) -> Iterator[str]:
        for text in texts:
            for position, piece in enumerate(text.split(_MARK) if self._blobs else (text,)):
                yield from self._hex(self._blobs[int(piece)]) if position % 2 else (piece,)

    def _hex(self, data: Buffer) -> Iterable[str]:
        source = self.root.source
        if source and (found := source.hex_starts.get(id(data))):
            return _in_upper_case(source.text, found[1], found[1] + 2 * len(data))
        return map(hex_digits, pieces(data))

    def alias_definitions(self, *, early: bool) -> str:
        return "".join([text for value, text in self._definitions if self.aliases.is_early(value) == early])

    def metadata(self) -> str:
        """The `{-# #-}` section: the builtin resources that were printed, and all others of the input."""
        foreign = self.root.source.foreign_resources if self.root.source else {}
        limit, builtin = self.options.elide_resources_above, {}
        for resource, key in self._resources.items():
            assert isinstance(resource, Resource)
            data = resource.blob.data
            if data is not None and (limit is None or 2 * len(data) + 12 <= limit):
                alignment = resource.blob.alignment.to_bytes(4, "little")
                builtin[bare_or_quoted(key)] = f'"0x{self.blob(alignment)}{self.blob(data)}"'
        dialects = ({"builtin": builtin} if builtin else {}) | foreign.get("dialect_resources", {})
        sections = {
            "dialect_resources": dialects,
            "external_resources": foreign.get("external_resources", {}),
        }
        body = _spell_entries({name: groups for name, groups in sections.items() if groups}, "  ")
        return f"\n{{-#\n{body}\n#-}}\n" if body else ""


def _in_upper_case(text: str, start: int, end: int) -> Iterator[str]:
    """In pieces that stay in the processor's cache. Searching one is much quicker than converting it."""
    for position in range(start, end, _PIECE):
        piece = text[position : min(position + _PIECE, end)]
        yield piece.upper() if any(digit in piece for digit in "abcdef") else piece


def _lack_of_type(root: Operation) -> PrintError:
    """For an op that was built from a value of a carried op, and must state its type."""
    cause = "pyopt does not know the types of a carried op's values until a use states them"
    advice = "ask the tool that produced the input for generic form (--mlir-print-op-generic)"
    for op in root.walk():
        arguments = [type_ for region in op.regions for block in region.blocks for type_ in block.argument_types]
        if UNKNOWN_TYPE in (arguments if op.carried else (*op.operand_types, *op.result_types, *arguments)):
            return PrintError(f"cannot print the types of '{op.name}': {cause}; {advice}", op)
    return PrintError(f"cannot print a type: {cause}; {advice}", root)


def _spell_entries(entries: dict[str, object], indent: str) -> str:
    def spell(value: object) -> object:
        return f"{{\n{_spell_entries(value, indent + '  ')}\n{indent}}}" if isinstance(value, dict) else value

    return ",\n".join([f"{indent}{key}: {spell(value)}" for key, value in entries.items()])
