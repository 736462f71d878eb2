"""Copies functions until none is referenced more than once. A declaration is bound by its name, and stays shared.

The copies are first planned on a model of the references, so that a plan that hits the limit costs
little and leaves the module as it was. Each step touches only functions that have several uses, which
keeps the time linear in the output.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from heapq import heappop, heappush

from pyopt.analysis.calls import callee_reference, has_final_body
from pyopt.analysis.copies import op_with_own_state
from pyopt.definitions.interfaces import FunctionLike
from pyopt.ir.attributes import StringAttr, SymbolRefAttr
from pyopt.ir.blocks import Region
from pyopt.ir.diagnostics import Diagnostic, PassError, emit
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import (
    SYMBOL_NAME,
    SymbolTable,
    doubtful_refs,
    has_symbol_refs,
    may_be_symbol_table,
    replace_sure_refs,
    set_visibility,
    sure_refs,
    symbol_name,
    walk_scope,
)
from pyopt.pipeline.passes import Pass, option

_LIMIT_HELP = "The most copies to make before giving up."


class _Unit:
    """An op directly in the module, or a planned copy of `op`."""

    def __init__(self, op: Operation, name: str | None, position: int, targets: list[str]) -> None:
        self.op = op
        self.name = name
        self.position = position
        self.targets = targets
        """What each reference in it names, in use order."""
        self.own = len(sure_refs(op)) if has_symbol_refs(op) else 0
        """How many of those are on the op itself, not in its regions."""


_Use = tuple[_Unit, int]


class _Plan:
    def __init__(self, module: Operation, limit: int) -> None:
        self.table = SymbolTable(module)
        self.limit = limit
        self.units: list[_Unit] = []
        self.copies: list[_Unit] = []
        self.functions: dict[str, _Unit] = {}
        self.uses: dict[str, list[_Use]] = {}
        self.shared: set[str] = set()
        """The names that have gained a second use since the sweeps last looked."""
        self.single: dict[Operation, Operation | None] = {}
        """For each function that was found shared, the op in it that must not be copied, if it has one."""
        for op in module.body:
            targets = [ref.root for user in _users(op) for ref in sure_refs(user)]
            self._add(op, symbol_name(op) if has_final_body(op) else None, targets)
        self.doubtful = {ref.root for op in walk_scope(module) for ref in doubtful_refs(op)} & self.functions.keys()
        """The functions that something may name which cannot be given a copy. That counts as their one use."""
        for name in self.doubtful & self.uses.keys():
            self.uses[name].insert(0, (_Unit(module, None, -1, []), -1))
            self.shared.add(name)

    def _add(self, op: Operation, name: str | None, targets: list[str]) -> _Unit:
        unit = _Unit(op, name, len(self.units), targets)
        self.units.append(unit)
        if name is not None:
            self.functions[name] = unit
        for index, target in enumerate(targets):
            uses = self.uses.setdefault(target, [])
            uses.append((unit, index))
            if len(uses) > 1:
                self.shared.add(target)
        return unit

    def take_shared(self) -> list[tuple[int, str]]:
        """The position and name of each function that has become shared and can be copied, in module order."""
        shared, self.shared = [name for name in self.shared if name in self.functions], set()
        return sorted((self.functions[name].position, name) for name in shared if self._can_copy(name))

    def _can_copy(self, name: str) -> bool:
        function = self.functions[name].op
        if function not in self.single:
            self.single[function] = op_with_own_state(function)
        return self.single[function] is None

    def separate(self, name: str, uses: list[_Use]) -> None:
        """Leave the first of `uses` to the function, and give each of the others a copy."""
        function, moved = self.functions[name], set(uses[1:])
        self.uses[name] = [use for use in self.uses[name] if use not in moved]
        for user, index in uses[1:]:
            if len(self.copies) >= self.limit:
                raise PassError(
                    "reached cloning limit (likely recursive call graph or repeated diamond-like call "
                    f"structure or just very large program); the option max-clones sets it, and is {self.limit}",
                    function.op,
                )
            fresh = self.table.fresh_name(name)
            self.table.symbols[fresh] = function.op  # Holds the name until the copy exists.
            self.uses.setdefault(fresh, []).append((user, index))
            self.copies.append(self._add(function.op, fresh, function.targets.copy()))
            user.targets[index] = fresh

    def carry_out(self) -> None:
        for copy in self.copies:
            assert copy.name is not None
            copy.op = self.table.op.body.append(copy.op.clone())
            copy.op.set_attr(SYMBOL_NAME, StringAttr(copy.name))
            set_visibility(copy.op, "private")
        for unit in self.units:
            if unit.targets:
                _retarget(unit.op, iter(unit.targets))


def _users(top: Operation) -> Iterator[Operation]:
    """The ops in `top` that have references, in MLIR's order: a region's ops, then their regions, last first."""
    batch: Iterator[Operation] = iter([top])
    regions: list[Region] = []
    while True:
        for op in batch:
            if has_symbol_refs(op):
                yield op
            if not op.definition.is_symbol_table:
                regions += op.regions
        if not regions:
            return
        batch = regions.pop().ops()


def _retarget(top: Operation, targets: Iterator[str]) -> None:
    for user in _users(top):
        replace_sure_refs(user, lambda ref: SymbolRefAttr(next(targets), ref.nested))


@dataclass(frozen=True, kw_only=True)
class GuaranteeAllFuncsOneUse(Pass):
    """Copy functions until none is referenced more than once, in IREE's order."""

    name = "iree-guarantee-all-funcs-one-use"
    anchor = "builtin.module"
    max_clones: int = option(1001, help=_LIMIT_HELP)

    def run(self, module: Operation) -> bool:
        first = next(filter(FunctionLike.of, module.body), None)
        if first is None:
            return False
        for op in walk_scope(module):
            if op.regions and may_be_symbol_table(op):
                error = PassError("could not walk uses of func", first)
                raise error.note(f"'{op.name}' holds symbols, so references in it may mean its own", op)
        plan = _Plan(module, self.max_clones)
        self._sweep(plan)
        plan.carry_out()
        _warn_of_doubtful_uses(module, plan.doubtful)
        _warn_of_own_state(module, plan.single)
        self.count("clones made", len(plan.copies))
        return bool(plan.copies)

    def _sweep(self, plan: _Plan) -> None:
        """Visit functions in module order, finding each one's uses afresh, until none is shared."""

        def use_order(use: _Use) -> tuple[int, int, int]:
            unit, index = use
            return (0, unit.position, index) if index < unit.own else (1, -unit.position, index)

        following = plan.take_shared()
        while following:
            current, following = sorted(following), []
            while current:
                position, name = heappop(current)
                was_last = name == next(reversed(plan.functions))
                if len(plan.uses[name]) > 1:
                    plan.separate(name, sorted(plan.uses[name], key=use_order))
                for entry in plan.take_shared():
                    heappush(current if entry[0] > position and not was_last else following, entry)


