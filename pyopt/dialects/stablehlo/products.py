"""Matrix products and convolutions. Their results may have another element type, in which they accumulate."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.definitions.binding import require
from pyopt.definitions.integers import Integers, all_known, constant_integers
from pyopt.definitions.properties import BOOL_ARRAY, I64_ARRAY, STRING
from pyopt.definitions.records import record_property
from pyopt.definitions.storage import Storage
from pyopt.dialects.quant import UniformType
from pyopt.dialects.shared.sizes import shapes_agree, sizes_agree, spell_shape, without
from pyopt.dialects.stablehlo.attributes import PRECISIONS, ConvDimensions, DotAlgorithm, DotDimensions, Ints
from pyopt.dialects.stablehlo.common import FUNCTIONAL, define_pure, never_speculatable, stated_element
from pyopt.dialects.stablehlo.kinds import ANY_QUANT_TENSOR, COUNT, INT, PAIRS, TENSOR, Rows, rows_of, tensors
from pyopt.dialects.stablehlo.shapes import (
    Dim,
    Tensor,
    dims_of,
    require_axes,
    require_length,
    require_same_elements,
    tensor_of,
)
from pyopt.dialects.stablehlo.windows import window_places
from pyopt.ir.operations import Operation
from pyopt.ir.types import FloatType, Type

_FACTORS = {"lhs": TENSOR, "rhs": ANY_QUANT_TENSOR}

DOT = define_pure(
    "dot",
    "The product of two vectors or matrices.",
    operands=_FACTORS,
    properties={"precision_config": PRECISIONS},
    results={"result": ANY_QUANT_TENSOR},
    syntax=f"$lhs `,` $rhs (`,` `precision` `=` $precision_config^)? {FUNCTIONAL}",
)
DOT_GENERAL = define_pure(
    "dot_general",
    "Sums products over paired dimensions, for each index of the batch dimensions.",
    operands=_FACTORS,
    properties={
        "dot_dimension_numbers": record_property(DotDimensions),
        "precision_config": PRECISIONS,
        "algorithm": record_property(DotAlgorithm).or_none(),
    },
    results={"result": ANY_QUANT_TENSOR},
    syntax="$lhs `,` $rhs `,` custom<DotDimensionNumbers>($dot_dimension_numbers) "
    f"(`,` `precision` `=` $precision_config^)? (`,` `algorithm` `=` $algorithm^)? {FUNCTIONAL}",
    storage=Storage(added=["algorithm"]),
)
EINSUM = define_pure(
    "einsum",
    "A product of two tensors, in Einstein's notation.",
    operands={"lhs": TENSOR, "rhs": TENSOR},
    properties={"einsum_config": STRING},
    results={"result": TENSOR},
    syntax=f"$lhs `,` $rhs `,` `config` `=` $einsum_config {FUNCTIONAL}",
)
UNARY_EINSUM = define_pure(
    "unary_einsum",
    "Sums and reorders one tensor, in Einstein's notation.",
    operands={"operand": TENSOR},
    properties={"einsum_config": STRING},
    results={"result": TENSOR},
    syntax=f"$operand `,` `config` `=` $einsum_config {FUNCTIONAL}",
)

_CONVOLUTION = {
    **dict.fromkeys(("window_strides", "lhs_dilation", "rhs_dilation"), I64_ARRAY.or_none()),
    "window_reversal": BOOL_ARRAY.or_none(),
    "dimension_numbers": record_property(ConvDimensions),
    "feature_group_count": COUNT,
    "batch_group_count": COUNT,
    "precision_config": PRECISIONS,
}
CONVOLUTION = define_pure(
    "convolution",
    "Slides a kernel over a tensor, and sums the products at each place.",
    operands=_FACTORS,
    properties={**_CONVOLUTION, "padding": PAIRS.or_none()},
    results={"result": ANY_QUANT_TENSOR},
    syntax="`(` $lhs `,` $rhs `)` `dim_numbers` `=` custom<ConvolutionDimensions>($dimension_numbers) `,` `window` `=` "
    f"custom<Window>($window_strides, $padding, $lhs_dilation, $rhs_dilation, $window_reversal) {FUNCTIONAL}",
)
DYNAMIC_CONV = define_pure(
    "dynamic_conv",
    "`convolution` with padding that is an operand.",
    operands={**_FACTORS, "padding": tensors(INT, rank=2, static=True)},
    properties=_CONVOLUTION,
    results={"result": ANY_QUANT_TENSOR},
)


@DOT.constrain
@DOT_GENERAL.constrain
@CONVOLUTION.constrain
@DYNAMIC_CONV.constrain
def check_precisions(precision_config: Sequence[str] | None) -> None:
    require(len(precision_config or ()) <= 2, "expects at most two precisions, one for each operand")


def _check_quantized(lhs: Type, rhs: Type, result: Type) -> None:
    """Either all are quantized, or only `rhs`, the weights."""
    if not any(isinstance(element, UniformType) for element in (lhs, rhs, result)):
        return
    require(isinstance(rhs, UniformType), "expects rhs to be quantized if anything is")
    assert isinstance(rhs, UniformType)
    if not (isinstance(lhs, UniformType) and isinstance(result, UniformType)):
        require(
            lhs is rhs.expressed is result, "expects lhs and the result both to be quantized, or what rhs expresses"
        )
        return
    require(lhs.width == rhs.width, "expects lhs and rhs to have one storage type")
    require(lhs.expressed is rhs.expressed is result.expressed, "expects one expressed type for operands and result")
    require(rhs.is_per_axis or not result.is_per_axis, "expects the result to be quantized per tensor, as rhs is")


def product_dims(lhs: Tensor, rhs: Tensor, numbers: Sequence[Ints]) -> tuple[list[Dim], list[Dim], list[Dim]]:
    """The batch dimensions, and the other ones that each side keeps. `numbers` are as in `DotDimensions`."""
    lhs_batch, rhs_batch, lhs_summed, rhs_summed = numbers
    left, right = dims_of(lhs), dims_of(rhs)
    require_axes("the batching and contracting dimensions of lhs", lhs_batch + lhs_summed, len(left))
    require_axes("the batching and contracting dimensions of rhs", rhs_batch + rhs_summed, len(right))
    for kind, these, those in (("batching", lhs_batch, rhs_batch), ("contracting", lhs_summed, rhs_summed)):
        a, b = [lhs.shape[axis] for axis in these], [rhs.shape[axis] for axis in those]
        require(
            shapes_agree(a, b),
            f"expects the {kind} dimensions to have the same sizes, but got {spell_shape(a)} and {spell_shape(b)}",
        )
    batch = [
        right[b] if left[a].size is None and right[b].size is not None else left[a]
        for a, b in zip(lhs_batch, rhs_batch, strict=True)
    ]
    return batch, without(left, lhs_batch + lhs_summed), without(right, rhs_batch + rhs_summed)


@DOT.infer
def dot_type(op: Operation, lhs: Tensor, rhs: Tensor) -> Type:
    require({len(lhs.shape), len(rhs.shape)} <= {1, 2}, "expects both operands to have the rank 1 or 2")
    _, rows, columns = product_dims(lhs, rhs, [(), (), (len(lhs.shape) - 1,), (0,)])
    return tensor_of(rows + columns, stated_element(op, lhs.element))


@DOT_GENERAL.infer
def dot_general_type(op: Operation, lhs: Tensor, rhs: Tensor, dot_dimension_numbers: DotDimensions) -> Type:
    batch, rows, columns = product_dims(lhs, rhs, dot_dimension_numbers.fields)
    element, weights = stated_element(op, lhs.element), rhs.element
    _check_quantized(lhs.element, weights, element)
    if isinstance(weights, UniformType):
        require(not any(weights.zero_points), "expects the zero points of rhs to be 0")
        is_summed = weights.axis in dot_dimension_numbers.rhs_contracting_dimensions
        require(not is_summed, "expects rhs not to be quantized along a contracting dimension")
    return tensor_of(batch + rows + columns, element)


@DOT_GENERAL.constrain
def check_algorithm(algorithm: DotAlgorithm | None, precision_config: Sequence[str] | None) -> None:
    if algorithm is None:
        return
    require(set(precision_config or ()) <= {"DEFAULT"}, "expects the precision DEFAULT where an algorithm is given")
    types, counts = algorithm.fields[:3], algorithm.fields[3:6]
    require(all(isinstance(type_, FloatType) for type_ in types), "expects the types of its algorithm to be floats")
    require(min(counts) > 0, "expects the counts of its algorithm to be positive")


def _check_groups(lhs: Tensor, rhs: Tensor, numbers: ConvDimensions, features: int, batches: int) -> None:
    require(features == 1 or batches == 1, "expects feature_group_count or batch_group_count to be 1")
    inputs, outputs = lhs.shape[numbers.input_feature_dimension], rhs.shape[numbers.kernel_output_feature_dimension]
    for what, size, name, count in (
        ("the input's batch size", lhs.shape[numbers.input_batch_dimension], "batch_group_count", batches),
        ("the number of input features", inputs, "feature_group_count", features),
        ("the number of output features", outputs, "batch_group_count", batches),
        ("the number of output features", outputs, "feature_group_count", features),
    ):
        require((size or 0) % count == 0, f"expects {what}, {size}, to be a multiple of {name}, {count}")
    wanted, taken = inputs and inputs // features, rhs.shape[numbers.kernel_input_feature_dimension]
    require(sizes_agree(wanted, taken), f"expects the kernel to take {wanted} input features, but it takes {taken}")


def _convolved_type(op: Operation, padding: Rows | None, is_padding_known: bool = True) -> Type:
    lhs, rhs, numbers = op["lhs"].type, op["rhs"].type, op["dimension_numbers"]
    rank, element = len(lhs.shape), stated_element(op, lhs.element)
    require(rank == len(rhs.shape) >= 2, "expects both operands to have one rank, of at least 2")
    for name, layout in zip(("input", "kernel", "output"), numbers.layouts, strict=True):
        require_length(f"the {name}'s dimension numbers", layout, rank)
        require_axes(f"the {name}'s dimension numbers", layout, rank)
    if reversal := op["window_reversal"]:
        require_length("the window's reversal", reversal, rank - 2, "dimension of the window")
    _check_groups(lhs, rhs, numbers, op["feature_group_count"], op["batch_group_count"])
    _check_convolved_elements(lhs, rhs, element, numbers)
    spatial = [Dim(lhs.shape[axis] if is_padding_known else None) for axis in numbers.input_spatial_dimensions]
    window = [rhs.shape[axis] for axis in numbers.kernel_spatial_dimensions]
    places = window_places(spatial, window, op["window_strides"], padding, op["lhs_dilation"], op["rhs_dilation"])
    batch = lhs.shape[numbers.input_batch_dimension]
    dims = [Dim(batch and batch // op["batch_group_count"]), Dim(rhs.shape[numbers.kernel_output_feature_dimension])]
    by_axis = dict(zip(numbers.layouts[2], dims + places, strict=True))
    return tensor_of([by_axis[axis] for axis in range(rank)], element)


def _check_convolved_elements(lhs: Tensor, rhs: Tensor, result: Type, numbers: ConvDimensions) -> None:
    _check_quantized(lhs.element, rhs.element, result)
    if not isinstance(rhs.element, UniformType):
        require_same_elements([lhs, rhs], "lhs and rhs")
    for name, element, axis in (
        ("rhs", rhs.element, numbers.kernel_output_feature_dimension),
        ("the result", result, numbers.output_feature_dimension),
    ):
        fits = not isinstance(element, UniformType) or element.axis in (None, axis)
        require(fits, f"expects {name} to be quantized along its output features, if along a dimension")


@CONVOLUTION.infer
def convolution_type(op: Operation, padding: Rows | None) -> Type:
    return _convolved_type(op, padding)


@DYNAMIC_CONV.infer
def dynamic_conv_type(op: Operation, lhs: Tensor, padding: Tensor, padding_value: Integers | None) -> Type:
    inferred, rows = _convolved_type(op, None, is_padding_known=False), len(lhs.shape) - 2
    require(padding.shape == (rows, 2), f"expects the padding to have the shape [{rows}, 2]")
    known = all_known(padding_value)
    return inferred if known is None else _convolved_type(op, tuple(zip(known[::2], known[1::2], strict=True)))


never_speculatable(DYNAMIC_CONV)


def constant_padding(op: Operation) -> Rows | None:
    """That of a `dynamic_conv`, if it is a constant."""
    return None if constant_integers(op["padding"]) is None else rows_of(op["padding"].constant)
