"""`--tf-functionalize-control-flow`."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import MutableMapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any

from pyopt.analysis.calls import reachable
from pyopt.dialects import tf
from pyopt.dialects.tf.casts import as_type, as_types
from pyopt.dialects.tf_executor.graphs import CONTROL, ISLAND
from pyopt.dialects.tf_executor.islands import contents, graphs_in, inner_control_user, inputs, remap, yielded
from pyopt.dialects.tf_executor.nodes import ENTER, EXIT, LOOP_COND, SOURCE, SWITCH
from pyopt.ir.attributes import FALSE, UNIT
from pyopt.ir.blocks import Block, Region
from pyopt.ir.operations import Operation
from pyopt.ir.types import I1, I32, TensorType
from pyopt.ir.values import Value
from pyopt.passes.tf.scopes import Branch, Frame, Scope, Scopes, data_of, is_loop_head, refusal
from pyopt.pipeline.passes import Pass
from pyopt.rewriting.builder import Builder
from pyopt.rewriting.rewriter import Rewriter

Nodes = Sequence[Operation]
Values = MutableMapping[Value, Value]
"""What stands for the results of the nodes."""
_TRUTH = TensorType((), I1)


class FunctionalizeControlFlow(Pass):
    """Replace each graph that has TensorFlow 1's `Switch` and `Merge` by plain ops, with regions for those."""

    name = "tf-functionalize-control-flow"
    anchor = "func.func"

    def run(self, function: Operation) -> bool:
        graphs = [op for op in graphs_in(function) if any(node.definition is not ISLAND for node in contents(op))]
        for graph in graphs:
            if user := inner_control_user(graph.body):
                raise user.error("takes a control result, which does not exist outside tf_executor.graph")
            scopes, b, values = Scopes(graph), Rewriter.before(graph), dict[Value, Value]()
            _Nesting(scopes).build(b, (), list(scopes.of_node), values)
            fetched = [values.get(value, value) for value in yielded(graph)[: len(graph.results)]]
            b.replace(graph, as_types(b, fetched, graph.result_types))
        self.count("graphs lifted", len(graphs))
        return bool(graphs)


