"""Builds StableHLO on tensors of static shapes, in NumPy's notation."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partialmethod
from typing import Any, TypeAlias

import numpy as np

from pyopt.conversions.terms import region_of
from pyopt.definitions.ops import OpDef
from pyopt.dialects import stablehlo as hlo
from pyopt.dialects.tf.sizes import Ints
from pyopt.ir.blocks import Region
from pyopt.ir.types import I1, I32, ComplexType, FloatType, TensorType, Type
from pyopt.ir.values import Value
from pyopt.rewriting.builder import Builder
from pyopt.running.values import to_elements

Operand: TypeAlias = "Tensor | float"
Edges = Sequence[Sequence[int]]
"""For each dimension, a number before and one after."""


class Tensor:
    """A value, and the builder for what is computed from it. Operators broadcast, and take numbers too.

    A method that would change nothing builds nothing.
    """

    def __init__(self, b: Builder, value: Value) -> None:
        type_: Any = value.type
        self.b, self.value = b, value
        self.shape: tuple[int, ...] = type_.shape
        self.element: Type = type_.element
        self.rank, self.size = len(self.shape), math.prod(self.shape)
        self.is_float = isinstance(self.element, FloatType | ComplexType)
        self.is_complex = isinstance(self.element, ComplexType)
        self.is_unsigned = getattr(self.element, "signedness", "") == "u"

    def make(
        self, kind: OpDef, *operands: Tensor, shape: Ints | None = None, to: Type | None = None, **parts: Any
    ) -> Tensor:
        """The result of an op. It is inferred, unless it is like this tensor but for a `shape` or the element `to`."""
        if shape is not None or to is not None:
            parts["result_types"] = [TensorType(self.shape if shape is None else tuple(shape), to or self.element)]
        return Tensor(self.b, self.b.create(kind, *[operand.value for operand in operands], **parts).result)

    def apply(self, kind: OpDef, *others: Operand, **parts: Any) -> Tensor:
        """An elementwise op."""
        return self.make(kind, *aligned(self, *others), **parts)

    def full(self, numbers: Any, shape: Ints | None = None, element: Type | None = None) -> Tensor:
        """A constant, by default of this tensor's type."""
        type_ = TensorType(self.shape if shape is None else tuple(shape), element or self.element)
        return constant(self.b, numbers, type_)

    def iota(self, shape: Ints, axis: int, element: Type = I32) -> Tensor:
        return self.make(hlo.IOTA, shape=shape, to=element, iota_dimension=axis % len(shape))

    def convert(self, element: Type) -> Tensor:
        return self if element is self.element else self.make(hlo.CONVERT, self, to=element)

    # Layout

    def reshape(self, shape: Iterable[int]) -> Tensor:
        return self if (sizes := tuple(shape)) == self.shape else self.make(hlo.RESHAPE, self, shape=sizes)

    def transpose(self, order: Iterable[int]) -> Tensor:
        axes = [axis % self.rank for axis in order]
        return self if axes == sorted(axes) else self.make(hlo.TRANSPOSE, self, permutation=axes)

    def broadcast(self, shape: Ints, axes: Iterable[int] | None = None) -> Tensor:
        """Its dimensions become `axes`, by default the last ones."""
        places = list(range(len(shape) - self.rank, len(shape)) if axes is None else axes)
        if tuple(shape) == self.shape and places == sorted(places):
            return self
        return self.make(hlo.BROADCAST_IN_DIM, self, shape=shape, broadcast_dimensions=places)

    def reverse(self, axes: Iterable[int]) -> Tensor:
        turned = sorted([axis % self.rank for axis in axes if self.shape[axis] > 1])
        return self.make(hlo.REVERSE, self, dimensions=turned) if turned else self

    def slice(self, spans: Sequence[range]) -> Tensor:
        """Each span goes upward."""
        if tuple(map(len, spans)) == self.shape:
            return self
        starts, ends = [span[0] if span else 0 for span in spans], [span[-1] + 1 if span else 0 for span in spans]
        steps = [span.step if len(span) > 1 else 1 for span in spans]
        return self.make(hlo.SLICE, self, start_indices=starts, limit_indices=ends, strides=steps)

    def part(self, axis: int, start: int, end: int) -> Tensor:
        spans = list(map(range, self.shape))
        spans[axis] = range(start, end)
        return self.slice(spans)

    def parts(self, axis: int = -1) -> list[Tensor]:
        """One for each place along a dimension, which they keep."""
        return [self.part(axis, place, place + 1) for place in range(self.shape[axis])]

    def pad(self, edges: Edges, value: Operand = 0, gaps: Ints | None = None) -> Tensor:
        """A negative edge crops."""
        if not any(map(any, edges)) and not any(gaps or ()):
            return self
        lows, highs = zip(*edges, strict=True)
        fill = value if isinstance(value, Tensor) else self.full(value, ())
        gaps = gaps or [0] * self.rank
        return self.make(hlo.PAD, self, fill, edge_padding_low=lows, edge_padding_high=highs, interior_padding=gaps)

    def pad_along(self, axis: int, low: int, high: int, value: Operand = 0) -> Tensor:
        return self.pad([(low, high) if each == axis % self.rank else (0, 0) for each in range(self.rank)], value)

    # Reductions

    def limits(self) -> tuple[float, float]:
        """The least and the greatest number of its element type."""
        element: Any = self.element
        if self.is_float:
            return -math.inf, math.inf
        least = 0 if self.is_unsigned or element is I1 else -(1 << element.width - 1)
        return least, least + (1 << element.width) - 1

    def neutral(self, kind: OpDef) -> float:
        """The number that this op combines with any other to give that other."""
        if kind in (hlo.MAXIMUM, hlo.MINIMUM):
            return self.limits()[kind is hlo.MINIMUM]
        return int(kind in (hlo.MULTIPLY, hlo.AND))

    def combiner(self, kind: OpDef) -> Region:
        return region(self.b, [TensorType((), self.element)] * 2, lambda x, y: [x.apply(kind, y)])

    def reduce(self, kind: OpDef, axes: Iterable[int], *, keep: bool = False) -> Tensor:
        if not (gone := sorted([axis % self.rank for axis in axes])):
            return self
        found = self.make(
            hlo.REDUCE, self, self.full(self.neutral(kind), ()), dimensions=gone, regions=[self.combiner(kind)]
        )
        return found.reshape([1 if axis in gone else size for axis, size in enumerate(self.shape)]) if keep else found

    def sum(self, axes: Iterable[int], *, keep: bool = False) -> Tensor:
        return self.reduce(hlo.ADD, axes, keep=keep)

    def reduce_windows(self, kind: OpDef, widths: Ints, strides: Ints, edges: Edges) -> Tensor:
        parts: dict[str, Any] = {"window_dimensions": widths, "window_strides": strides, "padding": edges}
        return self.make(
            hlo.REDUCE_WINDOW, self, self.full(self.neutral(kind), ()), regions=[self.combiner(kind)], **parts
        )

    # Operators

    def _binary(self, kind: OpDef, other: Operand) -> Tensor:
        return self.apply(kind, other)

    def _reflected(self, kind: OpDef, other: Operand) -> Tensor:
        return self.make(kind, *aligned(other, self))

    def compare(self, direction: str, other: Operand) -> Tensor:
        return self.apply(hlo.COMPARE, other, comparison_direction=direction)

    __add__ = __radd__ = partialmethod(_binary, hlo.ADD)
    __mul__ = __rmul__ = partialmethod(_binary, hlo.MULTIPLY)
    __sub__, __rsub__ = partialmethod(_binary, hlo.SUBTRACT), partialmethod(_reflected, hlo.SUBTRACT)
    __truediv__, __rtruediv__ = partialmethod(_binary, hlo.DIVIDE), partialmethod(_reflected, hlo.DIVIDE)
    __mod__ = partialmethod(_binary, hlo.REMAINDER)
    """With `/`, it rounds toward zero."""
    __and__, __or__, __xor__ = (
        partialmethod(_binary, hlo.AND),
        partialmethod(_binary, hlo.OR),
        partialmethod(_binary, hlo.XOR),
    )
    __lshift__, __rshift__ = partialmethod(_binary, hlo.SHIFT_LEFT), partialmethod(_binary, hlo.SHIFT_RIGHT_LOGICAL)
    maximum, minimum = partialmethod(_binary, hlo.MAXIMUM), partialmethod(_binary, hlo.MINIMUM)
    __lt__, __le__, equals = partialmethod(compare, "LT"), partialmethod(compare, "LE"), partialmethod(compare, "EQ")
    __gt__, __ge__, differs = partialmethod(compare, "GT"), partialmethod(compare, "GE"), partialmethod(compare, "NE")

    def __neg__(self) -> Tensor:
        return self.apply(hlo.NEGATE)

    def __invert__(self) -> Tensor:
        return self.apply(hlo.NOT)

    def __abs__(self) -> Tensor:
        return self if self.is_unsigned else self.apply(hlo.ABS)

    def clip(self, low: Operand, high: Operand) -> Tensor:
        return self.minimum(high).maximum(low)

    def conjugate(self) -> Tensor:
        return self.apply(hlo.REAL).apply(hlo.COMPLEX, -self.apply(hlo.IMAG)) if self.is_complex else self


