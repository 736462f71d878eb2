"""The part of folding that needs NumPy: it runs one op in an interpreter with tight limits."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Any

from pyopt.analysis.captures import captured_by
from pyopt.analysis.effects import is_pure
from pyopt.ir.attributes import Attribute
from pyopt.ir.operations import Operation
from pyopt.ir.signatures import signature_key
from pyopt.ir.types import TensorType, VectorType, plain_type
from pyopt.ir.values import Value
from pyopt.running.arrays import is_splat
from pyopt.running.errors import PoisonUsed, RunError
from pyopt.running.interpreter import Body, Machine, checking_shapes
from pyopt.running.meanings import Elementwise, as_meaning
from pyopt.running.state import Limits
from pyopt.running.steps import FAULTS, check_sizes, runner
from pyopt.running.values import from_attribute, to_attribute

_STEPS = 100_000
_ANY_SIZE = 2**62
_LEAST_ROOM = 2**16
"""Elements that operands and intermediate arrays may have, however low the limit on results is."""
_FEW = 64

_recent: dict[Hashable, list[Attribute] | None] = {}
"""Each layer of a model folds the same scalars and splats."""


def evaluate_tensors(op: Operation, constants: Sequence[Attribute], limit: int) -> list[Attribute] | None:
    if not is_pure(op):
        return None
    if op.regions or not all(map(_is_small, constants)):
        return _evaluate(op, constants, limit)
    key = signature_key(op), op.definition.meaning, limit, *constants
    if key in _recent:
        return _recent[key]
    found = _evaluate(op, constants, limit)
    if all(map(_is_small, found or ())):
        if len(_recent) > 256:
            _recent.clear()
        _recent[key] = found
    return found


def _is_small(constant: Attribute) -> bool:
    return _count(constant) <= _FEW or getattr(constant, "is_splat", False)


def _evaluate(op: Operation, constants: Sequence[Attribute], limit: int) -> list[Attribute] | None:
    known: dict[Value, Attribute | None] = {value: value.constant for value in captured_by(op.regions)}
    known.update(zip(op.operands, constants, strict=True))
    if None in known.values():
        return None
    function: Any = op.definition.meaning
    meaning = as_meaning(function)
    all_splats = all(_count(constant) <= 1 or getattr(constant, "is_splat", False) for constant in constants)
    is_free = meaning.makes_views or (isinstance(meaning, Elementwise) and all_splats)
    room = max(limit, _LEAST_ROOM)
    if not is_free and max(map(_count, known.values()), default=0) > room:
        return None
    machine = Machine(Limits(_ANY_SIZE, _ANY_SIZE) if is_free else Limits(_STEPS, room), choices=None)
    try:
        with machine.active():
            check_sizes(op)
            machine.frame = {value: from_attribute(c, value.type) for value, c in known.items() if c is not None}
            compute = checking_shapes(op, meaning.prepare(op, list(map(Body, op.regions))))
            runner(op, compute, in_lanes=False, gives_values=False)(machine.frame)
            return _constants(op, [machine.frame[result] for result in op.results], limit)
    except (*FAULTS, RunError, PoisonUsed):
        return None


def _count(constant: Attribute | None) -> int:
    return getattr(getattr(constant, "type", None), "element_count", 0) or 0


def _constants(op: Operation, values: Sequence[Any], limit: int) -> list[Attribute] | None:
    found = []
    for value, result in zip(values, op.results, strict=True):
        is_large = isinstance(plain_type(result.type), TensorType | VectorType) and value.size > limit
        if (is_large and not is_splat(value)) or (constant := to_attribute(value, result.type)) is None:
            return None
        found.append(constant)
    return found
