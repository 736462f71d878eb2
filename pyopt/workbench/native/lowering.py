"""Lowers a copy of a function, and of all that it refers to, to the `llvm` dialect."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from pyopt.analysis.calls import is_declaration
from pyopt.analysis.references import possible_targets
from pyopt.conversions.levels import LOOP_LEVEL
from pyopt.conversions.to_llvm.from_loops import steps_from_loops
from pyopt.dialects import func
from pyopt.ir.attributes import Attribute, StringAttr, SymbolRefAttr
from pyopt.ir.blocks import Block, Region
from pyopt.ir.diagnostics import Diagnostic, PyoptError, listening
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import (
    SYMBOL_NAME,
    SymbolTable,
    SymbolTables,
    has_symbol_refs,
    replace_symbol_refs,
    set_visibility,
    symbol_name,
)
from pyopt.ir.types import I1, FunctionType, TensorType, Type
from pyopt.pipeline.manager import Pipeline
from pyopt.rewriting.builder import Builder
from pyopt.running.errors import RunError, Unsupported
from pyopt.running.externals.table import EXTERNALS

ASSERT, MESSAGE = "pyopt.assert", "pyopt.message"
"""What is called in the place of `cf.assert`, and the attribute of the call that has its message."""


class Lowered(NamedTuple):
    module: Operation
    entry: Operation
    signature: FunctionType | None
    """That of the entry on buffers. None if it was in `llvm` from the start."""
    originals: Mapping[str, str]
    """For each symbol of the copy, the name that it has in the source."""
    variables: Sequence[str]
    """The names of those that it takes after its own arguments."""
    unused: frozenset[int]
    """The arguments that it never looks at."""
    has_own_buffers: bool
    """Whether it allocates and frees only what the source says."""


def needed_by(function: Operation, symbols: SymbolTables, stand_ins: Mapping[Operation, Operation]) -> list[Operation]:
    """The function, and the symbols beside it that it refers to, at any distance."""
    found, module = [function], function.parent_op
    names = {symbol_name(function)}
    for symbol in found:
        for op in symbol.walk():
            for target in possible_targets(op, symbols) if op.carried or has_symbol_refs(op) else ():
                if target.parent_op is module and symbol_name(target) not in names:
                    names.add(symbol_name(target))
                    found.append(stand_ins.get(target, target))
    return found


def dialects_of(needed: Sequence[Operation]) -> set[str]:
    """A tensor counts as its dialect, whatever op has it."""
    ops = [op for symbol in needed for op in symbol.walk()]
    types = {result.type for op in ops for result in op.results}
    types.update([type_ for op in ops for r in op.regions for block in r.blocks for type_ in block.argument_types])
    found = {name.partition(".")[0] for name in {op.name for op in ops}}
    found |= {"tensor" for type_ in types if isinstance(type_, TensorType)}
    return found | {"tf" for type_ in types if getattr(getattr(type_, "element", None), "dialect", "") == "tf_type"}


def _copy(needed: Sequence[Operation]) -> tuple[Operation, dict[str, str]]:
    """Only the entry is public. A definition that has the name of a library's function, or of pyopt's, gets another."""
    source, body = needed[0].parent_op, Block()
    kept = (
        {name: value for name, value in source.attributes.items() if name.startswith(("tf.", "mhlo."))}
        if source
        else {}
    )
    module = Operation.create("builtin.module", attributes=kept, regions=[Region([body])])
    module.locate_at(needed[0])
    for symbol in needed:
        copy = body.append(symbol.clone())
        if not copy.name.startswith("llvm.") and copy.carried is None and not is_declaration(copy):
            set_visibility(copy, "public" if symbol is needed[0] else "private")
    table, renamed = SymbolTable(module), dict[str, str]()
    for name, symbol in table.items():
        if name.startswith("pyopt.") or (name in EXTERNALS and not is_declaration(symbol)):
            renamed[name] = table.fresh_name(f"own.{name}")
            symbol.set_attr(SYMBOL_NAME, StringAttr(renamed[name]))

    def reference(old: SymbolRefAttr) -> Attribute:
        return SymbolRefAttr(renamed.get(old.root, old.root), old.nested)

    for op in module.walk() if renamed else ():
        replace_symbol_refs(op, reference)
    return module, {renamed.get(name, name): name for name in table.symbols}


def _call_for_assertions(module: Operation) -> None:
    """So that one which fails is an error with its message, and prints nothing."""
    assertions = [op for op in module.walk() if op.name == "cf.assert"]
    for op in assertions:
        parts = {"callee": SymbolRefAttr(ASSERT)}
        Builder.before(op).create(
            func.CALL, *op.operands, properties=parts, attributes={MESSAGE: op.properties["msg"]}, result_types=[]
        )
        op.erase()
    if assertions:
        stated = {SYMBOL_NAME: ASSERT, "function_type": FunctionType((I1,), ()), "sym_visibility": "private"}
        module.body.append(Operation.create(func.FUNC, properties=stated, regions=[Region()]))


@contextmanager
def refusing(function: Operation) -> Iterator[None]:
    """What the passes say is about a copy that the user never sees, so only the reason for a failure is told."""
    warnings: list[Diagnostic] = []
    try:
        with listening(warnings.append):
            yield
    except RunError:
        raise
    except PyoptError as error:
        place = error.diagnostic
        reason = next((w.message for w in warnings if w.position == place.position), error.message)
        refusal = RunError(f"@{symbol_name(function)} cannot be compiled: {reason}", place.op or function, Unsupported)
        refusal.diagnostic.op, refusal.diagnostic.hint = None, "--engine=interpreter may run it"
        raise refusal from None


def lower(needed: Sequence[Operation], dialects: set[str], types: Sequence[Type] | None) -> Lowered:
    """`types` are the actual ones of the arguments, for a function of TensorFlow's."""
    module, originals = _copy(needed)
    entry = next(iter(module.body))
    name, count, variables = entry[SYMBOL_NAME], len(entry.body.arguments), []
    if types is not None:
        from pyopt.workbench.native.variables import added_names, specialize

        specialize(entry, types)
    if not dialects.issubset(LOOP_LEVEL):
        from pyopt.conversions.to_loops import LowerToLoops

        Pipeline(LowerToLoops()).run(module, verify=False)
        entry = SymbolTable(module).symbols[name]
    if types is not None:
        variables = added_names(entry, count)
    signature = (
        None if entry.name == "llvm.func" else FunctionType(entry.body.argument_types, entry["function_type"].results)
    )
    unused = frozenset([argument.index for argument in entry.body.arguments if not argument.is_used])
    if dialects != {"llvm"}:
        _call_for_assertions(module)
        Pipeline(*steps_from_loops()).run(module, verify=False)
    has_own_buffers = dialects.issubset(LOOP_LEVEL)
    return Lowered(module, SymbolTable(module).symbols[name], signature, originals, variables, unused, has_own_buffers)
