"""`--tm-tensor-to-linalg`: what torch-mlir leaves beside `linalg`, as loops on tensors."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

from pyopt.conversions.stablehlo_to_linalg.lowering import as_tensors
from pyopt.conversions.stablehlo_to_linalg.nests import (
    branch,
    converted,
    filled,
    generate,
    generic,
    loop,
    mapped,
    nest,
    whole,
)
from pyopt.conversions.stablehlo_to_linalg.scalars import Scalar, Size, as_scalar, constant
from pyopt.conversions.stablehlo_to_linalg.sorting import Precedes, merge_sort
from pyopt.conversions.stablehlo_to_linalg.tensors import Tensor, empty, replaced
from pyopt.conversions.terms import is_inexact, widened
from pyopt.definitions.binding import bind, require
from pyopt.definitions.ops import OpDef
from pyopt.dialects import tm_tensor
from pyopt.dialects.shared.shaped.retyping import cast_to
from pyopt.dialects.shared.sizes import without
from pyopt.ir.blocks import Region
from pyopt.ir.operations import Operation, clone_region
from pyopt.ir.types import I64, INDEX, FloatType
from pyopt.ir.values import Value
from pyopt.pipeline.passes import Pass
from pyopt.rewriting.conversion.converter import Converter
from pyopt.rewriting.conversion.lowerings import Conversion
from pyopt.rewriting.rule_sets import Rule

Tensors = Sequence[Tensor]
TO_LINALG = Conversion(removes=[kind for kind in tm_tensor.tm_tensor.ops.values() if kind is not tm_tensor.YIELD])


class TMTensorToLinalg(Pass):
    """Lower the scans, scatters, sorts and attention of `tm_tensor` to `linalg`, `tensor` and `scf`."""

    name = "tm-tensor-to-linalg"

    def run(self, root: Operation) -> bool:
        return TO_LINALG.run(root)


def _lowers(kind: OpDef) -> Callable[[Rule], Rule]:
    """The rule takes and gives `Tensor`s."""

    def add(rule: Rule) -> Rule:
        @TO_LINALG.on(kind)
        def lower(b: Converter, *operands: Value, op: Operation) -> list[Value]:
            require(op.results, "it works on buffers")
            tensors = as_tensors(b, op, operands)
            require(not any(getattr(x.element, "signedness", "") for x in tensors), "its integers have a sign")
            found = bind(rule, op, leading=(b,))(tensors)
            return [cast_to(b, x.value, type_) for x, type_ in zip(found, op.result_types, strict=True)]

        return rule

    return add


def _applied(b: Converter, region: Region, *arguments: Scalar) -> Scalar:
    """What a copy of the region yields."""
    copy = clone_region(region)
    last = copy.entry.terminator
    (found,) = b.inline(copy, [each.value for each in arguments])
    last.destroy()
    return Scalar(b, found, found.type)


@_lowers(tm_tensor.SCAN)
def scan(b: Converter, inputs: Tensors, outputs: Tensors, dimension: int, inclusive: bool, region: Region) -> Tensors:
    (source,), length = inputs, inputs[0].size(dimension)

    def in_row(row: Sequence[Size], totals: Tensor, lasts: Tensor) -> Tensors:
        def index(place: Size) -> list[Size]:
            return [*row[:dimension], place, *row[dimension:]]

        def step(place: Size, total: Scalar, last: Scalar, totals: Tensor) -> list[Any]:
            total = _applied(b, region, total, source.at(*index(place if inclusive else place - 1)))
            return [total, total, totals.with_element(index(place), total)]

        start = lasts.at(*row)
        first = source.at(*index(0)) if inclusive else start
        _, last, totals = loop(b, (1, length, 1), [first, start, totals.with_element(index(0), first)], step)
        return [totals, lasts.with_element(row, last)]

    rows = without(source.shape, [dimension])
    return branch(length > 0, outputs, lambda: nest(b, rows, outputs, in_row), lambda: list(outputs))


@_lowers(tm_tensor.SCATTER)
def scatter(b: Converter, inputs: Tensors, outputs: Tensors, dimension_map: Sequence[int], region: Region) -> Tensors:
    updates, indices = inputs

    def combine(at: Sequence[Size], whole: Tensor) -> Tensor:
        place: list[Size] = [*[0] * (whole.rank - len(at) + 1), *at[1:]]
        for column, axis in enumerate(dimension_map):
            place[axis] = indices.at(at[0], column).to(INDEX) + place[axis]
        return whole.with_element(place, _applied(b, region, updates.at(*at), whole.at(*place)))

    return nest(b, updates.shape, outputs, combine)


def _strict_order(b: Converter, region: Region, count: int) -> Precedes:
    """By the first `count` tensors. The region may hold for a tie, so it is asked both ways."""

    def holds(first: Sequence[Scalar], second: Sequence[Scalar]) -> Scalar:
        return _applied(b, region, *[x for pair in zip(first[:count], second[:count], strict=True) for x in pair])

    return lambda x, y: holds(x, y) & ~holds(y, x)


@_lowers(tm_tensor.SORT)
def sort(b: Converter, outputs: Tensors, dimension: int, region: Region) -> Tensors:
    return merge_sort(b, outputs, dimension, _strict_order(b, region, len(outputs)))


@_lowers(tm_tensor.TOPK)
def top_k(b: Converter, inputs: Tensors, outputs: Tensors, dimension: int, region: Region) -> Tensors:
    values, element, count = inputs[0], outputs[1].element, outputs[0].size(dimension)
    counted = inputs[1:] or [generate(b, values.shape, element, lambda *index: index[dimension].to(element))]
    shape, start = replaced(values.shape, dimension, count + values.size(dimension)), [0] * values.rank
    joined = [
        empty(b, shape, kept.element).with_part(kept, start).with_part(new, replaced(start, dimension, count))
        for kept, new in zip(outputs, (values, converted(counted[0], element)), strict=True)
    ]
    wins = _strict_order(b, region, 1)
    ordered = merge_sort(b, joined, dimension, lambda x, y: wins(x, y) | (~wins(y, x) & (x[1] < y[1])))
    return [x.span(dimension, 0, count) for x in ordered]


@_lowers(tm_tensor.ATTENTION)
def attention(b: Converter, inputs: Tensors, outputs: Tensors, scale: float | None) -> Tensors:
    """A query for which all keys are masked gives zeros."""
    require(all(isinstance(x.element, FloatType) for x in (*inputs[:3], *outputs)), "it has a meaning only for floats")
    (query, key, value, *masks), wide = inputs, widened(inputs[0].element)
    zero, lowest = constant(b, 0, wide), constant(b, -math.inf, wide)
    *batch, row, column, inner = range(query.rank + 1)
    rows, shape = [*batch, row], [*query.shape[:-1], key.size(-2)]

    def product(left: Tensor, right: Tensor, along: Sequence[int], sizes: Sequence[Size]) -> Tensor:
        reads = [(left, [*rows, inner]), (right, [*batch, *along])]
        return generic(reads, [whole(filled(sizes, zero))], lambda x, y, total: total + x.to(wide) * y.to(wide))[0]

    def score(product: Scalar, *masks: Scalar) -> Scalar:
        added = [mask.to(wide) if is_inexact(mask.element) else mask.ne(0).select(zero, lowest) for mask in masks]
        return sum(added, product * factor)

    factor = zero.like(scale) if scale is not None else 1 / as_scalar(b, query.size(-1)).to(I64).max(1).to(wide).sqrt()
    scores = mapped(b, score, list(map(whole, [product(query, key, [column, inner], shape), *masks])), shape, wide)
    (most,) = generic([whole(scores)], [(filled(shape[:-1], lowest), rows)], Scalar.max)
    powers = mapped(b, lambda x, top: (x - top).exp(), [whole(scores), (most, rows)], shape, wide)
    (totals,) = generic([whole(powers)], [(filled(shape[:-1], zero), rows)], Scalar.__add__)
    sizes, element = outputs[0].shape, outputs[0].element
    reads = [whole(product(powers, value, [inner, column], sizes)), (totals, rows), (most, rows)]
    return [mapped(b, lambda x, total, top: top.eq(lowest).select(zero, x / total).to(element), reads, sizes, element)]
