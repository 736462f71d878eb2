"""Where in memory each tensor lies, and whether a write there would spoil a read that is yet to come.

Places form trees, whose roots are buffers. Those that may overlap are in one `Memory`, which keeps their reads in a
heap. Every search is bounded, and assumes an overlap where it gives up, so a question takes constant time.
"""

from __future__ import annotations

from collections.abc import Sequence
from heapq import heappop, heappush
from itertools import count
from typing import Final

from pyopt.analysis.sites import Read, Site, may_follow
from pyopt.definitions.bufferizing import Part, Use
from pyopt.ir.types import Shape

_REACH: Final = 64
_SERIALS: Final = count()


class Memory:
    """A set of buffers, as a node of a union-find forest."""

    def __init__(self) -> None:
        self.merged: Memory | None = None
        self.reads: list[tuple[int, int, Read, Place]] = []
        self.is_written = False
        self.has_escaped = False

    def find(self) -> Memory:
        root = self
        while root.merged is not None:
            root.merged = root.merged.merged or root.merged
            root = root.merged
        return root

    def merge(self, other: Memory) -> None:
        large, small = self.find(), other.find()
        if large is small:
            return
        if len(large.reads) < len(small.reads):
            large, small = small, large
        for entry in small.reads:
            heappush(large.reads, entry)
        small.merged, small.reads = large, []
        large.is_written |= small.is_written
        large.has_escaped |= small.has_escaped


class Place:
    """Some elements in some order. Tensors with the same place have the same addresses.

    `born` is the position at which the buffer is allocated, or 0 if it comes from elsewhere.
    """

    def __init__(self, shape: Shape | None, born: int, is_writable: bool, parent: Place | None = None) -> None:
        self.shape = shape
        self.born = born
        self.is_writable = is_writable
        self.parent = parent
        self.root: Place = self if parent is None else parent.root
        self._memory: Memory = Memory() if parent is None else parent._memory
        self.flat: Place = self
        """The place of which this is only a reshape."""
        self.part: Part | None = None
        self.may_repeat: bool = parent is not None and parent.may_repeat
        """Whether a stride may be 0, so that several elements have one address."""
        self.options: Sequence[Place] = ()
        """For a root that is no buffer: the places, one of which it is."""
        self._children: dict[object, Place] = {}

    @property
    def memory(self) -> Memory:
        return self._memory.find()

    def somewhere(self, shape: Shape | None) -> Place:
        """A place within this one, or else in a buffer that nothing else has."""
        return Place(shape, self.born, self.is_writable, self)

    def sliced(self, part: Part | None) -> Place:
        if part is None:
            return self
        if part not in self._children:
            child = self.somewhere(tuple([size if isinstance(size, int) else None for _, size, _ in part]))
            child.part, self._children[part] = part, child
            child.may_repeat |= any(size != 1 and (step == 0 or not isinstance(step, int)) for _, size, step in part)
        return self._children[part]

    def reshaped(self, shape: Shape | None) -> Place:
        flat, is_settled = self.flat, shape is not None and shape.count(None) < 2 and 0 not in shape
        if is_settled and shape == flat.shape:
            return flat
        child = flat._children.get(shape) if is_settled else None
        if child is None:
            child = flat._children[shape] = flat.somewhere(shape)
            child.flat = flat
        return child

    def expect(self, reads: Sequence[Read]) -> None:
        """Register the reads of a tensor that lies here."""
        pending = self.memory.reads
        for read in reads:
            heappush(pending, (read.position, next(_SERIALS), read, self))

    def buffers(self, unless_within: Place | None = None) -> list[Place] | None:
        """The buffers that it may lie in, or None if they are too many."""
        found, pending = [], [self]
        for steps, place in enumerate(pending):
            if steps + len(place.options) > _REACH:
                return None
            if place is unless_within:
                continue
            if place.parent is not None:
                pending.append(place.parent if unless_within and unless_within.root is place.root else place.root)
            elif place.options:
                pending += place.options
            else:
                found.append(place)
        return found


def one_of(places: Sequence[Place], shape: Shape | None) -> Place:
    options = list(dict.fromkeys(places))
    if len(options) == 1:
        return options[0]
    joined = Place(shape, min([place.born for place in options]), all(place.is_writable for place in options))
    joined.options, joined.may_repeat = options, any(place.may_repeat for place in options)
    for place in options:
        place.memory.merge(joined.memory)
    return joined


def may_overlap(first: Place, second: Place) -> bool:
    if first.root is second.root:
        return not _lie_apart(first, second)
    return first.memory is second.memory and _may_share(first.buffers(), second.buffers())


def _may_share(first: list[Place] | None, second: list[Place] | None) -> bool:
    return first is None or second is None or not set(first).isdisjoint(second)


def _branches(place: Place) -> dict[Place, Place]:
    """For each of the places around it, nearest first, the child that leads to it."""
    found: dict[Place, Place] = {}
    while place.parent is not None and len(found) < _REACH:
        found[place.parent] = place
        place = place.parent
    return found


def _lie_apart(first: Place, second: Place) -> bool:
    """Whether they lie in two slices of one place that numbers show to have no element in common."""
    ours = _branches(first)
    for parent, theirs in _branches(second).items():
        if parent in ours:
            one, other = ours[parent].part, theirs.part
            return one is not None and other is not None and are_apart(one, other)
    return False


def are_apart(first: Part, second: Part) -> bool:
    return any(map(_ranges_differ, first, second))


def _ranges_differ(first: tuple[object, object, object], second: tuple[object, object, object]) -> bool:
    ends: list[tuple[int, int]] = []
    for offset, size, stride in (first, second):
        if not (isinstance(offset, int) and isinstance(size, int) and isinstance(stride, int) and stride > 0):
            return False
        ends.append((offset, offset + (size - 1) * stride))
    return ends[0][1] < ends[1][0] or ends[1][1] < ends[0][0]


def spoiled_read(site: Site, index: int, place: Place) -> Read | None:
    """A read that may be spoiled if the operand `index`, which lies at `place`, is written there.

    It must be asked in the order of the positions.
    """
    use, pending = site.uses[index], place.memory.reads
    while pending and pending[0][0] < site.start:
        heappop(pending)
    if len(pending) > _REACH:
        return pending[-1][2]
    written, own = place.sliced(use.part), site.reads[index]
    for _, _, read, source in pending:
        if read.is_done or (read.site is site and not read.is_repeated and _is_in_step(read, source, own, use, place)):
            continue
        if _is_harmed(read, source, written) and may_follow(site, read):
            return read
    return None


def _is_in_step(read: Read, source: Place, own: Read | None, use: Use, place: Place) -> bool:
    """Whether an op can make this read itself while it writes. What lands is dealt with apart."""
    is_alike = use.order is not None and read.use.order == use.order and source is place
    return read is own or read.use.lands or (is_alike and not read.use.writes)


def _is_harmed(read: Read, source: Place, written: Place) -> bool:
    if not may_overlap(written, source if read.use.writes else source.sliced(read.use.part)):
        return False
    return all(_may_share(written.buffers(source.sliced(part)), source.buffers()) for part in read.spared[:_REACH])
