"""What is lowered to `llvm` computes the same, in pyopt's interpreter and under `mlir-runner`."""

from functools import cache

import numpy as np
import programs_to_llvm
import pytest
import scalar_op_programs as programs
from command import natively

import pyopt
from pyopt import Pipeline, PyoptError, parse
from pyopt.passes import ConvertSCFToCF, ConvertToLLVM, LowerToLLVM

_NEAR_ONE = [programs.Case(f"%r = math.{name} %a0 : f32", ["f32"], is_exact=False) for name in ("log1p", "expm1")]
FAMILIES = {
    "i8": lambda: programs.integer_cases("i8"),
    "index": lambda: [case for case in programs.integer_cases("index") if "index." in case.body],
    "f32": lambda: programs.float_cases("f32"),
    "bf16": lambda: list(programs.float_cases("bf16"))[::13],
    "f8": lambda: [c for n, c in enumerate(programs.float_cases("f8E4M3FN")) if n % 12 == 0 or "isnormal" in c.body],
    "rounding": lambda: list(programs.rounding_cases("f32"))[::5],
    "formulas": lambda: _NEAR_ONE,
}


@cache
def lowered(family):
    cases = list(FAMILIES[family]())
    module = parse(text := programs.program(cases))
    passes = [ConvertSCFToCF(), ConvertToLLVM()] if family == "formulas" else [LowerToLLVM()]
    Pipeline(*passes).run(module)
    assert {op.name.partition(".")[0] for op in module.walk()} == {"builtin", "llvm"}
    return cases, text, module


def printed(module, capfd):
    pyopt.run(module)
    return capfd.readouterr().out


@pytest.mark.parametrize("family", FAMILIES)
def test_mlir_runner_gives_each_op_its_meaning_on_edge_values(family, capfd):
    cases, text, module = lowered(family)
    found = natively(str(module), level="-O2")[1].stdout
    assert not list(programs.differences(cases, printed(parse(text), capfd), found))


@pytest.mark.parametrize("family", ["rounding", "formulas"])
def test_the_interpreter_does_too(family, capfd):
    cases, text, module = lowered(family)
    assert not list(programs.differences(cases, printed(parse(text), capfd), printed(module, capfd)))


@pytest.mark.parametrize("seed", range(4))
def test_random_programs_of_each_level_keep_their_results(seed):
    assert programs_to_llvm.check(seed)


def test_loops_in_a_scope_and_complex_functions_come_through():
    module = parse("""func.func @main(%n: index, %x: f64) -> f64 {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %r = memref.alloca_scope -> f64 {
        %sum = memref.alloca(%c1) : memref<?xf64>
        memref.store %x, %sum[%c0] : memref<?xf64>
        scf.parallel (%i) = (%c0) to (%n) step (%c1) {
          memref.atomic_rmw mulf %x, %sum[%c0] : (f64, memref<?xf64>) -> f64
        }
        %v = memref.load %sum[%c0] : memref<?xf64>
        memref.alloca_scope.return %v : f64
      }
      %z = complex.create %r, %x : complex<f64>
      %root = complex.sqrt %z : complex<f64>
      %real = complex.re %root : complex<f64>
      return %real : f64
    }""")
    LowerToLLVM().run(module)
    assert pyopt.run(module, 3, 2.0)[0] == pytest.approx(((16 + 2j) ** 0.5).real)


def test_the_largest_step_does_not_wrap_an_index():
    module = parse("""func.func @main(%n: index) -> index {
      %c1 = arith.constant 1 : index
      %step = arith.constant 0x7FFFFFFFFFFFFFFF : index
      %trips = scf.for %i = %c1 to %n step %step iter_args(%so_far = %c1) -> index {
        %next = arith.addi %so_far, %c1 : index
        scf.yield %next : index
      }
      return %trips : index
    }""")
    LowerToLLVM().run(module)
    assert pyopt.run(module, 5)[0] == 2


def test_each_round_has_its_own_stack_buffer_if_a_callee_may_keep_it():
    module = parse("""func.func private @keep(memref<*xi32>)
    func.func @main(%again: i1) {
      cf.br ^round
    ^round:
      %a = memref.alloca() : memref<i32>
      %any = memref.cast %a : memref<i32> to memref<*xi32>
      call @keep(%any) : (memref<*xi32>) -> ()
      cf.cond_br %again, ^round, ^done
    ^done:
      return
    }""")
    LowerToLLVM().run(module)
    in_entry = {str(op["elem_type"]): op.block.is_entry for op in module.walk() if op.name == "llvm.alloca"}
    assert in_entry == {"i32": False, "!llvm.struct<(ptr, ptr, i64)>": True}


def test_a_function_of_libm_is_called_for_each_element_of_a_vector():
    type_ = "vector<2x2xf32>"
    module = parse(f"func.func @main(%v: {type_}) -> {type_} {{\n%r = math.cbrt %v : {type_}\nreturn %r : {type_}\n}}")
    LowerToLLVM().run(module)
    (rows,) = pyopt.run(module, (np.float32([1, 8]), np.float32([27, -64])))
    assert np.array_equal(rows, [[1, 2], [3, -4]])


def test_a_program_on_buffers_gets_no_copy_and_no_free():
    module = parse("""func.func @main(%a: memref<f32>) -> (memref<f32>, index) {
      %b = memref.alloc() : memref<f32>
      %address = memref.extract_aligned_pointer_as_index %b : memref<f32> -> index
      return %a, %address : memref<f32>, index
    }""")
    LowerToLLVM().run(module)
    assert [str(op["callee"]) for op in module.walk() if op.name == "llvm.call"] == ["@malloc"]


@pytest.mark.parametrize("name", ["arith", "func", "cf"])
def test_a_program_that_is_lowered_in_part_goes_on(name):
    module = parse("""func.func @main(%n: index) -> index {
      %twice = arith.addi %n, %n : index
      cf.br ^done(%twice : index)
    ^done(%r: index):
      return %r : index
    }""")
    pyopt.parse_pipeline(f"builtin.module(convert-{name}-to-llvm,lower-to-llvm)").run(module)
    assert pyopt.run(module, 4)[0] == 8


def test_an_op_that_cannot_be_lowered_is_an_error_at_it():
    text = "func.func @f(%x: f32) -> vector<2xf32> {\n%v = vector.broadcast %x : f32 to vector<2xf32>\n"
    with pytest.raises(PyoptError, match=r":2:6: error: 'vector.broadcast' op could not be lowered"):
        LowerToLLVM().run(parse(text + "return %v : vector<2xf32>\n}"))


def test_inside_one_function_no_symbol_is_touched():
    module = parse("func.func @f() {\n%a = memref.alloc() : memref<f32>\ncall @f() : () -> ()\nreturn\n}")
    warnings = []
    with pyopt.listening(warnings.append):
        pyopt.parse_pipeline("builtin.module(func.func(convert-to-llvm))").run(module)
    assert [op.name for op in module.walk()][1:] == ["func.func", "memref.alloc", "func.call", "func.return"]
    assert [warning.message.partition(": ")[2] for warning in warnings] == [
        "it needs a symbol of the module, so the pass must run on that"
    ] * 2


def test_a_buffer_on_the_stack_ends_with_its_function():
    module = parse("func.func @main() -> memref<f32> {\n%a = memref.alloca() : memref<f32>\nreturn %a : memref<f32>\n}")
    with pytest.raises(PyoptError, match="the buffer has been freed"):
        pyopt.run(module)
