// RUN: pyopt %s --run | FileCheck %s

// The power 0.5 is no square root: of -0.0 it is 0.0, and of -inf it is inf.

// CHECK-COUNT-2: dense<[0x7F800000, 0.000000e+00, 3.000000e+00]>
// CHECK-NEXT:    0x7F800000 : f32
func.func @main() -> (tensor<3xf32>, tensor<3xf32>, f32) {
  %x = stablehlo.constant dense<[0xFF800000, -0.0, 9.0]> : tensor<3xf32>
  %halves = stablehlo.constant dense<0.5> : tensor<3xf32>
  %0 = stablehlo.power %x, %halves : tensor<3xf32>
  %1 = math.powf %x, %halves : tensor<3xf32>
  %lowest = arith.constant 0xFF800000 : f32
  %half = arith.constant 0.5 : f32
  %2 = math.powf %lowest, %half : f32
  return %0, %1, %2 : tensor<3xf32>, tensor<3xf32>, f32
}
