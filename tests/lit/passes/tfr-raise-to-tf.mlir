// RUN: pyopt %s --tfr-raise-to-tf --verify-diagnostics | FileCheck %s
// RUN: pyopt %s --tfr-raise-to-tf=materialize-derived-attrs --verify-diagnostics | FileCheck %s --check-prefix=DERIVED

tfr.func @tf__cut_(!tfr.tensor<i32_>, !tfr.tensor<T>, i64 {tfr.name = "parts", tfr.default = 2}) -> (!tfr.tensor_list<parts, T>, !tfr.tensor<i1_>) attributes {T, i1_, i32_, parts}
tfr.func @tf__add_n_(!tfr.tensor_list<N, T>) -> !tfr.tensor<T> attributes {N, T}
tfr.func @tf__identity_n_(!tfr.tensor_list<T>) -> !tfr.tensor_list<T> attributes {T}
tfr.func @tf___fused_mat_mul_(!tfr.tensor<T>, i1 {tfr.name = "transpose_a"}) -> !tfr.tensor<T> attributes {T}
tfr.func @tf__vague_() -> !tfr.tensor<T> attributes {T}

// CHECK-LABEL: @lists
// CHECK-NEXT:    %0 = "tf.Cast"(%arg0) <{Truncate = false}> : (tensor<i64>) -> tensor<*xi32>
// CHECK-NEXT:    %1:3 = "tf.Cut"(%0, %arg1) {device = "d", parts = 2 : i64} : (tensor<*xi32>, tensor<4xf32>) -> (tensor<*xf32>, tensor<*xf32>, tensor<*xi1>)
// CHECK-NEXT:    %2:2 = "tf.IdentityN"(%1#0, %1#1)
// CHECK-NEXT:    %3 = "tf.AddN"(%2#0, %2#1) : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
// CHECK-NEXT:    return %3, %1#2
// DERIVED:       "tf.IdentityN"(%1#0, %1#1) {T = [f32, f32]}
// DERIVED-NEXT:  "tf.AddN"(%2#0, %2#1) {N = 2 : i32, T = f32}
func.func @lists(%axis: tensor<i64>, %x: tensor<4xf32>) -> (tensor<*xf32>, tensor<*xi1>) {
  %0 = "tfr.cast"(%axis) : (tensor<i64>) -> !tfr.tensor
  %1 = "tfr.cast"(%x) : (tensor<4xf32>) -> !tfr.tensor
  %parts, %ok = tfr.call @tf__cut(%0, %1) {device = "d"} : (!tfr.tensor, !tfr.tensor) -> (!tfr.tensor_list, !tfr.tensor)
  %same = tfr.call @tf__identity_n(%parts) : (!tfr.tensor_list) -> !tfr.tensor_list
  %sum = tfr.call @tf__add_n(%same) : (!tfr.tensor_list) -> !tfr.tensor
  %2 = "tfr.cast"(%sum) : (!tfr.tensor) -> tensor<*xf32>
  %3 = "tfr.cast"(%ok) : (!tfr.tensor) -> tensor<*xi1>
  return %2, %3 : tensor<*xf32>, tensor<*xi1>
}

// CHECK-LABEL: @some_stay
// CHECK:         "tf._FusedMatMul"(%arg0) <{transpose_a = true}>
// CHECK:         tfr.call @tf___fused_mat_mul(%{{.*}}, %arg1)
// CHECK-NEXT:    tfr.call @tf___fused_mat_mul(%{{.*}}) : (!tfr.tensor)
// CHECK-NEXT:    tfr.call @tf__undeclared
// CHECK-NEXT:    tfr.call @tf__vague
func.func @some_stay(%x: tensor<2x2xf32>, %unknown: i1) {
  %true = arith.constant true
  %0 = "tfr.cast"(%x) : (tensor<2x2xf32>) -> !tfr.tensor
  %1 = tfr.call @tf___fused_mat_mul(%0, %true) : (!tfr.tensor, i1) -> !tfr.tensor
  %2 = tfr.call @tf___fused_mat_mul(%1, %unknown) : (!tfr.tensor, i1) -> !tfr.tensor
  %no_default = tfr.call @tf___fused_mat_mul(%1) : (!tfr.tensor) -> !tfr.tensor
  %3 = tfr.call @tf__undeclared(%0) : (!tfr.tensor) -> !tfr.tensor
  // expected-error @+1 {{type T can't be resolved for the signature of the op}}
  %4 = tfr.call @tf__vague() : () -> !tfr.tensor
  return
}
