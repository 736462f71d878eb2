"""Goes through a function once. Each op gets the buffers of its operands, or copies where it would spoil a read.

The type of a buffer follows from those of the ops before it, and a layout that an op cannot take costs a copy. So the
analysis and the rewriting are one walk, and no `Conversion`, whose types depend on types alone.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Final, Protocol

from pyopt.analysis.aliases import Place, may_overlap, one_of, spoiled_read
from pyopt.analysis.allocations import Writers
from pyopt.analysis.junctions import Junction
from pyopt.analysis.sites import Area, Read, Site
from pyopt.analysis.tensor_reads import has_tensor
from pyopt.definitions.binding import bind
from pyopt.definitions.bufferizing import Bufferizable, Made, Use
from pyopt.definitions.parts import as_list
from pyopt.dialects.bufferization.builder import memref_type, row_major
from pyopt.dialects.shared.sizes import shape_of
from pyopt.ir.blocks import Block
from pyopt.ir.operations import Operation
from pyopt.ir.traits import Trait
from pyopt.ir.types import MemRefType, TensorType
from pyopt.ir.values import Value
from pyopt.passes.buffers.crossings import Crossings
from pyopt.passes.buffers.holdings import Held, Holdings
from pyopt.passes.buffers.signatures import Signature

Helds = list[Held | None]
"""For each operand. None is for one that is no tensor."""
_CLAIM: Final = Use(reads=True, writes=True)


class Policy(Protocol):
    """What the options of the pass decide."""

    def objection(self, site: Site, index: int) -> str | None:
        """Why an operand is to be copied whatever the analysis finds."""

    def minds_races(self) -> bool: ...
    def callee_of(self, op: Operation) -> Signature | None: ...
    def left(self, site: Site) -> None: ...
    def decided(self, site: Site, index: int, objection: str | None) -> None: ...


class Bufferizer:
    def __init__(self, policy: Policy, holdings: Holdings, crossings: Crossings, writers: Writers) -> None:
        self.policy = policy
        self.holdings = holdings
        self.crossings = crossings
        self.writers = writers
        self.builder = holdings.builder
        self.returns: dict[Operation, Helds] | None = None
        """Set if the results of the function are to be buffers."""
        self._senders: set[Operation] = set()
        self._shared: set[Value] = set()
        self._copied_early: dict[Site, Held] = {}
        self._host: Operation | None = None
        """The op that the current one is a part of."""

    # The walk

    def visit(self, area: Area) -> None:
        junctions = {junction.block: junction for junction in area.junctions}
        self._expect(area.junctions)
        for block, sites in zip(area.blocks, area.sites, strict=True):
            if block in junctions:
                self.crossings.meet(junctions[block], None)
            for site in sites:
                self._visit_site(site)
        for block, start in zip(area.blocks, area.starts, strict=True) if junctions else ():
            if block in junctions:
                self.crossings.close(junctions[block], start, is_structured=False)

    def _expect(self, junctions: Sequence[Junction]) -> None:
        for junction in junctions:
            self._senders.update([way.sender for way in junction.arriving + junction.returning])

    def _visit_site(self, site: Site) -> None:
        op, role = site.op, site.role
        self.builder.stand_before(self._host or op).origin = op
        if role is not None and not self._is_idle_bridge(site, role):
            self._convert(site, role)
        elif role is None and site.is_converted:
            self._hand_on(site)
        elif op in self._senders:
            self.crossings.sent[op] = self._prepare(site)
        elif self.returns is not None and site.area.outer is None and op.definition.has(Trait.RETURN):
            self.returns[op] = self._prepare(site)
        else:
            if role is None and not site.is_stuck:
                self.policy.left(site)
            for area in site.areas:
                self.holdings.keep(area.blocks[0].arguments if area.blocks else (), op.operands)
                self.visit(area)
            self.holdings.keep(op.results, op.operands)

    def _is_idle_bridge(self, site: Site, role: Bufferizable) -> bool:
        """Whether it only stands between a buffer and tensors that stay."""
        op, sites = site.op, self.holdings.reads.sites
        if op.operands and site.uses[0].escapes and len(op.results) == 1 and not op.definition.is_call:
            return not self.holdings.has_buffer(op.operands[0]) or not isinstance(op.result.type, MemRefType)
        if not role.made(op).is_borrowed:
            return False
        users = [sites[user] for user in op.result.uses if user in sites]
        is_wanted = not users or any(
            user.is_converted or (user.op.definition.is_terminator and (user.area.outer or self.returns is not None))
            for user in users
        )
        return not is_wanted or not isinstance(op.operands[0].type, MemRefType)

    def _hand_on(self, site: Site) -> None:
        op, junctions = site.op, {junction.block: junction for junction in site.junctions}
        self._expect(site.junctions)
        self.crossings.sent[op] = self._prepare(site)
        for area in site.areas:
            if area.blocks and area.blocks[0] in junctions:
                self.crossings.meet(junctions[area.blocks[0]], op)
            self.visit(area)
        for junction in site.junctions:
            if junction.block is None:
                self.crossings.meet(junction, op)
            else:
                self.crossings.close(junction, site.start, is_structured=True)

    # In place, or not

    def _prepare(self, site: Site) -> Helds:
        """Buffers that the op may use as it says."""
        operands, uses = site.op.operands, site.uses
        helds = [self.holdings.of(value) if isinstance(value.type, TensorType) else None for value in operands]
        written: list[int] = []
        if site in self._copied_early:
            helds[1] = self._copied_early.pop(site)
        if site.putting_back is not None and helds[0] is not None:
            helds[0] = self._copy_early(site, site.putting_back, helds[0])
        for index, held in enumerate(helds):
            if held is not None and uses[index].writes:
                written.append(index)
            elif held is not None and (uses[index].wants or uses[index].escapes):
                helds[index] = self._to_read(site, index, held)
        for index in written:
            held = helds[index] = self._to_write(site, index, helds)
            if len(written) > 1:
                held.place.expect([Read(site, operands[index], _CLAIM, None)])
        return helds

    def _copy_early(self, site: Site, later: Site, whole: Held) -> Held:
        """Where putting a slice back would copy the whole, the slice is taken from that copy, and updated there."""
        tensor = site.op.operands[0]
        if whole.place.is_writable and self.holdings.reads.last_read(tensor) <= later.start:
            return whole
        copy, read = self._copy_operand(later, 1, whole, site.start), Read(later, tensor, later.uses[1], None)
        self.policy.decided(later, 1, "the tensor that the slice is taken from must stay as it is")
        later.reads[1], self._copied_early[later] = read, copy
        copy.place.expect([read] if copy.is_defined else [])
        return copy

    def _copy_operand(self, site: Site, index: int, held: Held, born: int = 0) -> Held:
        use, read, type_ = site.uses[index], site.reads[index], row_major(memref_type(held.buffer))
        if read is not None and not read.is_repeated:
            read.is_done = True
        return self.holdings.copied(
            held, born or site.start, use.wants(site.op, type_) if use.wants else type_, reads=use.reads
        )

    def _fitted(self, site: Site, index: int, held: Held) -> Held:
        wants = site.uses[index].wants
        return (
            held if wants is None else self.holdings.fitted(held, site.start, wants(site.op, memref_type(held.buffer)))
        )

    def _to_read(self, site: Site, index: int, held: Held) -> Held:
        escapes = site.uses[index].escapes
        held = (
            self._copy_operand(site, index, held)
            if escapes and _outlives_trip(site)
            else self._fitted(site, index, held)
        )
        held.place.memory.has_escaped |= escapes
        return held

    def _to_write(self, site: Site, index: int, helds: Helds) -> Held:
        use, held = site.uses[index], helds[index]
        assert held is not None
        if _has_landed(site, helds):
            return held
        objection = (
            None if site.op.operands[index] in self._shared and use.insists else self._objection(site, index, held)
        )
        if objection is not None and use.insists:
            raise site.op.error(f"cannot write to the buffer of its destination: {objection}")
        self.policy.decided(site, index, objection)
        held = self._fitted(site, index, held) if objection is None else self._copy_operand(site, index, held)
        memory = held.place.memory
        memory.is_written, memory.has_escaped = True, memory.has_escaped or use.escapes
        source = helds[0] if site.uses[0].lands else None
        if source is not None and may_overlap(source.place, held.place.sliced(use.part)):
            helds[0] = self._copy_operand(site, 0, source)
        return held

    def _objection(self, site: Site, index: int, held: Held) -> str | None:
        use, place = site.uses[index], held.place
        if not place.is_writable:
            return "the buffer is not writable"
        if place.may_repeat and not use.insists:
            return "a stride of the slice may be 0"
        if place.memory.has_escaped or (use.escapes and _outlives_trip(site)):
            return "the program has the buffer as a memref"
        if place.born < site.area.floor and self.policy.minds_races():
            return "the buffer is shared by the runs of a parallel region"
        if use.frees and (place.parent is not None or place.options or not place.born):
            return "the buffer may not be the function's to free"
        if (read := spoiled_read(site, index, place)) is not None:
            return f"'{read.site.op.name}' needs the elements that it holds"
        return None if use.insists else self.policy.objection(site, index)

    # One op

    def _convert(self, site: Site, role: Bufferizable) -> None:
        op, helds = site.op, self._prepare(site)
        if site.areas:
            self._visit_inside(site, role, helds)
        pairs, renamed = zip(op.operands, helds, strict=True), self.holdings.renamed
        buffers = [renamed.get(value, value) if held is None else held.buffer for value, held in pairs]
        homes = [(use, held) for use, held in zip(site.uses, helds, strict=True) if use.shares and held is not None]
        if (callee := self.policy.callee_of(op) if op.definition.is_call else None) is not None:
            op.set_operands(buffers)
            callee.call(op, helds, self.holdings, site.start)
        elif _has_landed(site, helds):
            self.holdings.retired.append(op)
            self._hold_results(site, role, homes, [held.buffer for _, held in homes])
        elif role.build is not None:
            self.holdings.retired.append(op)
            self._hold_results(site, role, homes, _call(role.build, self.builder, op, buffers))
        elif role.runs_in_place:
            self._drop_yielded(op)
        else:
            op.set_operands(buffers)
            self._hold_results(site, role, homes, [held.buffer for _, held in homes], stays=True)

    def _visit_inside(self, site: Site, role: Bufferizable, helds: Helds) -> None:
        op, host = site.op, self._host
        if role.shared is not None:
            self._share(site, role.shared(op), [held for held in helds if held is not None])
        self._host = (host or op) if role.runs_in_place else None
        for area in site.areas:
            self.visit(area)
        self._host = host
        self.builder.stand_before(host or op).origin = op

    def _drop_yielded(self, op: Operation) -> None:
        """Each tensor that it gives is the one that its region yields."""
        if not has_tensor(op.results):
            return
        last = op.body.terminator
        for result, value in zip(op.results, last.operands, strict=True):
            if isinstance(result.type, TensorType):
                self.holdings.replace(result, self.holdings.of(value))
        last.set_operands([value for value in last.operands if not isinstance(value.type, TensorType)])
        op.set_results([result for result in op.results if not isinstance(result.type, TensorType)])

    def _share(self, site: Site, arguments: Sequence[Value], outputs: Sequence[Held]) -> None:
        block: Block = site.op.body
        for argument, held in zip(arguments, outputs, strict=True):
            place = held.place.somewhere(shape_of(argument))
            place.born = site.start
            self.holdings.replace(argument, Held(held.buffer, place))
        self._shared.update(arguments)
        block.set_arguments([argument for argument in block.arguments if argument not in self._shared])

    def _hold_results(
        self,
        site: Site,
        role: Bufferizable,
        homes: list[tuple[Use, Held]],
        values: Sequence[Value],
        stays: bool = False,
    ) -> None:
        """`values` are for all results, or for the tensors among them if the op `stays`."""
        op = site.op
        tensors = [result for result in op.results if isinstance(result.type, TensorType)]
        lane = 0
        for old, new in zip(tensors if stays else op.results, values, strict=True):
            if not isinstance(old.type, TensorType):
                self.holdings.renamed[old] = new
                continue
            own = homes if len(tensors) == 1 else homes[lane : lane + 1]
            self.holdings.replace(old, _within(own, new) if own else self._fresh(site, role.made(op), old, new))
            lane += 1
        if stays and tensors:
            op.set_results([result for result in op.results if not isinstance(result.type, TensorType)])

    def _fresh(self, site: Site, made: Made, tensor: Value, buffer: Value) -> Held:
        is_own = made.is_writable and not made.is_borrowed
        held = Held(buffer, Place(shape_of(buffer), site.start if is_own else 0, made.is_writable), made.is_defined)
        if made.is_borrowed:
            span = site.start, self.holdings.reads.horizons.get(tensor, 0)
            is_lost = span[1] > site.area.end and self.writers.may_be_on_stack(buffer)
            if is_lost or self.writers.may_write(buffer, span, made):
                return self.holdings.copied(held, site.start)
            return held
        if not made.is_defined and buffer.defining_op is not None:
            self.holdings.spare.append(buffer.defining_op)
        return held


def _call(rule: Callable[..., Any], builder: object, op: Operation, buffers: Sequence[Value]) -> list[Value]:
    return as_list(bind(rule, op, leading=(builder,))(buffers))


def _within(homes: Sequence[tuple[Use, Held]], buffer: Value) -> Held:
    """A result that lies in the buffer of one of these operands."""
    shape, places, is_defined = shape_of(buffer), [], False
    for use, held in homes:
        place = held.place if use.writes else held.place.sliced(use.part)
        if use.reshapes and shape_of(held.buffer) is None:
            place = place.somewhere(None)  # Its rule may have had to copy it.
        places.append(place.reshaped(shape) if use.reshapes else place)
        is_defined |= use.writes or held.is_defined
    return Held(buffer, places[0] if len(places) == 1 else one_of(places, shape), is_defined)


def _has_landed(site: Site, helds: Helds) -> bool:
    """Whether what the op is to copy is where it belongs already."""
    if len(helds) < 2 or not site.uses[0].lands:
        return False
    source, target = helds[:2]
    return bool(source and target and source.place.flat is target.place.sliced(site.uses[1].part).flat)


def _outlives_trip(site: Site) -> bool:
    """Whether a memref that the op gives may be handed to the next trip of a loop."""
    buffers = [result for result in site.op.results if isinstance(result.type, MemRefType)]
    users = [user for buffer in buffers for user in buffer.uses] if site.is_in_loop else []
    return any(
        user.definition.is_terminator or any(isinstance(t, MemRefType) for t in user.result_types) for user in users
    )
