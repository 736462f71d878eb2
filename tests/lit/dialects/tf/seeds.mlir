// RUN: pyopt %s --cse --loop-invariant-code-motion --canonicalize --inline --run | FileCheck %s
// RUN: pyopt %s --xla-legalize-tf -o /dev/null 2>&1 | FileCheck %s --check-prefix=LOWERED

// LOWERED-COUNT-4: warning: stablehlo.rng takes no seed
// LOWERED-NOT: warning
!n = tensor<3xf64>
!u = tensor<3xf32>
!i = tensor<3xi32>
!m = tensor<2x5xi64>
func.func private @draw() -> (!u, !n, !i, !m) {
  %shape = "tf.Const"() {value = dense<3> : tensor<1xi32>} : () -> tensor<1xi32>
  %low = "tf.Const"() {value = dense<-5> : tensor<i32>} : () -> tensor<i32>
  %high = "tf.Const"() {value = dense<1000> : tensor<i32>} : () -> tensor<i32>
  %count = "tf.Const"() {value = dense<5> : tensor<i32>} : () -> tensor<i32>
  %logits = "tf.Const"() {value = dense<[[0.0, 1.0, 2.0, 0.5], [0.0, 1.0, 2.0, 0.5]]> : tensor<2x4xf32>} : () -> tensor<2x4xf32>
  %u = "tf.RandomUniform"(%shape) {seed = -7, seed2 = 11} : (tensor<1xi32>) -> !u
  %n = "tf.RandomStandardNormal"(%shape) {seed = -7, seed2 = 11} : (tensor<1xi32>) -> !n
  %i = "tf.RandomUniformInt"(%shape, %low, %high) {seed = -7, seed2 = 11} : (tensor<1xi32>, tensor<i32>, tensor<i32>) -> !i
  %m = "tf.Multinomial"(%logits, %count) {seed = -7, seed2 = 11} : (tensor<2x4xf32>, tensor<i32>) -> !m
  return %u, %n, %i, %m : !u, !n, !i, !m
}

// What TensorFlow gives in two calls.
// CHECK:      dense<[0.00330138206, 0.0421637297, 0.0368318558]>
// CHECK-NEXT: dense<[2.590481859{{.*}}, -0.746523694{{.*}}, -0.365119549{{.*}}]>
// CHECK-NEXT: dense<[887, 59, 109]>
// CHECK-NEXT: [0, 2, 3, 2, 1], [2, 2, 2, 1, 2]
// CHECK-NEXT: dense<[0.708148718, 0.432724118, 0.914842963]>
// CHECK-NEXT: dense<[0.820044320{{.*}}, -0.378009984{{.*}}, -1.595240755{{.*}}]>
// CHECK-NEXT: dense<[320, 359, 27]>
// CHECK-NEXT: [2, 1, 2, 2, 2], [2, 2, 3, 1, 2]
func.func @main() -> (!u, !n, !i, !m, !u, !n, !i, !m) {
  %a:4 = call @draw() : () -> (!u, !n, !i, !m)
  %b:4 = call @draw() : () -> (!u, !n, !i, !m)
  return %a#0, %a#1, %a#2, %a#3, %b#0, %b#1, %b#2, %b#3 : !u, !n, !i, !m, !u, !n, !i, !m
}
