// RUN: pyopt %s --split-input-file --verify-diagnostics --stablehlo-refine-arguments='types=tensor<2x?xf32>,tensor<3x!quant.uniform<i8:f32,0.5>>' | FileCheck %s
// RUN: not pyopt %s --split-input-file --stablehlo-refine-arguments='types=tensor<2xf32' 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: error: Invalid type string: tensor<2xf32

func.func @main(%x: tensor<?x?xf32>, %q: tensor<3x!quant.uniform<i8:f32, 0.5>>) -> tensor<?x?xf32> {
  return %x : tensor<?x?xf32>
}
func.func private @other(tensor<?xf32>)
// CHECK-LABEL: func.func @main(%arg0: tensor<2x?xf32>, %arg1: tensor<3x!quant.uniform<i8:f32, 5.000000e-01>>) -> tensor<?x?xf32>
// CHECK-NEXT:    %c = stablehlo.constant
// CHECK-NEXT:    %0 = stablehlo.custom_call @stablehlo.shape_refinement_operand_wrapper(%arg0, %c) {{.*}} -> tensor<?x?xf32>
// CHECK-NEXT:    return %0
// CHECK:       func.func private @other(tensor<?xf32>)

// -----

// expected-error @+1 {{number of refinements must match number of op operands 2 vs 1}}
func.func @too_few(%x: tensor<?x?xf32>) {
  return
}

// -----

// expected-error @+1 {{invalid refinement for argument 0, refinement dimension sizes must match for static dimensions}}
func.func @less_specific(%x: tensor<?x5xf32>, %y: tensor<f32>) {
  return
}

// -----

// expected-error @+1 {{invalid refinement for argument 0, refinement dimension sizes must be within the bounds}}
func.func @beyond_the_bound(%x: tensor<?x?xf32, #stablehlo.bounds<1, ?>>, %y: tensor<f32>) {
  return
}

// -----

// expected-error @+1 {{invalid refinement for argument 1, refinement element types must match}}
func.func @other_element(%x: tensor<*xf32>, %y: tensor<3xi8>) {
  return
}

// -----

// expected-error @+1 {{must have no more than one function or a `main` function}}
module {
  func.func private @a()
  func.func private @b()
}
