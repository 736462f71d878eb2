func.func private @branch(tensor<i32>)
func.func @main(%p: tensor<i1>) {
  %k = "tf.Const"() <{value = dense<7> : tensor<i32>}> : () -> tensor<i32>
  "tf.If"(%p, %k) <{else_branch = @branch, then_branch = @branch}> : (tensor<i1>, tensor<i32>) -> ()
  return
}
