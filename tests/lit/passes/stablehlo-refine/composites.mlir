// RUN: pyopt %s --stablehlo-legalize-composite-to-call=except=my.kept,my.other | FileCheck %s

func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %0 = stablehlo.composite "my.gelu" %x {decomposition = @body, composite_attributes = {approximate}, mhlo.sharding = "{replicated}"} : (tensor<f32>) -> tensor<f32>
  %1 = stablehlo.composite "my.kept" %0 {decomposition = @body} : (tensor<f32>) -> tensor<f32>
  return %1 : tensor<f32>
}
func.func private @body(tensor<f32>) -> tensor<f32>

// CHECK:      %0 = call @body(%arg0) {mhlo.sharding = "{replicated}"} : (tensor<f32>) -> tensor<f32>
// CHECK-NEXT: stablehlo.composite "my.kept" %0
