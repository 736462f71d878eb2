"""Which memrefs of a function may lie in one allocation, and where such a family is used."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from typing import NamedTuple

from pyopt.analysis.allocations import is_parameter, written_by
from pyopt.analysis.dominance import reverse_post_order
from pyopt.analysis.effects import own_effects
from pyopt.analysis.junctions import Junction, branch_junctions, relay_junctions
from pyopt.definitions.bufferizing import Exposing, HandsOnBuffers, HeapAllocation, View
from pyopt.dialects.memref import REALLOC
from pyopt.ir.blocks import Block, Region
from pyopt.ir.operations import Operation
from pyopt.ir.types import I1, FloatType, IndexType, IntegerType, MemRefType, ShapedType, TensorType
from pyopt.ir.values import Value
from pyopt.passes.buffers.callers import Callers, calls_a_value, returns_of


class Contract(NamedTuple):
    """What a call of a function does with buffers."""

    owned: Sequence[bool | None]
    """For each result, whether the caller is to free it. With None, a further `i1` result tells."""
    freed: frozenset[int] = frozenset()
    """The arguments that it may free."""
    kept: frozenset[int] = frozenset()
    """The arguments that it may keep for later."""
    unmanaged: frozenset[int] = frozenset()
    """The results that the program may free itself, for which no caller is to add a free or a clone."""
    are_apart: bool = False
    """Whether no result lies in the allocation of another that the caller is to free."""


class Family:
    """Memrefs that may share an allocation, as a node of a union-find forest."""

    def __init__(self) -> None:
        self.merged: Family | None = None
        self.uses: list[int] = []
        self.last_allocation = 0
        """The position of the last op that makes one of them on the heap."""
        self.allocations = 0
        self.last_write = 0
        self.is_foreign = False
        """Whether one may be another's: an argument, a global, or on the stack."""
        self.is_manual = False
        """Whether the program frees one itself, or lets its address out."""
        self.is_exposed = False
        """Whether one may be reached through a value that is no memref."""
        self.moves: Operation | None = None
        """A view that hides the address of its allocation."""
        self.keeper: Operation | None = None
        """An op that may keep one for later, or free it."""

    def find(self) -> Family:
        root = self
        while root.merged is not None:
            root.merged = root.merged.merged or root.merged
            root = root.merged
        return root

    def merge(self, other: Family) -> None:
        large, small = sorted((self.find(), other.find()), key=lambda family: -len(family.uses))
        if large is small:
            return
        small.merged = large
        large.uses += small.uses
        large.last_allocation = max(large.last_allocation, small.last_allocation)
        large.allocations += small.allocations
        large.last_write = max(large.last_write, small.last_write)
        large.is_foreign |= small.is_foreign
        large.is_manual |= small.is_manual
        large.is_exposed |= small.is_exposed
        large.moves, large.keeper = large.moves or small.moves, large.keeper or small.keeper


def memrefs(values: Iterable[Value]) -> list[Value]:
    return [value for value in values if isinstance(value.type, MemRefType)]