@dataclass(frozen=True, kw_only=True)
class TFGuaranteeAllFuncsOneUse(GuaranteeAllFuncsOneUse):
    """Copy functions until none is referenced more than once, in TensorFlow's order."""

    name = "tf-guarantee-all-funcs-one-use"
    max_clones: int = option(100_000, help=_LIMIT_HELP)

    def _sweep(self, plan: _Plan) -> None:
        """Gather uses once a sweep, so that those in new copies wait for the next."""
        _refuse_recursion(plan)
        while shared := plan.take_shared():
            gathered = {name: sorted(plan.uses[name], key=lambda u: (u[0].position, u[1])) for _, name in shared}
            for name, uses in gathered.items():
                plan.separate(name, uses)


def _warn_of_doubtful_uses(module: Operation, names: set[str]) -> None:
    seen: Counter[str] = Counter()
    for op in walk_scope(module) if names else ():
        for ref in doubtful_refs(op):
            seen[ref.root] += 1
            if seen[ref.root] == 2 and ref.root in names:
                message = f"{ref} may keep several uses: pyopt cannot tell whether '{op.name}' refers to it"
                emit(Diagnostic("warning", message, op))


def _warn_of_own_state(module: Operation, single: Mapping[Operation, Operation | None]) -> None:
    for function in module.body if any(single.values()) else ():
        if op := single.get(function):
            message = f"@{symbol_name(function)} keeps several uses: a copy of '{op.name}' would not share its state"
            emit(Diagnostic("warning", message, op))


def _refuse_recursion(plan: _Plan) -> None:
    def callees(function: Operation) -> Iterator[str]:
        for op in _users(function):
            if callee := callee_reference(op):
                yield callee.root

    try:
        TopologicalSorter({name: callees(unit.op) for name, unit in plan.functions.items()}).prepare()
    except CycleError as cycle:
        raise PassError(
            "A recursive call graph cannot be transformed to one use for all functions. "
            f"Functions in the recursive cycle are: {', '.join(cycle.args[1][1:])}",
            plan.table.op,
        ) from None
