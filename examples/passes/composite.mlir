func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %y = "tf.Double"(%x) : (tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}
tfr.func @tf__double(%x: !tfr.tensor) -> !tfr.tensor {
  %sum = tfr.call @tf__add(%x, %x) : (!tfr.tensor, !tfr.tensor) -> !tfr.tensor
  tfr.return %sum : !tfr.tensor
}
tfr.func @tf__add_(!tfr.tensor<T>, !tfr.tensor<T>) -> !tfr.tensor<T> attributes {T}
