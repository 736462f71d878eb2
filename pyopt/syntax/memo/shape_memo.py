"""The shape memo: what Lark made of each statement, by the statement's text with its names blanked.

Real IR repeats itself, so most statements are stamped out from a template that an earlier one produced.
A shape is the pieces between value names joined by LF, and its lines joined by CR.
The memo only replays: it reads no syntax of its own.
"""

from __future__ import annotations

from functools import partial
from typing import Any, Final

from pyopt.ir.attributes import ArrayAttr, DictionaryAttr, StringAttr, SymbolRefAttr
from pyopt.ir.interned import HAS_SYMBOL
from pyopt.ir.symbols import SYMBOL_NAME, map_symbol_refs, symbol_refs_in
from pyopt.ir.weak_tables import table_of
from pyopt.syntax.attributes.foreign_bodies import STRING
from pyopt.syntax.formats.op_formats import op_format
from pyopt.syntax.lalr.tables import compiled
from pyopt.syntax.memo.line_shapes import blank_words, head_length
from pyopt.syntax.op_templates import Label, OpTemplate
from pyopt.syntax.scanning.literal_holes import HoleMemo

MAX_LINE: Final = 4096
"""A longer line is not looked up. It would hardly recur, and one endless line must not be rescanned."""

_DEFINES: Final = f'{SYMBOL_NAME} = "'
_DEFINES_SYMBOL: Final = _DEFINES + "\r\r@"
_STRINGS: Final = table_of(StringAttr)
_REFERENCES: Final = table_of(SymbolRefAttr)
_ARRAYS: Final = table_of(ArrayAttr)
_DICTIONARIES: Final = table_of(DictionaryAttr)


class Opening:
    """A line that ends by opening a region, after which the statement goes on."""

    def __init__(self, inside: Memo, is_carried: bool) -> None:
        self.inside = inside
        self.is_carried = is_carried
        self.is_wary = False


Entry = OpTemplate | Label | Opening


class Memo:
    """By shape. Shapes that differ only in symbols and block labels, or in literals, share an entry through `similar`.

    There is one for each default dialect, on which the meaning of a name like `return` depends.
    """

    def __init__(self, dialect: str) -> None:
        self.dialect = dialect
        self.entries: dict[str, Entry] = {}
        self._by_blanked: dict[str, tuple[Entry, list[str]]] = {}
        self._opened: dict[str, tuple[str, list[str]]] = {}
        self._holes = HoleMemo()

    def remember(self, shape: str, entry: Entry) -> None:
        self.entries[shape] = entry
        if isinstance(entry, OpTemplate) and "\r" not in shape and _only_places_literals(entry, shape):
            parts = entry.properties, entry.attributes, entry.operand_types, entry.result_types
            self._holes.learn(shape, parts, head_length(shape), entry)
        key, words = self._blank_lines(shape)
        if not words or any("@" in text or "^" in text for text in compiled(STRING).findall(shape)):
            return
        if isinstance(entry, Opening) or _accounts_for(entry, words, shape):
            self._by_blanked[key] = entry, words

    def similar(self, shape: str) -> Entry | None:
        key, words = self._blank_lines(shape)
        found = self._by_blanked.get(key) if words else None
        if found is None:
            return self._refilled(shape)
        entry, old_words = found
        if not isinstance(entry, Opening):
            renames = {old_words[index]: word for index, word in enumerate(words)}
            if len(renames) < len(words) and [renames[word] for word in old_words] != words:
                return None
            entry = _rename_label(entry, renames) if isinstance(entry, Label) else _rename(entry, renames)
            if "\r" not in shape:  # An op with a symbol and a region hardly comes twice.
                self.entries[shape] = entry
        return entry

    def _blank_lines(self, shape: str) -> tuple[str, list[str]]:
        """As `_blank`, with the first line apart: it comes again along with the line that closes its region."""
        end = shape.find("\r")
        if end >= 0:
            first = shape[:end]
            key, words = self._opened.pop(first) if first in self._opened else _blank(first)
            rest, later = _blank(shape[end:])
            return key + rest, words + later
        key, words = _blank(shape)
        if words and shape.endswith("{"):
            self._opened[shape] = key, words
        return key, words

    def _refilled(self, shape: str) -> OpTemplate | None:
        found = self._holes.recall(shape, head_length(shape))
        if found is None:
            return None
        parts, example = found
        twin: OpTemplate = example.copy()
        twin.properties, twin.attributes, twin.operand_types, twin.result_types = parts
        self.entries[shape] = twin
        return twin


