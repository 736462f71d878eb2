func.func @main(%x: tensor<2x3xf32>, %scale: tensor<f32>) -> tensor<2xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %sums = stablehlo.reduce(%x init: %zero) applies stablehlo.add across dimensions = [1]
      : (tensor<2x3xf32>, tensor<f32>) -> tensor<2xf32>
  %scales = stablehlo.broadcast_in_dim %scale, dims = [] : (tensor<f32>) -> tensor<2xf32>
  %scaled = stablehlo.multiply %sums, %scales : tensor<2xf32>
  return %scaled : tensor<2xf32>
}
func.func @eighth(%n: i32) -> i32 {
  %eight = arith.constant 8 : i32
  %q = arith.divsi %n, %eight : i32
  return %q : i32
}
