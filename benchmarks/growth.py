"""How do pyopt's time and memory grow when the input is ten times as large?

Usage: python benchmarks/growth.py [ROW...]

Each size runs as a whole process, and the fastest of three runs counts.
"""

import sys
import tempfile
from pathlib import Path

import tf_workloads
import workloads
from processes import find_tool, measure, write_workload

ROUNDS = 3
EACH_OP = Path(__file__).with_name("print_each_op.py")
ROWS = {  # name: generator, larger size, flags
    "ops": (workloads.scalar, 1_000_000, []),
    "one-line": (workloads.one_line, 100_000, []),
    "no-repeats": (workloads.no_repeats, 50_000, []),
    "one-use": (workloads.calls, 20_000, ["--iree-guarantee-all-funcs-one-use=max-clones=20000"]),
    "tf-one-use": (workloads.calls, 20_000, ["--tf-guarantee-all-funcs-one-use"]),
    "inline": (workloads.calls, 20_000, ["--inline"]),
    "dedup": (workloads.distinct_executables, 4_000, ["--iree-flow-deduplicate-executables"]),
    "folds": (workloads.fold_chain, 40_000, ["--canonicalize"]),
    "blocks": (workloads.blocks, 15_000, ["--canonicalize", "--cse"]),
    "optimize": (workloads.scalar, 200_000, ["--canonicalize", "--cse"]),
    "symbols": (
        workloads.scalar,
        200_000,
        ["--duplicate-function-elimination", "--strip-debuginfo", "--symbol-privatize", "--symbol-dce"],
    ),
    "unroll": (workloads.loop, 40_000, ["--tfr-canonicalize"]),
    "if-const-args": (workloads.conditionals, 10_000, ["--tfrt-remove-tf-if-const-args"]),
    "tpu-inlining": (workloads.outlined, 10_000, ["--tf-executor-tpu-v1-island-inlining"]),
    "wide-cse": (workloads.wide_return, 50_000, ["--cse"]),
    "wide-folds": (workloads.wide_return, 50_000, ["--canonicalize"]),
    "iter-args": (workloads.wide_loop, 20_000, ["--canonicalize", "--cse"]),
    "refused-inlines": (workloads.refused_calls, 20_000, ["--inline"]),
    "many-regions": (workloads.many_regions, 10_000, []),
    "deep-nests": (workloads.deep_nests, 480, ["--cse", "--canonicalize", "--loop-invariant-code-motion"]),
    "print-each-op": (workloads.fold_chain, 40_000, [f"--load-pass-plugin={EACH_OP}", "--print-each-op"]),
    "sccp": (workloads.wide_loop, 20_000, ["--sccp"]),
    "loops": (workloads.many_loops, 10_000, ["--loop-invariant-code-motion", "--convert-scf-to-cf", "--sccp"]),
    **tf_workloads.ROWS,
}


def fastest(name, size, scratch):
    generator, _, flags = ROWS[name]
    source, output = scratch / "in.mlir", scratch / "out.mlir"
    write_workload(source, generator, size)
    runs = [measure([find_tool("pyopt"), source, *flags], output) for _ in range(ROUNDS)]
    return min(runs) if all(runs) else sys.exit(f"pyopt failed on '{name}'")


def main():
    print("| Row | Size | Seconds | Times a tenth's | MiB | Times a tenth's |\n|---|---:|---:|---:|---:|---:|")
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or ROWS:
            _, size, _ = ROWS[name]
            small, large = (fastest(name, scaled, Path(scratch)) for scaled in (size // 10, size))
            print(
                f"| `{name}` | {size:,} | {large.seconds:.1f} | {large.seconds / small.seconds:.1f} "
                f"| {large.mebibytes:.0f} | {large.mebibytes / small.mebibytes:.1f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
