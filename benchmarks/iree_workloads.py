"""Generators of IREE's dispatches and executables for the growth benchmark."""

from pieces import chain, function, lines, listed
from workloads import distinct_executables, executables

_T, _DYNAMIC = "tensor<4xf32>", "tensor<?xf32>"
_IN, _OUT = (f"!iree_tensor_ext.dispatch.tensor<{access}:{_T}>" for access in ("readonly", "writeonly"))
_WHOLE = "offsets = [0], sizes = [4], strides = [1]"
_LAYOUT = "layout(#hal.pipeline.layout<bindings = [#hal.pipeline.binding<storage_buffer>]>)"
_TARGET = 'target(<"vmvx", "vmvx-bytecode-fb">)'


def dispatches(count):
    """Each calls one function, of which its executable needs a copy."""
    callee = function(f"%x: {_T}", f"%y = math.exp %x : {_T}\n", "%y", _T, "private @step")
    return callee + chain(
        count,
        _T,
        f"%v$m = flow.dispatch.workgroups(%v$n) : ({_T}) -> {_T} = (%in: {_IN}, %out: {_OUT}) {{",
        f"%x = iree_tensor_ext.dispatch.tensor.load %in, {_WHOLE} : {_IN} -> {_T}",
        f"%y = func.call @step(%x) : ({_T}) -> {_T}",
        f"iree_tensor_ext.dispatch.tensor.store %y, %out, {_WHOLE} : {_T} -> {_OUT}",
        "flow.return\n}",
    )


def wide_dispatch(count):
    """One dispatch with many arguments that repeat, and many results of which one is used."""
    body = lines(
        count,
        f"%x$n = iree_tensor_ext.dispatch.tensor.load %in$n, {_WHOLE} : {_IN} -> {_T}",
        f"iree_tensor_ext.dispatch.tensor.store %x$n, %out$n, {_WHOLE} : {_T} -> {_OUT}",
    )
    types, parameters = listed(count, _T), f"{listed(count, f'%in$n: {_IN}')}, {listed(count, f'%out$n: {_OUT}')}"
    head = f"%r:{count} = flow.dispatch.workgroups({listed(count, '%x')}) : ({types}) -> ({types}) = ({parameters})"
    return function(f"%x: {_T}", f"{head} {{\n{body}flow.return\n}}\n", "%r#0", _T)


def reshapes(count):
    """Each is asked for its size."""
    return chain(
        count // 2,
        _DYNAMIC,
        f"%n$n = tensor.dim %v$n, %zero : {_DYNAMIC}",
        f"%v$m = flow.tensor.reshape %v$n : {_DYNAMIC}{{%n$n}} -> {_DYNAMIC}{{%n$n}}",
        prologue="%zero = arith.constant 0 : index\n",
    )


def many_exports(count):
    """Two equal executables with that many exports, all dispatched."""
    exports, kernels = lines(count, "flow.executable.export public @e$n"), lines(count, "func.func @e$n() {\nreturn\n}")
    twins = "".join(f"flow.executable private @{x} {{\n{exports}builtin.module {{\n{kernels}}}\n}}\n" for x in "ab")
    return twins + chain(count, _T, f"%v$m = flow.dispatch @b::@e$n(%v$n) : ({_T}) -> {_T}")


def _hal_executable(name, exports):
    return f"hal.executable private @{name} {{\nhal.executable.variant public @v {_TARGET} {{\n{exports}}}\n}}\n"


def hal_executables(count):
    """Every other one is used, and of those one export in two."""
    exports = lines(2, f"hal.executable.export public @e$n ordinal($n) {_LAYOUT}")
    uses = "".join(
        f"%o{n} = hal.executable.export.ordinal target(@x{n}::@v::@e1) : index\n" for n in range(0, count, 2)
    )
    return lines(count, _hal_executable("x$n", exports)) + function("", uses, "%o0", "index")


def linked_executable(count):
    """One with many exports, of which every other one is used."""
    exports = lines(count, f"hal.executable.export public @e$n ordinal($n) {_LAYOUT}")
    uses = "".join(f"%o{n} = hal.executable.export.ordinal target(@x::@v::@e{n}) : index\n" for n in range(0, count, 2))
    return _hal_executable("x", exports) + function("", uses, "%o0", "index")


_OUTLINE, _DEDUPLICATE = "--iree-flow-outline-dispatch-regions", "--iree-flow-deduplicate-executables"
_PRUNE = "--iree-hal-prune-executables"
ROWS = {
    "outline": (dispatches, 3_000, [_OUTLINE], "{} dispatches, outlined"),
    "dedup": (distinct_executables, 3_000, [_DEDUPLICATE], "{} executables that begin alike and all differ"),
    "dedup-equal": (executables, 4_000, [_DEDUPLICATE], "{} executables of 40 kinds, deduplicated"),
    "dedup-exports": (many_exports, 5_000, [_DEDUPLICATE], "Two equal executables with {} exports each"),
    "prune": (hal_executables, 12_000, [_PRUNE], "{} HAL executables, pruned"),
    "prune-exports": (linked_executable, 10_000, [_PRUNE], "One HAL executable with {} exports, pruned"),
    "flow-reshapes": (reshapes, 80_000, ["--canonicalize"], "A chain of {} `flow` reshapes and sizes, canonicalized"),
    "flow-wide": (wide_dispatch, 15_000, ["--canonicalize"], "One dispatch of {} arguments and results, canonicalized"),
}
