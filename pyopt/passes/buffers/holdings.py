"""The buffer that holds each tensor of a function, and the ops between that and what stays on tensors."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar, cast

from pyopt.analysis.aliases import Place, one_of
from pyopt.analysis.tensor_reads import TensorReads
from pyopt.dialects.bufferization import TO_BUFFER, TO_TENSOR
from pyopt.dialects.bufferization.builder import BufferBuilder, any_layout, memref_type
from pyopt.dialects.memref.views import surely_is
from pyopt.dialects.shared.shaped.retyping import cast_to
from pyopt.dialects.shared.sizes import shape_of
from pyopt.ir.operations import Operation
from pyopt.ir.types import MemRefType, TensorType, Type
from pyopt.ir.values import Binding, BlockArgument, OpResult, Value, replace_values
from pyopt.rewriting.builder import Builder

Twin = TypeVar("Twin", bound=Value)


class Held(NamedTuple):
    buffer: Value
    place: Place
    is_defined: bool = True


def twin_of(old: Twin, type_: Type) -> Twin:
    """A value to take the place of an argument or a result."""
    new: Any
    if isinstance(old, BlockArgument):
        new = BlockArgument(type_, old.block, old.index)
        new.origin, new.name = old.origin, old.name
    else:
        assert isinstance(old, OpResult)
        new = OpResult(type_, old.op, old.index)
    return cast("Twin", new)


def _after_definition(value: Value) -> Builder:
    op, block = value.defining_op, value.parent_block
    assert block is not None
    return Builder.after(op) if op else Builder(block, block.first, block.parent_op)


class Holdings:
    """Old values keep their uses until `finish`, so that each user changes once."""

    def __init__(self, reads: TensorReads, builder: BufferBuilder, knows_layouts: bool) -> None:
        """With `knows_layouts`, the buffer of a tensor that stays has the identity layout."""
        self.reads = reads
        self.builder = builder
        self.knows_layouts = knows_layouts
        self.edits: dict[Operation, dict[int, Value]] = {}
        """New operands, by their index."""
        self.renamed: dict[Value, Value] = {}
        self.spare: list[Operation] = []
        """Ops that go again if nothing comes to use them."""
        self.retired: list[Value | Operation] = []
        """The tensors that nothing defines any more, and the ops that are to go, in order."""
        self._held: dict[Value, Held] = {}

    def hold(self, tensor: Value, held: Held) -> None:
        self._held[tensor] = held
        if held.is_defined and tensor in self.reads.reads:
            held.place.expect(self.reads.reads[tensor])

    def replace(self, tensor: Value, held: Held) -> None:
        self.hold(tensor, held)
        self.retired.append(tensor)

    def has_buffer(self, tensor: Value) -> bool:
        return tensor in self._held and self._held[tensor].buffer is not tensor

    def keep(self, tensors: Sequence[Value], sources: Sequence[Value]) -> None:
        """These stay tensors. Whoever gives them buffers later may make them views of the `sources`."""
        places = [self._held[source].place for source in sources if source in self._held]
        if not places or not tensors:
            return
        around = one_of([*places, Place(None, 0, False)], None)
        for tensor in tensors:
            if isinstance(tensor.type, TensorType):
                self.hold(tensor, Held(tensor, around.somewhere(shape_of(tensor))))

    def of(self, tensor: Value) -> Held:
        """The buffer of a tensor that stays is never written."""
        held = self._held.get(tensor) or Held(tensor, Place(shape_of(tensor), 0, False))
        if held.buffer is not tensor:
            return held
        type_, is_local = self.builder.buffer_type(tensor.type), isinstance(tensor, Binding)
        made = (self.builder if is_local else _after_definition(tensor)).create(
            TO_BUFFER, tensor, read_only=True, result_types=[type_ if self.knows_layouts else any_layout(type_)]
        )
        self.spare.append(made)
        held = held._replace(buffer=made.result)
        if not is_local:
            self._held[tensor] = held
        return held

    def copied(self, held: Held, born: int, type_: MemRefType | None = None, *, reads: bool = True) -> Held:
        """A new buffer, which has the same elements if they are needed."""
        b, is_defined = self.builder, reads and held.is_defined
        buffer = b.copy_of(held.buffer, type_) if is_defined else b.allocate_like(held.buffer, type_)
        return Held(buffer, Place(shape_of(buffer), born, True), is_defined)

    def fitted(self, held: Held, born: int, type_: MemRefType) -> Held:
        if held.buffer.type is type_:
            return held
        if surely_is(memref_type(held.buffer), type_):
            return held._replace(buffer=cast_to(self.builder, held.buffer, type_))
        return self.copied(held, born, type_)

    def finish(self) -> None:
        for op, edits in self.edits.items():
            op.set_operands([edits.get(index, operand) for index, operand in enumerate(op.operands)])
        replace_values(self.renamed)
        tensors: dict[Value, Value] = {}
        for old in reversed(self.retired):
            if isinstance(old, Operation):
                old.destroy()
            elif old.is_used:
                buffer = self._held[old].buffer
                tensors[old] = _after_definition(old).create(TO_TENSOR, buffer, result_types=[old.type]).result
        replace_values(tensors)
        for op in reversed(self.spare):
            if op.block is not None and not op.is_used:
                op.erase()
