// RUN: pyopt %s --canonicalize=test-convergence | FileCheck %s

// As in C, the angle of the origin follows the signs of its zeros.
func.func @atan2_of_zeros() -> (f32, f32, f32) {
  %zero = arith.constant 0.0 : f32
  %minus = arith.constant -0.0 : f32
  %0 = math.atan2 %zero, %zero : f32
  %1 = math.atan2 %zero, %minus : f32
  %2 = math.atan2 %minus, %minus : f32
  return %0, %1, %2 : f32, f32, f32
}
// CHECK-LABEL: func.func @atan2_of_zeros(
// CHECK-NEXT: %cst = arith.constant 0.000000e+00 : f32
// CHECK-NEXT: %cst_0 = arith.constant 3.14159274 : f32
// CHECK-NEXT: %cst_1 = arith.constant -3.14159274 : f32
// CHECK-NEXT: return %cst, %cst_0, %cst_1 : f32, f32, f32

func.func @not_to_nan() -> (f32, f32, tensor<2xf16>, tensor<2xf16>) {
  %zero = arith.constant 0.0 : f32
  %minus = arith.constant -1.0 : f32
  %good = arith.constant dense<[4.0, 2.0]> : tensor<2xf16>
  %bad = arith.constant dense<[4.0, -2.0]> : tensor<2xf16>
  %0 = math.log %zero : f32
  %1 = math.log %minus : f32
  %2 = math.sqrt %good : tensor<2xf16>
  %3 = math.sqrt %bad : tensor<2xf16>
  return %0, %1, %2, %3 : f32, f32, tensor<2xf16>, tensor<2xf16>
}
// CHECK-LABEL: func.func @not_to_nan(
// CHECK-NEXT: %cst = arith.constant dense<[2.000000e+00, 1.414060e+00]> : tensor<2xf16>
// CHECK-NEXT: %cst_0 = arith.constant -1.000000e+00 : f32
// CHECK-NEXT: %cst_1 = arith.constant dense<[4.000000e+00, -2.000000e+00]> : tensor<2xf16>
// CHECK-NEXT: %cst_2 = arith.constant 0xFF800000 : f32
// CHECK-NEXT: %0 = math.log %cst_0 : f32
// CHECK-NEXT: %1 = math.sqrt %cst_1 : tensor<2xf16>
// CHECK-NEXT: return %cst_2, %0, %cst, %1 : f32, f32, tensor<2xf16>, tensor<2xf16>

func.func @rounding() -> (tensor<4xf64>, tensor<4xf64>) {
  %x = arith.constant dense<[0.49999999999999994, 2.5, -0.25, -3.5]> : tensor<4xf64>
  %0 = math.round %x : tensor<4xf64>
  %1 = math.roundeven %x : tensor<4xf64>
  return %0, %1 : tensor<4xf64>, tensor<4xf64>
}
// CHECK-LABEL: func.func @rounding(
// CHECK-NEXT: %cst = arith.constant dense<[0.000000e+00, 3.000000e+00, -0.000000e+00, -4.000000e+00]> : tensor<4xf64>
// CHECK-NEXT: %cst_0 = arith.constant dense<[0.000000e+00, 2.000000e+00, -0.000000e+00, -4.000000e+00]> : tensor<4xf64>
// CHECK-NEXT: return %cst, %cst_0 : tensor<4xf64>, tensor<4xf64>

func.func @integers() -> (i8, i8, i8, i8, i8, i8) {
  %zero = arith.constant 0 : i8
  %three = arith.constant 3 : i8
  %minus = arith.constant -3 : i8
  %0 = math.ctlz %three : i8
  %1 = math.cttz %zero : i8
  %2 = math.ctpop %minus : i8
  %3 = math.ipowi %minus, %three : i8
  %4 = math.ipowi %three, %minus : i8
  %5 = math.ipowi %zero, %minus : i8
  return %0, %1, %2, %3, %4, %5 : i8, i8, i8, i8, i8, i8
}
// CHECK-LABEL: func.func @integers(
// CHECK-NEXT: %c0_i8 = arith.constant 0 : i8
// CHECK-NEXT: %c-3_i8 = arith.constant -3 : i8
// CHECK-NEXT: %c6_i8 = arith.constant 6 : i8
// CHECK-NEXT: %c8_i8 = arith.constant 8 : i8
// CHECK-NEXT: %c7_i8 = arith.constant 7 : i8
// CHECK-NEXT: %c-27_i8 = arith.constant -27 : i8
// CHECK-NEXT: %0 = math.ipowi %c0_i8, %c-3_i8 : i8
// CHECK-NEXT: return %c6_i8, %c8_i8, %c7_i8, %c-27_i8, %c0_i8, %0 : i8, i8, i8, i8, i8, i8
