"""An op's signature: its kind, types, attributes and numbers of parts, and the check of those against its record."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import cache

from pyopt.ir.attributes import DenseArrayAttr
from pyopt.ir.constraints import Constraint, Variadic
from pyopt.ir.definitions import SEGMENT_SIZES, OpDef
from pyopt.ir.operations import Operation
from pyopt.ir.types import Type
from pyopt.ir.values import type_of


def signature_key(op: Operation) -> Hashable:
    """Equal for ops that verify and print alike. It is asked of every op, so the commonest shapes come first."""
    operands, results = op.operands, op.results
    if op.spine is not None:
        return op.spine, op.properties, op.attributes, len(operands)
    if len(results) == 1 and not (op.regions or op.successors):
        if len(operands) == 2:
            return op.definition, op.properties, op.attributes, results[0].type, operands[0].type, operands[1].type
        if not operands:
            return op.definition, op.properties, op.attributes, results[0].type
    head = op.definition, op.properties, op.attributes, len(op.regions), len(op.successors), len(operands)
    return head + tuple(map(type_of, operands + results))


def check_signature(op: Operation) -> None:
    """Check all that depends only on the op's types, properties, and numbers of parts."""
    definition = op.definition
    if problem := _count_problem(definition, len(op.regions), len(op.results), len(op.successors), len(op.operands)):
        raise op.error(problem)
    for name, spec in definition.properties.items():
        value = op.properties.get(name)
        if value is None:
            if not spec.optional:
                raise op.error(f"requires attribute '{name}'")
        elif not spec.accepts(value):
            raise op.error(f"attribute '{name}' failed to satisfy constraint: {spec.summary}")
    if definition.segmented:
        _check_segments(op)
    operands = definition.group_operands(op.operand_types, op.properties)
    typed = _check_types(op, "operand", definition.operands, operands)
    typed += _check_types(op, "result", definition.results, definition.group_results(op.result_types))
    known = definition.property_types(op.properties)
    for constraint, type_ in typed:
        constraint.record(type_, known)
    for constraint, type_ in typed:
        if constraint.infer(known) not in (None, type_):
            raise op.error(getattr(constraint, "mismatch", "has mismatched types"))
    for check in definition.signature_checks:
        check(op)


@cache
def _count_problem(definition: OpDef, *counts: int) -> str | None:
    """What is wrong with so many regions, results, successors and operands."""
    kinds = {
        "region": [name.endswith("*") for name in definition.regions],
        "result": [constraint.variadic for constraint in definition.results.values()],
        "successor": [name.endswith("*") for name in definition.successors],
        "operand": [constraint.variadic for constraint in definition.operands.values()],
    }
    for count, (noun, variadic) in zip(counts, kinds.items(), strict=True):
        least = variadic.count(False)
        if count == least or (count > least and any(variadic)):
            continue
        if any(variadic) or least > 1:
            return f"expected {least}{' or more' * any(variadic)} {noun}s, but found {count}"
        one = "a single operand" if noun == "operand" else f"one {noun}"
        return f"requires {one}" if least else f"requires zero {noun}s"
    return None


def _check_segments(op: Operation) -> None:
    sizes, constraints = op.properties[SEGMENT_SIZES], op.definition.operands.values()
    assert isinstance(sizes, DenseArrayAttr)
    if len(sizes.values) != len(constraints):
        raise op.error(
            f"'{SEGMENT_SIZES}' attribute for specifying operand segments must have "
            f"{len(constraints)} elements, but got {len(sizes.values)}"
        )
    if min(sizes.values) < 0:
        raise op.error(f"'{SEGMENT_SIZES}' attribute cannot have negative elements")
    if sum(sizes.values) != len(op.operands):
        raise op.error(
            f"operand count ({len(op.operands)}) does not match with the total size "
            f"({sum(sizes.values)}) specified in attribute '{SEGMENT_SIZES}'"
        )


def _check_types(
    op: Operation, noun: str, constraints: dict[str, Constraint], groups: dict[str, Sequence[Type]]
) -> list[tuple[Constraint, Type]]:
    """Check each type by itself, and return it with its constraint."""
    typed: list[tuple[Constraint, Type]] = []
    for name, constraint in constraints.items():
        size = len(groups[name])
        if (constraint.optional and size > 1) or (not constraint.variadic and size != 1):
            wanted = "0 or 1 element" if constraint.optional else "1 element"
            raise op.error(f"{noun} group starting at #{len(typed)} requires {wanted}, but found {size}")
        for type_ in groups[name]:
            if not constraint.accepts(type_):
                raise op.error(f"{noun} #{len(typed)} must be {constraint.summary}, but got '{type_}'")
            typed.append((constraint.each if isinstance(constraint, Variadic) else constraint, type_))
    return typed
