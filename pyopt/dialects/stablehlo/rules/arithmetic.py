"""Identities of the elementwise ops. One that fails for NaN, an infinity or a signed zero needs `optimize_float`."""

from __future__ import annotations

import math
from functools import lru_cache

from pyopt.definitions.ops import OpDef
from pyopt.dialects import stablehlo as hlo
from pyopt.dialects.stablehlo.rules.common import filled, forward, holds_integers, same, splat, tensor_type, twin
from pyopt.dialects.stablehlo.rules.tables import SIMPLIFICATIONS, Settings
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.operations import Operation
from pyopt.ir.types import I1, FloatType, IntegerType, Type
from pyopt.ir.values import Value
from pyopt.rewriting.rewriter import Rewriter

_SHIFTS = (hlo.SHIFT_LEFT, hlo.SHIFT_RIGHT_ARITHMETIC, hlo.SHIFT_RIGHT_LOGICAL)
_NEUTRAL_INTEGERS = {
    **dict.fromkeys((hlo.ADD, hlo.SUBTRACT, hlo.OR, hlo.XOR, *_SHIFTS), 0),
    **dict.fromkeys((hlo.MULTIPLY, hlo.DIVIDE, hlo.POWER), 1),
    hlo.AND: -1,
}
_NEUTRAL_FLOATS = {
    hlo.ADD: -0.0,
    hlo.SUBTRACT: 0.0,
    hlo.MULTIPLY: 1.0,
    hlo.DIVIDE: 1.0,
    hlo.POWER: 1.0,
    hlo.MAXIMUM: -math.inf,
    hlo.MINIMUM: math.inf,
}
_ABSORBING_INTEGERS = {hlo.MULTIPLY: 0, hlo.AND: 0, hlo.OR: -1}
_MIRRORED = {"EQ": "EQ", "NE": "NE", "GE": "LE", "GT": "LT", "LE": "GE", "LT": "GT"}


def _is_all(value: Value, integer: int | None, float_: float | None = None, any_zero: bool = False) -> bool:
    """Whether every element is `integer` or `float_`, whichever suits its type. A zero's sign counts."""
    return (constant := splat(value)) is not None and _holds(constant, integer, float_, repr(float_), any_zero)


@lru_cache(maxsize=256)
def _holds(constant: DenseElementsAttr, integer: int | None, float_: float | None, _: str, any_zero: bool) -> bool:
    """The float's text is in the cache's key, since its zeros are equal."""
    element = constant.type.element
    if type(element) is IntegerType:
        return integer is not None and (constant.numbers()[0] - integer) % (1 << element.width) == 0
    if type(element) is not FloatType or float_ is None:
        return False
    number = element.format.to_float(constant.numbers()[0])
    return number == float_ and (any_zero or math.copysign(1, number) == math.copysign(1, float_))


def _sides(op: Operation) -> tuple[tuple[Value, ...], ...]:
    return (op.operands, op.operands[::-1]) if op.definition in hlo.COMMUTATIVE else (op.operands,)


def _is_exact(value: Value, settings: Settings) -> bool:
    """Whether the laws of arithmetic may be applied to it."""
    return holds_integers(value) or (settings.optimize_float and type(tensor_type(value).element) is FloatType)


@SIMPLIFICATIONS.on(*_NEUTRAL_INTEGERS | _NEUTRAL_FLOATS)
def drop_neutral_operand(op: Operation, rewriter: Rewriter, settings: Settings) -> Value | None:
    """x + 0, x * 1 and the like -> x. The neutral float of a sum is -0.0, since -0.0 + 0.0 is 0.0."""
    integer, float_ = _NEUTRAL_INTEGERS.get(op.definition), _NEUTRAL_FLOATS.get(op.definition)
    for x, other in _sides(op):
        if _is_all(other, integer, float_, settings.optimize_float):
            return forward(op, x)
    return None


@SIMPLIFICATIONS.on(*_ABSORBING_INTEGERS)
def take_absorbing_operand(op: Operation, rewriter: Rewriter, settings: Settings) -> Value | None:
    """x * 0 -> 0, x & 0 -> 0, x | -1 -> -1."""
    for value in op.operands if _is_exact(op.results[0], settings) else ():
        if _is_all(value, _ABSORBING_INTEGERS[op.definition], 0.0, any_zero=True):
            return same(op, value)
    return None


@SIMPLIFICATIONS.on(hlo.AND, hlo.OR, hlo.MAXIMUM, hlo.MINIMUM)
def drop_repeated_operand(op: Operation, rewriter: Rewriter) -> Value | None:
    """max(x, x) -> x."""
    lhs, rhs = op.operands
    return forward(op, lhs) if lhs is rhs else None


@SIMPLIFICATIONS.on(hlo.SUBTRACT, hlo.XOR)
def cancel_equal_operands(op: Operation, rewriter: Rewriter, settings: Settings) -> Value | None:
    """x - x -> 0."""
    lhs, rhs = op.operands
    if lhs is not rhs or not _is_exact(lhs, settings):
        return None
    element = tensor_type(lhs).element
    return filled(rewriter, op.result.type, 0) if holds_integers(lhs) or element.format.has_zero else None


@SIMPLIFICATIONS.on(*hlo.COMMUTATIVE, hlo.COMPARE)
def move_constant_right(op: Operation, rewriter: Rewriter) -> bool | None:
    lhs, rhs = op.operands
    if lhs.constant is None or rhs.constant is not None:
        return None
    if op.definition is hlo.COMPARE:
        op["comparison_direction"] = _MIRRORED[op["comparison_direction"]]
    rewriter.set_operands(op, (rhs, lhs))
    return True