class Sharing:
    """Of the regions of `unit`, without the isolated ops in them. `contract_of` knows some calls."""

    def __init__(self, unit: Operation, contract_of: Callable[[Operation], Contract | None]) -> None:
        self.contract_of = contract_of
        self.spans: dict[Operation, tuple[int, int]] = {}
        """The positions at which each op starts and ends."""
        self.junctions: dict[Operation | Region, list[Junction]] = {}
        self.may_own: set[Value] = set()
        """What a region op takes, if it may be a buffer that is allocated inside."""
        self.reallocations: list[Operation] = []
        self._new: set[Value] = set()
        self._bases: dict[Value, Value] = {}
        self._families: dict[Value, Family] = {}
        self._position = 0
        for region in unit.regions:
            self._scan_region(region, is_foreign=True)
        for op in self.reallocations:
            self.family(op.operands[0]).is_manual |= self.family(op.operands[0]).is_foreign
        for family in {family.find() for family in self._families.values()}:
            family.uses.sort()

    def family(self, buffer: Value) -> Family:
        if buffer not in self._families:
            self._families[buffer] = Family()
        return self._families[buffer].find()

    def base(self, buffer: Value) -> Value:
        """What it is a view of, or else itself."""
        return self._bases.get(buffer, buffer)

    def may_be_anothers(self, base: Value) -> bool:
        """Whether it may lie in an allocation that some other memref owns."""
        return base not in self._new and not is_parameter(base)

    def last_use(self, family: Family, end: int) -> int:
        """The last position up to `end`."""
        return family.uses[bisect_right(family.uses, end) - 1] if family.uses and family.uses[0] <= end else 0

    @cached_property
    def last_foreign_write(self) -> int:
        """The last position at which a buffer from outside may be written or freed, under whatever name."""
        families = {family.find() for family in self._families.values()}
        unknown = [start for op, (start, _) in self.spans.items() if written_by(op) is None]
        return max([*unknown, *[family.last_write for family in families if family.is_foreign]], default=0)

    def _unite(self, buffers: Sequence[Value]) -> None:
        for buffer in buffers[1:]:
            self.family(buffers[0]).merge(self.family(buffer))

    def _scan_region(self, region: Region, *, is_foreign: bool) -> None:
        """With `is_foreign`, nothing is known of the arguments of its entry."""
        blocks = reverse_post_order(region)
        junctions = self.junctions[region] = branch_junctions(blocks) if len(blocks) > 1 else []
        known: set[Block | None] = {junction.block for junction in junctions}
        for block in blocks:
            for argument in memrefs(block.arguments):
                self.family(argument).is_foreign |= is_foreign if block is blocks[0] else block not in known
            for op in block:
                self._scan(op)
        self._connect(junctions)

    def _connect(self, junctions: Sequence[Junction]) -> None:
        for junction in junctions:
            for sender, start in junction.arriving + junction.returning:
                for taken, passed in zip(junction.taken, sender.operands[start:], strict=False):
                    self._unite(memrefs([taken, passed]))

    def _scan(self, op: Operation) -> None:
        start = self._position = self._position + 1
        given, made = memrefs(op.operands), memrefs(op.results)
        is_relay = bool(op.regions) and HandsOnBuffers.of(op) is not None
        if op.regions and not op.definition.is_isolated:
            for region in op.regions:
                self._scan_region(region, is_foreign=not is_relay)
            self._position += 1
        self.spans[op] = start, self._position
        for buffer in given:
            self.family(buffer).uses.append(self._position)
        if is_relay:
            self._add_relays(op, start)
        elif given or made:
            self._add_effects(op, given)
            self._add_results(op, given, made, start)

    def _add_relays(self, op: Operation, start: int) -> None:
        junctions = self.junctions[op] = relay_junctions(op)
        self._connect(junctions)
        taken = [value for junction in junctions for value in memrefs(junction.taken)]
        self.may_own.update([value for value in taken if self.family(value).last_allocation > start])

    def _add_effects(self, op: Operation, given: list[Value]) -> None:
        effects, contract = own_effects(op), self.contract_of(op)
        freed = [on for action, on in effects or () if action == "free" and op.definition is not REALLOC]
        freed += [op.operands[index] for index in contract.freed] if contract else []
        for buffer in given if None in freed else memrefs([on for on in freed if isinstance(on, Value)]):
            self.family(buffer).is_manual = True
        written = written_by(op)
        for buffer in given if written is None else written:
            self.family(buffer).last_write = self._position
        kept = [op.operands[index] for index in contract.kept] if contract else []
        kept += given if effects is None and not op.definition.defined else _stored(given)
        kept += given if op.definition.is_terminator and not self._is_understood(op) else []
        for buffer in kept:
            self.family(buffer).keeper = op
        is_plain = all(isinstance(t, ShapedType | IntegerType | IndexType | FloatType) for t in op.result_types)
        for buffer in given if not is_plain or Exposing.of(op) else ():
            self.family(buffer).is_exposed = True
            self.family(buffer).is_manual |= effects == [] and _may_outlast(op.results)

    @staticmethod
    def _is_understood(terminator: Operation) -> bool:
        """Whether it is known who gets its operands."""
        parent = terminator.parent_op
        if terminator.successors or parent is None:
            return HandsOnBuffers.of(terminator) is not None
        return parent.definition.is_function or HandsOnBuffers.of(parent) is not None

    def _add_results(self, op: Operation, given: list[Value], made: list[Value], start: int) -> None:
        if (view := View.of(op)) is not None:
            self._bases.update(dict.fromkeys(made, self.base(given[0])))
            self._unite([given[0], *made])
            self.family(given[0]).moves = op if view.moves else self.family(given[0]).moves
            return
        owned = dict[Value, bool | None](zip(op.results, self.ownership_of_results(op), strict=False))
        for result in made:
            if owned[result] is not False:
                self.family(result).last_allocation = start
                self.family(result).allocations += 1
        if op.definition is REALLOC:
            self.reallocations.append(op)
        self._new.update([result for result in made if owned[result]])
        contract = self.contract_of(op)
        for index in contract.unmanaged if contract else ():
            self.family(op.results[index]).is_manual = True
        borrowed = [result for result in made if owned[result] is not True]
        if borrowed:
            self._unite(given + (borrowed if contract and contract.are_apart else made))
            inside = [v for region in op.regions for block in region.blocks if block.last for v in block.last.operands]
            self._unite([borrowed[0], *memrefs(inside)])
            self.family(borrowed[0]).is_foreign |= not (given and op.definition.is_pure)

    def ownership_of_results(self, op: Operation) -> Sequence[bool | None]:
        """A function that is not known hands its results over."""
        if (contract := self.contract_of(op)) is not None:
            return contract.owned
        is_new = HeapAllocation.of(op) is not None or op.definition.is_call or calls_a_value(op)
        return [is_new] * len(op.results)


