// RUN: pyopt %s --lower-to-llvm --check-passes -o /dev/null 2>&1 | FileCheck %s
// The conditional becomes branches once the region around it has, and nothing warns of that.

// CHECK-NOT: warning
// CHECK: 1 of 1 functions ran
func.func @square_or_double(%m: memref<i32>, %c: i1) -> i32 {
  %old = memref.generic_atomic_rmw %m[] : memref<i32> {
  ^bb0(%x: i32):
    %new = scf.if %c -> i32 {
      %square = arith.muli %x, %x : i32
      scf.yield %square : i32
    } else {
      %double = arith.addi %x, %x : i32
      scf.yield %double : i32
    }
    memref.atomic_yield %new : i32
  }
  return %old : i32
}
