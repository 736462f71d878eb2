"""Adds up the work of ops through regions and calls."""

from __future__ import annotations

from collections.abc import Iterable

from pyopt.analysis.calls import callee_reference, components
from pyopt.analysis.references import possible_targets
from pyopt.definitions.amounts import AT_LEAST_ONCE, ONE, Amount, total
from pyopt.definitions.costs import Control, Work
from pyopt.ir.blocks import Block, Region
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import SymbolTables, has_symbol_refs, symbol_name, symbol_refs, visibility
from pyopt.ir.traits import Trait
from pyopt.workbench.costs.constants import constant_bytes
from pyopt.workbench.costs.tallies import UNKNOWN_COST, Cost, Tally, dearest, dearest_path, merge, merged, summed
from pyopt.workbench.costs.work import operand_and_result_bytes, work_of


def _is_member(op: Operation) -> bool:
    """Whether it stands where functions do, and gives nothing."""
    parent = op.parent_op
    return parent is not None and parent.definition.is_symbol_table and not op.results


def _is_routine(op: Operation) -> bool:
    """A function, or any other member with a body, such as an initializer."""
    if op.definition.is_function:
        return True
    if not op.regions or op.definition.is_symbol_table or op.definition.has(Trait.OBJECT | Trait.EXPORT):
        return False
    return _is_member(op) and (op.definition.is_isolated or bool(symbol_name(op)))


def _only_declares(op: Operation) -> bool:
    """Nothing runs where it stands."""
    return _is_routine(op) or op.definition.is_export or (symbol_name(op) is not None and _is_member(op))


def _has_body(op: Operation) -> bool:
    return any(region.blocks for region in op.regions)


def _is_public(op: Operation) -> bool:
    return visibility(op) == "public"


class Costs:
    def __init__(self, root: Operation, *, loops_once: bool = False) -> None:
        self._loops_once = loops_once
        self._symbols = SymbolTables()
        self._tallies: dict[Operation, Tally] = {}
        routines = [op for op in root.walk() if _is_routine(op) and _has_body(op)]
        calls = {routine: self._called_in(routine) for routine in routines}
        groups = [group for group in components(calls) if group[0] in calls]
        for group in groups:
            self._tallies.update({routine: self._regions(routine.regions) for routine in group})
        held = {op: constant_bytes(op) for op in root.walk()}
        self.functions = {
            routine: summed(self._tallies[routine].values())
            + Cost(constant_bytes=total([held[op] for op in routine.walk()]))
            for routine in routines
        }
        """One call of each, with all that it calls. The constants are its own."""
        self.kinds: Tally = {} if root in calls else self._regions(root.regions)
        """The ops outside functions, and one call of each function that nothing calls."""
        called = set() if root in calls else set(self._called_in(root, surely=True))
        for group in reversed(groups):
            if called.isdisjoint(group):
                merge(self.kinds, self._tallies[next(filter(_is_public, group), group[0])])
            called.update([callee for routine in group for callee in calls[routine]])
        for op, amount in held.items():
            merge(self.kinds, {op.name: Cost(constant_bytes=amount)})

    def _called_in(self, holder: Operation, *, surely: bool = False) -> list[Operation]:
        """What the ops that run with its regions name. With `surely`, only those that are known to call it."""
        callees: list[Operation] = []
        pending = [holder]
        while pending:
            for op in [op for region in pending.pop().regions for op in region.ops()]:
                if op.definition.is_symbol_table or not _only_declares(op):
                    callees += self._callees(op) if not surely or isinstance(work_of(op), Control) else []
                    pending.append(op)
        return callees

    def _callees(self, op: Operation) -> list[Operation]:
        """Those behind an executable's exports too."""
        if not has_symbol_refs(op):
            return []
        named = (reference := callee_reference(op)) and self._symbols.resolve(op, reference)
        targets = [named] if named else list(possible_targets(op, self._symbols))
        exports = [target for target in targets if target.definition.is_export]
        targets += [function for export in exports for function in possible_targets(export, self._symbols)]
        return list(filter(_is_routine, targets))

    def _regions(self, regions: Iterable[Region]) -> Tally:
        return merged([self._region(region) for region in regions if region.blocks])

    def _region(self, region: Region) -> Tally:
        blocks = {block: self._block(block) for block in region.blocks}
        if len(blocks) == 1:
            return blocks[region.entry]
        return dearest_path(blocks, region.entry, self._repeats(AT_LEAST_ONCE))

    def _repeats(self, runs: Amount) -> Amount:
        return ONE if self._loops_once else runs

    def _block(self, block: Block) -> Tally:
        tally: Tally = {}
        for op in block:
            if op.definition.is_symbol_table:
                merge(tally, self._regions(op.regions))
            elif not _only_declares(op):
                work = work_of(op)
                merge(tally, self._steered(op, work) if isinstance(work, Control) else self._worked(op, work))
        return tally

    def _worked(self, op: Operation, work: Work) -> Tally:
        moved = operand_and_result_bytes(op) if work.moved is None else Amount.of(work.moved)
        cost = Cost(Amount.of(work.flops), Amount.of(work.transcendentals), moved)
        for region, runs in zip(op.regions, work.runs, strict=False):
            each = summed(self._regions([region]).values())
            cost += Cost(each.flops, each.transcendentals) * runs
        return merge({op.name: cost}, self._regions(op.regions[len(work.runs) :]), AT_LEAST_ONCE)

    def _steered(self, op: Operation, control: Control) -> Tally:
        """A function that is missing, only declared, or still being counted is unknown."""
        unknown, callees = {op.name: UNKNOWN_COST}, self._callees(op)
        parts = [self._region(region) for region in op.regions if region.blocks]
        parts += [self._tallies.get(callee, unknown) for callee in callees]
        if not parts or (callees and any(self._symbols.resolve(op, ref) is None for ref in symbol_refs(op))):
            parts.append(unknown)
        return merged([dearest(parts)] if control.is_choice else parts, self._repeats(Amount.of(control.runs)))
