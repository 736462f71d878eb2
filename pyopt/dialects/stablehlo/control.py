"""Control flow, tuples and tokens."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from pyopt.definitions.binding import require
from pyopt.definitions.constraints import AnyOf, Variadic
from pyopt.definitions.interfaces import RELAYS_RESULTS, RELAYS_STATE, LoopLike
from pyopt.definitions.properties import I32_ATTR
from pyopt.dialects.stablehlo import kinds
from pyopt.dialects.stablehlo.common import FUNCTIONAL, define, define_pure, never_speculatable, signature_of
from pyopt.dialects.stablehlo.counted_while import trip_count
from pyopt.dialects.stablehlo.kinds import BUFFER, TENSOR_OR_TOKEN, TOKEN, TUPLE_OF_VALUES, VALUE
from pyopt.dialects.stablehlo.shapes import Tensor, least_specific, require_axis, require_types, scalar
from pyopt.ir.blocks import Region
from pyopt.ir.traits import Trait
from pyopt.ir.types import I1, TupleType, Type

_CARRIED = Variadic(AnyOf(TENSOR_OR_TOKEN, BUFFER))
_MEMBER = AnyOf(VALUE, BUFFER)

RETURN = define(
    "return",
    "Gives the values of a region.",
    operands={"results": Variadic(AnyOf(_MEMBER, kinds.FUTURE))},
    traits=Trait.PURE | Trait.RETURN,
    syntax="$results attr-dict (`:` type($results)^)?",
)
IF = define_pure(
    "if",
    "Runs one of two regions.",
    operands={"pred": kinds.PRED_TENSOR},
    regions=["true_branch", "false_branch"],
    results={"results": Variadic(TENSOR_OR_TOKEN)},
    interfaces=[RELAYS_RESULTS],
)
CASE = define_pure(
    "case",
    "Runs the region with the given index, or the last one if there is none such.",
    operands={"index": kinds.I32_TENSOR},
    regions=["branches*"],
    results={"results": Variadic(TENSOR_OR_TOKEN)},
    interfaces=[RELAYS_RESULTS],
)


WHILE = define_pure(
    "while",
    "Runs its body for as long as its condition holds.",
    operands={"operand": _CARRIED},
    regions=["cond", "body"],
    results={"results": _CARRIED},
    interfaces=[LoopLike(trip_count), RELAYS_STATE],
)
WHILE.argument_names(lambda block: ["iterArg"] * len(block.arguments))
WHILE.infer_arguments(lambda operand: operand)  # What a loop carries keeps its shape.
never_speculatable(WHILE)


@CASE.infer
def branch_types(index: Tensor, branches: Sequence[Region]) -> list[Type]:
    require(not index.shape, "expects its operand to be a scalar")
    require(branches, "expects at least one branch")
    signatures = [signature_of(branch) for branch in branches]
    for number, (taken, given) in enumerate(signatures):
        require(not taken, f"expects branch {number} to take no arguments")
        for other in {other for _, other in signatures}:
            require_types(f"what branch {number} returns", given, other)
    return [reduce(least_specific, types) for types in zip(*[given for _, given in signatures], strict=True)]


@IF.infer
def if_types(pred: Tensor, true_branch: Region, false_branch: Region) -> list[Type]:
    return branch_types(pred, [true_branch, false_branch])


@WHILE.infer
def loop_types(operand: Sequence[Type], cond: Region, body: Region) -> Sequence[Type]:
    for name, region, wanted in (("condition", cond, [scalar(I1)]), ("body", body, operand)):
        taken, given = signature_of(region)
        require_types(f"the arguments of its {name}", taken, operand)
        require_types(f"what its {name} returns", given, wanted)
    return operand


def _require_kept(taken: Sequence[Type], given: Sequence[Type]) -> None:
    require(tuple(taken) == tuple(given), "expects to give exactly the types that it takes")


OPTIMIZATION_BARRIER = define_pure(
    "optimization_barrier",
    "Gives its operands, and keeps what makes them apart from what uses them.",
    operands={"operand": Variadic(TENSOR_OR_TOKEN)},
    results={"result": Variadic(TENSOR_OR_TOKEN)},
    syntax="attr-dict ($operand^ `:` custom<PairwiseOpType>(type($operand), type($result))):(`(` `)`)?",
)
OPTIMIZATION_BARRIER.infer(lambda operand: operand)
OPTIMIZATION_BARRIER.constrain(lambda operand, result: _require_kept(operand, result))

TUPLE = define_pure(
    "tuple",
    "Packs values into a tuple.",
    operands={"val": Variadic(_MEMBER)},
    results={"result": TUPLE_OF_VALUES},
    syntax="$val attr-dict `:` custom<TupleOpType>(type($val), type($result))",
)
TUPLE.infer(lambda val: TupleType(tuple(val)))
TUPLE.constrain(lambda val, result: _require_kept(val, result.elements))
GET_TUPLE_ELEMENT = define_pure(
    "get_tuple_element",
    "One member of a tuple.",
    operands={"operand": TUPLE_OF_VALUES},
    properties={"index": I32_ATTR},
    results={"result": _MEMBER},
    syntax=f"$operand `[` $index `]` {FUNCTIONAL}",
)


@GET_TUPLE_ELEMENT.infer
def member_type(operand: TupleType, index: int) -> Type:
    require_axis("the index", index, len(operand.elements))
    return operand.elements[index]


CREATE_TOKEN = define_pure(
    "create_token", "A token that waits for nothing.", results={"output": TOKEN}, syntax="attr-dict `:` type($output)"
)
AFTER_ALL = define_pure(
    "after_all",
    "A token that waits for all the given ones.",
    operands={"inputs": Variadic(TOKEN)},
    results={"result": TOKEN},
    syntax="$inputs attr-dict `:` custom<Tokens>(type($result))",
)
