!data = !iree_tensor_ext.dispatch.tensor<readwrite:tensor<f32>>

util.func public @main(%x: tensor<f32>) -> tensor<f32> {
  %0 = flow.dispatch.workgroups(%x) : (tensor<f32>) -> %x = (%data: !data) {
    "acme.update"(%data) : (!data) -> ()
    flow.return
  }
  util.return %0 : tensor<f32>
}
