"""How do the counts of `--print-costs` compare with XLA's cost analysis?

Usage: PYTHON_WITH_JAX benchmarks/costs.py, with pyopt on PATH
"""

import json
import subprocess

import jax
from jax_programs import PROGRAMS


def totals(text, options):
    command = ["pyopt", f"--print-costs=json {options}"]
    return json.loads(subprocess.run(command, input=text, capture_output=True, text=True, check=True).stderr)["total"]


def main():
    print("| Program | XLA's flops | With `loops-once` | Without | XLA's bytes | With `loops-once` |")
    print("|---|---:|---:|---:|---:|---:|")
    for name, (function, arguments) in PROGRAMS.items():
        lowered = jax.jit(function).lower(*arguments)
        xla, once, whole = lowered.cost_analysis(), *(totals(lowered.as_text(), each) for each in ("loops-once", ""))
        assert xla.get("transcendentals", 0) == once["transcendentals"], name
        figures = xla["flops"], once["flops"], whole["flops"], xla["bytes accessed"], once["bytes"]
        print(f"| `{name}` | {' | '.join(f'{figure:,.0f}' for figure in figures)} |")


if __name__ == "__main__":
    main()
