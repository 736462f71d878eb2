"""A key for the whole structure of an executable, in which a symbol that it defines counts only by position."""

from __future__ import annotations

from collections.abc import Hashable
from functools import cache

from pyopt.analysis.equivalence import head, head_with, nameless, structure, walk_in_order
from pyopt.dialects.shared.iree.executables import (
    EXPORT_NAMES,
    binds_by_name,
    export_form,
    exported_function,
    links_objects,
    own_name,
)
from pyopt.dialects.shared.iree.ties import ties_nothing
from pyopt.ir.attributes import Attribute, DictionaryAttr, SymbolRefAttr
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import SYMBOL_NAME, has_symbol_refs, map_symbol_refs, symbol_name
from pyopt.ir.traits import Trait

Path = tuple[str, ...]


@cache
def _reference_to(position: int) -> SymbolRefAttr:
    return SymbolRefAttr("", (str(position),))


class Object:
    def __init__(self, root: Operation) -> None:
        self.root = root
        self.positions: dict[Operation, int] = {}
        """Of the symbols."""
        self.paths: list[Path | None] = []
        """How to refer to each of those from the module, if one can."""
        self.tables: dict[Operation | None, dict[str, Operation]] = {}
        self._modules: dict[Operation, list[Operation]] = {}
        """The `builtin.module` ops directly in each op."""
        for op in walk_in_order(root):
            if op.regions and op.definition.has(Trait.MODULE) and (holder := op.parent_op) is not None:
                self._modules.setdefault(holder, []).append(op)
            may_be_named = SYMBOL_NAME in op.properties or SYMBOL_NAME in op.attributes or op.definition.is_export
            if may_be_named and (name := own_name(op)) is not None:
                parent = op.parent_op
                above = () if op is root else self.paths[self.positions[parent]] if parent in self.positions else None
                self.positions[op] = len(self.paths)
                self.paths.append(None if above is None else (*above, name))
                self.tables.setdefault(parent, {}).setdefault(name, op)

    def key(self) -> Hashable:
        return structure(self.root, self._describe)

    def _describe(self, op: Operation) -> Hashable:
        is_symbol = op in self.positions
        if not is_symbol and not has_symbol_refs(op):
            return head(op)
        if op.definition.is_export:
            return self._describe_export(op)
        properties, attributes = self._by_position(op, op.properties), self._by_position(op, op.attributes)
        name = is_symbol and (symbol_name(op) if binds_by_name(op) else True)
        return head_with(op, properties, attributes), name

    def _describe_export(self, op: Operation) -> Hashable:
        parent, wanted = op.parent_op, exported_function(op)
        assert parent is not None
        modules = self._modules.get(parent, [])
        function = next((found for m in modules if (found := self.tables.get(m, {}).get(wanted or ""))), None)
        rest = [self._by_position(op, part, *EXPORT_NAMES) for part in (op.properties, op.attributes)]
        position = function and self.positions[function]
        is_external = function is None or links_objects(parent)  # Its names are then all that says what it runs.
        return export_form(op), *rest, position, is_external and (own_name(op), wanted)

    def _by_position(self, user: Operation, attributes: DictionaryAttr, *ignored: str) -> Hashable:
        def position(ref: SymbolRefAttr) -> Attribute:
            for table in user.ancestors():
                found: Operation | None = table
                for name in ref.path:
                    found = found and self.tables.get(found, {}).get(name)
                if found is not None:
                    return _reference_to(self.positions[found])
            return ref

        if not attributes.entries:
            return ()
        entries = [entry for entry in nameless(attributes, *ignored) if not ties_nothing(*entry)]
        return tuple([(name, map_symbol_refs(value, position)) for name, value in entries])
