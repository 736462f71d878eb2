// RUN: pyopt %s --tf-executor-graph-pruning=ops-to-preserve=tf.Wanted | FileCheck %s

// CHECK-LABEL: @kept
// CHECK:         "tf.Input"
// CHECK-NEXT:    "tf.Wanted"
// CHECK-NEXT:    "tf.CheckNumerics"
// CHECK-NEXT:    NextIteration.Source
// CHECK-NEXT:    "tf.Step"
// CHECK-NEXT:    NextIteration.Sink
// CHECK-NEXT:    tf_executor.fetch
func.func @kept(%x: tensor<f32>) {
  tf_executor.graph {
    %in:2 = tf_executor.island wraps "tf.Input"() : () -> tensor<f32>
    %wanted = tf_executor.island wraps "tf.Wanted"(%in#0) : (tensor<f32>) -> ()
    %dead:2 = tf_executor.island(%wanted) wraps "tf.Dead"() : () -> tensor<f32>
    %must:2 = tf_executor.island wraps "tf.CheckNumerics"(%x) {message = ""} : (tensor<f32>) -> tensor<f32>
    %next:3 = tf_executor.NextIteration.Source : tensor<f32>
    %step:2 = tf_executor.island wraps "tf.Step"(%next#0) : (tensor<f32>) -> tensor<f32>
    tf_executor.NextIteration.Sink[%next#1] %step#0 : tensor<f32>
    %unused:3 = tf_executor.NextIteration.Source : tensor<f32>
    tf_executor.NextIteration.Sink[%unused#1] %dead#0 : tensor<f32>
    tf_executor.fetch %next#2 : !tf_executor.control
  }
  return
}

// CHECK-LABEL: @main
// CHECK:         "tf.MayBeFetchedLater"
func.func @main() {
  tf_executor.graph {
    %0 = tf_executor.island wraps "tf.MayBeFetchedLater"() : () -> ()
  }
  return
}
