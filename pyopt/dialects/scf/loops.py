"""`scf.for` and `scf.while`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyopt.definitions.constraints import ANY_TYPES, BOOL, Constraint, SameType
from pyopt.definitions.interfaces import RELAYS_CARRIED, LoopLike
from pyopt.definitions.properties import FLAG
from pyopt.dialects.scf import common
from pyopt.dialects.scf.common import STRUCTURED, UNSIGNED, YIELD, Assignment, Bound
from pyopt.dialects.scf.dialect import scf
from pyopt.dialects.scf.flows import CONDITIONAL_LOOP, COUNTED_LOOP, RELAYS_TWICE
from pyopt.dialects.scf.trip_counts import known, trip_count
from pyopt.ir.attributes import UNIT, DictionaryAttr
from pyopt.ir.diagnostics import Malformed
from pyopt.ir.operations import Operation
from pyopt.ir.traits import Trait
from pyopt.ir.types import INDEX, FunctionType, IntegerType, Type
from pyopt.syntax.op_templates import OpTemplate, RegionTemplate, Slot, function_type

if TYPE_CHECKING:
    from pyopt.syntax.printer.op_printer import Printer

_COUNTER = SameType(
    Constraint("signless integer or index", lambda t: t is INDEX or (isinstance(t, IntegerType) and not t.signedness)),
    "failed to verify that all of {lowerBound, upperBound, step} have same type",
)
FOR = scf.define(
    "for",
    "A counted loop, which may carry values from each iteration to the next.",
    operands={"lowerBound": _COUNTER, "upperBound": _COUNTER, "step": _COUNTER, "initArgs": ANY_TYPES},
    results={"values": ANY_TYPES},
    properties={UNSIGNED: FLAG},
    regions=["region"],
    traits=STRUCTURED,
    terminator="scf.yield",
    interfaces=[LoopLike(trip_count), COUNTED_LOOP, RELAYS_CARRIED],
)
FOR.speculatable_if(lambda op: known(op["step"]) == 1 or trip_count(op) is not None)
FOR.verify_outline(common.check_implicit_terminators)


@FOR.parser("for")
def parse_for(
    unsigned: str | None,
    counter: Bound,
    lower: Slot,
    upper: Slot,
    step: Slot,
    carried: tuple[list[Assignment], list[Type]] | None,
    stated: Type | None,
    body: Slot,
    attributes: DictionaryAttr | None,
) -> OpTemplate:
    (pairs, types), type_ = carried or ([], []), stated or INDEX
    if len(pairs) != len(types):
        raise Malformed("mismatch in number of loop-carried values and defined values")
    parameters = common.parameters([counter, *[bound for bound, _ in pairs]], [type_, *types])
    return OpTemplate(
        FOR,
        [lower, upper, step, *[value for _, value in pairs]],
        [type_, type_, type_, *types],
        types,
        properties={UNSIGNED: UNIT} if unsigned else None,
        attributes=attributes,
        regions=[RegionTemplate(body, parameters, implicit_terminator=True)],
    )


@FOR.printer
def print_for(op: Operation, p: Printer) -> None:
    (lower, upper, step, *initial), (counter, *carried) = op.operands, op.body.arguments
    p.write(" unsigned" * (UNSIGNED in op.properties))
    p.write(f" {p.value(counter)} = {p.value(lower)} to {p.value(upper)} step {p.value(step)}")
    if initial:
        p.write(f" iter_args{common.assignments(p, carried, initial)} -> ({p.types(op.result_types)})")
    if counter.type is not INDEX:
        p.write(f"  : {p.spell(counter.type)}")
    common.print_body(p, op.regions[0])
    p.write(p.attributes(op, [UNSIGNED]))


@FOR.verify_outline
def verify_for(op: Operation) -> None:
    initial, arguments, yielded = op.operands[3:], op.body.arguments, op.body.terminator.operands
    if len(initial) != len(op.results):
        raise op.error("mismatch in number of loop-carried values and defined values")
    if not arguments or arguments[0].type is not op.operands[0].type:
        raise op.error("expected induction variable to be same type as bounds and step")
    carried = arguments[1:]
    if len(initial) != len(carried):
        raise op.error(f"different number of inits and region iter_args: {len(initial)} != {len(carried)}")
    if len(yielded) != len(carried):
        raise op.error(f"different number of region iter_args and yielded values: {len(carried)} != {len(yielded)}")
    for noun, values in (("init", initial), ("yielded value", yielded), ("loop result", op.results)):
        for index, (argument, value) in enumerate(zip(carried, values, strict=True)):
            if argument.type is not value.type:
                raise op.error(
                    f"{index}-th region iter_arg and {index}-th {noun} have different type: "
                    f"'{argument.type}' != '{value.type}'"
                )


CONDITION = scf.define(
    "condition",
    "Goes on to the body of an `scf.while`, or leaves it.",
    operands={"condition": BOOL, "args": ANY_TYPES},
    traits=Trait.PURE | Trait.TERMINATOR,
    parents=["scf.while"],
    syntax="`(` $condition `)` attr-dict ($args^ `:` type($args))?",
)

WHILE = scf.define(
    "while",
    "A loop whose first region decides whether to run the second and start again.",
    operands={"inits": ANY_TYPES},
    results={"values": ANY_TYPES},
    regions=["before", "after"],
    traits=STRUCTURED,
    interfaces=[LoopLike(), CONDITIONAL_LOOP, RELAYS_TWICE],
)


@WHILE.parser("while")
def parse_while(
    pairs: list[Assignment] | None, stated: Type, before: Slot, after: Slot, attributes: DictionaryAttr | None
) -> OpTemplate:
    pairs, type_ = pairs or [], function_type(stated)
    if len(pairs) != len(type_.inputs):
        raise Malformed(f"expected as many input types as operands (expected {len(pairs)} got {len(type_.inputs)})")
    parameters = common.parameters([bound for bound, _ in pairs], type_.inputs)
    regions = [RegionTemplate(before, parameters), RegionTemplate(after)]
    return OpTemplate(
        WHILE, [value for _, value in pairs], type_.inputs, type_.results, attributes=attributes, regions=regions
    )


@WHILE.printer
def print_while(op: Operation, p: Printer) -> None:
    if op.operands:
        p.write(" " + common.assignments(p, op.body.arguments, op.operands))
    p.write(f" : {p.spell(FunctionType(op.operand_types, op.result_types))} ")
    p.region(op.regions[0], entry_arguments=False)
    p.write(" do ")
    p.region(op.regions[1])
    p.write(p.attributes(op, keyword=True))


@WHILE.verify_regions
def verify_while(op: Operation) -> None:
    before, after = (region.entry for region in op.regions)
    for name, block, wanted in (("before", before, CONDITION), ("after", after, YIELD)):
        if block.terminator.definition is not wanted:
            error = op.error(f"expects the '{name}' region to terminate with '{wanted.name}'")
            raise error.note("terminator here", block.terminator)
    common.check_flow(op, "parent operands to Region #0", op.operands, before.arguments)
    common.check_flow(op, "Region #0 to parent results", before.terminator.operands[1:], op.results)
    common.check_flow(op, "Region #0 to Region #1", before.terminator.operands[1:], after.arguments)
    common.check_flow(op, "Region #1 to Region #0", after.terminator.operands, before.arguments)
