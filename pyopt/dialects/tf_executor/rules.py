"""The canonicalizations of `tf_executor`. Each handles a whole graph, which keeps a `fetch` of many nodes cheap."""

from __future__ import annotations

from pyopt.dialects.tf_executor.edges import restore_edges
from pyopt.dialects.tf_executor.graphs import GRAPH, ISLAND
from pyopt.dialects.tf_executor.islands import contents, control, inner_control_user, lift, yielded
from pyopt.dialects.tf_executor.nodes import CONTROL_TRIGGER
from pyopt.ir.operations import Operation
from pyopt.ir.values import Value
from pyopt.rewriting.rewriter import Rewriter


@GRAPH.rewrite
def dissolve_trivial_graph(graph: Operation, rewriter: Rewriter) -> bool | None:
    """A graph of at most one island is that island's ops."""
    node = graph.body.terminator.prev
    if node is not None and (node.prev is not None or node.definition is not ISLAND):
        return None
    lift(graph, rewriter)
    return True


@GRAPH.rewrite
def drop_idle_nodes(graph: Operation, rewriter: Rewriter) -> bool | None:
    """Remove each empty island or trigger that waits for nothing, or only hands on one value or control."""
    if inner_control_user(graph.body):
        return None
    changed = restore_edges(graph)  # An island that this pass has emptied may not be idle.
    replacements: dict[Value, Value | None] = {}
    idle = [node for node in contents(graph) if _bypass(node, replacements)]
    for user in dict.fromkeys([user for value in replacements for user in value.uses]):
        rewriter.set_operands(user, _replaced(user, replacements))
    for node in reversed(idle):
        rewriter.erase(node)
    if idle:
        restore_edges(graph)
    return changed or bool(idle) or None


def _replaced(op: Operation, replacements: dict[Value, Value | None]) -> list[Value]:
    """Its operands, without those that None replaces."""
    return [new for value in op.operands if (new := replacements.get(value, value)) is not None]


def _bypass(node: Operation, replacements: dict[Value, Value | None]) -> bool:
    """Whether the graph can do without `node`. If so, `replacements` learns what its users take instead."""
    is_empty = node.definition is ISLAND and node.body.first is node.body.last
    if not is_empty and node.definition is not CONTROL_TRIGGER:
        return False
    awaited = _replaced(node, replacements)
    values = yielded(node) if is_empty else ()
    if not awaited and not values:
        replacements[control(node)] = None
    elif is_empty and len(awaited) == 1 and not values:
        replacements[control(node)] = awaited[0]
    elif len(values) == 1 and not awaited and not control(node).uses:
        replacements[node.results[0]] = replacements.get(values[0], values[0])
    else:
        return False
    return True
