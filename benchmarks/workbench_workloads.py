"""The growth benchmark's rows for the workbench."""

from core_workloads import call_chain
from pieces import function, lines
from workloads import executables, scalar, stablehlo, wide_loop


def initialized_globals(count):
    """Each has an initializer that reads the one before, and `@main` reads the middle one."""
    step = "util.initializer {\n%x = util.global.load @g$n : i32\nutil.global.store %x, @g$m : i32\nutil.return\n}"
    globals_ = "util.global private @g0 : i32\n" + lines(count, "util.global private @g$m : i32", step)
    return globals_ + function("", f"%x = util.global.load @g{count // 2} : i32\n", "%x", "i32")


def pass_log(dumps):
    """Two passes over many functions, of which the second changes each."""
    parts = []
    for title, op in (("CSE (cse)", "muli"), ("Canonicalizer (canonicalize)", "addi")):
        body = lines(10, "  %$n = arith.xori %x, %x : i32").replace("xori", op, 1)
        dump = function("%x: i32", body, "%9", "i32", "@f$n")
        parts.append(lines(dumps // 2, f"// -----// IR Dump After {title} //----- //", dump))
    return "".join(parts)


_EXTRACT, _WITH_INPUT = ["--extract=symbols=main"], "--diff-with=$INPUT"
ROWS = {
    "log-list": (pass_log, 100_000, ["--list-dumps"], "A log of {} dumps, listed"),
    "log-pick": (pass_log, 100_000, ["--dump=cse@f7"], "One of {} dumps, picked"),
    "log-diff": (pass_log, 10_000, ["--diff"], "A log of {} dumps, `--diff`"),
    "diff-with": (scalar, 30_000, ["--canonicalize", _WITH_INPUT], "{} ops, canonicalized and compared with the input"),
    "diff-with-repeats": (stablehlo, 3_000, ["--cse", _WITH_INPUT], "{} like layers, `--cse` and `--diff-with`"),
    "diff": (scalar, 50_000, ["--canonicalize", "--diff"], "{} ops, `--canonicalize --diff`"),
    "diff-repeats": (stablehlo, 3_000, ["--cse", "--diff"], "{} like layers in one function, `--cse --diff`"),
    "filecheck": (stablehlo, 3_000, ["--emit-filecheck"], "{} layers, `--emit-filecheck`"),
    "extract": (executables, 4_000, _EXTRACT, "A function and its {} executables, extracted"),
    "extract-globals": (initialized_globals, 5_000, _EXTRACT, "Half of a chain of {} globals, extracted"),
    "costs": (stablehlo, 4_000, ["--print-costs"], "{} layers, `--print-costs`"),
    "costs-calls": (call_chain, 5_000, ["--print-costs"], "Calls {} deep, `--print-costs`"),
    "op-graph": (scalar, 50_000, ["--view-op-graph"], "{} ops, `--view-op-graph`"),
    "op-graph-wide": (wide_loop, 10_000, ["--view-op-graph"], "A loop with {} `iter_args`, `--view-op-graph`"),
    "symbol-graph": (executables, 4_000, ["--view-symbol-graph"], "{} executables, `--view-symbol-graph`"),
    "reduce": (stablehlo, 3_000, ["--reduce=grep -q stablehlo.rsqrt {}"], "{} layers, reduced to one op"),
    "reduce-symbols": (executables, 2_000, ["--reduce=grep -q 7.5 {}"], "{} executables, reduced to one op"),
}
