"""What the masks and the entries of a `StridedSlice` say, as an index of Python's."""

from __future__ import annotations

from typing import NamedTuple

from pyopt.definitions.binding import require
from pyopt.definitions.integers import Integers
from pyopt.dialects.shared.sizes import Size
from pyopt.dialects.tf.intervals import window_length
from pyopt.dialects.tf.sizes import same_size
from pyopt.ir.operations import Operation
from pyopt.ir.types import Shape

_MASKS = ("ellipsis_mask", "new_axis_mask", "shrink_axis_mask", "begin_mask", "end_mask")


class Cut(NamedTuple):
    """What is taken along one dimension of the operand."""

    picks: slice | int | None = slice(None)
    """None if a part of it is not known."""
    is_single: bool = False
    """Whether it takes one element and drops the dimension."""
    entry: int = 0
    """Its place in `begin`, `end` and `strides`."""

    def taken(self, size: Size) -> range | None:
        if self.picks is None or size is None:
            return None
        if isinstance(self.picks, slice):
            return range(size)[self.picks]
        require(-size <= self.picks < size, f"has the index {self.picks} for a dimension of size {size}")
        return range(self.picks % size, self.picks % size + 1)


def cuts_of(op: Operation, rank: int, begin: Integers, end: Integers, strides: Integers) -> list[Cut | None]:
    """A cut for each dimension of the operand, with None between them for each new dimension."""
    same_size(len(begin), len(end), len(strides))
    masks, cuts, gaps = [op[name] for name in _MASKS], list[Cut | None](), []
    for entry, (start, stop, step) in enumerate(zip(begin, end, strides, strict=True)):
        is_gap, is_new, is_single, from_start, to_end = [mask >> entry & 1 for mask in masks]
        if is_gap:
            gaps.append(len(cuts))
        elif is_new:
            cuts.append(None)
        elif is_single:
            require(step is None or step > 0, "needs a positive stride for a single index")
            cuts.append(Cut(start, True, entry))
        else:
            require(step != 0, "has a stride of 0")
            is_known = step is not None and (from_start or start is not None) and (to_end or stop is not None)
            index = slice(None if from_start else start, None if to_end else stop, step)
            cuts.append(Cut(index if is_known else None, False, entry))
    require(len(gaps) < 2, "has several ellipses")
    left, gap = rank - len(cuts) + cuts.count(None), gaps[0] if gaps else len(cuts)
    require(left >= 0, f"has {rank - left} indices for the rank {rank}")
    return [*cuts[:gap], *[Cut()] * left, *cuts[gap:]]


def sliced_shape(op: Operation, shape: Shape, begin: Integers, end: Integers, strides: Integers) -> Shape:
    sizes, found = iter(shape), list[Size]()
    for cut in cuts_of(op, len(shape), begin, end, strides):
        if cut is None:
            found.append(1)
            continue
        taken = cut.taken(size := next(sizes))
        if cut.is_single:
            continue
        if taken is not None or size is None:
            found.append(None if taken is None else len(taken))
        else:
            is_plain = strides[cut.entry] == 1 and not (op["begin_mask"] | op["end_mask"]) >> cut.entry & 1
            found.append(window_length(op, cut.entry, size) if is_plain else None)
    return tuple(found)
