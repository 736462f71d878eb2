"""Branches, loops, and ops that only a target knows."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import TYPE_CHECKING, Any

from pyopt.definitions.binding import require
from pyopt.definitions.constraints import Variadic
from pyopt.definitions.interfaces import RELAYS_RESULTS, RELAYS_STATE, LoopLike
from pyopt.definitions.properties import STRING
from pyopt.dialects.tosa.dialect import tosa
from pyopt.dialects.tosa.kinds import BOOLS, TENSOR
from pyopt.dialects.tosa.shapes import SHAPES
from pyopt.dialects.tosa.spelling import WITH_BARE_CONDITION, define
from pyopt.ir.attributes import DictionaryAttr
from pyopt.ir.blocks import Region
from pyopt.ir.diagnostics import Malformed
from pyopt.ir.operations import Operation
from pyopt.ir.traits import Trait
from pyopt.ir.types import I1, FunctionType, TensorType, Type, element_type
from pyopt.syntax.attributes.file_scope import current_file
from pyopt.syntax.op_templates import OpTemplate, Parameter, RegionTemplate, Slot, function_type

if TYPE_CHECKING:
    from pyopt.syntax.printer.op_printer import Printer

Assignment = tuple[Slot, Any, Slot]
"""An argument's name, its location, and the operand that it starts as."""
_TENSORS, _ONE_BOOL = Variadic(TENSOR), TensorType((), I1)

CUSTOM = define(
    "custom",
    "An op that only a target knows.",
    operands={"input_list": _TENSORS},
    properties={"operator_name": STRING, "domain_name": STRING, "implementation_attrs": STRING},
    results={"output_list": _TENSORS},
    effects=None,
)
YIELD = tosa.define(
    "yield",
    "Gives the values of a region.",
    operands={"inputs": _TENSORS},
    traits=Trait.PURE | Trait.RETURN,
    syntax="$inputs attr-dict `:` type($inputs)",
)
YIELD.fits_syntax = lambda op: bool(op.operands)


COND_IF = tosa.define(
    "cond_if",
    "Runs one of two regions on its inputs.",
    operands={"condition": BOOLS, "input_list": _TENSORS},
    regions=["then_graph", "else_graph"],
    results={"output_list": _TENSORS},
    traits=Trait.ONE_BLOCK | Trait.RECURSIVE_EFFECTS,
    terminator=YIELD.name,
    interfaces=[RELAYS_RESULTS],
)
WHILE_LOOP = tosa.define(
    "while_loop",
    "Runs its body for as long as its condition holds.",
    operands={"input_list": _TENSORS},
    regions=["cond_graph", "body_graph"],
    results={"output_list": _TENSORS},
    traits=Trait.ONE_BLOCK | Trait.RECURSIVE_EFFECTS,
    terminator=YIELD.name,
    interfaces=[LoopLike(), RELAYS_STATE],
)
COND_IF.infer_arguments(lambda input_list: input_list)


def _require_alike(what: str, found: Sequence[Type], wanted: Sequence[Type]) -> None:
    require(len(found) == len(wanted), f"expects {len(wanted)} values as {what}, but got {len(found)}")
    for a, b in zip(found, wanted, strict=True):
        fits = SHAPES.agree(a, b) and element_type(a) is element_type(b)
        require(fits, f"expects '{b}' among {what}, but got '{a}'")


def _require_condition(types: Sequence[Type]) -> None:
    fits = len(types) == 1 and element_type(types[0]) is I1 and getattr(types[0], "element_count", 0) in (None, 1)
    require(fits, "expects its condition to be one boolean tensor of size 1")


def _yielded(region: Region, name: str, inputs: Sequence[Type]) -> Sequence[Type]:
    _require_alike(f"the arguments of '{name}'", region.entry.argument_types, inputs)
    last = region.entry.last
    require(last is not None and last.definition is YIELD, f"expects '{name}' to end with '{YIELD.name}'")
    return region.entry.terminator.operand_types


@COND_IF.constrain
def _check_branches(
    condition: Type, input_list: Sequence[Type], then_graph: Region, else_graph: Region, output_list: Sequence[Type]
) -> None:
    _require_condition([condition])
    for name, region in (("then_graph", then_graph), ("else_graph", else_graph)):
        _require_alike(f"the results of '{name}'", _yielded(region, name, input_list), output_list)


