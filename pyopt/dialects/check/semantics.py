"""What the `check` ops accept. StableHLO's custom calls of the same names share it."""

from __future__ import annotations

from typing import Any

import numpy as np

from pyopt.dialects import check
from pyopt.ir.elements import ElementsAttr, scalar_type
from pyopt.ir.operations import Operation
from pyopt.ir.types import FloatType, Type, element_type
from pyopt.running.arrays import Array, element_of
from pyopt.running.comparing import are_equal, are_near, first_false, spell_element, spell_place, steps_between
from pyopt.running.errors import Failed, Unsupported
from pyopt.running.functions import is_numeric
from pyopt.running.values import spell_shape, to_array


def _element(actual: Array, expected: Array, op: Operation) -> Type:
    if actual.shape != expected.shape:
        raise Failed(f"the shape is {spell_shape(actual.shape)}, but {spell_shape(expected.shape)} is expected")
    type_ = op.operands[-1].type
    return element_type(type_) if is_numeric(type_) else element_of(actual.dtype)


def _demand(agree: Array, actual: Array, expected: Array, element: Type, how: str = "") -> None:
    if (index := first_false(agree)) is not None:
        found, wanted = spell_element(actual, index, element), spell_element(expected, index, element)
        raise Failed(f"{spell_place(index)} is {found}, but {wanted} is expected{how}")


def expect_equal(lhs: Array, rhs: Array, op: Operation) -> None:
    element = _element(lhs, rhs, op)
    _demand(are_equal(lhs, rhs), lhs, rhs, element)


def expect_near(
    lhs: Array, rhs: Array, op: Operation, tolerance: float, atol: float | None = None, rtol: float | None = None
) -> None:
    element, absolute = _element(lhs, rhs, op), tolerance if atol is None else atol
    _demand(are_near(lhs, rhs, absolute, rtol or 0.0), lhs, rhs, element, f", within {absolute:g}")


def expect_close(
    actual: Array, expected: Array, op: Operation, max_ulp_difference: int, min_ulp_difference: int
) -> None:
    element = _element(actual, expected, op)
    scalar = scalar_type(element)
    if not isinstance(scalar, FloatType) or actual.dtype != expected.dtype or actual.dtype.hasobject:
        raise Unsupported("it compares floats of one type")
    pairs = [(actual, expected)] if scalar is element else [(actual.real, expected.real), (actual.imag, expected.imag)]
    steps = np.max([steps_between(a, b, scalar) for a, b in pairs], axis=0)
    _demand(steps <= max_ulp_difference, actual, expected, element, f", within {max_ulp_difference} ULP")
    if steps.size and steps.max() < min_ulp_difference:
        raise Failed(f"no element is {min_ulp_difference} ULP or more away")


def _equals_constant(lhs: Array, value: ElementsAttr, op: Operation) -> None:
    expect_equal(lhs, to_array(value), op)


def _is_near_constant(lhs: Array, value: ElementsAttr, op: Operation, tolerance: float, atol: Any, rtol: Any) -> None:
    expect_near(lhs, to_array(value), op, tolerance, atol, rtol)


for _definition, _meaning in (
    (check.EXPECT_EQ, expect_equal),
    (check.EXPECT_EQ_CONST, _equals_constant),
    (check.EXPECT_ALMOST_EQ, expect_near),
    (check.EXPECT_ALMOST_EQ_CONST, _is_near_constant),
):
    check.IREE_FORMS[_definition].evaluate(_definition.evaluate(_meaning))
check.EXPECT_CLOSE.evaluate(expect_close)


@check.EXPECT_TRUE.evaluate
@check.EXPECT_ALL_TRUE.evaluate
def expect_true(operand: Any) -> None:
    if (index := first_false(np.asarray(operand) != 0)) is not None:
        raise Failed(f"{spell_place(index)} is zero")


@check.EXPECT_FALSE.evaluate
def expect_false(operand: int) -> None:
    if operand:
        raise Failed(f"the value is {int(operand)}")
