"""The ops that make or change a shape, and only move elements: broadcasts, reshapes, iotas."""

from __future__ import annotations

import math
from collections.abc import Sequence

from pyopt.definitions.binding import BrokenRule, require
from pyopt.definitions.integers import Integers, or_unknown
from pyopt.definitions.properties import I64_ARRAY
from pyopt.dialects.quant import UniformType
from pyopt.dialects.shared.sizes import spell_shape, without
from pyopt.dialects.stablehlo import kinds
from pyopt.dialects.stablehlo.attributes import Ints
from pyopt.dialects.stablehlo.common import FUNCTIONAL, define_pure, never_speculatable, stated_element, takes_any_sizes
from pyopt.dialects.stablehlo.directives import same_type
from pyopt.dialects.stablehlo.kinds import ANY_QUANT_TENSOR, AXIS, SIZED_TENSOR, STATIC_SIZES, TENSOR, tensors
from pyopt.dialects.stablehlo.shapes import (
    Dim,
    Tensor,
    common_dims,
    dims_of,
    require_axes,
    require_axis,
    require_length,
    require_same_elements,
    scalar,
    tensor_of,
)
from pyopt.ir.operations import Operation
from pyopt.ir.types import I32, Type


def _require_moved_elements(operand: Tensor, result: Tensor) -> tuple[UniformType, UniformType] | None:
    """The element type stays, but for where it is quantized per axis. Then both types are returned."""
    require_same_elements([operand, result])
    old, new = operand.element, result.element
    if not (isinstance(old, UniformType) and isinstance(new, UniformType)):
        return None
    require(old.is_per_axis or old is new, "expects the result to have the operand's scale and zero point")
    return (old, new) if old.is_per_axis else None


def _require_same_scales(old: UniformType, new: UniformType, repeats: int = 1) -> None:
    same = old.scales * repeats == new.scales and old.zero_points * repeats == new.zero_points
    require(same, "expects the result to have the operand's scales and zero points")


def sized_as(op: Operation, shape: Integers | None, element: Type | None = None) -> Tensor | None:
    """The result type of `op`, whose shape an operand gives. A new op without an `element` must state it."""
    if shape is None or not (element or op.results):
        return None
    require(all((size or 0) >= 0 for size in shape), f"expects no negative size, but got {spell_shape(shape)}")
    return Tensor(shape, stated_element(op, element or I32))


def _bounded_result(op: Operation) -> Tensor | None:
    """The stated result of an op that states all sizes but a bounded one, which follows from the operand."""
    stated = op.results[0].type if op.results else None
    return stated if isinstance(stated, Tensor) and stated.element_count is None else None


def require_one_size_each(name: str, sizes: Tensor, rank: int, each: str = "dimension of the result") -> None:
    require(sizes.shape[0] in (None, rank), f"expects {name} to have {rank} elements, one for each {each}")


BROADCAST = define_pure(
    "broadcast",
    "Repeats a tensor along new leading dimensions.",
    operands={"operand": TENSOR},
    properties={"broadcast_sizes": I64_ARRAY},
    results={"result": TENSOR},
    syntax=f"$operand `,` `sizes` `=` $broadcast_sizes {FUNCTIONAL}",
)
BROADCAST_IN_DIM = define_pure(
    "broadcast_in_dim",
    "Puts the operand's dimensions at given places of a larger shape, and repeats it along the rest.",
    operands={"operand": ANY_QUANT_TENSOR},
    properties={"broadcast_dimensions": I64_ARRAY},
    results={"result": SIZED_TENSOR},
    syntax=f"$operand `,` `dims` `=` $broadcast_dimensions {FUNCTIONAL}",
)
DYNAMIC_BROADCAST_IN_DIM = define_pure(
    "dynamic_broadcast_in_dim",
    "`broadcast_in_dim` to a shape that is an operand.",
    operands={"operand": ANY_QUANT_TENSOR, "output_dimensions": STATIC_SIZES},
    properties={
        "broadcast_dimensions": I64_ARRAY,
        "known_expanding_dimensions": I64_ARRAY.or_none(),
        "known_nonexpanding_dimensions": I64_ARRAY.or_none(),
    },
    results={"result": ANY_QUANT_TENSOR},
    syntax=f"$operand `,` $output_dimensions `,` `dims` `=` $broadcast_dimensions {FUNCTIONAL}",
)


