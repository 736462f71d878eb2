"""`--tf-executor-to-functional-conversion`."""

from __future__ import annotations

from dataclasses import dataclass

from pyopt.dialects.tf_executor.graphs import ISLAND
from pyopt.dialects.tf_executor.islands import contents, graphs_in, inner_control_user, lift
from pyopt.ir.operations import Operation
from pyopt.pipeline.passes import Pass
from pyopt.rewriting.rewriter import Rewriter


@dataclass(frozen=True, kw_only=True)
class ExecutorToFunctional(Pass):
    """Replace each graph by the ops of its islands, in order."""

    name = "tf-executor-to-functional-conversion"
    anchor = "func.func"

    def run(self, function: Operation) -> bool:
        graphs = graphs_in(function)
        for graph in reversed(graphs):
            _check(graph)
        for graph in graphs:
            lift(graph, Rewriter.before(graph))
        self.count("graphs lifted", len(graphs))
        return bool(graphs)


def _check(graph: Operation) -> None:
    for node in contents(graph):
        if node.definition is not ISLAND:
            raise node.error("is not supported for lifting out of tf_executor.graph, expected tf_executor.island")
    if user := inner_control_user(graph.body):
        raise user.error("takes a control result, which does not exist outside tf_executor.graph")
