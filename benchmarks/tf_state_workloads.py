"""Generators for the passes on TensorFlow's variables, lists and signatures, for the growth benchmark."""

from pieces import chain, function, lines, listed
from tf_workloads import loops, nested_calls

_T, _R = "tensor<f32>", "tensor<!tf_type.resource<tensor<f32>>>"


def handles(count):
    """Each variable is updated on a device, and then read."""
    return chain(
        count // 3,
        _T,
        f'%r$n = "tf.VarHandleOp"() <{{container = "", shared_name = "v$n"}}> : () -> {_R}',
        f'"tf.AssignAddVariableOp"(%r$n, %v$n) {{device = "/CPU:0"}} : ({_R}, {_T}) -> ()',
        f'%v$m = "tf.ReadVariableOp"(%r$n) : ({_R}) -> {_T}',
    )


def saved_model(count):
    """One function reads all the global tensors, which are said to be mutable."""
    parts = f'is_mutable, sym_name = "w$n", type = {_T}, value = dense<$n.0> : {_T}'
    tensors = lines(count, f'"tf_saved_model.global_tensor"() <{{{parts}}}> : () -> ()')
    arguments = listed(count, f"%w$n: {_R} {{tf_saved_model.bound_input = @w$n}}")
    reads = lines(count, f'%v$n = "tf.ReadVariableOp"(%w$n) : ({_R}) -> {_T}')
    total = f'%sum = "tf.AddN"({listed(count, "%v$n")}) : ({listed(count, _T)}) -> {_T}'
    result, name = f"({_T} {{tf_saved_model.index_path = []}})", 'tf_saved_model.exported_names = ["serve"]'
    serve = (
        f"func.func @serve({arguments}) -> {result} attributes {{{name}}} {{\n{reads}{total}\nreturn %sum : {_T}\n}}"
    )
    return f"module attributes {{tf_saved_model.semantics}} {{\n{tensors}{serve}\n}}\n"


def unranked(count):
    any_ = "tensor<*xf32>"
    body = lines(count, f'%v$n = "tf.Neg"(%x$n) : ({any_}) -> {any_}')
    return function(listed(count, f"%x$n: {any_}"), body, listed(count, "%v$n"), listed(count, any_))


def composed(count):
    """A chain of ops that one `tfr.func` defines."""
    body = "%y = tfr.call @tf__neg(%x) : (!tfr.tensor) -> !tfr.tensor\ntfr.return %y : !tfr.tensor"
    definition = f"tfr.func @tf__flip(%x: !tfr.tensor) -> !tfr.tensor {{\n{body}\n}}\n"
    return definition + chain(count, _T, f'%v$m = "tf.Flip"(%v$n) : ({_T}) -> {_T}')


def switches(count):
    """A chain of branches on one predicate, as TensorFlow 1 has them."""
    nodes = lines(
        count // 3,
        f"%s$n:3 = tf_executor.Switch %v$n#0, %p : {_T}",
        f'%n$n:2 = tf_executor.island wraps "tf.Neg"(%s$n#1) : ({_T}) -> {_T}',
        f"%v$m:3 = tf_executor.Merge %s$n#0, %n$n#0 : {_T}",
    )
    graph = f"%g = tf_executor.graph {{\n{nodes}tf_executor.fetch %v{count // 3}#0 : {_T}\n}}\n"
    return function(f"%v0: {_T}, %p: tensor<i1>", graph, "%g", _T)


def _scalar_arguments(count):
    return [f"--tf-refine-arguments=types={','.join([_T] * count)}"]


_DECOMPOSE = "--tf-device-decompose-resource-ops"
_PROMOTE = ["--tf-strip-device-attributes", _DECOMPOSE, "--tf-promote-resources-to-args"]
_FREEZE = ["--tf-saved-model-optimize-global-tensors", "--tf-saved-model-freeze-global-tensors"]
_GLOBALS = ["--tf-saved-model-lower-globals-to-mlprogram", "--convert-mlprogram-to-memref"]
_LISTS = ["--tf-shape-inference", "--tf-tensor-list-ops-decomposition"]
_STANDARD = ["--tf-strip-noinline-attribute", "--tf-standard-pipeline"]
ROWS = {
    "tf-handles": (handles, 30_000, ["--tf-promote-var-handles-to-args"], "{} ops on variables that become arguments"),
    "tf-promote": (handles, 30_000, _PROMOTE, "{} ops on variables that become arguments and results"),
    "tf-lifting": (loops, 30_000, [_DECOMPOSE, "--tf-resource-op-lifting"], "{} ops in loops, their variable lifted"),
    "tf-lists": (loops, 30_000, _LISTS, "{} ops in loops, their lists made tensors"),
    "tf-freeze": (saved_model, 10_000, _FREEZE, "{} global tensors of a SavedModel, frozen"),
    "tf-globals": (saved_model, 10_000, _GLOBALS, "{} global tensors of a SavedModel, kept in buffers"),
    "tf-switches": (switches, 30_000, ["--tf-functionalize-control-flow"], "{} nodes in branches, made regions"),
    "tf-static": (handles, 30_000, ["--tf-require-static-arguments"], "{} ops, whose arguments must be static"),
    "tf-arguments": (unranked, 8_000, _scalar_arguments, "{} arguments and results of `tf` ops, made static"),
    "tf-standard": (nested_calls, 20_000, _STANDARD, "{} ops in nested calls, `--tf-standard-pipeline`"),
    "tfr-decompose": (composed, 10_000, ["--tfr-decompose"], "{} ops that a `tfr.func` defines, decomposed"),
}
