// RUN: pyopt %s --convert-mlprogram-to-memref | FileCheck %s

// CHECK: module @inner
// CHECK-NEXT: ml_program.global public mutable @g(dense<3.000000e+00> : tensor<3xf32>)
ml_program.global public mutable @g(dense<[1,2]> : tensor<2xi32>) : tensor<2xi32>
module @inner {
  ml_program.global public mutable @g(dense<3.0> : tensor<3xf32>) : tensor<3xf32>
}
