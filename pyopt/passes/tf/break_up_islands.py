"""`--tf-executor-break-up-islands`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from pyopt.dialects import tf
from pyopt.dialects.tf_executor.edges import Signals, is_telling
from pyopt.dialects.tf_executor.graphs import GRAPH, ISLAND, wrapped
from pyopt.dialects.tf_executor.islands import (
    block_of,
    check_separable,
    contents,
    control,
    forward,
    new_island,
    node_around,
    remap,
    yielded,
)
from pyopt.dialects.tf_executor.nodes import MERGE
from pyopt.ir.attributes import FALSE
from pyopt.ir.diagnostics import PassError
from pyopt.ir.operations import Operation
from pyopt.ir.values import Value, replace_values
from pyopt.passes.tf.accesses import ModuleAccesses
from pyopt.passes.tf.functions import functions_with_bodies
from pyopt.passes.tf.ordering import predecessors
from pyopt.pipeline.passes import Pass
from pyopt.rewriting.builder import Builder


@dataclass(frozen=True, kw_only=True)
class BreakUpIslands(Pass):
    """Give each op an island of its own, with control edges that keep the order of effects."""

    name = "tf-executor-break-up-islands"
    anchor = "builtin.module"

    def run(self, module: Operation) -> bool:
        graphs = list(map(_only_graph, functions_with_bodies(module)))
        accesses, changed = ModuleAccesses(module), False
        for graph in graphs:
            splitter = _Splitter(graph, accesses)
            for island in [node for node in graph.body if node.definition is ISLAND and not wrapped(node)]:
                if island.body.first is island.body.last:
                    _fill(island)
                else:
                    splitter.split(island)
                    self.count("islands broken up")
                changed = True
            splitter.finish()
            changed |= _fetch_stateful_control_flow(graph)
        return changed


def _only_graph(function: Operation) -> Operation:
    ops = contents(function)
    if len(function.regions[0].blocks) != 1 or len(ops) != 1 or ops[0].definition is not GRAPH:
        raise PassError("expected function to contain only a graph_op", function)
    return ops[0]


def _fill(island: Operation) -> None:
    """Give an empty island an op that does nothing."""
    last = island.body.terminator
    kind = {0: tf.NO_OP, 1: tf.IDENTITY}.get(len(last.operands), tf.IDENTITY_N)
    op = Builder(island.body, last, island).create(kind, *last.operands, result_types=last.operand_types)
    last.set_operands(op.results)


def _copy_for_merges(island: Operation) -> None:
    """No control makes a `Merge` dead, so what the island only hands on to one must go through an op."""
    last = island.body.terminator
    builder, values = Builder(island.body, last, island), list(last.operands)
    for index, value in enumerate(last.operands):
        if value.parent_block is not island.body and any(op.definition is MERGE for op in island.results[index].uses):
            values[index] = builder.create(tf.IDENTITY, value, result_types=[value.type]).result
    last.set_operands(values)


def _is_stateful_control_flow(op: Operation | None) -> bool:
    """TensorFlow lowers such an op to many nodes, and its results alone wait for only some of them."""
    return op is not None and op.definition in tf.FUNCTIONAL_CONTROL_FLOW and op.attr("is_stateless") is FALSE


def _fetch_stateful_control_flow(graph: Operation) -> bool:
    fetch = graph.body.terminator
    controls = [control(node) for node in graph.body if _is_stateful_control_flow(wrapped(node))]
    missing = [value for value in controls if fetch not in value.uses]
    fetch.set_operands([*fetch.operands, *missing])
    return bool(missing)


class _Splitter:
    def __init__(self, graph: Operation, accesses: ModuleAccesses) -> None:
        self.body = graph.body
        self.accesses = accesses
        self.replacements: dict[Value, Value] = {}
        self.ends: dict[Value, Value] = {}
        """For each output of an old island, the control that says that all its ops have run."""
        self.signals, self.telling = Signals(), set[Operation | None]()
        for node in contents(graph):
            if is_telling(node, self.telling):
                self.telling.add(node)

    def split(self, island: Operation) -> None:
        """Each op still waits for all that the island did."""
        _copy_for_merges(island)
        ops = contents(island)
        check_separable(ops)
        awaited = predecessors(ops, self.accesses.of)
        fed_by = [
            [op for value in user.operands if (op := value.defining_op) and op.block is user.block] for user in ops
        ]
        implied = {op for feeders in fed_by for op in feeders if not _is_stateful_control_flow(op)}
        implied.update([ops[position] for positions in awaited for position in positions])
        start = self._all_of(
            self._awaited(island, [op for op, each in zip(ops, fed_by, strict=True) if not each]), island
        )
        controls: list[Value] = []
        outputs: dict[Value, Value] = {}
        for op, positions, feeders in zip(ops, awaited, fed_by, strict=True):
            is_first = not positions and (not feeders or _is_stateful_control_flow(op))
            remap(op, outputs)
            node = self._wrap(op, start if is_first else [controls[position] for position in positions], island)
            forward(op.results, node.results, outputs)
            controls.append(control(node))
        (end,) = self._all_of([value for op, value in zip(ops, controls, strict=True) if op not in implied], island)
        forward(island.results, [*[outputs.get(value, value) for value in yielded(island)], end], self.replacements)
        self.ends.update(dict.fromkeys(island.results[:-1], end))
        island.erase()

    def _awaited(self, island: Operation, firsts: Sequence[Operation]) -> list[Value]:
        """The controls for what the island waits for, unless that is data which all the `firsts` take anyway."""
        taken = set.intersection(*[set(op.operands) for op in firsts])
        passed_on = [value for value in yielded(island) if (op := value.defining_op) and self._is_node(op)]
        gates = [value for op in island.walk() for value in op.operands if value.defining_op in self.telling]
        signals = map(self.signals.of, [*passed_on, *[value for value in gates if value not in taken]])
        return list(dict.fromkeys([*island.operands, *signals]))

    def _is_node(self, op: Operation) -> bool:
        """Whether it is in the graph, or was before it was broken up."""
        return op.block is self.body or op.definition is ISLAND

    def _wrap(self, op: Operation, controls: Sequence[Value], before: Operation) -> Operation:
        return self.body.insert(new_island(op, controls, block_of([op]), op.results), before)

    def _all_of(self, controls: Sequence[Value], island: Operation) -> Sequence[Value]:
        """At most one control that stands for them."""
        if len(controls) <= 1:
            return controls
        op = Operation(tf.NO_OP, (), ())
        op.locate_at(island)
        return [control(self._wrap(op, controls, island))]

    def finish(self) -> None:
        """A node that used an output of an old island waits for all of that island, as it did."""
        owed: dict[Operation, list[Value]] = {}
        for output, end in self.ends.items():
            for user in output.uses:
                owed.setdefault(node_around(user, self.body), []).append(end)
        replace_values(self.replacements)
        for node, ends in owed.items():
            direct = {value.defining_op for value in node.operands}
            node.set_operands([*node.operands, *[end for end in dict.fromkeys(ends) if end.defining_op not in direct]])
