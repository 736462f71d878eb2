"""A ranked tensor, and the ops of `tensor` on it. Sizes and elements that are in plain sight need no op."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Sequence
from typing import Any, TypeVar

from pyopt.conversions.stablehlo_to_linalg.scalars import (
    Scalar,
    Size,
    as_scalar,
    constant,
    flat_index,
    is_number,
    product,
    signless,
    stated,
)
from pyopt.definitions.binding import require
from pyopt.dialects import arith, linalg, tensor
from pyopt.dialects.shared.shaped.reshaping import collapsing_groups
from pyopt.dialects.shared.shaped.retyping import admissible, cast_to, size_among
from pyopt.dialects.shared.shaped.shapes import collapsed_shape, sizes
from pyopt.dialects.shared.shaped.slices import Index, Slice, list_parts
from pyopt.dialects.shared.sizes import without
from pyopt.ir.attributes import FloatAttr, IntegerAttr
from pyopt.ir.elements import DenseElementsAttr, scalar_type
from pyopt.ir.types import INDEX, ComplexType, Shape, TensorType, Type
from pyopt.ir.values import OpResult, Value
from pyopt.rewriting.builder import Builder

FEW = 32
"""A list of up to so many integers, such as a shape, is followed element by element."""
T = TypeVar("T")


def static_shape(shape: Iterable[Size]) -> Shape:
    return tuple([size if isinstance(size, int) and size >= 0 else None for size in shape])


def tensor_type(shape: Iterable[Size], element: Type) -> TensorType:
    return TensorType(static_shape(shape), signless(element))


def settled(stated: TensorType, shape: Sequence[Size]) -> list[Size]:
    """`shape`, with the sizes that a type states in place of computed ones."""
    return [size if fixed is None else fixed for fixed, size in zip(sizes(stated), shape, strict=True)]


def replaced(items: Sequence[T], axis: int, item: T) -> list[T]:
    found = list(items)
    found[axis] = item
    return found


def _indices(b: Builder, numbers: Iterable[Size]) -> list[Index]:
    """A negative number is undefined behaviour, which must not make the op invalid."""
    return [n if isinstance(n, int) and n >= 0 else as_scalar(b, n).value for n in numbers]


def empty(b: Builder, shape: Sequence[Size], element: Type) -> Tensor:
    dynamic = [size for size in _indices(b, shape) if isinstance(size, Value)]
    return Tensor(b, b.create(tensor.EMPTY, dynamic, result_types=[tensor_type(shape, element)]).result, element)


def listing(elements: Sequence[Scalar], shape: Sequence[int] = ()) -> Tensor:
    """By default, of rank 0."""
    b, element = elements[0].b, elements[0].element
    type_, values = tensor_type(shape, element), [each.value for each in elements]
    numbers = [number for value in values if isinstance(number := value.constant, IntegerAttr | FloatAttr)]
    if len(numbers) == len(values):
        return Tensor(b, b.create(arith.CONSTANT, value=DenseElementsAttr.from_scalars(type_, numbers)).result, element)
    return Tensor(b, b.create(tensor.FROM_ELEMENTS, values, result_types=[type_]).result, element)


class Tensor:
    """Its value is signless, and its `element` says how to read it."""

    def __init__(self, b: Builder, value: Value, element: Type) -> None:
        self.b = b
        self.value = value
        self.element = element
        self.static = sizes(value)
        self.rank = len(self.static)

    def holding(self, value: Value) -> Tensor:
        return Tensor(self.b, value, self.element)

    def cast(self, static: Shape) -> Tensor:
        return self.holding(cast_to(self.b, self.value, TensorType(static, signless(self.element))))

    # Sizes

    @property
    def shape(self) -> list[Size]:
        return [self.size(axis) for axis in range(self.rank)]

    def size(self, axis: int) -> Size:
        if (fixed := self.static[axis]) is not None:
            return fixed
        axis, source = axis % self.rank, _made_from(_made_from(self.value))
        if maker := source.produced_by(tensor.EMPTY):
            return Scalar(self.b, size_among(source, maker.operands, axis), INDEX)
        maker = source.produced_by(tensor.EXTRACT_SLICE)
        if maker and len(maker["sizes"]) == self.static.count(None):
            return Scalar(self.b, size_among(source, maker["sizes"], axis), INDEX)
        dim = self.b.create(tensor.DIM, source, constant(self.b, axis, INDEX).value, result_types=[INDEX])
        return Scalar(self.b, dim.result, INDEX)

    @property
    def is_empty(self) -> bool:
        return 0 in self.static

    # Elements

    @property
    def is_splat(self) -> bool:
        """Whether it is a constant of one number."""
        return isinstance(found := self.value.constant, DenseElementsAttr) and found.is_splat and not self.is_empty

    @property
    def is_listed(self) -> bool:
        """Whether it has few elements, which are at hand as scalars."""
        is_given = isinstance(self.value.constant, DenseElementsAttr) or self.value.produced_by(tensor.FROM_ELEMENTS)
        return bool(is_given) and math.prod([size or 0 for size in self.static]) <= FEW

    def at(self, *index: Size) -> Scalar:
        require(len(index) == self.rank, "an operand has another rank than it needs")
        if self.is_splat:
            return self._listed(0)
        pairs = zip(index, self.static, strict=True)
        if self.is_listed and all(isinstance(place, int) and 0 <= place < (size or 0) for place, size in pairs):
            return self._listed(flat_index(index, self.shape))
        places = [as_scalar(self.b, place).value for place in index]
        found = self.b.create(tensor.EXTRACT, self.value, places, result_types=[signless(self.element)])
        return Scalar(self.b, found.result, self.element)

    def _listed(self, place: Any) -> Scalar:
        if maker := self.value.produced_by(tensor.FROM_ELEMENTS):
            return Scalar(self.b, maker.operands[place], self.element)
        dense: Any = self.value.constant
        numbers, part = dense.scalars(), scalar_type(self.element)
        if isinstance(self.element, ComplexType):
            return stated(self.b, numbers[2 * place], part).with_imag(stated(self.b, numbers[2 * place + 1], part))
        return stated(self.b, numbers[place], part)

    def elements(self) -> list[Scalar]:
        """All of them, in row-major order."""
        require(None not in self.static, "the length of a list of sizes is not known")
        indices: list[tuple[int, ...]] = [()]
        for size in self.static:
            indices = [(*index, place) for index in indices for place in range(size or 0)]
        return [self.at(*index) for index in indices]

    def as_sizes(self, count: int) -> list[Size]:
        """The first elements of a vector."""
        return [self.at(place).as_size() for place in range(count)]

    def with_element(self, index: Sequence[Size], element: Scalar) -> Tensor:
        places = [as_scalar(self.b, place).value for place in index]
        op = self.b.create(tensor.INSERT, element.value, self.value, places, result_types=[self.value.type])
        return self.holding(op.result)

    # Slices

    def _box(self, offsets: Sequence[Size], shape: Sequence[Size], strides: Sequence[Size] | None) -> dict[str, Any]:
        box = Slice(*[_indices(self.b, numbers) for numbers in (offsets, shape, strides or [1] * self.rank)])
        return admissible(self.b, box, self.static).parts()

    def _is_whole(self, offsets: Sequence[Size], shape: Sequence[Size], strides: Sequence[Size] | None) -> bool:
        is_prefix = all(is_number(n, 0) for n in offsets) and all(is_number(n, 1) for n in strides or ())
        return is_prefix and None not in self.static and static_shape(shape) == self.static

    def part(
        self,
        offsets: Sequence[Size],
        shape: Sequence[Size],
        strides: Sequence[Size] | None = None,
        dropped: Collection[int] = (),
    ) -> Tensor:
        """A slice, without the axes `dropped`, along which its size is 1."""
        kept = without(shape, dropped)
        if 0 in static_shape(shape):
            return empty(self.b, kept, self.element)
        if self._is_whole(offsets, kept, strides):
            return self
        box, type_ = self._box(offsets, shape, strides), tensor_type(kept, self.element)
        return self.holding(self.b.create(tensor.EXTRACT_SLICE, source=self.value, **box, result_types=[type_]).result)

    def with_part(
        self,
        source: Tensor,
        offsets: Sequence[Size],
        strides: Sequence[Size] | None = None,
        dropped: Collection[int] = (),
    ) -> Tensor:
        if source.is_empty:
            return self
        own = source.shape
        if self._is_whole(offsets, own, strides):
            return source
        rest = iter(own)
        box = self._box(offsets, [1 if axis in dropped else next(rest) for axis in range(self.rank)], strides)
        types = [self.value.type]
        op = self.b.create(tensor.INSERT_SLICE, source=source.value, dest=self.value, **box, result_types=types)
        return self.holding(op.result)

    def span(self, axis: int, start: Size, size: Size) -> Tensor:
        return self.part(replaced([0] * self.rank, axis, start), replaced(self.shape, axis, size))

    def row(self, axis: int, place: Size) -> Tensor:
        """All that has this index along `axis`."""
        offsets = replaced([0] * self.rank, axis, place)
        return self.part(offsets, replaced(self.shape, axis, 1), dropped=[axis % self.rank])

    def with_row(self, axis: int, place: Size, row: Tensor) -> Tensor:
        return self.with_part(row, replaced([0] * self.rank, axis, place), dropped=[axis % self.rank])

    # Shapes

    def reshaped(self, shape: Sequence[Size]) -> Tensor:
        """By one op where sizes only merge or only split, and else by way of a vector."""
        static = static_shape(shape)
        if 0 in static or self.is_empty:
            return empty(self.b, shape, self.element)
        if None not in static + self.static:
            require(is_number(product(shape), math.prod(self.shape)), "its elements do not fill the shape")  # type: ignore[arg-type]
            if static == self.static:
                return self
        if not static or not self.rank:
            ones = self.cast((1,) * self.rank)
            return ones._collapsed([]) if self.rank else ones._expanded([], [1] * len(shape)) if static else ones
        if self.rank > len(static) and (groups := collapsing_groups(self.static, static)):
            return self._collapsed(groups)
        if self.rank < len(static) and (groups := collapsing_groups(static, self.static)):
            return self._expanded(groups, shape)
        flat = self._collapsed([list(range(self.rank))]) if self.rank > 1 else self
        return flat._expanded([list(range(len(shape)))], shape) if len(shape) > 1 else flat

    def _collapsed(self, groups: Sequence[Sequence[int]]) -> Tensor:
        type_ = TensorType(collapsed_shape(self.static, groups), signless(self.element))
        return self.holding(
            self.b.create(tensor.COLLAPSE_SHAPE, self.value, reassociation=groups, result_types=[type_]).result
        )

    def _expanded(self, groups: Sequence[Sequence[int]], shape: Sequence[Size]) -> Tensor:
        source, type_ = self.cast(collapsed_shape(static_shape(shape), groups)), tensor_type(shape, self.element)
        parts = list_parts("output_shape", _indices(self.b, shape))
        op = self.b.create(tensor.EXPAND_SHAPE, src=source.value, reassociation=groups, **parts, result_types=[type_])
        return self.holding(op.result)


def _made_from(value: Value) -> Value:
    """The output of the `linalg` op that gives `value`, which has its shape."""
    if isinstance(value, OpResult) and (maker := value.defining_op) and linalg.Structured.of(maker):
        return maker.operands[linalg.count_inputs(maker) + value.index]
    return value