@COND_IF.infer
def _branch_types(then_graph: Region, else_graph: Region) -> list[Type]:
    given = [region.entry.terminator.operand_types for region in (then_graph, else_graph)]
    return [reduce(SHAPES.join, types) for types in zip(*given, strict=False)]


@WHILE_LOOP.constrain
def _check_loop(
    input_list: Sequence[Type], cond_graph: Region, body_graph: Region, output_list: Sequence[Type]
) -> None:
    _require_alike("its results", output_list, input_list)
    _require_condition(_yielded(cond_graph, "cond_graph", input_list))
    _require_alike("the results of 'body_graph'", _yielded(body_graph, "body_graph", input_list), input_list)


def _inputs(pairs: Sequence[Assignment], type_: FunctionType) -> list[Slot]:
    if len(pairs) != len(type_.inputs):
        raise Malformed(f"expected as many input types as operands (expected {len(pairs)} got {len(type_.inputs)})")
    return [value for _, _, value in pairs]


def _assignments(p: Printer, op: Operation) -> str:
    pairs = zip(op.body.arguments, op["input_list"], strict=True)
    listed = ", ".join([f"{p.value(argument)} = {p.value(value)}" for argument, value in pairs])
    return listed and f" ({listed})"


@COND_IF.parser("cond_if")
def _parse_branch(
    condition: Slot,
    pairs: list[Assignment] | None,
    condition_type: Type | None,
    stated: Type | list[Type] | None,
    then_graph: Slot,
    else_graph: Slot,
    attributes: DictionaryAttr | None,
) -> OpTemplate:
    """Each region names its own arguments, so the names in `pairs` mean nothing."""
    if condition_type is None:
        current_file.get().source.dialect_releases[tosa.name] = WITH_BARE_CONDITION
    type_ = function_type(stated) if isinstance(stated, Type) else FunctionType((), tuple(stated or ()))
    return OpTemplate(
        COND_IF,
        [condition, *_inputs(pairs or [], type_)],
        [condition_type or _ONE_BOOL, *type_.inputs],
        type_.results,
        attributes=attributes,
        regions=[RegionTemplate(then_graph), RegionTemplate(else_graph)],
    )


@COND_IF.printer
def _print_branch(op: Operation, p: Printer) -> bool:
    condition, *inputs = op.operand_types
    if p.spell.release_of(tosa.name) != WITH_BARE_CONDITION:
        signature = p.spell(FunctionType(tuple(inputs), op.result_types)).removeprefix("() ")
        p.write(f" {p.value(op['condition'])}{_assignments(p, op)} : {p.spell(condition)} {signature} ")
    elif inputs or condition is not _ONE_BOOL:
        return False
    else:
        p.write(f" {p.value(op['condition'])} -> ({p.types(op.result_types)}) ")
    p.region(op.regions[0])
    p.write(" else ")
    p.region(op.regions[1])
    p.write(p.attributes(op))
    return True


@WHILE_LOOP.parser("while_loop")
def _parse_loop(
    pairs: list[Assignment] | None, stated: Type, cond: Slot, body: Slot, attributes: DictionaryAttr | None
) -> OpTemplate:
    pairs, type_ = pairs or [], function_type(stated)
    inputs = _inputs(pairs, type_)
    parameters = [Parameter(name, t, None, place) for (name, place, _), t in zip(pairs, type_.inputs, strict=True)]
    regions = [RegionTemplate(cond, parameters), RegionTemplate(body)]
    return OpTemplate(WHILE_LOOP, inputs, type_.inputs, type_.results, attributes=attributes, regions=regions)


@WHILE_LOOP.printer
def _print_loop(op: Operation, p: Printer) -> bool:
    if op.body.argument_types != op.operand_types:
        return False
    p.write(f"{_assignments(p, op)} : {p.spell(FunctionType(op.operand_types, op.result_types))} ")
    p.region(op.regions[0], entry_arguments=False)
    p.write(" do ")
    p.region(op.regions[1])
    p.write(p.attributes(op, keyword=True))
    return True
