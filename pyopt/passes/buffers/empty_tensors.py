"""`--empty-tensor-to-alloc-tensor` and `--eliminate-empty-tensors`."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.definitions.bufferizing import Bufferizable
from pyopt.definitions.interfaces import DestinationStyle
from pyopt.dialects import bufferization, tensor
from pyopt.dialects.shared.shaped.retyping import cast_to
from pyopt.dialects.shared.shaped.slices import Slice
from pyopt.ir.blocks import Block
from pyopt.ir.operations import Operation
from pyopt.ir.types import TensorType
from pyopt.ir.values import OpResult, Value
from pyopt.pipeline.passes import Pass
from pyopt.rewriting.builder import Builder
from pyopt.rewriting.conversion.converter import Converter
from pyopt.rewriting.conversion.lowerings import Conversion

_ALLOCATING = Conversion(removes=[tensor.EMPTY])


class EmptyTensorToAllocTensor(Pass):
    """Turn each `tensor.empty` into a `bufferization.alloc_tensor`, which no pass merges with another."""

    name = "empty-tensor-to-alloc-tensor"

    def run(self, root: Operation) -> bool:
        return _ALLOCATING.run(root)


@_ALLOCATING.on(tensor.EMPTY)
def allocate(b: Converter, dynamicSizes: Sequence[Value], result: TensorType) -> Value:
    return b.create(bufferization.ALLOC_TENSOR, dynamic_sizes=dynamicSizes, result_types=[result]).result


class EliminateEmptyTensors(Pass):
    """Compute a tensor that is then inserted into another in that slice, and not in a `tensor.empty`."""

    name = "eliminate-empty-tensors"

    def run(self, root: Operation) -> bool:
        ops = list(root.walk())
        order, changed = {op: position for position, op in enumerate(ops)}, False
        for op in reversed([op for op in ops if _lands(op)]):
            changed |= _compute_in_destination(op, order)
        return changed


def _lands(op: Operation) -> bool:
    role = Bufferizable.of(op) if op.operands and isinstance(op.operands[0].type, TensorType) else None
    return role is not None and any(use.lands for use in role.uses(op) or ())


def _first_writer(value: Value) -> tuple[Operation, Value] | None:
    """The op that starts to compute `value`, if only that needs it, and the `tensor.empty` that it starts from."""
    while isinstance(value, OpResult) and value.has_one_use and (style := DestinationStyle.of(value.op)):
        writer, value = value.op, style.init_of(value)
        if value.produced_by(tensor.EMPTY):
            return (writer, value) if writer.operands.count(value) == 1 else None
    return None


def _is_known_at(value: Value, writer: Operation, order: dict[Operation, int]) -> bool:
    """For a value that is known at a later op of the writer's block."""
    op = value.defining_op
    return op is None or op.block is not writer.block or order[op] < order[writer]


def _home_of(op: Operation) -> Block | None:
    parent = op.parent_op
    return parent.block if parent is not None and parent.definition.is_terminator else op.block


def _compute_in_destination(op: Operation, order: dict[Operation, int]) -> bool:
    source, dest, *numbers = op.operands
    if not isinstance(dest.type, TensorType):
        return False
    if (found := _first_writer(source)) is None or (writer := found[0]).block is not _home_of(op):
        return False
    late = [value for value in (dest, *numbers) if not _is_known_at(value, writer, order)]
    makers = [value.defining_op for value in late]
    if not all(maker and not maker.operands and maker.definition.is_pure for maker in makers):
        return False
    for maker in filter(None, makers):
        maker.move_before(writer)
        order[maker] = order[writer] - 1
    b, empty = Builder.before(writer), found[1]
    if op.definition is not bufferization.MATERIALIZE:
        dest = b.create(tensor.EXTRACT_SLICE, source=dest, result_types=[source.type], **Slice.of(op).parts()).result
    init = cast_to(b, dest, empty.type)
    writer.set_operand(writer.operands.index(empty), init)
    if init.defining_op is not None:
        order.setdefault(init.defining_op, order[writer] - 1)
    if not empty.is_used and empty.defining_op:
        empty.defining_op.erase()
    return True
