"""Gives buffers to the arguments and results of a function, and sums up for its callers what it does with them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from pyopt.analysis.aliases import Memory, Place, one_of
from pyopt.definitions.bufferizing import Bufferizable, Use
from pyopt.dialects import memref
from pyopt.dialects.bufferization.builder import BufferBuilder, any_layout, common_type, memref_type, with_sizes_of
from pyopt.dialects.shared.functions import parameter_attributes, set_signature, signature
from pyopt.dialects.shared.shaped.retyping import cast_to
from pyopt.dialects.shared.sizes import shape_of
from pyopt.ir.affine import AffineMapAttr, identity_map
from pyopt.ir.attributes import FALSE, TRUE, StridedLayoutAttr, StringAttr
from pyopt.ir.operations import Operation
from pyopt.ir.types import MemRefType, TensorType, Type
from pyopt.ir.values import BlockArgument, Value
from pyopt.passes.buffers.holdings import Held, Holdings, twin_of

_WRITABLE, _LAYOUT, _ACCESS = "bufferization.writable", "bufferization.buffer_layout", "bufferization.access"


class Returned(NamedTuple):
    """Where a result lies."""

    group: int
    """It overlaps only the arguments and results of the same group."""
    is_writable: bool
    argument: int | None = None
    """The one whose very buffer it is."""


class Signature:
    """Until the body is done, it assumes all that a function may do."""

    def __init__(self, function: Operation, b: BufferBuilder, layouts: str, may_write: bool) -> None:
        """`may_write` is for the arguments that do not say."""
        self.function = function
        self.layouts = layouts
        self.old = signature(function)
        self.is_declaration = not function.regions[0].blocks
        self.attributes = parameter_attributes(function, "arg_attrs", len(self.old.inputs))
        b.stand_before(function)
        self.inputs = [self._input_type(b, index) for index in range(len(self.old.inputs))]
        self.results = [self._boundary_type(b, type_) for type_ in self.old.results]
        self.writable = [stated.get(_WRITABLE, TRUE if may_write else FALSE) is not FALSE for stated in self.attributes]
        self.uses = [self._assumed_use(index) for index in range(len(self.inputs))]
        self.groups = [0] * len(self.inputs)
        self.returned = [Returned(0, not self.is_declaration)] * len(self.results)
        self.role = Bufferizable(lambda call: self.uses)
        self._tensors = [] if self.is_declaration else list(function.body.arguments)
        self._places: dict[int, Place] = {}

    def _boundary_type(self, b: BufferBuilder, type_: Type) -> Type:
        if not isinstance(type_, TensorType):
            return type_
        plain = b.buffer_type(type_, is_inferred=b.spaces == "inferred")
        return plain if self.layouts == "identity-layout-map" else any_layout(plain)

    def _input_type(self, b: BufferBuilder, index: int) -> Type:
        old, layout = self.old.inputs[index], self.attributes[index].get(_LAYOUT)
        type_ = self._boundary_type(b, old)
        if layout is None or type_ is old or not isinstance(type_, MemRefType):
            return type_
        rank = layout.dims if isinstance(layout, AffineMapAttr) else len(getattr(layout, "strides", ()))
        if not isinstance(layout, AffineMapAttr | StridedLayoutAttr) or type_.shape is None or rank != len(type_.shape):
            raise self.function.error(f"has a '{_LAYOUT}' that is no layout for argument {index}")
        is_identity = isinstance(layout, AffineMapAttr) and layout.results == identity_map(rank).results
        return MemRefType(type_.shape, type_.element, None if is_identity else layout, type_.memory_space)

    def _assumed_use(self, index: int) -> Use:
        access = self.attributes[index].get(_ACCESS) if self.is_declaration else None
        words = access.value.split("-") if isinstance(access, StringAttr) else ["read", "write"]
        writes = "write" in words and (self.writable[index] or self.is_declaration)
        return Use("read" in words, writes, shares=True, wants=partial(_parameter_type, self.inputs[index]))

    # The function

    def enter(self, holdings: Holdings) -> None:
        arguments: list[BlockArgument] = list(self.function.body.arguments)
        for index, (old, type_) in enumerate(zip(arguments, self.inputs, strict=True)):
            if isinstance(old.type, TensorType) and isinstance(type_, MemRefType):
                arguments[index] = twin_of(old, type_)
                self._places[index] = Place(type_.shape, 0, self.writable[index])
                holdings.replace(old, Held(arguments[index], self._places[index]))
        self.function.body.set_arguments(arguments)

    def leave(self, holdings: Holdings, returns: dict[Operation, list[Held | None]], is_recursive: bool) -> None:
        """Calls from its own group have assumed that its results have the most general type, and may be written."""
        places: dict[int, Place] = {}
        for index, type_ in enumerate(self.results):
            given = {op: held for op, helds in returns.items() if (held := helds[index]) is not None}
            if not given or not isinstance(type_, MemRefType):
                continue
            if self.layouts == "infer-layout-map" and not is_recursive:
                type_ = self.results[index] = common_type([memref_type(held.buffer) for held in given.values()])
            for op, held in given.items():
                holdings.builder.stand_before(op)
                is_fit = not is_recursive or (held.place.is_writable and not held.place.may_repeat)
                give = holdings.fitted if is_fit else holdings.copied
                given[op] = give(held, holdings.reads.sites[op].start, type_)
                holdings.edits.setdefault(op, {})[index] = given[op].buffer
            places[index] = one_of([held.place for held in given.values()], type_.shape)
        self._sum_up(holdings, places)

    def _sum_up(self, holdings: Holdings, results: dict[int, Place]) -> None:
        groups: dict[Memory, int] = {}
        arguments = {place: index for index, place in self._places.items()}
        for index, place in results.items():
            group = groups.setdefault(place.memory, len(groups))
            self.returned[index] = Returned(group, place.is_writable and not place.may_repeat, arguments.get(place))
        for index, place in self._places.items():
            memory = place.memory
            self.groups[index] = groups.get(memory, -1)
            self.uses[index] = self.uses[index]._replace(
                reads=self._tensors[index] in holdings.reads.reads,
                writes=memory.is_written and place.is_writable,
                shares=memory in groups,
                escapes=memory.has_escaped,
            )

    def retype(self) -> bool:
        """Returns whether the function has changed."""
        attributes = [stated.without(_WRITABLE, _LAYOUT) for stated in self.attributes]
        set_signature(self.function, self.inputs, self.results, attributes)
        return signature(self.function) is not self.old or attributes != list(self.attributes)

    # A call

    def call(self, op: Operation, operands: Sequence[Held | None], holdings: Holdings, born: int) -> None:
        """Give buffers to the results."""
        sharers: dict[int, list[Place]] = {}
        for group, held in zip(self.groups, operands, strict=True):
            sharers.setdefault(group, []).extend([held.place] if held else [])
        results, around = list(op.results), dict[int, Place]()
        for old, type_, (group, is_writable, argument) in zip(op.results, self.results, self.returned, strict=True):
            if not (isinstance(old.type, TensorType) and isinstance(type_, MemRefType)):
                continue
            new = results[old.index] = twin_of(old, type_)
            if argument is not None and (same := operands[argument]) is not None:
                buffer = _before_cast(same.buffer)
                if shape_of(buffer) != type_.shape:
                    buffer = cast_to(holdings.builder, buffer, with_sizes_of(memref_type(buffer), type_.shape))
                holdings.replace(old, Held(buffer, same.place))
                continue
            if group not in around:
                around[group] = one_of([Place(None, born, True), *sharers.get(group, [])], None)
            place = around[group].somewhere(type_.shape)
            place.is_writable &= is_writable
            holdings.replace(old, Held(new, place))
        op.set_results(results)


def _parameter_type(wanted: Type, call: Operation, given: MemRefType) -> MemRefType:
    return wanted if isinstance(wanted, MemRefType) else given


def _before_cast(buffer: Value) -> Value:
    """As it was before it forgot its layout, to fit a parameter."""
    cast = buffer.produced_by(memref.CAST)
    return cast.operands[0] if cast and shape_of(cast.operands[0]) == shape_of(buffer) else buffer
