func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %result = tf_executor.graph {
    %a:2 = tf_executor.island wraps "tf.Neg"(%x) {_xla_compile_device_type = "TPU"} : (tensor<f32>) -> tensor<f32>
    %b:2 = tf_executor.island wraps "tf.Exp"(%a#0) {_xla_compile_device_type = "TPU"} : (tensor<f32>) -> tensor<f32>
    tf_executor.fetch %b#0 : tensor<f32>
  }
  return %result : tensor<f32>
}
