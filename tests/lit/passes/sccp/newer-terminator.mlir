// RUN: pyopt %s --sccp | FileCheck %s
// A terminator with a property from another release may do anything, so nothing is assumed of what the loop gives.

func.func @f(%n: index) -> i32 {
  %one = arith.constant 1 : i32
  %0 = "affine.for"(%n, %one) <{lowerBoundMap = affine_map<() -> (0)>, operandSegmentSizes = array<i32: 0, 1, 1>, step = 1 : index, upperBoundMap = affine_map<()[s0] -> (s0)>}> ({
  ^bb0(%i: index, %x: i32):
    "affine.yield"(%x) <{doubled}> : (i32) -> ()
  }) : (index, i32) -> i32
  return %0 : i32
}
// CHECK: "affine.yield"(%arg2) <{doubled}>
// CHECK: return %0 : i32
