"""Who calls each function, and so whose signature may change."""

from __future__ import annotations

from pyopt.analysis.calls import callee_reference, components
from pyopt.analysis.references import is_hidden, possible_targets
from pyopt.definitions.bufferizing import HandsOnBuffers
from pyopt.definitions.interfaces import FunctionLike
from pyopt.dialects.shared.functions import signature
from pyopt.ir.attributes import TypeAttr
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import SymbolTables, has_symbol_refs
from pyopt.ir.traits import Trait
from pyopt.ir.types import FunctionType, Type


class Callers:
    """A *unit* is the root, or an isolated op in it. Only calls and functions that hand on buffers count as such."""

    def __init__(self, root: Operation) -> None:
        self.root = root
        self.symbols = SymbolTables()
        self.callees: dict[Operation, Operation] = {}
        self.calls: dict[Operation, list[Operation]] = {}
        self.pinned = {root}
        """The symbols that something other than a call may name."""
        self.targets: dict[Operation, list[Operation]] = {}
        """For each call of a function value, the functions here that it may reach."""
        self._value_calls: dict[Operation, Operation] = {}
        self._called_elsewhere: set[Operation] = set()
        self._graph: dict[Operation, list[Operation]] = {root: []}
        units = [root]
        for unit in units:
            units += self._scan(unit)
        values: dict[Type, list[Operation]] = {}
        for unit in [unit for unit in units[1:] if unit in self.pinned and is_function(unit)]:
            values.setdefault(signature(unit), []).append(unit)
        for call, unit in self._value_calls.items():
            self.targets[call] = values.get(call.operands[0].type, [])
            self._graph[unit] += self.targets[call]

    def _scan(self, unit: Operation) -> list[Operation]:
        """Returns the units directly inside."""
        inner, holders = [], [unit]
        for holder in holders:
            for op in [op for region in holder.regions for block in region.blocks for op in block]:
                if op.carried is not None or has_symbol_refs(op):
                    self._add_references(op, unit)
                if calls_a_value(op):
                    self._value_calls[op] = unit
                if op.regions and op.definition.is_isolated:
                    inner.append(op)
                    self._graph[op] = []
                elif op.regions:
                    holders.append(op)
        return inner

    def _add_references(self, op: Operation, unit: Operation) -> None:
        reference = callee_reference(op)
        callee = self.symbols.resolve(op, reference) if reference is not None and HandsOnBuffers.of(op) else None
        if callee is None:
            self.pinned.update(possible_targets(op, self.symbols))
            return
        self.callees[op] = callee
        self.calls.setdefault(callee, []).append(op)
        self._graph[unit].append(callee)
        if not is_function(unit):
            self._called_elsewhere.add(callee)

    def groups(self) -> list[tuple[list[Operation], bool]]:
        """The units, callees first, in groups that call each other, and whether a group does."""
        found = [[unit for unit in group if unit in self._graph] for group in components(self._graph)]
        return [(group, len(group) > 1 or group[0] in self._graph[group[0]]) for group in found if group]

    def may_retype(self, unit: Operation) -> bool:
        """Whether it is a function, and each call of it inside the root is known."""
        is_known = is_function(unit) and HandsOnBuffers.of(unit) is not None and not unit.regions[0].in_doubt
        return is_known and unit not in self.pinned

    def is_internal(self, unit: Operation) -> bool:
        """Whether it is there only for the calls that are known, and those are in functions."""
        is_called = unit in self.calls and unit not in self._called_elsewhere
        return is_called and self.may_retype(unit) and is_hidden(unit, self.root)


def is_function(op: Operation) -> bool:
    """One whose type is a builtin function type."""
    stated = op.properties.get("function_type") if FunctionLike.of(op) else None
    return isinstance(stated, TypeAttr) and isinstance(stated.value, FunctionType)


def calls_a_value(op: Operation) -> bool:
    """It gives its other operands to the first."""
    if not op.operands or not isinstance(type_ := op.operands[0].type, FunctionType):
        return False
    return (type_.inputs, type_.results) == (op.operand_types[1:], op.result_types)


def returns_of(function: Operation) -> list[Operation]:
    lasts = [block.last for block in function.regions[0].blocks]
    return [last for last in lasts if last is not None and last.definition.has(Trait.RETURN)]
