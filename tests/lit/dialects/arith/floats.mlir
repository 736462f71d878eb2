// RUN: pyopt %s --split-input-file --canonicalize | FileCheck %s
// Rules for floats, and for casts.

func.func @signed_zeros(%x: f32) -> (f32, f32, f32, f32) {
  %zero = arith.constant 0.0 : f32
  %minus_zero = arith.constant -0.0 : f32
  %a = arith.addf %x, %minus_zero : f32
  %b = arith.mulf %x, %zero fastmath<nnan,nsz> : f32
  %stays = arith.addf %x, %zero : f32
  %stays_too = arith.mulf %x, %zero : f32
  return %a, %b, %stays, %stays_too : f32, f32, f32, f32
}
// CHECK-LABEL: func.func @signed_zeros(%arg0: f32) -> (f32, f32, f32, f32) {
// CHECK-NEXT:    %cst = arith.constant 0.000000e+00 : f32
// CHECK-NEXT:    %0 = arith.addf %arg0, %cst : f32
// CHECK-NEXT:    %1 = arith.mulf %arg0, %cst : f32
// CHECK-NEXT:    return %arg0, %cst, %0, %1 : f32, f32, f32, f32
// CHECK-NEXT:  }

// -----

func.func @own_precision() -> (bf16, f8E5M2, f128) {
  %a = arith.constant 256.0 : bf16
  %b = arith.constant 1.0 : bf16
  %0 = arith.addf %a, %b : bf16
  %c = arith.constant 57344.0 : f8E5M2
  %1 = arith.addf %c, %c : f8E5M2
  %d = arith.constant 1.0 : f128
  %e = arith.constant 3.0 : f128
  %2 = arith.divf %d, %e : f128
  return %0, %1, %2 : bf16, f8E5M2, f128
}
// CHECK-LABEL: func.func @own_precision() -> (bf16, f8E5M2, f128) {
// CHECK-NEXT:    %cst = arith.constant 2.560000e+02 : bf16
// CHECK-NEXT:    %cst_0 = arith.constant 0x7C : f8E5M2
// CHECK-NEXT:    %cst_1 = arith.constant 0.333333333333333333333333333333333317 : f128
// CHECK-NEXT:    return %cst, %cst_0, %cst_1 : bf16, f8E5M2, f128
// CHECK-NEXT:  }

// -----

func.func @negations(%x: f32, %y: f32) -> (f32, f32, f32) {
  %0 = arith.negf %x : f32
  %1 = arith.negf %y : f32
  %a = arith.negf %0 : f32
  %b = arith.divf %0, %1 : f32
  %stays = arith.mulf %0, %y : f32
  return %a, %b, %stays : f32, f32, f32
}
// CHECK-LABEL: func.func @negations(%arg0: f32, %arg1: f32) -> (f32, f32, f32) {
// CHECK-NEXT:    %0 = arith.negf %arg0 : f32
// CHECK-NEXT:    %1 = arith.divf %arg0, %arg1 : f32
// CHECK-NEXT:    %2 = arith.mulf %0, %arg1 : f32
// CHECK-NEXT:    return %arg0, %1, %2 : f32, f32, f32
// CHECK-NEXT:  }

// -----

func.func @compare_converted_integer(%small: i8, %large: i32) -> (i1, i1, i1) {
  %bound = arith.constant 4.5 : f32
  %huge = arith.constant 16777216.0 : f32
  %0 = arith.sitofp %small : i8 to f32
  %1 = arith.sitofp %large : i32 to f32
  %a = arith.cmpf olt, %0, %bound : f32
  %b = arith.cmpf oeq, %0, %bound : f32
  %stays = arith.cmpf oeq, %1, %huge : f32
  return %a, %b, %stays : i1, i1, i1
}
// CHECK-LABEL: func.func @compare_converted_integer(%arg0: i8, %arg1: i32) -> (i1, i1, i1) {
// CHECK-NEXT:    %false = arith.constant false
// CHECK-NEXT:    %c4_i8 = arith.constant 4 : i8
// CHECK-NEXT:    %cst = arith.constant 0x4B800000 : f32
// CHECK-NEXT:    %0 = arith.sitofp %arg1 : i32 to f32
// CHECK-NEXT:    %1 = arith.cmpi sle, %arg0, %c4_i8 : i8
// CHECK-NEXT:    %2 = arith.cmpf oeq, %0, %cst : f32
// CHECK-NEXT:    return %1, %false, %2 : i1, i1, i1
// CHECK-NEXT:  }

// -----

func.func @chains_of_casts(%x: i8, %f: f16) -> (i64, i16, f16, i32) {
  %0 = arith.extui %x : i8 to i32
  %a = arith.extsi %0 : i32 to i64
  %b = arith.trunci %0 : i32 to i16
  %1 = arith.extf %f : f16 to f64
  %c = arith.truncf %1 : f64 to f16
  %2 = arith.extsi %x : i8 to i16
  %stays = arith.extui %2 : i16 to i32
  return %a, %b, %c, %stays : i64, i16, f16, i32
}
// CHECK-LABEL: func.func @chains_of_casts(%arg0: i8, %arg1: f16) -> (i64, i16, f16, i32) {
// CHECK-NEXT:    %0 = arith.extui %arg0 : i8 to i64
// CHECK-NEXT:    %1 = arith.extui %arg0 : i8 to i16
// CHECK-NEXT:    %2 = arith.extsi %arg0 : i8 to i16
// CHECK-NEXT:    %3 = arith.extui %2 : i16 to i32
// CHECK-NEXT:    return %0, %1, %arg1, %3 : i64, i16, f16, i32
// CHECK-NEXT:  }
