"""`scf.if`, `scf.index_switch` and `scf.execute_region`: ops that run one region once."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pyopt.definitions.constraints import AN_INDEX, ANY_TYPES, BOOL
from pyopt.definitions.interfaces import RELAYS_RESULTS
from pyopt.definitions.properties import FLAG, I64_ARRAY, array_values
from pyopt.dialects.scf import common
from pyopt.dialects.scf.common import STRUCTURED, YIELD
from pyopt.dialects.scf.dialect import scf
from pyopt.dialects.scf.flows import one_of_its_regions
from pyopt.ir.attributes import DenseArrayAttr, DictionaryAttr
from pyopt.ir.operations import Operation
from pyopt.ir.spelling import Speller
from pyopt.ir.strings import decimal
from pyopt.ir.traits import Trait
from pyopt.ir.types import I64, INDEX, Type, spell_results
from pyopt.syntax.attributes.numbers import integer_value
from pyopt.syntax.op_templates import OpTemplate, RegionTemplate, Slot

if TYPE_CHECKING:
    from pyopt.syntax.printer.op_printer import Printer


def _spell_results(p: Speller, types: Sequence[Type], parentheses: str) -> str:
    listed = f"({p.join(list(types))})" if parentheses == "always" else spell_results(tuple(types), p)
    return f" -> {listed}" if types else ""


def _check_no_arguments(op: Operation) -> None:
    for index, region in enumerate(op.regions):
        if region.blocks and region.entry.arguments:
            raise op.error(f"region #{index} should have no arguments")


def _check_yields(op: Operation) -> None:
    for index, region in enumerate(op.regions):
        for block in region.blocks:
            if block.terminator.definition is YIELD:
                common.check_flow(op, f"Region #{index} to parent results", block.terminator.operands, op.results)


scf.directive("Results", "maybe{arrow_types}", lambda types, parentheses: types or [], _spell_results)

IF = scf.define(
    "if",
    "Runs one of two regions.",
    operands={"condition": BOOL},
    results={"values": ANY_TYPES},
    regions=["thenRegion", "elseRegion"],
    traits=Trait.RECURSIVE_EFFECTS | Trait.SINGLE_BLOCK,
    terminator="scf.yield",
    interfaces=[one_of_its_regions(lambda op, condition: 0 if condition else 1), RELAYS_RESULTS],
    syntax='$condition `` custom<Results>(type($values), "always") $thenRegion (`else` $elseRegion^)? attr-dict',
)


@IF.verify
def verify_if(op: Operation) -> None:
    if not op.regions[0].blocks:
        raise op.error("region #0 ('thenRegion') failed to verify constraint: region with 1 blocks")
    _check_no_arguments(op)
    if op.results and not op.regions[1].blocks:
        raise op.error("must have an else block if defining values")


IF.verify_outline(common.check_implicit_terminators)
IF.verify_outline(_check_yields)
IF.speculatable_if(lambda op: True)


def region_for(op: Operation, value: int) -> int:
    """The index of the region that an `scf.index_switch` runs."""
    cases: tuple[int, ...] = op["cases"]
    return cases.index(value) + 1 if value in cases else 0


INDEX_SWITCH = scf.define(
    "index_switch",
    "Runs the region for the value of an index.",
    operands={"arg": AN_INDEX},
    results={"values": ANY_TYPES},
    properties={"cases": I64_ARRAY},
    regions=["defaultRegion", "caseRegions*"],
    traits=STRUCTURED,
    terminator="scf.yield",
    interfaces=[one_of_its_regions(region_for), RELAYS_RESULTS],
)
INDEX_SWITCH.speculatable_if(lambda op: True)


@INDEX_SWITCH.parser("index_switch")
def parse_index_switch(
    value: Slot,
    attributes: DictionaryAttr | None,
    types: list[Type] | None,
    cases: list[tuple[int, Slot]],
    default: Slot,
) -> OpTemplate:
    numbers = DenseArrayAttr(I64, tuple([integer_value(decimal(number), I64) for number, _ in cases]))
    regions = [RegionTemplate(slot, implicit_terminator=True) for slot in (default, *[slot for _, slot in cases])]
    return OpTemplate(
        INDEX_SWITCH,
        [value],
        [INDEX],
        types or (),
        properties={"cases": numbers},
        attributes=attributes,
        regions=regions,
    )


@INDEX_SWITCH.printer
def print_index_switch(op: Operation, p: Printer) -> None:
    types = f" -> {p.types(op.result_types)}" if op.results else ""
    p.write(f" {p.value(op.operands[0])}{p.attributes(op, ['cases'])}{types} ")
    for number, region in zip(array_values(op.properties["cases"]), op.regions[1:], strict=True):
        p.write(f"\n{p.indent}case {number} ")
        p.region(region)
    p.write(f"\n{p.indent}default")
    common.print_body(p, op.regions[0])


@INDEX_SWITCH.verify
def verify_index_switch(op: Operation) -> None:
    _check_no_arguments(op)
    cases, seen = array_values(op.properties["cases"]), set()
    if len(cases) != len(op.regions) - 1:
        raise op.error(f"has {len(op.regions) - 1} case regions but {len(cases)} case values")
    for case in cases:
        if case in seen:
            raise op.error(f"has duplicate case value: {case}")
        seen.add(case)


@INDEX_SWITCH.verify_regions
def verify_case_results(op: Operation) -> None:
    for index, region in enumerate(op.regions):
        last, name = region.entry.terminator, f"case region #{index - 1}" if index else "default region"
        if last.definition is not YIELD:
            raise op.error(f"expected region to end with scf.yield, but got {last.name}")
        if len(last.operands) != len(op.results):
            error = op.error(
                f"expected each region to return {len(op.results)} values, but {name} returns {len(last.operands)}"
            )
            raise error.note("see yield operation here", last)
        for result, value in zip(op.results, last.operands, strict=True):
            if result.type is not value.type:
                error = op.error(f"expected result #{result.index} of each region to be '{result.type}'")
                raise error.note(f"{name} returns '{value.type}' here", last)


EXECUTE_REGION = scf.define(
    "execute_region",
    "Runs a region, which may have several blocks.",
    results={"values": ANY_TYPES},
    properties={"no_inline": FLAG},
    regions=["region"],
    traits=Trait.RECURSIVE_EFFECTS,
    interfaces=[one_of_its_regions(), RELAYS_RESULTS],
    syntax='`` custom<Results>(type($values), "needed") (`no_inline` $no_inline^)? $region attr-dict',
)
EXECUTE_REGION.verify_regions(_check_yields)


@EXECUTE_REGION.verify
def verify_execute_region(op: Operation) -> None:
    if not op.regions[0].blocks:
        raise op.error("region needs to have at least one block")
    if op.body.arguments:
        raise op.error("region cannot have any arguments")
