func.func @f(%image: tensor<8x8xf32>) -> tensor<4x2xf32> {
  %0 = grid.pool %image over <sizes = [2, 4]> by <sum> : tensor<8x8xf32>
  return %0 : tensor<4x2xf32>
}
