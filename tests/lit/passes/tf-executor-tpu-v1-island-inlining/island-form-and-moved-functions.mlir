// RUN: pyopt %s --tf-executor-tpu-v1-island-inlining | FileCheck %s

// The inlined op has a call-site location, so its island loses the short form.
// Leftover functions go to the end of the parent, in order, with their visibility.

func.func @main(%a: tensor<f32>) -> tensor<f32> {
  %0 = tf_executor.graph {
    %o0, %c0 = tf_executor.island wraps "tf.PartitionedCall"(%a) {config = "", config_proto = "", executor_type = "", f = @_tpu_v1_compat_outlined::@f} : (tensor<f32>) -> tensor<f32>
    %o1, %c1 = tf_executor.island wraps "tf.Exp"(%o0) : (tensor<f32>) -> tensor<f32>
    tf_executor.fetch %o1 : tensor<f32>
  }
  return %0 : tensor<f32>
}
module @_tpu_v1_compat_outlined {
  func.func nested @z(%a: tensor<f32>) -> tensor<f32> {
    %0 = "tf.Abs"(%a) : (tensor<f32>) -> tensor<f32>
    return %0 : tensor<f32>
  }
  func.func nested @f(%a: tensor<f32>) -> tensor<f32> {
    %0 = "tf.Neg"(%a) : (tensor<f32>) -> tensor<f32>
    return %0 : tensor<f32>
  }
  func.func @y(%a: tensor<f32>) -> tensor<f32> {
    %0 = "tf.Abs"(%a) : (tensor<f32>) -> tensor<f32>
    return %0 : tensor<f32>
  }
}
func.func @last(%a: tensor<f32>) -> tensor<f32> {
  %0 = "tf.Abs"(%a) : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}

// CHECK: tf_executor.island {
// CHECK-NEXT: %[[X:[^ ]+]] = "tf.Neg"
// CHECK-NEXT: tf_executor.yield %[[X]]
// CHECK: tf_executor.island wraps "tf.Exp"
// CHECK-NOT: module
// CHECK: func.func @last(
// CHECK-NOT: module
// CHECK: func.func nested @z(
// CHECK-NOT: module
// CHECK: func.func @y(
// CHECK-NOT: {{func.func|module}}
