"""An op's signature: its kind, types, attributes and numbers of parts."""

from __future__ import annotations

from pyopt.ir.operations import Operation
from pyopt.ir.values import type_of


def signature_key(op: Operation) -> tuple[object, ...]:
    """Equal for ops that verify and print alike. It is asked of every op, so the commonest shapes come first."""
    operands, results = op.operands, op.results
    if op.carried is not None:
        return op.carried, op.properties, op.attributes, len(operands)
    if len(results) == 1 and not (op.regions or op.successors):
        if len(operands) == 2:
            return op.definition, op.properties, op.attributes, results[0].type, operands[0].type, operands[1].type
        if not operands:
            return op.definition, op.properties, op.attributes, results[0].type
    regions = tuple([not region.blocks for region in op.regions]) if op.regions else ()
    head = op.definition, op.properties, op.attributes, regions, len(op.successors), len(operands)
    return head + tuple(map(type_of, operands + results))
