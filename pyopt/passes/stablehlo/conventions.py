"""What exporters and these passes agree on: the entry function, and custom calls with a meaning."""

from __future__ import annotations

from collections.abc import Container

from pyopt.analysis.effects import is_trivially_dead
from pyopt.analysis.references import possible_targets, referrers
from pyopt.dialects.func import FUNC
from pyopt.dialects.stablehlo import CUSTOM_CALL
from pyopt.ir.diagnostics import PassError
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import SymbolTables, symbol_name

OPERAND_WRAPPER = "stablehlo.shape_refinement_operand_wrapper"
"""Gives its first operand, under a type that says less."""


def call_target(op: Operation) -> str | None:
    """What `op` calls, if it is a custom call."""
    return op["call_target_name"] if op.definition is CUSTOM_CALL else None


def entry_function(module: Operation) -> Operation | None:
    """The only function, or else the one called `main`. None if there is no function at all."""
    functions = [op for op in module.regions[0].ops() if op.definition is FUNC]
    if not functions:
        return None
    entry = functions[0] if len(functions) == 1 else next((f for f in functions if symbol_name(f) == "main"), None)
    if entry is None:
        raise PassError(
            "must have no more than one function or a `main` function to clearly identify which function will be "
            "refined",
            module,
        )
    if len(entry.regions[0].blocks) != 1:
        raise PassError(f"'{entry.name}' op must have exactly one block", entry)
    return entry


def is_named_in(module: Operation, function: Operation) -> bool:
    """Whether an op may call it, and so counts on its signature."""
    symbols = SymbolTables()
    return any(function in possible_targets(op, symbols) for op in referrers(module) if op is not module)


def erase_dead_ops(root: Operation, harmless: Container[Operation] = ()) -> bool:
    """Users go before what they use, so one sweep takes whole chains. `harmless` ops are known to have no effect."""
    changed = False
    for op in list(root.walk())[:0:-1]:
        if (op.results and is_trivially_dead(op)) or (op in harmless and not op.is_used):
            op.erase()
            changed = True
    return changed
