// RUN: pyopt %s --split-input-file --verify-diagnostics --tfr-decompose
// An op that does not fit its definition.

tfr.func @tf__pass(%x: !tfr.tensor) -> !tfr.tensor {
  tfr.return %x : !tfr.tensor
}
func.func @f(%x: tensor<f32>) {
  // expected-error @+1 {{Denied unregistered attribute was found: extra}}
  %0 = "tf.Pass"(%x) {extra = 1} : (tensor<f32>) -> tensor<f32>
  return
}

// -----

tfr.func @tf__pass(%x: !tfr.tensor, %axis: i64 {tfr.name = "axis"}) -> !tfr.tensor {
  tfr.return %x : !tfr.tensor
}
func.func @f(%x: tensor<f32>) {
  // expected-error @+1 {{requires attribute 'axis', which has no default}}
  %0 = "tf.Pass"(%x) : (tensor<f32>) -> tensor<f32>
  return
}