def constant(b: Builder, numbers: Any, type_: TensorType) -> Tensor:
    """`numbers` broadcast to the type."""
    shape: Any = type_.shape
    return Tensor(b, b.create(hlo.CONSTANT, value=to_elements(np.broadcast_to(numbers, shape), type_)).result)


def aligned(*operands: Operand) -> list[Tensor]:
    """In one shape. A number gets the element type of the last tensor."""
    tensors = [operand for operand in operands if isinstance(operand, Tensor)]
    shape = np.broadcast_shapes(*[tensor.shape for tensor in tensors])
    return [x.broadcast(shape) if isinstance(x, Tensor) else tensors[-1].full(x, shape) for x in operands]


def where(condition: Tensor, chosen: Operand, other: Operand) -> Tensor:
    """One of the two choices must be a tensor."""
    return condition.make(hlo.SELECT, *aligned(condition, chosen, other))


def concatenate(parts: Sequence[Tensor], axis: int) -> Tensor:
    first, *rest = [part for part in parts if part.size] or parts
    return first.make(hlo.CONCATENATE, first, *rest, dimension=axis % first.rank) if rest else first


def stack(parts: Sequence[Tensor], axis: int) -> Tensor:
    shape, axis = parts[0].shape, axis % (parts[0].rank + 1)
    return concatenate([part.reshape([*shape[:axis], 1, *shape[axis:]]) for part in parts], axis)


