"""An op's signature: its kind, types, attributes and numbers of parts."""

from __future__ import annotations

from pyopt.ir.operations import Operation


def signature_key(op: Operation) -> tuple[object, ...]:
    """Equal for ops that verify and print alike. It is asked of every op, so the commonest shapes come first."""
    operands, results = op.operands, op.results
    if op.carried is not None:
        return op.carried, op.properties, op.attributes, len(operands)
    if op.regions or op.successors:
        key: list[object] = [op.definition, op.properties, op.attributes, len(operands), len(op.successors)]
        for region in op.regions:
            key.append(None if region.blocks else ())
    elif len(results) == 1 and len(operands) <= 2:
        if len(operands) == 2:
            return op.definition, op.properties, op.attributes, results[0].type, operands[0].type, operands[1].type
        if operands:
            return op.definition, op.properties, op.attributes, results[0].type, operands[0].type
        return op.definition, op.properties, op.attributes, results[0].type
    else:
        key = [op.definition, op.properties, op.attributes, len(operands)]
    for operand in operands:
        key.append(operand.type)
    for result in results:
        key.append(result.type)
    return tuple(key)
