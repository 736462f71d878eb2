"""The ops that read or write at many places, which a tensor of indices gives."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.definitions.binding import require
from pyopt.definitions.constraints import Exactly
from pyopt.definitions.integers import Integers
from pyopt.definitions.properties import I64_ARRAY, I64_ATTR
from pyopt.definitions.records import record_property
from pyopt.dialects.shared.sizes import shapes_agree, sizes_agree, spell_shape, without
from pyopt.dialects.stablehlo.attributes import GatherDimensions, ScatterDimensions
from pyopt.dialects.stablehlo.bodies import accumulators
from pyopt.dialects.stablehlo.common import define_pure, never_speculatable
from pyopt.dialects.stablehlo.kinds import FALSE_BY_DEFAULT, INT, INT_TENSOR, TENSOR, TENSORS, tensors
from pyopt.dialects.stablehlo.shapes import (
    Dim,
    Tensor,
    common_dims,
    dims_of,
    is_static,
    require_axes,
    require_axis,
    require_length,
    tensor_of,
)
from pyopt.dialects.stablehlo.slices import require_box
from pyopt.ir.blocks import Region
from pyopt.ir.operations import Operation
from pyopt.ir.types import INDEX, Type

_GATHER = {"dimension_numbers": record_property(GatherDimensions), "indices_are_sorted": FALSE_BY_DEFAULT}
GATHER = define_pure(
    "gather",
    "Reads a box of the operand at each of many starts.",
    operands={"operand": TENSOR, "start_indices": INT_TENSOR},
    properties={**_GATHER, "slice_sizes": I64_ARRAY},
    results={"result": TENSOR},
)
DYNAMIC_GATHER = define_pure(
    "dynamic_gather",
    "`gather` with box sizes that are an operand.",
    operands={"operand": TENSOR, "start_indices": INT_TENSOR, "slice_sizes": tensors(INT, rank=1, static=True)},
    properties=_GATHER,
    results={"result": TENSOR},
)
SCATTER = define_pure(
    "scatter",
    "Combines updates into the inputs, a box at each of many starts.",
    operands={"inputs": TENSORS, "scatter_indices": tensors(INT, Exactly(INDEX)), "updates": TENSORS},
    properties={
        "scatter_dimension_numbers": record_property(ScatterDimensions),
        "indices_are_sorted": FALSE_BY_DEFAULT,
        "unique_indices": FALSE_BY_DEFAULT,
    },
    regions=["update_computation"],
    results={"results": TENSORS},
    same_size=True,
)
TORCH_INDEX_SELECT = define_pure(
    "torch_index_select",
    "Picks slices along one dimension, by a tensor of indices.",
    operands={"operand": TENSOR, "index": TENSOR},
    properties={"dim": I64_ATTR, "batch_dims": I64_ATTR},
    results={"result": TENSOR},
)
never_speculatable(TORCH_INDEX_SELECT)


@GATHER.speculatable_if
@SCATTER.speculatable_if
def _promises_nothing(op: Operation) -> bool:
    """Indices that are not sorted or unique as promised make the op undefined."""
    promises = op["indices_are_sorted"] or (op.definition is SCATTER and op["unique_indices"])
    return not promises and all(map(is_static, op.operand_types))


def _index_dims(operand: Tensor, indices: Tensor, numbers: GatherDimensions | ScatterDimensions) -> list[Dim]:
    """Check what gather and scatter share, and return the dimensions of `indices` that list the starts.

    Their dimension numbers have the same six fields under other names.
    """
    window, dropped, batch, index_batch, mapped, vector = numbers.fields
    window_name, dropped_name, batch_name, index_batch_name, mapped_name, _ = numbers.parameters
    rank, index_rank = len(operand.shape), len(indices.shape)
    require(
        len(window) + len(dropped) + len(batch) == rank,
        f"expects {window_name}, {dropped_name} and {batch_name} to have {rank} entries in all, the operand's rank",
    )
    require_axis("index_vector_dim", vector, index_rank + 1)
    if (length := indices.shape[vector] if vector < index_rank else 1) is not None:
        require_length(mapped_name, mapped, length, "number in an index vector")
    starts = without(dims_of(indices), [vector])
    require_axes(window_name, window, len(starts) + len(window), ordered=True)
    require_axes(dropped_name, dropped, rank, ordered=True)
    require_axes(batch_name, batch, rank, ordered=True)
    require_axes(f"{dropped_name} and {batch_name}", dropped + batch, rank)
    require_axes(f"{mapped_name} and {batch_name}", mapped + batch, rank)
    require_axes(index_batch_name, index_batch, index_rank)
    require(vector not in index_batch, f"expects {index_batch_name} not to include index_vector_dim")
    require(
        shapes_agree([operand.shape[axis] for axis in batch], [indices.shape[axis] for axis in index_batch]),
        f"expects {batch_name} and {index_batch_name} to pair dimensions of the same sizes",
    )
    return starts


@GATHER.infer
def gathered_type(
    operand: Tensor, start_indices: Tensor, dimension_numbers: GatherDimensions, slice_sizes: Sequence[int | None]
) -> Tensor:
    dims = _index_dims(operand, start_indices, dimension_numbers)
    require_box("slice_sizes", slice_sizes, operand)
    dropped = dimension_numbers.collapsed_slice_dims + dimension_numbers.operand_batching_dims
    for axis in dropped:
        require((slice_sizes[axis] or 0) <= 1, f"expects a slice size of at most 1 in dimension {axis}, which it drops")
    for place, dim in zip(dimension_numbers.offset_dims, without(list(map(Dim, slice_sizes)), dropped), strict=True):
        dims.insert(place, dim)
    return tensor_of(dims, operand.element)


@DYNAMIC_GATHER.infer
def dynamically_gathered_type(
    operand: Tensor,
    start_indices: Tensor,
    slice_sizes: Tensor,
    slice_sizes_value: Integers | None,
    dimension_numbers: GatherDimensions,
) -> Tensor:
    rank = len(operand.shape)
    require(slice_sizes.shape == (rank,), f"expects {rank} slice sizes, one for each dimension of the operand")
    return gathered_type(operand, start_indices, dimension_numbers, slice_sizes_value or [None] * rank)


never_speculatable(DYNAMIC_GATHER)


@SCATTER.constrain
def check_scatter(
    inputs: Sequence[Tensor],
    scatter_indices: Tensor,
    updates: Sequence[Tensor],
    scatter_dimension_numbers: ScatterDimensions,
) -> None:
    require(inputs, "expects at least one input")
    numbers, whole = scatter_dimension_numbers, common_dims(inputs, "all inputs")
    starts = [dim.size for dim in _index_dims(inputs[0], scatter_indices, numbers)]
    given, rank = common_dims(updates, "all updates"), len(starts) + len(numbers.update_window_dims)
    require(len(given) == rank, f"expects the updates to have the rank {rank}, but got {len(given)}")
    require(
        all(map(sizes_agree, [dim.size for dim in without(given, numbers.update_window_dims)], starts)),
        f"expects the updates, apart from update_window_dims, to have the shape {spell_shape(starts)} of the indices",
    )
    room = without(whole, numbers.inserted_window_dims + numbers.input_batching_dims)
    window = [given[axis].size for axis in numbers.update_window_dims]
    require_box("the updates' window", window, tensor_of(room, inputs[0].element))


@SCATTER.infer
def scattered_types(inputs: Sequence[Tensor], updates: Sequence[Tensor], update_computation: Region) -> list[Type]:
    elements = accumulators(update_computation, inputs, [Tensor((), update.element) for update in updates])
    return [each.with_element(element) for each, element in zip(inputs, elements, strict=True)]
