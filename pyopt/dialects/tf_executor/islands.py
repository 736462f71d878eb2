"""Reads and edits the nodes of a graph.

A `fetch` or a `yield` may have as many operands as the graph has nodes, so values are replaced many at a time.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence

from pyopt.dialects.tf_executor.graphs import CONTROL, GRAPH, ISLAND, YIELD
from pyopt.ir.blocks import Block, Region
from pyopt.ir.operations import Operation
from pyopt.ir.values import Value
from pyopt.rewriting.rewriter import Rewriter


def graphs_in(root: Operation) -> list[Operation]:
    """Each after the graphs inside it."""
    return [op for op in root.walk() if op.definition is GRAPH][::-1]


def contents(holder: Operation) -> list[Operation]:
    """The ops of a graph, an island or a function, without the terminator."""
    return list(holder.body)[:-1]


def yielded(holder: Operation) -> tuple[Value, ...]:
    return holder.body.terminator.operands


def control(node: Operation) -> Value:
    return node.results[-1]


def inputs(node: Operation) -> Iterator[Value]:
    """What the node and the ops in it take from other nodes, once for each use."""
    for op in node.walk():
        for value in op.operands:
            if value.parent_block is node.block:
                yield value


def producers(node: Operation) -> list[Operation]:
    return [producer for value in inputs(node) if (producer := value.defining_op)]


def node_around(op: Operation, body: Block | None) -> Operation:
    """The op of `body` that is `op` or holds it."""
    while op.block is not body:
        parent = op.parent_op
        assert parent is not None
        op = parent
    return op


def new_island(origin: Operation, controls: Sequence[Value], body: Block, values: Sequence[Value]) -> Operation:
    """A detached island, at the location of `origin`, whose `body` is made to yield `values`."""
    body.append(Operation(YIELD, tuple(values), ())).locate_at(origin)
    island = Operation(ISLAND, tuple(controls), [*[value.type for value in values], CONTROL])
    island.set_regions([Region([body])])
    island.locate_at(origin)
    return island


def block_of(ops: Iterable[Operation]) -> Block:
    """A new block, into which the ops move."""
    block = Block()
    for op in ops:
        block.append(op)
    return block


def remap(root: Operation, replacements: Mapping[Value, Value]) -> None:
    """Replace the uses by `root` and the ops in it."""
    for op in root.walk():
        if any(value in replacements for value in op.operands):
            op.set_operands([replacements.get(value, value) for value in op.operands])


def forward(values: Iterable[Value], sources: Iterable[Value], replacements: dict[Value, Value]) -> None:
    """Note that each of `values` is the source beside it, or whatever replaces that."""
    for value, source in zip(values, sources, strict=False):
        replacements[value] = replacements.get(source, source)


def lift(graph: Operation, rewriter: Rewriter) -> None:
    """Replace a graph of nothing but islands by their ops, in order. The rewriter builds before the graph."""
    islands = contents(graph)
    replacements: dict[Value, Value] = {}
    for island in islands:
        forward(island.results, yielded(island), replacements)
    forward(graph.results, yielded(graph), replacements)
    rewriter.splice([op for island in islands for op in contents(island)])
    rewriter.replace_all(replacements)
    rewriter.erase(graph)


def inner_control_user(nodes: Iterable[Operation]) -> Operation | None:
    """An op inside an island that takes the control result of one of `nodes` as if it were data."""
    users = (user for node in nodes if node.results for user in control(node).uses if user.block is not node.block)
    return next(users, None)


def merge(islands: Sequence[Operation], place: Operation, replacements: dict[Value, Value]) -> Operation:
    """Put one island that runs `islands` in order where `place`, one of them, is.

    `replacements` learns what stands for their results. The caller must hand that to `replace_values` in the end.
    """
    assert place.block is not None
    own = {control(island) for island in islands}
    if user := inner_control_user(islands):
        raise user.error("takes the control result of an island, so that island cannot be merged")
    awaited = [replacements.get(value, value) for island in islands for value in island.operands if value not in own]
    body = block_of([op for island in islands for op in contents(island)])
    inside: dict[Value, Value] = {}
    for island in islands:
        forward(island.results, yielded(island), inside)
        island.body.terminator.erase()
    # To hand on what another node gave is to wait for that node, even if nothing takes the output.
    waits = {
        out for out, value in inside.items() if not out.uses and (op := value.defining_op) and op.block is not body
    }
    for op in body:
        remap(op, inside)
    escaping = [output for output in inside if output.uses or output in waits]
    merged = new_island(place, list(dict.fromkeys(awaited)), body, [inside[output] for output in escaping])
    place.block.insert(merged, place)
    replacements.update(zip(escaping, merged.results, strict=False))
    for island in islands:
        replacements[control(island)] = control(merged)
        island.erase()
    return merged


def check_separable(ops: Iterable[Operation]) -> None:
    """Raise unless each of the ops is certain to be whole, and so can have an island of its own."""
    for op in ops:
        if op.carried is not None:
            raise op.error("is carried as text, whose end is only guessed; write it in generic form")