def region(b: Builder, types: Sequence[Type], body: Callable[..., Sequence[Tensor]]) -> Region:
    return region_of(b, types, lambda *values: [x.value for x in body(*[Tensor(b, value) for value in values])])


def take(table: Tensor, indices: Tensor, axis: int = 0, batch: int = 0) -> Tensor:
    """The slices along `axis`. The first `batch` dimensions of both go together."""
    if not table.size:  # No index is inside it, so this is in a loop or a branch that does not run.
        return table.full(0, table.shape[:axis] + indices.shape[batch:] + table.shape[axis + 1 :])
    after = axis + indices.rank - batch
    numbers = hlo.GatherDimensions(
        offset_dims=(*range(batch, axis), *range(after, after + table.rank - axis - 1)),
        collapsed_slice_dims=(axis,),
        operand_batching_dims=tuple(range(batch)),
        start_indices_batching_dims=tuple(range(batch)),
        start_index_map=(axis,),
        index_vector_dim=indices.rank,
    )
    sizes = [1 if each < batch or each == axis else size for each, size in enumerate(table.shape)]
    return table.make(hlo.GATHER, table, indices, dimension_numbers=numbers, slice_sizes=sizes)


def gather(table: Tensor, points: Tensor) -> Tensor:
    """The last dimension of `points` has indices into the first ones of `table`."""
    depth, start = points.shape[-1], points.rank - 1
    if not table.size:
        return table.full(0, points.shape[:-1] + table.shape[depth:])
    if not depth:
        return table.broadcast(points.shape[:-1] + table.shape)
    leading, offsets = tuple(range(depth)), tuple(range(start, start + table.rank - depth))
    numbers = hlo.GatherDimensions(offsets, leading, (), (), leading, start)
    return table.make(
        hlo.GATHER, table, points, dimension_numbers=numbers, slice_sizes=(1,) * depth + table.shape[depth:]
    )


def scatter(table: Tensor, points: Tensor, updates: Tensor, kind: OpDef | None) -> Tensor:
    """Combines slices as `gather` finds them, or without an op replaces them. A point outside is dropped."""
    if not updates.size or not table.size:
        return table
    leading, start = tuple(range(points.shape[-1])), points.rank - 1
    numbers = hlo.ScatterDimensions(tuple(range(start, updates.rank)), leading, (), (), leading, start)
    body = table.combiner(kind) if kind else region(table.b, [TensorType((), table.element)] * 2, lambda _, new: [new])
    return table.make(hlo.SCATTER, table, points, updates, scatter_dimension_numbers=numbers, regions=[body])


def _corner(x: Tensor, starts: Mapping[int, Tensor]) -> list[Tensor]:
    zero = next(iter(starts.values())).full(0)
    return [starts[axis].convert(zero.element) if axis in starts else zero for axis in range(x.rank)]


def dynamic_slice(x: Tensor, starts: Mapping[int, Tensor], shape: Ints) -> Tensor:
    """It starts at 0 in the other dimensions."""
    if not x.size:
        return x.full(0, shape)
    return x.make(hlo.DYNAMIC_SLICE, x, *_corner(x, starts), slice_sizes=shape) if starts else x


def placed(part: Tensor, starts: Mapping[int, Tensor], shape: Ints) -> Tensor:
    """Zeros, of which `dynamic_slice` gives `part`."""
    return part.make(hlo.DYNAMIC_UPDATE_SLICE, part.full(0, shape), part, *_corner(part, starts)) if starts else part
