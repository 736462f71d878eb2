// REQUIRES: mlir-opt
// RUN: mlir-opt-22 %s --mlir-print-op-generic --mlir-print-debuginfo -o %t.same
// RUN: pyopt %s --diff-with=%t.same
// RUN: sed '/^  %b = /i %extra = arith.xori %x, %x : i32' %s > %t.other
// RUN: not pyopt %s --diff-with=%t.other > %t.diff 2>&1
// RUN: grep '^[-+] ' %t.diff | paste -s | FileCheck %s

// Form, names and locations are no difference, and one new op does not renumber the rest.

func.func @f(%x: i32) -> i32 {
  %a = arith.muli %x, %x : i32
  %b = arith.addi %a, %x : i32
  %c = arith.subi %b, %a : i32
  return %c : i32
}

// CHECK: {{^}}+ %extra = arith.xori %x, %x : i32{{$}}
