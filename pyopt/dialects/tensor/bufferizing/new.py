"""The ops whose results get buffers of their own."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from itertools import product

from pyopt.analysis.effects import is_pure, is_speculatable
from pyopt.definitions.bufferizing import UNDEFINED, Bufferizable, bufferizes
from pyopt.dialects import memref, tensor
from pyopt.dialects.bufferization.builder import BufferBuilder, memref_type
from pyopt.dialects.bufferization.elementwise import for_each_element, indices, ranked_reads
from pyopt.dialects.linalg import FILL
from pyopt.dialects.linalg.named import create_named
from pyopt.dialects.shared.shaped.computing import size_of, sizes_of
from pyopt.dialects.shared.shaped.retyping import as_index
from pyopt.dialects.shared.shaped.shapes import sizes
from pyopt.dialects.shared.shaped.slices import Index, Slice, mixed_list, shape_of
from pyopt.dialects.tensor.bufferizing.existing import coordinates
from pyopt.ir.blocks import Block, Region
from pyopt.ir.operations import Operation
from pyopt.ir.types import ComplexType, FloatType, IndexType, IntegerType, TensorType
from pyopt.ir.values import Value, replace_values
from pyopt.rewriting.builder import Builder
from pyopt.rewriting.conversion.bridges import UNREALIZED

bufferizes(tensor.EMPTY, UNDEFINED).rule(
    lambda b, dynamicSizes, result: b.allocate(b.buffer_type(result), dynamicSizes)
)


def _beside(b: BufferBuilder, source: Value, result: TensorType, extents: Sequence[Index]) -> Value:
    """A new buffer in the memory space of another."""
    return b.allocate(b.buffer_type(result, memref_type(source).memory_space, is_inferred=True), extents)


def _fill(b: Builder, scalar: Value, buffer: Value) -> Value:
    if isinstance(scalar.type, IntegerType | IndexType | FloatType | ComplexType):
        create_named(b, FILL, scalar, buffer).set_results(())
    else:
        for_each_element(b, [], [buffer], lambda inner, old: scalar)
    return buffer


@bufferizes(tensor.SPLAT).rule
def splat(b: BufferBuilder, input_: Value, dynamicSizes: Sequence[Value], aggregate: TensorType) -> Value:
    return _fill(b, input_, b.allocate(b.buffer_type(aggregate), dynamicSizes))


@bufferizes(tensor.FROM_ELEMENTS).rule
def from_elements(b: BufferBuilder, elements: Sequence[Value], result: TensorType) -> Value:
    buffer, shape = b.allocate(b.buffer_type(result)), [size or 0 for size in sizes(result)]
    numbers = [as_index(b, number) for number in range(max(shape, default=0) if elements else 0)]
    for element, place in zip(elements, product(*[numbers[:size] for size in shape]), strict=True):
        b.create(memref.STORE, element, buffer, place)
    return buffer


def _inline(inner: Builder, region: Region, at: Sequence[Value]) -> Value:
    """Move the ops that compute one element."""
    replace_values(dict(zip(region.entry.arguments, at, strict=True)))
    *ops, last = region.entry
    for op in ops:
        inner.insert(op)
    return last.operands[0]


@bufferizes(tensor.GENERATE).rule
def generate(b: BufferBuilder, dynamicExtents: Sequence[Value], body: Region, result: TensorType) -> Value:
    buffer = b.allocate(b.buffer_type(result), dynamicExtents)
    for_each_element(b, [], [buffer], lambda inner, old: _inline(inner, body, indices(inner, len(sizes(result)))))
    return buffer


def _on_border(inner: Builder, old: Value, region: Region, inside: Slice) -> Value:
    """The region may be undefined for other elements, or have effects, so it runs for none of those."""
    at, tests = indices(inner, len(inside.offsets)), []
    for index, low, size in zip(at, inside.offsets, inside.sizes, strict=True):
        within = inner.create("arith.subi", index, as_index(inner, low)).result
        tests.append(inner.create("arith.cmpi", within, as_index(inner, size), predicate="uge").result)
    is_outside = reduce(lambda a, b: inner.create("arith.ori", a, b).result, tests)
    sides = Block(), Block()
    with inner.at(sides[0]):
        inner.create("scf.yield", _inline(inner, region, at))
    with inner.at(sides[1]):
        inner.create("scf.yield", old)
    return inner.create(
        "scf.if", is_outside, regions=[Region([side]) for side in sides], result_types=[old.type]
    ).result


@bufferizes(tensor.PAD).rule
def pad(b: BufferBuilder, source: Value, region: Region, result: TensorType, op: Operation) -> Value:
    inside = Slice(mixed_list(op, "low"), sizes_of(b, source), [1] * len(sizes(source)))
    if any(width is not None and width < 0 for width in shape_of([*inside.offsets, *mixed_list(op, "high")])):
        raise op.error("cannot be bufferized: a negative padding is undefined")
    terms = zip(sizes(result), inside.offsets, inside.sizes, mixed_list(op, "high"), strict=True)
    buffer = _beside(b, source, result, [b.sum(*parts) if size is None else size for size, *parts in terms])
    is_harmless = all(is_pure(inner) and is_speculatable(inner) for inner in region.entry)
    if is_harmless and not any(argument.is_used for argument in region.entry.arguments):
        _fill(b, _inline(b, region, region.entry.arguments), buffer)
    elif is_harmless:
        for_each_element(b, [], [buffer], lambda inner, old: _inline(inner, region, indices(inner, len(inside.sizes))))
    elif inside.sizes:
        for_each_element(b, [], [buffer], lambda inner, old: _on_border(inner, old, region, inside))
    b.copy(source, b.subview(buffer, inside))
    return buffer


@bufferizes(tensor.CONCAT).rule
def concat(b: BufferBuilder, inputs: Sequence[Value], dim: int, result: TensorType) -> Value:
    starts: list[Index] = [0]
    lengths = [size_of(b, part, dim) for part in inputs]
    for length in lengths:
        starts.append(b.sum(starts[-1], length))
    extents = [size_of(b, inputs[0], axis) if size is None else size for axis, size in enumerate(sizes(result))]
    buffer = _beside(b, inputs[0], result, [*extents[:dim], starts[-1], *extents[dim + 1 :]])
    for part, start, length in zip(inputs, starts, lengths, strict=False):
        offsets = [start if axis == dim else 0 for axis in range(len(extents))]
        b.copy(
            part, b.subview(buffer, Slice(offsets, [*extents[:dim], length, *extents[dim + 1 :]], [1] * len(extents)))
        )
    return buffer


@bufferizes(tensor.GATHER).rule
def gather(b: BufferBuilder, source: Value, indices_: Value, gather_dims: Sequence[int], result: TensorType) -> Value:
    batch, whole = sizes_of(b, indices_)[:-1], list(enumerate(sizes_of(b, source)))
    keeps_axes = len(sizes(result)) == len(batch) + len(whole)
    extents = [1 if axis in gather_dims else size for axis, size in whole if keeps_axes or axis not in gather_dims]
    buffer = _beside(b, source, result, [*batch, *extents])

    def load(inner: Builder, old: Value) -> Value:
        at = coordinates(inner, indices(inner, len(sizes(result))), indices_, gather_dims, len(whole))
        return inner.create(memref.LOAD, source, at).result

    for_each_element(b, [], [buffer], load)
    return buffer


_BITCAST = Bufferizable(ranked_reads)
tensor.BITCAST.implement(_BITCAST)


@_BITCAST.rule
def bitcast(b: BufferBuilder, source: Value, dest: TensorType) -> Value:
    """`arith.bitcast` takes no integer that has a sign."""
    buffer = _beside(b, source, dest, sizes_of(b, source))

    def convert(inner: Builder, value: Value, old: Value) -> Value:
        first, second = (IntegerType(t.width) if isinstance(t, IntegerType) else t for t in (value.type, old.type))
        for name, type_ in ((UNREALIZED, first), ("arith.bitcast", second), (UNREALIZED, old.type)):
            value = value if value.type is type_ else inner.create(name, value, result_types=[type_]).result
        return value

    for_each_element(b, [source], [buffer], convert)
    return buffer
