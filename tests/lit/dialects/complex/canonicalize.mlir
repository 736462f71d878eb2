// RUN: pyopt %s --canonicalize=test-convergence | FileCheck %s

func.func @parts(%z: complex<f32>, %w: complex<f32>, %x: f32) -> (complex<f32>, complex<f32>, f32, complex<f32>) {
  %re = complex.re %z : complex<f32>
  %im = complex.im %z : complex<f32>
  %other = complex.im %w : complex<f32>
  %0 = complex.create %re, %im : complex<f32>
  %1 = complex.create %re, %other : complex<f32>
  %made = complex.create %re, %x : complex<f32>
  %negated = complex.neg %made : complex<f32>
  %2 = complex.im %negated : complex<f32>
  %once = complex.conj %z : complex<f32>
  %3 = complex.conj %once : complex<f32>
  return %0, %1, %2, %3 : complex<f32>, complex<f32>, f32, complex<f32>
}
// CHECK-LABEL: func.func @parts(
// CHECK-NEXT: %0 = complex.re %arg0 : complex<f32>
// CHECK-NEXT: %1 = complex.im %arg1 : complex<f32>
// CHECK-NEXT: %2 = complex.create %0, %1 : complex<f32>
// CHECK-NEXT: %3 = arith.negf %arg2 : f32
// CHECK-NEXT: return %arg0, %2, %3, %arg0 : complex<f32>, complex<f32>, f32, complex<f32>

func.func @constants() -> (complex<f32>, f32, complex<f32>) {
  %a = complex.constant [3.0 : f32, 4.0 : f32] : complex<f32>
  %zero = complex.constant [0.0 : f32, 0.0 : f32] : complex<f32>
  %0 = complex.mul %a, %a : complex<f32>
  %1 = complex.abs %a : complex<f32>
  %2 = complex.div %a, %zero : complex<f32>
  return %0, %1, %2 : complex<f32>, f32, complex<f32>
}
// CHECK-LABEL: func.func @constants(
// CHECK-NEXT: %cst = complex.constant [3.000000e+00 : f32, 4.000000e+00 : f32] : complex<f32>
// CHECK-NEXT: %cst_0 = complex.constant [0.000000e+00 : f32, 0.000000e+00 : f32] : complex<f32>
// CHECK-NEXT: %cst_1 = complex.constant [-7.000000e+00 : f32, 2.400000e+01 : f32] : complex<f32>
// CHECK-NEXT: %cst_2 = arith.constant 5.000000e+00 : f32
// CHECK-NEXT: %0 = complex.div %cst, %cst_0 : complex<f32>
// CHECK-NEXT: return %cst_1, %cst_2, %0 : complex<f32>, f32, complex<f32>

// -0 + 0 is +0, infinity times 0 is NaN, and (1 - 1e30) + 1e30 is 0.
func.func @need_flags(%z: complex<f32>, %w: complex<f32>) -> (complex<f32>, complex<f32>, complex<f32>, complex<f32>) {
  %zero = complex.constant [0.0 : f32, 0.0 : f32] : complex<f32>
  %one = complex.constant [1.0 : f32, 0.0 : f32] : complex<f32>
  %0 = complex.add %z, %zero : complex<f32>
  %1 = complex.mul %z, %one : complex<f32>
  %gap = complex.sub %z, %w : complex<f32>
  %2 = complex.add %gap, %w : complex<f32>
  %power = complex.exp %z fastmath<fast> : complex<f32>
  %3 = complex.log %power fastmath<fast> : complex<f32>
  return %0, %1, %2, %3 : complex<f32>, complex<f32>, complex<f32>, complex<f32>
}
// CHECK-LABEL: func.func @need_flags(
// CHECK-NEXT: %cst = complex.constant [0.000000e+00 : f32, 0.000000e+00 : f32] : complex<f32>
// CHECK-NEXT: %cst_0 = complex.constant [1.000000e+00 : f32, 0.000000e+00 : f32] : complex<f32>
// CHECK-NEXT: %0 = complex.add %arg0, %cst : complex<f32>
// CHECK-NEXT: %1 = complex.mul %arg0, %cst_0 : complex<f32>
// CHECK-NEXT: %2 = complex.sub %arg0, %arg1 : complex<f32>
// CHECK-NEXT: %3 = complex.add %2, %arg1 : complex<f32>
// CHECK-NEXT: %4 = complex.exp %arg0 fastmath<fast> : complex<f32>
// CHECK-NEXT: %5 = complex.log %4 fastmath<fast> : complex<f32>
// CHECK-NEXT: return %0, %1, %3, %5 : complex<f32>, complex<f32>, complex<f32>, complex<f32>

func.func @have_flags(%z: complex<f32>, %w: complex<f32>) -> complex<f32> {
  %zero = complex.constant [0.0 : f32, 0.0 : f32] : complex<f32>
  %one = complex.constant [1.0 : f32, 0.0 : f32] : complex<f32>
  %0 = complex.sub %z, %zero : complex<f32>
  %1 = complex.add %0, %zero fastmath<nsz> : complex<f32>
  %2 = complex.mul %1, %one fastmath<nnan,nsz> : complex<f32>
  %3 = complex.sub %2, %w fastmath<fast> : complex<f32>
  %4 = complex.add %w, %3 fastmath<fast> : complex<f32>
  %5 = complex.log %4 fastmath<fast> : complex<f32>
  %6 = complex.exp %5 fastmath<fast> : complex<f32>
  return %6 : complex<f32>
}
// CHECK-LABEL: func.func @have_flags(
// CHECK-NEXT: return %arg0 : complex<f32>

func.func @bitcasts(%n: i64) -> (i64, f64) {
  %z = complex.bitcast %n : i64 to complex<f32>
  %0 = complex.bitcast %z : complex<f32> to i64
  %1 = complex.bitcast %z : complex<f32> to f64
  return %0, %1 : i64, f64
}
// CHECK-LABEL: func.func @bitcasts(
// CHECK-NEXT: %0 = arith.bitcast %arg0 : i64 to f64
// CHECK-NEXT: return %arg0, %0 : i64, f64
