"""`--iree-flow-deduplicate-executables`.

Each object gets a key for its whole structure, in which a symbol that it defines counts only by position.
"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from itertools import pairwise

from pyopt.dialects._executables import EXPORT_NAMES, export_form, exported_function, own_name
from pyopt.dialects._ties import ties_nothing
from pyopt.ir.attributes import Attribute, DictionaryAttr, SymbolRefAttr, map_symbol_refs
from pyopt.ir.carried_text import Hole
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import SYMBOL_NAME, has_symbol_refs, symbol_name, visibility
from pyopt.ir.traits import Trait
from pyopt.ir.values import type_of
from pyopt.pipeline.passes import Pass
from pyopt.rewriting.equivalence import head, nameless, structure, walk_in_order
from pyopt.rewriting.references import names_in_doubt, retarget

Path = tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class DeduplicateExecutables(Pass):
    """Keep the first of each set of equivalent executables, and point references at it."""

    name = "iree-flow-deduplicate-executables"
    anchor = "builtin.module"

    def run(self, module: Operation) -> bool:
        firsts: dict[Hashable, _Object] = {}
        moves: dict[Path, Path] = {}
        duplicates: list[Operation] = []
        for op in module.body:
            if op.definition.has(Trait.OBJECT) and symbol_name(op) is not None:
                candidate = _Object(op)
                first = firsts.setdefault(structure(op, candidate.describe), candidate)
                if first is not candidate:
                    moves |= {old: new for old, new in zip(candidate.paths, first.paths, strict=True) if old and new}
                    duplicates.append(op)
        if not duplicates:
            return False
        self.count("executables merged", _erase_unless_in_doubt(module, duplicates))
        retarget(module, moves)
        return True


def _erase_unless_in_doubt(module: Operation, duplicates: list[Operation]) -> int:
    """Returns how many are gone. They are not searched for doubts, since their twins have the same."""
    places = [(op, op.next) for op in duplicates]
    for op in duplicates:
        op.detach()
    staying, erased = names_in_doubt(module), 0
    successors: dict[Operation | None, Operation | None] = {}  # Of each erased op, among those that stay.
    for op, following in reversed(places):
        following = successors.get(following, following)
        if symbol_name(op) in staying:
            module.body.insert(op, following)
        else:
            successors[op] = following
            op.erase()
            erased += 1
    return erased


class _Object:
    def __init__(self, root: Operation) -> None:
        self.root = root
        self.positions: dict[Operation, int] = {}
        """Of the symbols."""
        self.paths: list[Path | None] = []
        """How to refer to each of those from the module, if one can."""
        self.tables: dict[Operation | None, dict[str, Operation]] = {}
        for op in walk_in_order(root):
            may_be_named = op.carried or SYMBOL_NAME in op.properties or SYMBOL_NAME in op.attributes
            if may_be_named and (name := own_name(op)) is not None:
                parent = op.parent_op
                above = () if op is root else self.paths[self.positions[parent]] if parent in self.positions else None
                self.positions[op] = len(self.paths)
                self.paths.append(None if above is None else (*above, name))
                self.tables.setdefault(parent, {}).setdefault(name, op)

    def describe(self, op: Operation) -> Hashable:
        is_symbol = op in self.positions
        if not is_symbol and not has_symbol_refs(op):
            return head(op)
        if op.definition.has(Trait.EXPORT):
            return self._describe_export(op)
        properties, attributes = self._by_position(op, op.properties), self._by_position(op, op.attributes)
        name = is_symbol and (symbol_name(op) if self._binds_by_name(op) else True)
        if op.carried is not None:
            declared = [] if op.regions else [binding.name for binding in op.bindings]
            return op.carried.essence, properties, name, len(op.results), *declared
        return op.definition, properties, attributes, name, *map(type_of, op.results)

    def _binds_by_name(self, op: Operation) -> bool:
        """A symbol without a body may stand for something outside, unless it is private and no function."""
        if op.definition.is_symbol_table or any(region.blocks for region in op.regions):
            return False
        words = op.carried.essence.parts if op.carried else ()
        is_function = op.attr("function_type") is not None or (Hole.SYMBOL, "(") in pairwise(words)
        return is_function or not (visibility(op) == "private" or '"private"' in words)

    def _describe_export(self, op: Operation) -> Hashable:
        parent, wanted = op.parent_op, exported_function(op)
        assert parent is not None
        modules = [inner for region in parent.regions for inner in region.ops() if inner.name == "builtin.module"]
        function = next((found for m in modules if (found := self.tables.get(m, {}).get(wanted or ""))), None)
        rest = [self._by_position(op, part, *EXPORT_NAMES) for part in (op.properties, op.attributes)]
        links_objects = parent.attr("objects") or (parent.carried and "objects" in parent.carried.essence.parts)
        return export_form(op), *rest, function and self.positions[function], links_objects and (own_name(op), wanted)

    def _by_position(self, user: Operation, attributes: DictionaryAttr, *ignored: str) -> Hashable:
        def position(ref: SymbolRefAttr) -> Attribute:
            for table in user.ancestors():
                found: Operation | None = table
                for name in ref.path:
                    found = found and self.tables.get(found, {}).get(name)
                if found is not None:
                    return SymbolRefAttr("", (str(self.positions[found]),))
            return ref

        entries = [entry for entry in nameless(attributes, *ignored) if not ties_nothing(*entry)]
        return tuple([(name, map_symbol_refs(value, position)) for name, value in entries])
