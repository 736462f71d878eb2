"""The shape memo: what Lark made of each statement, by the statement's text with its names blanked.

Real IR repeats itself, so most statements are stamped out from a draft that an earlier one produced.
The memo only replays: it reads no syntax of its own.
"""

from __future__ import annotations

import re

from pyopt.ir.attributes import StringAttr, SymbolRefAttr, map_symbol_refs, symbol_refs_in
from pyopt.ir.interned import HAS_SYMBOL
from pyopt.ir.symbols import SYMBOL_NAME
from pyopt.syntax.bodies import STRING, SUFFIX
from pyopt.syntax.drafts import Draft, Label
from pyopt.syntax.tables import compiled

MAX_LINE = 4096
"""A longer line is not looked up. It would hardly recur, and one endless line must not be rescanned."""

split_values = re.compile(rf"%({SUFFIX}(?:#[0-9]++)?)", re.ASCII).split
"""A shape is the pieces between value names joined by LF, and its lines joined by CR."""

_SYMBOLS = r'(@|\^|sym_name = ")([A-Za-z_][\w$.]*+)(?!-)'


class Opening:
    """A line that ends by opening a region, after which the statement goes on."""

    def __init__(self, default_dialect: str, is_carried: bool) -> None:
        self.default_dialect = default_dialect
        self.is_carried = is_carried


Entry = Draft | Label | Opening


class Memo(dict[str, Entry]):
    """By shape. Shapes that differ only in symbols and block labels share an entry through `similar`."""

    def __init__(self) -> None:
        self._by_blanked: dict[tuple[str, ...], tuple[Entry, list[str]]] = {}

    def remember(self, shape: str, entry: Entry) -> None:
        self[shape] = entry
        key, words = _blank(shape)
        if words and not any("@" in text or "^" in text for text in compiled(STRING).findall(shape)):
            if isinstance(entry, Opening) or sorted(words) == sorted(_words(entry)):
                self._by_blanked[key] = entry, words

    def similar(self, shape: str) -> Entry | None:
        key, words = _blank(shape)
        found = self._by_blanked.get(key) if words else None
        if found is None:
            return None
        entry, old_words = found
        if isinstance(entry, Opening):
            return entry
        renames = dict(zip(old_words, words, strict=True))
        if [renames[word] for word in old_words] != words:
            return None
        renamed = (
            Label(renames[entry.name], entry.parameters)
            if isinstance(entry, Label)
            else _rename(entry, renames)
        )
        self[shape] = renamed
        return renamed


def _blank(shape: str) -> tuple[tuple[str, ...], list[str]]:
    """The shape without its symbols and labels, and those, each with `@` or `^`."""
    pieces = compiled(_SYMBOLS).split(shape)
    words = [
        ("^" if mark == "^" else "@") + name for mark, name in zip(pieces[1::3], pieces[2::3], strict=True)
    ]
    del pieces[2::3]
    return tuple(pieces), words


def _words(entry: Draft | Label) -> list[str]:
    """The symbols and labels that `_rename` reaches, with an empty word if there are others."""
    parameters = (
        entry.parameters if isinstance(entry, Label) else [p for r in entry.regions for p in r.parameters]
    )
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


def _rename(draft: Draft, renames: dict[str, str]) -> Draft:
    def rename_reference(ref: SymbolRefAttr) -> SymbolRefAttr:
        return SymbolRefAttr.from_path([renames["@" + name][1:] for name in ref.path])

    twin = draft.copy()
    twin.successors = [renames[label] for label in draft.successors]
    renamed = []
    for attributes in (draft.properties, draft.attributes):
        changed = map_symbol_refs(attributes, rename_reference)
        if isinstance(name := attributes.get(SYMBOL_NAME), StringAttr):
            changed = changed.updated({SYMBOL_NAME: StringAttr(renames["@" + name.value][1:], name.type)})
        renamed.append(changed)
    twin.properties, twin.attributes = renamed
    twin.regions = [r.wrapping(_rename(r.wraps, renames)) if r.wraps else r for r in draft.regions]
    return twin
