"""When each node of a graph runs.

A `Switch` makes all its outputs but one dead, and an island with a dead input does not run. So two islands may become
one only if they run under the same conditions. Frames need no care: two islands that an edge joins are in one frame.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from pyopt.dialects.tf_executor.graphs import CONTROL
from pyopt.dialects.tf_executor.islands import inputs
from pyopt.dialects.tf_executor.nodes import CONTROL_TRIGGER, EXIT, MERGE, SOURCE, SWITCH, SWITCH_N
from pyopt.ir.operations import Operation
from pyopt.ir.values import Value

Conditions = frozenset[Hashable]
"""Each is a `_Branch`, or anything else for a condition that is not understood. All must hold."""

ALWAYS: Conditions = frozenset()
_MOST_CONDITIONS = 32
"""More than these count as one that is not understood, which keeps the work linear."""


class _Branch(NamedTuple):
    selector: Value
    taken: int
    count_of_all: int


class Liveness:
    def __init__(self, graph: Operation) -> None:
        self._nodes: dict[Operation | None, Conditions] = {}
        if any(node.definition in (SWITCH, SWITCH_N) for node in graph.body):
            for node in graph.body:
                found = self._compute(node)
                self._nodes[node] = found if len(found) <= _MOST_CONDITIONS else frozenset([found])

    def of(self, node: Operation | None) -> Conditions:
        return self._nodes.get(node, ALWAYS)

    def of_value(self, value: Value) -> Conditions:
        node = value.defining_op
        if node is None or node.definition not in (SWITCH, SWITCH_N) or value.type is CONTROL:
            return self.of(node)
        return self.of(node) | {_Branch(node.operands[1], getattr(value, "index", 0), len(node.results) - 1)}

    def _compute(self, node: Operation) -> Conditions:
        if node.definition is CONTROL_TRIGGER:
            return ALWAYS
        if node.definition is SOURCE:
            return frozenset([node])
        if node.definition is MERGE:
            data = [value for value in node.operands if value.type is not CONTROL and not value.produced_by(SOURCE)]
            return _either([self.of_value(value) for value in data], node)
        if node.definition is EXIT and (switch := node.operands[0].produced_by(SWITCH)):
            return self.of(switch).union(*map(self.of_value, node.operands[1:]))
        return ALWAYS.union(*map(self.of_value, inputs(node)))


def _either(choices: Sequence[Conditions], merge: Operation) -> Conditions:
    """What the choices have in common, if one of them is then sure to hold."""
    if not choices:
        return frozenset([merge])
    common = choices[0].intersection(*choices[1:])
    rests = {choice - common for choice in choices}
    branch = next((condition for rest in rests for condition in rest if isinstance(condition, _Branch)), None)
    all_branches = [branch._replace(taken=taken) for taken in range(branch.count_of_all)] if branch else [merge]
    is_sure = ALWAYS in rests or all(frozenset([one]) in rests for one in all_branches)
    return common if is_sure else frozenset([merge])
