// RUN: pyopt %s | pyopt | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt | FileCheck %s

// Every op, and the form in which it is written back.

func.func @all(%z: complex<f32>, %x: f32, %n: i32) {
  %0 = complex.constant [1.0 : f32, -2.0 : f32] : complex<f32>
  %1 = complex.create %x, %x : complex<f32>
  %2 = complex.re %z : complex<f32>
  %3 = complex.im %z : complex<f32>
  %4 = complex.abs %z : complex<f32>
  %5 = complex.angle %z : complex<f32>
  %6 = complex.neg %z : complex<f32>
  %7 = complex.conj %z : complex<f32>
  %8 = complex.sign %z : complex<f32>
  %9 = complex.cos %z : complex<f32>
  %10 = complex.sin %z : complex<f32>
  %11 = complex.tan %z : complex<f32>
  %12 = complex.tanh %z : complex<f32>
  %13 = complex.exp %z : complex<f32>
  %14 = complex.expm1 %z : complex<f32>
  %15 = complex.log %z : complex<f32>
  %16 = complex.log1p %z : complex<f32>
  %17 = complex.sqrt %z : complex<f32>
  %18 = complex.rsqrt %z : complex<f32>
  %19 = complex.add %z, %z : complex<f32>
  %20 = complex.sub %z, %z : complex<f32>
  %21 = complex.mul %z, %z : complex<f32>
  %22 = complex.pow %z, %z : complex<f32>
  %23 = complex.atan2 %z, %z : complex<f32>
  %24 = complex.eq %z, %z : complex<f32>
  %25 = complex.neq %z, %z : complex<f32>
  %26 = complex.div %z, %z fastmath<fast> : complex<f32>
  %27 = complex.powi %z, %n : complex<f32>, i32
  %28 = complex.bitcast %z {number = #complex.number<:f32 0.1, -2.0>} : complex<f32> to i64
  return
}
// CHECK-LABEL: func.func @all(
// CHECK-NEXT: %cst = complex.constant [1.000000e+00 : f32, -2.000000e+00 : f32] : complex<f32>
// CHECK-NEXT: %0 = complex.create %arg1, %arg1 : complex<f32>
// CHECK-NEXT: %1 = complex.re %arg0 : complex<f32>
// CHECK-NEXT: %2 = complex.im %arg0 : complex<f32>
// CHECK-NEXT: %3 = complex.abs %arg0 : complex<f32>
// CHECK-NEXT: %4 = complex.angle %arg0 : complex<f32>
// CHECK-NEXT: %5 = complex.neg %arg0 : complex<f32>
// CHECK-NEXT: %6 = complex.conj %arg0 : complex<f32>
// CHECK-NEXT: %7 = complex.sign %arg0 : complex<f32>
// CHECK-NEXT: %8 = complex.cos %arg0 : complex<f32>
// CHECK-NEXT: %9 = complex.sin %arg0 : complex<f32>
// CHECK-NEXT: %10 = complex.tan %arg0 : complex<f32>
// CHECK-NEXT: %11 = complex.tanh %arg0 : complex<f32>
// CHECK-NEXT: %12 = complex.exp %arg0 : complex<f32>
// CHECK-NEXT: %13 = complex.expm1 %arg0 : complex<f32>
// CHECK-NEXT: %14 = complex.log %arg0 : complex<f32>
// CHECK-NEXT: %15 = complex.log1p %arg0 : complex<f32>
// CHECK-NEXT: %16 = complex.sqrt %arg0 : complex<f32>
// CHECK-NEXT: %17 = complex.rsqrt %arg0 : complex<f32>
// CHECK-NEXT: %18 = complex.add %arg0, %arg0 : complex<f32>
// CHECK-NEXT: %19 = complex.sub %arg0, %arg0 : complex<f32>
// CHECK-NEXT: %20 = complex.mul %arg0, %arg0 : complex<f32>
// CHECK-NEXT: %21 = complex.pow %arg0, %arg0 : complex<f32>
// CHECK-NEXT: %22 = complex.atan2 %arg0, %arg0 : complex<f32>
// CHECK-NEXT: %23 = complex.eq %arg0, %arg0 : complex<f32>
// CHECK-NEXT: %24 = complex.neq %arg0, %arg0 : complex<f32>
// CHECK-NEXT: %25 = complex.div %arg0, %arg0 fastmath<fast> : complex<f32>
// CHECK-NEXT: %26 = complex.powi %arg0, %arg2 : complex<f32>, i32
// CHECK-NEXT: %27 = complex.bitcast %arg0 {number = #complex.number<:f32 1.000000e-01, -2.000000e+00> : complex<f32>} : complex<f32> to i64
// CHECK-NEXT: return