def _only_places_literals(template: OpTemplate, shape: str) -> bool:
    """Whether the op's numbers and strings decide nothing but their own attributes and types."""
    definition = template.definition
    if template.carried is not None or definition.is_stand_in:
        return False
    if shape[: head_length(shape)].endswith('"'):
        return True
    return definition.parse is None and op_format(definition).only_places_literals


def _blank(shape: str) -> tuple[str, list[str]]:
    """The shape without the names of its symbols and labels, and those, each with `@` or `^`."""
    words: list[str] = []
    key = blank_words(shape.replace(_DEFINES, _DEFINES_SYMBOL), "@", words)
    return blank_words(key, "^", words) if "^" in key else key, words


def _accounts_for(entry: OpTemplate | Label, words: list[str], shape: str) -> bool:
    """Whether the symbols and labels of the entry are those of the text. An export is named after its function."""
    found = _words(entry)
    if isinstance(entry, OpTemplate) and entry.definition.is_export and '"' not in shape:
        return set(words) == set(found)
    return sorted(words) == sorted(found)


def _words(entry: OpTemplate | Label) -> list[str]:
    """The symbols and labels that `_rename` reaches, with an empty word if there are others."""
    parameters = entry.parameters if isinstance(entry, Label) else [p for r in entry.regions for p in r.parameters]
    types = [parameter.type for parameter in parameters]
    if isinstance(entry, Label):
        words = [entry.name]
    else:
        types += (*entry.operand_types, *entry.result_types)
        words = list(entry.successors)
        for attributes in (entry.properties, entry.attributes):
            words += ["@" + name for ref in symbol_refs_in(attributes) for name in ref.path]
            if isinstance(name := attributes.get(SYMBOL_NAME), StringAttr):
                words.append("@" + name.value)
        for region in entry.regions:
            words += _words(region.wraps) if region.wraps else ()
    return [*words, ""] if any(type_.flags & HAS_SYMBOL for type_ in types) else words


def _rename_label(label: Label, renames: dict[str, str]) -> Label:
    return Label(renames[label.name], label.parameters)


def _rename(template: OpTemplate, renames: dict[str, str]) -> OpTemplate:
    twin = template.copy()
    twin.properties = _rename_entries(template.properties, renames)
    if template.attributes:
        twin.attributes = _rename_entries(template.attributes, renames)
    if template.successors:
        twin.successors = [renames[label] for label in template.successors]
    if template.regions and template.regions[0].wraps:
        twin.regions = [template.regions[0].wrapping(_rename(template.regions[0].wraps, renames))]
    return twin


def _rename_entries(attributes: DictionaryAttr, renames: dict[str, str]) -> DictionaryAttr:
    has_refs = attributes.flags & HAS_SYMBOL != 0
    if not has_refs and SYMBOL_NAME not in attributes:
        return attributes
    entries: list[object] = list(attributes.entries)
    for index, (key, value) in enumerate(attributes.entries):
        if key == SYMBOL_NAME and type(value) is StringAttr:
            entries[index] = key, _STRINGS.intern((renames["@" + value.value][1:], value.type))
        elif has_refs and value.flags & HAS_SYMBOL:
            entries[index] = key, _rename_refs(value, renames)
    renamed: DictionaryAttr = _DICTIONARIES.intern((tuple(entries),), attributes)
    return renamed


def _rename_refs(value: Any, renames: dict[str, str]) -> Any:
    if type(value) is SymbolRefAttr:
        nested = tuple([renames["@" + name][1:] for name in value.nested])
        return _REFERENCES.intern((renames["@" + value.root][1:], nested))
    if type(value) is ArrayAttr:
        return _ARRAYS.intern((tuple([_rename_refs(part, renames) for part in value.elements]),), value)
    return map_symbol_refs(value, partial(_rename_refs, renames=renames))
