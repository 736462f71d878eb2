"""The options and refusals of the passes on buffers, what a run finds on the heap, and random programs."""

import subprocess

import buffer_programs
import numpy as np
import pytest
from command import after, tool

import pyopt
from pyopt import Limits, Pass, Pipeline, PyoptError, listening, parse, parse_pipeline
from pyopt.workbench.checking.passes import PassChecker

INSERT = """
func.func @main(%t: tensor<i8> MARK, %x: i8) -> tensor<i8> {
  %r = tensor.insert %x into %t[] : tensor<i8>
  return %r : tensor<i8>
}"""
UNKNOWN = """
func.func @main(%x: i8) -> tensor<i8> {
  %t = tensor.from_elements %x : tensor<i8>
  %u = "acme.twice"(%t) : (tensor<i8>) -> tensor<i8>
  %r = tensor.insert %x into %u[] : tensor<i8>
  return %r : tensor<i8>
}"""


def bufferized(text, options=""):
    return after(text, f"one-shot-bufferize{{bufferize-function-boundaries {options}}}")


def main_of(body):
    return f"func.func @main() {{\n%m = memref.alloc() : memref<i8>\n{body}\nreturn\n}}"


FREE = "memref.dealloc %m : memref<i8>\n"


@pytest.mark.parametrize(
    "mark, options, is_kept",
    [
        ("", "", False),
        ("{bufferization.writable = false}", "", True),
        ("", "preserve-arguments", True),
        ("{bufferization.writable = true}", "preserve-arguments", False),
        ("", "copy-before-write", True),
        ("", "no-analysis-func-filter=main", True),
        ("", "no-analysis-func-filter=other", False),
    ],
)
def test_what_a_caller_keeps_of_its_argument(mark, options, is_kept):
    given = np.array(1, np.int8)
    assert pyopt.run(bufferized(INSERT.replace("MARK", mark), options), given, 2) == [2]
    assert given == (1 if is_kept else 2)


@pytest.mark.parametrize(
    "text, options, expected",
    [
        (INSERT, "", "(%arg0: memref<i8, strided<[], offset: ?>>, %arg1: i8) -> memref<i8, strided<[], offset: ?>>"),
        (INSERT, "copy-before-write", "-> memref<i8> {"),
        (INSERT, "copy-before-write function-boundary-type-conversion=fully-dynamic-layout-map", "return %cast"),
        (INSERT, "copy-before-write buffer-alignment=32", "alignment = 32"),
        (INSERT, "dialect-filter=func", "tensor.insert %arg1 into %0[]"),
        (INSERT, "test-analysis-only", '{__inplace_operands_attr__ = ["none", "true"]} : tensor<i8>'),
        (INSERT, "test-analysis-only preserve-arguments", '["none", "false"]'),
        (INSERT.replace("MARK", "{bufferization.buffer_layout = strided<[], offset: 3>}"), "", "offset: 3>>, %arg1"),
        (INSERT.replace("<i8>", "<i8, 3>"), "use-encoding-for-memory-space copy-before-write", "-> memref<i8, 3>"),
        (UNKNOWN, "allow-unknown-ops", "%1 read_only : tensor<i8> to memref<i8, strided<[], offset: ?>>"),
        (UNKNOWN, "allow-unknown-ops unknown-type-conversion=identity-layout-map", "tensor<i8> to memref<i8>\n"),
    ],
)
def test_options(text, options, expected):
    assert expected in str(bufferized(text.replace("MARK", ""), options))


def test_a_remark_says_why_an_operand_is_copied():
    remarks, text = [], INSERT.replace("MARK", "").replace("return %r", "return %t")
    with listening(remarks.append):
        bufferized(text, "print-conflicts")
    assert [remark.message for remark in remarks] == [
        "operand #1 gets a new buffer: 'func.return' needs the elements that it holds"
    ]


def test_a_function_that_is_named_as_a_value_keeps_its_type():
    text = INSERT.replace("MARK", "") + "func.func @f() { %f = constant @main : (tensor<i8>, i8) -> tensor<i8> return }"
    assert pyopt.run(bufferized(text), np.array(1, np.int8), 2) == [2]


