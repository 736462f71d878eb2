"""What a graph computes: each node runs once its inputs have come, in each iteration of the loops around it.

A graph leaves open in which order the nodes run that no edge orders, and whether those run that its fetch does not
need. A usual run takes the order of the text, and leaves those out.
"""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Collection, Sequence
from functools import cache
from heapq import heappop, heappush
from typing import Any

from pyopt.analysis.calls import reachable
from pyopt.dialects.tf.op_table import row_of
from pyopt.dialects.tf_executor.graphs import CONTROL, FETCH, GRAPH, ISLAND, TOKEN
from pyopt.dialects.tf_executor.islands import inputs, producers
from pyopt.dialects.tf_executor.nodes import (
    CONTROL_TRIGGER,
    ENTER,
    EXIT,
    LOOP_COND,
    MERGE,
    SINK,
    SOURCE,
    SWITCH,
    SWITCH_N,
)
from pyopt.ir.operations import Operation
from pyopt.ir.values import Value
from pyopt.running.choices import USUAL
from pyopt.running.errors import RunError, Undefined
from pyopt.running.interpreter import Body
from pyopt.running.meanings import staged
from pyopt.running.state import spend
from pyopt.running.steps import FAULTS, TENSOR_OP_STEPS, as_stop
from pyopt.running.values import holder

Tag = tuple[tuple[str, int], ...]
"""The name of each loop's frame, outermost first, and the iteration in it."""
DEAD, DONE = object(), object()


class _Plan:
    """What is the same each time that a graph runs."""

    def __init__(self, graph: Operation, body: Body, nodes: Sequence[Operation]) -> None:
        self.graph = graph
        self.machine = body.machine
        self.nodes = nodes
        self.inputs = {node: {value: None for value in inputs(node) if value.type is not TOKEN} for node in nodes}
        self.users: dict[Value, list[Operation]] = {}
        for node, values in self.inputs.items():
            for value in values:
                self.users.setdefault(value, []).append(node)
        self.islands = {node: Body(node.regions[0]) for node in nodes if node.definition is ISLAND}


