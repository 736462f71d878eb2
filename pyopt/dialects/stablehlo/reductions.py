"""The ops that apply a region to elements: reductions, `map` and `sort`."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.definitions.binding import require
from pyopt.definitions.properties import I64_ARRAY, I64_ATTR
from pyopt.dialects.shared.sizes import without
from pyopt.dialects.stablehlo.attributes import Ints
from pyopt.dialects.stablehlo.bodies import accumulators, check_comparator, ranked
from pyopt.dialects.stablehlo.common import define_pure, signature_of
from pyopt.dialects.stablehlo.kinds import FALSE_BY_DEFAULT, PAIRS, TENSOR, TENSORS, Rows
from pyopt.dialects.stablehlo.shapes import (
    Dim,
    Tensor,
    common_dims,
    dims_of,
    require_axes,
    require_types,
    scalar,
    tensor_of,
)
from pyopt.dialects.stablehlo.windows import window_places
from pyopt.ir.blocks import Region
from pyopt.ir.types import Type

_OPTIONAL = I64_ARRAY.or_none()

REDUCE = define_pure(
    "reduce",
    "Combines the elements along some dimensions, with a region.",
    operands={"inputs": TENSORS, "init_values": TENSORS},
    properties={"dimensions": I64_ARRAY},
    regions=["body"],
    results={"results": TENSORS},
    same_size=True,
)
REDUCE_WINDOW = define_pure(
    "reduce_window",
    "Combines the elements under each place of a sliding window, with a region.",
    operands={"inputs": TENSORS, "init_values": TENSORS},
    properties={
        "window_dimensions": I64_ARRAY,
        **dict.fromkeys(("window_strides", "base_dilations", "window_dilations"), _OPTIONAL),
        "padding": PAIRS.or_none(),
    },
    regions=["body"],
    results={"results": TENSORS},
    same_size=True,
)
SELECT_AND_SCATTER = define_pure(
    "select_and_scatter",
    "Picks one element under each place of a sliding window, and combines a source element into its position.",
    operands={"operand": TENSOR, "source": TENSOR, "init_value": TENSOR},
    properties={"window_dimensions": _OPTIONAL, "window_strides": _OPTIONAL, "padding": PAIRS.or_none()},
    regions=["select", "scatter"],
    results={"result": TENSOR},
)
MAP = define_pure(
    "map",
    "Applies a region to the elements at each index.",
    operands={"inputs": TENSORS},
    properties={"dimensions": I64_ARRAY},
    regions=["computation"],
    results={"result": TENSOR},
)
SORT = define_pure(
    "sort",
    "Sorts tensors together along one dimension, by a region that says what comes first.",
    operands={"inputs": TENSORS},
    properties={"dimension": I64_ATTR.implying(-1), "is_stable": FALSE_BY_DEFAULT},
    regions=["comparator"],
    results={"results": TENSORS},
)


def _input_dims(inputs: Sequence[Tensor]) -> list[Dim]:
    require(inputs, "expects at least one input")
    return common_dims(inputs, "all inputs")


@REDUCE.infer
def reduced_types(
    inputs: Sequence[Tensor], init_values: Sequence[Tensor], dimensions: Ints, body: Region
) -> list[Type]:
    dims = _input_dims(inputs)
    require_axes("dimensions", dimensions, len(dims))
    kept = without(dims, dimensions)
    elements = accumulators(body, inputs, init_values, tuple([dim.size for dim in kept]))
    return [tensor_of(kept, element) for element in elements]


@REDUCE_WINDOW.infer
def window_reduced_types(
    inputs: Sequence[Tensor],
    init_values: Sequence[Tensor],
    window_dimensions: Ints,
    window_strides: Ints | None,
    base_dilations: Ints | None,
    window_dilations: Ints | None,
    padding: Rows | None,
    body: Region,
) -> list[Type]:
    dims = window_places(
        _input_dims(inputs), window_dimensions, window_strides, padding, base_dilations, window_dilations
    )
    return [tensor_of(dims, element) for element in accumulators(body, inputs, init_values, window_dimensions)]


@SELECT_AND_SCATTER.infer
def selected_and_scattered_type(
    operand: Tensor,
    source: Tensor,
    init_value: Tensor,
    window_dimensions: Ints | None,
    window_strides: Ints | None,
    padding: Rows | None,
    select: Region,
    scatter: Region,
) -> Type:
    check_comparator("select", select, [operand])
    (element,) = accumulators(scatter, [source], [init_value])
    places = window_places(dims_of(operand), window_dimensions or (), window_strides, padding)
    require_types("the source", [source], [tensor_of(places, operand.element)])
    return operand.with_element(element)


@MAP.infer
def mapped_type(inputs: Sequence[Tensor], dimensions: Ints, computation: Region) -> Type:
    dims, (taken, given) = _input_dims(inputs), signature_of(computation)
    require(dimensions == tuple(range(len(dims))), "expects dimensions to list all dimensions, in order")
    require_types("its region's arguments", taken, [scalar(each.element) for each in inputs])
    results = ranked("the values that its region returns", given)
    require(len(results) == 1 and not results[0].shape, "expects its region to return one scalar")
    return tensor_of(dims, results[0].element)


@SORT.infer
def sorted_types(inputs: Sequence[Tensor], dimension: int, comparator: Region) -> Sequence[Type]:
    rank = len(_input_dims(inputs))
    require(-rank <= dimension < rank, f"expects dimension to be in the range [-{rank}, {rank}), but got {dimension}")
    check_comparator("comparator", comparator, inputs)
    return inputs