@BROADCAST.infer
def broadcast_type(operand: Tensor, broadcast_sizes: Ints) -> Type:
    require(min(broadcast_sizes, default=0) >= 0, "expects no negative size")
    return tensor_of([*map(Dim, broadcast_sizes), *dims_of(operand)], operand.element)


@BROADCAST_IN_DIM.constrain
@DYNAMIC_BROADCAST_IN_DIM.constrain
def check_broadcast(operand: Tensor, broadcast_dimensions: Ints, result: Tensor) -> None:
    require_length("broadcast_dimensions", broadcast_dimensions, len(operand.shape))
    require_axes("broadcast_dimensions", broadcast_dimensions, len(result.shape))
    for axis, (size, place) in enumerate(zip(operand.shape, broadcast_dimensions, strict=True)):
        if size not in (1, None) and (wanted := result.shape[place]) not in (None, size):
            raise BrokenRule(
                f"expects dimension {axis} of the operand to have the size 1 or {wanted}, which is that of "
                f"dimension {place} of the result, but got {size}"
            )
    if per_axis := _require_moved_elements(operand, result):
        old, new = per_axis
        require(new.axis == broadcast_dimensions[old.axis or 0], "expects the quantized dimension to be kept")
        _require_same_scales(old, new, len(new.scales) if len(old.scales) == 1 else 1)


@BROADCAST_IN_DIM.constrain
def check_static_sizes_stay(operand: Tensor, broadcast_dimensions: Ints, result: Tensor) -> None:
    for size, place in zip(operand.shape, broadcast_dimensions, strict=True):
        require(
            size in (1, None, result.shape[place]), f"cannot give dimension {place} a dynamic size in place of {size}"
        )


@DYNAMIC_BROADCAST_IN_DIM.constrain
def check_dynamic_broadcast(
    operand: Tensor,
    output_dimensions: Tensor,
    known_expanding_dimensions: Ints | None,
    known_nonexpanding_dimensions: Ints | None,
    result: Tensor,
) -> None:
    require_one_size_each("output_dimensions", output_dimensions, len(result.shape))
    hints = (known_expanding_dimensions or ()) + (known_nonexpanding_dimensions or ())
    require_axes("the known expanding and non-expanding dimensions", hints, len(operand.shape))


@BROADCAST_IN_DIM.infer
def bounded_broadcast_type(op: Operation, operand: Tensor, broadcast_dimensions: Ints) -> Type | None:
    if (result := _bounded_result(op)) is None:
        return None
    sizes = {place: size for size, place in zip(operand.shape, broadcast_dimensions, strict=False) if size != 1}
    return Tensor(tuple([sizes.get(place, size) for place, size in enumerate(result.shape)]), result.element)


@DYNAMIC_BROADCAST_IN_DIM.infer
def dynamic_broadcast_type(
    op: Operation, operand: Tensor, output_dimensions_value: Integers | None, broadcast_dimensions: Ints
) -> Type | None:
    if result := sized_as(op, output_dimensions_value, operand.element):
        check_broadcast(operand, broadcast_dimensions, result)
    return result


RESHAPE = define_pure(
    "reshape",
    "The same elements, in row-major order, in another shape.",
    operands={"operand": ANY_QUANT_TENSOR},
    results={"result": SIZED_TENSOR},
    syntax=f"$operand {FUNCTIONAL}",
)
DYNAMIC_RESHAPE = define_pure(
    "dynamic_reshape",
    "`reshape` to a shape that is an operand.",
    operands={"operand": ANY_QUANT_TENSOR, "output_shape": STATIC_SIZES},
    results={"result": ANY_QUANT_TENSOR},
    syntax=f"$operand `,` $output_shape {FUNCTIONAL}",
)


