"""`--tf-executor-island-coarsening`.

An island joins the nearest node that uses it, or the nearest that it uses, if that is an island too. No node lies on a
path between the two, so this makes no cycle. The groups are settled on the nodes' numbers, and the IR changes once.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from heapq import heapify, heappop, heappush

from pyopt.dialects.tf_executor.graphs import CONTROL, ISLAND
from pyopt.dialects.tf_executor.islands import graphs_in, merge, new_island, producers
from pyopt.ir.blocks import Block
from pyopt.ir.operations import Operation
from pyopt.ir.values import Value, replace_values
from pyopt.passes.tf.liveness import Conditions, Liveness
from pyopt.pipeline.passes import Pass

_USERS, _PRODUCERS = 1, -1
"""The two directions. Times its direction, the nearest neighbour has the smallest number."""
_STEPWISE_ROUNDS = 8
"""TensorFlow moves each group one step a round, which decides the order of the ops. Real graphs take two or three."""


@dataclass(frozen=True, kw_only=True)
class IslandCoarsening(Pass):
    """Merge the islands of each graph that depend on one another, or that the graph fetches."""

    name = "tf-executor-island-coarsening"
    anchor = "func.func"

    def run(self, function: Operation) -> bool:
        graphs = graphs_in(function)
        for graph in graphs:
            _gather_fetches(graph)
            replacements: dict[Value, Value] = {}
            for place, islands in list(_Groups(graph).settle()):
                merge(islands, place, replacements)
                self.count("islands merged", len(islands) - 1)
            replace_values(replacements)
        return bool(graphs)


def _gather_fetches(graph: Operation) -> None:
    """Send all that is fetched through one island, which the islands that give it can then join."""
    fetch, liveness = graph.body.terminator, Liveness(graph)
    if len(set(map(liveness.of_value, fetch.operands))) > 1:
        return
    controls = [value for value in fetch.operands if value.type is CONTROL]
    island = new_island(fetch, controls, Block(), fetch.operands[: len(graph.results)])
    graph.body.insert(island, fetch)
    fetch.set_operands(island.results if controls else island.results[:-1])


class _Groups:
    """A group goes by the number of the island in whose place it will be."""

    def __init__(self, graph: Operation) -> None:
        self.nodes = list(graph.body)
        numbers = {node: number for number, node in enumerate(self.nodes)}
        self.edges = {(numbers[producer], numbers[node]) for node in self.nodes for producer in producers(node)}
        liveness = Liveness(graph)
        self.conditions: dict[int, Conditions] = {
            number: liveness.of(node) for node, number in numbers.items() if node.definition is ISLAND
        }
        self.joined = list(range(len(self.nodes)))
        """The group that each has joined, or else its own number."""
        self.ends = {number: (number, number) for number in self.conditions}
        """The first and last island of each group. `following` links them."""
        self.following: dict[int, int] = {}

    def settle(self) -> Iterator[tuple[Operation, list[Operation]]]:
        """The place and the islands of each group of several."""
        rounds, before = 0, None
        while len(self.ends) != before:
            before, sweep = len(self.ends), self._step if rounds < _STEPWISE_ROUNDS else self._run
            sweep(_USERS)
            sweep(_PRODUCERS)
            rounds += 1
        for group, (first, last) in self.ends.items():
            members = [first]
            while members[-1] != last:
                members.append(self.following[members[-1]])
            if len(members) > 1:
                yield self.nodes[group], [self.nodes[member] for member in members]

    def _step(self, direction: int) -> None:
        """Go against the direction, so that each group moves at most once."""
        neighbours = self._neighbours(direction)
        for group in sorted(neighbours, reverse=direction == _USERS):
            nearest = min([direction * self._find(direction * key) for key in neighbours[group]])
            self._join(group, direction * nearest)

    def _run(self, direction: int) -> None:
        """Go with the direction, so that each group moves on for as long as it can."""
        neighbours = self._neighbours(direction)
        for keys in neighbours.values():
            heapify(keys)
        for group in sorted(self.ends, reverse=direction == _PRODUCERS):
            keys = neighbours.pop(group, [])
            while keys and keys[0] == direction * group:
                heappop(keys)
            if keys and self._join(group, target := direction * keys[0]):
                fewer, more = sorted((keys, neighbours.get(target, [])), key=len)
                for key in fewer:
                    heappush(more, key)
                neighbours[target] = more

    def _neighbours(self, direction: int) -> dict[int, list[int]]:
        """For each group that has any in that direction, their numbers times the direction."""
        ends = [(self._find(producer), self._find(user)) for producer, user in self.edges]
        self.edges = {edge for edge in ends if edge[0] != edge[1]}
        found: dict[int, list[int]] = {}
        for edge in self.edges:
            group, neighbour = edge[::direction]
            if group in self.ends:
                found.setdefault(group, []).append(direction * neighbour)
        return found

    def _join(self, group: int, target: int) -> bool:
        if self.conditions[group] != self.conditions.get(target):
            return False
        (first, tail), (head, last) = self.ends[min(group, target)], self.ends[max(group, target)]
        self.following[tail] = head
        self.ends[target] = first, last
        self.joined[group] = target
        del self.ends[group]
        return True

    def _find(self, number: int) -> int:
        joined = self.joined
        while joined[number] != number:
            joined[number] = joined[joined[number]]
            number = joined[number]
        return number
