"""What may be assumed about the effects of an op. Dead-code removal, CSE and hoisting ask nothing else."""

from __future__ import annotations

from pyopt.definitions.effects import Effect
from pyopt.definitions.parts import as_list
from pyopt.ir.operations import Operation
from pyopt.ir.traits import Trait
from pyopt.ir.values import Value


def own_effects(op: Operation) -> list[Effect] | None:
    """Each on a value or on anything, leaving aside the ops inside. None if `op` may do anything."""
    definition = op.definition
    if definition.find_effects is None:
        stated = definition.effects
    else:
        found = definition.find_effects(op) if op.carried is None else None
        stated = None if found is None else tuple(found)
    if stated is None:
        return None
    effects: list[Effect] = []
    for action, on in stated:
        places = [on] if not isinstance(on, str) else as_list(op[on]) if op.carried is None else [None]
        effects += [Effect(action, place) for place in places]
    return effects


def effects_of(op: Operation) -> list[Effect] | None:
    """As `own_effects`, with those of the ops inside where they count."""
    effects: list[Effect] = []
    pending = [op]
    while pending:
        inner = pending.pop()
        if inner.definition.is_pure:
            continue
        if (own := own_effects(inner)) is None:
            return None
        effects += own
        if inner.definition.is_recursive:
            pending += [nested for region in inner.regions for nested in region.ops()]
    return effects


def is_pure(op: Operation) -> bool:
    """Whether `op` is known to have no effects."""
    return op.definition.is_pure or effects_of(op) == []


def only_reads(op: Operation) -> bool:
    effects = effects_of(op)
    return effects is not None and all(effect.action == "read" for effect in effects)


def may_write(op: Operation) -> bool:
    """Whether a read may give something else after `op` than before it."""
    effects = effects_of(op)
    return effects is None or any(effect.action in ("write", "free") for effect in effects)


def is_removable(op: Operation) -> bool:
    """Whether nothing but its results shows that `op` ran: it at most reads, and allocates what it gives."""
    if op.definition.is_pure:
        return True
    effects = effects_of(op)
    return effects is not None and all(
        action == "read" or (action == "allocate" and isinstance(on, Value) and on.defining_op is not None)
        for action, on in effects
    )


def is_speculatable(op: Operation) -> bool:
    """Whether running `op` where it would not have run can neither be undefined nor go on for ever."""
    definition = op.definition
    if definition.speculation_test is not None:
        if op.carried is not None or not definition.speculation_test(op):
            return False
    elif not definition.has(Trait.PURE):
        return False
    return not definition.is_recursive or all(is_speculatable(inner) for r in op.regions for inner in r.ops())


def is_trivially_dead(op: Operation) -> bool:
    for result in op.results:
        if result.uses:
            return False
    return not op.definition.is_terminator and is_removable(op)
