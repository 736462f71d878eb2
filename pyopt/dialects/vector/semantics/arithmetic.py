"""Reductions and products. Elements combine as the ops of `arith` do, in the precision of the result."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from math import prod
from typing import Any

import numpy as np

from pyopt.dialects import vector
from pyopt.dialects.shared.sizes import loops_of
from pyopt.dialects.vector.kinds import can_combine, combiner_name, shape_of
from pyopt.dialects.vector.products import loop_axes
from pyopt.dialects.vector.semantics.common import computes, lanes_around
from pyopt.ir.affine import AffineMapAttr
from pyopt.ir.operations import Operation
from pyopt.ir.types import FloatType, IndexType, IntegerType, Type, VectorType, element_type
from pyopt.running import reductions
from pyopt.running.arrays import Array, as_signed, convert, from_bits, is_narrow_float, unspecified, widened
from pyopt.running.borrowing import function_of, model_op
from pyopt.running.errors import Unsupported, undefined_if
from pyopt.running.meanings import Function, Portable
from pyopt.running.noise import noisy_sum
from pyopt.running.products import sum_products
from pyopt.running.state import reserve, spend
from pyopt.running.values import ELEMENTS_PER_STEP

_FEW_PRODUCTS = 2**15
"""For no more than these, looking for the best way to contract takes longer than it saves."""


class Combiner:
    """One kind of combination, on arrays of one element type."""

    def __init__(self, kind: str, element: Type) -> None:
        if not can_combine(kind, element):
            raise Unsupported(f"the kind '{kind}' has no meaning for '{element}'")
        self.element = IntegerType(element.width) if isinstance(element, IntegerType) else element
        """The ops of `arith` take only signless integers."""
        self.op = model_op(combiner_name(kind, element), [self.element] * 2, self.element)
        self.neutral = _neutral(kind, self.element)
        self.needs_order = isinstance(element, FloatType) and kind in ("add", "mul")

    def __call__(self, a: Any, b: Any) -> Array:
        return reductions.combine(self.op, convert(a, self.element), convert(b, self.element))

    def reduce(self, terms: Array, axes: Sequence[int], start: Any, lanes: Array | None) -> Array:
        """`start` may be None. Only the terms in `lanes` count, if that is given."""
        terms, start = convert(terms, self.element), self.neutral if start is None else convert(start, self.element)
        terms = terms if lanes is None else np.where(lanes, terms, self.neutral)
        if not axes:
            return self(start, terms)
        if self.needs_order and not terms.dtype.hasobject:
            return reductions.reduce_in_order(self.op, terms, axes, start)
        return reductions.reduce_by(self.op, terms, axes, start)


_combiner = cache(Combiner)


def _neutral(kind: str, element: Any) -> Array:
    """What leaves each other element as it is."""
    if not isinstance(element, FloatType):
        half = 1 << element.width >> 1
        number = {"mul": 1, "and": -1, "minui": -1, "minsi": half - 1, "maxsi": half}.get(kind, 0)
        return from_bits(np.array(number, object), element)
    if kind in ("add", "mul"):
        return convert(-0.0 if kind == "add" else 1.0, element)
    format_, is_least = element.format, kind.startswith("max")
    choices = [format_.nan() if "num" in kind else None, format_.infinity(is_least), format_.largest(is_least)]
    return from_bits(np.array(next(bits for bits in choices if bits is not None), object), element)


def _as_result(array: Array, result: Type) -> Any:
    found = convert(array, element_type(result))
    return found if isinstance(result, VectorType) else found[()]


@computes(vector.REDUCTION, vector.MULTI_REDUCTION)
def reduce(source: Array, acc: Any, kind: str, result: Type, op: Operation) -> Any:
    axes = [axis for axis in range(source.ndim) if op.definition is vector.REDUCTION or axis in op["reduction_dims"]]
    return _as_result(_combiner(kind, element_type(result)).reduce(source, axes, acc, lanes_around(op)), result)


@computes(vector.SCAN)
def scan(source: Array, initial_value: Array, kind: str, reduction_dim: int, inclusive: bool, dest: Any) -> list[Array]:
    combine, rows = _combiner(kind, dest.element), np.moveaxis(source, reduction_dim, 0)
    spend(len(rows))
    totals = [convert(rows[0, ...] if inclusive else initial_value, combine.element)]
    for place in range(1, len(rows)):
        totals.append(combine(totals[-1], rows[place - (not inclusive), ...]))
    return [np.stack(totals, reduction_dim), totals[-1]]


@cache
def _fused(type_: VectorType) -> Function:
    return function_of(model_op("math.fma", [type_] * 3, type_))


computes(vector.FMA, portable=Portable.BUT_NAN)(lambda lhs, rhs, acc, result: _fused(result)(lhs, rhs, acc))


@computes(vector.OUTERPRODUCT)
def outer_product(lhs: Array, rhs: Any, acc: Array | None, kind: str, result: VectorType, op: Operation) -> Array:
    """A sum of floats is rounded once."""
    element, shape, lanes = result.element, shape_of(result), lanes_around(op)
    left, right = lhs if len(shape) == 1 else lhs[:, None], convert(rhs, element)
    if acc is not None and kind == "add" and isinstance(element, FloatType):
        found = _fused(result)(np.broadcast_to(left, shape), np.broadcast_to(right, shape), acc)
    else:
        found = _combiner("mul", element)(left, right)
        found = convert(found if acc is None else _combiner(kind, element)(acc, found), element)
    if lanes is None or lanes.all():
        return found  # type: ignore[no-any-return]
    return np.where(lanes, found, unspecified(shape, element) if acc is None else acc)


def _extended(operand: Array, element: Type) -> Array:
    return convert(as_signed(operand) if isinstance(element, IntegerType | IndexType) else operand, element)


def _along_loops(operand: Array, loops: Sequence[int], count: int) -> Array:
    """With an axis for each loop."""
    return np.expand_dims(operand.transpose(np.argsort(loops)), [loop for loop in range(count) if loop not in loops])


@computes(vector.CONTRACT)
def contract(
    lhs: Array, rhs: Array, acc: Any, indexing_maps: Sequence[AffineMapAttr], kind: str, result: Type, op: Operation
) -> Any:
    element, lanes = element_type(result), lanes_around(op)
    sizes, (*read, kept) = [axis.size for axis in loop_axes(op)], map(loops_of, indexing_maps)
    factors, combine = [_extended(lhs, element), _extended(rhs, element)], _combiner(kind, element)
    dtype = factors[0].dtype
    if kind == "add" and lanes is None and dtype.kind not in "bO" and not is_narrow_float(dtype):
        return _as_result(combine(acc, _summed(factors, read, kept, sizes, element)), result)
    spend(prod(reserve(sizes)) // ELEMENTS_PER_STEP)
    terms = _combiner("mul", element)(*[_along_loops(*pair, len(sizes)) for pair in zip(factors, read, strict=True)])
    order = kept + [loop for loop in range(len(sizes)) if loop not in kept]
    lanes = None if lanes is None else lanes.transpose(order)
    return _as_result(combine.reduce(terms.transpose(order), range(len(kept), len(order)), acc, lanes), result)


def _summed(
    factors: Sequence[Array], read: Sequence[list[int]], kept: list[int], sizes: list[int], element: Type
) -> Any:
    """The sums of products, in any order."""
    products = prod(sizes)
    terms, (left, right) = products // prod([sizes[loop] for loop in kept]), map(widened, factors)

    def pair(a: Array, b: Array) -> Any:
        return np.einsum(a, read[0], b, read[1], kept, optimize=products > _FEW_PRODUCTS)

    return noisy_sum(
        sum_products(pair, left, right, terms, products), terms, lambda: pair(abs(left), abs(right)), element
    )


@computes(vector.MATRIX_MULTIPLY)
def matrix_multiply(lhs: Array, rhs: Array, lhs_rows: int, lhs_columns: int, rhs_columns: int, result: Any) -> Array:
    sizes = reserve([rhs_columns, lhs_rows, lhs_columns])
    undefined_if(
        (lhs.size, rhs.size) != (lhs_rows * lhs_columns, lhs_columns * rhs_columns), "its sizes do not fit its operands"
    )
    spend(prod(sizes) // ELEMENTS_PER_STEP)
    terms = _combiner("mul", result.element)(
        lhs.reshape(lhs_columns, lhs_rows).T, rhs.reshape(rhs_columns, 1, lhs_columns)
    )
    return _combiner("add", result.element).reduce(terms, [2], None, None).reshape(-1)
