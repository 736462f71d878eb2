"""`--tf-executor-tpu-v1-island-coarsening`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from heapq import heappop, heappush

from pyopt.dialects import func, tf
from pyopt.dialects.tf_executor.graphs import wrapped
from pyopt.dialects.tf_executor.islands import forward, graphs_in, merge, producers
from pyopt.ir.attributes import TRUE
from pyopt.ir.diagnostics import PassError
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import SymbolTable
from pyopt.ir.values import Value, replace_values
from pyopt.passes.tf.reachability import named_by, reachable_symbols
from pyopt.passes.tf.tpu_clusters import SKIP_OUTLINING, Clusters, stated_cluster
from pyopt.pipeline.passes import Pass

_CYCLE = "Merging island failed: the TPU cluster likely contains a cycle with non-TPU operations or has unsupported ops"


@dataclass(frozen=True, kw_only=True)
class TPUIslandCoarsening(Pass):
    """Merge the islands of each TPU cluster into one."""

    name = "tf-executor-tpu-v1-island-coarsening"
    anchor = "builtin.module"

    def run(self, module: Operation) -> bool:
        functions = {name: op for name, op in SymbolTable(module).items() if op.definition is func.FUNC}
        calls = [op for op in module.walk() if op.definition is tf.TPU_PARTITIONED_CALL]
        skipped = set(reachable_symbols(named_by(calls), functions))
        inside = {
            name: dict.fromkeys([found for op in function.walk() if (found := stated_cluster(op)) is not None])
            for name, function in functions.items()
        }
        merged = 0
        for name, function in functions.items():
            if name in skipped:
                function.set_attr(SKIP_OUTLINING, TRUE)
            elif inside[name]:
                merged += sum([_coarsen(graph, Clusters(graph, inside)) for graph in graphs_in(function)])
        self.count("clusters merged", merged)
        return bool(merged or skipped)


def _coarsen(graph: Operation, clusters: Clusters) -> int:
    groups = {name: members for name, members in clusters.members.items() if len(members) > 1}
    order = _schedule(graph, {node: clusters.places[name] for name, members in groups.items() for node in members})
    names = {clusters.places[name]: name for name in groups}
    replacements: dict[Value, Value] = {}
    identities = [op for name in groups for op in clusters.identities(name)]
    for node in order:
        graph.body.append(merge(groups[names[node]], node, replacements) if node in names else node)
    replace_values(replacements)
    _bypass([op for op in identities if op.operand_types == op.result_types])
    return len(groups)


def _schedule(graph: Operation, places: Mapping[Operation, Operation]) -> list[Operation]:
    """The nodes, with each cluster as the island in `places`. Of those whose inputs are there, the first goes next."""
    needs: dict[Operation, list[Operation]] = {}
    for node in graph.body:
        place = places.get(node, node)
        sources = [places.get(producer, producer) for producer in producers(node)]
        needs.setdefault(place, []).extend([source for source in sources if source is not place])
    sorter = TopologicalSorter(needs)
    try:
        sorter.prepare()
    except CycleError as cycle:
        raise _cycle_error(graph, cycle.args[1], places) from None
    numbers = {node: number for number, node in enumerate(graph.body)}
    ready: list[tuple[int, Operation]] = []
    order = []
    while sorter.is_active():
        for node in sorter.get_ready():
            heappush(ready, (numbers[node], node))
        order.append(heappop(ready)[1])
        sorter.done(order[-1])
    return order


def _cycle_error(graph: Operation, cycle: list[Operation], places: Mapping[Operation, Operation]) -> PassError:
    error, node = PassError(_CYCLE, graph), min(cycle, key=places.__contains__)
    error.diagnostic.hint = f"the cycle goes through the '{(wrapped(node) or node).name}' at {node.location}"
    return error


def _bypass(identities: list[Operation]) -> None:
    replacements: dict[Value, Value] = {}
    for op in identities:
        forward(op.results, op.operands, replacements)
    replace_values(replacements)
    for op in identities:
        op.erase()
