"""Which symbols the references in a module may mean, even through ops that pyopt does not know."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from pyopt.ir.attributes import SymbolRefAttr, symbol_refs_in
from pyopt.ir.interned import HAS_SYMBOL
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import SymbolTables, has_symbol_refs, replace_symbol_refs, symbol_refs


def _refs_in_types(op: Operation) -> list[SymbolRefAttr]:
    arguments = [argument for region in op.regions for block in region.blocks for argument in block.arguments]
    types = [value.type for value in (*op.results, *arguments) if value.type.flags & HAS_SYMBOL]
    return [ref for type_ in types for ref in symbol_refs_in(type_)]


def possible_targets(user: Operation, symbols: SymbolTables) -> Iterator[Operation]:
    """Each symbol that a reference on `user` itself names or passes through, once for each occurrence.

    This errs toward too many: a name is looked for ever further out, until a known symbol table has it.
    """
    refs = symbol_refs(user) if has_symbol_refs(user) else []
    for ref in refs + _refs_in_types(user):
        for table in (user, *user.ancestors()) if user.regions else user.ancestors():
            if table.definition.defined and not table.definition.is_symbol_table:
                continue
            found: Operation | None = table
            for name in ref.path:
                if found := found and symbols.table(found).get(name):
                    yield found
            if found and table is not user and table.definition.is_symbol_table:
                break


def retarget(module: Operation, moves: Mapping[tuple[str, ...], tuple[str, ...]]) -> None:
    """Give each reference to a symbol of `module` a new start, if `moves` has one for some start of its path."""
    symbols, roots = SymbolTables(), {path[0] for path in moves}

    def moved(ref: SymbolRefAttr) -> SymbolRefAttr:
        if ref.root in roots and (user is module or _looks_in(module, user, ref.root, symbols)):
            for length in range(len(ref.path), 0, -1):
                if start := moves.get(ref.path[:length]):
                    return SymbolRefAttr.from_path(start + ref.path[length:])
        return ref

    for user in module.walk():
        if has_symbol_refs(user):
            replace_symbol_refs(user, moved)


def _looks_in(module: Operation, user: Operation, name: str, symbols: SymbolTables) -> bool:
    """Whether no table between `user` and `module` has that name. A module hides all that is outside it."""
    for table in user.ancestors():
        if table is module:
            break
        if table.name == "builtin.module" or (not table.definition.defined and name in symbols.table(table)):
            return False
    return True
