"""An op's signature: its kind, types, attributes and numbers of parts."""

from __future__ import annotations

from pyopt.ir.operations import Operation
from pyopt.ir.types import Type


class Signature:
    """That of ops without regions or successors. The reader gives one to all the ops that it makes from a template."""

    def __init__(self, op: Operation, operand_types: tuple[Type, ...], result_types: tuple[Type, ...]) -> None:
        self.definition = op.definition
        self.properties = op.properties
        self.attributes = op.attributes
        self.operand_types = operand_types
        self.result_types = result_types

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


def has_signature(op: Operation) -> bool:
    """Whether it still has the one that it was made with."""
    signature = op.signature
    return isinstance(signature, Signature) and signature.fits(op)


def quick_key(op: Operation) -> object:
    """As `signature_key`, but two ops that are alike may have different keys. It is much quicker to look up."""
    return op.signature if has_signature(op) else signature_key(op)


def signature_key(op: Operation, properties: object = None) -> tuple[object, ...]:
    """Equal for ops that verify and print alike. `properties` may stand for the op's own.

    It is asked of many ops, so the commonest shapes come first.
    """
    operands, results = op.operands, op.results
    if properties is None:
        properties = op.properties
    if op.carried is not None:
        return op.carried, properties, op.attributes, len(operands)
    if op.regions or op.successors:
        if len(op.regions) == 1 and not (operands or results or op.successors):
            return op.definition, properties, op.attributes, bool(op.regions[0].blocks)
        key: list[object] = [op.definition, properties, op.attributes, len(operands), len(op.successors)]
        for region in op.regions:
            key.append(None if region.blocks else ())
    elif len(results) == 1 and len(operands) <= 2:
        if len(operands) == 2:
            return op.definition, properties, op.attributes, results[0].type, operands[0].type, operands[1].type
        if operands:
            return op.definition, properties, op.attributes, results[0].type, operands[0].type
        return op.definition, properties, op.attributes, results[0].type
    else:
        key = [op.definition, properties, op.attributes, len(operands), None]
    for operand in operands:
        key.append(operand.type)
    for result in results:
        key.append(result.type)
    return tuple(key)
