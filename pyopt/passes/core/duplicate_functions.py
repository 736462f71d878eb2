"""`--duplicate-function-elimination`."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass

from pyopt.ir.operations import Operation
from pyopt.ir.symbols import SymbolTable
from pyopt.pipeline.passes import Pass
from pyopt.rewriting.equivalence import function_key
from pyopt.rewriting.references import retarget


@dataclass(frozen=True, kw_only=True)
class DuplicateFunctionElimination(Pass):
    """Keep the first of each set of functions that differ only in name."""

    name = "duplicate-function-elimination"
    anchor = "builtin.module"

    def run(self, module: Operation) -> bool:
        firsts: dict[Hashable, str] = {}
        moves: dict[tuple[str, ...], tuple[str, ...]] = {}
        for name, op in SymbolTable(module).items():
            if (
                op.name == "func.func"
                and op.regions[0].blocks
                and (first := firsts.setdefault(function_key(op), name)) != name
            ):
                moves[name,] = (first,)
                op.erase()
        retarget(module, moves)
        self.count("functions merged", len(moves))
        return bool(moves)
