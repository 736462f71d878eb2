"""Dot products and convolutions, as products of matrices."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np

from pyopt.dialects import stablehlo as hlo
from pyopt.dialects.stablehlo.semantics.layout import Ints
from pyopt.ir.operations import Operation
from pyopt.ir.types import TensorType, Type
from pyopt.running.arrays import Array, convert, dtype_of, widened
from pyopt.running.noise import noisy_sum
from pyopt.running.products import Grouping, matrix_product, sum_products
from pyopt.running.windows import convolve


def _factor(array: Array, element: Type) -> Array:
    """As the result's type, but a float is not rounded to a narrower one first."""
    if array.dtype.kind == "f" and array.dtype == dtype_of(element):
        return widened(array)
    if widened(array).dtype.kind in "fc" and array.itemsize >= (narrow := convert(0, element)).itemsize:
        return widened(array) if widened(narrow).dtype.kind == widened(array).dtype.kind else convert(array, element)
    return convert(array, element)


@lru_cache(maxsize=256)
def _as_matrices(left: Ints, right: Ints, *numbers: Ints) -> tuple[Grouping, Grouping, list[int]]:
    """For operands of those shapes, how each becomes a batch of matrices, and the shape of the result."""
    lhs_batch, rhs_batch, lhs_summed, rhs_summed = numbers
    lhs_free = [axis for axis in range(len(left)) if axis not in (*lhs_batch, *lhs_summed)]
    rhs_free = [axis for axis in range(len(right)) if axis not in (*rhs_batch, *rhs_summed)]
    shape = [left[axis] for axis in (*lhs_batch, *lhs_free)] + [right[axis] for axis in rhs_free]
    return (
        Grouping.of(left, lhs_batch, lhs_free, lhs_summed),
        Grouping.of(right, rhs_batch, rhs_summed, rhs_free),
        shape,
    )


def contract(lhs: Array, rhs: Array, numbers: Sequence[Ints], element: Type) -> Array:
    """`numbers` are the batching dimensions of both sides, then the contracting ones."""
    left, right, shape = _as_matrices(lhs.shape, rhs.shape, *map(tuple, numbers))
    product = matrix_product(left.apply(_factor(lhs, element)), right.apply(_factor(rhs, element)), element)
    return convert(product.reshape(shape), element)


@hlo.DOT_GENERAL.evaluate
def dot_general(lhs: Array, rhs: Array, dot_dimension_numbers: hlo.DotDimensions, result: TensorType) -> Array:
    return contract(lhs, rhs, dot_dimension_numbers.fields, result.element)


hlo.DOT.evaluate(lambda lhs, rhs, result: contract(lhs, rhs, [(), (), [lhs.ndim - 1], [0]], result.element))


@hlo.EINSUM.evaluate
@hlo.UNARY_EINSUM.evaluate
def einsum(*operands: Array, einsum_config: str, result: TensorType) -> Any:
    arrays = [widened(_factor(operand, result.element)) for operand in operands]
    contraction = partial(np.einsum, einsum_config, optimize=True)
    inputs, _, output = einsum_config.replace(" ", "").partition("->")
    sizes: dict[object, int] = {}
    for letters, array in zip(inputs.split(","), arrays, strict=True):
        before, _, after = letters.partition("...")
        sizes |= zip([*before, *range(len(before + after) - array.ndim, 0), *after], array.shape, strict=True)
    terms = math.prod([size for name, size in sizes.items() if isinstance(name, str) and name not in output])
    if len(arrays) == 2:
        found = sum_products(contraction, arrays[0], arrays[1], terms, math.prod(sizes.values()))
    else:
        found = contraction(*arrays)
    return noisy_sum(found, terms, lambda: contraction(*map(abs, arrays)), result.element)


@hlo.CONVOLUTION.evaluate
def convolution(lhs: Array, rhs: Array, padding: Sequence[Ints] | None, op: Operation, result: TensorType) -> Array:
    input_layout, kernel_layout, output_layout = op["dimension_numbers"].layouts
    image, kernel = _factor(lhs, result.element).transpose(input_layout), _factor(rhs, result.element)
    reversed_axes = tuple([2 + n for n, is_reversed in enumerate(op["window_reversal"] or ()) if is_reversed])
    kernel = np.flip(kernel.transpose(kernel_layout), reversed_axes)
    factors = {"strides": op["window_strides"], "spread": op["lhs_dilation"], "dilations": op["rhs_dilation"]}
    groups = {"feature_groups": op["feature_group_count"], "batch_groups": op["batch_group_count"]}
    output = convolve(image, kernel, result.element, padding, **factors, **groups)
    return np.moveaxis(output, range(output.ndim), output_layout)


@hlo.DYNAMIC_CONV.evaluate
def dynamic_conv(lhs: Array, rhs: Array, padding: Array, op: Operation, result: TensorType) -> Any:
    return convolution(lhs, rhs, widened(padding).tolist(), op, result)
