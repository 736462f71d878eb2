"""How do pyopt's time and memory grow when the input is ten times as large?

Usage: python benchmarks/growth.py [ROW...]
"""

import sys
import tempfile
from pathlib import Path

import workloads
from processes import find_tool, measure, write_workload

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
}


def main():
    pyopt = find_tool("pyopt")
    print("| Row | Size | Seconds | Times a tenth's | MiB | Times a tenth's |\n|---|---:|---:|---:|---:|---:|")
    with tempfile.TemporaryDirectory() as scratch:
        source, output = Path(scratch, "in.mlir"), Path(scratch, "out.mlir")
        for name in sys.argv[1:] or ROWS:
            generator, size, flags = ROWS[name]
            runs = []
            for scaled in (size // 10, size // 10, size):  # The first run fills the grammar cache.
                write_workload(source, generator, scaled)
                runs.append(measure([pyopt, source, *flags], output) or sys.exit(f"pyopt failed on '{name}'"))
            _, small, large = runs
            print(
                f"| `{name}` | {size:,} | {large.seconds:.1f} | {large.seconds / small.seconds:.1f} "
                f"| {large.mebibytes:.0f} | {large.mebibytes / small.mebibytes:.1f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
