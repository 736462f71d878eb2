// x * (3 - 2) + 0.0 is not quite x: it turns -0.0 into 0.0.
func.func @f(%x: tensor<2xf32>) -> tensor<2xf32> {
  %three = stablehlo.constant dense<3.0> : tensor<2xf32>
  %two = stablehlo.constant dense<2.0> : tensor<2xf32>
  %zero = stablehlo.constant dense<0.0> : tensor<2xf32>
  %one = stablehlo.subtract %three, %two : tensor<2xf32>
  %product = stablehlo.multiply %x, %one : tensor<2xf32>
  %sum = stablehlo.add %product, %zero : tensor<2xf32>
  return %sum : tensor<2xf32>
}
