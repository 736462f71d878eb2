"""What `ub` ops mean to a run."""

from __future__ import annotations

from typing import Any

from pyopt.dialects.ub import POISON, UNREACHABLE
from pyopt.ir.types import TensorType, Type, VectorType
from pyopt.running.errors import Poison, Undefined
from pyopt.running.scalars import arrays


@POISON.evaluate
def poison(result: Type) -> Any:
    """A tensor or vector may have its elements replaced one by one, so it only counts as unspecified."""
    if isinstance(result, TensorType | VectorType) and result.element_count is not None:
        return arrays().unspecified(result.shape, result.element)
    raise Poison("that is its purpose")


@UNREACHABLE.evaluate
def unreachable() -> None:
    raise Undefined("it is reached")
