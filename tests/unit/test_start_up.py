"""A run imports only what it needs, and what is put off works when it is used."""

import subprocess
import sys

from command import EXAMPLES

IMPORTED = """import sys
import pyopt.cli
sys.exit = lambda code: print(code, *sys.modules)
sys.argv = ["pyopt", *sys.argv[1:], "-o", "/dev/null"]
pyopt.cli.main()"""


def python(code, *arguments):
    command = [sys.executable, "-P", "-c", code, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_a_plain_run_imports_click_and_nothing_heavy():
    python(IMPORTED, EXAMPLES / "scale.mlir", "--cse")  # An editable install may have tables to build.
    code, *modules = python(IMPORTED, EXAMPLES / "scale.mlir", "--cse").split()
    assert code == "0" and {"click", "pyopt.passes.core.cse"} <= {*modules}
    unneeded = {
        "numpy",
        "importlib.metadata",
        "lark.load_grammar",
        "pyopt.dialects.stablehlo",
        "pyopt.passes.core.inline",
    }
    assert not unneeded & {*modules}


FOLDED = """import sys, pyopt
module = pyopt.parse(sys.argv[1])
pyopt.parse_pipeline(f"builtin.module({sys.argv[2]})").run(module)
print(module, "numpy" in sys.modules)"""
SPLATS = """func.func @f() -> (!torch.vtensor<[3,2],f32>, !torch.vtensor<[],f16>) {
  %weights = torch.vtensor.literal(dense<0.5> : tensor<2x3xf32>) : !torch.vtensor<[2,3],f32>
  %zero = torch.constant.int 0
  %one = torch.constant.int 1
  %half = torch.constant.int 5
  %fill = torch.constant.float -2.5
  %none = torch.constant.none
  %0 = torch.aten.transpose.int %weights, %zero, %one : !torch.vtensor<[2,3],f32>, !torch.int, !torch.int
    -> !torch.vtensor<[3,2],f32>
  %1 = torch.aten.scalar_tensor %fill, %half, %none, %none, %none
    : !torch.float, !torch.int, !torch.none, !torch.none, !torch.none -> !torch.vtensor<[],f16>
  return %0, %1 : !torch.vtensor<[3,2],f32>, !torch.vtensor<[],f16>
}"""


def test_the_splats_of_pytorch_fold_without_numpy():
    text = python(FOLDED, SPLATS, "canonicalize")
    assert "dense<5.000000e-01> : tensor<3x2xf32>" in text and "dense<-2.500000e+00> : tensor<f16>" in text
    assert "aten" not in text and text.endswith("False\n")


VARIANCE = """func.func @f() -> (tensor<f32>, tensor<i1>) {
  %ddof = stablehlo.constant dense<1> : tensor<i32>
  %count = stablehlo.constant dense<65.0> : tensor<f32>
  %0 = stablehlo.convert %ddof : (tensor<i32>) -> tensor<f32>
  %1 = stablehlo.subtract %count, %0 : tensor<f32>
  %2 = stablehlo.divide %0, %1 : tensor<f32>
  %3 = stablehlo.compare GT, %1, %0, FLOAT : (tensor<f32>, tensor<f32>) -> tensor<i1>
  return %2, %3 : tensor<f32>, tensor<i1>
}"""


def test_the_scalars_of_a_variance_fold_without_numpy():
    text = python(FOLDED, VARIANCE, "stablehlo-aggressive-folder")
    assert "dense<1.562500e-02> : tensor<f32>" in text and "dense<true>" in text and text.endswith("False\n")


def test_a_plugin_can_use_all_of_lark():
    code = """from pyopt.syntax.lalr.lazy_lark import import_lark_lazily
import_lark_lazily()
import pyopt, lark.exceptions
pyopt.parse("module {}")
print(lark.Lark('start: "a"').parse("a").data, lark.exceptions.LarkError is lark.LarkError)"""
    assert python(code) == "start True\n"
