"""`affine.for` and `affine.if`, and the terminator of all the dialect's regions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from pyopt.definitions.constraints import ANY_TYPES, INDICES
from pyopt.definitions.interfaces import (
    RELAYS_CARRIED,
    RELAYS_RESULTS,
    Flow,
    LoopLike,
    RegionBranch,
    branch_flows,
    counted_flows,
)
from pyopt.definitions.parts import SEGMENT_SIZES
from pyopt.definitions.properties import AFFINE_MAP, AFFINE_SET, INDEX_ATTR, i32_array
from pyopt.dialects.affine.common import Variables, count_operands, expressions_of, is_total, slots_for, spell_applied
from pyopt.dialects.affine.dialect import affine
from pyopt.dialects.affine.scopes import Application, Applies, application, check_variables
from pyopt.ir.affine import AffineMapAttr, AffineSetAttr, Constant, Symbol, evaluate
from pyopt.ir.attributes import Attribute, DictionaryAttr, IntegerAttr
from pyopt.ir.blocks import Region
from pyopt.ir.diagnostics import Malformed
from pyopt.ir.interned import Interned
from pyopt.ir.operations import Operation
from pyopt.ir.traits import Trait
from pyopt.ir.types import INDEX, Type
from pyopt.ir.values import Value
from pyopt.syntax.attributes.numbers import read_bounded
from pyopt.syntax.op_templates import OpTemplate, Parameter, RegionTemplate, Slot

if TYPE_CHECKING:
    from pyopt.syntax.printer.op_printer import Printer

ConstantOf = Callable[[Value], Attribute | None]
_THE_SYMBOL = AffineMapAttr(0, 1, (Symbol(0),))

YIELD = affine.define(
    "yield",
    "Hands values to the enclosing op.",
    operands={"operands": ANY_TYPES},
    traits=Trait.PURE | Trait.RETURN,
    syntax="attr-dict ($operands^ `:` type($operands))?",
)


@YIELD.verify
def verify_yield(op: Operation) -> None:
    parent = op.parent_op
    if parent is None or not parent.definition.defined:
        return
    if parent.definition.implicit_terminator != YIELD.name:
        raise op.error("only terminates affine.if/for/parallel regions")
    if len(parent.results) != len(op.operands):
        raise op.error("parent of yield must have same number of results as the yield operands")
    if parent.result_types != op.operand_types:
        raise op.error("types mismatch between yield op and its parent")


def check_terminators(op: Operation) -> None:
    for region in op.regions:
        if region.blocks and (last := region.entry.terminator).definition is not YIELD:
            error = op.error(f"expects regions to end with '{YIELD.name}', found '{last.name}'")
            raise error.note(f"in custom textual format, the absence of terminator implies '{YIELD.name}'")


def write_body(region: Region, p: Printer) -> None:
    last = region.entry.terminator
    p.write(" ")
    p.region(region, entry_arguments=False, terminator=bool(last.operands or last.attributes or last.carried))


def constant_results(applied: Application, constant_of: ConstantOf = lambda value: value.constant) -> list[int] | None:
    """The value of each expression, if all the operands are constants for which it is defined."""
    numbers = [c.value for c in map(constant_of, applied.operands) if isinstance(c, IntegerAttr)]
    if len(numbers) < len(applied.operands):
        return None
    dims = applied.formula.dims
    results = [evaluate(expr, numbers[:dims], numbers[dims:]) for expr in expressions_of(applied.formula)]
    return None if None in results else [result for result in results if result is not None]


# `affine.for`


def loop_bounds(op: Operation) -> tuple[Application, Application]:
    lower = application(op, "lowerBoundMap", 0)
    return lower, application(op, "upperBoundMap", len(lower.operands))


def trip_count(op: Operation, constant_of: ConstantOf = lambda value: value.constant) -> int | None:
    lower, upper = (constant_results(bound, constant_of) for bound in loop_bounds(op))
    return None if lower is None or upper is None else max(0, -((max(lower) - min(upper)) // int(op["step"])))


def _loop_may_take(flow: Flow, constant_of: ConstantOf) -> bool:
    is_entry = flow.origin.definition is FOR
    loop = flow.origin if is_entry else flow.origin.parent_op
    trips = trip_count(loop, constant_of) if loop else None
    if trips is None:
        return True
    return (trips == 0) == (flow.target is None) if is_entry else flow.target is None or trips > 1


FOR = affine.define(
    "for",
    "A counted loop between affine bounds, which may carry values from each iteration to the next.",
    operands={"lowerBoundOperands": INDICES, "upperBoundOperands": INDICES, "inits": ANY_TYPES},
    results={"results": ANY_TYPES},
    properties={"lowerBoundMap": AFFINE_MAP, "upperBoundMap": AFFINE_MAP, "step": INDEX_ATTR},
    regions=["region"],
    traits=Trait.RECURSIVE_EFFECTS | Trait.ONE_BLOCK,
    terminator=YIELD.name,
    interfaces=[
        Applies(loop_bounds),
        LoopLike(trip_count),
        RegionBranch(counted_flows, _loop_may_take),
        RELAYS_CARRIED,
    ],
)
FOR.verify_regions(check_terminators)


@FOR.speculatable_if
def surely_ends(op: Operation) -> bool:
    """A step above one may jump over the greatest index."""
    return all(is_total(bound.formula) for bound in loop_bounds(op)) and (op["step"] == 1 or trip_count(op) is not None)


def _read_bound(side: str, word: str, prefix: str | None, limit: Any) -> tuple[AffineMapAttr, list[Slot]]:
    if isinstance(limit, Slot):
        return _THE_SYMBOL, [limit]
    if isinstance(limit, int):
        if not -(2**63) <= limit < 2**63:
            raise Malformed("integer constant out of range for attribute")
        return AffineMapAttr(0, 0, (Constant(limit),)), []
    map_, variables = limit
    if not isinstance(map_, AffineMapAttr):
        raise Malformed("expected valid affine map representation for loop bounds")
    kind = "dim" if len(variables[0]) != map_.dims else "symbol"
    slots = slots_for(map_, variables, f"{kind} operand count and affine map {kind} count must match")
    if len(map_.results) > 1 and not prefix:
        raise Malformed(f"{side} loop bound affine map with multiple results requires '{word}' prefix")
    return map_, slots


def counter_parameter(bound: Sequence[Any], type_: Type = INDEX) -> Parameter:
    """From the rule `bound`."""
    return Parameter(bound[0], type_, None, bound[1])


@FOR.parser("for")
def parse_for(
    counter: list[Any],
    lower: list[Any],
    upper: list[Any],
    step: int | None,
    carried: tuple[list[Any] | None, list[Type]] | None,
    body: Slot,
    attributes: DictionaryAttr | None,
) -> OpTemplate:
    lower_map, lower_slots = _read_bound("lower", "max", *lower)
    upper_map, upper_slots = _read_bound("upper", "min", *upper)
    pairs, types = (carried[0] or [], carried[1]) if carried else ([], [])
    if step is not None and step < 0:
        raise Malformed("expected step to be representable as a positive signed integer")
    if len(pairs) != len(types):
        raise Malformed("mismatch between the number of loop-carried values and results")
    stride = 1 if step is None else read_bounded(str(step), 63, "integer constant out of range for attribute")
    properties = {"lowerBoundMap": lower_map, "upperBoundMap": upper_map, "step": INDEX_ATTR.encode(stride)}
    properties[SEGMENT_SIZES] = i32_array(len(lower_slots), len(upper_slots), len(pairs))
    parameters = [counter_parameter(counter), *map(counter_parameter, [bound for bound, _ in pairs], types)]
    return OpTemplate(
        FOR,
        [*lower_slots, *upper_slots, *[value for _, value in pairs]],
        [INDEX] * (len(lower_slots) + len(upper_slots)) + types,
        types,
        properties=properties,
        attributes=attributes,
        regions=[RegionTemplate(body, parameters, implicit_terminator=True)],
    )


def _is_short(map_: Any) -> bool:
    """Whether a bound is written as a number or a value."""
    is_number = not count_operands(map_) and len(map_.results) == 1 and isinstance(map_.results[0], Constant)
    return is_number or map_ is _THE_SYMBOL


def _spell_bound(bound: Application, word: str, p: Printer) -> str:
    results = expressions_of(bound.formula)
    if _is_short(bound.formula):
        return p.values(bound.operands) or str(results[0])
    return f"{word} " * (len(results) > 1) + spell_applied(bound.formula, bound.operands, p)


@FOR.printer
def print_for(op: Operation, p: Printer) -> None:
    (lower, upper), (counter, *carried) = loop_bounds(op), op.body.arguments
    place = f" {p.spell.argument_location(counter.location)}" if p.options.debug_info else ""
    p.write(f" {p.value(counter)}{place} = {_spell_bound(lower, 'max', p)} to {_spell_bound(upper, 'min', p)}")
    if op["step"] != 1:
        p.write(f" step {op['step']}")
    if carried:
        pairs = [
            f"{p.value(argument)} = {p.value(value)}" for argument, value in zip(carried, op["inits"], strict=True)
        ]
        p.write(f" iter_args({', '.join(pairs)}) -> ({p.types(op.result_types)})")
    write_body(op.regions[0], p)
    p.write(p.attributes(op, FOR.properties))


def _shown_of_for(op: Operation) -> list[Interned | Region]:
    maps = [bound.formula for bound in loop_bounds(op) if not _is_short(bound.formula)]
    return [*maps, *op.result_types, *op.regions, op.attributes]


FOR.shown = _shown_of_for


@FOR.verify_signature
def check_for(op: Operation) -> None:
    if op["step"] <= 0:
        raise op.error(f"expected step to be a positive integer, got {op['step']}")
    for side in ("lower", "upper"):
        map_ = op[f"{side}BoundMap"]
        if len(op[f"{side}BoundOperands"]) != count_operands(map_):
            raise op.error(f"expected as many {side} bound operands as its map has dimensions and symbols")
        if not map_.results:
            raise op.error(f"expected {side} bound map to have at least one result")
    if len(op["inits"]) != len(op.results):
        raise op.error("mismatch between the number of loop-carried values and results")


@FOR.verify_regions
def verify_for(op: Operation) -> None:
    arguments = op.body.arguments
    if not arguments or arguments[0].type is not INDEX:
        raise op.error("expected body to have a single index argument for the induction variable")
    check_variables(op)
    if len(arguments) != len(op.results) + 1:
        raise op.error("mismatch between the number of basic block args and results")
    for index, (start, argument, result) in enumerate(zip(op["inits"], arguments[1:], op.results, strict=True)):
        if not start.type is argument.type is result.type:
            raise op.error(f"{index}-th init, region iter_arg and loop result have different types")


# `affine.if`


def holds(condition: AffineSetAttr, results: Sequence[int]) -> bool:
    """Given the value of each constraint's expression."""
    pairs = zip(condition.constraints, results, strict=True)
    return all(result == 0 if is_zero else result >= 0 for (_, is_zero), result in pairs)


