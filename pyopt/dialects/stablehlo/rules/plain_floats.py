"""The folds that JAX leaves in each mean and variance. They need no NumPy, whose import is a sixth of such a run.

Python's floats are IEEE 754's, and to round what they give once more to `f32` changes no sum, product or quotient.
A test holds these to the ops' meanings, which decide all other cases.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import Any, Final

from pyopt.definitions.ops import OpDef
from pyopt.dialects import stablehlo as hlo
from pyopt.dialects.stablehlo.rules.common import dense, tensor_type
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.operations import Operation
from pyopt.ir.types import F32, F64, I32
from pyopt.ir.values import Value

_OPERATORS: Final[dict[OpDef, Callable[..., Any]]] = {
    hlo.ADD: operator.add,
    hlo.SUBTRACT: operator.sub,
    hlo.MULTIPLY: operator.mul,
    hlo.DIVIDE: lambda lhs, rhs: lhs / rhs if rhs else math.nan,
    hlo.CONVERT: float,
}


def fold_plain_floats(op: Operation) -> DenseElementsAttr | None:
    """For an op on splats whose result `is_plain`. It computes only with finite numbers."""
    if op.definition not in _OPERATORS and op.definition is not hlo.COMPARE:
        return None
    if not (type_ := tensor_type(op.results[0])).element_count:
        return None
    if op.definition is hlo.CONVERT and op.operands[0].type is type_:
        return dense(op.operands[0])
    numbers = [_number(operand) for operand in op.operands]
    if not all(map(math.isfinite, numbers)):
        return None
    if op.definition is hlo.COMPARE and op["compare_type"] in ("FLOAT", "SIGNED"):
        return DenseElementsAttr.of(type_, [getattr(operator, op["comparison_direction"].lower())(*numbers)])
    if type_.element not in (F32, F64):
        return None
    bits = type_.element.format.from_float(_OPERATORS[op.definition](*numbers))
    return DenseElementsAttr.of(type_, [bits]) if type_.element.format.is_finite(bits) else None


def _number(value: Value) -> float:
    """NaN unless it is a splat that a float holds exactly."""
    constant, element = dense(value), tensor_type(value).element
    if constant is None or not constant.is_splat or element not in (F32, F64, I32):
        return math.nan
    stored = constant.numbers()[0]
    return float(stored if element is I32 else element.format.to_float(stored))
