"""`--duplicate-function-elimination`."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass

from pyopt.analysis.calls import has_final_body
from pyopt.analysis.copies import op_with_own_state
from pyopt.analysis.equivalence import function_key
from pyopt.analysis.references import is_hidden, names_in_doubt, retarget
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import SymbolTable
from pyopt.pipeline.passes import Pass


@dataclass(frozen=True, kw_only=True)
class DuplicateFunctionElimination(Pass):
    """Keep the first of each set of functions that differ only in name.

    Another stays too if it is public, or if a carried op or a type may name it.
    """

    name = "duplicate-function-elimination"
    anchor = "builtin.module"

    def run(self, module: Operation) -> bool:
        table = SymbolTable(module)
        twins = _earlier_twins(table)
        staying = names_in_doubt(module) if twins else set()
        doomed = [op for name in twins if name not in staying and is_hidden(op := table.symbols[name], module)]
        for op in doomed:
            table.erase(op)
        self.count("functions merged", len(twins))
        return retarget(module, {(name,): (first,) for name, first in twins.items()}) or bool(doomed)


def _earlier_twins(table: SymbolTable) -> dict[str, str]:
    """For each function that repeats another, the name of the first."""
    firsts: dict[Hashable, str] = {}
    twins: dict[str, str] = {}
    for name, op in table.items():
        if has_final_body(op):
            first = firsts.setdefault(function_key(op), name)
            if first != name and op_with_own_state(op) is None:
                twins[name] = first
    return twins
