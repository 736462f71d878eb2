"""Runs a body along the loops that do not index the outputs, on whole arrays in the other loops.

A sum of products goes to NumPy's `matmul`, and another associative op to its reduction. Any other body is run
once for each step of those loops, in order.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product
from math import prod

import numpy as np

from pyopt.ir.operations import Operation
from pyopt.ir.types import element_type
from pyopt.ir.values import Value
from pyopt.running.arrays import Array, compact, convert, widened
from pyopt.running.interpreter import Body
from pyopt.running.reductions import reduce_by, reduction_of, ufunc_of
from pyopt.running.state import reserve, spend
from pyopt.running.values import ELEMENTS_PER_STEP

_BLOCK = 2**23
"""The elements that an intermediate array should have at most."""
_PRODUCTS_PER_STEP = {"f": 17, "c": 15, "i": 11}
"""As powers of two, by the kind of dtype."""

Lanes = Mapping[Value, Array]
"""For the arguments and the `linalg.index` results of a body, arrays with an axis for each loop."""
Block = tuple[slice, ...]


def run_on(body: Body, lanes: Lanes, shape: Sequence[int] = ()) -> list[Array]:
    arguments = body.region.entry.arguments
    given = {value: array for value, array in lanes.items() if value.defining_op}
    return body.on_arrays(*[lanes[argument] for argument in arguments], given=given, shape=shape)


def _cut(lanes: Lanes, block: Block) -> dict[Value, Array]:
    return {
        value: array[tuple([part if size > 1 else slice(None) for part, size in zip(block, array.shape, strict=True)])]
        for value, array in lanes.items()
    }


class _Term:
    """A value of the body that does not depend on the outputs."""

    def __init__(self, body: Body, value: Value) -> None:
        self.body = body.computing([value])
        self.needs = {value}
        for op in reversed(body.region.entry):
            if not self.needs.isdisjoint(op.results):
                self.needs.update([operand for inner in op.walk() for operand in inner.operands])

    def loops(self, lanes: Lanes) -> set[int]:
        arrays = [array for value, array in lanes.items() if value in self.needs]
        return {loop for array in arrays for loop, size in enumerate(array.shape) if size > 1}

    def __call__(self, lanes: Lanes) -> Array:
        """With size 1 along each loop that it does not depend on."""
        first = tuple([slice(1)] * next(iter(lanes.values())).ndim)
        return compact(run_on(self.body, {v: a if v in self.needs else a[first] for v, a in lanes.items()})[0])


class Accumulation:
    def __init__(self, body: Body, outputs: Sequence[Value | None]) -> None:
        """`outputs` are the body's arguments for them."""
        self.body = body
        self.outputs = outputs
        block = body.region.entry
        found = [*map(_combiner, outputs, block.terminator.operands)]
        self.combiners = [] if None in found else [op for op in found if op is not None]
        self.terms: list[list[_Term]] = []
        for op, output in zip(self.combiners, outputs, strict=False):
            (term,) = [operand for operand in op.operands if operand is not output]
            factor = term.defining_op
            is_product = factor is not None and factor.block is block and ufunc_of(factor) is np.multiply
            values = factor.operands if factor and is_product and ufunc_of(op) is np.add else [term]
            self.terms.append([_Term(body, value) for value in values])

    def __call__(self, lanes: Lanes, totals: list[Array], sizes: Sequence[int], reduced: Sequence[int]) -> list[Array]:
        """The outputs, which start as `totals`, after all iterations."""
        if not self.combiners:
            return self._in_order(lanes, totals, sizes, reduced)
        return [
            _reduce(op, terms, total, lanes, sizes, reduced)
            for op, terms, total in zip(self.combiners, self.terms, totals, strict=True)
        ]

    def _in_order(self, lanes: Lanes, totals: list[Array], sizes: Sequence[int], reduced: Sequence[int]) -> list[Array]:
        self.body.expect(prod([sizes[loop] for loop in reduced]))
        for point in product(*[range(size) if loop in reduced else [None] for loop, size in enumerate(sizes)]):
            step = _cut(lanes, tuple([slice(None) if i is None else slice(i, i + 1) for i in point]))
            step.update([(output, total) for output, total in zip(self.outputs, totals, strict=True) if output])
            totals = run_on(self.body, step)
        return totals


