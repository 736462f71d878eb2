"""What `builtin` ops compute."""

from __future__ import annotations

from typing import Any

from pyopt.dialects.builtin import CAST, MODULE
from pyopt.ir.operations import Operation
from pyopt.ir.types import Type, element_type
from pyopt.running.errors import Unsupported
from pyopt.running.scalars import is_integer

MODULE.evaluate(lambda: None)  # Inside a function, it only holds symbols.


def _has_same_bits(source: Any, target: Any) -> bool:
    return source is target or (is_integer(source) and is_integer(target) and source.width == target.width)


def _is_alike(source: Type, target: Type) -> bool:
    is_same_kind = type(source) is type(target) or (is_integer(source) and is_integer(target))
    return is_same_kind and _has_same_bits(element_type(source), element_type(target))


@CAST.evaluate
def cast(*operands: Any, op: Operation) -> list[Any]:
    """Only between types that differ in signedness, in `index` for `i64`, or in what they say of a shape."""
    if len(operands) != len(op.results) or not all(map(_is_alike, op.operand_types, op.result_types)):
        raise Unsupported("nothing says how its types correspond")
    return list(operands)
