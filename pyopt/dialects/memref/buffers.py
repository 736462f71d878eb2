"""The ops that make and free buffers, on the heap, on the stack and as globals."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from pyopt.analysis.verifier import check_symbol
from pyopt.definitions.binding import require
from pyopt.definitions.constraints import (
    AN_INDEX,
    ANY_MEMREF,
    ANY_TYPE,
    ANY_TYPES,
    INDICES,
    RANKED_MEMREF,
    Shaped,
    Variadic,
)
from pyopt.definitions.effects import allocates, frees, reads, writes
from pyopt.definitions.interfaces import RELAYS_RESULTS, RegionBranch, branch_flows
from pyopt.definitions.properties import ANY_ATTRIBUTE, FLAG, FLAT_SYMBOL, OWN_SYMBOL, STRING, TYPE_ATTR
from pyopt.definitions.records import ForeignAttr
from pyopt.dialects.memref.dialect import memref
from pyopt.dialects.memref.kinds import ALIGNMENT, ALIGNMENT_SYNTAX, check_same_element, check_same_space
from pyopt.dialects.memref.layouts import is_foreign, is_plain, symbol_count
from pyopt.dialects.shared.shaped.shapes import check_dynamic_sizes, named
from pyopt.ir.attributes import UNIT, Attribute, DictionaryAttr
from pyopt.ir.diagnostics import Malformed
from pyopt.ir.elements import ElementsAttr
from pyopt.ir.operations import Operation
from pyopt.ir.spelling import Speller
from pyopt.ir.symbols import SymbolTables
from pyopt.ir.traits import Trait
from pyopt.ir.types import MemRefType, TensorType, Type
from pyopt.syntax.op_templates import OpTemplate, RegionTemplate, Slot

if TYPE_CHECKING:
    from pyopt.syntax.printer.op_printer import Printer

ALLOC, ALLOCA = (
    named(
        name,
        memref.define(
            name,
            summary,
            operands={"dynamicSizes": INDICES, "symbolOperands": INDICES},
            properties={"alignment": ALIGNMENT},
            results={"memref": RANKED_MEMREF},
            effects=[allocates("memref")],
            syntax=f"`(` $dynamicSizes `)` (`` `[` $symbolOperands^ `]`)? {ALIGNMENT_SYNTAX} `:` type($memref)",
        ),
    )
    for name, summary in (
        ("alloc", "A new buffer on the heap."),
        ("alloca", "A new buffer that lasts until its function or scope ends."),
    )
)


@ALLOC.constrain
@ALLOCA.constrain
def check_allocation(dynamicSizes: Sequence[Type], symbolOperands: Sequence[Type], memref: MemRefType) -> None:
    check_dynamic_sizes(memref, dynamicSizes)
    wanted, given = symbol_count(memref), len(symbolOperands)
    require(
        given == wanted or is_foreign(memref),
        f"symbol operand count does not equal memref symbol count: expected {wanted}, got {given}",
    )


@ALLOCA.verify
def check_scope(op: Operation) -> None:
    """Nearly any op but a module may be a scope."""
    if op.parent_op is not None and all(outer.name == "builtin.module" for outer in op.ancestors()):
        raise op.error("requires an ancestor op with AutomaticAllocationScope trait")


_ROW = Shaped(MemRefType, ANY_TYPE, ranks=[1])
REALLOC = memref.define(
    "realloc",
    "A buffer of another length, which starts with the elements of one that it frees.",
    operands={"source": _ROW, "dynamicResultSize": Variadic(AN_INDEX, optional=True)},
    properties={"alignment": ALIGNMENT},
    results={"result": _ROW},
    effects=[reads("source"), frees("source"), allocates("result"), writes("result")],
    syntax=f"$source (`(` $dynamicResultSize^ `)`)? {ALIGNMENT_SYNTAX} `:` type($source) `to` type($result)",
)


@REALLOC.constrain
def check_reallocation(source: MemRefType, dynamicResultSize: Type | None, result: MemRefType) -> None:
    require(is_plain(source), f"unsupported layout for source memref type '{source}'")
    require(is_plain(result), f"unsupported layout for result memref type '{result}'")
    check_same_space(source, result, ("source memref", "result memref"))
    check_same_element(source, result, ("source memref", "result memref"))
    is_dynamic = result.element_count is None
    require(
        is_dynamic == (dynamicResultSize is not None),
        f"{'missing' if is_dynamic else 'unnecessary'} dimension operand for result type '{result}'",
    )


DEALLOC = memref.define(
    "dealloc",
    "Frees a buffer that `memref.alloc` made.",
    operands={"memref": ANY_MEMREF},
    effects=[frees("memref")],
    syntax="$memref attr-dict `:` type($memref)",
)

ALLOCA_SCOPE_RETURN = memref.define(
    "alloca_scope.return",
    "Gives the results of `memref.alloca_scope`.",
    operands={"values": ANY_TYPES},
    traits=Trait.PURE | Trait.RETURN,
    parents=["memref.alloca_scope"],
    syntax="attr-dict ($values^ `:` type($values))?",
)


ALLOCA_SCOPE = memref.define(
    "alloca_scope",
    "Runs its region once, and then frees what `memref.alloca` made there.",
    results={"values": ANY_TYPES},
    regions=["bodyRegion"],
    traits=Trait.RECURSIVE_EFFECTS | Trait.ONE_BLOCK,
    terminator=ALLOCA_SCOPE_RETURN.name,
    interfaces=[RegionBranch(branch_flows), RELAYS_RESULTS],
)


@ALLOCA_SCOPE.parser("alloca_scope")
def parse_scope(types: list[Type] | None, body: Slot, attributes: DictionaryAttr | None) -> OpTemplate:
    region = RegionTemplate(body, implicit_terminator=True)
    return OpTemplate(ALLOCA_SCOPE, result_types=types or (), attributes=attributes, regions=[region])


@ALLOCA_SCOPE.printer
def print_scope(op: Operation, p: Printer) -> None:
    p.write(f"  -> ({p.types(op.result_types)}) " if op.results else "  ")
    p.region(op.regions[0], entry_arguments=False, terminator=bool(op.results or op.body.terminator.attributes))
    p.write(p.attributes(op))


@ALLOCA_SCOPE.verify_regions
def check_scope_results(op: Operation) -> None:
    last = op.body.terminator
    if op.body.arguments:
        raise op.error("region should have no arguments")
    if last.definition is not ALLOCA_SCOPE_RETURN:
        raise op.error(f"expects regions to end with '{ALLOCA_SCOPE_RETURN.name}', found '{last.name}'")
    if last.operand_types != op.result_types:
        raise op.error("along control flow edge from Region #0 to parent results: the types should match")


def _read_contents(type_: Type, contents: str | Attribute | Callable[[Type], Attribute] | None) -> tuple[Type, Any]:
    if not isinstance(type_, MemRefType) or type_.element_count is None:
        raise Malformed(f"type should be static shaped memref, but got '{type_}'")
    if contents == "uninitialized":
        return type_, UNIT
    if isinstance(contents, str):
        raise Malformed(f"initial value should be a unit or elements attribute, but got {contents}")
    return type_, contents(TensorType(type_.shape, type_.element)) if callable(contents) else contents


def _write_contents(p: Speller, type_: MemRefType, contents: Attribute | None) -> str | None:
    if contents is None or contents is UNIT:
        return p(type_) + " = uninitialized" * (contents is UNIT)
    implied = TensorType(type_.shape, type_.element)
    text, suffix = p(contents), f" : {p(implied)}"
    return f"{p(type_)} = {text.removesuffix(suffix)}" if text.endswith(suffix) else None


memref.directive("Contents", 'TYPE ["=" contents]', _read_contents, _write_contents)

GLOBAL = memref.define(
    "global",
    "A buffer that lasts as long as the program, or the declaration of one.",
    properties={
        "sym_name": OWN_SYMBOL,
        "sym_visibility": STRING.or_none(),
        "type": TYPE_ATTR.such_that("of memref type", lambda type_: isinstance(type_, MemRefType)),
        "initial_value": ANY_ATTRIBUTE.or_none(),
        "constant": FLAG,
        "alignment": ALIGNMENT,
    },
    traits=Trait.SYMBOL,
    syntax="($sym_visibility^)? (`constant` $constant^)? $sym_name `:` custom<Contents>($type, $initial_value) "
    + ALIGNMENT_SYNTAX,
)
GLOBAL.verify(check_symbol)


@GLOBAL.constrain
def check_global(type_: MemRefType, initial_value: Attribute | None) -> None:
    require(type_.element_count is not None, f"type should be static shaped memref, but got '{type_}'")
    if initial_value is None or initial_value is UNIT or isinstance(initial_value, ForeignAttr):
        return
    require(
        isinstance(initial_value, ElementsAttr),
        f"initial value should be a unit or elements attribute, but got {initial_value}",
    )
    given = initial_value.type  # type: ignore[attr-defined]
    require(
        given.element is type_.element,
        f"initial value element expected to be of type '{type_.element}', but was of type '{given.element}'",
    )
    wanted, found = (", ".join(map(str, shaped.shape or ())) for shaped in (type_, given))
    require(wanted == found, f"initial value shape expected to be {wanted} but was {found}")


GET_GLOBAL = memref.define(
    "get_global",
    "The buffer of a `memref.global`.",
    properties={"name": FLAT_SYMBOL},
    results={"result": Shaped(MemRefType, ANY_TYPE, static=True)},
    traits=Trait.PURE,
    syntax="$name `:` type($result) attr-dict",
)


@GET_GLOBAL.verify_symbols
def check_global_use(op: Operation, symbols: SymbolTables) -> None:
    name = op["name"]
    found = symbols.resolve(op, name)
    if found is not None and found.name == GLOBAL.name and found.definition is not GLOBAL:
        return
    if found is None or found.definition is not GLOBAL:
        raise op.error(f"'{name.root}' does not reference a valid global memref")
    if found["type"] is not op.result.type:
        raise op.error(
            f"result type '{op.result.type}' does not match type '{found['type']}' of the global memref {name}"
        )
