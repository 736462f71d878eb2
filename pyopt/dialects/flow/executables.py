"""Executables and their exports, and the dispatches and calls that name things outside their function."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.analysis.verifier import check_symbol
from pyopt.definitions.binding import require
from pyopt.definitions.constraints import ANY_TYPES, INDICES
from pyopt.definitions.effects import Effect
from pyopt.definitions.inlining import Inlining
from pyopt.definitions.interfaces import CallLike
from pyopt.definitions.properties import FLAT_SYMBOL, OWN_SYMBOL, STRING, SYMBOL_REF, array_of
from pyopt.dialects.flow.common import add_count_directive, check_counts, check_workload
from pyopt.dialects.flow.dialect import flow
from pyopt.dialects.shared.iree.dynamic_dims import with_dims
from pyopt.dialects.shared.iree.executables import FUNCTION
from pyopt.dialects.shared.iree.ties import (
    CALL_PROPERTIES,
    CALLEE,
    SHAPED_SIGNATURE,
    TIED_OPERANDS,
    TIES,
    check_callee_type,
    define_tied_function,
    with_ties,
)
from pyopt.ir.attributes import SymbolRefAttr
from pyopt.ir.operations import Operation
from pyopt.ir.spelling import Speller
from pyopt.ir.strings import quote, unquote
from pyopt.ir.symbols import SYMBOL_NAME, VISIBILITY, SymbolTables
from pyopt.ir.traits import Trait
from pyopt.ir.types import ComplexType, FloatType, IndexType, IntegerType, TensorType, VectorType
from pyopt.syntax.attributes.foreign_bodies import symbol_name

EXECUTABLE = flow.define(
    "executable",
    "A module of kernels, and the exports by which dispatches name them.",
    properties={VISIBILITY: STRING.or_none(), SYMBOL_NAME: OWN_SYMBOL},
    regions=["body"],
    traits=Trait.OBJECT | Trait.SYMBOL | Trait.SYMBOL_TABLE | Trait.ISOLATED | Trait.ONE_BLOCK,
    terminator="flow.executable_end",
    states_visibility=True,
    syntax="custom<SymbolVisibility>($sym_visibility) $sym_name attr-dict-with-keyword $body",
)
EXECUTABLE_END = flow.define(
    "executable_end", "Ends an executable.", traits=Trait.TERMINATOR, parents=[EXECUTABLE.name], syntax="attr-dict"
)


def _read_exported(function: str, alias: str | None) -> tuple[str, str]:
    return symbol_name(function) if alias is None else unquote(alias), symbol_name(function)


def _write_exported(p: Speller, name: str, function: SymbolRefAttr) -> str:
    return p(function) if name == function.root else f"{p(function)} as({quote(name)})"


flow.directive("Exported", 'SYMBOL ["as" "(" STRING ")"]', _read_exported, _write_exported)
add_count_directive("ExportCount", "workgroups")

EXPORT = flow.define(
    "executable.export",
    "An entry point: a function of the executable's module, and how many workgroups run it.",
    properties={VISIBILITY: STRING.or_none(), SYMBOL_NAME: STRING, FUNCTION: FLAT_SYMBOL},
    regions=["workgroup_count"],
    traits=Trait.EXPORT | Trait.ISOLATED,
    parents=[EXECUTABLE.name],
    states_visibility=True,
    syntax="custom<SymbolVisibility>($sym_visibility) custom<Exported>($sym_name, $function_ref)"
    " custom<ExportCount>($workgroup_count) attr-dict-with-keyword",
)
EXECUTABLE.verify(check_symbol)
EXPORT.verify(check_symbol)
EXPORT.verify_outline(check_counts)


def _read_entry_points(*references: list[str]) -> list[SymbolRefAttr]:
    return [SymbolRefAttr.from_path(tuple(map(symbol_name, path))) for path in references]


def _write_entry_points(p: Speller, references: list[SymbolRefAttr]) -> str:
    return p(references[0]) if len(references) == 1 else f"{{{p.join(references)}}}"


flow.directive(
    "EntryPoints", 'symbol_path | "{" symbol_path ("," symbol_path)* "}"', _read_entry_points, _write_entry_points
)
DISPATCH_OPERANDS = {"workload": INDICES, "arguments": ANY_TYPES, "argument_dims": INDICES, "result_dims": INDICES}

DISPATCH = flow.define(
    "dispatch",
    "Runs an export of an executable on a grid of workgroups.",
    operands=DISPATCH_OPERANDS,
    results={"values": ANY_TYPES},
    properties={"entry_points": array_of(SYMBOL_REF, "symbol ref array attribute"), TIED_OPERANDS: TIES},
    syntax="custom<EntryPoints>($entry_points) (`[` $workload^ `]`)? `` `(` $arguments `)` attr-dict"
    f" `:` {SHAPED_SIGNATURE}",
)
_VALUE_TYPES = (TensorType, IntegerType, IndexType, FloatType, ComplexType, VectorType)


@DISPATCH.compute_effects
def dispatch_effects(op: Operation) -> list[Effect] | None:
    """A kernel can reach only what it is given, so it has no effect unless that is a reference."""
    return [] if all(isinstance(value.type, _VALUE_TYPES) for value in op.operands) else None


@DISPATCH.constrain
def check_entry_points(entry_points: Sequence[SymbolRefAttr]) -> None:
    require(entry_points, "at least one entry point reference is required")


@DISPATCH.verify_symbols
def verify_dispatch(op: Operation, symbols: SymbolTables) -> None:
    """An executable may be linked in later."""
    for reference in op["entry_points"]:
        export = symbols.resolve(op, reference)
        if export is not None and export.definition is EXPORT:
            complaint = "workload mismatch; entry point expects {expected} arguments but dispatch provides {given}"
            check_workload(op, export, complaint)


FUNC = define_tied_function(flow, "Declares an external function that runs on a stream.", always_annotated=True)

CALL = flow.define(
    "call",
    "Calls a `flow.func` by name.",
    operands={"arguments": ANY_TYPES, "argument_dims": INDICES, "result_dims": INDICES},
    results={"values": ANY_TYPES},
    properties={"callee": FLAT_SYMBOL, **CALL_PROPERTIES},
    interfaces=[CallLike("callee", "arguments")],
    syntax=f"{CALLEE} `:` {SHAPED_SIGNATURE}",
)
for _op in (DISPATCH, CALL):
    with_ties(with_dims(_op, arguments="argument_dims", values="result_dims"))


@CALL.verify_symbols
def verify_call(op: Operation, symbols: SymbolTables) -> None:
    callee = symbols.resolve(op, op["callee"])
    if callee is None or callee.name != FUNC.name:
        raise op.error(f"undefined external call: {op['callee'].root}")
    if callee.definition is FUNC:
        check_callee_type(op, callee)


class _ExternalCalls(Inlining):
    def allows_call(self, call: Operation, callee: Operation) -> bool:
        return False


flow.inlining = _ExternalCalls()
