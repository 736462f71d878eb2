"""The pipeline from each level to loops, and the nests of passes that it skips."""

import numpy as np
import programs_to_loops
import pytest
from command import EXAMPLES

import pyopt
from pyopt import Pipeline, parse, parse_pipeline
from pyopt.passes import LowerToLoops

UPDATE = """func.func @main(%t: tensor<2xi32>, %x: i32) -> tensor<2xi32> {
  %zero = arith.constant 0 : index
  %r = tensor.insert %x into %t[%zero] : tensor<2xi32>
  return %r : tensor<2xi32>
}"""


@pytest.mark.parametrize("seed", range(8))
def test_random_programs_keep_their_results_and_leak_nothing(seed):
    assert programs_to_loops.check(seed)


@pytest.mark.parametrize(("options", "target"), [({}, "%alloc"), ({"preserve_arguments": False}, "%arg0")])
def test_an_argument_is_written_only_by_leave(options, target):
    LowerToLoops(**options).run(module := parse(UPDATE))
    assert f"memref.store %arg1, {target}[" in str(module)
    assert np.array_equal(pyopt.run(module, np.array([1, 2], np.int32), 7)[0], [7, 2])


def test_the_spelled_pipeline_does_the_same():
    first, second = (parse((EXAMPLES / "jax_layer.mlir").read_text()) for _ in range(2))
    pipeline = Pipeline(LowerToLoops(), anchor="builtin.module")
    pipeline.run(first)
    parse_pipeline(str(pipeline)).run(second)
    assert str(first) == str(second)


@pytest.mark.parametrize(
    ("op", "runs"), [("acme.op", True), ("acme_device.op", True), ("acmes.op", False), ("other.acme.op", False)]
)
def test_a_nest_runs_if_its_dialect_is_there(op, runs):
    module = parse(f'func.func private @unused()\n"{op}"() : () -> ()')
    assert parse_pipeline("builtin.module(if-acme(symbol-dce))").run(module) == runs
    assert ("@unused" not in str(module)) == runs


@pytest.mark.parametrize("kind", ["tensor", "memref", "vector"])
@pytest.mark.parametrize("type_", ["tensor<2xf32>", "memref<2xf32>", "vector<2xf32>"])
def test_a_nest_runs_for_a_value_of_its_type(kind, type_):
    module = parse(f"func.func private @unused(%x: {type_}) {{ return }}")
    assert parse_pipeline(f"builtin.module(if-{kind}(symbol-dce))").run(module) == type_.startswith(kind)
