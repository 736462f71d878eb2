// RUN: pyopt %s --stablehlo-aggressive-folder | FileCheck %s --check-prefixes=CHECK,USUAL
// RUN: pyopt %s '--stablehlo-aggressive-folder=optimize-float fold-op-element-limit=2' | FileCheck %s --check-prefixes=CHECK,OTHER

// CHECK-LABEL: @by_the_specification
// CHECK-DAG:   stablehlo.constant dense<true> : tensor<i1>
// CHECK-DAG:   stablehlo.constant dense<[-56, 2]> : tensor<2xi8>
// CHECK-DAG:   stablehlo.constant dense<2.560000e+02> : tensor<bf16>
// CHECK-NOT:   stablehlo.add
func.func @by_the_specification() -> (tensor<i1>, tensor<2xi8>, tensor<bf16>) {
  %true = stablehlo.constant dense<true> : tensor<i1>
  %0 = stablehlo.add %true, %true : tensor<i1>
  %bytes = stablehlo.constant dense<[100, 1]> : tensor<2xi8>
  %1 = stablehlo.add %bytes, %bytes : tensor<2xi8>
  %large = stablehlo.constant dense<256.0> : tensor<bf16>
  %one = stablehlo.constant dense<1.0> : tensor<bf16>
  %2 = stablehlo.add %large, %one : tensor<bf16>
  return %0, %1, %2 : tensor<i1>, tensor<2xi8>, tensor<bf16>
}

// The limit does not count the elements of a splat.
// CHECK-LABEL: @sizes
// CHECK-DAG:   stablehlo.constant dense<9> : tensor<100000x100000xi32>
// USUAL-DAG:   stablehlo.constant dense<[1, 4, 9]> : tensor<3xi32>
// OTHER:       stablehlo.multiply {{.*}} : tensor<3xi32>
// CHECK:       stablehlo.broadcast_in_dim
func.func @sizes() -> (tensor<100000x100000xi32>, tensor<3xi32>, tensor<2x3xi32>) {
  %three = stablehlo.constant dense<3> : tensor<i32>
  %all = stablehlo.broadcast_in_dim %three, dims = [] : (tensor<i32>) -> tensor<100000x100000xi32>
  %0 = stablehlo.multiply %all, %all : tensor<100000x100000xi32>
  %row = stablehlo.constant dense<[1, 2, 3]> : tensor<3xi32>
  %1 = stablehlo.multiply %row, %row : tensor<3xi32>
  %2 = stablehlo.broadcast_in_dim %row, dims = [1] : (tensor<3xi32>) -> tensor<2x3xi32>
  return %0, %1, %2 : tensor<100000x100000xi32>, tensor<3xi32>, tensor<2x3xi32>
}

// How a sum of floats is rounded depends on the order, which a target chooses.
// CHECK-LABEL: @sums
// CHECK-DAG:   stablehlo.constant dense<25> : tensor<i32>
// OTHER-DAG:   stablehlo.constant dense<7.000000e+00> : tensor<f32>
// USUAL:       stablehlo.reduce
func.func @sums() -> (tensor<i32>, tensor<f32>) {
  %n = stablehlo.constant dense<[3, 4]> : tensor<2xi32>
  %0 = stablehlo.dot_general %n, %n, contracting_dims = [0] x [0] : (tensor<2xi32>, tensor<2xi32>) -> tensor<i32>
  %x = stablehlo.convert %n : (tensor<2xi32>) -> tensor<2xf32>
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %1 = stablehlo.reduce(%x init: %zero) applies stablehlo.add across dimensions = [0] : (tensor<2xf32>, tensor<f32>) -> tensor<f32>
  return %0, %1 : tensor<i32>, tensor<f32>
}

// CHECK-LABEL: @left_alone
// CHECK:       stablehlo.sqrt
// CHECK-NEXT:  stablehlo.convert
// CHECK-NEXT:  stablehlo.optimization_barrier
// CHECK-NEXT:  stablehlo.custom_call @Sharding
// CHECK-NEXT:  stablehlo.multiply %arg0
func.func @left_alone(%n: tensor<i8>) -> (tensor<f32>, tensor<i8>, tensor<f32>, tensor<f32>, tensor<i8>) {
  %x = stablehlo.constant dense<-300.0> : tensor<f32>
  %one = stablehlo.constant dense<1> : tensor<i8>
  %0 = stablehlo.sqrt %x : tensor<f32>
  %1 = stablehlo.convert %x : (tensor<f32>) -> tensor<i8>
  %2 = stablehlo.optimization_barrier %x : tensor<f32>
  %3 = stablehlo.custom_call @Sharding(%x) : (tensor<f32>) -> tensor<f32>
  %4 = stablehlo.multiply %n, %one : tensor<i8>
  return %0, %1, %2, %3, %4 : tensor<f32>, tensor<i8>, tensor<f32>, tensor<f32>, tensor<i8>
}
