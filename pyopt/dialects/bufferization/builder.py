"""Builds what every pass on buffers needs: allocations, copies, casts and views."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, reduce
from typing import Any

from pyopt.definitions.ops import OpDef
from pyopt.definitions.parts import SEGMENT_SIZES
from pyopt.definitions.properties import i32_array
from pyopt.dialects import memref
from pyopt.dialects.memref import layouts
from pyopt.dialects.memref.views import surely_is
from pyopt.dialects.shared.shaped.computing import sizes_of
from pyopt.dialects.shared.shaped.retyping import admissible, as_index, cast_to, times
from pyopt.dialects.shared.shaped.shapes import sizes, with_shape
from pyopt.dialects.shared.shaped.slices import Index, Slice, kept_axes, operands_in, shape_of
from pyopt.ir.attributes import Attribute, DictionaryAttr, IntegerAttr, StridedLayoutAttr, SymbolRefAttr
from pyopt.ir.blocks import Block, Region
from pyopt.ir.elements import ElementsAttr
from pyopt.ir.interned import Interned
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import SymbolTables
from pyopt.ir.types import I64, INDEX, MemRefType, Shape, ShapedType, TensorType, Type
from pyopt.ir.values import Value
from pyopt.rewriting.builder import Builder


def memref_type(buffer: Value) -> MemRefType:
    assert isinstance(buffer.type, MemRefType)
    return buffer.type


def row_major(type_: MemRefType) -> MemRefType:
    return MemRefType(type_.shape, type_.element, None, type_.memory_space)


def any_layout(type_: MemRefType) -> MemRefType:
    """The type that every strided buffer of that shape has."""
    layout = None if type_.shape is None else StridedLayoutAttr((None,) * len(type_.shape), None)
    return MemRefType(type_.shape, type_.element, layout, type_.memory_space)


def common_type(types: Sequence[MemRefType]) -> MemRefType:
    """The most exact type that buffers of one shape all have, in the memory space of the first."""
    first, found = types[0], [layouts.strided(type_) for type_ in types]
    if all(type_.layout is first.layout for type_ in types):
        return first
    if None in found:
        return any_layout(first)
    columns = zip(*[(layout.offset, *layout.strides) for layout in found if layout], strict=True)
    offset, *strides = [column[0] if len({*column}) == 1 else None for column in columns]
    return layouts.view_type(first, sizes(first), layouts.Strided(tuple(strides), offset))


def with_sizes_of(buffer: MemRefType, shape: Shape | None) -> MemRefType:
    """The type of the buffer once it is said to have that shape."""
    if buffer.shape is None or shape is None:
        return any_layout(MemRefType(shape, buffer.element, None, buffer.memory_space))
    return MemRefType(shape, buffer.element, buffer.layout, buffer.memory_space)


@cache
def _allocation_properties(count: int, alignment: int | None) -> DictionaryAttr:
    stated = {"alignment": IntegerAttr(alignment, I64)} if alignment else {}
    return DictionaryAttr.of({SEGMENT_SIZES: i32_array(count, 0), **stated})


class BufferBuilder(Builder):
    """An `alignment` of 0 is not stated. With `spaces` "encoding", that of a tensor is its memory space, and with
    "inferred" there is no default one.
    """

    def __init__(self, alignment: int = 0, spaces: str = "default") -> None:
        super().__init__()
        self.alignment = alignment or None
        self.spaces = spaces
        self.symbols = SymbolTables()
        self._globals: dict[tuple[Operation, Type, Attribute], DictionaryAttr] = {}

    def stand_before(self, op: Operation) -> BufferBuilder:
        self.block, self.point, self.origin = op.block, op, op
        return self

    def give(self, kind: OpDef, operands: tuple[Value, ...], type_: Type, properties: DictionaryAttr) -> Value:
        """The result of a new op that is whole as given. It is several times quicker than `create`."""
        op = Operation(kind, operands, (type_,), properties)
        if self.origin is not None:
            op.locate_at(self.origin)
        return self.insert(op).results[0]

    def buffer_type(self, tensor: Type, space: Interned | None = None, *, is_inferred: bool = False) -> MemRefType:
        """The type of a new buffer for a tensor. `space` is its memory space, if that is not None or `is_inferred`."""
        assert isinstance(tensor, TensorType)
        if space is None and not is_inferred:
            if self.spaces == "inferred" and self.origin is not None:
                raise self.origin.error("could not infer memory space")
            space = tensor.encoding if self.spaces == "encoding" else None
        is_default = isinstance(space, IntegerAttr) and space.value == 0
        return MemRefType(tensor.shape, tensor.element, None, None if is_default else space)

    def sum(self, *terms: Index) -> Index:
        number, values = sum([term for term in terms if isinstance(term, int)]), operands_in(terms)
        if not values:
            return number
        values += [as_index(self, number)] if number else []
        return reduce(lambda a, b: self.create("arith.addi", a, b).result, values)

    def allocate(self, type_: MemRefType, extents: Sequence[Index] = ()) -> Value:
        """`extents` are those of all axes, or of the dynamic ones."""
        shape = sizes(type_)
        if len(extents) == len(shape):
            extents = [extent for extent, stated in zip(extents, shape, strict=True) if stated is None]
        dynamic = tuple([as_index(self, extent) for extent in extents])
        return self.give(memref.ALLOC, dynamic, type_, _allocation_properties(len(dynamic), self.alignment))

    def allocate_like(self, buffer: Value, type_: MemRefType | None = None) -> Value:
        """A new buffer of the same sizes. By default it has the same memory space, and the identity layout."""
        type_, cast = type_ or row_major(memref_type(buffer)), buffer.produced_by(memref.CAST)
        if memref_type(buffer).shape is None and cast is not None:
            buffer = cast.operands[0]
        if type_.shape is None and memref_type(buffer).shape is None:
            return self._allocate_unranked(buffer, type_)
        plain = row_major(with_shape(type_, sizes(buffer)) if type_.shape is None else type_)
        extents = sizes_of(
            self, buffer if memref_type(buffer).shape is not None else cast_to(self, buffer, any_layout(plain))
        )
        if not surely_is(plain, type_):
            return self._allocate_strided(extents, type_)
        return cast_to(self, self.allocate(plain, extents), type_)

    def _allocate_unranked(self, buffer: Value, type_: MemRefType) -> Value:
        rank, one = self.create(memref.RANK, buffer).result, as_index(self, 1)
        shape = self.create(memref.ALLOCA, [rank], [], result_types=[MemRefType((None,), INDEX)]).result
        body = Block([INDEX, INDEX])
        with self.at(body):
            size = self.create(memref.DIM, buffer, body.arguments[0]).result
            self.create(memref.STORE, size, shape, [body.arguments[0]])
            self.create("scf.yield", self.create("arith.muli", body.arguments[1], size).result)
        loop = self.create("scf.for", as_index(self, 0), rank, one, one, regions=[Region([body])], result_types=[INDEX])
        row = self.allocate(MemRefType((None,), type_.element, None, type_.memory_space), [loop.result])
        unranked = MemRefType(None, type_.element, None, type_.memory_space)
        return self.create(memref.RESHAPE, row, shape, result_types=[unranked]).result

    def copy(self, source: Value, target: Value) -> None:
        self.create(memref.COPY, source, target, result_types=())

    def copy_of(self, buffer: Value, type_: MemRefType | None = None) -> Value:
        """As `allocate_like`, with the same elements."""
        copy = self.allocate_like(buffer, type_)
        cast = copy.produced_by(memref.CAST)
        self.copy(buffer, cast.operands[0] if cast else copy)
        return copy

    def _allocate_strided(self, extents: Sequence[Index], type_: MemRefType) -> Value:
        """LLVM allocates no layout but the identity, so it is a view of a row that is long enough."""
        layout = layouts.strided(type_)
        if layout is None or any(number is not None and number < 0 for number in (layout.offset, *layout.strides)):
            assert self.origin is not None
            raise self.origin.error(f"needs a new '{type_}', whose layout pyopt cannot allocate")
        stated = [
            (extent, stride) for extent, stride in zip(extents, layout.strides, strict=True) if stride is not None
        ]
        span = self.sum(1, *[times(self, extent, stride) for extent, stride in stated])
        strides: list[Index] = []
        for extent, stride in zip(extents[::-1], layout.strides[::-1], strict=True):
            strides.insert(0, span if stride is None else stride)
            span = times(self, span, extent) if stride is None else span
        length = self.sum(layout.offset or 0, span)
        row = self.allocate(MemRefType(shape_of([length]), type_.element, None, type_.memory_space), [length])
        shape = [extent if size is None else size for extent, size in zip(extents, sizes(type_), strict=True)]
        parts = Slice([layout.offset or 0], shape, strides).parts()
        return self.create(memref.REINTERPRET_CAST, source=row, result_types=[type_], **parts).result

    def fit(self, buffer: Value, type_: MemRefType) -> Value:
        """The buffer itself as that type, if it surely has it, and else a copy."""
        return cast_to(self, buffer, type_) if surely_is(memref_type(buffer), type_) else self.copy_of(buffer, type_)

    def subview(self, buffer: Value, part: Slice, shape: Shape | None = None) -> Value:
        """With a `shape`, it lacks the axes of size 1 that this does."""
        axes = None if shape is None else kept_axes(shape_of(part.sizes), shape)
        part = admissible(self, part, sizes(buffer))
        type_ = layouts.subview_type(memref_type(buffer), part, axes)
        return self.create(memref.SUBVIEW, source=buffer, result_types=[type_], **part.parts()).result

    def constant_buffer(self, elements: ElementsAttr, tensor: ShapedType) -> Value:
        """That of a constant global, which equal constants of a module share."""
        assert self.origin is not None
        module = next((op for op in self.origin.ancestors() if op.definition.is_symbol_table), None)
        if module is None:
            raise self.origin.error("needs a module around it, to hold its elements")
        type_ = self.buffer_type(tensor)
        if (module, type_, elements) not in self._globals:
            name = self._add_global(module, type_, elements)
            self._globals[module, type_, elements] = DictionaryAttr.of({"name": name})
        return self.give(memref.GET_GLOBAL, (), type_, self._globals[module, type_, elements])

    def _add_global(self, module: Operation, type_: MemRefType, elements: Any) -> SymbolRefAttr:
        name = "x".join([*map(str, sizes(type_)), *([""] * (not type_.shape)), str(type_.element)])
        made = Operation.create(
            memref.GLOBAL,
            sym_name=f"__constant_{name}",
            sym_visibility="private",
            type=type_,
            initial_value=elements,
            constant=True,
            alignment=self.alignment,
        )
        made.locate_at(self.origin or module)
        return SymbolRefAttr(self.symbols.table(module).insert(made, module.body.first))
