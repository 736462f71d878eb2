"""How long does pyopt take to run a JAX program once, beside XLA on the CPU with its compile time?

Usage: python benchmarks/running.py PYTHON_WITH_JAX [ROW...]

Each side runs in a fresh process, and is timed from the program's text, or for XLA its module, to the results.
Importing JAX or NumPy is left out. The fastest round counts, and pyopt's results must agree with XLA's.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

ROUNDS = 3
PROGRAMS = Path(__file__).with_name("jax_programs.py")


def time_pyopt(folder):
    """Loading pyopt and its dialects is part of the time."""
    arguments, expected = (list(np.load(Path(folder, f"{name}.npz")).values()) for name in ("arguments", "results"))
    start = time.perf_counter(), time.process_time()
    import pyopt

    results = pyopt.run(pyopt.parse_file(Path(folder, "program.mlir")), *arguments)
    print(time.perf_counter() - start[0], time.process_time() - start[1])
    for ours, theirs in zip(results, expected, strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=1e-3, atol=1e-3 * abs(theirs).max())


def fastest(*command):
    rounds = [map(float, subprocess.check_output(command).split()) for _ in range(ROUNDS)]
    return [min(column) for column in zip(*rounds, strict=True)]


def main(python, *rows):
    print("| Program | pyopt, s | XLA, s | Ratio | pyopt, s of CPU | XLA, s of CPU | Ratio |\n|---|" + "---:|" * 6)
    for row in rows or subprocess.check_output([python, PROGRAMS], text=True).split():
        with tempfile.TemporaryDirectory() as folder:
            theirs, ours = fastest(python, PROGRAMS, folder, row), fastest(sys.executable, __file__, "--time", folder)
        cells = [f"{a:.2f} | {b:.2f} | {a / b:.1f}" for a, b in zip(ours, theirs, strict=True)]
        print(f"| `{row}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    time_pyopt(sys.argv[2]) if sys.argv[1] == "--time" else main(*sys.argv[1:])