@RESHAPE.constrain
@DYNAMIC_RESHAPE.constrain
def check_reshape(operand: Tensor, result: Tensor) -> None:
    before, after = operand.element_count, result.element_count
    require(
        before is None or after in (None, before),
        f"expects the result to have the operand's {before} elements, but it has {after}",
    )
    if per_axis := _require_moved_elements(operand, result):
        old, new = per_axis
        _require_same_scales(old, new)
        leading = [Tensor(shape, I32).element_count for shape in (operand.shape[: old.axis], result.shape[: new.axis])]
        require(None in leading or leading[0] == leading[1], "expects the quantized dimension to be kept whole")


@DYNAMIC_RESHAPE.constrain
def check_dynamic_reshape(output_shape: Tensor, result: Tensor) -> None:
    require_one_size_each("output_shape", output_shape, len(result.shape))


@RESHAPE.infer
def bounded_reshape_type(op: Operation, operand: Tensor) -> Type | None:
    """The one bounded dimension takes what the others leave."""
    result = _bounded_result(op)
    rest = math.prod([size for size in result.shape if size is not None]) if result else 0
    if result is None or operand.element_count is None or not rest:
        return None
    return Tensor(tuple([operand.element_count // rest if n is None else n for n in result.shape]), result.element)


RESHAPE.infer_integers(lambda operand_value: operand_value)


@DYNAMIC_RESHAPE.infer
def dynamic_reshape_type(op: Operation, operand: Tensor, output_shape_value: Integers | None) -> Type | None:
    if result := sized_as(op, output_shape_value, operand.element):
        check_reshape(operand, result)
    return result


TRANSPOSE = define_pure(
    "transpose",
    "Reorders the dimensions of a tensor.",
    operands={"operand": ANY_QUANT_TENSOR},
    properties={"permutation": I64_ARRAY},
    results={"result": ANY_QUANT_TENSOR},
    syntax=f"$operand `,` `dims` `=` $permutation {FUNCTIONAL}",
)


@takes_any_sizes(TRANSPOSE).infer
def transposed_type(operand: Tensor, permutation: Ints) -> Type:
    dims = dims_of(operand)
    require(
        sorted(permutation) == list(range(len(dims))),
        f"expects dims to be a permutation of the operand's {len(dims)} dimensions, but got {list(permutation)}",
    )
    element = operand.element
    if isinstance(element, UniformType) and element.axis is not None:
        element = element.along(permutation.index(element.axis))
    return tensor_of([dims[axis] for axis in permutation], element)


@TRANSPOSE.constrain
def check_transpose(operand: Tensor, permutation: Ints, result: Tensor) -> None:
    if per_axis := _require_moved_elements(operand, result):
        old, new = per_axis
        require(permutation[new.axis or 0] == old.axis, "expects the quantized dimension to be kept")
        _require_same_scales(old, new)


REVERSE = define_pure(
    "reverse",
    "Reverses the order of elements along some dimensions.",
    operands={"operand": TENSOR},
    properties={"dimensions": I64_ARRAY},
    results={"result": TENSOR},
    syntax=f"$operand `,` `dims` `=` $dimensions attr-dict `:` {same_type('operand')}",
)


@takes_any_sizes(REVERSE).infer
def reversed_type(operand: Tensor, dimensions: Ints) -> Type:
    require_axes("dims", dimensions, len(operand.shape))
    return operand


CONCATENATE = define_pure(
    "concatenate",
    "Joins tensors along one dimension.",
    operands={"inputs": kinds.TENSORS},
    properties={"dimension": AXIS},
    results={"result": TENSOR},
    syntax=f"$inputs `,` `dim` `=` $dimension {FUNCTIONAL}",
)


@CONCATENATE.infer
def concatenated_type(inputs: Sequence[Tensor], dimension: int) -> Type:
    require(inputs, "expects at least one operand")
    require_same_elements(inputs)
    for each in inputs:
        require_axis("dim", dimension, len(each.shape))
    element, parts = inputs[0].element, [dims_of(each) for each in inputs]
    rest = [tensor_of(without(dims, [dimension]), element) for dims in parts]
    dims = common_dims(rest, f"all operands apart from dimension {dimension}")
    sizes, limits = [part[dimension].size for part in parts], [part[dimension].most for part in parts]
    dims.insert(dimension, Dim(*[None if None in each else sum(filter(None, each)) for each in (sizes, limits)]))
    return tensor_of(dims, element)


@CONCATENATE.infer_integers
def concatenated_integers(
    inputs: Sequence[Tensor], inputs_value: Sequence[Integers | None], dimension: int
) -> Integers | None:
    parts = list(map(or_unknown, inputs_value, inputs))
    return None if dimension or None in parts else tuple([number for part in parts for number in part or ()])


IOTA = define_pure(
    "iota",
    "Counts up from 0 along one dimension.",
    properties={"iota_dimension": AXIS},
    results={"output": tensors(kinds.INT, kinds.FLOAT, kinds.COMPLEX, kinds.QUANT, static=True)},
    syntax="`dim` `=` $iota_dimension attr-dict `:` type($output)",
)
DYNAMIC_IOTA = define_pure(
    "dynamic_iota",
    "`iota` in a shape that is an operand.",
    operands={"output_shape": STATIC_SIZES},
    properties={"iota_dimension": AXIS},
    results={"result": TENSOR},
    syntax=f"$output_shape `,` `dim` `=` $iota_dimension {FUNCTIONAL}",
)
DYNAMIC_IOTA.infer(lambda op, output_shape_value: sized_as(op, output_shape_value))
never_speculatable(DYNAMIC_BROADCAST_IN_DIM, DYNAMIC_RESHAPE, DYNAMIC_IOTA)


@IOTA.constrain
def check_iota(iota_dimension: int, output: Tensor) -> None:
    require_axis("dim", iota_dimension, len(output.shape))


@DYNAMIC_IOTA.constrain
def check_dynamic_iota(output_shape: Tensor, iota_dimension: int, result: Tensor) -> None:
    check_iota(iota_dimension, result)
    require_one_size_each("output_shape", output_shape, len(result.shape))


GET_DIMENSION_SIZE = define_pure(
    "get_dimension_size",
    "The size of one dimension.",
    operands={"operand": ANY_QUANT_TENSOR},
    properties={"dimension": AXIS},
    results={"result": kinds.I32_TENSOR},
    syntax=f"$operand `,` `dim` `=` $dimension {FUNCTIONAL}",
)
SET_DIMENSION_SIZE = define_pure(
    "set_dimension_size",
    "Gives one dimension a dynamic size. Its former size becomes the bound.",
    operands={"operand": TENSOR, "size": kinds.I32_TENSOR},
    properties={"dimension": AXIS},
    results={"result": TENSOR},
    syntax=f"$operand `,` $size `,` `dim` `=` $dimension {FUNCTIONAL}",
)
never_speculatable(SET_DIMENSION_SIZE)


@takes_any_sizes(GET_DIMENSION_SIZE).infer
def size_type(operand: Tensor, dimension: int) -> Type:
    require_axis("dim", dimension, len(operand.shape))
    return scalar(I32)


@GET_DIMENSION_SIZE.infer_integers
def known_size(operand: Tensor, dimension: int) -> Integers:
    size = operand.shape[dimension]
    return (None if size is None or size >> 31 else size,)


@SET_DIMENSION_SIZE.infer
def resized_type(operand: Tensor, size: Tensor, dimension: int) -> Type:
    require(not size.shape, "expects the size to be a scalar")
    require_axis("dim", dimension, len(operand.shape))
    dims = dims_of(operand)
    dims[dimension] = Dim(None, dims[dimension].most)
    return tensor_of(dims, operand.element)
