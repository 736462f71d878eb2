"""What `scf` ops do. The iterations of a parallel loop run in order."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np

from pyopt.definitions.properties import DYNAMIC
from pyopt.dialects.scf import EXECUTE_REGION, FOR, FORALL, IF, IN_PARALLEL, INDEX_SWITCH, PARALLEL, REDUCE, WHILE
from pyopt.dialects.shared.sizes import length
from pyopt.ir.operations import Operation
from pyopt.ir.types import INDEX, element_type
from pyopt.running.arrays import Array, convert
from pyopt.running.errors import Diverges, PoisonUsed, RunError, undefined_if
from pyopt.running.interpreter import Body
from pyopt.running.lanes import is_scalar
from pyopt.running.meanings import lanewise, loops
from pyopt.running.scalars import as_unsigned, wrapping
from pyopt.running.state import reserve


def _uniform(value: Any) -> int:
    """A number that all lanes agree on."""
    if getattr(value, "size", 1) > 1:
        raise Diverges
    return int(value.item() if isinstance(value, np.ndarray) else value)


@IF.evaluate
@lanewise
def if_(condition: Any, thenRegion: Body, elseRegion: Body, op: Operation) -> list[Any]:
    if not isinstance(condition, np.ndarray):
        return thenRegion() if condition else elseRegion()
    if condition.all() or not condition.any():
        return thenRegion() if condition.all() else elseRegion()
    try:
        return _merged(op, condition, thenRegion(), elseRegion())
    except (RunError, PoisonUsed):  # Perhaps only in lanes that do not take that side.
        return _merged(op, condition, _in_some_lanes(thenRegion, condition), _in_some_lanes(elseRegion, ~condition))


def _in_some_lanes(body: Body, chosen: Array) -> list[Array]:
    """Run a region without arguments only in the `chosen` lanes. What it gives in the others means nothing."""
    frame, region = body.machine.frame, body.region
    if not region.blocks:
        return []
    ops = [inner for op in region.ops() for inner in op.walk()]
    blocks = {op.block for op in ops}
    used = {value: frame[value] for op in ops for value in op.operands if value.parent_block not in blocks}
    outer = {
        value: held for value, held in used.items() if is_scalar(value.type) and type(held) is np.ndarray and held.ndim
    }
    chosen = np.broadcast_to(chosen, reserve(np.broadcast_shapes(chosen.shape, *[a.shape for a in outer.values()])))
    try:
        found = body(given={value: np.broadcast_to(held, chosen.shape)[chosen] for value, held in outer.items()})
    finally:
        frame.update(outer)
    results = []
    for part, type_ in zip(found, region.entry.terminator.operand_types, strict=True):
        array = convert(part, element_type(type_))
        results.append(np.zeros(chosen.shape, array.dtype))
        results[-1][chosen] = array
    return results


def _merged(op: Operation, condition: Array, *sides: Sequence[Any]) -> list[Array]:
    elements = [element_type(type_) for type_ in op.result_types]
    return [np.where(condition, convert(a, t), convert(b, t)) for a, b, t in zip(*sides, elements, strict=True)]


@INDEX_SWITCH.evaluate
def index_switch(arg: int, cases: tuple[int, ...], defaultRegion: Body, caseRegions: Sequence[Body]) -> list[Any]:
    return caseRegions[cases.index(arg)]() if arg in cases else defaultRegion()


EXECUTE_REGION.evaluate(lambda region: region())


def _counts(bounds: Sequence[int], width: int, is_unsigned: bool) -> range:
    lower, upper, step = [as_unsigned(bound, width) if is_unsigned else bound for bound in bounds]
    undefined_if(step <= 0 and lower < upper, f"the step {step} is not positive")
    return range(lower, upper, max(step, 1))


@FOR.evaluate
@loops
@lanewise
def for_(*operands: Any, region: Body, unsignedCmp: bool, op: Operation) -> list[Any]:
    type_: Any = op.operands[0].type
    bounds = [-bound if type_.width == 1 else bound for bound in map(_uniform, operands[:3])]
    counts, carried, wrap = _counts(bounds, type_.width, unsignedCmp), list(operands[3:]), wrapping(type_)
    region.expect(length(counts))
    for count in counts:
        carried = region(wrap(count), *carried)
    return carried


@WHILE.evaluate
def while_(*operands: Any, before: Body, after: Body) -> list[Any]:
    goes_on, *values = before(*operands)
    while goes_on:
        goes_on, *values = before(*after(*values))
    return values


def _points(body: Body, *bounds: Sequence[int], is_unsigned: bool = False) -> Any:
    wrap, ranges = wrapping(INDEX), [_counts(triple, INDEX.width, is_unsigned) for triple in zip(*bounds, strict=True)]
    count = math.prod(map(length, ranges))
    body.expect(count)
    return product(*[map(wrap, counts) for counts in ranges]) if count else ()


@PARALLEL.evaluate
def parallel(
    lowerBound: Sequence[int],
    upperBound: Sequence[int],
    step: Sequence[int],
    initVals: Sequence[Any],
    region: Body,
    unsignedCmp: bool,
) -> list[Any]:
    totals = list(initVals)
    for point in _points(region, lowerBound, upperBound, step, is_unsigned=unsignedCmp):
        totals = [combine(total, value)[0] for total, (value, combine) in zip(totals, region(*point), strict=True)]
    return totals


@REDUCE.evaluate
def reduce(*operands: Any, reductions: Sequence[Body]) -> list[tuple[Any, Body]]:
    return list(zip(operands, reductions, strict=True))


@FORALL.evaluate
def forall(*operands: Any, region: Body, op: Operation) -> list[Any]:
    """Its iterations write in place into copies of the outputs."""
    dynamic = iter(operands)
    stated = op["staticLowerBound"], op["staticUpperBound"], op["staticStep"]
    bounds = [[next(dynamic) if bound == DYNAMIC else bound for bound in static] for static in stated]
    shared = [output.copy() for output in dynamic]
    for point in _points(region, *bounds):
        region(*point, *shared)
    return shared


IN_PARALLEL.evaluate(lambda region: region())
