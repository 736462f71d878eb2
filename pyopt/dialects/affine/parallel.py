"""`affine.parallel`: a loop over several dimensions whose iterations are independent."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, pairwise
from math import inf, nan, prod
from typing import TYPE_CHECKING, Any, TypeVar

from pyopt.definitions.constraints import ANY_TYPES, INDICES
from pyopt.definitions.interfaces import LoopLike
from pyopt.definitions.properties import AFFINE_MAP, I64_ATTR, Keyword, Property, array_of
from pyopt.dialects.affine.common import count_operands, fits_subscripts, is_total, read_subscripts, spell_subscripts
from pyopt.dialects.affine.dialect import affine
from pyopt.dialects.affine.loops import YIELD, check_terminators, constant_results, counter_parameter, write_body
from pyopt.dialects.affine.scopes import Application, Applies, application, check_variables
from pyopt.dialects.shared.sizes import length
from pyopt.ir.attributes import DictionaryAttr
from pyopt.ir.diagnostics import Malformed, Unfit
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.operations import Operation
from pyopt.ir.strings import unquote
from pyopt.ir.traits import Trait
from pyopt.ir.types import I32, INDEX, FloatType, IntegerType, TensorType, Type
from pyopt.syntax.attributes.numbers import read_bounded
from pyopt.syntax.op_templates import OpTemplate, RegionTemplate, Slot

if TYPE_CHECKING:
    from pyopt.syntax.printer.op_printer import Printer

T = TypeVar("T")
_SIDES = ("lower", "upper")
_KIND = Keyword(
    "addf addi andi assign maximumf maxnumf maxs maxu minimumf minnumf mins minu mulf muli ori xori".split()  # noqa: SIM905
)
_GROUPS = Property(
    "32-bit signless integer elements attribute",
    lambda a: isinstance(a, DenseElementsAttr) and a.type.element is I32 and (a.type.element_count or 0) < 2**16,
    decode=lambda a: tuple(a.numbers()) * (a.type.element_count if a.is_splat else 1),
    encode=lambda sizes: DenseElementsAttr.of(TensorType((len(sizes),), I32), sizes),
)


_ARITH_NAMES = {"maxs": "maxsi", "maxu": "maxui", "mins": "minsi", "minu": "minui"}


def combiner_of(reduction: str) -> str:
    """The op that adds one more value, for any reduction but `assign`."""
    return f"arith.{_ARITH_NAMES.get(reduction, reduction)}"


def neutral_of(reduction: str, type_: Any) -> float:
    """What it gives without iterations."""
    half = 1 << type_.width >> 1
    starts: dict[str, float] = {"maximumf": -inf, "minimumf": inf, "maxnumf": nan, "minnumf": nan, "mulf": 1}
    starts |= {"muli": 1, "andi": -1, "minu": -1, "maxs": -half, "mins": half - 1}
    return starts.get(reduction, 0)


def _bounds(op: Operation) -> tuple[Application, Application]:
    lower = application(op, "lowerBoundsMap", 0)
    return lower, application(op, "upperBoundsMap", len(lower.operands))


def grouped(items: Sequence[T], sizes: Sequence[int]) -> list[Sequence[T]]:
    """The results of a bounds map, or anything parallel to them, by the loop that they bound."""
    return [items[start:end] for start, end in pairwise(accumulate(sizes, initial=0))]


def counter_ranges(op: Operation, lower: Sequence[int], upper: Sequence[int]) -> list[range]:
    """Given the results of both bounds maps."""
    starts, ends = map(max, grouped(lower, op["lowerBoundsGroups"])), map(min, grouped(upper, op["upperBoundsGroups"]))
    return [*map(range, starts, ends, op["steps"])]


def _trip_count(op: Operation) -> int | None:
    lower, upper = map(constant_results, _bounds(op))
    if lower is None or upper is None:
        return None
    return prod(map(length, counter_ranges(op, lower, upper)))


PARALLEL = affine.define(
    "parallel",
    "A loop over several dimensions between affine bounds, whose iterations may be reduced to values.",
    operands={"mapOperands": INDICES},
    results={"results": ANY_TYPES},
    properties={
        "reductions": array_of(_KIND, "Reduction ops"),
        "lowerBoundsMap": AFFINE_MAP,
        "lowerBoundsGroups": _GROUPS,
        "upperBoundsMap": AFFINE_MAP,
        "upperBoundsGroups": _GROUPS,
        "steps": array_of(I64_ATTR, "64-bit integer array attribute"),
    },
    regions=["region"],
    traits=Trait.RECURSIVE_EFFECTS | Trait.ONE_BLOCK,
    terminator=YIELD.name,
    interfaces=[Applies(_bounds), LoopLike(_trip_count)],
)
PARALLEL.verify_regions(check_terminators)
PARALLEL.speculatable_if(lambda op: all(is_total(bound.formula) for bound in _bounds(op)))
PARALLEL.shown = lambda op: (*op.result_types, *op.regions, op.attributes)


@PARALLEL.parser("parallel")
def parse_parallel(
    counters: list[Any] | None,
    lower: list[list[Any]],
    upper: list[list[Any]],
    steps: list[int] | None,
    reductions: list[str] | None,
    results: list[Type] | None,
    body: Slot,
    attributes: DictionaryAttr | None,
) -> OpTemplate:
    parameters = [*map(counter_parameter, counters or ())]
    for word in reductions or ():
        if unquote(word) not in _KIND.cases:
            is_old = unquote(word) in ("maxf", "minf")
            raise (Unfit if is_old else Malformed)(f"invalid reduction value: {word}")
    steps = [1] * len(parameters) if steps is None else steps
    values: dict[str, Any] = {
        "reductions": [*map(unquote, reductions or ())],
        "steps": [read_bounded(str(step), 63, "constant too large for index") for step in steps],
    }
    slots: list[Slot] = []
    for side, groups in zip(_SIDES, (lower, upper), strict=True):
        values[f"{side}BoundsMap"], operands = read_subscripts(*groups)
        values[f"{side}BoundsGroups"] = [*map(len, groups)]
        slots += operands
    return OpTemplate(
        PARALLEL,
        slots,
        [INDEX] * len(slots),
        results or (),
        properties={name: PARALLEL.properties[name].encode(value) for name, value in values.items()},
        attributes=attributes,
        regions=[RegionTemplate(body, parameters, implicit_terminator=True)],
    )


def _spell_limits(op: Operation, side: str, bound: Application, p: Printer) -> str:
    texts = spell_subscripts(op[bound.name], bound.operands, p)
    word = "max" if side == "lower" else "min"
    groups = grouped(texts, op[f"{side}BoundsGroups"])
    return ", ".join([group[0] if len(group) == 1 else f"{word}({', '.join(group)})" for group in groups])


@PARALLEL.printer
def print_parallel(op: Operation, p: Printer) -> bool:
    if not all(fits_subscripts(op[bound.name], bound.operands) for bound in _bounds(op)):
        return False
    lower, upper = (_spell_limits(op, side, bound, p) for side, bound in zip(_SIDES, _bounds(op), strict=True))
    p.write(f" ({p.values(op.body.arguments)}) = ({lower}) to ({upper})")
    if any(step != 1 for step in op["steps"]):
        p.write(f" step ({', '.join(map(str, op['steps']))})")
    if op.results:
        words = ", ".join([f'"{word}"' for word in op["reductions"]])
        p.write(f" reduce ({words}) -> ({p.types(op.result_types)})")
    write_body(op.regions[0], p)
    p.write(p.attributes(op, PARALLEL.properties))
    return True


@PARALLEL.verify
def verify_parallel(op: Operation) -> None:
    if not op.regions[0].blocks:
        return
    counters = op.body.arguments
    lower, upper, steps = (len(op[name]) for name in ("lowerBoundsGroups", "upperBoundsGroups", "steps"))
    if not len(counters) == lower == upper == steps:
        raise op.error(
            f"the number of region arguments ({len(counters)}) and the number of map groups for lower ({lower}) and "
            f"upper bound ({upper}), and the number of steps ({steps}) must all match"
        )
    if any(counter.type is not INDEX for counter in counters):
        raise op.error("expects arguments for the induction variable to be of index type")
    _check_bounds(op)
    if len(op["reductions"]) != len(op.results):
        raise op.error("a reduction must be specified for each output")
    for word, type_ in zip(op["reductions"], op.result_types, strict=True):
        if word != "assign" and not isinstance(type_, FloatType if word.endswith("f") else IntegerType):
            raise op.error("result type cannot match reduction attribute")
    check_variables(op)


def _check_bounds(op: Operation) -> None:
    for side in _SIDES:
        sizes = op[f"{side}BoundsGroups"]
        if min(sizes, default=1) < 1:
            raise op.error(f"expected {side} bound map to have at least one result")
        if sum(sizes) != len(op[f"{side}BoundsMap"].results):
            raise op.error(f"expected {side} bounds map to have {sum(sizes)} results")
    if len(op.operands) != count_operands(op["lowerBoundsMap"]) + count_operands(op["upperBoundsMap"]):
        raise op.error("operand count and affine map dimension and symbol count must match")
    if min(op["steps"], default=1) < 1:
        raise op.error("expected steps to be positive")
