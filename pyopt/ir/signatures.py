"""An op's signature: its kind, types, attributes and numbers of parts."""

from __future__ import annotations

from pyopt.ir.operations import Operation
from pyopt.ir.types import Type


class Signature:
    """That of ops without regions or successors. The reader gives one to all the ops that it makes from a template."""

    def __init__(self, op: Operation) -> None:
        self.definition = op.definition
        self.properties = op.properties
        self.attributes = op.attributes
        self.operand_types: tuple[Type, ...] = op.operand_types
        self.result_types: tuple[Type, ...] = op.result_types

    def fits(self, op: Operation) -> bool:
        if op.definition is not self.definition or op.properties is not self.properties:
            return False
        if op.attributes is not self.attributes or op.carried is not None or op.regions or op.successors:
            return False
        operands, results = op.operands, op.results
        if len(operands) != len(self.operand_types) or len(results) != len(self.result_types):
            return False
        for index in range(len(operands)):
            if operands[index].type is not self.operand_types[index]:
                return False
        return not results or (len(results) == 1 and results[0].type is self.result_types[0])


def quick_key(op: Operation) -> object:
    """As `signature_key`, but two ops that are alike may have different keys. It is much quicker to look up."""
    signature = op.signature
    return signature if isinstance(signature, Signature) and signature.fits(op) else signature_key(op)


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
