// RUN: pyopt %s --canonicalize 2>&1 | FileCheck %s

// A wrapped op with a property that pyopt lacks is left as it is, like any other.

// CHECK: warning: 'tf.Const' does not fit pyopt's definition of it
// CHECK: "tf.Const"() <{payload = dense<1> : tensor<i32>}>
func.func @f() -> tensor<i32> {
  %0 = tf_executor.graph {
    %one, %control = tf_executor.island wraps "tf.Const"() <{payload = dense<1> : tensor<i32>}> : () -> tensor<i32>
    tf_executor.fetch %one : tensor<i32>
  }
  return %0 : tensor<i32>
}
