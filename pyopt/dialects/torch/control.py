"""Branches, loops, and the ops that hold a kernel together with the code that computes its shapes or dtypes."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from pyopt.definitions.interfaces import RELAYS_CARRIED, RELAYS_RESULTS, Flow, LoopLike, RegionBranch, branch_flows
from pyopt.definitions.ops import OpDef
from pyopt.dialects.torch.dialect import torch
from pyopt.dialects.torch.kinds import BOOL, INT, MANY
from pyopt.ir.attributes import Attribute, IntegerAttr
from pyopt.ir.operations import Operation
from pyopt.ir.traits import Trait
from pyopt.ir.values import Value

_STRUCTURED = Trait.RECURSIVE_EFFECTS | Trait.ONE_BLOCK


def _yield(mnemonic: str, parent: str) -> OpDef:
    return torch.define(
        mnemonic,
        f"Ends a region of a `torch.{parent}`.",
        operands={"values": MANY},
        traits=Trait.PURE | Trait.RETURN,
        parents=[f"torch.{parent}"],
        syntax="attr-dict ($values^ `:` type($values))?",
    )


def _check_count(op: Operation, what: str, values: Sequence[Value], expected: int) -> None:
    if len(values) != expected:
        raise op.error(f"expected {expected} {what}, but found {len(values)}")


def _check_ends(op: Operation, *terminators: OpDef) -> None:
    for index, (region, wanted) in enumerate(zip(op.regions, terminators, strict=True)):
        if region.entry.terminator.definition is not wanted:
            raise op.error(f"expects region #{index} to end with '{wanted.name}'")


def _branch_may_take(flow: Flow, constant_of: Callable[[Value], Attribute | None]) -> bool:
    if flow.target is None or not isinstance(truth := constant_of(flow.origin.operands[0]), IntegerAttr):
        return True
    return flow.target is flow.origin.regions[0 if truth.value else 1]


IF_YIELD = _yield("prim.If.yield", "prim.If")
IF = torch.define(
    "prim.If",
    "Runs one of two regions.",
    operands={"condition": BOOL},
    results={"values": MANY},
    regions=["thenRegion", "elseRegion"],
    traits=_STRUCTURED,
    interfaces=[RegionBranch(branch_flows, _branch_may_take), RELAYS_RESULTS],
    syntax="$condition `->` ` ` `(` (type($values)^)? `)` $thenRegion `else` $elseRegion attr-dict",
)


@IF.verify_regions
def _check_branches(op: Operation) -> None:
    _check_ends(op, IF_YIELD, IF_YIELD)
    for region in op.regions:
        _check_count(op, "block arguments", region.entry.arguments, 0)
        _check_count(op, "yielded values", region.entry.terminator.operands, len(op.results))


LOOP_CONDITION = torch.define(
    "prim.Loop.condition",
    "Ends a trip, and says whether there may be another.",
    operands={"shouldContinue": BOOL, "iterArgs": MANY},
    traits=Trait.PURE | Trait.TERMINATOR,
    parents=["torch.prim.Loop"],
    syntax="$shouldContinue `,` `iter` `(` ($iterArgs^ `:` type($iterArgs))? `)` attr-dict",
)
LOOP = torch.define(
    "prim.Loop",
    "Python's `for` and `while` in one: it ends after so many trips, or once its condition is false.",
    operands={"maxTripCount": INT, "initialCondition": BOOL, "iterArgsInit": MANY},
    results={"values": MANY},
    regions=["region"],
    traits=_STRUCTURED,
    interfaces=[LoopLike(), RELAYS_CARRIED],
    syntax="$maxTripCount `,` $initialCondition `,` `init` `(` $iterArgsInit `)` $region attr-dict `:` "
    "functional-type(operands, results)",
)


@LOOP.verify_regions
def _check_loop(op: Operation) -> None:
    _check_ends(op, LOOP_CONDITION)
    _check_count(op, "initial values", op["iterArgsInit"], len(op.results))
    _check_count(op, "block arguments", op.body.arguments, len(op.results) + 1)
    _check_count(op, "yielded values", op.body.terminator["iterArgs"], len(op.results))


def _calculate(word: str) -> OpDef:
    name = f"{word}.calculate"
    ends = _yield(f"{name}.yield", name), _yield(f"{name}.yield.{word}s", name)
    definition = torch.define(
        name,
        f"Gives what its body does. The other region says how the {word}s of that are computed.",
        results={"values": MANY},
        regions=["body", "calculation"],
        traits=Trait.ONE_BLOCK,
        syntax=f"$body `{word}s` $calculation attr-dict `:` type($values)",
    )

    @definition.verify_regions
    def check(op: Operation) -> None:
        _check_ends(op, *ends)
        for region in op.regions:
            _check_count(op, "yielded values", region.entry.terminator.operands, len(op.results))

    return definition


SHAPE_CALCULATE, DTYPE_CALCULATE = _calculate("shape"), _calculate("dtype")
