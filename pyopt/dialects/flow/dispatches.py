"""Dispatches whose kernel is still a region of their own, and what a kernel can ask about its workgroup."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pyopt.definitions.binding import require
from pyopt.definitions.constraints import AN_INDEX, ANY_TYPES, INDICES, Constraint, SameType
from pyopt.definitions.ops import OpDef
from pyopt.definitions.properties import INDEX_ATTR
from pyopt.definitions.records import ForeignType
from pyopt.dialects.flow.common import RETURN, add_count_directive, check_counts, check_workload
from pyopt.dialects.flow.dialect import flow
from pyopt.dialects.flow.executables import DISPATCH_OPERANDS, dispatch_effects
from pyopt.dialects.shared.iree.dynamic_dims import gathered_dims, shaped, with_dims
from pyopt.dialects.shared.iree.ties import SHAPED_SIGNATURE, TIED_OPERANDS, TIES, followed_by_dims, with_ties
from pyopt.ir.operations import Operation
from pyopt.ir.spelling import Speller
from pyopt.ir.traits import Trait
from pyopt.ir.types import INDEX, ShapedType, TensorType, Type
from pyopt.syntax.op_templates import RegionTemplate
from pyopt.syntax.print_templates import LINE_BREAK


def _read_shaped_results(outputs: list[Any] | None) -> tuple[Any, ...]:
    types = [type_ for type_, _ in outputs or ()]
    return types, gathered_dims(types, [dims for _, dims in outputs or ()])


def _write_shaped_results(p: Speller, types: Sequence[Type], dims: Sequence[str]) -> str:
    return f"-> ({', '.join(followed_by_dims([*map(p, types)], types, dims))})"


flow.directive("ShapedResults", '["->" "(" maybe{list{shaped_type}} ")"]', _read_shaped_results, _write_shaped_results)
flow.directive(
    "Kernel",
    '"=" "(" [list{argument}] ")" REGION',
    lambda parameters, body: RegionTemplate(body, parameters or (), own_names=True),
    lambda p, region: f"={LINE_BREAK}    ({region.arguments}) {region.body}",
)
add_count_directive("Count", " count")

REGION = flow.define(
    "dispatch.region",
    "Ops that will become one dispatch. They may use values from outside.",
    operands={"result_dims": INDICES, "workload": INDICES},
    results={"values": ANY_TYPES},
    regions=["body", "workgroup_count"],
    traits=Trait.RECURSIVE_EFFECTS,
    syntax="(`[` $workload^ `]`)? custom<ShapedResults>(type($values), $result_dims) attr-dict-with-keyword $body"
    " `` custom<Count>($workgroup_count)",
)
with_dims(REGION, values="result_dims")


@REGION.constrain
def check_region_results(values: Sequence[Type]) -> None:
    is_ranked = all(isinstance(type_, TensorType) and type_.shape is not None for type_ in values)
    require(is_ranked, "only ranked tensor results are allowed")


@REGION.verify_regions
def verify_region(op: Operation) -> None:
    if op["body"].blocks and op.body.arguments:
        raise op.error("expected no block arguments")
    for last in [block.terminator for block in op["body"].blocks if block.terminator.definition is RETURN]:
        if len(last.operands) != len(op.results):
            raise last.error(
                f"number of results ({len(op.results)}) does not match number of returned values ({len(last.operands)})"
            )
        if last.operand_types != op.result_types:
            raise last.error("operand types do not match with parent results")


WORKGROUPS = flow.define(
    "dispatch.workgroups",
    "Runs its body on a grid of workgroups. That gets each argument, and then each result that is not tied.",
    operands=DISPATCH_OPERANDS,
    results={"values": ANY_TYPES},
    properties={TIED_OPERANDS: TIES},
    regions=["workgroup_body", "workgroup_count"],
    traits=Trait.ISOLATED,
    syntax=f"(`[` $workload^ `]`)? `` `(` $arguments `)` `:` {SHAPED_SIGNATURE} attr-dict-with-keyword"
    " custom<Kernel>($workgroup_body) `` custom<Count>($workgroup_count)",
)
with_ties(with_dims(WORKGROUPS, arguments="argument_dims", values="result_dims"))
WORKGROUPS.compute_effects(dispatch_effects)


@WORKGROUPS.constrain
def check_boundary(arguments: Sequence[Type], values: Sequence[Type]) -> None:
    for type_ in (*arguments, *values):
        if isinstance(type_, ShapedType):
            message = f"I/O type '{type_}' is invalid: index types must not cross the dispatch boundary"
            require(type_.element is not INDEX, message)


@REGION.verify
@WORKGROUPS.verify
def verify_parts(op: Operation) -> None:
    if not op.regions[0].blocks and (op.results or op.definition is WORKGROUPS):
        raise op.error("expected a body")
    check_workload(op, op, "workload operands and workgroup count args mismatch ({given} vs {expected})")


REGION.verify_outline(check_counts)
WORKGROUPS.verify_outline(check_counts)


def _workgroup_query(what: str, summary: str) -> OpDef:
    query = flow.define(
        f"dispatch.workgroup.{what}",
        summary,
        results={"result": AN_INDEX},
        properties={"dimension": INDEX_ATTR},
        traits=Trait.PURE,
        syntax="`[` $dimension `]` attr-dict `:` type($result)",
    )
    query.result_names(lambda op: [f"workgroup_{what}_{op['dimension']}"])
    query.constrain(_check_dimension)
    return query


def _check_dimension(dimension: int) -> None:
    require(0 <= dimension < 3, f"dimension {dimension} out of bounds of dispatch dimensions; expected [0, 3)")


WORKGROUP_ID = _workgroup_query("id", "The place of this workgroup in the grid, along one dimension.")
WORKGROUP_COUNT = _workgroup_query("count", "The number of workgroups along one dimension.")
WORKGROUP_SIZE = _workgroup_query("size", "The number of invocations in a workgroup, along one dimension.")

# Older releases have the type in this dialect, where it has no record.
_ANY_DISPATCH_TENSOR = SameType(
    Constraint("dispatch.tensor", lambda t: isinstance(t, ForeignType) and t.dialect in ("iree_tensor_ext", "flow"))
)
TIE_SHAPE = flow.define(
    "dispatch.tie_shape",
    "Its dispatch tensor, with the sizes of the dynamic dimensions.",
    operands={"operand": _ANY_DISPATCH_TENSOR, "dynamic_dims": INDICES},
    results={"result": _ANY_DISPATCH_TENSOR},
    traits=Trait.PURE,
    syntax=f"$operand attr-dict `:` {shaped('result', 'dynamic_dims')}",
)
with_dims(TIE_SHAPE, operand="dynamic_dims")