def _may_outlast(addresses: Sequence[Value]) -> bool:
    """Whether one, or what is computed from one, leaves its block or is stored. A tensor is a copy, and no address."""
    pending, seen = [value for value in addresses if not isinstance(value.type, TensorType)], set[Operation]()
    while pending:
        value = pending.pop()
        for user in value.uses:
            effects = own_effects(user)
            if user.definition.is_terminator or any(e.action == "write" and e.on is not value for e in effects or ()):
                return True
            if (effects == [] or user.regions) and user not in seen:
                seen.add(user)
                pending += [result for result in user.results if result.type is not I1]
                pending += [a for region in user.regions for block in region.blocks for a in block.arguments]
    return False


def _stored(given: Sequence[Value]) -> list[Value]:
    """Those that may become an element of another."""
    elements = {buffer.type.element for buffer in given if isinstance(buffer.type, MemRefType)}
    return [buffer for buffer in given if buffer.type in elements]


def returned_families(function: Operation, sharing: Sharing) -> set[Family]:
    return {sharing.family(value) for op in returns_of(function) for value in memrefs(op.operands)}


def loan_of(callers: Callers, lending: set[Operation], call: Operation) -> Contract | None:
    """The caller owns nothing that one of the `lending` functions returns."""
    callees = [callers.callees.get(call), *callers.targets.get(call, ())]
    return None if lending.isdisjoint(callees) else Contract([False] * len(call.results))


def lending_functions(callers: Callers) -> set[Operation]:
    """The called ones that may return a buffer which is not new, or two memrefs of one buffer."""
    lending: set[Operation] = set()
    contract_of = partial(loan_of, callers, lending)
    reached = set(callers.calls).union(*callers.targets.values())
    for units, is_recursive in callers.groups():
        called = [unit for unit in units if unit in reached and any(memrefs(op.operands) for op in returns_of(unit))]
        lending.update(
            called if is_recursive else [unit for unit in called if _lends(unit, Sharing(unit, contract_of))]
        )
    return lending


def _lends(function: Operation, sharing: Sharing) -> bool:
    returned = [[sharing.family(value) for value in memrefs(op.operands)] for op in returns_of(function)]
    return any(len({*row}) < len(row) or any(family.is_foreign for family in row) for row in returned)
