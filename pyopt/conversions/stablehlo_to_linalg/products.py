"""Dot products and convolutions. Floats of fewer than 32 bits are added up in `f32`, as in XLA."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import reduce
from operator import mul
from typing import Any

from pyopt.conversions.stablehlo_to_linalg.layout import reverse
from pyopt.conversions.stablehlo_to_linalg.lowering import lowers
from pyopt.conversions.stablehlo_to_linalg.nests import Access, converted, filled, generic, named, sliding
from pyopt.conversions.stablehlo_to_linalg.reductions import Window
from pyopt.conversions.stablehlo_to_linalg.scalars import Scalar, Size, constant
from pyopt.conversions.stablehlo_to_linalg.tensors import Tensor, settled
from pyopt.conversions.terms import is_inexact, widened, width_of
from pyopt.definitions.binding import require
from pyopt.definitions.ops import OpDef
from pyopt.dialects import linalg, stablehlo as hlo
from pyopt.dialects.shared.sizes import without
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.operations import Operation
from pyopt.ir.types import I64, FloatType, TensorType, Type
from pyopt.rewriting.conversion.converter import Converter

Labels = Sequence[Hashable]
_NAMED: dict[tuple[tuple[int, ...], ...], str] = {
    ((0,), (0,), ()): "dot",
    ((0, 1), (1,), (0,)): "matvec",
    ((1,), (1, 0), (0,)): "vecmat",
    ((0, 2), (2, 1), (0, 1)): "matmul",
    ((0, 1, 2), (0, 2), (0, 1)): "batch_matvec",
    ((0, 1, 3), (0, 3, 2), (0, 1, 2)): "batch_matmul",
}
"""By the loops of both factors and of the result."""


def _is_alike(element: Type, other: Type) -> bool:
    return is_inexact(element) and type(element) is type(other)


def _sum_products(
    factors: Sequence[Access],
    shape: Sequence[Size],
    loops: Sequence[int],
    element: Type,
    kind: OpDef | None,
    **parts: Any,
) -> Tensor:
    """Factors take the result's type, but a float is not rounded to a narrower one. `kind` is a named op for it."""
    tensors = [x for x, _ in factors]
    wide = max([widened(element), *[x.element for x in tensors if _is_alike(x.element, element)]], key=width_of)
    total = filled(shape, constant(tensors[0].b, 0, wide))
    extends = isinstance(wide, FloatType) and all(isinstance(x.element, FloatType) for x in tensors)
    if kind is not None and (extends or all(x.element is wide for x in tensors)):
        return converted(named(kind, tensors, total, **parts), element)

    def add(*elements: Scalar) -> Scalar:
        terms = [(x if _is_alike(x.element, element) else x.to(element)).to(wide) for x in elements[:-1]]
        return elements[-1] + reduce(mul, terms)

    return converted(generic(factors, [(total, loops)], add)[0], element)


def contract(factors: Sequence[Tensor], inputs: Sequence[Labels], output: Labels, element: Type) -> Tensor:
    """As `einsum`, with a label for each axis."""
    axes = [(label, x, axis) for x, labels in zip(factors, inputs, strict=True) for axis, label in enumerate(labels)]
    sizes: dict[Hashable, Size] = {}
    for label, x, axis in axes:
        fixed, seen = x.static[axis], sizes.get(label)
        require(fixed is None or not isinstance(seen, int) or fixed == seen, "the sizes of its operands differ")
        if seen is None or fixed is not None:
            sizes[label] = x.size(axis)
    require(len({*output}) == len(output) and {*output} <= {*sizes}, "its result has a label that it cannot fill")
    numbers = {label: loop for loop, label in enumerate(dict.fromkeys([*output, *sizes]))}
    *loops, kept = [tuple([numbers[label] for label in labels]) for labels in (*inputs, output)]
    kind = linalg.NAMED.get(_NAMED.get((*loops, kept), ""))
    return _sum_products([*zip(factors, loops, strict=True)], [sizes[label] for label in output], kept, element, kind)


def _dot(lhs: Tensor, rhs: Tensor, numbers: Sequence[Sequence[int]], element: Type) -> Tensor:
    lhs_batch, rhs_batch, lhs_summed, rhs_summed = numbers
    shared = dict(zip([*rhs_batch, *rhs_summed], [*lhs_batch, *lhs_summed], strict=True))
    left, right = range(lhs.rank), [shared.get(axis, lhs.rank + axis) for axis in range(rhs.rank)]
    output = [*lhs_batch, *without(left, shared.values()), *without(right, shared)]
    return contract([lhs, rhs], [left, right], output, element)


@lowers(hlo.DOT_GENERAL)
def dot_general(b: Converter, lhs: Tensor, rhs: Tensor, dot_dimension_numbers: Any, result: TensorType) -> Tensor:
    return _dot(lhs, rhs, dot_dimension_numbers.fields, result.element)


@lowers(hlo.DOT)
def dot(b: Converter, lhs: Tensor, rhs: Tensor, result: TensorType) -> Tensor:
    return _dot(lhs, rhs, [(), (), [lhs.rank - 1], [0]], result.element)


def _labels(letters: str, rank: int) -> list[str | int]:
    """The axes that `...` stands for are numbered from its end."""
    before, dots, after = letters.partition("...")
    labels: list[str | int] = [*before, *(range(len(before + after) - rank, 0) if dots else ()), *after]
    require(len(labels) == rank, f"'{letters}' does not name {rank} dimensions")
    return labels


