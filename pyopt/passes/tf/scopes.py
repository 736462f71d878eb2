"""In which branches and loops the nodes of a graph with `Switch` and `Merge` run."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, NamedTuple

from pyopt.dialects.tf.casts import original
from pyopt.dialects.tf_executor.graphs import CONTROL, ISLAND, TOKEN
from pyopt.dialects.tf_executor.islands import contents, control, inputs, yielded
from pyopt.dialects.tf_executor.nodes import ENTER, EXIT, LOOP_COND, MERGE, SINK, SOURCE, SWITCH, SWITCH_N
from pyopt.ir.diagnostics import PyoptError
from pyopt.ir.operations import Operation
from pyopt.ir.values import OpResult, Value


class Branch(NamedTuple):
    selector: Value
    taken: int | None
    """None where the branches meet."""
    ways: int


class Frame(NamedTuple):
    name: str


Scope = tuple[Branch | Frame | Literal["body", "end"], ...]
"""Outermost first. A `Frame` alone is the condition of its loop."""
_ADVICE = (
    "TensorFlow's default pipeline may drop the control edges of constants; convert with pass_pipeline='', "
    "or freeze the function with lower_control_flow=False"
)


def refusal(node: Operation, problem: str) -> PyoptError:
    return node.error(f"is part of no well-nested branch or loop: {problem}").advising(_ADVICE)


def data_of(merge: Operation) -> list[Value]:
    return [value for value in merge.operands if value.type is not CONTROL]


def is_loop_head(node: Operation) -> bool:
    return node.definition is MERGE and any(value.produced_by(SOURCE) for value in node.operands)


def _comes_once(value: Value) -> bool:
    return (enter := value.produced_by(ENTER)) is not None and not enter["is_constant"]


def _uncopied(value: Value) -> Value:
    """The first result of a node, or value from outside, that it is a copy of."""
    while isinstance(value, OpResult) and value.op.definition is ISLAND:
        source = original(yielded(value.op)[value.index])
        if source.parent_block is value.op.body:
            break
        value = source
    return value


class Scopes:
    """A value is dead outside its scope, and live inside it."""

    def __init__(self, graph: Operation) -> None:
        self.of_value: dict[Value, Scope] = {}
        self.of_node: dict[Operation, Scope] = {}
        """A source is left out: its `Merge` stands for it."""
        for node in [node for node in contents(graph) if node.definition is not SOURCE]:
            self._place(node)
        if dead := [value for value in yielded(graph) if value.type is not CONTROL and self.of_value.get(value)]:
            raise refusal(dead[0].defining_op or graph, "the graph fetches its result, which may be dead")

    def _innermost(self, node: Operation, values: Iterable[Value]) -> Scope:
        scopes = {self.of_value.get(value, ()) for value in values}
        found = max(scopes, key=len, default=())
        if any(found[: len(scope)] != scope for scope in scopes):
            raise refusal(node, "its inputs come from different ones")
        return found

    def _place(self, node: Operation) -> None:
        kind, taken = node.definition, [value for value in inputs(node) if value.type is not TOKEN]
        if not is_loop_head(node) and any(value.produced_by(SOURCE) for value in taken):
            raise refusal(node, "only a Merge may take the value of the iteration before")
        if not is_loop_head(node) and any(map(_comes_once, taken)):
            raise refusal(node, "only a Merge may wait for what comes in the first iteration alone")
        if kind is MERGE and node["value_index"].uses:
            raise refusal(node, "its second result is used")
        if kind is MERGE and not is_loop_head(node):
            self._join(node)
            return
        if kind not in (ISLAND, SWITCH, SWITCH_N, MERGE, ENTER, EXIT, LOOP_COND, SINK):
            raise refusal(node, "it runs though its inputs are dead")
        scope = self._innermost(node, taken)
        if {EXIT: ("end",), SINK: ("body",)}.get(kind, scope[-1:]) != scope[-1:]:
            raise refusal(node, "it does not follow the Switch of its loop")
        self.of_node[node] = scope = (*scope, Frame(node["frame_name"])) if kind is ENTER else scope
        self.of_value |= dict.fromkeys(node.results, scope[:-2] if kind is EXIT else scope)
        if kind in (SWITCH, SWITCH_N):
            self._fork(node, scope)

    def _fork(self, switch: Operation, scope: Scope) -> None:
        selector, outputs = _uncopied(switch.operands[1]), switch.results[:-1]
        if not (condition := selector.produced_by(LOOP_COND)):
            self.of_value |= {each: (*scope, Branch(selector, each.index, len(outputs))) for each in outputs}
        elif scope == self.of_node[condition] and scope and isinstance(scope[-1], Frame):
            self.of_value |= {outputs[0]: (*scope, "end"), outputs[1]: (*scope, "body")}
        else:
            raise refusal(switch, "it is not at the head of its loop")

    def _join(self, merge: Operation) -> None:
        scopes = [self.of_value.get(value, ()) for value in data_of(merge)]
        outer, last = scopes[0][:-1], scopes[0][-1] if scopes[0] else None
        ways = [(*outer, last._replace(taken=n)) for n in range(last.ways)] if isinstance(last, Branch) else []
        if not isinstance(last, Branch) or len(scopes) != len(ways) or set(scopes) != set(ways):
            raise refusal(merge, "it does not take one value from each branch")
        awaited = [self.of_value.get(value, ()) for value in merge.operands if value.type is CONTROL]
        if any(scope not in ways and outer[: len(scope)] != scope for scope in awaited):
            raise refusal(merge, "it waits for a node of another branch")
        self.of_node[merge] = (*outer, last._replace(taken=None))
        self.of_value |= {merge["output"]: outer, control(merge): outer}
