"""Sees an operand from inside a loop nest: as an array with an axis for each loop."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from pyopt.dialects.linalg.common import LoopNest
from pyopt.dialects.shared.sizes import loops_of
from pyopt.ir.affine import AffineExpr, AffineMapAttr, Binary, Constant, Dim, linear_terms
from pyopt.running.arrays import Array, compact
from pyopt.running.errors import undefined_if
from pyopt.running.memrefs import MemRef
from pyopt.running.state import reserve

_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "*": operator.mul,
    "mod": operator.mod,
    "floordiv": operator.floordiv,
    "ceildiv": lambda a, b: -(-a // b),
}


def elements_of(value: Any) -> Array:
    """Those of a tensor, or the writable ones of a memref."""
    return value.array if isinstance(value, MemRef) else np.asarray(value)


def loop_sizes(nest: LoopNest, values: Sequence[Any]) -> list[int]:
    sizes = []
    for loop, places in enumerate(nest.bounds()):
        stated = sorted({values[operand].shape[dimension] for operand, dimension in places}) or [1]
        undefined_if(len(stated) > 1, f"its operands give loop {loop} the sizes {stated[0]} and {stated[-1]}")
        sizes.append(stated[0])
    return sizes


def counters_for(sizes: Sequence[int]) -> list[Array]:
    """Each loop's counter, along its own axis."""
    return list(np.ix_(*[np.arange(reserve([size])[0], dtype=np.int64) for size in sizes]))


def _subscript(expr: AffineExpr, counters: Sequence[Array]) -> Any:
    if isinstance(expr, Binary):
        lhs, rhs = _subscript(expr.lhs, counters), _subscript(expr.rhs, counters)
        undefined_if(expr.operator not in ("+", "*") and rhs <= 0, "an indexing map's divisor is not positive")
        reserve(np.broadcast_shapes(np.shape(lhs), np.shape(rhs)))
        return _OPERATORS[expr.operator](lhs, rhs)
    assert isinstance(expr, Constant | Dim)
    return expr.value if isinstance(expr, Constant) else counters[expr.position]


def subscripts(map_: AffineMapAttr, counters: Sequence[Array], shape: Sequence[int]) -> tuple[Array, ...]:
    """For each dimension of an operand, the index that each iteration takes. They broadcast together."""
    found = [np.asarray(_subscript(expr, counters)) for expr in map_.results]
    for dimension, (indices, size) in enumerate(zip(found, shape, strict=True)):
        _check_reach(int(indices.min()), int(indices.max()), dimension, size)
    return tuple([indices if indices.ndim else indices.reshape([1] * len(counters)) for indices in found])


def _check_reach(least: int, most: int, dimension: int, size: int) -> None:
    undefined_if(
        least < 0 or most >= size,
        f"it reaches index {least if least < 0 else most} in dimension {dimension} of an operand, of size {size}",
    )


def seen_from_loops(array: Array, map_: AffineMapAttr, sizes: Sequence[int]) -> Array:
    """An axis has size 1 if the map does not use its loop. Nothing is copied unless the map divides."""
    shape = [size if loop in map_.used_dims else 1 for loop, size in enumerate(sizes)]
    if map_.is_projected_permutation:
        return array.transpose(np.argsort(loops_of(map_))).reshape(shape)
    terms = [linear_terms(expr) for expr in map_.results]
    if None in terms or array.dtype.hasobject:
        indices = subscripts(map_, counters_for(shape), array.shape)
        reserve(shape)
        return np.asarray(array[indices]).reshape(shape)
    stored = np.ascontiguousarray(compact(array))
    steps = [stride * (size > 1) for stride, size in zip(stored.strides, stored.shape, strict=True)]
    offset, strides = 0, [0] * len(sizes)
    for dimension, (factors, start) in enumerate(filter(None, terms)):
        reaches = [0]
        for loop, size in enumerate(sizes):
            factor = factors.get(Dim(loop), 0) * (size > 1)
            strides[loop] += factor * steps[dimension]
            reaches.append(factor * (size - 1))
        least, most = (start + sum([pick(reach, 0) for reach in reaches]) for pick in (min, max))
        _check_reach(least, most, dimension, array.shape[dimension])
        offset += start * steps[dimension]
    return np.ndarray(shape, array.dtype, stored.reshape(-1).view(np.uint8), offset, strides)


def seen_from_operand(array: Array, map_: AffineMapAttr, sizes: Sequence[int]) -> Array:
    """The reverse of `seen_from_loops`, for a projected permutation."""
    order = loops_of(map_)
    shape = tuple([size if loop in order else 1 for loop, size in enumerate(sizes)])
    whole = array if array.shape == shape else np.broadcast_to(array, shape)
    rest = [loop for loop in range(len(sizes)) if loop not in order]
    return whole.transpose(order + rest).reshape([sizes[loop] for loop in order])
