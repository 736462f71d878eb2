"""The most that the operands of an op, with the constants among them, say of its results and region arguments."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from pyopt.definitions.ops import OpDef
from pyopt.dialects import stablehlo as hlo
from pyopt.dialects.stablehlo.common import SizedByOperands
from pyopt.dialects.stablehlo.shapes import dims_of, tensor_of, without
from pyopt.ir.operations import Operation
from pyopt.ir.types import TensorType, Type
from pyopt.passes.stablehlo.dynamic_calls import sized_output
from pyopt.passes.stablehlo.shape_operands import custom_call_types


def _gathered(op: Operation) -> Sequence[Type]:
    axis, count = op["all_gather_dim"], hlo.group_size(op)
    sizes = [value.type.shape[axis] for value in op["operands"]]
    return [
        hlo.resized(v.type, axis, size and count and size * count)
        for v, size in zip(op["operands"], sizes, strict=True)
    ]


def _scattered(op: Operation) -> Sequence[Type]:
    axis, count, operand = op["scatter_dimension"], hlo.group_size(op), op["operand"].type
    size = operand.shape[axis]
    if size and count and size % count:
        raise op.error(f"cannot scatter a dimension of the size {size} among {count} processes")
    return [hlo.resized(operand, axis, size and count and size // count)]


def _broadcast(op: Operation) -> Sequence[Type]:
    """Only a bounded result is not static already."""
    shape = list(op["result"].type.shape)
    for size, place in zip(op["operand"].type.shape, op["broadcast_dimensions"], strict=True):
        shape[place] = shape[place] if size == 1 else size
    return [TensorType(tuple(shape), op["operand"].type.element)]


def _reshaped(op: Operation) -> Sequence[Type]:
    """The one bounded dimension takes what the others leave."""
    count, shape = op["operand"].type.element_count, op["result"].type.shape
    rest = math.prod([size for size in shape if size is not None])
    missing = count // rest if count is not None and rest else None
    return [TensorType(tuple([missing if size is None else size for size in shape]), op["operand"].type.element)]


def _called(op: Operation) -> Sequence[Type]:
    output = sized_output(op)
    return custom_call_types(op) if output is None else [op.operands[0].type, output]


_BEYOND_INFERENCE: dict[OpDef, Callable[[Operation], Sequence[Type]]] = {
    hlo.ALL_GATHER: _gathered,
    hlo.BROADCAST_IN_DIM: _broadcast,
    hlo.CUSTOM_CALL: _called,
    hlo.REDUCE_SCATTER: _scattered,
    hlo.RESHAPE: _reshaped,
    hlo.RNG_BIT_GENERATOR: lambda op: [op["initial_state"].type, op["output"].type],
}


def result_types(op: Operation) -> Sequence[Type]:
    """Their shapes count, and not their element types."""
    definition = op.definition
    if (role := SizedByOperands.of(op)) and (type_ := role.result_type(op)):
        return [type_]
    if definition in _BEYOND_INFERENCE:
        return _BEYOND_INFERENCE[definition](op)
    return (definition.inference and definition.infer_results(op)) or op.result_types


def argument_types(op: Operation) -> Sequence[Type] | None:
    """Those of each of its regions, if they follow from its operands."""
    if op.definition in (hlo.WHILE, hlo.ASYNC_START):
        return op.operand_types
    if op.name != "chlo.scan":
        return None
    slices = [tensor_of(without(dims_of(v.type), [op["dimension"]]), v.type.element) for v in op["inputs"]]
    return [*slices, *[value.type for value in op["inits"]]]
