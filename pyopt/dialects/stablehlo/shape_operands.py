"""Custom calls that are told the shapes of their results by operands, which `indices_of_shape_operands` lists."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from pyopt.definitions.integers import Integers, all_known, few_integers, integers_in
from pyopt.definitions.properties import DYNAMIC
from pyopt.dialects.shared.sizes import spell_shape
from pyopt.dialects.stablehlo.attributes import OutputOperandAlias
from pyopt.dialects.stablehlo.calls import CUSTOM_CALL, leaves
from pyopt.dialects.stablehlo.shapes import all_agree, extents_agree, is_static
from pyopt.ir.diagnostics import PassError
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.operations import Operation
from pyopt.ir.types import I64, TensorType, TupleType, Type, element_type

SHAPE_OPERANDS = "indices_of_shape_operands"


def _indices(op: Operation, count: int) -> Sequence[int]:
    stated = op.attributes[SHAPE_OPERANDS]
    if not isinstance(stated, DenseElementsAttr) or len(stated.type.shape or ()) != 1:
        raise PassError(f"{SHAPE_OPERANDS}: must have rank = 1", op)
    if stated.type.element is not I64:
        raise PassError(f"{SHAPE_OPERANDS}: must have i64 element type", op)
    if stated.type.element_count != count:
        raise PassError(
            f"{SHAPE_OPERANDS}: number of elements ({stated.type.element_count}) must be equal to the number of "
            f"operation results ({count})",
            op,
        )
    indices = integers_in(stated) or ()
    for position, index in enumerate(indices):
        if not 0 <= index < len(op.operands):
            raise PassError(
                f"{SHAPE_OPERANDS}: index #{position} ({index}) must be within bounds for operation operands "
                f"(from 0 to {len(op.operands)})",
                op,
            )
    return indices


def _told_leaves(op: Operation, integers: Sequence[Integers | None]) -> list[Type | None]:
    """For each result, with tuples flattened: the type that its shape operand gives it, if that is a constant."""
    results, told = [type_ for _, type_ in leaves(op.result_types)], list[Type | None]()
    for position, (stated, index) in enumerate(zip(results, _indices(op, len(results)), strict=True)):
        sizes = integers[index]
        if sizes is None or not isinstance(stated, TensorType):
            told.append(None if sizes is None else stated)
            continue
        shape = tuple([None if size == DYNAMIC else size for size in sizes])
        told.append(type_ := TensorType(shape, stated.element))
        if any((size or 0) < 0 for size in shape) or not extents_agree(type_, stated):
            raise PassError(
                f"refinement #{position} ({spell_shape(shape)}) must be compatible with operation result "
                f"#{position} ('{stated}')",
                op,
            )
    return told


def _with_leaves(types: Sequence[Type], given: Iterator[Type | None]) -> tuple[Type, ...]:
    return tuple(
        [TupleType(_with_leaves(t.elements, given)) if isinstance(t, TupleType) else next(given) or t for t in types]
    )


def check_shape_operands(op: Operation) -> None:
    """They are an exporter's convention, so only a pass that relies on them checks them."""
    if SHAPE_OPERANDS in op.attributes:
        _told_leaves(op, list(map(few_integers, op.operands)))


def sized_output(op: Operation, shape: Integers | None) -> TensorType | None:
    """The type of the random bits, if `op` is a dynamic `rng_bit_generator` whose second operand is that shape."""
    sizes = all_known(shape)
    if op["call_target_name"] != "stablehlo.dynamic_rng_bit_generator" or not len(op.operands) == len(op.results) == 2:
        return None
    return None if sizes is None or min(sizes, default=0) < 0 else TensorType(sizes, element_type(op.results[1].type))


@CUSTOM_CALL.infer
def custom_call_types(
    op: Operation, inputs: Sequence[Type], inputs_value: Sequence[Integers | None]
) -> Sequence[Type] | None:
    """What its shape operands, and the operands that its results alias, say of its results. It refuses nothing."""
    output = sized_output(op, inputs_value[-1]) if inputs else None
    try:
        types = _told_types(op, inputs_value) if output is None else (inputs[0], output)
    except PassError:
        return None
    return types if op.results and all_agree(types, op.result_types) else None


def _told_types(op: Operation, integers: Sequence[Integers | None]) -> tuple[Type, ...]:
    paths = [path for path, _ in leaves(op.result_types)]
    told = dict(zip(paths, _told_leaves(op, integers), strict=True)) if SHAPE_OPERANDS in op.attributes else {}
    for alias in op["output_operand_aliases"]:
        source = (0, *alias.operand_tuple_indices)
        target = (0,) * (len(op.results) == 1) + alias.output_tuple_indices
        for path, type_ in leaves([op.operands[alias.operand_index].type]):
            if path[: len(source)] == source:
                told[target + path[len(source) :]] = type_
    return _with_leaves(op.result_types, map(told.get, paths))


def drop_shape_operands(op: Operation) -> bool:
    """Once they are constants and the result types say the same."""
    if SHAPE_OPERANDS not in op.attributes or None in _told_leaves(op, list(map(few_integers, op.operands))):
        return False
    if not all(map(is_static, op.result_types)):
        return False
    dropped, aliases = set(integers_in(op.attributes[SHAPE_OPERANDS]) or ()), op["output_operand_aliases"]
    if any(alias.operand_index in dropped for alias in aliases):
        return False
    kept = [index for index in range(len(op.operands)) if index not in dropped]
    places = {index: place for place, index in enumerate(kept)}
    op.set_operands([op.operands[index] for index in kept])
    op.set_attr(SHAPE_OPERANDS, None)
    if (layouts := op["operand_layouts"]) is not None:
        op["operand_layouts"] = [layouts[index] for index in kept]
    if aliases:
        op["output_operand_aliases"] = [
            OutputOperandAlias(alias.output_tuple_indices, places[alias.operand_index], alias.operand_tuple_indices)
            for alias in aliases
        ]
    return True
