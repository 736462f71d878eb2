"""What the rules share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from pyopt.definitions.ops import OpDef
from pyopt.dialects.shared.folds import in_place_of
from pyopt.dialects.tosa import tosa
from pyopt.dialects.tosa.kinds import ShapeType
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.operations import Operation
from pyopt.ir.values import Value
from pyopt.rewriting.builder import Builder


def type_of(value: Value) -> Any:
    """Its type, which the verifier has found to be a tensor's."""
    return value.type


def idle_if(*definitions: OpDef) -> Callable[[Callable[[Operation], object]], None]:
    """Have each op fold to its first operand if the test holds, and that has the result's type."""

    def attach(test: Callable[[Operation], object]) -> None:
        for definition in definitions:
            definition.fold(lambda op: in_place_of(op, op.operands[0]) if test(op) else None)

    return attach


def shape_constant(builder: Builder, numbers: Sequence[int]) -> Value:
    type_ = ShapeType(len(numbers))
    return builder.constant(DenseElementsAttr.of(type_.stands_for(), numbers), type_, tosa)
