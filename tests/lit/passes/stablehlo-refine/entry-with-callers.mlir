// RUN: pyopt %s --stablehlo-refine-shapes | FileCheck %s
// RUN: not pyopt %s --stablehlo-refine-arguments='types=tensor<3xf32>,tensor<2xf32>' 2>&1 | FileCheck %s --check-prefix=ARGS

// ARGS: error: @main is used in the module, which may give it other arguments
// CHECK: @main({{.*}}) -> tensor<?xf32>
// CHECK-NEXT: stablehlo.abs %arg0 : tensor<3xf32>
func.func @main(%a: tensor<3xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
  %0 = stablehlo.abs %a : (tensor<3xf32>) -> tensor<?xf32>
  %1 = stablehlo.negate %0 : tensor<?xf32>
  return %1 : tensor<?xf32>
}

func.func @other(%a: tensor<3xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
  %0 = call @main(%a, %b) : (tensor<3xf32>, tensor<?xf32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}
