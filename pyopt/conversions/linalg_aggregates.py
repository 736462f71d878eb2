"""`--linalg-decompose-aggregate-ops`: the ops of `linalg` that have no loop nest of their own, as ops that do."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial, reduce
from math import inf
from typing import Any

from pyopt.definitions.binding import bind, require
from pyopt.dialects import arith, linalg, scf
from pyopt.dialects.linalg import INDEX_OP, LoopNest, aggregates
from pyopt.dialects.linalg.building import create_generic
from pyopt.dialects.linalg.common import scalar_of
from pyopt.dialects.linalg.packing import outer_position, packed_shape, plain_and_packed, static_tiles
from pyopt.dialects.shared.shaped.computing import applied, size_of, sizes_of
from pyopt.dialects.shared.shaped.retyping import as_index
from pyopt.dialects.shared.shaped.shapes import sizes
from pyopt.dialects.shared.shaped.slices import Index, mixed, operands_in, shape_of
from pyopt.dialects.shared.sizes import product
from pyopt.ir.affine import (
    AffineExpr,
    AffineMapAttr,
    Constant,
    Dim,
    Symbol,
    add,
    divide,
    identity_map,
    modulo,
    multiply,
    projection_map,
)
from pyopt.ir.attributes import FloatAttr
from pyopt.ir.blocks import Block, Region
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.operations import Operation
from pyopt.ir.types import F32, FloatType, MemRefType, TensorType, Type
from pyopt.ir.values import Value
from pyopt.pipeline.passes import Pass
from pyopt.rewriting.builder import Builder
from pyopt.rewriting.conversion.lowerings import Conversion

Values = Sequence[Value]
Read = tuple[Value, AffineMapAttr]

TO_NESTS = Conversion(
    removes=[
        *(linalg.SOFTMAX, linalg.PACK, linalg.UNPACK),
        *(linalg.WINOGRAD_FILTER, linalg.WINOGRAD_INPUT, linalg.WINOGRAD_OUTPUT),
    ]
)


class DecomposeAggregateOps(Pass):
    """Turn softmax, packing, unpacking and the Winograd transforms into `linalg.generic` ops."""

    name = "linalg-decompose-aggregate-ops"

    def run(self, root: Operation) -> bool:
        return TO_NESTS.run(root)


def decomposed(b: Builder, op: Operation) -> Values:
    """The results of `op`, for another lowering that needs it out of the way."""
    (rule,) = TO_NESTS.of(op.definition)
    results: Values = bind(rule, op, leading=(b,))(op.operands)
    return results


def _nest(b: Builder, reads: Sequence[Read], init: Value, compute: Callable[..., Value], at: Any = None) -> Value:
    """The output afterwards. It is written `at` a map that leaves out the loops to reduce, or else everywhere."""
    at = at or identity_map(len(sizes(init)))
    iterators = ["parallel" if loop in at.used_dims else "reduction" for loop in range(at.dims)]
    nest = LoopNest((*[map_ for _, map_ in reads], at), tuple(iterators))
    return (*create_generic(b, [value for value, _ in reads], [init], nest, compute), init)[0]


def _outcome(output: Value) -> Values:
    return [output] if isinstance(output.type, TensorType) else []


def _scratch(b: Builder, model: Value, shape: Sequence[Index], element: Type) -> Value:
    """A tensor, or a buffer if `model` is one."""
    if isinstance(model.type, MemRefType):
        type_ = MemRefType(shape_of(shape), element, None, model.type.memory_space)
        return b.create("memref.alloc", operands_in(shape), (), result_types=[type_]).result
    return b.create("tensor.empty", operands_in(shape), result_types=[TensorType(shape_of(shape), element)]).result


def _filled(b: Builder, init: Value, number: float) -> Value:
    return _nest(b, [], init, lambda inner, out: inner.constant(FloatAttr.of(number, out.type)))


def _working_type(value: Value) -> FloatType:
    """Narrow floats are rounded once, at the end."""
    element = scalar_of(value.type)
    require(isinstance(element, FloatType), "it has a meaning only for floats")
    assert isinstance(element, FloatType)
    return F32 if element.width < F32.width else element


def _as_float(b: Builder, value: Any, type_: Any) -> Value:
    if value.type is type_:
        return value  # type: ignore[no-any-return]
    return b.create(arith.EXTF if value.type.width < type_.width else arith.TRUNCF, value, result_types=[type_]).result


def _joined(kind: Any, b: Builder, value: Value, total: Value) -> Value:
    return b.create(kind, total, _as_float(b, value, total.type)).result


@TO_NESTS.on(linalg.SOFTMAX)
def softmax(b: Builder, input: Value, output: Value, dimension: int) -> Values:
    wide, shape = _working_type(input), sizes_of(b, input)
    require(getattr(output.type, "shape", None) is not None, "its output has no rank")
    require(type(input.type) is type(output.type), "it has both a tensor and a buffer")
    kept = [axis for axis in range(len(shape)) if axis != dimension]
    each, row = identity_map(len(shape)), projection_map(len(shape), kept)
    scratch = [_scratch(b, output, [shape[axis] for axis in axes], wide) for axes in (kept, range(len(shape)), kept)]

    def power(inner: Builder, x: Value, most: Value, _out: Value) -> Value:
        return inner.create("math.exp", inner.create(arith.SUBF, _as_float(inner, x, wide), most).result).result

    def share(inner: Builder, x: Value, total: Value, out: Value) -> Value:
        return _as_float(inner, inner.create(arith.DIVF, x, total).result, out.type)

    maxima = _nest(b, [(input, each)], _filled(b, scratch[0], -inf), partial(_joined, arith.MAXIMUMF), row)
    powers = _nest(b, [(input, each), (maxima, row)], scratch[1], power)
    totals = _nest(b, [(powers, each)], _filled(b, scratch[2], 0.0), partial(_joined, arith.ADDF), row)
    output = _nest(b, [(powers, each), (totals, row)], output, share)
    for buffer in scratch if isinstance(output.type, MemRefType) else ():
        b.create("memref.dealloc", buffer)
    return _outcome(output)


# Packing


def _tile_sizes(op: Operation) -> list[AffineExpr]:
    """Each dynamic one is a symbol."""
    listed = mixed(op["static_inner_tiles"], map(Symbol, range(len(op["inner_tiles"]))))
    return [Constant(tile) if isinstance(tile, int) else tile for tile in listed]


def _element(b: Builder, source: Value, indices: Values) -> Value:
    return b.create("memref.load" if isinstance(source.type, MemRefType) else "tensor.extract", source, indices).result


def _padded_element(b: Builder, source: Value, indices: Values, ends: dict[int, Value], padding: Value) -> Value:
    tests = [b.create(arith.CMPI, indices[axis], end, predicate="slt").result for axis, end in ends.items()]
    inside, outside = (Builder(Block(), None, b.origin) for _ in range(2))
    inside.create(scf.YIELD, _element(inside, source, indices))
    outside.create(scf.YIELD, padding)
    regions = [Region([branch.block]) for branch in (inside, outside) if branch.block]
    is_inside = reduce(lambda first, second: b.create(arith.ANDI, first, second).result, tests)
    return b.create(scf.IF, is_inside, result_types=[padding.type], regions=regions).result


def _gathered(
    b: Builder, op: Operation, operands: Values, places: Sequence[AffineExpr], padding: Value | None
) -> Values:
    """Each element of the output from the source at `places`, or else the padding. A map does that where it can."""
    source, dest = operands[:2]
    rank, tiles = len(sizes(dest)), operands[len(operands) - len(op["inner_tiles"]) :]
    plain, packed = map(sizes, plain_and_packed(op))
    is_exact = None not in (*plain, *packed) and packed == packed_shape(op, plain, static_tiles(op))
    if is_exact and (padding is None or product(*plain) == product(*packed)):
        return _outcome(_nest(b, [(source, AffineMapAttr(rank, 0, tuple(places)))], dest, lambda inner, x, out: x))
    ends = dict(enumerate([as_index(b, size) for size in sizes_of(b, source)])) if padding else {}

    def fetch(inner: Builder, _out: Value) -> Value:
        counters = [inner.create(INDEX_OP, dim=loop).result for loop in range(rank)]
        indices = [as_index(inner, applied(inner, place, counters, tiles)) for place in places]
        if padding is None or not ends:
            return _element(inner, source, indices)
        return _padded_element(inner, source, indices, ends, padding)

    return _outcome(_nest(b, [], dest, fetch))


@TO_NESTS.on(linalg.PACK)
def pack(b: Builder, *operands: Value, op: Operation) -> Values:
    rank = len(sizes(operands[0]))
    places: list[AffineExpr] = [Dim(outer_position(op, axis)) for axis in range(rank)]
    for inner, (axis, tile) in enumerate(zip(op["inner_dims_pos"], _tile_sizes(op), strict=True), rank):
        places[axis] = add(multiply(places[axis], tile), Dim(inner))
    return _gathered(b, op, operands, places, op["padding_value"] and operands[2])


@TO_NESTS.on(linalg.UNPACK)
def unpack(b: Builder, *operands: Value, op: Operation) -> Values:
    tiles = dict(zip(op["inner_dims_pos"], _tile_sizes(op), strict=True))
    order = op["outer_dims_perm"] or range(len(sizes(operands[1])))
    outer = [divide("floordiv", Dim(axis), tiles[axis]) if axis in tiles else Dim(axis) for axis in order]
    return _gathered(b, op, operands, [*outer, *[modulo(Dim(axis), tile) for axis, tile in tiles.items()]], None)


# Winograd


def _tile_sides(value: Value) -> list[int]:
    sides = [side for side in sizes(value)[:2] if side is not None]
    require(len(sides) == 2, "the size of its tiles is not static")
    return sides


def _moved(b: Builder, source: Value, places: Sequence[AffineExpr], init: Value) -> Value:
    read = source, AffineMapAttr(len(sizes(init)), 0, tuple(places))
    return _nest(b, [read], init, lambda inner, x, out: _as_float(inner, x, out.type))


def _multiply_add(b: Builder, factor: Value, value: Value, total: Value) -> Value:
    return _joined(arith.ADDF, b, _joined(arith.MULF, b, value, factor), total)


def _transformed(b: Builder, tiles: Value, matrix: aggregates.Matrix, wide: FloatType) -> Value:
    """Multiply along each of the first two axes, unless it has size 1: then the convolution has one dimension."""
    (divisor, rows), rank = matrix, len(sizes(tiles))
    numbers = [FloatAttr.of(number / divisor, wide) for row in rows for number in row]
    factors = b.constant(DenseElementsAttr.from_scalars(TensorType((len(rows), len(rows[0])), wide), numbers))
    for axis in [axis for axis, side in enumerate(_tile_sides(tiles)) if side != 1]:
        require(sizes(tiles)[axis] == len(rows[0]), "its tiles do not have the algorithm's size")
        shape = [len(rows) if other == axis else size_of(b, tiles, other) for other in range(rank)]
        along = projection_map(rank + 1, [rank if other == axis else other for other in range(rank)])
        reads = [(factors, projection_map(rank + 1, [axis, rank])), (tiles, along)]
        zeros = _filled(b, _scratch(b, tiles, shape, wide), 0.0)
        tiles = _nest(b, reads, zeros, _multiply_add, projection_map(rank + 1, range(rank)))
    return tiles


@TO_NESTS.on(linalg.WINOGRAD_FILTER)
def filter_transform(b: Builder, filter: Value, output: Value, fmr: str) -> Value:
    wide, (count, *rest) = _working_type(filter), sizes_of(b, filter)
    tiles = _moved(b, filter, [*map(Dim, (3, 0, 1, 2))], _scratch(b, filter, [*rest, count], wide))
    return _moved(b, _transformed(b, tiles, aggregates.FILTER_MATRICES[fmr], wide), identity_map(4).results, output)


@TO_NESTS.on(linalg.WINOGRAD_INPUT)
def input_transform(b: Builder, input: Value, output: Value, fmr: str) -> Value:
    wide, step = _working_type(input), aggregates.WINOGRAD_SIZES[fmr][0]
    steps = [Constant(1 if side == 1 else step) for side in _tile_sides(output)]
    places = [Dim(4), *[add(multiply(Dim(2 + axis), steps[axis]), Dim(axis)) for axis in (0, 1)], Dim(5)]
    tiles = _moved(b, input, places, _scratch(b, input, sizes_of(b, output), wide))
    return _moved(b, _transformed(b, tiles, aggregates.INPUT_MATRICES[fmr], wide), identity_map(6).results, output)


@TO_NESTS.on(linalg.WINOGRAD_OUTPUT)
def output_transform(b: Builder, value: Value, output: Value, fmr: str) -> Value:
    wide = _working_type(value)
    tiles = _transformed(b, value, aggregates.OUTPUT_MATRICES[fmr], wide)
    sides = [(Dim(axis), Constant(side)) for axis, side in enumerate(_tile_sides(tiles), 1)]
    places = (*[modulo(*side) for side in sides], *[divide("floordiv", *side) for side in sides], Dim(0), Dim(3))

    def added(inner: Builder, x: Value, out: Value) -> Value:
        return _as_float(inner, _joined(arith.ADDF, inner, out, x), out.type)

    return _nest(b, [(tiles, AffineMapAttr(4, 0, places))], output, added)
