"""What may be assumed about an op's side effects."""

from __future__ import annotations

from pyopt.ir.definitions import Trait
from pyopt.ir.operations import Operation


def is_pure(op: Operation) -> bool:
    """Whether `op` is known to have no side effects, counting the ops inside it where they matter."""
    definition = op.definition
    if definition.is_pure:
        return True
    if not definition.has(Trait.RECURSIVELY_PURE):
        return False
    return all(is_pure(inner) for region in op.regions for inner in region.ops())


def is_trivially_dead(op: Operation) -> bool:
    for result in op.results:
        if result.uses:
            return False
    return not op.definition.is_terminator and is_pure(op)
