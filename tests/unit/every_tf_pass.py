"""Puts seeded TensorFlow programs through every pass on them, each under the checks of `--check-passes`.

Usage: python tests/unit/every_tf_pass.py FIRST COUNT
With one number, it prints the program of that seed and its passes.
"""

import random
import sys

from every_pass import main, pipeline
from tf_writer import TFWriter

from pyopt import listening, parse
from pyopt.workbench.checking.passes import PassChecker

ANYWHERE = [
    "canonicalize",
    "cse",
    "sccp",
    "inline",
    "symbol-dce",
    "iree-guarantee-all-funcs-one-use",
    "tf-guarantee-all-funcs-one-use",
    "tf-shape-inference",
    "tf-standard-pipeline",
    "tf-executor-graph-pruning",
    "tf-executor-island-coarsening",
    "tfr-canonicalize",
    "tfr-decompose",
    "tfr-raise-to-tf",
    "tfrt-merge-tf-if-ops",
    "tfrt-remove-tf-if-const-args",
    "tf-device-decompose-resource-ops",
    "tf-functional-control-flow-to-regions",
    "tf-region-control-flow-to-functional",
]
TPU = [f"tf-executor-tpu-v1-island-{step}" for step in ("coarsening", "outlining", "inlining")]
BREAK_UP = ["tf-functional-to-executor-conversion", "tf-executor-break-up-islands"]


def passes_for(seed):
    """Only a graph without the primitives of TensorFlow 1 can leave executor form."""
    writer, chosen = TFWriter(seed), random.Random(seed)
    names = TPU * writer.has_clusters + chosen.sample(ANYWHERE, 4)
    if writer.has_primitives:
        return [*BREAK_UP[:1], *names, *BREAK_UP]
    names += ["tf-executor-to-functional-conversion", *chosen.sample(ANYWHERE, 4)]
    return names + (["tf-to-stablehlo"] if chosen.random() < 0.6 else [*BREAK_UP, *chosen.sample(ANYWHERE, 2)])


def check(seed):
    """Raises `PyoptError` if a pass fails, or changes a result. Returns whether `main` was compared across all."""
    module = parse(TFWriter(seed).text(), f"seed{seed}")
    checker = PassChecker(
        lambda warning: warning.message.startswith("@main ") and print(seed, warning.message),
        first_seed=6 * seed,
        runs=3,
    )
    with listening(lambda diagnostic: None):
        pipeline(passes_for(seed)).run(module, observers=[checker])
    return ("main",) in checker.checked - checker.unchecked


if __name__ == "__main__":
    numbers = list(map(int, sys.argv[1:]))
    if len(numbers) > 1:
        sys.exit(main(*numbers, check))
    print(f"// --{' --'.join(passes_for(*numbers))}\n{TFWriter(*numbers).text()}", end="")
