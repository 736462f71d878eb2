"""Finds and makes functions, and the calls of them."""

from __future__ import annotations

from pyopt.analysis.references import possible_targets, referrers
from pyopt.dialects import func
from pyopt.ir.attributes import SymbolRefAttr
from pyopt.ir.blocks import Block, Region
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import SymbolTable, SymbolTables
from pyopt.ir.types import FunctionType

BRANCHES = ("then_branch", "else_branch")


def functions_with_bodies(module: Operation) -> list[Operation]:
    return [op for op in module.body if op.definition is func.FUNC and op.regions[0].blocks]


def named_symbols(module: Operation) -> set[Operation]:
    """Those that anything in it refers to."""
    symbols = SymbolTables()
    return {target for op in referrers(module) for target in possible_targets(op, symbols)}


def branch_of(op: Operation, which: str, table: SymbolTable) -> Operation:
    reference = op.attr(which)
    branch = table.get(reference.root) if isinstance(reference, SymbolRefAttr) and not reference.nested else None
    if branch is None or branch.definition is not func.FUNC:
        raise op.error(f"'{which}' refers to an undefined function: {reference}")
    return branch


def new_function(name: str, visibility: str, body: Block, origin: Operation) -> Operation:
    """A detached function, whose type is that of the arguments and the `return` of `body`."""
    type_ = FunctionType(body.argument_types, body.terminator.operand_types)
    function = Operation.create(
        func.FUNC, sym_name=name, sym_visibility=visibility, function_type=type_, regions=[Region([body])]
    )
    function.locate_at(origin)
    return function
