// RUN: pyopt %s --loop-invariant-code-motion | FileCheck %s
// The loop may never run, and the dynamic sizes need not fit then.

// CHECK: tosa.add %arg3, %arg3
// CHECK-NEXT: tosa.abs %arg1
// CHECK-NEXT: scf.for
// CHECK-NEXT: tosa.add %arg1, %arg2
// CHECK-NEXT: tosa.reshape
func.func @sizes(%n: index, %a: tensor<?xf32>, %b: tensor<?xf32>, %c: tensor<4xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %square = tosa.const_shape {values = dense<2> : tensor<2xindex>} : () -> !tosa.shape<2>
  scf.for %i = %c0 to %n step %c1 {
    %0 = tosa.add %a, %b : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
    %1 = tosa.reshape %a, %square : (tensor<?xf32>, !tosa.shape<2>) -> tensor<2x2xf32>
    %2 = tosa.add %c, %c : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
    %3 = tosa.abs %a : (tensor<?xf32>) -> tensor<?xf32>
  }
  return
}
