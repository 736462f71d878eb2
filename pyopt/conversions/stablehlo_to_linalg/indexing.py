"""`gather` and `scatter`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pyopt.conversions.stablehlo_to_linalg.lowering import lowers
from pyopt.conversions.stablehlo_to_linalg.nests import branch, converted, generate, generic, nest, on_scalars, whole
from pyopt.conversions.stablehlo_to_linalg.scalars import Scalar, Size, all_of, clamped, larger, smaller
from pyopt.conversions.stablehlo_to_linalg.tensors import Tensor, settled
from pyopt.dialects import stablehlo as hlo
from pyopt.dialects.shared.sizes import without
from pyopt.ir.blocks import Region
from pyopt.ir.types import TensorType, element_type
from pyopt.rewriting.conversion.converter import Converter

Sizes = Sequence[Size]


def _starts(indices: Tensor, numbers: Any, entry: Sizes) -> dict[int, Size]:
    """For each axis that the indices speak of, where one entry of their list starts."""
    *_, mapped, vector = numbers.fields
    before, after = entry[:vector], entry[vector:]
    if vector == indices.rank:
        return {axis: indices.at(*entry).as_size() for axis in mapped}
    return {axis: indices.at(*before, place, *after).as_size() for place, axis in enumerate(mapped)}


def _batch_places(numbers: Any, entry: Sizes) -> dict[int, Size]:
    _, _, batch, index_batch, _, vector = numbers.fields
    return {axis: entry[place - (place > vector)] for axis, place in zip(batch, index_batch, strict=True)}


def _interleaved(listed: Sizes, window: Sizes, window_axes: Sequence[int]) -> list[Size]:
    rest = {False: iter(listed), True: iter(window)}
    return [next(rest[axis in window_axes]) for axis in range(len(listed) + len(window))]


@lowers(hlo.GATHER)
def gather(
    b: Converter,
    operand: Tensor,
    start_indices: Tensor,
    dimension_numbers: hlo.GatherDimensions,
    slice_sizes: Sizes,
    result: TensorType,
) -> Tensor:
    numbers = dimension_numbers
    kept = without(range(operand.rank), numbers.collapsed_slice_dims + numbers.operand_batching_dims)
    listed = without(start_indices.shape, [numbers.index_vector_dim])
    shape = settled(result, _interleaved(listed, [slice_sizes[axis] for axis in kept], numbers.offset_dims))
    lasts = {axis: operand.size(axis) - (slice_sizes[axis] if axis in kept else 1) for axis in numbers.start_index_map}

    def element(*index: Scalar) -> Scalar:
        entry = without(index, numbers.offset_dims)
        places = {axis: clamped(start, lasts[axis]) for axis, start in _starts(start_indices, numbers, entry).items()}
        places |= _batch_places(numbers, entry)
        for axis, along in zip(kept, numbers.offset_dims, strict=True):
            places[axis] = index[along] + places.get(axis, 0)
        return operand.at(*[places.get(axis, 0) for axis in range(operand.rank)])

    return generate(b, shape, result.element, element)


@lowers(hlo.DYNAMIC_GATHER)
def dynamic_gather(b: Converter, *operands: Tensor, dimension_numbers: Any, result: TensorType) -> Tensor:
    operand, indices, slice_sizes = operands
    return gather(b, operand, indices, dimension_numbers, slice_sizes.as_sizes(operand.rank), result)


@lowers(hlo.TORCH_INDEX_SELECT)
def torch_index_select(b: Converter, operand: Tensor, index: Tensor, dim: int, batch_dims: int, result: Any) -> Tensor:
    axis, batch = dim + operand.rank * (dim < 0), batch_dims + index.rank * (batch_dims < 0)
    own, end = operand.shape, axis + index.rank - batch

    def element(*at: Scalar) -> Scalar:
        return operand.at(*at[:axis], index.at(*at[:batch], *at[axis:end]).as_size(), *at[end:])

    return generate(b, settled(result, [*own[:axis], *index.shape[batch:], *own[axis + 1 :]]), result.element, element)


@lowers(hlo.SCATTER)
def scatter(
    b: Converter,
    inputs: Sequence[Tensor],
    scatter_indices: Tensor,
    updates: Sequence[Tensor],
    scatter_dimension_numbers: hlo.ScatterDimensions,
    update_computation: Region,
) -> list[Tensor]:
    """A loop over the indices updates one window at a time, in place. What lies outside the inputs is skipped."""
    numbers, combine = scatter_dimension_numbers, on_scalars(b, update_computation)
    pairs = zip(inputs, update_computation.entry.argument_types, strict=False)
    totals = [converted(x, element_type(type_)) for x, type_ in pairs]
    if inputs[0].is_empty or updates[0].is_empty:
        return totals
    shape, given, window_axes = inputs[0].shape, updates[0].shape, numbers.update_window_dims
    dropped = numbers.inserted_window_dims + numbers.input_batching_dims
    kept, listed_axes = without(range(len(shape)), dropped), without(range(len(given)), window_axes)

    def update(entry: Sizes, *targets: Tensor) -> list[Tensor]:
        starts = _starts(scatter_indices, numbers, entry)
        is_inside = all_of([(start >= 0) & (start < shape[axis]) for axis, start in starts.items() if axis in dropped])
        places = {axis: clamped(start, shape[axis] - 1) for axis, start in starts.items() if axis in dropped}
        places |= _batch_places(numbers, entry)
        skipped: list[Size] = [0] * len(kept)
        window = [given[axis] for axis in window_axes]
        for n, axis in enumerate(kept):
            if axis in starts:
                places[axis], skipped[n], window[n] = _clipped(starts[axis], window[n], shape[axis])
        corner = [places.get(axis, 0) for axis in range(len(shape))]

        def joined(*elements: Scalar) -> list[Scalar]:
            new, old = elements[: len(targets)], elements[len(targets) :]
            return branch(is_inside, old, lambda: combine(*old, *new), lambda: old)

        if not window:
            found = joined(*[x.at(*entry) for x in updates], *[x.at(*corner) for x in targets])
            return [x.with_element(corner, each) for x, each in zip(targets, found, strict=True)]
        offsets, box = _interleaved(entry, skipped, window_axes), _interleaved([1] * len(entry), window, window_axes)
        news = [whole(x.part(offsets, box, dropped=listed_axes)) for x in updates]
        olds = [whole(x.part(corner, _interleaved([1] * len(dropped), window, kept), None, dropped)) for x in targets]
        parts = generic(news, olds, joined)
        return [x.with_part(part, corner, dropped=dropped) for x, part in zip(targets, parts, strict=True)]

    has_room = all_of([shape[axis] > 0 for axis in dropped])
    return branch(has_room, totals, lambda: nest(b, without(given, window_axes), totals, update), lambda: totals)


def _clipped(start: Size, length: Size, size: Size) -> tuple[Size, Size, Size]:
    """Of a window, the part that is within `size`: where it starts there and in the window, and its length."""
    start = larger(smaller(start, size), -length)
    first = larger(start, 0)
    return first, first - start, smaller(start + length, size) - first
