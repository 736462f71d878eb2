"""The folds of `math`: each op, on constants, by its meaning."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.math import math
from pyopt.ir.attributes import Attribute, FloatAttr
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.operations import Operation
from pyopt.ir.types import FloatType, element_type
from pyopt.running.folding import fold_by_meaning

_ONLY_SIGNS = ("math.absf", "math.copysign")


def _has_nan(constant: Attribute, element: FloatType) -> bool:
    if isinstance(constant, DenseElementsAttr):
        return any(map(element.format.is_nan, set(constant.numbers())))
    return isinstance(constant, FloatAttr) and element.format.is_nan(constant.bits)


def fold_constants(op: Operation) -> Sequence[Attribute] | None:
    """Not to a NaN, whose bits are the target's choice, nor in a format that has no value for a failure."""
    found, element = fold_by_meaning(op), element_type(op.results[0].type)
    if found is None or not isinstance(element, FloatType) or op.name in _ONLY_SIGNS:
        return found
    return None if element.format.nan() is None or any(_has_nan(constant, element) for constant in found) else found


for _definition in math.ops.values():
    _definition.fold(fold_constants)
