// RUN: pyopt %s --split-input-file --canonicalize | FileCheck %s
// Inputs for which mlir-opt 22 gives wrong IR.

// The cast to i8 drops bits, so the way back does not restore them.
func.func @index_cast_through_a_narrower_type(%x: index, %y: i8) -> (index, index, i8) {
  %0 = arith.index_cast %x : index to i8
  %a = arith.index_cast %0 : i8 to index
  %1 = arith.index_castui %x : index to i8
  %b = arith.index_castui %1 : i8 to index
  %2 = arith.index_cast %y : i8 to index
  %folds = arith.index_cast %2 : index to i8
  return %a, %b, %folds : index, index, i8
}
// CHECK-LABEL: func.func @index_cast_through_a_narrower_type(%arg0: index, %arg1: i8) -> (index, index, i8) {
// CHECK-NEXT:    %0 = arith.index_cast %arg0 : index to i8
// CHECK-NEXT:    %1 = arith.index_cast %0 : i8 to index
// CHECK-NEXT:    %2 = arith.index_castui %arg0 : index to i8
// CHECK-NEXT:    %3 = arith.index_castui %2 : i8 to index
// CHECK-NEXT:    return %1, %3, %arg1 : index, index, i8
// CHECK-NEXT:  }

// -----

// Both arguments of the second region must see what the first branch yields.
func.func @if_result_forwarded_twice(%other: i32) -> (i32, i32) {
  %r:2 = scf.while : () -> (i32, i32) {
    %go = "t.more"() : () -> i1
    %v = scf.if %go -> i32 {
      %fresh = "t.next"() : () -> i32
      scf.yield %fresh : i32
    } else {
      scf.yield %other : i32
    }
    scf.condition(%go) %v, %v : i32, i32
  } do {
  ^bb0(%a: i32, %b: i32):
    "t.use"(%a, %b) : (i32, i32) -> ()
    scf.yield
  }
  return %r#0, %r#1 : i32, i32
}
// CHECK-LABEL: func.func @if_result_forwarded_twice(%arg0: i32) -> (i32, i32) {
// CHECK-NEXT:    scf.while : () -> () {
// CHECK-NEXT:      %0 = "t.more"() : () -> i1
// CHECK-NEXT:      scf.condition(%0)
// CHECK-NEXT:    } do {
// CHECK-NEXT:      %0 = "t.next"() : () -> i32
// CHECK-NEXT:      "t.use"(%0, %0) : (i32, i32) -> ()
// CHECK-NEXT:      scf.yield
// CHECK-NEXT:    }
// CHECK-NEXT:    return %arg0, %arg0 : i32, i32
// CHECK-NEXT:  }

// -----

func.func @infinity_to_a_type_without_one() -> (f4E2M1FN, f8E4M3FN, f8E5M2) {
  %infinity = arith.constant 0x7F800000 : f32
  %a = arith.truncf %infinity : f32 to f4E2M1FN
  %b = arith.truncf %infinity : f32 to f8E4M3FN
  %folds = arith.truncf %infinity : f32 to f8E5M2
  return %a, %b, %folds : f4E2M1FN, f8E4M3FN, f8E5M2
}
// CHECK-LABEL: func.func @infinity_to_a_type_without_one() -> (f4E2M1FN, f8E4M3FN, f8E5M2) {
// CHECK-NEXT:    %cst = arith.constant 0x7C : f8E5M2
// CHECK-NEXT:    %cst_0 = arith.constant 0x7F800000 : f32
// CHECK-NEXT:    %0 = arith.truncf %cst_0 : f32 to f4E2M1FN
// CHECK-NEXT:    %1 = arith.truncf %cst_0 : f32 to f8E4M3FN
// CHECK-NEXT:    return %0, %1, %cst : f4E2M1FN, f8E4M3FN, f8E5M2
// CHECK-NEXT:  }

// -----

func.func @beyond_the_range_of_f64() -> (f128, i1) {
  %large = arith.constant 2.0e400 : f128
  %infinity = arith.constant 0x7FFF0000000000000000000000000000 : f128
  %is_finite = arith.cmpf olt, %large, %infinity : f128
  return %large, %is_finite : f128, i1
}
// CHECK-LABEL: func.func @beyond_the_range_of_f64() -> (f128, i1) {
// CHECK-NEXT:    %cst = arith.constant 2.000000e+400 : f128
// CHECK-NEXT:    %true = arith.constant true
// CHECK-NEXT:    return %cst, %true : f128, i1
// CHECK-NEXT:  }
