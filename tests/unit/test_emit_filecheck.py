"""A generated test passes under both FileChecks, and fails once the result changes."""

import re
import shutil
import subprocess

import pytest
from command import output, tool
from corpus import LIT, chunks_of, is_valid

from pyopt import parse
from pyopt.syntax.printer.op_printer import to_text
from pyopt.workbench.filecheck import check_lines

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


CARRIED = """func.func @f(%a: i32, %b: i32) {
  %n = acme.add %a, %b
  acme.loop(%x = %n, %y = %b) -> %y {
    acme.yield %x, %y
  }
  acme.loop(%x = %a) {
    acme.yield %x
  }
  acme.use %a = %b, %n
  return
}"""


@pytest.fixture
def verdicts(tmp_path):
    """Whether each of the two FileChecks accepts a result."""

    def check(test, result):
        path = tmp_path / "test.mlir"
        path.write_text(test, encoding="utf-8")
        tools = filter(None, [tool("filecheck"), shutil.which("FileCheck-22") or shutil.which("FileCheck")])
        return {not subprocess.run([t, path], input=result.encode(), capture_output=True).returncode for t in tools}

    return check


def test_it_passes_with_its_flags_and_fails_without(verdicts):
    test = output("--cse", "--emit-filecheck", text=AWKWARD)
    assert test.startswith("// RUN: pyopt %s --cse | FileCheck %s\n") and test.count("RUN:") == 1
    assert verdicts(test, output("--cse", text=test)) == {True} and verdicts(test, str(parse(test))) == {False}
    assert output("--cse", "--emit-filecheck", text=test) == test


def test_names_do_not_matter(verdicts):
    test = "".join(check_lines(str(parse(CARRIED))))
    assert verdicts(test, to_text(parse(re.sub(r"%(\w)", r"%\1_other", CARRIED)), keep_names=True)) == {True}


@pytest.mark.parametrize(
    "old, new",
    [("%y = %b", "%y = %a"), ("-> %y", "-> %x"), ("use %a =", "use %n ="), ("yield %x\n", "yield %x, %x\n")],
)
def test_values_are_tied_to_their_definitions(old, new, verdicts):
    test = "".join(check_lines(str(parse(CARRIED))))
    assert verdicts(test, str(parse(CARRIED.replace(old, new)))) == {False}


def test_a_sample_of_the_chunks_of_the_lit_tests(verdicts):
    sample = [chunk for chunk in list(chunks_of(LIT))[::16] if chunk.isascii() and is_valid(chunk)]
    test = output("--split-input-file", "--emit-filecheck", text="\n// -----\n".join(sample))
    assert len(sample) > 20 and verdicts(test, output("--split-input-file", text=test)) == {True}


def test_flags_stay_text_in_the_run_line():
    test = output("--symbol-dce=keep=a;b,%s", "--emit-filecheck")
    assert test.startswith("// RUN: pyopt %s '--symbol-dce=keep=a;b,%%s' | FileCheck %s\n")