def _combiner(output: Value | None, yielded: Value) -> Operation | None:
    """The associative op that joins a term to the output, if nothing else sees the output's running value."""
    op = yielded.defining_op
    if op is None or output is None or not (output.has_one_use and yielded.has_one_use and op in output.uses):
        return None
    return op if len(op.operands) == 2 and reduction_of(op) else None


def _blocks(
    extents: list[range], reduced: Sequence[int], volume: Callable[[list[range]], int]
) -> Iterator[list[range]]:
    """Halve the reduced loops until the `volume` of each part is small."""
    loop = next((loop for loop in reduced if len(extents[loop]) > 1), None)
    if loop is None or volume(extents) <= _BLOCK:
        yield extents
        return
    middle = len(extents[loop]) // 2
    for half in (extents[loop][:middle], extents[loop][middle:]):
        yield from _blocks([*extents[:loop], half, *extents[loop + 1 :]], reduced, volume)


def _reduce(
    op: Operation, terms: list[_Term], total: Array, lanes: Lanes, sizes: Sequence[int], reduced: Sequence[int]
) -> Array:
    spans = [term.loops(lanes) | set(reduced) for term in terms]
    element = element_type(op.result.type)

    def volume(extents: list[range]) -> int:
        return max([prod([len(extents[loop]) for loop in span]) for span in spans])

    for extents in _blocks([*map(range, sizes)], reduced, volume):
        part = _cut(lanes, tuple([slice(extent.start, extent.stop) for extent in extents]))
        arrays = [_spread(term(part), [len(extent) for extent in extents], reduced) for term in terms]
        if len(arrays) == 2:
            total = widened(total) + _contract(widened(arrays[0]), widened(arrays[1]), reduced)
        else:
            spend(arrays[0].size // ELEMENTS_PER_STEP)
            found = reduce_by(op, arrays[0], reduced, total.squeeze(tuple(reduced)))
            total = np.expand_dims(found, tuple(reduced))
    return convert(total, element)


def _spread(array: Array, sizes: Sequence[int], reduced: Sequence[int]) -> Array:
    """A term counts once for each step of a reduced loop, even one that it does not depend on."""
    return np.broadcast_to(array, reserve([sizes[i] if i in reduced else n for i, n in enumerate(array.shape)]))


def _contract(lhs: Array, rhs: Array, reduced: Sequence[int]) -> Array:
    """The sum of `lhs * rhs` along `reduced`, which are left with size 1."""
    kept = [loop for loop in range(lhs.ndim) if loop not in reduced]
    rows = [loop for loop in kept if lhs.shape[loop] > rhs.shape[loop]]
    columns = [loop for loop in kept if lhs.shape[loop] < rhs.shape[loop]]
    batch = [loop for loop in kept if lhs.shape[loop] == rhs.shape[loop]]

    def matrices(array: Array, *groups: Sequence[int]) -> Array:
        order = [loop for group in groups for loop in group]
        rest = [loop for loop in range(array.ndim) if loop not in order]
        return array.transpose(order + rest).reshape([prod([array.shape[loop] for loop in group]) for group in groups])

    a, b = matrices(lhs, batch, rows, reduced), matrices(rhs, batch, reduced, columns)
    spend(a.size * b.shape[2] >> _PRODUCTS_PER_STEP.get(a.dtype.kind, _PRODUCTS_PER_STEP["i"]))
    order = [*batch, *rows, *columns, *reduced]
    shape = [1 if loop in reduced else max(lhs.shape[loop], rhs.shape[loop]) for loop in order]
    return np.asarray(np.matmul(a, b)).reshape(shape).transpose(np.argsort(order))
