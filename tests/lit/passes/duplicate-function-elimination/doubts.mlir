// RUN: pyopt %s --split-input-file --duplicate-function-elimination | FileCheck %s
// RUN: pyopt %s --split-input-file --carry-dialects=affine,flow,iree_tensor_ext,math,memref,stablehlo,tensor,util --duplicate-function-elimination | FileCheck %s

// The target is a string, though it is written like a symbol.

func.func private @a(%x: tensor<f32>) -> tensor<f32> {
  return %x : tensor<f32>
}
func.func private @topk(%x: tensor<f32>) -> tensor<f32> {
  return %x : tensor<f32>
}
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %0 = call @topk(%x) : (tensor<f32>) -> tensor<f32>
  %1 = stablehlo.custom_call @topk(%0) : (tensor<f32>) -> tensor<f32>
  return %1 : tensor<f32>
}

// CHECK: call @a(
// CHECK: stablehlo.custom_call @topk(
// CHECK-LABEL: {{^// -+$}}

// -----

// A function that a foreign type names stays defined, or the type is retargeted.

func.func private @g() {
  return
}
func.func private @g2() {
  return
}
func.func @f() {
  %0 = "t.make"() : () -> !foo.closure<@g2>
  return
}

// CHECK: func.func private @{{g}}()
// CHECK: {{func.func private @g2\(|closure<@g>}}
