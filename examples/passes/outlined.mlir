func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf.PartitionedCall"(%x) <{f = @_tpu_v1_compat_outlined::@f}> {device = "/device:TPU:0"} : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
module @_tpu_v1_compat_outlined {
  func.func nested @f(%x: tensor<f32>) -> tensor<f32> {
    %negated = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
    return %negated : tensor<f32>
  }
}
