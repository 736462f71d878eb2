"""Random programs of `tensor` and `memref` ops give NumPy's results, before and after the passes."""

import subprocess

import numpy as np
import pytest
from command import after, tool
from tensor_programs import program

from pyopt import parse, to_text
from pyopt.running.functions import run

SEEDS = range(40)
PIPELINES = ["canonicalize{test-convergence},cse", "sccp,loop-invariant-code-motion,canonicalize{top-down=false}"]


def check(seed):
    text, (first, *numbers), expected = program(seed)
    for module in (parse(text), after(text, PIPELINES[seed // 2 % 2])):
        results = run(module, first.copy(), *numbers)
        assert [np.asarray(result).tolist() for result in results] == [array.tolist() for array in expected], text


@pytest.mark.parametrize("seed", SEEDS)
def test_passes_keep_the_results(seed):
    check(seed)


def test_mlir_opt_accepts_and_prints_what_the_passes_give():
    command = [tool("mlir-opt-22"), "--split-input-file"]
    texts = [to_text(after(program(seed)[0], PIPELINES[0])).strip() for seed in SEEDS[:20]]
    done = subprocess.run(command, input="\n// -----\n".join(texts), capture_output=True, text=True, check=True)
    assert [text.strip() for text in done.stdout.split("// -----")] == texts
