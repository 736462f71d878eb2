"""Finds the values that are one constant on every run, through branches, regions and calls.

This is the sparse conditional analysis of Wegman and Zadeck. Each value starts with no fact, may get a constant, and
may then turn out to vary. Only code that control is found to reach contributes. The IR is not changed.
"""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pyopt.analysis.calls import callee_reference, has_final_body
from pyopt.analysis.references import is_hidden, possible_targets
from pyopt.definitions.interfaces import Branching, CallLike, Flow, FunctionLike, RegionBranch
from pyopt.definitions.namespaces import Namespace
from pyopt.ir.attributes import Attribute
from pyopt.ir.blocks import Block, Region
from pyopt.ir.branches import edges, is_branch
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import SymbolTables, symbol_name
from pyopt.ir.traits import Trait
from pyopt.ir.types import FunctionType
from pyopt.ir.values import Value


class Known(NamedTuple):
    constant: Attribute
    dialect: Namespace | None
    """The one that can make an op of it."""


Outcome = Known | Value | None
"""What a result is, given what is known of the operands: a constant, the same as another value, or neither."""


class _NoFactYet(Exception):
    """A choice of path depends on a value that nothing has reached so far."""


class ConstantAnalysis:
    """A subclass says what one op computes. After `run`, `facts` has a `Known` for each constant value."""

    def __init__(self, root: Operation) -> None:
        self.root = root
        self.facts: dict[Value, Known | None] = {}
        """None for a value that varies."""
        self._reached: set[Block] = set()
        self._pending: dict[Operation, None] = {}
        self._changed: deque[Value] = deque()
        self._copies: dict[Value, dict[Value, None]] = defaultdict(dict)
        """The values that get each one, along the paths found so far."""
        self._watchers: dict[Value, dict[Operation, None]] = defaultdict(dict)
        """The ops that chose a path by each value."""
        self._untaken: dict[Operation, list[Flow]] = {}
        """By origin, for the ops whose regions are understood and their terminators."""
        self._entered: set[Operation] = set()
        self._symbols = SymbolTables()
        self._callees: dict[Operation, Operation] = {}
        self._returns: dict[Operation, list[Value]] = {}
        """For each function, values that stand for what it returns."""

    def outcomes(self, op: Operation, operands: Sequence[Known | None]) -> Sequence[Outcome]:
        raise NotImplementedError

    def run(self) -> None:
        self._start()
        self._settle()
        # In a graph, ops may wait for each other.
        while stuck := [
            r for b in self._reached if _is_graph(b) for op in b for r in op.results if r not in self.facts
        ]:
            self._vary(stuck)
            self._settle()

    def _start(self) -> None:
        """Enter the root, and each function that may be called from elsewhere than by the calls in sight."""
        functions = {op: None for op in self.root.walk() if op is not self.root and _is_function(op)}
        escaped = {function for function in functions if not is_hidden(function, self.root)}
        for op in self.root.walk() if functions else ():
            targets = [target for target in possible_targets(op, self._symbols) if target in functions]
            reference = callee_reference(op) if targets else None
            callee = reference and self._symbols.resolve(op, reference)
            if callee is not None and callee in targets and _takes(callee, op):
                self._callees[op] = callee
                targets.remove(callee)
            escaped.update(targets)
        self._returns = {function: [] for function in functions}
        for op in (self.root, *[function for function in functions if function in escaped]):
            self._enter_blindly(op)

    def _settle(self) -> None:
        while self._changed or self._pending:
            while self._changed:
                value = self._changed.popleft()
                for copy in self._copies.get(value, ()):
                    self._learn(copy, self.facts[value])
                self._pending.update(self._watchers.get(value, ()))
                for user in value.uses:
                    if user.results and user.block in self._reached and not (user.regions or user in self._callees):
                        self._pending[user] = None
            batch, self._pending = self._pending, {}
            for op in batch:
                self._visit(op)

    def _learn(self, value: Value, fact: Known | None) -> None:
        if value in self.facts:
            old = self.facts[value]
            if old is None or (fact is not None and fact.constant is old.constant):
                return
            fact = None
        self.facts[value] = fact
        self._changed.append(value)

    def _vary(self, values: Iterable[Value]) -> None:
        for value in values:
            self._learn(value, None)

    def _pass_on(self, passed: Sequence[Value], taken: Sequence[Value]) -> None:
        for source, copy in zip(passed, taken, strict=True):
            if source.type is not copy.type:
                self._learn(copy, None)
                continue
            self._copies[source][copy] = None
            if source in self.facts:
                self._learn(copy, self.facts[source])

    def _reach(self, block: Block) -> None:
        if block not in self._reached:
            self._reached.add(block)
            self._pending.update(dict.fromkeys(block))

    def _enter_blindly(self, op: Operation) -> None:
        """Any of its regions may run, with any arguments."""
        self._vary(op.bindings)
        for region in op.regions:
            for block in region.blocks[:1] if op.definition.defined else region.blocks:
                self._vary(block.arguments)
                self._reach(block)

    def _visit(self, op: Operation) -> None:
        if op not in self._entered:
            self._entered.add(op)
            self._enter(op)
        if op.successors:
            self._follow_edges(op)
        if op in self._untaken:
            self._follow_flows(op)
        elif op.results and not op.regions and op not in self._callees:
            self._compute(op)

    def _enter(self, op: Operation) -> None:
        """What has to be done just once for an op."""
        if callee := self._callees.get(op):
            role = CallLike.of(op)
            self._pass_on(role.arguments(op) if role else (), callee.body.arguments)
            self._pass_on(self._returned(callee), op.results)
            self._reach(callee.body)
        elif op.regions and op not in self._returns and not self._plan_flows(op):
            self._vary(op.results)
            self._enter_blindly(op)
            for outer in () if op.definition.known else op.ancestors():  # It may return from inside its regions.
                self._vary(self._returned(outer) if outer in self._returns else ())
        function = op.parent_op
        if function in self._returns and op.next is None and not op.successors:
            assert function is not None
            returned = self._returned(function)
            if op.definition.has(Trait.RETURN) and op.carried is None and len(op.operands) == len(returned):
                self._pass_on(op.operands, returned)
            else:
                self._vary(returned)

    def _returned(self, function: Operation) -> list[Value]:
        if not self._returns[function]:
            self._returns[function] = [Value(type_) for type_ in _signature(function).results]
        return self._returns[function]

    def _plan_flows(self, op: Operation) -> bool:
        """Returns whether every way through the regions of `op` is known."""
        role = RegionBranch.of(op)
        flows = list(role.flows(op)) if role else []
        origins = {flow.origin for flow in flows}
        exits = [block.last for region in op.regions for block in region.blocks if not block.successors]
        is_opaque = any(last and (last.carried or not last.definition.is_terminator) for last in exits)
        if role is None or is_opaque or not origins.issuperset(exits):
            return False
        self._untaken[op] = []
        for flow in flows:
            self._untaken.setdefault(flow.origin, []).append(flow)
        fed = {value for flow in flows for value in flow.taken}
        arguments = [argument for region in op.regions for block in region.blocks[:1] for argument in block.arguments]
        self._vary([value for value in (*op.results, *arguments) if value not in fed])
        return True

    def _constant_for(self, op: Operation, value: Value) -> Attribute | None:
        """For a choice of path, which is made again if the fact changes."""
        self._watchers[value][op] = None
        if value not in self.facts and value.parent_block in self._reached:
            raise _NoFactYet
        fact = self.facts.get(value)
        return fact and fact.constant

    def _follow_flows(self, origin: Operation) -> None:
        flows = self._untaken[origin]
        holder = origin.parent_op if origin.definition.is_terminator else origin
        role = RegionBranch.of(holder) if holder else None
        assert role is not None
        try:
            verdicts = [role.may_take(flow, lambda value: self._constant_for(origin, value)) for flow in flows]
        except _NoFactYet:
            return
        self._untaken[origin] = [flow for flow, is_taken in zip(flows, verdicts, strict=True) if not is_taken]
        for flow in [flow for flow, is_taken in zip(flows, verdicts, strict=True) if is_taken]:
            self._pass_on(flow.passed, flow.taken)
            if isinstance(flow.target, Region) and flow.target.blocks:
                self._reach(flow.target.entry)

    def _follow_edges(self, op: Operation) -> None:
        if not is_branch(op):
            for block in op.successors:
                self._vary(block.arguments)
                self._reach(block)
            return
        possible, role = edges(op), Branching.of(op)
        try:
            if role and (constant := self._constant_for(op, op.operands[0])) is not None:
                index = role.choose(op, constant)
                possible = possible if index is None else [possible[index]]
        except _NoFactYet:
            return
        for target, values in possible:
            self._pass_on(values, target.arguments)
            self._reach(target)

    def _compute(self, op: Operation) -> None:
        facts = self.facts
        if all(facts.get(result, op) is None for result in op.results):
            return
        if any(value not in facts and value.parent_block in self._reached for value in op.operands):
            return
        outcomes = self.outcomes(op, [facts.get(value) for value in op.operands])
        for result, outcome in zip(op.results, outcomes, strict=True):
            if isinstance(outcome, Value):
                self._pass_on([outcome], [result])
            else:
                self._learn(result, outcome)


def _is_function(op: Operation) -> bool:
    role = FunctionLike.of(op)
    return bool(role and has_final_body(op) and role.signature(op) and symbol_name(op) is not None)


def _signature(function: Operation) -> FunctionType:
    role = FunctionLike.of(function)
    type_ = role.signature(function) if role else None
    assert type_ is not None
    return type_


def _takes(function: Operation, call: Operation) -> bool:
    role = CallLike.of(call)
    counts = len(function.body.arguments), len(_signature(function).results)
    return role is not None and not call.regions and counts == (len(role.arguments(call)), len(call.results))


def _is_graph(block: Block) -> bool:
    holder = block.parent_op
    return holder is not None and (not holder.definition.defined or holder.definition.has(Trait.GRAPH_REGIONS))
