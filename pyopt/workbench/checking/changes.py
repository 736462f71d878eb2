"""Finds the functions that may run differently after a pass."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.analysis.calls import reachable
from pyopt.analysis.equivalence import structure
from pyopt.analysis.references import possible_targets, referrers
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import SymbolTables, symbol_name, symbol_refs
from pyopt.running.functions import is_function


def affected(old: Operation, new: Operation) -> set[Operation]:
    """The ops of the module `old` that differ in `new`, or refer at any distance to one that does."""
    olds, news = ([inner for region in op.regions for inner in region.ops()] for op in (old, new))
    twins = {symbol_name(op): op for op in news}
    symbols = [(op, twins.get(name)) for op in olds if (name := symbol_name(op)) is not None]
    changed = [op for op, twin in symbols if twin is None or structure(op) != structure(twin)]
    before, after = ([structure(op) for op in ops if symbol_name(op) is None] for ops in (olds, news))
    if before != after or (before and changed):  # An initializer may use any symbol, and set any global.
        return set(old.walk())
    found = [inner for op in changed for inner in ([op] if is_function(op) else op.walk())]
    return set(Users(old).at_any_distance(found) if found else ())


class Users:
    """For each symbol, the symbols with a reference to it somewhere inside."""

    def __init__(self, module: Operation, tables: SymbolTables | None = None) -> None:
        self._tables = tables or SymbolTables()
        self._users: dict[Operation, dict[Operation, None]] = {}
        self._unmet: dict[str, dict[Operation, None]] = {}
        for op in referrers(module):
            for target in possible_targets(op, self._tables):
                holders = [holder for holder in (op, *op.ancestors()) if symbol_name(holder) is not None]
                self._users.setdefault(target, {}).update(dict.fromkeys([*holders[:1], *filter(is_function, holders)]))

    def add(self, function: Operation, version: Operation) -> None:
        """Count the references in another version of `function` as its own."""
        for op in version.walk():
            for target in (targets := possible_targets(op, self._tables)):
                self._users.setdefault(target, {})[function] = None
            for ref in () if targets else symbol_refs(op):
                self._unmet.setdefault(ref.root, {})[function] = None

    def define(self, symbol: Operation) -> None:
        """For one that was put into the module after some of its users."""
        self._users[symbol] = self._unmet.pop(symbol_name(symbol) or "", {})

    def has_any(self, symbol: Operation) -> bool:
        return any(user is not symbol for user in self._users.get(symbol, ()))

    def at_any_distance(self, symbols: Sequence[Operation]) -> list[Operation]:
        """These symbols and their users, the nearest first."""
        return list(reachable(symbols, lambda op: self._users.get(op, ())))
