"""Symbols: the ops that define them, the tables that hold them, and the references to them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import count

from pyopt.ir.attributes import (
    Attribute,
    DictionaryAttr,
    StringAttr,
    SymbolRefAttr,
    map_symbol_refs,
    symbol_refs_in,
)
from pyopt.ir.interned import HAS_SYMBOL
from pyopt.ir.operations import Operation

SYMBOL_NAME = "sym_name"
VISIBILITY = "sym_visibility"


def symbol_name(op: Operation) -> str | None:
    """The name that `op` defines, if it is a symbol."""
    name = op.properties.get(SYMBOL_NAME) or op.attributes.get(SYMBOL_NAME)
    return name.value if isinstance(name, StringAttr) else None


def visibility(op: Operation) -> str:
    """`public`, `private` or `nested`."""
    stated = op.attr(VISIBILITY)
    return stated.value if isinstance(stated, StringAttr) else "public"


def set_visibility(op: Operation, value: str) -> None:
    op.set_attr(VISIBILITY, None if value == "public" and op.carried is None else StringAttr(value))


def may_be_symbol_table(op: Operation) -> bool:
    """Whether `op` is not known to be a table, yet directly holds a symbol, as only a table can."""
    if op.definition.defined or op.definition.is_symbol_table or len(op.regions) != 1:
        return False
    return any(symbol_name(inner) is not None for inner in op.regions[0].ops())


def has_symbol_refs(op: Operation) -> bool:
    return bool((op.properties.flags | op.attributes.flags) & HAS_SYMBOL)


def _all_attributes(op: Operation) -> DictionaryAttr:
    return op.properties.updated(op.attributes) if op.attributes.flags & HAS_SYMBOL else op.properties


def symbol_refs(op: Operation) -> list[SymbolRefAttr]:
    """Each occurrence of a reference on `op` itself, with properties and attributes sorted by name."""
    if not op.properties.keys().isdisjoint(op.attributes):
        return symbol_refs_in(op.properties) + symbol_refs_in(op.attributes)
    return symbol_refs_in(_all_attributes(op))


def replace_symbol_refs(op: Operation, change: Callable[[SymbolRefAttr], Attribute]) -> None:
    """Apply `change` to each occurrence on `op` itself, in the order of `symbol_refs`."""
    properties, attributes = op.properties, op.attributes
    if properties.flags & attributes.flags & HAS_SYMBOL and properties.keys().isdisjoint(attributes):
        changed = map_symbol_refs(_all_attributes(op), change)
        op.properties, op.attributes = changed.without(*attributes), changed.without(*properties)
    else:
        op.properties = map_symbol_refs(properties, change)
        op.attributes = map_symbol_refs(attributes, change)


def walk_scope(op: Operation) -> Iterator[Operation]:
    """The ops inside `op` in text order, without those inside a nested symbol table."""
    stack = [region.ops() for region in op.regions[::-1]]
    while stack:
        for inner in stack[-1]:
            yield inner
            if inner.regions and not inner.definition.is_symbol_table:
                stack += [region.ops() for region in inner.regions[::-1]]
                break
        else:
            stack.pop()


class SymbolTable:
    """An index of the symbols directly inside an op. It stays right while edits go through it."""

    def __init__(self, op: Operation) -> None:
        self.op = op
        self.symbols: dict[str, Operation] = {}
        self._suffixes = count()
        for region in op.regions:
            for inner in region.ops():
                if (name := symbol_name(inner)) is not None:
                    self.symbols.setdefault(name, inner)

    def __contains__(self, name: str) -> bool:
        return name in self.symbols

    def get(self, name: str) -> Operation | None:
        return self.symbols.get(name)

    def items(self) -> list[tuple[str, Operation]]:
        return list(self.symbols.items())

    def fresh_name(self, wanted: str) -> str:
        """`wanted` if it is free, else `wanted_<n>`, where one counter serves every name and every try."""
        name = wanted
        while name in self.symbols:
            name = f"{wanted}_{next(self._suffixes)}"
        return name

    def insert(self, op: Operation, before: Operation | None = None) -> str:
        """Add a symbol, by default at the end, renaming it if its name is taken. Returns the name."""
        wanted = symbol_name(op)
        if wanted is None:
            raise op.error("is not a symbol")
        name = self.fresh_name(wanted)
        if name != wanted:
            op.set_attr(SYMBOL_NAME, StringAttr(name))
        body = self.op.body
        if before is None and body.last is not None and body.last.definition.is_terminator:
            before = body.last
        self.symbols[name] = body.insert(op, before)
        return name

    def erase(self, op: Operation) -> None:
        self.symbols.pop(symbol_name(op) or "", None)
        op.erase()


class SymbolTables:
    """Resolves references, indexing each table once."""

    def __init__(self) -> None:
        self._tables: dict[Operation, SymbolTable] = {}

    def table(self, op: Operation) -> SymbolTable:
        if op not in self._tables:
            self._tables[op] = SymbolTable(op)
        return self._tables[op]

    def lookup(self, table: Operation, ref: SymbolRefAttr) -> Operation | None:
        """The symbol that `ref` names, starting from the symbols of `table`."""
        found: Operation | None = table
        for name in ref.path:
            found = found and self.table(found).get(name)
        return found

    def scope(self, user: Operation, name: str) -> Operation | None:
        """The table in which `user` looks for `name`: the nearest one around it.

        An op of unknown kind counts as a table if it holds that name.
        """
        for op in user.ancestors():
            if op.definition.is_symbol_table or (not op.definition.defined and name in self.table(op)):
                return op
        return None

    def resolve(self, user: Operation, ref: SymbolRefAttr) -> Operation | None:
        table = self.scope(user, ref.root)
        return table and self.lookup(table, ref)
