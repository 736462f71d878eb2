func.func private @yes() -> tensor<f32>
func.func private @no() -> tensor<f32>
func.func @main(%p: tensor<i1>) -> (tensor<f32>, tensor<f32>) {
  %a = "tf.If"(%p) <{else_branch = @no, is_stateless = true, then_branch = @yes}> : (tensor<i1>) -> tensor<f32>
  %b = "tf.If"(%p) <{else_branch = @yes, is_stateless = true, then_branch = @no}> : (tensor<i1>) -> tensor<f32>
  return %a, %b : tensor<f32>, tensor<f32>
}
