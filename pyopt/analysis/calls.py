"""What a call calls, and an order of functions in which callees come before their callers."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import TypeVar

from pyopt.definitions.interfaces import CallLike, FunctionLike
from pyopt.ir.attributes import SymbolRefAttr
from pyopt.ir.operations import Operation

Node = TypeVar("Node", bound=Hashable)


def callee_reference(op: Operation) -> SymbolRefAttr | None:
    """What `op` calls, if it is known to be a call."""
    call = CallLike.of(op)
    return call.callee(op) if call else None


def is_declaration(op: Operation) -> bool:
    """Whether it is a function without a body."""
    return op.definition.is_function and not any(region.blocks for region in op.regions)


def has_final_body(op: Operation) -> bool:
    """Whether it is a function with a body, and that body is sure to be what its calls run."""
    role = FunctionLike.of(op)
    return role is not None and bool(op.regions and op.regions[0].blocks) and not role.is_replaceable(op)


def reachable(roots: Iterable[Node], successors: Callable[[Node], Iterable[Node]]) -> dict[Node, None]:
    """The roots and all that they lead to, breadth first."""
    found = dict.fromkeys(roots)
    queue = list(found)
    for item in queue:
        for successor in successors(item):
            if successor not in found:
                found[successor] = None
                queue.append(successor)
    return found


def components(graph: Mapping[Node, Sequence[Node]]) -> list[list[Node]]:
    """The strongly connected components, each after those that it reaches: Tarjan's algorithm, without recursion."""
    found: list[list[Node]] = []
    path: list[Node] = []
    low: dict[Node, int] = {}
    """The lowest position in `path` that a node reaches, or past any position once its component is found."""
    for root in graph:
        stack = [] if root in low else [(root, 0, iter(graph[root]))]
        while stack:
            node, position, successors = stack[-1]
            if node not in low:
                low[node] = position
                path.append(node)
            for successor in successors:
                if successor not in low:
                    stack.append((successor, len(path), iter(graph.get(successor, ()))))
                    break
                low[node] = min(low[node], low[successor])
            else:
                stack.pop()
                if low[node] == position:
                    found.append(path[position:])
                    low.update(dict.fromkeys(found[-1], 1 << 62))
                    del path[position:]
                else:
                    low[stack[-1][0]] = min(low[stack[-1][0]], low[node])
    return found
