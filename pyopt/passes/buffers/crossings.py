"""Gives buffers to the tensors that branches and loops hand on.

A loop owns the buffer that it starts with. A trip ends with its value in that buffer, or in one that nothing else has.
"""

from __future__ import annotations

from pyopt.analysis.aliases import Place, may_overlap, one_of
from pyopt.analysis.junctions import Junction, Passage
from pyopt.dialects.bufferization.builder import common_type, memref_type, row_major
from pyopt.dialects.memref.views import surely_is
from pyopt.dialects.shared.shaped.retyping import cast_to
from pyopt.dialects.shared.sizes import shape_of
from pyopt.ir.operations import Operation
from pyopt.ir.types import TensorType
from pyopt.ir.values import BlockArgument, OpResult, Value
from pyopt.passes.buffers.holdings import Held, Holdings, twin_of

_FEW = 16


def _is_inside(value: Value, op: Operation) -> bool:
    block = value.parent_block
    holder = block.parent_op if block else None
    return holder is op or (holder is not None and op in holder.ancestors())


class Crossings:
    def __init__(self, holdings: Holdings, yields_allocations: bool) -> None:
        """Without `yields_allocations`, a trip of a structured loop copies a value of static shape into its buffer."""
        self.holdings = holdings
        self.yields_allocations = yields_allocations
        self.sent: dict[Operation, list[Held | None]] = {}
        """What each op that has been visited has as operands."""
        self._arguments: dict[Value, Held] = {}
        self._starts: dict[Place, Held] = {}
        """For the place of a loop's argument that every trip ends in: what the loop started with."""

    def _sent(self, way: Passage, lane: int) -> Held:
        held = self.sent[way.sender][way.start + lane]
        assert held is not None
        return held

    def _send(self, way: Passage, lane: int, held: Held) -> None:
        self.sent[way.sender][way.start + lane] = held
        self.holdings.edits.setdefault(way.sender, {})[way.start + lane] = held.buffer

    def _position(self, way: Passage) -> int:
        """That of the sender, before which the builder then stands."""
        self.holdings.builder.stand_before(way.sender)
        return self.holdings.reads.sites[way.sender].start

    def meet(self, junction: Junction, op: Operation | None) -> None:
        """Retype what a junction of the regions of `op`, or else of branches, takes. All its arrivals are known."""
        taken = [self._meet(junction, lane, op) for lane in range(len(junction.taken))]
        if junction.block is not None:
            counters = junction.block.arguments[: len(junction.block.arguments) - len(taken)]
            junction.block.set_arguments([*counters, *[value for value in taken if isinstance(value, BlockArgument)]])
        elif op is not None:
            op.set_results([value for value in taken if isinstance(value, OpResult)])

    def _meet(self, junction: Junction, lane: int, op: Operation | None) -> Value:
        old = junction.taken[lane]
        if not isinstance(old.type, TensorType):
            return old
        is_carried = old in self.holdings.reads.carried
        types = [memref_type(self._sent(way, lane).buffer) for way in junction.arriving]
        type_ = common_type(types) if types else self.holdings.builder.buffer_type(old.type)
        if is_carried and (op is None or type_.element_count is None) and not surely_is(row_major(type_), type_):
            type_ = common_type([type_, row_major(type_)])
        arrivals = [self._sent(way, lane) for way in junction.arriving]
        for way, held in zip(junction.arriving, arrivals, strict=True):
            self._send(way, lane, self.holdings.fitted(held, self._position(way), type_))
        new = twin_of(old, type_)
        held = self._joined(new, [self._sent(way, lane) for way in junction.arriving])
        if is_carried:
            held = Held(new, held.place.somewhere(type_.shape))
        self._arguments[old] = held
        if not is_carried and (shortcut := self._common_buffer(arrivals, op)) is not None:
            held = held._replace(buffer=shortcut)
        self.holdings.replace(old, held)
        return new

    def _joined(self, new: Value, arrivals: list[Held]) -> Held:
        places = [self._starts.get(held.place, held).place for held in arrivals] or [Place(None, 0, False)]
        return Held(new, one_of(places, shape_of(new)), any(held.is_defined for held in arrivals))

    def _common_buffer(self, arrivals: list[Held], op: Operation | None) -> Value | None:
        """If all are one buffer from outside, later ops use that, and what is handed on is left for nothing."""
        buffers = {self._starts.get(held.place, held).buffer for held in arrivals}
        buffer = buffers.pop() if len(buffers) == 1 else None
        if buffer is None or (op is not None and _is_inside(buffer, op)):
            return None
        return buffer if shape_of(buffer) == shape_of(arrivals[0].buffer) else None

    def close(self, junction: Junction, start: int, *, is_structured: bool) -> None:
        """Settle what returns to the head of a loop that begins at the position `start`."""
        lanes = [lane for lane, old in enumerate(junction.taken) if isinstance(old.type, TensorType)]
        for way in junction.returning:
            position, taken, homes = self._position(way), set[Place](), dict[int, Held]()
            for lane in lanes:
                home = self._arguments[junction.taken[lane]]
                can_copy_back = is_structured and memref_type(home.buffer).element_count is not None
                if self._keep_in_place(junction, way, lane, is_structured):
                    continue
                if (self.yields_allocations or not can_copy_back) and self._hand_over(way, lane, home, start, taken):
                    continue
                if can_copy_back:
                    homes[lane] = home
                else:
                    self._send(
                        way, lane, self.holdings.copied(self._sent(way, lane), position, memref_type(home.buffer))
                    )
            self._copy_back(junction, way, homes, position)

    def _keep_in_place(self, junction: Junction, way: Passage, lane: int, is_structured: bool) -> bool:
        """If the trip ends where it began."""
        old, held = junction.taken[lane], self._sent(way, lane)
        home = self._arguments[old]
        if old in self.holdings.reads.carried:
            if held.place is not home.place:
                return False
            if is_structured:
                self._starts[home.place] = self._sent(junction.arriving[0], lane)
        is_visible = junction.block is way.sender.block
        buffer = home.buffer if is_visible else cast_to(self.holdings.builder, held.buffer, home.buffer.type)
        self._send(way, lane, held._replace(buffer=buffer))
        return True

    def _hand_over(self, way: Passage, lane: int, home: Held, start: int, taken: set[Place]) -> bool:
        """If it ends in a part of its own buffer, or in one that this trip made and no other value has `taken`."""
        held, type_ = self._sent(way, lane), memref_type(home.buffer)
        buffers = held.place.buffers(home.place)
        if buffers is None or not held.place.is_writable or not surely_is(memref_type(held.buffer), type_):
            return False
        if held.place.may_repeat or any(buffer.born <= start or buffer in taken for buffer in buffers):
            return False
        taken.update(buffers)
        self._send(way, lane, self.holdings.fitted(held, start, type_))
        return True

    def _copy_back(self, junction: Junction, way: Passage, homes: dict[int, Held], position: int) -> None:
        """All at once: what one copy may overwrite is saved first."""
        b, targets = self.holdings.builder, dict[object, list[Place]]()
        for home in homes.values():
            targets.setdefault(home.place.memory, []).append(home.place)
        sources = {lane: self._sent(way, lane) for lane in homes}
        for lane, held in sources.items():
            near = targets.get(held.place.memory, [])
            if held.is_defined and (len(near) > _FEW or any(may_overlap(held.place, place) for place in near)):
                sources[lane] = self.holdings.copied(held, position)
        for lane, home in homes.items():
            start = self._starts[home.place] = self._sent(junction.arriving[0], lane)
            target = home.buffer if junction.block is way.sender.block else start.buffer
            if sources[lane].is_defined:
                b.copy(sources[lane].buffer, target)
            self._send(way, lane, Held(target, home.place))
