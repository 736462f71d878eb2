"""Attaches meanings. Each takes the operands in order, and other parts by keyword.

An op's shape rule first sees the actual operands, so a meaning need not check what that does.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from pyopt.definitions.binding import bind
from pyopt.definitions.integers import MAX_SEEN
from pyopt.definitions.ops import OpDef
from pyopt.dialects.shared.attaching import Rule
from pyopt.dialects.tf.adapters import Function, asking_for, keywords_of
from pyopt.dialects.tf.records import records
from pyopt.ir.operations import Operation
from pyopt.ir.types import TensorType, Type, element_type
from pyopt.running.arrays import Array, dtype_of, widened
from pyopt.running.errors import Undefined
from pyopt.running.meanings import Elementwise, Meaning, Portable
from pyopt.running.state import reserve
from pyopt.running.values import holds_objects

ON_OBJECTS: dict[OpDef, Function] = {}
"""What the ops that take handles, lists or optionals too make of those."""


class _Checked(Meaning):
    def prepare(self, op: Operation, regions: Sequence[Any] = (), in_lanes: bool = False) -> Function:
        if op.definition in ON_OBJECTS and holds_objects(op.result.type):
            return ON_OBJECTS[op.definition]
        for type_ in op.operand_types:
            dtype_of(element_type(type_))
        compute, found_valid = super().prepare(op), set()
        seen = [value for name in op.definition.seen_operands for value in op.operand_group(name)]
        places = [place for place, value in enumerate(op.operands) if value in seen]

        def checked(*operands: Array) -> Any:
            known = {op.operands[place]: _few_integers(operands[place]) for place in places}
            if (key := (*[array.shape for array in operands], *known.values())) not in found_valid:
                for type_ in _result_types(op, operands, known):
                    reserve([size or 0 for size in type_.shape or ()])
                found_valid.add(key)
            return compute(*operands)

        return checked


def _few_integers(array: Array) -> tuple[int, ...] | None:
    return tuple(ints(array)) if array.dtype.kind in "iu" and array.size <= MAX_SEEN else None


def _result_types(op: Operation, operands: Sequence[Array], known: dict[Any, Any]) -> Any:
    rule = op.definition.inference
    assert rule is not None
    types = [TensorType(x.shape, element_type(type_)) for x, type_ in zip(operands, op.operand_types, strict=True)]
    return bind(rule, op, integers=known.get)(types)


class _Broadcasting(Elementwise):
    def prepare(self, op: Operation, regions: Sequence[Any] = (), in_lanes: bool = False) -> Function:
        if op.definition in ON_OBJECTS and holds_objects(op.result.type):
            return ON_OBJECTS[op.definition]
        compute = super().prepare(op, regions, in_lanes)

        def on_one_shape(*operands: Array) -> Any:
            shapes = {array.shape for array in operands}
            if in_lanes or len(shapes) == 1:
                return compute(*operands)
            shape = reserve(_result_types(op, operands, {})[0].shape)
            return compute(*[np.broadcast_to(array, shape) for array in operands])

        return on_one_shape


def _attach(mnemonics: str, attached: Meaning) -> None:
    for definition in records(mnemonics):
        definition.evaluate(attached)


def _in_order(function: Function, widens: bool = False) -> Function:
    def compute(*operands: Array, **parts: Any) -> Any:
        return function(*(map(widened, operands) if widens else operands), **parts)

    return asking_for(compute, keywords_of(function))


def computes(mnemonics: str, portable: Portable = Portable.NEVER) -> Callable[[Rule], Rule]:
    """Narrow numbers come in their `working_dtype`."""

    def attach(function: Rule) -> Rule:
        attached = _Checked(_in_order(function, widens=True))
        attached.portable = portable
        _attach(mnemonics, attached)
        return function

    return attach


def moves(mnemonics: str, *, views: bool = False) -> Callable[[Rule], Rule]:
    """It computes no new floats. With `views`, it copies no splat."""

    def attach(function: Rule) -> Rule:
        attached = _Checked(_in_order(function))
        attached.portable, attached.makes_views = Portable.ALWAYS, views
        _attach(mnemonics, attached)
        return function

    return attach


def on_elements(table: dict[str, Function], portable: Portable) -> None:
    """As `elementwise`, for operands that broadcast together."""
    for mnemonics, function in table.items():
        _attach(mnemonics, _Broadcasting(_in_order(function), True, None, portable))


def ints(array: Array) -> list[int]:
    return list(map(int, array.ravel().tolist()))


def result_element(op: Operation) -> Type:
    return element_type(op.results[0].type)


def check_indices(indices: Array, size: int) -> None:
    if (outside := indices[(indices < 0) | (indices >= size)]).size:
        raise Undefined(f"the index {outside[0]} is outside a dimension of size {size}")
