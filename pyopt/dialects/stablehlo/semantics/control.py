"""Branches, loops, tuples, tokens and composites."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pyopt.definitions.ops import OpDef
from pyopt.dialects import stablehlo as hlo
from pyopt.running.errors import Unsupported
from pyopt.running.interpreter import Body
from pyopt.running.meanings import loops
from pyopt.running.state import call, current, resolve
from pyopt.running.values import TOKEN

hlo.IF.evaluate(lambda pred, true_branch, false_branch: true_branch() if pred else false_branch())
hlo.CASE.evaluate(lambda index, branches: branches[int(index) if 0 <= index < len(branches) else -1]())
hlo.TUPLE.evaluate(lambda *operands: operands)
hlo.GET_TUPLE_ELEMENT.evaluate(lambda operand, index: [operand[index]])
hlo.CREATE_TOKEN.evaluate(lambda: TOKEN)
hlo.AFTER_ALL.evaluate(lambda: TOKEN)
hlo.COMPOSITE.evaluate(lambda *operands, decomposition, op: call(resolve(op, decomposition), operands))


@hlo.WHILE.evaluate
@loops
def while_(*operands: Any, cond: Body, body: Body) -> list[Any]:
    values = list(operands)
    while cond(*values)[0]:
        values = body(*values)
    return values


@hlo.OPTIMIZATION_BARRIER.evaluate
def optimization_barrier(*operands: Any) -> list[Any]:
    current().forbid_folding("it is a barrier")
    return list(operands)


def _refuse(definitions: Sequence[OpDef], reason: str) -> None:
    def refuse() -> None:
        raise Unsupported(reason)

    for definition in definitions:
        definition.evaluate(refuse)


_refuse([hlo.INFEED, hlo.OUTFEED, hlo.SEND, hlo.RECV], "pyopt has no queues or channels")
_refuse([hlo.UNIFORM_QUANTIZE, hlo.UNIFORM_DEQUANTIZE], "pyopt does not compute with quantized types")
_COLLECTIVES = [hlo.ALL_GATHER, hlo.ALL_REDUCE, hlo.ALL_TO_ALL, hlo.REDUCE_SCATTER, hlo.CROSS_REPLICA_SUM]
_COLLECTIVES += [
    hlo.COLLECTIVE_BROADCAST,
    hlo.COLLECTIVE_PERMUTE,
    hlo.COLLECTIVE_REDUCE,
    hlo.ASYNC_START,
    hlo.ASYNC_DONE,
]
_refuse([*_COLLECTIVES, hlo.REPLICA_ID, hlo.PARTITION_ID], "pyopt runs no program for several devices")
