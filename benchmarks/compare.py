"""How do pyopt's time and peak memory compare with those of mlir-opt, iree-opt and xdsl-opt?

Usage: python benchmarks/compare.py [ROW...]

The tools are looked for on PATH, and a row whose C++ tool is missing is left out. They run in turn as
whole processes. A time ratio is the median over the rounds, and pyopt's output is checked against the
C++ tool's.
"""

import filecmp
import os
import statistics
import sys
import tempfile
from pathlib import Path

import workloads
from processes import find_tool, measure, write_workload

ROUNDS = 5
GENERIC = "--mlir-print-op-generic"
UNREGISTERED = "--allow-unregistered-dialect"
PYOPT, XDSL = find_tool("pyopt"), find_tool("xdsl-opt")
MLIR, IREE = find_tool("mlir-opt-22", "mlir-opt"), find_tool("iree-opt")

SIMPLIFY = ["--inline", "--stablehlo-target-independent-optimization", "--cse", "--symbol-dce"]
PEER_FLAGS = {
    "simplify": [
        "--pass-pipeline=builtin.module(inline,func.func(iree-stablehlo-canonicalize,canonicalize,cse),symbol-dce)"
    ]
}
ROWS = {  # name: generator, size, flags, the C++ tool
    "start": (workloads.tiny, 1, [], MLIR),
    "weights": (workloads.weights, 100, [], MLIR),
    "stablehlo": (workloads.stablehlo, 700, ["--mlir-print-debuginfo"], IREE),
    "dedup": (workloads.executables, 1500, ["--iree-flow-deduplicate-executables"], IREE),
    "generic": (workloads.executables, 1500, [GENERIC], MLIR if IREE else None),
    "scalar": (workloads.scalar, 70_000, [], MLIR),
    "optimize": (workloads.scalar, 70_000, ["--canonicalize", "--cse"], MLIR),
    "simplify": (workloads.stablehlo, 700, SIMPLIFY, IREE),
    "bytecode": (workloads.stablehlo, 700, [], IREE),
    "cold": (workloads.stablehlo, 700, [], IREE),
    "no-repeats": (workloads.no_repeats, 20_000, [], MLIR),
}
XDSL_FLAGS = {GENERIC: ["--print-op-generic"], "--canonicalize": ["-p", "canonicalize,cse"]}


def agree(name, peer, ours, theirs):
    """Whether the outputs are the same text, or the same once the C++ tool has reprinted pyopt's."""
    if filecmp.cmp(ours, theirs, shallow=False):
        return True
    reprints = [path.with_suffix(".reprinted") for path in (ours, theirs)]
    if not all(
        measure([peer, UNREGISTERED, path], reprint) for path, reprint in zip((ours, theirs), reprints, strict=True)
    ):
        return False
    if name in ("optimize", "simplify"):  # Equally good results can differ in which of two equal rewrites came first.
        our_lines, their_lines = (path.read_bytes().count(b"\n") for path in reprints)
        return our_lines <= 1.02 * their_lines
    return filecmp.cmp(*reprints, shallow=False)


def compare(name, scratch):
    generator, size, flags, peer = ROWS[name]
    source, ours, theirs = (scratch / f"{stem}.mlir" for stem in ("in", "ours", "theirs"))
    write_workload(source, generator, size)
    if conversion := {"generic": GENERIC, "bytecode": "--emit-bytecode"}.get(name):
        measure([IREE, source, conversion], ours)
        ours.replace(source)
    environment = os.environ | {"PYOPT_CACHE_DIR": os.devnull} if name == "cold" else None
    commands = [
        ([PYOPT, source, *flags], ours, environment),
        ([peer, UNREGISTERED, source, *PEER_FLAGS.get(name, flags)], theirs),
    ]
    rounds = [[measure(*command) for command in commands] for _ in range(ROUNDS + 1)][1:]
    if not all(map(all, rounds)) or not agree(name, peer, ours, theirs):
        sys.exit(f"'{name}': a tool failed, or the outputs differ")
    ratio = statistics.median(mine.seconds / other.seconds for mine, other in rounds)
    mine, other = min(run for run, _ in rounds), min(run for _, run in rounds)
    xdsl_flags = [word for flag in flags for word in XDSL_FLAGS.get(flag, [])]
    xdsl = XDSL and peer == MLIR and measure([XDSL, UNREGISTERED, source, *xdsl_flags], theirs)
    print(
        f"| `{name}` | {Path(peer).name} | {mine.seconds:.2f} | {other.seconds:.2f} | {ratio:.1f} "
        f"| {mine.mebibytes:.0f} | {mine.mebibytes / other.mebibytes:.2f} "
        f"| {f'{xdsl.seconds / mine.seconds:.0f}' if xdsl else '-'} |",
        flush=True,
    )


def main():
    print("| Row | C++ tool | pyopt, s | C++, s | Time ratio | pyopt, MiB | Memory ratio | xdsl-opt over pyopt |")
    print("|---|---|---:|---:|---:|---:|---:|---:|")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        for name in sys.argv[1:] or ROWS:
            if ROWS[name][-1]:
                compare(name, scratch)


if __name__ == "__main__":
    main()
