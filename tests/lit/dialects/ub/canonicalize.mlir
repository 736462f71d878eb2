// RUN: pyopt %s --canonicalize=test-convergence | FileCheck %s

// Inserting an element leaves that one defined.
func.func @poison_spreads(%x: f32, %c: i1, %i: index) -> (i1, f32, tensor<2xf32>) {
  %poison = ub.poison : f32
  %tensor = ub.poison : tensor<2xf32>
  %sum = arith.addf %x, %poison : f32
  %0 = math.isnan %sum : f32
  %1 = arith.select %c, %poison, %x : f32
  %2 = tensor.insert %x into %tensor[%i] : tensor<2xf32>
  return %0, %1, %2 : i1, f32, tensor<2xf32>
}
// CHECK-LABEL: func.func @poison_spreads(
// CHECK-NEXT: %0 = ub.poison : tensor<2xf32>
// CHECK-NEXT: %1 = ub.poison : i1
// CHECK-NEXT: %inserted = tensor.insert %arg0 into %0[%arg2] : tensor<2xf32>
// CHECK-NEXT: return %1, %arg0, %inserted : i1, f32, tensor<2xf32>
