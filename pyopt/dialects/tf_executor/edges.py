"""Keeps the edges of a graph through passes that know nothing of them.

An edge that carries data also says when its island runs: after the effects before it, only in that branch of a
`Switch`, and in each iteration of that loop. So where a pass folds or erases the last op that uses an input, the
island gets a control edge instead.
"""

from __future__ import annotations

from collections.abc import Iterator, Set
from contextlib import contextmanager
from contextvars import ContextVar

from pyopt.analysis.effects import is_pure
from pyopt.dialects.tf_executor.graphs import CONTROL, ISLAND
from pyopt.dialects.tf_executor.islands import block_of, contents, control, graphs_in, inputs, new_island, producers
from pyopt.dialects.tf_executor.nodes import SWITCH, SWITCH_N
from pyopt.ir.operations import Operation
from pyopt.ir.values import Value

_Inputs = dict[Operation, list[Value]]
_noted: ContextVar[dict[Operation, _Inputs] | None] = ContextVar("noted", default=None)
"""While a pass runs: what each island of each graph took when it was last looked at."""


@contextmanager
def keeping_edges(root: Operation) -> Iterator[None]:
    """One pass may run another."""
    token = _noted.set(_noted.get() or {})
    try:
        for graph in graphs_in(root):
            restore_edges(graph)
        yield
        for graph in graphs_in(root):
            restore_edges(graph)
    finally:
        _noted.reset(token)


def restore_edges(graph: Operation) -> bool:
    """Those that were lost since the last call. Returns whether there were any."""
    if (noted := _noted.get()) is None:
        return False
    before, now = noted.get(graph, {}), _inputs_of_islands(graph)
    lost = {island: _missing(before[island], values) for island, values in now.items() if island in before}
    changed = any(lost.values()) and _tie(graph, lost)
    noted[graph] = _inputs_of_islands(graph) if changed else now
    return changed


def _inputs_of_islands(graph: Operation) -> _Inputs:
    return {node: list(inputs(node)) for node in graph.body if node.definition is ISLAND}


def _missing(old: list[Value], new: list[Value]) -> list[Value]:
    """A pass that drops a control edge means to."""
    kept = set(new)
    return [value for value in old if value not in kept and value.type is not CONTROL]


def _tie(graph: Operation, lost: _Inputs) -> bool:
    telling, signals, changed = set[Operation | None](), Signals(), False
    for node in contents(graph):
        sources = [value for value in lost.get(node, ()) if value.defining_op in telling]
        if awaited := [each for each in dict.fromkeys(map(signals.of, sources)) if each not in node.operands]:
            node.set_operands([*node.operands, *awaited])
            changed = True
        if is_telling(node, telling):
            telling.add(node)
    return changed


def is_telling(node: Operation, earlier: Set[Operation | None]) -> bool:
    """Whether it matters that another waits for `node`: not if that and all before it are islands without effects."""
    return (
        node.definition is not ISLAND
        or not earlier.isdisjoint(producers(node))
        or not all(map(is_pure, contents(node)))
    )


class Signals:
    def __init__(self) -> None:
        self._copies: dict[Value, Value] = {}

    def of(self, value: Value) -> Value:
        """A control that comes just when this result of a node does. That of a `Switch` comes for either branch."""
        node = value.defining_op
        assert node is not None
        if node.definition not in (SWITCH, SWITCH_N):
            return control(node)
        if value not in self._copies:
            assert node.block is not None
            copy = Operation.create("tf.Identity", value, result_types=[value.type])
            copy.locate_at(node)
            island = node.block.insert(new_island(node, (), block_of([copy]), copy.results), node.next)
            self._copies[value] = control(island)
        return self._copies[value]
