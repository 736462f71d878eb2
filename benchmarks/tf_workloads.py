"""Generators of TensorFlow graphs for the growth benchmark. The size is the number of islands, or of ops."""

_T, _R, _C = "tensor<f32>", "tensor<!tf_type.resource<tensor<f32>>>", "!tf_executor.control"
_TPU = '{{_replication_info = "c{}", _xla_compile_device_type = "TPU"}}'


def _op(name, *operands, attributes=""):
    return f'"tf.{name}"({", ".join(operands)}) {attributes} : ({", ".join([_T] * len(operands))}) -> {_T}'


def _island(name, op):
    return f"%{name}, %{name}_c = tf_executor.island wraps {op}"


def _function(lines, result):
    return "\n".join([f"func.func @f(%x: {_T}, %p: tensor<i1>) -> {_T} {{", *lines, f"return {result} : {_T}\n}}\n"])


def _graph(nodes, result, controls=()):
    fetch = f"tf_executor.fetch {', '.join([result, *controls])} : {', '.join([_T] + [_C] * len(controls))}"
    return _function(["%g = tf_executor.graph {", *nodes, fetch, "}"], "%g")


def network(islands):
    """A chain with one input that all share, side branches that the fetch waits for, and branches that are dead."""
    nodes, steps = [_island("v0", _op("Neg", "%x"))], range(1, islands // 3)
    for n in steps:
        nodes.append(_island(f"v{n}", _op("AddV2", f"%v{n - 1}", "%v0")))
        nodes += [_island(f"{kind}{n}", _op("Neg", f"%v{n}")) for kind in ("side", "dead")]
    return _graph(nodes, f"%v{steps[-1]}", [f"%side{n}_c" for n in steps])


def staircase(islands):
    """A shared island that can join only one of its users at a time, because a trigger stands before each."""
    nodes = [_island("shared", _op("Neg", "%x"))]
    for n in range(islands):
        nodes.append(f"%t{n} = tf_executor.ControlTrigger {{}}")
        nodes.append(f"%v{n}, %c{n} = tf_executor.island(%t{n}) wraps {_op('Neg', '%shared')}")
    return _graph(nodes, "%x")


def idle(islands):
    """Empty islands, all of which the fetch waits for."""
    nodes = [_island("v", _op("Neg", "%x")), *[f"%c{n} = tf_executor.island(%v_c) {{}}" for n in range(islands)]]
    return _graph(nodes, "%v", [f"%c{n}" for n in range(islands)])


def updates(ops):
    """A function that reads and writes many variables, with an op of unknown effects now and then."""
    lines = []
    for n in range(ops // 4):
        lines.append(f'%r{n} = "tf.VarHandleOp"() <{{container = "", shared_name = "v{n % 500}"}}> : () -> {_R}')
        lines.append(f'%old{n} = "tf.ReadVariableOp"(%r{n}) : ({_R}) -> {_T}')
        lines.append(f"%new{n} = {_op('AddV2' if n % 5000 else 'Custom', f'%old{n}', '%x')}")
        lines.append(f'"tf.AssignVariableOp"(%r{n}, %new{n}) : ({_R}, {_T}) -> ()')
    return _function(lines, "%x")


def clusters(islands):
    """TPU clusters of ten islands each, one after the other, with a host op that each must be moved behind."""
    nodes, last = [], "%x"
    for n in range(islands // 10):
        marks = _TPU.format(n)
        nodes.append(f'%m{n} = tf_executor.island wraps "tf.TPUReplicateMetadata"() {marks} : () -> ()')
        nodes.append(_island(f"host{n}", _op("Neg", last)))
        last = f"%host{n}"
        for step in range(8):
            nodes.append(_island(f"v{n}_{step}", _op("Neg", last, attributes=marks)))
            last = f"%v{n}_{step}"
    return _graph(nodes, last)


def paired_ifs(ops):
    """Pairs of `tf.If` with the same operands."""
    branches = "<{else_branch = @branch, is_stateless = true, then_branch = @branch}>"
    lines = [f"%v0 = {_op('Neg', '%x')}"]
    for n in range(ops // 3):
        lines += [f'%{name}{n} = "tf.If"(%p, %v{n}) {branches} : (tensor<i1>, {_T}) -> {_T}' for name in "ab"]
        lines.append(f"%v{n + 1} = {_op('AddV2', f'%a{n}', f'%b{n}')}")
    branch = f"func.func private @branch(%x: {_T}) -> {_T} {{\n%y = {_op('Neg', '%x')}\nreturn %y : {_T}\n}}\n"
    return branch + _function(lines, f"%v{ops // 3}")


def tfr_calls(calls):
    """A chain of calls of one declared op."""
    lines = [f'%t0 = "tfr.cast"(%x) : ({_T}) -> !tfr.tensor']
    lines += [f"%t{n + 1} = tfr.call @tf__neg(%t{n}) : (!tfr.tensor) -> !tfr.tensor" for n in range(calls)]
    lines.append(f'%y = "tfr.cast"(%t{calls}) : (!tfr.tensor) -> {_T}')
    return "tfr.func @tf__neg_(!tfr.tensor<T>) -> !tfr.tensor<T> attributes {T}\n" + _function(lines, "%y")


_TPU_PASSES = [f"--tf-executor-tpu-v1-island-{step}" for step in ("coarsening", "outlining", "inlining")]
_BREAK_UP = ["--tf-functional-to-executor-conversion", "--tf-executor-break-up-islands"]
_COARSEN = ["--tf-executor-island-coarsening"]
ROWS = {
    "tf-pruning": (network, 50_000, ["--tf-executor-graph-pruning"], "A graph of {} nodes, pruned"),
    "tf-coarsening": (network, 50_000, _COARSEN, "A graph of {} nodes, coarsened"),
    "tf-coarsening-stairs": (staircase, 50_000, _COARSEN, "A staircase of {} nodes, coarsened"),
    "tf-to-functional": (network, 50_000, ["--tf-executor-to-functional-conversion"], "{} nodes, made functional"),
    "tf-break-up": (updates, 50_000, _BREAK_UP, "{} ops on variables, each given an island"),
    "tf-canonicalize": (idle, 50_000, ["--canonicalize"], "A graph of {} idle nodes, `--canonicalize`"),
    "tpu-clusters": (clusters, 30_000, _TPU_PASSES, "{} nodes in TPU clusters, coarsened, outlined and inlined"),
    "merge-ifs": (paired_ifs, 10_000, ["--tfrt-merge-tf-if-ops"], "{} ops, with pairs of `tf.If` to merge"),
    "raise-to-tf": (tfr_calls, 20_000, ["--tfr-raise-to-tf"], "{} `tfr.call` ops, raised"),
}
