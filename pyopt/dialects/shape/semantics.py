"""Runs the ops of `shape`. A shape is held as a tensor of indices, whatever its type."""

from __future__ import annotations

from typing import Any

import numpy as np

from pyopt.definitions.parts import as_list
from pyopt.dialects import shape
from pyopt.dialects.shape.meanings import MEANINGS, OF_TENSORS
from pyopt.ir.operations import Operation
from pyopt.running.errors import undefined_if


def _compute(*operands: Any, op: Operation) -> list[Any]:
    if op.definition in OF_TENSORS:
        operands = (tuple(operands[0].shape), *operands[1:])
    outcome = MEANINGS[op.definition](*[tuple(x.tolist()) if isinstance(x, np.ndarray) else x for x in operands])
    values = as_list(outcome) if len(op.results) > 1 else [outcome]
    return [np.array(value, np.int64) if isinstance(value, tuple) else value for value in values]


for _definition in MEANINGS:
    _definition.evaluate(_compute)


@shape.VALUE_AS_SHAPE.evaluate
def as_shape(arg: Any) -> Any:
    return arg.astype(np.int64).reshape(-1)


@shape.ASSUMING.evaluate
def run_assuming(witness: bool, doRegion: Any) -> Any:
    undefined_if(not witness, "its witness fails")
    return doRegion()