@lowers(hlo.EINSUM, hlo.UNARY_EINSUM)
def einsum(b: Converter, *operands: Tensor, einsum_config: str, result: TensorType) -> Tensor:
    given, arrow, output = einsum_config.replace(" ", "").partition("->")
    require(given.count(",") + 1 == len(operands), f"'{einsum_config}' does not name each operand")
    if not arrow:
        output = "..." + "".join(sorted([letter for letter in given if letter.isalpha() and given.count(letter) == 1]))
    inputs = [_labels(letters, x.rank) for letters, x in zip(given.split(","), operands, strict=True)]
    return contract(operands, inputs, _labels(output, len(result.shape or ())), result.element)


# Convolutions


def _placed(layout: Sequence[int], items: Sequence[Any]) -> list[Any]:
    """`items` are in the order of a layout: the two axes that are not spatial, then those that are."""
    return [items[layout.index(axis)] for axis in range(len(layout))]


def _in_groups(x: Tensor, subscripts: Sequence[Any], axis: int, groups: int, loop: int) -> Access:
    """With an axis for the groups, before `axis`."""
    if groups == 1:
        return x, subscripts
    shape = x.shape
    shape[axis : axis + 1] = groups, shape[axis] // groups
    return x.reshaped(shape), [*subscripts[:axis], loop, *subscripts[axis:]]


def _named_convolution(layouts: Sequence[Sequence[int]]) -> OpDef | None:
    space = "dhw"[max(5 - len(layouts[0]), 0) :]
    if len(space) + 2 != len(layouts[0]) or layouts[0] != layouts[2]:
        return None
    image, kernel = (
        "".join(_placed(layout, head + space)) for layout, head in zip(layouts, ("nc", "cf"), strict=False)
    )
    return linalg.NAMED.get(f"conv_{len(space)}d_{image}_{kernel}")


def _convolve(
    b: Converter, lhs: Tensor, rhs: Tensor, padding: Sequence[Sequence[Size]] | None, op: Operation
) -> Tensor:
    result: Any = op.result.type
    image_layout, kernel_layout, result_layout = layouts = op["dimension_numbers"].layouts
    factors = op["window_strides"], op["lhs_dilation"], op["rhs_dilation"]
    space = Window.of([rhs.size(axis) for axis in kernel_layout[2:]], padding, *factors)
    window = Window(*[_placed(image_layout, [n, n, *row]) for n, row in zip((1, 1, 0, 0, 1, 1), space, strict=True)])
    image = window.pad(lhs, constant(b, 0, lhs.element))
    flips = zip(kernel_layout[2:], op["window_reversal"] or (), strict=False)
    kernel = reverse(b, rhs, [axis for axis, is_reversed in flips if is_reversed])

    batch_groups, rank, places = op["batch_group_count"], lhs.rank, window.places(image.shape)
    groups, features = batch_groups * op["feature_group_count"], result_layout[1]
    sizes = [lhs.size(image_layout[0]) // batch_groups, rhs.size(kernel_layout[1])]
    shape = settled(result, _placed(result_layout, sizes + [places[axis] for axis in image_layout[2:]]))
    if image.is_empty or kernel.is_empty:
        return filled(shape, constant(b, 0, result.element))

    # The loops run along the result, with the groups before the features, then along the window and the channels.
    kept = range(rank + (groups > 1))
    batch, feature, *spatial = [axis + (groups > 1 and axis >= features) for axis in result_layout]
    *offsets, channel = range(len(kept), len(kept) + rank - 1)
    slides = list(map(sliding, spatial, space.strides, offsets, space.dilations))  # type: ignore[arg-type]
    at_image, at_kernel = (
        _placed(image_layout, [batch, channel, *slides]),
        _placed(kernel_layout, [channel, feature, *offsets]),
    )
    accesses = [
        _in_groups(image, at_image, image_layout[batch_groups == 1], groups, features),
        _in_groups(kernel, at_kernel, kernel_layout[1], groups, features),
    ]
    if groups == 1:
        steps = {"strides": _vector(space.strides), "dilations": _vector(space.dilations)}
        return _sum_products(accesses, shape, kept, result.element, _named_convolution(layouts), **steps)
    grouped = [*shape[:features], groups, shape[features] // groups, *shape[features + 1 :]]
    return _sum_products(accesses, grouped, kept, result.element, None).reshaped(shape)


def _vector(numbers: Sequence[Any]) -> DenseElementsAttr:
    return DenseElementsAttr.of(TensorType((len(numbers),), I64), numbers)


@lowers(hlo.CONVOLUTION)
def convolution(
    b: Converter, lhs: Tensor, rhs: Tensor, padding: Sequence[Sequence[int]] | None, op: Operation
) -> Tensor:
    return _convolve(b, lhs, rhs, padding, op)


def pairs_in(padding: Tensor, count: int) -> list[list[Size]]:
    return [[padding.at(axis, side).as_size() for side in (0, 1)] for axis in range(count)]


@lowers(hlo.DYNAMIC_CONV)
def dynamic_conv(b: Converter, lhs: Tensor, rhs: Tensor, padding: Tensor, op: Operation) -> Tensor:
    return _convolve(b, lhs, rhs, pairs_in(padding, lhs.rank - 2), op)
