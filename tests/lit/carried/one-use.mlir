// RUN: pyopt %s --iree-guarantee-all-funcs-one-use | FileCheck %s
// References in carried text are found and retargeted, and a clone gets values of its own.
func.func @main(%x: tensor<f32>) {
  %0 = acme.call @square(%x) : tensor<f32>
  %1 = acme.call "text" %0 {helpers = [#acme.fn<@square>], note = "@square"}
  return
}
func.func private @square(%x: tensor<f32>) -> tensor<f32> {
  %0 = acme.fold(%a = %x) {
    %1 = acme.multiply %a, %x : tensor<f32>
    acme.yield %1
  }
  return %0 : tensor<f32>
}

// CHECK:      acme.call @square(%arg0)
// CHECK-NEXT: {helpers = [#acme.fn<@square_0>], note = "@square"}
// CHECK:      func.func private @square_0(%arg0: tensor<f32>) -> tensor<f32> {
// CHECK-NEXT:   %0 = acme.fold(%a = %arg0) {
// CHECK-NEXT:     %1 = acme.multiply %a, %arg0 : tensor<f32>
// CHECK-NEXT:     acme.yield %1
// CHECK-NEXT:   }
// CHECK-NEXT:   return %0
