"""Loops that never run or do nothing, and conditions that are known."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.affine import FOR, IF, YIELD
from pyopt.dialects.affine.loops import holds, trip_count
from pyopt.dialects.shared.folds import drop_empty_else
from pyopt.ir.affine import AffineSetAttr, Constant
from pyopt.ir.operations import Operation
from pyopt.ir.values import BlockArgument, Value
from pyopt.rewriting.relays import drop_carried_values
from pyopt.rewriting.rewriter import Rewriter


@FOR.rewrite
def skip_loop(op: Operation, rewriter: Rewriter) -> Sequence[Value] | None:
    """A loop without iterations gives its initial values. One that only yields gives what is known to come last."""
    trips, inits, body = trip_count(op), op["inits"], op.body
    if trips == 0 and op.results:
        return list(inits)
    last = body.terminator
    if body.first is not last or last.definition is not YIELD:
        return None
    results = []
    for value, argument, init in zip(last.operands, body.arguments[1:], inits, strict=True):
        if value is argument:
            results.append(init)
        elif trips and value.parent_block is not body:
            results.append(value)
        elif trips == 1 and isinstance(value, BlockArgument) and value.index:
            results.append(inits[value.index - 1])
        else:
            return None
    return results


FOR.rewrite(drop_carried_values)


def _verdict(condition: AffineSetAttr) -> bool | None:
    settled = [(expr, is_zero) for expr, is_zero in condition.constraints if isinstance(expr, Constant)]
    if not holds(AffineSetAttr(0, 0, tuple(settled)), [expr.value for expr, _ in settled]):
        return False
    return True if len(settled) == len(condition.constraints) else None


@IF.rewrite
def take_known_branch(op: Operation, rewriter: Rewriter) -> Sequence[Value] | None:
    verdict = _verdict(op["condition"])
    if verdict is None:
        return None
    region = op.regions[0 if verdict else 1]
    if not region.blocks:
        return ()
    return rewriter.inline_body(region.entry) if region.entry.terminator.definition is YIELD else None


IF.rewrite(drop_empty_else)
