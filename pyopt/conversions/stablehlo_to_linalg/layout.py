"""Constants, and the ops that rearrange elements or tell sizes."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from pyopt.conversions.stablehlo_to_linalg.lowering import TO_LINALG, Settings, holds_numbers, lowers
from pyopt.conversions.stablehlo_to_linalg.nests import generate, mapped, named, transposed
from pyopt.conversions.stablehlo_to_linalg.scalars import (
    Scalar,
    Size,
    as_scalar,
    either,
    equal,
    is_number,
    larger,
    product,
    smaller,
)
from pyopt.conversions.stablehlo_to_linalg.tensors import FEW, Tensor, empty, listing, replaced, settled, static_shape
from pyopt.definitions.binding import require
from pyopt.dialects import arith, linalg, stablehlo as hlo
from pyopt.dialects.shared.shaped.shapes import sizes
from pyopt.dialects.shared.sizes import without
from pyopt.ir.affine import Constant
from pyopt.ir.elements import DenseElementsAttr, DenseResourceAttr, ElementsAttr, SparseElementsAttr
from pyopt.ir.operations import Operation
from pyopt.ir.types import IntegerType, ShapedType, TensorType
from pyopt.ir.values import Value
from pyopt.rewriting.conversion.converter import Converter

Ints = Sequence[int]


def _retyped(value: ElementsAttr, type_: ShapedType) -> ElementsAttr:
    if value.type is type_:
        return value
    if isinstance(value, DenseElementsAttr):
        return DenseElementsAttr.over(type_, value.buffer)
    if isinstance(value, SparseElementsAttr) and isinstance(few := value.values, DenseElementsAttr):
        return SparseElementsAttr(
            type_, value.indices, DenseElementsAttr(few.type.with_element(type_.element), few.data)
        )
    require(isinstance(value, DenseResourceAttr), "its elements cannot be read")
    return DenseResourceAttr(type_, *value.fields[1:])


@TO_LINALG.on(hlo.CONSTANT)
def constant(b: Converter, output: TensorType, op: Operation) -> Value:
    require(holds_numbers(output), f"'{output}' is no ranked tensor of plain numbers")
    return b.create(arith.CONSTANT, value=_retyped(op["value"], output), result_types=[output]).result


def given_shape(result: TensorType, vector: Tensor) -> list[Size]:
    return settled(result, vector.as_sizes(len(sizes(result))))


def _shape_with(result: TensorType, known: dict[int, Size]) -> list[Size]:
    shape = [known.get(axis) if size is None else size for axis, size in enumerate(sizes(result))]
    require(None not in shape, "nothing gives the dynamic size of its result")
    return [size for size in shape if size is not None]


# Broadcasts


def _broadcast(x: Tensor, shape: Sequence[Size], places: Ints, settings: Settings, kept: Collection[int]) -> Tensor:
    """The axes `kept` have their size in `shape`. The others have size 1."""
    b, order = x.b, sorted(kept, key=places.__getitem__)
    if len(kept) == len(shape) and list(places) == list(range(len(shape))):
        return x
    if not settings.primitive:
        loops = [place if axis in kept else Constant(0) for axis, place in enumerate(places)]
        return mapped(b, lambda each: each, [(x, loops)], shape, x.element)
    x = x.reshaped([x.size(axis) for axis in sorted(kept)]) if len(kept) < x.rank else x
    x = _transposed(x, [sorted(kept).index(axis) for axis in order], settings)
    added = without(range(len(shape)), [places[axis] for axis in kept])
    x = x.cast(static_shape(without(shape, added)))
    return named(linalg.BROADCAST, [x], empty(b, shape, x.element), dimensions=added)


@lowers(hlo.BROADCAST_IN_DIM)
def broadcast_in_dim(
    b: Converter, operand: Tensor, broadcast_dimensions: Ints, result: TensorType, settings: Settings
) -> Tensor:
    shape = _shape_with(result, dict(zip(broadcast_dimensions, operand.shape, strict=True)))
    bounded = [axis for axis, place in enumerate(broadcast_dimensions) if sizes(result)[place] is None]
    return broadcast_to(operand, shape, broadcast_dimensions, settings, bounded)


@lowers(hlo.BROADCAST)
def broadcast(b: Converter, operand: Tensor, broadcast_sizes: Ints, settings: Settings) -> Tensor:
    places = [len(broadcast_sizes) + axis for axis in range(operand.rank)]
    return _broadcast(operand, [*broadcast_sizes, *operand.shape], places, settings, range(operand.rank))


@lowers(hlo.DYNAMIC_BROADCAST_IN_DIM)
def dynamic_broadcast_in_dim(
    b: Converter, operand: Tensor, output_dimensions: Tensor, result: TensorType, op: Operation, settings: Settings
) -> Tensor:
    shape, kept = given_shape(result, output_dimensions), op["known_nonexpanding_dimensions"] or ()
    return broadcast_to(operand, shape, op["broadcast_dimensions"], settings, kept)


def broadcast_to(x: Tensor, shape: Sequence[Size], places: Ints, settings: Settings, kept: Ints = ()) -> Tensor:
    """Whether an axis of a dynamic size is repeated may only show when the program runs."""
    own, shape, sure, open_ = x.shape, list(shape), set(kept), set()
    for axis, place in enumerate(places):
        if is_number(equal(own[axis], shape[place]), True):
            sure.add(axis)
        elif isinstance(own[axis], Scalar):
            open_.add(axis)
        elif own[axis] != 1:
            require(isinstance(shape[place], Scalar), f"it cannot broadcast the size {own[axis]} to {shape[place]}")
            sure.add(axis)
            shape[place] = own[axis]
    if open_ <= sure:
        return _broadcast(x, shape, places, settings, sure)
    repeats = [axis not in sure and equal(size, 1) for axis, size in enumerate(own)]

    def element(*index: Scalar) -> Scalar:
        return x.at(*[either(x.b, is_one, 0, index[place]) for is_one, place in zip(repeats, places, strict=True)])

    return generate(x.b, shape, x.element, element)


# Other orders


def _transposed(x: Tensor, order: Ints, settings: Settings) -> Tensor:
    if not settings.primitive or list(order) == sorted(order):
        return transposed(x, order)
    return named(linalg.TRANSPOSE, [x], empty(x.b, [x.size(axis) for axis in order], x.element), permutation=order)


@lowers(hlo.TRANSPOSE)
def transpose(b: Converter, operand: Tensor, permutation: Ints, settings: Settings) -> Tensor:
    return _transposed(operand, permutation, settings)


@lowers(hlo.REVERSE)
def reverse(b: Converter, operand: Tensor, dimensions: Ints) -> Tensor:
    shape = operand.shape
    lasts = {axis: shape[axis] - 1 for axis in dimensions}

    def element(*index: Scalar) -> Scalar:
        return operand.at(*[lasts[axis] - place if axis in lasts else place for axis, place in enumerate(index)])

    return generate(b, shape, operand.element, element) if dimensions else operand


def _is_list_of_sizes(x: Tensor) -> bool:
    return isinstance(x.element, IntegerType) and x.rank <= 1 and (x.is_listed or x.static in ((), (1,)))


@lowers(hlo.RESHAPE)
def reshape(b: Converter, operand: Tensor, result: TensorType) -> Tensor:
    fixed = [size for size in sizes(result) if size is not None]
    if len(fixed) < len(sizes(result)):
        require(len(fixed) + 1 == len(sizes(result)), "nothing gives the dynamic sizes of its result")
        rest = product(operand.shape) // product([size or 1 for size in fixed])
        return operand.reshaped(settled(result, [rest] * len(sizes(result))))
    if result.element_count == 1 and not operand.is_empty:
        return listing([operand.at(*[0] * operand.rank)], fixed)
    return operand.reshaped(fixed)


@lowers(hlo.DYNAMIC_RESHAPE)
def dynamic_reshape(b: Converter, operand: Tensor, output_shape: Tensor, result: TensorType) -> Tensor:
    return operand.reshaped(given_shape(result, output_shape))


@lowers(hlo.CONCATENATE)
def concatenate(b: Converter, inputs: Sequence[Tensor], dimension: int, result: TensorType) -> Tensor:
    starts: list[Size] = [0]
    for each in inputs:
        starts.append(starts[-1] + each.size(dimension))
    if isinstance(total := starts[-1], int) and 0 < total <= FEW and all(map(_is_list_of_sizes, inputs)):
        return listing([element for each in inputs for element in each.elements()], [total])
    joined = empty(b, settled(result, replaced(inputs[0].shape, dimension, total)), result.element)
    for each, start in zip(inputs, starts, strict=False):
        joined = joined.with_part(each, replaced([0] * each.rank, dimension, start))
    return joined


# Indices and sizes


@lowers(hlo.IOTA)
def iota(b: Converter, iota_dimension: int, output: TensorType) -> Tensor:
    return generate(b, _shape_with(output, {}), output.element, lambda *index: index[iota_dimension].to(output.element))


@lowers(hlo.DYNAMIC_IOTA)
def dynamic_iota(b: Converter, output_shape: Tensor, iota_dimension: int, result: TensorType) -> Tensor:
    shape = given_shape(result, output_shape)
    return generate(b, shape, result.element, lambda *index: index[iota_dimension].to(result.element))


@lowers(hlo.GET_DIMENSION_SIZE)
def get_dimension_size(b: Converter, operand: Tensor, dimension: int, result: TensorType) -> Tensor:
    return listing([as_scalar(b, operand.size(dimension), result.element)])


@lowers(hlo.SET_DIMENSION_SIZE)
def set_dimension_size(b: Converter, operand: Tensor, size: Tensor, dimension: int) -> Tensor:
    """A dynamic size may also grow, up to its bound. What it gains is unspecified."""
    old, new = operand.size(dimension), larger(size.at().as_size(), 0)
    if isinstance(old, int):
        return operand.span(dimension, 0, new)
    grown = empty(b, replaced(operand.shape, dimension, new), operand.element)
    return grown.with_part(operand.span(dimension, 0, smaller(old, new)), [0] * operand.rank)
