"""A generated test passes under both FileChecks, and fails once the result changes."""

import subprocess

import pytest
from command import EXAMPLES, output, tool
from corpus import valid_chunks

AWKWARD = r"""// RUN: false
// CHECK: an earlier test
func.func @f(%check: i32) -> i32 attributes {a = "CHECK: {{x}} [[y]] %z", b = [[1], [2]], c = {d = {e}}} {
  %a, %b = arith.mulsi_extended %check, %check : i32
  %pair:2 = "t.pair"(%a, %a) : (i32, i32) -> (i32, i32)
  cf.br ^next(%pair#1 : i32)
^next(%x: i32):
  %unused = arith.addi %x, %b : i32
  return %x : i32
}"""


@pytest.fixture(params=[["filecheck"], ["FileCheck-22", "FileCheck"]], ids=["PyPI", "LLVM"])
def passes(request, tmp_path):
    def check(test, *flags):
        path = tmp_path / "test.mlir"
        path.write_text(test, encoding="utf-8")
        result = output(path, *flags)
        return subprocess.run([tool(*request.param), path], input=result.encode(), capture_output=True).returncode == 0

    return check


@pytest.mark.parametrize("text", [AWKWARD, (EXAMPLES / "scale.mlir").read_text()], ids=["awkward", "plain"])
def test_it_passes_with_its_flags_and_fails_without(text, passes):
    test = output("--cse", "--emit-filecheck", text=text)
    assert test.startswith("// RUN: pyopt %s --cse | FileCheck %s\n") and test.count("RUN:") == 1
    assert passes(test, "--cse") and not passes(test)
    assert output("--cse", "--emit-filecheck", text=test) == test


def test_values_are_tied_to_their_definitions(passes):
    test = output(EXAMPLES / "scale.mlir", "--emit-filecheck")
    assert passes(test, "--keep-names")
    assert not passes(test.replace("addi %scaled, %again", "addi %again, %scaled"))


def test_all_the_chunks_of_the_lit_tests(passes):
    text = "\n// -----\n".join([chunk for chunk in valid_chunks() if chunk.isascii()])
    assert passes(output("--split-input-file", "--emit-filecheck", text=text), "--split-input-file")


def test_flags_stay_text_in_the_run_line():
    test = output("--symbol-dce=keep=a;b,%s", "--emit-filecheck")
    assert test.startswith("// RUN: pyopt %s '--symbol-dce=keep=a;b,%%s' | FileCheck %s\n")
