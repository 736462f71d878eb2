"""What `affine` ops do. Index arithmetic also takes arrays, and needs no NumPy for plain numbers."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from functools import lru_cache, partial, reduce
from importlib import import_module
from itertools import product
from math import prod
from typing import TYPE_CHECKING, Any

from pyopt.dialects.affine.accesses import DMA_START, DMA_WAIT, LOAD, PREFETCH, STORE, VECTOR_LOAD, VECTOR_STORE
from pyopt.dialects.affine.common import Formula, expressions_of
from pyopt.dialects.affine.indices import APPLY, DELINEARIZE, LINEARIZE, MAX, MIN
from pyopt.dialects.affine.loops import FOR, IF, holds
from pyopt.dialects.affine.parallel import PARALLEL, combiner_of, counter_ranges, neutral_of
from pyopt.dialects.affine.scopes import Applies
from pyopt.dialects.shared.shaped.slices import mixed
from pyopt.dialects.shared.sizes import length
from pyopt.ir.affine import AffineExpr, Binary, Constant, Dim, Symbol
from pyopt.ir.operations import Operation
from pyopt.ir.types import Type
from pyopt.ir.values import Value
from pyopt.running import scalars
from pyopt.running.errors import Undefined, poison_if, undefined_if
from pyopt.running.meanings import as_meaning, lanewise, loops, staged
from pyopt.running.poison import as_element

if TYPE_CHECKING:
    from pyopt.running.interpreter import Body
    from pyopt.running.memrefs import MemRef

Compute = Callable[[Sequence[Any]], Any]
"""From the values of a map's operands."""
_END = 2**63


def _checked(number: Any) -> Any:
    poison_if((number < -_END) | (number > _END - 1), "an index overflows")
    return number


def _exact(combine: Callable[[Any, Any], Any], a: Any, b: Any) -> Any:
    if type(a) is int and type(b) is int:
        number = combine(a, b)
        return number if -_END <= number < _END else _checked(number)
    return _checked(combine(_unbounded(a), _unbounded(b)))


def _unbounded(number: Any) -> Any:
    return scalars.arrays().unbounded(scalars.arrays().np.asarray(number))


def _modulo(a: Any, b: Any) -> Any:
    undefined_if(b <= 0, "the modulus is not positive")
    return a % b


def _floor_quotient(a: Any, b: Any) -> Any:
    undefined_if(b == 0, "division by zero")
    return a // b


_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "*": operator.mul,
    "mod": _modulo,
    "floordiv": _floor_quotient,
    "ceildiv": lambda a, b: -_floor_quotient(-a, b),
}


def _compiled(expr: AffineExpr, dims: int) -> Compute:
    if isinstance(expr, Dim | Symbol):
        return operator.itemgetter(expr.position + dims * isinstance(expr, Symbol))
    if isinstance(expr, Constant):
        number = expr.value
        return lambda operands: number
    assert isinstance(expr, Binary)
    combine, lhs, rhs = _OPERATORS[expr.operator], _compiled(expr.lhs, dims), _compiled(expr.rhs, dims)
    return lambda operands: _exact(combine, lhs(operands), rhs(operands))


@lru_cache(maxsize=1024)
def _results(formula: Formula) -> Compute:
    parts = [_compiled(expr, formula.dims) for expr in expressions_of(formula)]
    return lambda operands: [part(operands) for part in parts]


def _applied(op: Operation) -> list[Compute]:
    """For each map or set of the op, what gives its results from the values of all the op's operands."""
    role = Applies.of(op)
    assert role is not None

    def on(compute: Compute, start: int, operands: Sequence[Any]) -> Any:
        return compute(operands[start:])

    return [partial(on, _results(applied.formula), applied.start) for applied in role.applications(op)]


# Indices


def _extreme(is_better: Callable[[Any, Any], Any]) -> Any:
    def choose(*operands: Any, map: Formula) -> Any:
        return reduce(lambda a, b: scalars.where(is_better(a, b), a, b), _results(map)(operands))

    return lanewise(choose)


APPLY.evaluate(lanewise(lambda *operands, map: _results(map)(operands)[0]))
MIN.evaluate(_extreme(operator.lt))
MAX.evaluate(_extreme(operator.gt))


@DELINEARIZE.evaluate
@lanewise
def delinearize(linear_index: Any, dynamic_basis: Sequence[Any], static_basis: Sequence[int], op: Operation) -> Any:
    """The first digit takes all that is left. Its bound is a promise, which is relied on only where it is 1."""
    basis, digits = mixed(static_basis, dynamic_basis), []
    for size in reversed(basis[len(basis) + 1 - len(op.results) :]):
        digits.append(_exact(_modulo, linear_index, size))
        linear_index = _exact(_floor_quotient, linear_index, size)
    if len(basis) == len(op.results) > 0:
        poison_if((basis[0] == 1) & (linear_index != 0), "the index is outside its outer bound of 1")
    return [linear_index, *reversed(digits)] if op.results else None


@LINEARIZE.evaluate
@lanewise
def linearize(
    multi_index: Sequence[Any], dynamic_basis: Sequence[Any], static_basis: Sequence[int], disjoint: bool
) -> Any:
    basis = mixed(static_basis, dynamic_basis)
    total, *digits = multi_index or [0]
    for digit, size in zip(digits, basis[len(basis) - len(digits) :], strict=True):
        poison_if(disjoint and (digit < 0) | (digit >= size), "a digit is outside its basis")
        total = _exact(operator.add, _exact(operator.mul, total, size), digit)
    return total


