// RUN: pyopt %s --canonicalize='cse-between-iterations filter-dialects=arith' | FileCheck %s

// Only merging shows that the two are equal. The patterns of `scf` are left out.

func.func @f(%x: i32) -> i32 {
  %a = arith.muli %x, %x : i32
  %b = arith.muli %x, %x : i32
  %d = arith.subi %a, %b : i32
  %true = arith.constant true
  scf.if %true {
    acme.log %d
  }
  return %d : i32
}

// CHECK: scf.if %true {
// CHECK-NEXT: acme.log %c0_i32
