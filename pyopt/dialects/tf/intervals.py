"""The bounds of a scalar, which prove that a slice such as `x[t:t + 4]` is never cut short."""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import product
from operator import add, mul, sub
from typing import Any

from pyopt.definitions.integers import few_integers
from pyopt.dialects.tf.casts import original
from pyopt.ir.attributes import FloatAttr
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.operations import Operation
from pyopt.ir.types import F32, F64, I32, I64, element_type
from pyopt.ir.values import Value

Interval = tuple[Any, Any]
"""The least and the greatest number."""
_MONOTONE: dict[str, Callable[[Any, Any], Any]] = {
    **dict.fromkeys(["tf.Add", "tf.AddV2"], add),
    "tf.Sub": sub,
    "tf.Mul": mul,
    "tf.Minimum": min,
    "tf.Maximum": max,
}
"""Each has its extremes at the corners of its operands' intervals, also once it is rounded."""
_FARTHEST = 8


def window_length(slice_: Operation, entry: int, size: int) -> int | None:
    """That of what a `StridedSlice` with a stride of 1 takes, if its end is its start plus a constant, and both fit."""
    start, end = (_packed(slice_[name], entry) for name in ("begin", "end"))
    if start is None or end is None or (sum_ := end.defining_op) is None or _MONOTONE.get(sum_.name) is not add:
        return None
    terms = list(map(original, sum_.operands))
    offset = few_integers(terms[terms[0] is start]) if start in terms else None
    if not offset or offset[0] < 0 or (bounds := _interval(start, _FARTHEST)) is None:
        return None
    return offset[0] if bounds[0] >= 0 and bounds[1] + offset[0] <= size else None


def _packed(vector: Value, entry: int) -> Value | None:
    op = original(vector).defining_op
    return original(op.operands[entry]) if op and op.name == "tf.Pack" and entry < len(op.operands) else None


def _interval(value: Value, reach: int) -> Interval | None:
    """Of all its elements. None for floats that may not be finite."""
    element: Any = element_type(value.type)
    found = _computed(original(value), reach) if reach else None
    if element in (I32, I64):
        least, most = -(1 << element.width - 1), (1 << element.width - 1) - 1
        return (int(found[0]), int(found[1])) if found and least <= found[0] <= found[1] <= most else (least, most)
    if element not in (F32, F64) or found is None:
        return None
    low, high = (FloatAttr.of(float(number), element).value for number in found)
    return (low, high) if math.isfinite(low) and math.isfinite(high) else None


def _computed(value: Value, reach: int) -> Interval | None:
    """Before it is rounded to its type."""
    op, element = value.defining_op, element_type(value.type)
    if op is None or element not in (I32, I64, F32, F64):
        return None
    if isinstance(constant := value.constant, DenseElementsAttr):
        return (constant.scalars()[0].value,) * 2 if constant.type.element_count == 1 else None
    if op.name in ("tf.StatelessRandomUniform", "tf.StatelessRandomUniformV2", "tf.RandomUniform"):
        return 0, 1 - 2.0 ** -(23 if element is F32 else 52)
    if op.name not in (*_MONOTONE, "tf.Cast", "tf.FloorMod"):
        return None
    operands = [bounds for each in op.operands if (bounds := _interval(each, reach - 1))]
    if len(operands) < len(op.operands):
        return None
    if op.name == "tf.Cast":
        return operands[0] if all(abs(bound) <= 2**53 for bound in operands[0]) else None
    if op.name == "tf.FloorMod":
        return (0, operands[1][1] - 1) if element in (I32, I64) and operands[1][0] > 0 else None
    corners = [_MONOTONE[op.name](*pair) for pair in product(*operands)]
    return min(corners), max(corners)
