"""Symbols: the ops that define them, the tables that hold them, and the references to them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count
from typing import Any, Final

from pyopt.ir.attributes import ArrayAttr, Attribute, DictionaryAttr, StringAttr, SymbolRefAttr
from pyopt.ir.carried_text import EMBEDDED, LEADING_SYMBOL, Embedded, Hole
from pyopt.ir.interned import HAS_SYMBOL, Interned
from pyopt.ir.operations import Operation
from pyopt.ir.traits import Trait
from pyopt.ir.types import Type
from pyopt.ir.weak_tables import intern

SYMBOL_NAME: Final = "sym_name"
VISIBILITY: Final = "sym_visibility"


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
    return _holds_refs(op.properties) or _holds_refs(op.attributes)


def _holds_refs(attributes: DictionaryAttr) -> bool:
    """Most are empty, which is the quicker question."""
    return bool(attributes) and attributes.flags & HAS_SYMBOL != 0


def symbol_refs_in(value: Interned) -> list[SymbolRefAttr]:
    """Every occurrence of a symbol reference in `value`, at any depth, in order."""
    if isinstance(value, SymbolRefAttr):
        return [value]
    parts = _children(value) if value.flags & HAS_SYMBOL else ()
    return [ref for part in parts if part.flags & HAS_SYMBOL for ref in symbol_refs_in(part)]


def map_symbol_refs(value: Any, change: Callable[[SymbolRefAttr], Attribute]) -> Any:
    """`value` with `change` applied to each occurrence, in the order of `symbol_refs_in`."""
    flags: int = value.flags
    if not flags & HAS_SYMBOL:
        return value
    if isinstance(value, SymbolRefAttr):
        return change(value)
    if isinstance(value, DictionaryAttr):  # The same as the last line, but quicker.
        entries = [(name, map_symbol_refs(part, change)) for name, part in value.entries]
        return intern(DictionaryAttr, (tuple(entries),))
    if isinstance(value, ArrayAttr):
        return intern(ArrayAttr, (tuple([map_symbol_refs(part, change) for part in value.elements]),))
    return value.map_children(partial(map_symbol_refs, change=change))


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


def marked_refs(op: Operation) -> list[tuple[SymbolRefAttr, bool]]:
    """`symbol_refs`, each with whether it is sure to be a reference, and can be changed by itself.

    One in a type is not. Nor is a lone `@x` in a carried op's own syntax, which may be a string or a definition.
    """
    if op.carried is None:
        dictionaries = (_all_attributes(op),) if op.properties.keys().isdisjoint(op.attributes) else None
        return _marked([(part, True) for part in dictionaries or (op.properties, op.attributes)])
    held = op.properties.get(EMBEDDED)
    holes = [hole for hole in op.carried.parts if hole is Hole.EMBEDDED or hole is Hole.ATTRIBUTE]
    items = held.items if isinstance(held, Embedded) else ()
    parts = [
        (item, hole is Hole.ATTRIBUTE or bool(getattr(item, "nested", ())))
        for item, hole in zip(items, holes, strict=True)
    ]
    if leading := op.properties.get(LEADING_SYMBOL):
        parts.append((leading, op.definition.is_call))
    return _marked(parts)


def _marked(parts: list[tuple[Interned, bool]]) -> list[tuple[SymbolRefAttr, bool]]:
    found: list[tuple[SymbolRefAttr, bool]] = []
    pending = parts[::-1]
    while pending:
        part, is_sure = pending.pop()
        if isinstance(part, SymbolRefAttr):
            found.append((part, is_sure))
        elif part.flags & HAS_SYMBOL:
            is_sure = is_sure and not isinstance(part, Type)
            pending += [(child, is_sure) for child in _children(part)[::-1] if child.flags & HAS_SYMBOL]
    return found


def _children(part: Interned) -> Sequence[Interned]:
    """As `part.children`, but quicker for the usual holders of a reference."""
    if isinstance(part, DictionaryAttr):
        return [entry[1] for entry in part.entries]
    return part.elements if isinstance(part, ArrayAttr) else part.children


def sure_refs(op: Operation) -> list[SymbolRefAttr]:
    return [ref for ref, is_sure in marked_refs(op) if is_sure]


def replace_sure_refs(op: Operation, change: Callable[[SymbolRefAttr], Attribute]) -> None:
    """As `replace_symbol_refs`, for only the `sure_refs`."""
    if _is_sure_of_refs(op):
        replace_symbol_refs(op, change)
    else:
        marks = iter(marked_refs(op))
        replace_symbol_refs(op, lambda ref: change(ref) if next(marks)[1] else ref)


def _is_sure_of_refs(op: Operation) -> bool:
    return op.carried is None and not (_types_refs(op.properties) or _types_refs(op.attributes))


def _types_refs(attributes: DictionaryAttr) -> bool:
    if not _holds_refs(attributes):
        return False
    model: Any = attributes.model  # It has the same answer, which is worked out once.
    return bool((attributes if model is None else model).has_typed_refs)


def doubtful_refs(op: Operation) -> list[SymbolRefAttr]:
    """What `op` may refer to besides its `sure_refs`. Such a symbol must stay, and keep its name."""
    if not has_symbol_refs(op) or _is_sure_of_refs(op):
        return unlisted_refs(op)
    return [ref for ref, is_sure in marked_refs(op) if not is_sure] + unlisted_refs(op)


def unlisted_refs(op: Operation) -> list[SymbolRefAttr]:
    """Those that `symbol_refs` lacks: in the types of its values, and the name that it is only guessed to define."""
    types = [result.type for result in op.results]
    for region in op.regions:
        types += [argument.type for block in region.blocks for argument in block.arguments]
    refs = [ref for type_ in types if type_.flags & HAS_SYMBOL for ref in symbol_refs_in(type_)]
    is_guessed = op.carried is not None and VISIBILITY not in op.properties and not op.definition.has(Trait.SYMBOL)
    if is_guessed and (name := symbol_name(op)) is not None:
        refs.append(SymbolRefAttr(name))
    return refs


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
        self._claimed: set[str] | None = None
        self._doubtful: set[str] | None = None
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
        """`wanted` if it is free, else `wanted_<n>`, where one counter serves every name and every try.

        A name is not free if a carried op of the table may define it. A new one also avoids every doubtful reference.
        """
        if self._claimed is None:
            carried = [op for region in self.op.regions for op in region.ops() if op.carried is not None]
            unnamed = [op for op in carried if symbol_name(op) is None]
            self._claimed = {ref.root for op in unnamed for ref in doubtful_refs(op)}
        if wanted not in self.symbols and wanted not in self._claimed:
            return wanted
        if self._doubtful is None:
            self._doubtful = {ref.root for op in walk_scope(self.op) for ref in doubtful_refs(op)}
        while True:
            name = f"{wanted}_{next(self._suffixes)}"
            if name not in self.symbols and name not in self._doubtful:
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
        self._inner: dict[Operation, list[Operation]] = {}

    def table(self, op: Operation) -> SymbolTable:
        if op not in self._tables:
            self._tables[op] = SymbolTable(op)
        return self._tables[op]

    def inner_tables(self, op: Operation) -> list[Operation]:
        """The symbol tables directly in `op`, with a name or without."""
        if op not in self._inner:
            self._inner[op] = [inner for r in op.regions for inner in r.ops() if inner.definition.is_symbol_table]
        return self._inner[op]

    def lookup(self, table: Operation, ref: SymbolRefAttr) -> Operation | None:
        """The symbol that `ref` names, starting from the symbols of `table`."""
        found = self.table(table).get(ref.root)
        for name in ref.nested:
            found = found and self.table(found).get(name)
        return found

    def scope(self, user: Operation, name: str) -> Operation | None:
        """The table in which `user` looks for `name`: the nearest one around it.

        An op of unknown kind counts as a table if it holds that name.
        """
        op = user.parent_op
        while op is not None:
            if op.definition.is_symbol_table or (not op.definition.defined and name in self.table(op)):
                return op
            op = op.parent_op
        return None

    def resolve(self, user: Operation, ref: SymbolRefAttr) -> Operation | None:
        table = self.scope(user, ref.root)
        return table and self.lookup(table, ref)