class _Execution:
    def __init__(self, plan: _Plan, order: Sequence[Operation]) -> None:
        self.plan = plan
        self.ranks = {node: rank for rank, node in enumerate(order)}
        self.order = order
        self.ready: list[tuple[int, Tag]] = []
        self.arrived: dict[tuple[Operation, Tag], dict[Value, Any]] = {}
        self.merged: set[tuple[Operation, Tag]] = set()
        self.iterations: dict[Tag, int] = {}
        """By the tag of a frame's first iteration, as are its `constants`."""
        self.constants: dict[Tag, list[tuple[Operation, list[Any]]]] = {}
        self.going_on: set[Tag] = set()
        """The iterations whose `LoopCond` held."""
        self.fetched: list[Any] | None = None

    def run(self) -> list[Any]:
        for node in self.plan.nodes:
            if node.definition is not SOURCE and self._is_ready(node, (), {}):
                heappush(self.ready, (self.ranks[node], ()))
        while self.ready:
            rank, tag = heappop(self.ready)
            node = self.order[rank]
            try:
                self._fire(node, tag, self.arrived.pop((node, tag), {}))
            except FAULTS as fault:
                raise RunError.at(node, as_stop(fault)) from fault
        if self.fetched is None:
            raise Undefined("something that it fetches never comes")
        return self.fetched

    # Moving values

    def _send(self, node: Operation, tag: Tag, items: Sequence[Any]) -> None:
        for value, item in zip(node.results, items, strict=True):
            for user in self.plan.users.get(value, ()):
                if (user, tag) in self.merged:
                    continue
                if item is DEAD and user.definition is EXIT and (tag in self.going_on or _goes_round(node, items)):
                    continue
                arrived = self.arrived.setdefault((user, tag), {})
                arrived[value] = item
                if self._is_ready(user, tag, arrived):
                    heappush(self.ready, (self.ranks[user], tag))

    def _is_ready(self, node: Operation, tag: Tag, arrived: dict[Value, Any]) -> bool:
        """A `Merge` waits for its controls, and for one live input or all that are not from an earlier iteration."""
        awaited = self.plan.inputs[node]
        if node.definition is not MERGE:
            return len(arrived) == len(awaited)
        missing = [value for value in awaited if value not in arrived and not value.produced_by(SOURCE)]
        if any(value.type is CONTROL for value in missing) or (missing and self._live_input(node, arrived) is None):
            return False
        self.merged.add((node, tag))
        return True

    def _live_input(self, merge: Operation, arrived: dict[Value, Any]) -> int | None:
        for index, value in enumerate(merge.operands):
            is_live = arrived.get(value, DEAD) is not DEAD or value not in self.plan.inputs[merge]
            if is_live and value.type is not CONTROL:
                return index
        return None

    # The nodes

    def _fire(self, node: Operation, tag: Tag, arrived: dict[Value, Any]) -> None:
        kind, frame = node.definition, self.plan.machine.frame
        spend(TENSOR_OP_STEPS if tag else 0)
        operands = [arrived[value] if value in arrived else frame.get(value, DEAD) for value in node.operands]
        if kind is FETCH:
            self.fetched = operands[: len(self.plan.graph.results)]
            if any(item is DEAD for item in self.fetched):
                raise Undefined("it fetches a value of a branch that was not taken")
            return
        if kind is MERGE:
            index = self._live_input(node, arrived)
            items = None if index is None else [operands[index], holder(node.results[1].type)(index), DONE]
        elif kind is not CONTROL_TRIGGER and any(item is DEAD for item in arrived.values()):
            items = None
        else:
            items = [*self._outputs(node, tag, operands, arrived), DONE]
        self._route(node, tag, items)

    def _outputs(self, node: Operation, tag: Tag, operands: list[Any], arrived: dict[Value, Any]) -> Sequence[Any]:
        kind = node.definition
        if kind is ISLAND:
            frame = self.plan.machine.frame
            frame.update(arrived)
            outputs = self.plan.islands[node]()
            for value in (
                *arrived,
                *[each for each in node.body.terminator.operands if each.parent_block is node.body],
            ):
                frame.pop(value, None)
            return outputs
        if kind in (SWITCH, SWITCH_N):
            count, selector = len(node.results) - 1, int(operands[1].item())
            taken = selector if 0 <= selector < count else count - 1
            return [operands[0] if index == taken else DEAD for index in range(count)]
        if kind is LOOP_COND and operands[0].item():
            self.going_on.add(tag)
        return [] if kind is CONTROL_TRIGGER else [operands[1], DONE] if kind is SINK else operands[:1]

    def _route(self, node: Operation, tag: Tag, items: list[Any] | None) -> None:
        """`items` is None for a node that is dead."""
        kind, outputs = node.definition, items or [DEAD] * len(node.results)
        if kind in (EXIT, SINK) and not tag:
            raise Undefined("it is in no loop")
        if kind is ENTER:
            self._enter(node, (*tag, (node["frame_name"], 0)), outputs)
        elif kind is not SINK:
            self._send(node, tag[:-1] if kind is EXIT else tag, outputs)
        elif items is not None:
            self._send(node["token"].op, self._next_iteration(tag), items)

    def _enter(self, node: Operation, first: Tag, items: list[Any]) -> None:
        if node["is_constant"]:
            self.constants.setdefault(first, []).append((node, items))
        for iteration in range(self.iterations.get(first, 1) if node["is_constant"] else 1):
            self._send(node, _at(first, iteration), items)

    def _next_iteration(self, tag: Tag) -> Tag:
        first, following = _at(tag, 0), _at(tag, tag[-1][1] + 1)
        if self.iterations.get(first, 1) == following[-1][1]:
            self.iterations[first] = following[-1][1] + 1
            for node, items in self.constants.get(first, ()):
                self._send(node, following, items)
        return following


def _at(tag: Tag, iteration: int) -> Tag:
    return (*tag[:-1], (tag[-1][0], iteration))


def _goes_round(node: Operation, items: Sequence[Any]) -> bool:
    """Whether it is a `Switch` that ran. What it makes dead leaves a loop only if all the loop is dead."""
    return node.definition is SWITCH and items[-1] is DONE


def _needed(nodes: Sequence[Operation]) -> Collection[Operation]:
    """Those that the fetch waits for, and those that TensorFlow always runs."""
    rows = {node: [row_of(op.name) for op in node.walk()] for node in nodes}
    kept = [node for node in nodes if any(row and row.is_kept for row in rows[node])]
    return reachable([nodes[-1], *kept], lambda n: n["token"].users if n.definition is SOURCE else producers(n))


@GRAPH.evaluate
@staged
def graph(op: Operation, body: Body) -> Callable[[], list[Any]]:
    """Other choices run the nodes as late as they may, or in any order, or run them all."""
    nodes = list(op.body)
    needed = _needed(nodes)
    plan = cache(lambda runs_all: _Plan(op, body, [node for node in nodes if runs_all or node in needed]))

    def run() -> list[Any]:
        choices = body.machine.choose() if len(nodes) > 2 or len(needed) < len(nodes) else USUAL
        chosen = plan(choices.integer < 0 and not choices.is_usual)
        order = list(chosen.nodes)
        if choices.integer > 0 and not choices.is_usual:
            order.reverse()
            if not math.isnan(choices.real):
                random.Random(choices.real).shuffle(order)
        return _Execution(chosen, order).run()

    return run
