// RUN: pyopt %s | pyopt | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt | FileCheck %s

// Every op, and the form in which it is written back.

func.func @all(%x: f32, %t: tensor<2xf16>, %n: i32) {
  %0 = math.absf %x : f32
  %1 = math.acos %x : f32
  %2 = math.acosh %x : f32
  %3 = math.asin %x : f32
  %4 = math.asinh %x : f32
  %5 = math.atan %x : f32
  %6 = math.atanh %x : f32
  %7 = math.cbrt %x : f32
  %8 = math.ceil %x : f32
  %9 = math.cos %x : f32
  %10 = math.cosh %x : f32
  %11 = math.erf %x : f32
  %12 = math.erfc %x : f32
  %13 = math.exp %x : f32
  %14 = math.exp2 %x : f32
  %15 = math.expm1 %x : f32
  %16 = math.floor %x : f32
  %17 = math.log %x : f32
  %18 = math.log10 %x : f32
  %19 = math.log1p %x : f32
  %20 = math.log2 %x : f32
  %21 = math.round %x : f32
  %22 = math.roundeven %x : f32
  %23 = math.rsqrt %x : f32
  %24 = math.sin %x : f32
  %25 = math.sinh %x : f32
  %26 = math.sqrt %x : f32
  %27 = math.tan %x : f32
  %28 = math.trunc %x : f32
  %29 = math.isfinite %x : f32
  %30 = math.isinf %x : f32
  %31 = math.isnan %x : f32
  %32 = math.isnormal %t : tensor<2xf16>
  %33 = math.tanh %t fastmath<nnan,afn> : tensor<2xf16>
  %34 = math.atan2 %x, %x : f32
  %35 = math.copysign %x, %x : f32
  %36 = math.powf %x, %x : f32
  %37 = math.absi %n : i32
  %38 = math.ctlz %n : i32
  %39 = math.ctpop %n : i32
  %40 = math.cttz %n : i32
  %41 = math.ipowi %n, %n : i32
  %42 = math.fpowi %x, %n : f32, i32
  %43 = math.fma %x, %x, %x fastmath<fast> : f32
  %44 = math.clampf %x to [%x, %x] : f32
  %both:2 = math.sincos %x : f32
  return
}
// CHECK-LABEL: func.func @all(
// CHECK-NEXT: %0 = math.absf %arg0 : f32
// CHECK-NEXT: %1 = math.acos %arg0 : f32
// CHECK-NEXT: %2 = math.acosh %arg0 : f32
// CHECK-NEXT: %3 = math.asin %arg0 : f32
// CHECK-NEXT: %4 = math.asinh %arg0 : f32
// CHECK-NEXT: %5 = math.atan %arg0 : f32
// CHECK-NEXT: %6 = math.atanh %arg0 : f32
// CHECK-NEXT: %7 = math.cbrt %arg0 : f32
// CHECK-NEXT: %8 = math.ceil %arg0 : f32
// CHECK-NEXT: %9 = math.cos %arg0 : f32
// CHECK-NEXT: %10 = math.cosh %arg0 : f32
// CHECK-NEXT: %11 = math.erf %arg0 : f32
// CHECK-NEXT: %12 = math.erfc %arg0 : f32
// CHECK-NEXT: %13 = math.exp %arg0 : f32
// CHECK-NEXT: %14 = math.exp2 %arg0 : f32
// CHECK-NEXT: %15 = math.expm1 %arg0 : f32
// CHECK-NEXT: %16 = math.floor %arg0 : f32
// CHECK-NEXT: %17 = math.log %arg0 : f32
// CHECK-NEXT: %18 = math.log10 %arg0 : f32
// CHECK-NEXT: %19 = math.log1p %arg0 : f32
// CHECK-NEXT: %20 = math.log2 %arg0 : f32
// CHECK-NEXT: %21 = math.round %arg0 : f32
// CHECK-NEXT: %22 = math.roundeven %arg0 : f32
// CHECK-NEXT: %23 = math.rsqrt %arg0 : f32
// CHECK-NEXT: %24 = math.sin %arg0 : f32
// CHECK-NEXT: %25 = math.sinh %arg0 : f32
// CHECK-NEXT: %26 = math.sqrt %arg0 : f32
// CHECK-NEXT: %27 = math.tan %arg0 : f32
// CHECK-NEXT: %28 = math.trunc %arg0 : f32
// CHECK-NEXT: %29 = math.isfinite %arg0 : f32
// CHECK-NEXT: %30 = math.isinf %arg0 : f32
// CHECK-NEXT: %31 = math.isnan %arg0 : f32
// CHECK-NEXT: %32 = math.isnormal %arg1 : tensor<2xf16>
// CHECK-NEXT: %33 = math.tanh %arg1 fastmath<nnan,afn> : tensor<2xf16>
// CHECK-NEXT: %34 = math.atan2 %arg0, %arg0 : f32
// CHECK-NEXT: %35 = math.copysign %arg0, %arg0 : f32
// CHECK-NEXT: %36 = math.powf %arg0, %arg0 : f32
// CHECK-NEXT: %37 = math.absi %arg2 : i32
// CHECK-NEXT: %38 = math.ctlz %arg2 : i32
// CHECK-NEXT: %39 = math.ctpop %arg2 : i32
// CHECK-NEXT: %40 = math.cttz %arg2 : i32
// CHECK-NEXT: %41 = math.ipowi %arg2, %arg2 : i32
// CHECK-NEXT: %42 = math.fpowi %arg0, %arg2 : f32, i32
// CHECK-NEXT: %43 = math.fma %arg0, %arg0, %arg0 fastmath<fast> : f32
// CHECK-NEXT: %44 = math.clampf %arg0 to [%arg0, %arg0] : f32
// CHECK-NEXT: %sin, %cos = math.sincos %arg0 : f32
// CHECK-NEXT: return