def _branch_may_take(flow: Flow, constant_of: ConstantOf) -> bool:
    op = flow.origin
    results = constant_results(application(op, "condition", 0), constant_of) if op.definition is IF else None
    return results is None or holds(op["condition"], results) == (flow.target is op.regions[0])


IF = affine.define(
    "if",
    "Runs one of two regions, by whether its operands meet affine constraints.",
    operands={"operands": ANY_TYPES},
    results={"results": ANY_TYPES},
    properties={"condition": AFFINE_SET},
    regions=["thenRegion", "elseRegion"],
    traits=Trait.RECURSIVE_EFFECTS | Trait.SINGLE_BLOCK,
    terminator=YIELD.name,
    interfaces=[
        Applies(lambda op: [application(op, "condition", 0)]),
        RegionBranch(branch_flows, _branch_may_take),
        RELAYS_RESULTS,
    ],
)
IF.verify_regions(check_terminators)
IF.speculatable_if(lambda op: is_total(op["condition"]))
IF.shown = lambda op: (op["condition"], *op.result_types, *op.regions, op.attributes)


@IF.parser("if")
def parse_if(
    condition: Attribute,
    variables: Variables,
    results: list[Type] | None,
    then: Slot,
    otherwise: Slot | None,
    attributes: DictionaryAttr | None,
) -> OpTemplate:
    if not isinstance(condition, AffineSetAttr):
        raise Malformed("invalid kind of attribute specified")
    kind = "dim" if len(variables[0]) != condition.dims else "symbol"
    slots = slots_for(condition, variables, f"{kind} operand count and integer set {kind} count must match")
    regions = [RegionTemplate(slot, implicit_terminator=slot is not None) for slot in (then, otherwise)]
    properties = {"condition": condition}
    return OpTemplate(
        IF, slots, [INDEX] * len(slots), results or (), properties=properties, attributes=attributes, regions=regions
    )


@IF.printer
def print_if(op: Operation, p: Printer) -> None:
    p.write(f" {spell_applied(op['condition'], op.operands, p)}{p.arrow_types(op.result_types)}")
    write_body(op.regions[0], p)
    if op.regions[1].blocks:
        p.write(" else")
        write_body(op.regions[1], p)
    p.write(p.attributes(op, IF.properties))


@IF.verify
def verify_if(op: Operation) -> None:
    if not op.regions[0].blocks:
        raise op.error("region #0 ('thenRegion') failed to verify constraint: region with 1 blocks")
    for index, region in enumerate(op.regions):
        if region.blocks and region.entry.arguments:
            raise op.error(f"region #{index} should have no arguments")
    if len(op.operands) != count_operands(op["condition"]):
        raise op.error("operand count and condition integer set dimension and symbol count must match")
    if op.results and not op.regions[1].blocks:
        raise op.error("must have an else block if defining values")
    check_variables(op)