MATERIALIZED = """
func.func @main(%s: tensor<i8>, %t: tensor<i8>) -> (tensor<i8>, tensor<i8>) {
  %r = bufferization.materialize_in_destination %s in %t : (tensor<i8>, tensor<i8>) -> tensor<i8>
  return %r, %t : tensor<i8>, tensor<i8>
}"""
DYNAMIC_RESULT = """
func.func private @f() -> memref<?xi8>
func.func @main() { %m = call @f() : () -> memref<?xi8> return }"""
CROPPED = """
func.func @main(%t: tensor<4xi8>, %x: i8) -> tensor<3xi8> {
  %p = tensor.pad %t low[-1] high[0] { ^bb0(%i: index): tensor.yield %x : i8 } : tensor<4xi8> to tensor<3xi8>
  return %p : tensor<3xi8>
}"""
STORED = "%box = memref.alloca() : memref<memref<i8>> memref.store %m, %box[] : memref<memref<i8>>"


@pytest.mark.parametrize(
    "text, passes, message",
    [
        (UNKNOWN, "one-shot-bufferize", "'acme.twice' op was not bufferized"),
        (UNKNOWN, "one-shot-bufferize{must-infer-memory-space}", "could not infer memory space"),
        (UNKNOWN, "one-shot-bufferize{buffer-alignment=3}", "must be 0 or a power of two"),
        (MATERIALIZED, "one-shot-bufferize{bufferize-function-boundaries}", "'func.return' needs the elements"),
        (main_of('"acme.keep"(%m) : (memref<i8>) -> ()'), "buffer-deallocation-pipeline", "may keep or free a buffer"),
        (main_of(STORED), "ownership-based-buffer-deallocation", "'memref.store' op may keep or free a buffer"),
        (CROPPED, "one-shot-bufferize", "a negative padding is undefined"),
        (DYNAMIC_RESULT, "buffer-results-to-out-params", "cannot create out param for dynamically shaped result"),
    ],
)
def test_refusals(text, passes, message):
    with pytest.raises(PyoptError, match=message):
        after(text, passes)


@pytest.mark.parametrize(
    "body, message",
    [
        ("", r":2:6: error: 'memref.alloc' op makes a buffer that is never freed; in all, 1 buffer leaks"),
        (FREE * 2, "the buffer has been freed before"),
        (FREE + "%e = memref.load %m[] : memref<i8>", "the buffer has been freed"),
        ("%s = memref.alloca() : memref<i8> memref.dealloc %s : memref<i8>", "the buffer belongs to the stack"),
    ],
)
def test_a_run_finds_faults_on_the_heap(body, message):
    with pytest.raises(PyoptError, match=message):
        pyopt.run(parse(main_of(body)), limits=Limits(leaks=0))


def test_a_buffer_that_is_returned_or_allowed_for_is_no_leak():
    returned = "func.func @main() -> memref<i8> { %m = memref.alloc() : memref<i8> return %m : memref<i8> }"
    assert pyopt.run(parse(returned), limits=Limits(leaks=0)) == [0]
    assert pyopt.run(parse(main_of("")), limits=Limits(leaks=1)) == pyopt.run(parse(main_of(""))) == []


class Erase(Pass):
    name = "erase"
    doomed: str = pyopt.option("", help="An op's name.")

    def run(self, root):
        for op in [op for op in root.walk() if op.name == self.doomed]:
            op.erase()
        return True


def test_a_check_sees_a_lost_free():
    with pytest.raises(PyoptError, match="the number of buffers that it never frees was 0, and is now 1"):
        Pipeline(Erase(doomed="memref.dealloc")).run(parse(main_of(FREE)), observers=[PassChecker(print)])


def test_a_check_sees_an_out_parameter_that_is_not_written():
    module, checker = bufferized(INSERT.replace("MARK", "")), PassChecker(print)
    checker.before(Erase(), module)
    parse_pipeline("builtin.module(buffer-results-to-out-params{modify-public-functions})").run(module)
    Erase(doomed="memref.copy").run(module)
    with pytest.raises(PyoptError, match=r"changed the meaning of @main: result 0 was .*, and is now unspecified"):
        checker.after(Erase(), module)


SEEDS = [3, 4, 5, 7, 12, 13, 17]


@pytest.mark.parametrize("seed", SEEDS)
def test_random_programs_keep_their_results_and_leak_nothing(seed):
    assert buffer_programs.check(seed)


def test_mlir_opt_accepts_what_the_passes_give():
    passes = "one-shot-bufferize{bufferize-function-boundaries},ownership-based-buffer-deallocation"
    texts = [str(after(buffer_programs.program(seed), passes)) for seed in SEEDS[:4]]
    command = [tool("mlir-opt-22"), "--split-input-file"]
    subprocess.run(command, input="\n// -----\n".join(texts), capture_output=True, text=True, check=True)
