// RUN: pyopt %s --lower-to-loops --check-passes --run --input='[100, 101, 3, 4]' --input=1 | FileCheck %s

ml_program.global private mutable @u(dense<[200, 2]> : tensor<2xui8>) : tensor<2xui8>

// CHECK: dense<[1.460000e+02, 8.000000e+00]> : tensor<2xf32>
// CHECK: dense<[7, -54, 9, -1]> : tensor<4xi8>
func.func @main(%a: tensor<4xui8>, %i: index) -> (tensor<2xf32>, tensor<4xui8>) {
  %twice = stablehlo.add %a, %a : tensor<4xui8>
  %part = tensor.extract_slice %twice[1] [2] [1] : tensor<4xui8> to tensor<2xui8>
  %old = ml_program.global_load @u : tensor<2xui8>
  %new = stablehlo.add %old, %part : tensor<2xui8>
  ml_program.global_store @u = %new : tensor<2xui8>
  %0 = stablehlo.convert %new : (tensor<2xui8>) -> tensor<2xf32>
  %one = tensor.extract %twice[%i] : tensor<4xui8>
  %known = arith.constant dense<[7, 8, 9]> : tensor<3xui8>
  %last = stablehlo.constant dense<255> : tensor<ui8>
  %fill = tensor.extract %last[] : tensor<ui8>
  %padded = tensor.pad %known low[0] high[1] {
  ^bb0(%j: index):
    tensor.yield %fill : ui8
  } : tensor<3xui8> to tensor<4xui8>
  %1 = tensor.insert %one into %padded[%i] : tensor<4xui8>
  return %0, %1 : tensor<2xf32>, tensor<4xui8>
}