@SIMPLIFICATIONS.on(hlo.NEGATE, hlo.NOT)
def cancel_involution(op: Operation, rewriter: Rewriter) -> Value | None:
    """-(-x) -> x. Not for quantized numbers, which saturate."""
    inner = op.operands[0].produced_by(op.definition)
    is_number = type(tensor_type(op.result).element) in (IntegerType, FloatType)
    return forward(op, inner.operands[0]) if inner and is_number else None


# Comparisons and choices


@SIMPLIFICATIONS.on(hlo.COMPARE)
def compare_with_itself(op: Operation, rewriter: Rewriter, settings: Settings) -> Value | None:
    """x == x -> true. Of a float, which may be NaN, only x < x and x > x are known."""
    lhs, rhs = op.operands
    if lhs is not rhs:
        return None
    direction = op["comparison_direction"]
    if direction in ("LT", "GT") or op["compare_type"] == "TOTALORDER" or _is_exact(lhs, settings):
        return filled(rewriter, op.result.type, direction in ("EQ", "GE", "LE"))
    return None


@SIMPLIFICATIONS.on(hlo.COMPARE)
def compare_with_truth(op: Operation, rewriter: Rewriter) -> Value | None:
    """p == true -> p, p != false -> p."""
    lhs, rhs = op.operands
    if tensor_type(lhs).element is not I1:
        return None
    return forward(op, lhs) if _is_all(rhs, {"EQ": 1, "NE": 0}.get(op["comparison_direction"])) else None


@SIMPLIFICATIONS.on(hlo.SELECT)
def select_known_side(op: Operation, rewriter: Rewriter) -> Value | None:
    pred, on_true, on_false = op.operands
    if on_true is on_false or _is_all(pred, 1):
        return forward(op, on_true)
    return forward(op, on_false) if _is_all(pred, 0) else None


@SIMPLIFICATIONS.on(hlo.SELECT)
def select_without_not(op: Operation, rewriter: Rewriter) -> bool | None:
    """select(!p, a, b) -> select(p, b, a), also through a broadcast that serves nothing else."""
    pred, on_true, on_false = op.operands
    broadcast = pred.produced_by(hlo.BROADCAST_IN_DIM) if pred.has_one_use else None
    negated = broadcast.operands[0] if broadcast else pred
    if (negation := negated.produced_by(hlo.NOT)) is None or negation.operands[0].type is not negated.type:
        return None
    if broadcast:
        rewriter.set_operands(broadcast, negation.operands)
    rewriter.set_operands(op, (pred if broadcast else negation.operands[0], on_false, on_true))
    return True


def _natural_order(element: Type) -> str:
    if not isinstance(element, IntegerType):
        return "FLOAT"
    return "UNSIGNED" if element.signedness == "u" or element is I1 else "SIGNED"


@SIMPLIFICATIONS.on(hlo.SELECT)
def select_extreme(op: Operation, rewriter: Rewriter, settings: Settings) -> Value | None:
    """select(a > b, a, b) -> max(a, b). For floats the two differ at NaN, and at zeros of both signs."""
    pred, on_true, on_false = op.operands
    compare = pred.produced_by(hlo.COMPARE)
    if compare is None or {*compare.operands} != {on_true, on_false} or not _is_exact(on_true, settings):
        return None
    direction = compare["comparison_direction"]
    is_natural = compare["compare_type"] in (None, "NOTYPE", _natural_order(tensor_type(on_true).element))
    if direction in ("EQ", "NE") or not is_natural:
        return None
    takes_greater = (direction in ("GE", "GT")) == (compare["lhs"] is on_true)
    return twin(op, rewriter, hlo.MAXIMUM if takes_greater else hlo.MINIMUM, on_true, on_false)


# Conversions


@SIMPLIFICATIONS.on(hlo.CONVERT, hlo.BITCAST_CONVERT)
def drop_idle_conversion(op: Operation, rewriter: Rewriter) -> Value | None:
    return forward(op, op.operands[0])


def _holds_all(wide: Type, narrow: Type) -> bool:
    """Whether each number of the type `narrow` is one of `wide` too."""
    if type(wide) is IntegerType and type(narrow) is IntegerType:
        is_unsigned = narrow is I1 or narrow.signedness == "u"
        return wide is narrow or (wide.width > narrow.width and (is_unsigned or wide.signedness != "u"))
    if type(wide) is not FloatType or type(narrow) is not FloatType:
        return False
    return wide is narrow or (wide.width in (32, 64) and narrow.width < wide.width)


@SIMPLIFICATIONS.on(hlo.CONVERT)
def cancel_widening(op: Operation, rewriter: Rewriter) -> Value | None:
    """There and back, by way of a type that loses nothing."""
    if (inner := op.operands[0].produced_by(hlo.CONVERT)) is None:
        return None
    source = inner.operands[0]
    return forward(op, source) if _holds_all(tensor_type(inner.result).element, tensor_type(source).element) else None


_PARTS: dict[OpDef, str] = {hlo.REAL: "lhs", hlo.IMAG: "rhs"}


@SIMPLIFICATIONS.on(*_PARTS)
def take_part(op: Operation, rewriter: Rewriter) -> Value | None:
    """real(complex(a, b)) -> a."""
    number = op.operands[0].produced_by(hlo.COMPLEX)
    return forward(op, number[_PARTS[op.definition]]) if number else None


@SIMPLIFICATIONS.on(hlo.COMPLEX)
def rejoin_parts(op: Operation, rewriter: Rewriter) -> Value | None:
    """complex(real(z), imag(z)) -> z."""
    real, imag = op["lhs"].produced_by(hlo.REAL), op["rhs"].produced_by(hlo.IMAG)
    return forward(op, real.operands[0]) if real and imag and real.operands == imag.operands else None