class _Nesting:
    def __init__(self, scopes: Scopes) -> None:
        self.scopes = scopes

    def build(self, b: Builder, scope: Scope, nodes: Nodes, values: Values) -> None:
        """Move here the ops of `nodes`, which are in `scope` or further inside."""
        for unit in self._in_order(self._units(scope, nodes)):
            match self.scopes.of_node[unit[0]][len(scope) :]:
                case (Branch() as branch, *_):
                    self._branch(b, scope, branch, unit, values)
                case (Frame() as frame, *_):
                    self._loop(b, (*scope, frame), unit, values)
                case _:
                    self._node(b, unit[0], values)

    def _units(self, scope: Scope, nodes: Nodes) -> list[Nodes]:
        """Each node of the scope itself, and all those of each branch or loop. Two branches may have one predicate."""
        of_node, depth = self.scopes.of_node, len(scope)
        links: dict[Operation, list[Operation]] = {node: [] for node in nodes}
        frames: dict[Frame, Operation] = {}
        for node in [node for node in nodes if len(of_node[node]) > depth]:
            inner = [value.defining_op for value in inputs(node) if len(self.scopes.of_value.get(value, ())) > depth]
            if isinstance(frame := of_node[node][depth], Frame):
                inner.append(frames.setdefault(frame, node))
            for other in [op for op in inner if op is not None and op in links and len(of_node[op]) > depth]:
                links[node].append(other)
                links[other].append(node)
        firsts: dict[Operation, Operation] = {}
        units: dict[Operation, list[Operation]] = {}
        for node in nodes:
            if node not in firsts:
                firsts |= dict.fromkeys(reachable([node], links.__getitem__), node)
            units.setdefault(firsts[node], []).append(node)
        return list(units.values())

    def _in_order(self, units: Sequence[Nodes]) -> list[Nodes]:
        places: dict[Any, int] = {node: place for place, unit in enumerate(units) for node in unit}
        order = TopologicalSorter[int]()
        for place, unit in enumerate(units):
            awaited = {places.get(value.defining_op, place) for node in unit for value in inputs(node)}
            order.add(place, *sorted(awaited - {place}))
        try:
            return [units[place] for place in order.static_order()]
        except CycleError as cycle:
            raise refusal(units[cycle.args[1][0]][0], "it needs a value that comes only after its own") from None

    def _node(self, b: Builder, node: Operation, values: Values) -> None:
        """Any but an island only hands on its first operand."""
        if node.definition is not ISLAND:
            values.update(dict.fromkeys(node.results[:-1], self._find(node, node.operands[0], values)))
            return
        for value in [value for value in inputs(node) if value.type is not CONTROL]:
            self._find(node, value, values)
        for op in contents(node):
            remap(op, values)
            op.detach()
            b.insert(op)
        values.update(zip(node.results, [values.get(value, value) for value in yielded(node)], strict=False))

    def _find(self, user: Operation, value: Value, values: Values) -> Value:
        if value.parent_block is user.block and value not in values:
            raise refusal(user, "it takes a value that is not passed into or round its loop")
        return values.get(value, value)

    def _within(self, scope: Scope, nodes: Nodes) -> Nodes:
        return [node for node in nodes if self.scopes.of_node[node][: len(scope)] == scope]

    def _branch(self, b: Builder, outer: Scope, branch: Branch, nodes: Nodes, values: Values) -> None:
        merges = self._within((*outer, branch._replace(taken=None)), nodes)
        types, regions = [merge["output"].type for merge in merges], []
        for scope in [(*outer, branch._replace(taken=way)) for way in range(branch.ways)]:
            inner, own = Builder(block := Block(), origin=nodes[0]), ChainMap({}, values)
            self.build(inner, scope, self._within(scope, nodes), own)
            given = [own[value] for merge in merges for value in data_of(merge) if self.scopes.of_value[value] == scope]
            inner.create(tf.YIELD, *as_types(inner, given, types))
            regions.append(Region([block]))
        selector: Any = self._find(nodes[0], branch.selector, values)
        kind, type_ = (tf.IF_REGION, _TRUTH) if selector.type.element is I1 else (tf.CASE_REGION, TensorType((), I32))
        regions = regions[::-1] if kind is tf.IF_REGION else regions
        op = b.create(kind, as_type(b, selector, type_), is_stateless=FALSE, result_types=types, regions=regions)
        op.locate_at(nodes[0])
        values.update(zip([merge["output"] for merge in merges], op.results, strict=True))

    def _loop(self, b: Builder, frame: Scope, nodes: Nodes, values: Values) -> None:
        own = [node for node in nodes if self.scopes.of_node[node] == frame]
        heads, constants, switches, condition = self._parts(own, frame)
        values.update({node["output"]: self._find(node, node["data"], values) for node in constants})
        types = [head["output"].type for head in heads]

        def seen_as(arguments: Sequence[Value]) -> Values:
            found = ChainMap(dict(zip([head["output"] for head in heads], arguments, strict=True)), values)
            for switch in switches:
                found.update(dict.fromkeys(switch.results[:-1], self._find(switch, switch["data"], found)))
            return found

        def region(scope: Scope, inside: Nodes, given: Sequence[Value], wanted: Sequence[Any]) -> Region:
            inner = Builder(block := Block(types), origin=condition)
            self.build(inner, scope, inside, found := seen_as(block.arguments))
            inner.create(tf.YIELD, *as_types(inner, [self._find(condition, each, found) for each in given], wanted))
            return Region([block])

        body, ends = self._within((*frame, "body"), nodes), self._within((*frame, "end"), nodes)
        others = {*body, *ends, *heads, *switches, *[node for node in own if node.definition is ENTER]}
        enters, sinks = zip(*map(_edges_into, heads), strict=True)
        lasts = set(sinks)
        regions = [
            region(frame, [node for node in nodes if node not in others], [condition["output"]], [_TRUTH]),
            region(
                (*frame, "body"), [node for node in body if node not in lasts], [sink["input"] for sink in sinks], types
            ),
        ]
        firsts = as_types(b, [self._find(enter, enter["data"], values) for enter in enters], types)
        op = b.create(
            tf.WHILE_REGION, *firsts, is_stateless=FALSE, shape_invariant=UNIT, result_types=types, regions=regions
        )
        op.locate_at(condition)
        self.build(b, (*frame, "end"), ends, after := seen_as(op.results))
        values.update({node["output"]: after[node["output"]] for node in ends if node.definition is EXIT})

    def _parts(self, own: Nodes, frame: Scope) -> tuple[Nodes, Nodes, Nodes, Operation]:
        """Of the nodes at the head of a loop: its merges, constants, switches and condition."""
        heads, conditions = list(filter(is_loop_head, own)), [node for node in own if node.definition is LOOP_COND]
        if len(conditions) != 1 or not heads:
            raise refusal(own[0], f"its frame has {len(conditions)} LoopCond and {len(heads)} Merge")
        constants = [node for node in own if node.definition is ENTER and node["is_constant"]]
        switches = [n for n in own if n.definition is SWITCH and self.scopes.of_value[n.results[0]] == (*frame, "end")]
        return heads, constants, switches, conditions[0]


def _edges_into(head: Operation) -> tuple[Operation, Operation]:
    """The `Enter` that gives its first value, and the sink that gives the others."""
    makers = {op.definition: op for value in data_of(head) if (op := value.defining_op)}
    if len(data_of(head)) != 2 or makers.keys() != {ENTER, SOURCE} or makers[ENTER]["is_constant"]:
        raise refusal(head, "it does not take one Enter and one NextIteration")
    return makers[ENTER], makers[SOURCE]["token"].users[0]
