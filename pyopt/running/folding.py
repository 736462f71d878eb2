"""Folds an op whose operands are constants, by its `evaluate`. Scalars and splats need no NumPy if the op does not."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pyopt.definitions.ops import OpDef
from pyopt.ir.attributes import Attribute, FloatAttr, IntegerAttr
from pyopt.ir.elements import DenseElementsAttr, is_boolean
from pyopt.ir.operations import Operation
from pyopt.ir.types import I1, FloatType, ShapedType, Type, element_type
from pyopt.running.errors import PoisonUsed, Stop
from pyopt.running.exact_floats import ExactFloat
from pyopt.running.meanings import GIVEN, Elementwise, OnNumbers, as_meaning
from pyopt.running.scalars import is_integer

MAX_FOLDED_ELEMENTS = 2**20
"""A larger result that is no splat is left alone."""
_FEW = 64
"""So many elements take less time one by one than importing NumPy does."""


def fold_constants(*definitions: OpDef) -> None:
    """Have each of these ops fold when all its operands are constants."""
    for definition in definitions:
        definition.fold(fold_by_meaning)


def fold_by_meaning(op: Operation, limit: int = MAX_FOLDED_ELEMENTS) -> Sequence[Attribute] | None:
    """A fold rule: the constants for the results, if they have just the results' types."""
    constants = []
    for operand in op.operands:
        if (constant := operand.constant) is None:
            return None
        constants.append(constant)
    found = evaluate_constants(op, constants, limit)
    if found is None:
        return None
    for result in op.results:
        if getattr(found[result.index], "type", result.type) is not result.type:
            return None
    return found


def evaluate_constants(
    op: Operation, constants: Sequence[Attribute], limit: int = MAX_FOLDED_ELEMENTS
) -> list[Attribute] | None:
    """What `op` gives if its operands are `constants`. A tensor has its actual shape, even if its result's is dynamic.

    None if the op has an effect or no meaning, if it is undefined for them, or if a tensor that is no splat would
    have more than `limit` elements.
    """
    meaning = op.definition.meaning
    if meaning is None or meaning is GIVEN or op.carried is not None or not op.results:
        return None
    try:
        if type(meaning) is OnNumbers:
            if (found := _on_numbers(op, meaning, constants, limit)) is not None:
                return found
        elif not isinstance(meaning, Elementwise) and _is_on_integers(op):
            return _on_integers(op, constants)
    except (Stop, PoisonUsed):
        return None
    from pyopt.running.tensor_folding import evaluate_tensors  # It imports NumPy.

    return evaluate_tensors(op, constants, limit)


def _number(stored: int, type_: Type) -> Any:
    if type(type_) is FloatType:
        return ExactFloat(stored, type_.format)
    return stored != 0 if is_boolean(type_) else stored


def _scalar(number: Any, type_: Type) -> Attribute:
    return FloatAttr(number.bits, type_) if type(type_) is FloatType else IntegerAttr(number, type_)


def _constant(numbers: Sequence[Any], type_: Type) -> Attribute:
    if isinstance(type_, ShapedType):
        return DenseElementsAttr.of(type_, [n.bits if type(n) is ExactFloat else n for n in numbers])
    return _scalar(numbers[0], type_)


def _on_numbers(
    op: Operation, meaning: OnNumbers, constants: Sequence[Attribute], limit: int
) -> list[Attribute] | None:
    """Element by element. None if there are too many, or they are no plain numbers."""
    numbers: list[Any] = []
    for constant in constants:
        if type(constant) is IntegerAttr:
            numbers.append(constant.value if constant.type is not I1 else constant.value != 0)
        elif type(constant) is FloatAttr:
            numbers.append(ExactFloat(constant.bits, constant.type.format))
        elif type(constant) is DenseElementsAttr and _is_few(constant, limit):
            numbers.append([_number(stored, constant.type.element) for stored in constant.numbers()])
        else:
            return None
    compute, results = meaning.on_scalars(op), op.results
    if len(results) == 1 and type(numbers[-1]) is not list:
        return [_scalar(compute(*numbers), results[0].type)]
    columns = [item if type(item) is list else [item] for item in numbers]
    if any(getattr(result.type, "element_count", 1) is None for result in results):
        return None
    count = max(map(len, columns))
    rows = list(map(compute, *[column if len(column) == count else [column[0]] * count for column in columns]))
    outputs = zip(*rows, strict=True) if len(results) > 1 else [rows]
    return [_constant(output, result.type) for output, result in zip(outputs, results, strict=True)]


def _is_few(constant: DenseElementsAttr, limit: int) -> bool:
    element = element_type(constant.type)
    if not (is_integer(element) or type(element) is FloatType):
        return False
    return constant.is_splat or 0 < (constant.type.element_count or 0) <= min(_FEW, limit)


def _is_on_integers(op: Operation) -> bool:
    return op.definition.is_pure and not op.regions and all(map(is_integer, op.operand_types + op.result_types))


def _on_integers(op: Operation, constants: Sequence[Attribute]) -> list[Attribute] | None:
    meaning: Any = op.definition.meaning
    numbers = [_number(constant.value, constant.type) for constant in constants if isinstance(constant, IntegerAttr)]
    if len(numbers) != len(constants):
        return None
    outcome = as_meaning(meaning).prepare(op)(*numbers)
    values = outcome if isinstance(outcome, list | tuple) else [outcome]
    return [IntegerAttr(int(value), result.type) for value, result in zip(values, op.results, strict=True)]
