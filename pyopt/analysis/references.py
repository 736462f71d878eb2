"""Which symbols the references in a module may mean, even through ops that pyopt does not know."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from pyopt.definitions.interfaces import NamesSymbol
from pyopt.definitions.registry import lookup
from pyopt.ir.attributes import ArrayAttr, DictionaryAttr, SymbolRefAttr
from pyopt.ir.carried_text import EMBEDDED, Embedded, Hole
from pyopt.ir.diagnostics import PassError
from pyopt.ir.interned import HAS_SYMBOL, Interned
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import (
    SymbolTables,
    doubtful_refs,
    has_symbol_refs,
    replace_sure_refs,
    symbol_name,
    symbol_refs,
    symbol_refs_in,
    unlisted_refs,
    visibility,
)
from pyopt.ir.traits import Trait


def referrers(root: Operation) -> list[Operation]:
    """The ops of `root.walk()` that may have `possible_targets`. Few do, and this is a quick way past the others."""
    found: list[Operation] = []
    _add_referrers(root, found)
    return found


def _add_referrers(op: Operation, found: list[Operation]) -> None:
    if _may_refer(op):
        found.append(op)
    for region in op.regions:
        for block in region.blocks:
            inner = block.first
            while inner is not None:
                _add_referrers(inner, found)
                inner = inner.next


def _may_refer(op: Operation) -> bool:
    definition = op.definition
    if has_symbol_refs(op) or op.carried is not None or definition.is_export or NamesSymbol in definition.interfaces:
        return True
    if any(result.type.flags & HAS_SYMBOL for result in op.results):
        return True
    for region in op.regions:
        for block in region.blocks:
            if any(argument.type.flags & HAS_SYMBOL for argument in block.arguments):
                return True
    return False


def stated_refs(user: Operation) -> list[SymbolRefAttr]:
    """Its `symbol_refs`, and the symbol that it names by a string."""
    refs = symbol_refs(user) if has_symbol_refs(user) else []
    role = NamesSymbol.of(user)
    return refs if role is None else [*refs, role.reference(user)]


def possible_targets(user: Operation, symbols: SymbolTables) -> list[Operation]:
    """Each symbol that a reference on `user` itself names or passes through, once for each occurrence.

    This errs toward too many: a name is looked for ever further out, until a known symbol table has it.
    """
    if not _may_refer(user):
        return []
    refs = stated_refs(user)
    targets = list(_exported(user, refs, symbols)) if user.definition.is_export else []
    for ref in refs + unlisted_refs(user):
        for table in (user, *user.ancestors()) if user.regions else user.ancestors():
            if table.definition.defined and not table.definition.is_symbol_table:
                continue
            found: Operation | None = table
            for name in ref.path:
                if (found := found and symbols.table(found).get(name)) and (found is not user or ref in refs):
                    targets.append(found)
            if found and table is not user and table.definition.is_symbol_table:
                break
    return targets


def _exported(export: Operation, refs: list[SymbolRefAttr], symbols: SymbolTables) -> Iterator[Operation]:
    """An export names a function of a module beside it, if only by its own name."""
    names = [ref.root for ref in refs] or [symbol_name(export) or ""]
    siblings = symbols.inner_tables(export.parent_op) if export.parent_op else []
    yield from filter(None, [symbols.table(table).get(name) for table in siblings for name in names])


def is_hidden(symbol: Operation, root: Operation) -> bool:
    """Whether only a reference inside `root` can reach `symbol`. An undefined op around it may have other means."""
    unseen = ("private", "nested") if root.block is None else ("private",)
    return visibility(symbol) in unseen and all(op.definition.defined for op in symbol.ancestors())


def can_state_visibility(symbol: Operation) -> bool:
    """In generic form any symbol can. The syntax of a carried one is known to only by its record."""
    definition = symbol.definition
    if symbol.carried is None:
        return True
    if definition.is_stand_in:
        return definition.states_visibility or lookup(symbol.name).is_function
    return definition.has(Trait.SYMBOL)


def label_refs(op: Operation) -> list[SymbolRefAttr]:
    """Those of `symbol_refs` that are inside an attribute of a dialect, as in `#hal.device.affinity<@gpu>`."""
    if op.carried is None:
        return _inside_records([op.properties, op.attributes])
    held = op.properties.get(EMBEDDED)
    items = list(held.items) if isinstance(held, Embedded) else []
    parts = pairwise(["", *op.carried.parts])
    texts = [str(before) for before, hole in parts if hole in (Hole.EMBEDDED, Hole.ATTRIBUTE)]
    opened = [item for item, text in zip(items, texts, strict=True) if re.search(r"#[\w$.]+<[^<>]*\Z", text)]
    return [item for item in opened if isinstance(item, SymbolRefAttr)] + _inside_records(items)


def _inside_records(values: Sequence[Interned]) -> list[SymbolRefAttr]:
    found: list[SymbolRefAttr] = []
    for value in values:
        if isinstance(value, ArrayAttr | DictionaryAttr):
            found += _inside_records(value.children)
        elif not isinstance(value, SymbolRefAttr):
            found += symbol_refs_in(value)
    return found


def names_in_doubt(module: Operation) -> set[str]:
    """The symbols of `module` that something may refer to in a way that `retarget` cannot change. They must stay."""
    symbols = SymbolTables()
    named = [(user, ref.root) for user in module.walk() for ref in doubtful_refs(user)]
    return {name for user, name in named if user is module or _looks_in(module, user, name, symbols)}


def retarget(module: Operation, moves: Mapping[tuple[str, ...], tuple[str, ...]]) -> bool:
    """Give each reference to a symbol of `module` a new start, if `moves` has one for some start of its path.

    What is only guessed to be a reference is left as it is. It is an error if the symbol that it names is gone.
    Returns whether any reference changed.
    """
    symbols, roots = SymbolTables(), {path[0] for path in moves}

    def moved(ref: SymbolRefAttr) -> SymbolRefAttr:
        if ref.root in roots and (user is module or _looks_in(module, user, ref.root, symbols)):
            path = ref.path
            for length in range(len(path), 0, -1):
                if start := moves.get(path[:length]):
                    return SymbolRefAttr(start[0], start[1:] + path[length:])
        return ref

    changed = False
    for user in module.walk() if moves else ():
        for ref in doubtful_refs(user):
            if moved(ref) is not ref and symbols.lookup(module, ref) is None:
                raise PassError(f"cannot tell whether {ref} in '{user.name}' refers to the symbol that has moved", user)
        if has_symbol_refs(user):
            properties, attributes = user.properties, user.attributes
            replace_sure_refs(user, moved)
            changed |= user.properties is not properties or user.attributes is not attributes
    return changed


def _looks_in(module: Operation, user: Operation, name: str, symbols: SymbolTables) -> bool:
    """Whether no table between `user` and `module` has that name. A module hides all that is outside it."""
    if user.definition.is_export:
        return False
    for table in user.ancestors():
        if table is module:
            break
        may_hold_symbols = table.definition.is_symbol_table or not table.definition.defined
        if table.definition.has(Trait.MODULE) or (may_hold_symbols and name in symbols.table(table)):
            return False
    return True
