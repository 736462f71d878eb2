"""How often a loop runs, counted in unbounded integers."""

from __future__ import annotations

from collections.abc import Callable
from operator import attrgetter

from pyopt.dialects.arith import ADDI
from pyopt.dialects.scf.common import UNSIGNED
from pyopt.ir.attributes import Attribute, IntegerAttr
from pyopt.ir.operations import Operation
from pyopt.ir.values import Value

ConstantOf = Callable[[Value], Attribute | None]
_AS_DEFINED: ConstantOf = attrgetter("constant")


def known(bound: Value | int, unsigned: bool = False, constant_of: ConstantOf = _AS_DEFINED) -> int | None:
    if isinstance(bound, int):
        return bound
    constant = constant_of(bound)
    if not isinstance(constant, IntegerAttr):
        return None
    return constant.unsigned if unsigned else constant.value


def _distance(lower: Value | int, upper: Value | int, unsigned: bool, constant_of: ConstantOf) -> int | None:
    first, last = known(lower, unsigned, constant_of), known(upper, unsigned, constant_of)
    if first is not None and last is not None:
        return last - first
    if lower is upper:
        return 0
    total = None if isinstance(upper, int) else upper.produced_by(ADDI)
    if total and total["lhs"] is lower and ("nuw" if unsigned else "nsw") in total["overflowFlags"]:
        return known(total["rhs"], unsigned, constant_of)
    return None


def count_trips(
    lower: Value | int,
    upper: Value | int,
    step: Value | int,
    unsigned: bool = False,
    constant_of: ConstantOf = _AS_DEFINED,
) -> int | None:
    """None if that is not known, or if the step is not positive, which is undefined."""
    distance, stride = _distance(lower, upper, unsigned, constant_of), known(step, unsigned, constant_of)
    if distance is None or (stride is not None and stride <= 0):
        return None
    if distance <= 0:
        return 0
    return None if stride is None else -(-distance // stride)


def trip_count(loop: Operation, constant_of: ConstantOf = _AS_DEFINED) -> int | None:
    """That of an `scf.for`."""
    lower, upper, step = loop.operands[:3]
    return count_trips(lower, upper, step, UNSIGNED in loop.properties, constant_of)
