"""How often a loop runs, counted in unbounded integers."""

from __future__ import annotations

from pyopt.dialects.arith import ADDI
from pyopt.dialects.arith.constants import producer
from pyopt.dialects.arith.rules.sums import overflow_flags
from pyopt.dialects.scf.common import UNSIGNED
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.operations import Operation
from pyopt.ir.values import Value


def known(bound: Value | int, unsigned: bool = False) -> int | None:
    if isinstance(bound, int):
        return bound
    constant = bound.constant
    if not isinstance(constant, IntegerAttr):
        return None
    return constant.unsigned if unsigned else constant.value


def _distance(lower: Value | int, upper: Value | int, unsigned: bool) -> int | None:
    first, last = known(lower, unsigned), known(upper, unsigned)
    if first is not None and last is not None:
        return last - first
    if lower is upper:
        return 0
    total = None if isinstance(upper, int) else producer(upper, ADDI)
    if total and total.operands[0] is lower and ("nuw" if unsigned else "nsw") in overflow_flags(total):
        return known(total.operands[1], unsigned)
    return None


def count_trips(lower: Value | int, upper: Value | int, step: Value | int, unsigned: bool = False) -> int | None:
    """None if that is not known, or if the step is not positive, which is undefined."""
    distance, stride = _distance(lower, upper, unsigned), known(step, unsigned)
    if distance is None or (stride is not None and stride <= 0):
        return None
    if distance <= 0:
        return 0
    return None if stride is None else -(-distance // stride)


def trip_count(loop: Operation) -> int | None:
    """That of an `scf.for`."""
    lower, upper, step = loop.operands[:3]
    return count_trips(lower, upper, step, UNSIGNED in loop.properties)
