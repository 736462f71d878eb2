"""Numbers the ops of a function, and finds where the elements of each tensor are still needed.

A read in a loop of a tensor from outside counts as at the loop's end, since the next trip makes it again. So a write
can harm only reads at later positions.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Sequence
from typing import Final

from pyopt.analysis.effects import code_regions
from pyopt.analysis.junctions import Junction, branch_junctions, relay_junctions
from pyopt.analysis.sites import NEVER, Area, Loop, Read, Site
from pyopt.definitions.bufferizing import READ, Bufferizable, Part, Use
from pyopt.definitions.interfaces import LoopLike
from pyopt.ir.blocks import Block, Region
from pyopt.ir.operations import Operation
from pyopt.ir.types import TensorType
from pyopt.ir.values import Value

_CARRIED: Final = Use(reads=True, writes=True, shares=True)
_MOST_RESHAPES: Final = 64


def has_tensor(values: Sequence[Value]) -> bool:
    for value in values:  # noqa: SIM110  (the hottest loop of the analysis)
        if isinstance(value.type, TensorType):
            return True
    return False


def _is_scalar_body(op: Operation) -> bool:
    """Whether its one block only computes scalars from others, and can be passed over."""
    if len(op.regions) > 1 or len(op.regions[0].blocks) != 1 or has_tensor(op.body.arguments):
        return False
    inner = op.body.first
    while inner is not None and inner.definition.is_pure and not inner.regions:
        if has_tensor(inner.operands) or has_tensor(inner.results):
            return False
        inner = inner.next
    return inner is None and op.body.first is not None


def _is_part_of_unconverted(op: Operation, outer: Site) -> bool:
    role = None if outer.is_converted else Bufferizable.of(outer.op)
    return role is not None and (role.runs_in_place or op.definition.is_terminator)


class TensorReads:
    """Of the regions of `unit`, without the isolated ops in them.

    `role_of` gives how an op takes buffers, if it is to, and `hands_on` says whether one is to hand them on.
    """

    def __init__(
        self,
        unit: Operation,
        role_of: Callable[[Operation], Bufferizable | None],
        hands_on: Callable[[Operation], bool],
    ) -> None:
        self.role_of = role_of
        self.hands_on = hands_on
        self.sites: dict[Operation, Site] = {}
        self.reads: dict[Value, list[Read]] = {}
        self.horizons: dict[Value, int] = {}
        """The last position at which a tensor, or one that may lie in its buffer, is used."""
        self.carried: set[Value] = set()
        """The arguments of loops that may differ from trip to trip."""
        self.impure: list[tuple[int, Operation]] = []
        self.with_dead_blocks: list[Region] = []
        self._position = 0
        self._defined: dict[Value, int] = {}
        self._loops: list[Loop] = []
        self._loop_starts: list[int] = []
        self._origins: dict[Value, Value] = {}
        self._has_cycles = False
        self.areas = [self._number(region, None, 0) for region in code_regions(unit)]
        self._next_writes: dict[Value, tuple[Site, Use]] = {}
        self._insertions: dict[tuple[Value, Part | None], Site] = {}
        self._result_horizons: dict[Site, int] = {}
        for site in sorted(self.sites.values(), key=lambda site: -site.start):
            self._add_reads(site)

    # Numbering

    def _tick(self) -> int:
        self._position += 1
        return self._position

    def _open_loop(self, start: int) -> None:
        self._loops.append(Loop(start))
        self._loop_starts.append(start)

    def _close_loop(self, end: int) -> None:
        self._loop_starts.pop()
        self._loops.pop().end = end

    def _number(self, region: Region, outer: Site | None, floor: int) -> Area:
        area = Area(region, outer, floor)
        if len(area.blocks) < len(region.blocks):
            self.with_dead_blocks.append(region)
        ranks = {block: rank for rank, block in enumerate(area.blocks)}
        latches: list[int] = []
        for rank, block in enumerate(area.blocks):
            area.starts.append(start := self._tick())
            latch = max([ranks.get(source, -1) for source in block.predecessors], default=-1) if rank else -1
            if latch >= rank:
                self._has_cycles = True
                self._open_loop(start)
                latches.append(latch)
            self._define(block.arguments, start)
            area.sites.append(self._number_ops(block, area))
            while latches and latches[-1] <= rank:
                latches.pop()
                self._close_loop(self._tick())
        area.end = self._tick()
        if len(area.blocks) > 1:
            area.junctions = [
                junction
                for junction in branch_junctions(area.blocks)
                if has_tensor(junction.taken)
                and all(self.hands_on(way.sender) for way in junction.arriving + junction.returning)
            ]
            self._connect(area.junctions)
        return area

    def _define(self, values: Sequence[Value], position: int) -> None:
        for value in values:
            if isinstance(value.type, TensorType):
                self._defined[value] = position

    def _number_ops(self, block: Block, area: Area) -> list[Site]:
        sites: list[Site] = []
        for op in block:
            start = self._tick()
            if not op.definition.is_pure:
                self.impure.append((start, op))
            is_site = has_tensor(op.operands) or has_tensor(op.results)
            has_regions = bool(op.regions) and not op.definition.is_isolated and not _is_scalar_body(op)
            if not is_site and not has_regions:
                continue
            site, count = self._site(op, start, area, block), len(self.sites)
            if has_regions:
                self._number_inside(site)
            self._define(op.results, site.end)
            if is_site or len(self.sites) > count:
                self.sites[op] = site
                sites.append(site)
                self._connect(site.junctions)
        return sites

    def _site(self, op: Operation, start: int, area: Area, block: Block) -> Site:
        site = Site(op, start, area, block)
        site.is_stuck = area.outer is not None and _is_part_of_unconverted(op, area.outer)
        role = None if site.is_stuck else self.role_of(op)
        uses = None if role is None else role.uses(op)
        site.is_converted, site.is_in_loop = uses is not None, bool(self._loops)
        site.role = role if site.is_converted else None
        site.uses = [READ] * len(op.operands) if uses is None else list(uses)
        site.reads = [None] * len(op.operands)
        site.loops = [self._loop_around(operand) for operand in op.operands]
        return site

    def _loop_around(self, value: Value) -> Loop | None:
        depth = bisect_right(self._loop_starts, self._defined.get(value, 0)) if self._loops else 0
        return self._loops[depth] if depth < len(self._loops) else None

    def _number_inside(self, site: Site) -> None:
        """A region that no record explains may run at any later time, and many times at once."""
        op = site.op
        regions = code_regions(op) if site.role is None else op.regions
        is_control = site.role is None and len(regions) == len(op.regions) and self.hands_on(op)
        is_once = LoopLike.of(op) is None if is_control else site.role is not None and site.role.runs_in_place
        if not is_once:
            self._open_loop(site.start)
        floor = site.area.floor if is_control or is_once else site.start
        site.areas = [self._number(region, site, floor) for region in regions]
        site.end = self._tick()
        if not is_once:
            self._close_loop(site.end if op.definition.defined else NEVER)
        if is_control:
            site.is_converted, site.is_choice = True, is_once
            site.junctions = [junction for junction in relay_junctions(op) if has_tensor(junction.taken)]

    # Junctions

    def _origin(self, value: Value) -> Value:
        while value in self._origins:
            value = self._origins[value]
        return value

    def _connect(self, junctions: list[Junction]) -> None:
        """Tell the values that a loop changes from those that it only takes along. Inner loops come first."""
        plain = [junction for junction in junctions if junction.block and not junction.returning]
        heads = [junction for junction in reversed(junctions) if junction.returning]
        for junction in plain + heads + [junction for junction in junctions if junction.block is None]:
            for lane, taken in enumerate(junction.taken):
                if isinstance(taken.type, TensorType):
                    self._connect_lane(junction, lane)

    def _connect_lane(self, junction: Junction, lane: int) -> None:
        taken = junction.taken[lane]
        if any(self._origin(sender.operands[start + lane]) is not taken for sender, start in junction.returning):
            self.carried.add(taken)
            for sender, start in junction.arriving:
                self.sites[sender].uses[start + lane] = _CARRIED
            return
        origins = {self._origin(sender.operands[start + lane]) for sender, start in junction.arriving}
        if len(origins) == 1:
            self._origins[taken] = origins.pop()

    # Reads, from the last op to the first

    def _add_reads(self, site: Site) -> None:
        op, is_needed = site.op, self._any_is_read(site.op.results)
        if site.junctions:
            self._spare_unread_starts(site)
        if site.role is not None and site.role.shared is not None:
            for argument in site.role.shared(op):
                self._read_at_end(site, argument)
        for index, tensor in enumerate(op.operands):
            if not isinstance(tensor.type, TensorType):
                continue
            use = site.uses[index]
            if use.shares and is_needed and not (use.writes or use.reads):
                use = site.uses[index] = use._replace(reads=True)
            read, horizon = Read(site, tensor, use, site.loops[index]), self._horizon(site, use)
            if self._has_cycles and tensor.parent_block is not site.block:
                read.spared = []  # Its offsets may be those of another trip.
            if use.reads:
                site.reads[index] = read
                self.reads.setdefault(tensor, []).append(read)
            last = read.position if site.role is None else max(read.position, site.end)  # It reads as its body runs.
            self.horizons[tensor] = max(self.horizons.get(tensor, 0), last, horizon)
            if use.writes and not use.reads and not use.insists:
                self._weigh_write(site, index, horizon)
            if use.part is not None:
                self._pair_slices(site, read, tensor, horizon)

    def _any_is_read(self, values: Sequence[Value]) -> bool:
        return any(value in self.reads for value in values)

    def _horizon(self, site: Site, use: Use) -> int:
        """How long what the op makes of an operand may be used."""
        if site.op.definition.is_terminator:
            outer = site.area.outer
            return NEVER if outer is None or site.op.successors else self._horizon_of_results(outer)
        return NEVER if use.escapes else self._horizon_of_results(site) if use.shares or site.junctions else 0

    def _horizon_of_results(self, site: Site) -> int:
        if site not in self._result_horizons:
            self._result_horizons[site] = max([site.end, *[self.horizons.get(r, 0) for r in site.op.results]])
        return self._result_horizons[site]

    def _spare_unread_starts(self, site: Site) -> None:
        """A loop does not read what it starts with, if its body does not and it has a trip or no reader."""
        loop = LoopLike.of(site.op)
        has_trips = loop is not None and bool(loop.trip_count(site.op))
        needed: set[int] = set()
        for junction in site.junctions:
            for sender, start in junction.arriving if junction.block or not has_trips else ():
                if sender is site.op:
                    needed.update([start + lane for lane, taken in enumerate(junction.taken) if taken in self.reads])
        site.uses = [use if index in needed else use._replace(reads=False) for index, use in enumerate(site.uses)]

    def _read_at_end(self, site: Site, shared: Value) -> None:
        """What no iteration overwrites goes into the result."""
        read = Read(site, shared, READ, None)
        read.position = site.end
        for earlier in self.reads.get(shared, []):
            if earlier.use.insists:
                read.spared.append(earlier.use.part)
                earlier.is_done = True
        self.reads.setdefault(shared, []).append(read)

    def _pair_slices(self, site: Site, read: Read, tensor: Value, horizon: int) -> None:
        if read.spared and not read.use.insists:
            self._insertions[tensor, read.use.part] = site
        elif not read.use.writes and (later := self._insertions.pop((tensor, read.use.part), None)) is not None:
            is_consumed = self.last_read(site.op.results[0]) < later.start <= horizon
            site.putting_back = later if is_consumed and later.block is site.block else None

    def last_read(self, tensor: Value) -> int:
        """The position of the last op that reads it, or of the end of a loop around that."""
        return self.reads[tensor][0].position if tensor in self.reads else 0

    def _before_reshapes(self, tensor: Value) -> Value:
        for _ in range(_MOST_RESHAPES):
            site = None if tensor.defining_op is None else self.sites.get(tensor.defining_op)
            if site is None or not site.uses or not site.uses[0].reshapes or site.uses[0].part is not None:
                break
            tensor = site.op.operands[0]
        return tensor

    def _weigh_write(self, site: Site, index: int, horizon: int) -> None:
        """Of two ops that overwrite one tensor, and cannot both have its buffer, the later gets it."""
        tensor = self._before_reshapes(site.op.operands[index])
        later, use = self._next_writes.get(tensor, (site, READ))
        if later is not site and later.block is site.block and horizon >= later.start + (use.order is not None):
            site.giving_way.append(index)
        else:
            self._next_writes[tensor] = site, site.uses[index]
