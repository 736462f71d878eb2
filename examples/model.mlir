// Two layers share @dense, which calls @relu. After the pass, each call has a function of its own.
module attributes {tf.versions = {producer = 2474 : i32}} {
  func.func @main(%x: tensor<4x8xf32>, %w1: tensor<8x8xf32>, %w2: tensor<8x8xf32>) -> tensor<4x8xf32> {
    %h = "tf.PartitionedCall"(%x, %w1) <{config = "", config_proto = "", executor_type = "", f = @dense}> : (tensor<4x8xf32>, tensor<8x8xf32>) -> tensor<4x8xf32>
    %y = "tf.PartitionedCall"(%h, %w2) <{config = "", config_proto = "", executor_type = "", f = @dense}> : (tensor<4x8xf32>, tensor<8x8xf32>) -> tensor<4x8xf32>
    return %y : tensor<4x8xf32>
  }
  func.func private @dense(%x: tensor<4x8xf32>, %w: tensor<8x8xf32>) -> tensor<4x8xf32> {
    %0 = "tf.MatMul"(%x, %w) : (tensor<4x8xf32>, tensor<8x8xf32>) -> tensor<4x8xf32>
    %1 = call @relu(%0) : (tensor<4x8xf32>) -> tensor<4x8xf32>
    return %1 : tensor<4x8xf32>
  }
  func.func private @relu(%x: tensor<4x8xf32>) -> tensor<4x8xf32> {
    %zero = stablehlo.constant dense<0.0> : tensor<4x8xf32>
    %0 = stablehlo.maximum %x, %zero : tensor<4x8xf32>
    return %0 : tensor<4x8xf32>
  }
}
