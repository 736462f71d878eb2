"""Applies folds and patterns until none applies, erasing dead ops and pooling constants on the way."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Literal

from pyopt.analysis.effects import code_regions, is_trivially_dead
from pyopt.analysis.verifier import ends_in_stand_in
from pyopt.definitions.ops import Folded, OpDef
from pyopt.ir.attributes import Attribute
from pyopt.ir.blocks import Block, Region
from pyopt.ir.diagnostics import Diagnostic, emit
from pyopt.ir.locations import UNKNOWN_LOCATION
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import symbol_name
from pyopt.ir.values import Value
from pyopt.rewriting import regions
from pyopt.rewriting.builder import constant_op, lets_constants_out
from pyopt.rewriting.replacer import Replacer
from pyopt.rewriting.rewriter import Pattern, Rewriter

Patterns = Callable[[OpDef], Sequence[Pattern]]
"""Gives the patterns to try on a kind of op."""
RegionSimplification = Literal["disabled", "normal", "aggressive"]

_REWRITES_PER_OP = 50
"""Ends a sweep whose patterns go round in circles, as even sound ones can on ops that use their own results."""
_NO_OP = OpDef("")


def canonical_patterns(definition: OpDef) -> Sequence[Pattern]:
    return definition.rewrites


def with_settings(rule: Callable[[Operation, Rewriter, Any], Any], settings: object) -> Pattern:
    return lambda op, rewriter: rule(op, rewriter, settings)  # Half the cost of a `partial` with a keyword.


def rewrite_greedily(
    root: Operation,
    patterns: Patterns = canonical_patterns,
    *,
    max_iterations: int = 10,
    max_rewrites: int = -1,
    top_down: bool = True,
    region_simplify: RegionSimplification = "normal",
    on_limit: Callable[[Operation], object] | None = None,
) -> bool:
    """Rewrite the ops inside `root`, and return whether anything changed.

    Each function is swept by itself, until a sweep changes nothing or `max_iterations` are done, in which case
    `on_limit` is called with it. `max_rewrites` bounds the patterns applied in one sweep. -1 is no limit.
    """
    driver = _Driver(patterns, max_rewrites, top_down, region_simplify)
    units = [root]
    while units:
        unit, sweeps = units.pop(), 0
        while sweeps != max_iterations and driver.sweep(unit):
            sweeps += 1
        if sweeps == max_iterations and on_limit:
            on_limit(unit)
        units += reversed([inner for inner in driver.inner_units if inner.block is not None])
    return driver.changed


def _report_idle_rules(op: Operation, patterns: Patterns) -> None:
    """Warn, once for an input and an op name. A pattern that is offered for every kind of op is not meant for one."""
    reported = op.source.idle_rules if op.source else set()
    if op.name in reported or not (op.definition.folds or len(patterns(op.definition)) > len(patterns(_NO_OP))):
        return
    reported.add(op.name)
    warning = Diagnostic("warning", f"the folds and rewrites of '{op.name}' cannot fire, since it is carried", op)
    warning.hint = "define the op with its syntax, or give the input in generic form"
    emit(warning)


class _Worklist:
    """A stack that holds each op once. A `dict` would do, but compiled code is slower to fill and pop one."""

    def __init__(self, ops: list[Operation]) -> None:
        self._stack = ops
        self.members = set(ops)
        """An op that is dropped from these is passed over."""

    def push(self, op: Operation) -> None:
        if op not in self.members:
            self.members.add(op)
            self._stack.append(op)

    def pop(self) -> Operation:
        while (op := self._stack.pop()) not in self.members:
            pass
        self.members.remove(op)
        return op


class _Driver(Rewriter):
    def __init__(self, patterns: Patterns, max_rewrites: int, top_down: bool, level: RegionSimplification) -> None:
        super().__init__()
        self.patterns = patterns
        self.chosen: dict[OpDef, list[Pattern]] = {}
        """What `patterns` gave."""
        self.max_rewrites = max_rewrites
        self.top_down = top_down
        self.level = level
        self.changed = False
        self.worklist = _Worklist([])
        self.holders: dict[Operation, None] = {}
        """Ops in whose regions something changed. They wait until the worklist is empty."""
        self.inner_units: list[Operation] = []
        self.branching: dict[Region, None] = {}
        """The regions that have several blocks."""
        self.emptied: dict[Region, None] = {}
        """The regions that still list blocks which were erased."""
        self.pool: dict[tuple[object, ...], Operation] = {}
        self.pooled: set[Operation | None] = set()
        self.budget = 0
        self.replacer = Replacer(self)
        self.lasting: set[Operation] = set()
        """Ops with regions that were found to have effects since the worklist was last empty."""
        self.met_carried: set[str] = set()

    def touched(self, op: Operation) -> None:
        self.worklist.push(op)

    def splice(self, ops: Sequence[Operation] | Block) -> None:  # type: ignore[override]
        ops = list(ops)
        if self.max_rewrites < 0:  # New ops, such as those of an unrolled loop, bring their own allowance.
            self.budget += _REWRITES_PER_OP * len([op for op in ops if op.block is None])
        super().splice(ops)

    def erasing(self, op: Operation) -> None:
        if not op.regions:
            self._touch_producers(op)
            self.worklist.members.discard(op)
            return
        doomed = list(op.walk())
        for inner in doomed:
            self._touch_producers(inner)
        for inner in doomed:
            self.worklist.members.discard(inner)
            if inner is not op:
                self.holders.pop(inner, None)
            for region in inner.regions:
                self.branching.pop(region, None)

    def _touch_producers(self, op: Operation) -> None:
        """Those that may have no use without `op`, or only one."""
        for value in op.operands:
            if value.user_count <= 2 and (producer := value.defining_op):
                self.worklist.push(producer)

    def erase_block(self, block: Block) -> None:
        """The block stays in its region, empty and out of reach, until all such can go at once."""
        assert block.region is not None
        for op in reversed(block):
            self.erasing(op)
            op.destroy()
        self.emptied[block.region] = None

    def _drop_erased_blocks(self, current: Operation | None) -> None:
        """A pattern may look into the regions of its op. Those around `current` can wait, which keeps this linear."""
        for region in [region for region in self.emptied if current is None or not region.contains(current)]:
            region.erase_blocks([block for block in region.blocks[1:] if block.first is None and not block.uses])
            del self.emptied[region]

    def sweep(self, unit: Operation) -> bool:
        """Visit every op once, and again after any change near it. Returns whether to sweep again."""
        self.inner_units, self.branching, self.pool, self.pooled, self.lasting = [], {}, {}, set(), set()
        found: list[Operation] = []
        self._gather(unit, None, found)
        self.replacer.finish()
        self.worklist = _Worklist(found[::-1] if self.top_down else found)
        self.budget = _REWRITES_PER_OP * (len(found) + 20) if self.max_rewrites < 0 else self.max_rewrites
        changed = False
        while self.worklist.members and self.budget > 0:
            changed |= self._drain()
            if self.replacer.finish():
                continue
            self.lasting.clear()
            self.holders.pop(unit, None)
            self.worklist, self.holders = _Worklist(list(self.holders)), {}
        self._drop_erased_blocks(None)
        for region in list(self.branching):
            if region in self.branching:
                changed |= regions.simplify(region, self, self.level)
        self.changed |= changed
        return changed

    def _gather(self, holder: Operation, home: Block | None, found: list[Operation]) -> None:
        """List the ops inside `holder`. Constants rise to the start of `home`, or else of their own region."""
        for region in code_regions(holder):
            if len(region.blocks) > 1:
                self.changed |= self.level != "disabled" and regions.erase_unreachable(region, Rewriter())
                self.branching[region] = None
            for block in region.blocks:
                op = block.first
                while op is not None:
                    following, definition = op.next, op.definition
                    if definition.is_constant and op.carried is None:
                        if self._pool(op, home or region.blocks[0]):
                            found.append(op)
                    elif not op.regions:
                        found.append(op)
                    elif definition.is_isolated or (not op.operands and symbol_name(op) is not None):
                        found.append(op)
                        self.inner_units.append(op)
                    else:
                        self._gather_nest(op, home or region.blocks[0], found)
                    op = following

    def _gather_nest(self, op: Operation, home: Block, found: list[Operation]) -> None:
        if self.top_down:
            found.append(op)
        self._gather(op, home if lets_constants_out(op) else None, found)
        if not self.top_down:
            found.append(op)

    def _pool(self, op: Operation, home: Block) -> bool:
        """Hoist a constant, or replace it with an equal one. Returns whether it is still there."""
        first = self.pool.setdefault((home, op.definition, op.properties, op.attributes, op.results[0].type), op)
        if first is not op and not op.results[0].can_be_replaced_by(first.results[0]):
            return True
        if first is not op:
            self.replacer.replace(op, first.results)
        elif op.block is home and (op.prev is None or op.prev in self.pooled):
            self.pooled.add(op)
            return True
        else:
            self.pooled.add(home.insert(op, home.first))
        first.given_location = UNKNOWN_LOCATION  # It no longer stands for one place in the program.
        self.changed = True
        return first is op

    def _drain(self) -> bool:
        worklist, changed = self.worklist, False
        while worklist.members and self.budget > 0:
            op = worklist.pop()
            block = op.block
            if block is None or (self.replacer.waiting and op in self.replacer.waiting):
                continue
            holder = block.region.op if block.region is not None else None
            if holder is not None and holder.definition.is_sealed:
                worklist.push(holder)
            elif self._visit(op):
                changed = True
                if block.region and block.region.op:
                    self.holders[block.region.op] = None
        return changed

    def _visit(self, op: Operation) -> bool:
        definition, results = op.definition, op.results
        if op.regions and self.emptied:
            self._drop_erased_blocks(op)
        if not (results and results[0].is_used) and is_trivially_dead(op, self.lasting):
            self.erase(op)
            op.results = ()  # As `Replacer` does, so that it is freed.
            return True
        if op.carried is not None:
            if op.name not in self.met_carried:
                self.met_carried.add(op.name)
                _report_idle_rules(op, self.patterns)
            return False
        if op.regions and ends_in_stand_in(op):
            return False
        self.block, self.point, self.origin = op.block, op, op
        swapped = False
        if definition.is_commutative and len(op.operands) == 2:
            lhs, rhs = op.operands
            if lhs.constant is not None and rhs.constant is None:
                op.operands, swapped = (rhs, lhs), True
        for fold in definition.folds:
            folded = fold(op)
            if folded is not None and self._apply_fold(op, folded):
                return True
        if (patterns := self.chosen.get(definition)) is None:
            patterns = self.chosen[definition] = list(self.patterns(definition))
        for pattern in patterns:
            outcome = pattern(op, self)
            if outcome is not None and outcome is not False:
                if outcome is not True:
                    self.replacer.replace(op, (outcome,) if isinstance(outcome, Value) else outcome)
                self.budget -= 1
                return True
        return swapped

    def _apply_fold(self, op: Operation, folded: Folded) -> bool:
        """Unless there is no op for a constant, the op would stand for itself, or a carried user objects."""
        assert folded is not None
        items = (folded,) if isinstance(folded, (Value, Attribute)) else folded
        values: list[Value] = []
        constants: list[Operation] = []
        for index, item in enumerate(items):
            result = op.results[index]
            if isinstance(item, Attribute):
                if (constant := constant_op(item, result.type, op.definition.dialect)) is None:
                    return False
                constants.append(constant)
                item = constant.results[0]
            elif item.defining_op is op or not result.can_be_replaced_by(item):
                return False
            values.append(item)
        for constant in constants:
            constant.locate_at(op)
            self.insert(constant)
        self.replacer.replace(op, values)
        return True