# Memory


def _inside(buffer: MemRef, indices: Sequence[Any], extents: Sequence[int] = ()) -> None:
    """`extents` are the numbers of elements that are accessed along the last dimensions."""
    extents = [*[1] * (len(indices) - len(extents)), *extents]
    for dimension, (index, extent, size) in enumerate(zip(indices, extents, buffer.shape, strict=True)):
        if not (type(index) is int and 0 <= index <= size - extent):
            message = f"a subscript is out of bounds in dimension {dimension}, of size {size}"
            undefined_if((index < 0) | (index > size - extent), message)


@LOAD.evaluate
@lanewise
@staged
def load(op: Operation) -> Callable[..., Any]:
    (subscripts,) = _applied(op)

    def run(*operands: Any) -> Any:
        _inside(operands[0], indices := subscripts(operands))
        return operands[0].array[tuple([i if type(i) is int else i.astype("int64") for i in indices])]

    return run


@STORE.evaluate
@staged
def store(op: Operation) -> Callable[..., Any]:
    (subscripts,) = _applied(op)

    def run(*operands: Any) -> None:
        _inside(operands[1], indices := subscripts(operands))
        operands[1].array[tuple(indices)] = as_element(operands[0], operands[1].data)

    return run


def _block(buffer: Any, indices: Sequence[int], shape: Sequence[int]) -> Any:
    undefined_if(len(shape) > len(indices), "the vector has more dimensions than the memref")
    _inside(buffer, indices, shape)
    outer = len(indices) - len(shape)
    return buffer.array[(*indices[:outer], *[slice(i, i + n) for i, n in zip(indices[outer:], shape, strict=True)])]


@VECTOR_LOAD.evaluate
def vector_load(memref: MemRef, indices: Sequence[int], map: Formula, result: Any) -> Any:
    return _block(memref, _results(map)(indices), result.shape).copy()


@VECTOR_STORE.evaluate
def vector_store(value: Any, memref: MemRef, indices: Sequence[int], map: Formula) -> None:
    _block(memref, _results(map)(indices), value.shape)[...] = value


@DMA_START.evaluate
def dma_start(*operands: Any, op: Operation) -> None:
    """The copy is done at once. With a stride, it takes a run of elements at each stride of the slower memory."""
    role = Applies.of(op)
    assert role is not None
    source, target, tag = role.applications(op)
    count, *strided = operands[tag.start + len(tag.operands) :]
    stride, run = strided or (1, 1)
    undefined_if(count < 0 or run <= 0, "the number of elements is negative, or that for each stride not positive")
    spaces = [getattr(op.operands[side.start - 1].type.memory_space, "value", 0) for side in (source, target)]  # type: ignore[attr-defined]
    numpy, ends = scalars.arrays().np, []
    for side, subscripts, is_slower in zip(
        (source, target), _applied(op), (spaces[0] <= spaces[1], spaces[0] > spaces[1]), strict=False
    ):
        buffer, indices = operands[side.start - 1], subscripts(operands)
        _inside(buffer, indices)
        undefined_if(count > buffer.array.size, "it copies more elements than a memref has")
        steps = numpy.arange(count)
        first = numpy.ravel_multi_index(indices, buffer.shape) if indices else 0
        places = first + (steps // run * stride + steps % run if is_slower else steps)
        undefined_if((places < 0) | (places >= buffer.array.size), "it copies past the end of a memref")
        ends.append((buffer.array.flat, places))
    ends[1][0][ends[1][1]] = ends[0][0][ends[0][1]]


for _definition in (PREFETCH, DMA_WAIT):
    _definition.evaluate(lambda: None)


# Control


@FOR.evaluate
@loops
@staged
def for_(op: Operation, region: Body, step: int, inits: Sequence[Type]) -> Callable[..., Any]:
    lower, upper = _applied(op)

    def run(*operands: Any) -> list[Any]:
        counts, carried = (
            range(max(lower(operands)), min(upper(operands)), step),
            list(operands[len(operands) - len(inits) :]),
        )
        region.expect(length(counts))
        for count in counts:
            carried = region(count, *carried)
        return carried

    return run


@IF.evaluate
def if_(*operands: Any, condition: Any, thenRegion: Body, elseRegion: Body) -> list[Any]:
    return thenRegion() if holds(condition, _results(condition)(operands)) else elseRegion()


def _reduction(word: str, type_: Any) -> tuple[Any, Callable[[Any, Any], Any]]:
    """The value for a loop without iterations, and what adds one more."""
    if word == "assign":
        return None, lambda total, value: value
    op = Operation.create(combiner_of(word), Value(type_), Value(type_))
    meaning, hold = op.definition.meaning, import_module("pyopt.running.values").holder(type_)
    assert meaning is not None
    combine = as_meaning(meaning).prepare(op)
    return hold(neutral_of(word, type_)), lambda total, value: hold(combine(total, value))


@PARALLEL.evaluate
def parallel(*operands: Any, op: Operation, region: Body, reductions: Sequence[str]) -> list[Any]:
    """Its iterations run in order."""
    ranges = counter_ranges(op, *[bounds(operands) for bounds in _applied(op)])
    steps = [*map(_reduction, reductions, op.result_types)]
    totals, count = [start for start, _ in steps], prod(map(length, ranges))
    region.expect(count)
    for point in product(*ranges) if count else ():
        totals = [add(total, value) for (_, add), total, value in zip(steps, totals, region(*point), strict=True)]
    if any(total is None for total in totals):
        raise Undefined("no iteration assigns its result")
    return totals
