"""Casts, and the ops that work as well on a memref from before its cast."""

from __future__ import annotations

from typing import Any

from pyopt.dialects import memref
from pyopt.dialects.memref import CAST, COPY, MEMORY_SPACE_CAST, STORE
from pyopt.dialects.memref.layouts import strided
from pyopt.dialects.memref.views import is_as_static, is_castable
from pyopt.dialects.shared.folds import fold_identity
from pyopt.dialects.shared.shaped.retyping import rebuild, skip_same
from pyopt.dialects.shared.sizes import shapes_agree
from pyopt.ir.operations import Operation
from pyopt.ir.values import Value
from pyopt.rewriting.rewriter import Rewriter


def uncast(value: Any) -> Value | None:
    """The operand of the `memref.cast` that gives `value`, if both are strided and the cast only forgets."""
    cast = value.produced_by(CAST)
    forgets = cast and strided(value.type) and is_as_static(cast["source"].type, value.type)
    return cast["source"] if forgets else None


def _ranked_original(value: Value) -> Value:
    cast = value.produced_by(CAST)
    return cast["source"] if cast and cast["source"].type.shape is not None else value


CAST.fold(fold_identity)
MEMORY_SPACE_CAST.fold(fold_identity)


@CAST.rewrite
def merge_casts(op: Operation, rewriter: Rewriter) -> list[Value] | None:
    source: Any = _ranked_original(op["source"])
    is_shorter = source is not op["source"] and is_castable(source.type, op["dest"].type)
    return rebuild(rewriter, op, source=source) if is_shorter else None


MEMORY_SPACE_CAST.rewrite(skip_same)


def access_original(op: Operation, rewriter: Rewriter) -> bool | None:
    """A cast changes no address. A memref that is itself stored must keep its type."""
    operands: list[Any] = [*map(_ranked_original, op.operands)]
    if op.definition is STORE:
        operands[0] = op.operands[0]
    if tuple(operands) == op.operands or (op.definition is memref.DIM and operands[0].type.shape == ()):
        return None
    if op.definition is COPY and not shapes_agree(operands[0].type.shape, operands[1].type.shape):
        return None
    rewriter.set_operands(op, operands)
    return True


for _definition in (
    memref.ATOMIC_RMW,
    memref.COPY,
    memref.DEALLOC,
    memref.DIM,
    memref.DMA_START,
    memref.DMA_WAIT,
    memref.LOAD,
    memref.PREFETCH,
    memref.STORE,
):
    _definition.rewrite(access_original)
