// RUN: pyopt %s --inline --cse --symbol-dce | FileCheck %s

func.func @main(%x: tensor<4xf32>, %s: tensor<f32>, %n: tensor<1xi32>, %t: !stablehlo.token) -> (tensor<f32>, tensor<f32>) {
  %pure = stablehlo.custom_call @target(%x) : (tensor<4xf32>) -> tensor<4xf32>
  stablehlo.custom_call @print(%x) : (tensor<4xf32>) -> ()
  %logged = stablehlo.custom_call @target(%x) {has_side_effect = true} : (tensor<4xf32>) -> tensor<4xf32>
  %ordered = stablehlo.custom_call @ordered(%t) : (!stablehlo.token) -> !stablehlo.token
  %draw = stablehlo.rng %s, %s, %n, distribution = UNIFORM : (tensor<f32>, tensor<f32>, tensor<1xi32>) -> tensor<?xf32>
  %named = stablehlo.composite "my.sum" %x, %s {decomposition = @meaning} : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
  %0 = call @meaning(%x, %s) : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
  %1 = call @meaning(%x, %s) : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
  return %0, %1 : tensor<f32>, tensor<f32>
}
func.func private @meaning(%x: tensor<4xf32>, %s: tensor<f32>) -> tensor<f32> {
  %0 = stablehlo.reduce(%x init: %s) applies stablehlo.add across dimensions = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
// A custom call's target is a string, so it keeps no function alive.
func.func private @target(tensor<4xf32>) -> tensor<4xf32>

// CHECK-LABEL: func.func @main
// CHECK-NEXT:    stablehlo.custom_call @print
// CHECK-NEXT:    stablehlo.custom_call @target(%arg0) {has_side_effect = true}
// CHECK-NEXT:    stablehlo.custom_call @ordered
// CHECK-NEXT:    stablehlo.rng
// CHECK-NEXT:    stablehlo.composite
// CHECK-NEXT:    %4 = stablehlo.reduce
// CHECK-NEXT:    return %4, %4
// CHECK:       func.func private @meaning
// CHECK-NOT:   func.func
