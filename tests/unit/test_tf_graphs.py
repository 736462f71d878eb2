"""TensorFlow's graph passes on random graphs, and the table of its ops."""

import random
import runpy
import subprocess
import sys
from itertools import combinations

import pytest
from command import ROOT, after

import pyopt
from pyopt.dialects.tf.op_table import op_names, row_of
from pyopt.dialects.tf_executor.graphs import GRAPH, ISLAND
from pyopt.dialects.tf_executor.islands import contents, producers
from pyopt.passes.tf import island_coarsening

T, VARIABLE = "tensor<f32>", "tensor<!tf_type.resource<tensor<f32>>>"
WORKLOADS = runpy.run_path(ROOT / "benchmarks" / "tf_workloads.py")


def graph_of(module):
    return next(op for op in module.walk() if op.definition is GRAPH)


def forerunners(module):
    """For the `id` of each op, those of the ops that are sure to run before it."""
    before, done = {}, {}
    for node in graph_of(module).body:
        seen = set().union(*[done[producer] for producer in producers(node)])
        for op in node.walk():
            if number := op.attr("id"):
                before[number.value] = set(seen)
                seen.add(number.value)
        done[node] = seen
    return before


@pytest.mark.parametrize("seed", range(40))
def test_breaking_up_orders_every_conflict_and_no_two_reads(seed):
    rng = random.Random(seed)
    accesses = [(rng.choice(["a", "b", "c", "unknown"]), rng.random() < 0.4) for _ in range(12)]
    lines = [f'%unknown = "tf.Pack"(%a) : ({VARIABLE}) -> {VARIABLE}']
    for number, (name, is_write) in enumerate(accesses):
        write = f'"tf.AssignVariableOp"(%{name}, %x) {{id = {number}}} : ({VARIABLE}, {T}) -> ()'
        lines.append(write if is_write else f'"tf.ReadVariableOp"(%{name}) {{id = {number}}} : ({VARIABLE}) -> {T}')
    text = f"func.func @f(%a: {VARIABLE}, %b: {VARIABLE}, %c: {VARIABLE}, %x: {T}) {{ {' '.join(lines)} return }}"
    before = forerunners(after(text, "tf-functional-to-executor-conversion,tf-executor-break-up-islands"))
    for (i, (first, writes)), (j, (second, also_writes)) in combinations(enumerate(accesses), 2):
        if (writes or also_writes) and (first == second or "unknown" in (first, second)):
            assert i in before[j]
        elif not any(is_write for _, is_write in accesses[i : j + 1]):
            assert i not in before[j]


def random_graph(rng):
    nodes = []
    for n in range(25):
        controls = ", ".join(f"%c{other}" for other in rng.sample(range(n), min(n, rng.randrange(3))))
        if rng.random() < 0.25:
            nodes.append(f"%c{n} = tf_executor.ControlTrigger {controls} {{id = {n}}}")
        else:
            nodes.append(f'%c{n} = tf_executor.island({controls}) wraps "tf.Step"() {{id = {n}}} : () -> ()')
    return f"func.func @f() {{ tf_executor.graph {{ {' '.join(nodes)} }} return }}"


@pytest.mark.parametrize("stepwise_rounds", [0, 8])
@pytest.mark.parametrize("seed", range(15))
def test_coarsening_keeps_every_dependency_and_leaves_nothing_to_merge(seed, stepwise_rounds, monkeypatch):
    monkeypatch.setattr(island_coarsening, "_STEPWISE_ROUNDS", stepwise_rounds)
    text = random_graph(random.Random(seed))
    module = after(text, "tf-executor-island-coarsening")
    merged = forerunners(module)
    assert all(earlier <= merged[number] for number, earlier in forerunners(pyopt.parse(text)).items())
    nodes = contents(graph_of(module))
    for island in [node for node in nodes if node.definition is ISLAND]:
        users = [node for node in nodes if island in producers(node)]
        nearest = users[:1] + sorted(producers(island), key=nodes.index)[-1:]
        assert not any(node.definition is ISLAND for node in nearest)


def test_outlining_and_inlining_give_the_same_graph():
    text, steps = WORKLOADS["clusters"](50), [f"tf-executor-tpu-v1-island-{s}" for s in ("coarsening", "outlining")]
    assert str(after(text, ",".join(steps))).count("tf.PartitionedCall") == 5
    assert str(after(text, ",".join([*steps, "tf-executor-tpu-v1-island-inlining"]))) == str(after(text, steps[0]))


@pytest.mark.parametrize("name", WORKLOADS["ROWS"])
def test_each_growth_workload_gives_its_passes_work(name):
    generator, _, flags, _ = WORKLOADS["ROWS"][name]
    text = generator(40)
    assert str(after(text, ",".join(flag.removeprefix("--") for flag in flags))) != str(pyopt.parse(text))


def test_every_row_of_the_table_can_be_read():
    rows = [row_of(name) for name in op_names()]
    assert len(rows) > 1500 and {row.effects for row in rows} == {"pure", "calls", "limited", "any"}
    assert row_of("tf.ResourceGather").read_operands == {0} and row_of("tf.MatMul pure") is row_of("x.MatMul") is None


def test_opening_a_file_describes_only_its_own_ops():
    script = """import pyopt, pyopt.dialects.tf as tf
before = set(tf.tf.ops)
pyopt.parse('"tf.Timestamp"() : () -> tensor<f64>')
print(len(before) < 30, set(tf.tf.ops) - before)"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "True {'tf.Timestamp'}\n"
