"""Identities of the ops that compute."""

from __future__ import annotations

import math
from collections.abc import Sequence

from pyopt.definitions.integers import few_integers
from pyopt.dialects import tosa
from pyopt.dialects.shared.folds import in_place_of
from pyopt.dialects.tosa.kinds import is_plain
from pyopt.dialects.tosa.rules.common import idle_if, type_of
from pyopt.dialects.tosa.zero_points import only_number
from pyopt.ir.attributes import Attribute
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.operations import Operation
from pyopt.ir.types import I1, FloatType, IntegerType
from pyopt.ir.values import Value
from pyopt.rewriting.rewriter import Rewriter


def _is(value: Value, number: float) -> bool:
    """Whether all its elements are that number. Among floats, the sign of zero counts."""
    found = only_number(value) if is_plain(type_of(value).element) else None
    return found == number and (isinstance(found, int) or math.copysign(1, found) == math.copysign(1, number))


def _has_integers(value: Value) -> bool:
    return isinstance(type_of(value).element, IntegerType)


def _unbroadcast(op: Operation, kept: Value, others: Sequence[Value]) -> Value | None:
    """As `in_place_of`, unless a size that its type leaves open may be 1, and grow to that of one of the `others`."""
    shape, shapes = type_of(kept).shape, [type_of(other).shape for other in others if other is not kept]
    if shapes and (shape is None or None in shapes):
        return None
    may_grow = any(size is None and other != 1 for sizes in shapes for size, other in zip(shape, sizes, strict=True))
    return None if may_grow else in_place_of(op, kept)


def _without(op: Operation, neutral: float, *, on_either_side: bool = True) -> Value | None:
    a, b = op.operands[:2]
    if _is(b, neutral) and (found := _unbroadcast(op, a, [b])):
        return found
    return _unbroadcast(op, b, [a]) if on_either_side and _is(a, neutral) else None


def _filled(op: Operation, number: int) -> Attribute | None:
    type_ = type_of(op.result)
    return DenseElementsAttr.of(type_, [number]) if type_.element_count and _has_integers(op.result) else None


tosa.ADD.fold(lambda op: _without(op, -0.0))  # -0.0 + 0.0 is 0.0, so only the negative zero does nothing.
tosa.SUB.fold(lambda op: _without(op, 0.0, on_either_side=False))
tosa.INTDIV.fold(lambda op: _without(op, 1, on_either_side=False))


@tosa.MUL.fold
def fold_product(op: Operation) -> Value | Attribute | None:
    """x * 0 -> 0 for integers; x * 1 -> x, where 1 is 2**shift."""
    if _is(op["input1"], 0) or _is(op["input2"], 0):
        return _filled(op, 0)
    shift = only_number(op["shift"]) if _has_integers(op.result) else 0
    return _without(op, 2**shift) if shift is not None and 0 <= shift < 63 else None


@tosa.EQUAL.fold
@tosa.GREATER.fold
@tosa.GREATER_EQUAL.fold
def compare_with_itself(op: Operation) -> Attribute | None:
    a, b = op.operands
    return _filled(op, op.definition is not tosa.GREATER) if a is b and _has_integers(a) else None


@tosa.SELECT.fold
def fold_choice(op: Operation) -> Value | None:
    """select(true, x, y) -> x, select(false, x, y) -> y, select(p, x, x) -> x"""
    condition, if_true, if_false = op.operands
    if (holds := True if if_true is if_false else only_number(condition)) is None:
        return None
    return _unbroadcast(op, if_true if holds else if_false, op.operands)


@tosa.SELECT.rewrite
def swap_choices(op: Operation, rewriter: Rewriter) -> bool:
    """select(not p, x, y) -> select(p, y, x)"""
    condition, if_true, if_false = op.operands
    if (negation := condition.produced_by(tosa.LOGICAL_NOT)) is None or negation.operands[0].type is not condition.type:
        return False
    rewriter.set_operands(op, [negation.operands[0], if_false, if_true])
    return True


@tosa.LOGICAL_NOT.fold
@tosa.BITWISE_NOT.fold
@tosa.NEGATE.fold
def cancel_negations(op: Operation) -> Value | None:
    """-(-x) -> x, but for integers, the least of which saturates."""
    inner = op.operands[0].produced_by(op.definition)
    if inner is None or (op.definition is tosa.NEGATE and not isinstance(type_of(op.result).element, FloatType)):
        return None
    return in_place_of(op, inner.operands[0])


idle_if(tosa.ABS, tosa.CEIL, tosa.FLOOR)(lambda op: op.operands[0].produced_by(op.definition))
idle_if(tosa.CAST, tosa.IDENTITY)(lambda op: True)


@idle_if(tosa.CLAMP)
def has_no_bounds(op: Operation) -> bool:
    """To ignore NaNs is to replace them, so that is never idle."""
    element, bounds = type_of(op.result).element, (op["min_val"].value, op["max_val"].value)
    if isinstance(element, IntegerType):
        least = 0 if element.signedness == "u" else -(1 << element.width - 1)
        return bounds == (least, least + (1 << element.width) - 1)
    return bounds == (-math.inf, math.inf) and op["nan_mode"] == "PROPAGATE"


@tosa.CLAMP.rewrite
def merge_clamps(op: Operation, rewriter: Rewriter) -> Value | None:
    """Two ranges that overlap become what they have in common."""
    inner, element = op["input"].produced_by(tosa.CLAMP), type_of(op.result).element
    if inner is None or not is_plain(element) or element is I1 or inner["nan_mode"] != op["nan_mode"]:
        return None
    low = max(op["min_val"], inner["min_val"], key=_order)
    high = min(op["max_val"], inner["max_val"], key=_order)
    if _order(low) > _order(high):
        return None
    bounds = {"min_val": low, "max_val": high, "nan_mode": op.properties["nan_mode"]}
    return rewriter.create(tosa.CLAMP, inner["input"], **bounds, result_types=op.result_types).result


def _order(bound: Attribute) -> tuple[float, float]:
    number = getattr(bound, "value", 0)
    return number, math.copysign(1, number)


def _has_one_along_axis(op: Operation) -> bool:
    shape = type_of(op.operands[0]).shape
    return shape is not None and shape[op["axis"]] == 1


idle_if(tosa.REDUCE_ALL, tosa.REDUCE_ANY, tosa.REDUCE_MAX, tosa.REDUCE_MIN)(_has_one_along_axis)
idle_if(tosa.REDUCE_PRODUCT, tosa.REVERSE)(_has_one_along_axis)


@idle_if(tosa.REDUCE_SUM)
def adds_one_integer(op: Operation) -> bool:
    """A sum starts at 0.0, so that of -0.0 alone is 0.0."""
    return _has_one_along_axis(op) and not isinstance(type_of(op.result).element, FloatType)


@tosa.ARGMAX.fold
@tosa.ARGMIN.fold
def only_index(op: Operation) -> Attribute | None:
    return _filled(op, 0) if _has_one_along_axis(op) else None


idle_if(tosa.MAX_POOL2D)(lambda op: op["kernel"] == op["stride"] == (1, 1))


@idle_if(tosa.RESIZE)
def keeps_each_sample(op: Operation) -> bool:
    """Interpolation scales integers, and makes a NaN of an infinity that has the weight 0."""
    scale, offset, border = (few_integers(op[name]) for name in ("scale", "offset", "border"))
    is_aligned = scale is not None and scale[::2] == scale[1::2] and offset == border == (0, 0)
    return is_aligned and op["mode"] == "NEAREST_NEIGHBOR"
