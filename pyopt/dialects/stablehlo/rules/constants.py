"""Ops on constants. One that only relabels bytes is done here, and any other by its op's `evaluate`."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects import stablehlo as hlo
from pyopt.dialects.stablehlo.rules.common import constant, dense, is_plain, only_moves, tensor_type
from pyopt.dialects.stablehlo.rules.layout import is_idle_reverse
from pyopt.dialects.stablehlo.rules.plain_floats import fold_plain_floats
from pyopt.dialects.stablehlo.rules.slices import is_absorbed
from pyopt.dialects.stablehlo.rules.tables import FOLDS, SIMPLIFICATIONS, Settings
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.operations import Operation
from pyopt.ir.values import Value
from pyopt.rewriting.rewriter import Rewriter
from pyopt.running.folding import fold_by_meaning

_BROADCASTS = (hlo.BROADCAST, hlo.BROADCAST_IN_DIM, hlo.DYNAMIC_BROADCAST_IN_DIM)
_RESHAPES = (hlo.RESHAPE, hlo.DYNAMIC_RESHAPE)
_SELECTIONS = (hlo.TRANSPOSE, hlo.SLICE, hlo.DYNAMIC_SLICE, hlo.REAL_DYNAMIC_SLICE, hlo.GATHER, hlo.DYNAMIC_GATHER)

NEVER_COMPUTED = frozenset(
    [
        *_BROADCASTS,  # These are smaller than their results.
        hlo.DYNAMIC_IOTA,
        hlo.WHILE,
        hlo.CASE,
        hlo.IF,
        hlo.OPTIMIZATION_BARRIER,  # It is there to prevent this.
        hlo.RNG_BIT_GENERATOR,  # The bits differ from one target to another.
        hlo.CUSTOM_CALL,
        hlo.COMPOSITE,
    ]
)
_SMALL = 256
"""A constant may have this many elements even if those that it is made from have fewer."""


@FOLDS.on(*_BROADCASTS, *_RESHAPES, *_SELECTIONS)
def relabel_constant(op: Operation, rewriter: Rewriter, settings: Settings) -> Value | None:
    """Whatever is taken from a splat is that splat, and a reshaped constant has the same bytes."""
    x, type_ = op.operands[0], tensor_type(op.results[0])
    if (found := dense(x)) is None or not is_plain(type_) or not only_moves(op):
        return None
    if found.is_splat or not type_.element_count:
        return constant(rewriter, DenseElementsAttr(type_, found.data if type_.element_count else b""))
    is_reshape = op.definition in _RESHAPES and found.type.element_count == type_.element_count
    if is_reshape and (x.has_one_use or type_.element_count <= settings.limit):
        return constant(rewriter, DenseElementsAttr.over(type_, found.buffer))
    return None


def _is_wanted(op: Operation, settings: Settings) -> bool:
    if op.definition is hlo.CONCATENATE:
        return not (settings.flattens and is_absorbed(op))
    return op.definition is not hlo.REVERSE or not is_idle_reverse(op)


@SIMPLIFICATIONS.on(hlo.SELECT)
def compute_constants(op: Operation, rewriter: Rewriter, settings: Settings) -> Sequence[Value] | None:
    stored = 0
    for operand in op.operands:
        if (found := dense(operand)) is None:
            return None
        stored += 1 if found.is_splat else found.type.element_count or 0
    if not op.operands or not all(map(is_plain, op.result_types)) or not _is_wanted(op, settings):
        return None
    if (found := fold_plain_floats(op)) is not None:
        return [constant(rewriter, found)]
    limit = settings.limit if op.definition is hlo.CONCATENATE else min(settings.limit, max(stored, _SMALL))
    values = fold_by_meaning(op, limit, settings.optimize_float)
    return None if values is None else [constant(rewriter, value) for value in values]
