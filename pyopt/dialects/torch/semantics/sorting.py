"""Sorting, searching and counting. NaN is the largest number, and equal ones keep their order."""

from __future__ import annotations

from typing import Any

import numpy as np

from pyopt.dialects.torch.semantics.common import along, axis_of, computes, moves, state
from pyopt.dialects.torch.semantics.indexing import checked
from pyopt.dialects.torch.semantics.layout import sliced
from pyopt.running.arrays import Array, widened
from pyopt.running.errors import undefined_if
from pyopt.running.meanings import Portable
from pyopt.running.state import reserve


@moves("sort")
@along
def _sort(x: Array, axis: int, descending: bool) -> tuple[Array, Array]:
    keys = np.flip(widened(x), axis) if descending else widened(x)
    order = np.argsort(keys, axis, kind="stable")
    order = x.shape[axis] - 1 - np.flip(order, axis) if descending else order
    return np.take_along_axis(x, order, axis), order


@moves("topk")
def _top(x: Array, k: int, dim: int, largest: bool, *_: Any) -> tuple[Array, ...]:
    size = (x.shape or (1,))[axis_of(dim, x.ndim)]
    undefined_if(not 0 <= k <= size, f"it asks for {k} of {size} elements")
    return tuple([sliced(part, dim, 0, k) if x.ndim else part for part in _sort(x, dim, largest)])


@moves("kthvalue")
def _kth(x: Array, k: int, dim: int, keepdim: bool) -> tuple[Array, ...]:
    undefined_if(k < 1, "it counts from 1")
    parts = _top(x, k, dim, False)
    return tuple([part.take([-1] if keepdim else -1, dim) for part in parts]) if x.ndim else parts


@moves("bucketize.Tensor")
def _bucketize(x: Array, boundaries: Array, out_int32: bool, right: bool) -> Array:
    found = np.searchsorted(widened(boundaries), widened(x), "right" if right else "left")
    return np.asarray(found, np.int32 if out_int32 else np.int64)


def _runs(rows: Array) -> tuple[Array, Array, Array]:
    """The first of each run of equal rows, the run of each row, and the length of each run."""
    starts = np.ones(len(rows), bool)
    starts[1:] = (rows[1:] != rows[:-1]).any(tuple(range(1, rows.ndim)))
    return rows[starts], starts.cumsum() - 1, np.diff(np.flatnonzero(starts), append=len(rows))


@moves("unique_consecutive")
def _unique_in_turn(x: Array, inverts: bool, counts: bool, dim: int | None) -> tuple[Array, Array, Array]:
    if dim is not None and (dim, x.ndim) != (0, 1):
        firsts, places, lengths = _runs(np.moveaxis(x, axis_of(dim, x.ndim), 0))
        return np.moveaxis(firsts, 0, dim), places, lengths
    firsts, places, lengths = _runs(x.reshape(-1))
    return firsts, places.reshape(x.shape) if inverts else places[:0], lengths if counts else lengths[:0]


@moves("unique_dim")
def _unique(x: Array, dim: int, *_: bool) -> tuple[Array, Array, Array]:
    rows = np.moveaxis(x, axis_of(dim, x.ndim), 0)
    order = np.lexsort(widened(rows).reshape(len(rows), -1).T[::-1]) if rows.size else np.arange(len(rows))
    firsts, places, lengths = _runs(rows[order])
    return np.moveaxis(firsts, 0, dim), places[order.argsort()], lengths


@computes("torchvision::nms")
def _suppress(boxes: Array, scores: Array, threshold: float) -> Array:
    """The boxes by falling score, but for those that overlap an earlier one which is kept."""
    areas, left, kept = (boxes[:, 2:] - boxes[:, :2]).prod(1), _sort(scores, 0, True)[1], []
    while len(left):
        best, left = left[0], left[1:]
        sides = np.minimum(boxes[best, 2:], boxes[left, 2:]) - np.maximum(boxes[best, :2], boxes[left, :2])
        common = np.maximum(sides, 0).prod(1)
        left = left[~(common / (areas[best] + areas[left] - common) > threshold)]
        kept.append(best)
    return np.array(kept, np.int64)


def _bincount(x: Array, weights: Array | None, least: int) -> Array:
    (count,) = reserve([max(int(x.max(initial=-1)) + 1, least)])
    found = np.bincount(checked(x, count), weights if weights is None else widened(weights), count)
    return found.astype(np.float32) if weights is not None and weights.dtype == np.float32 else found


state({"argsort": lambda *operands: _sort(*operands)[1], "sort.stable": lambda x, stable, *rest: _sort(x, *rest)})
state({"bincount": _bincount}, Portable.NEVER)
