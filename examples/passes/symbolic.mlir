// Twice the rows of x, flattened. The number of rows is symbolic, and must be even.
func.func @main(%x: tensor<?x4xf32>) -> tensor<?xf32> {
  %rows = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?x4xf32>) -> tensor<i32>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %two = stablehlo.constant dense<2> : tensor<i32>
  %odd = stablehlo.remainder %rows, %two : tensor<i32>
  %even = stablehlo.compare EQ, %odd, %zero : (tensor<i32>, tensor<i32>) -> tensor<i1>
  stablehlo.custom_call @shape_assertion(%even, %rows) {error_message = "{0} rows are not even", has_side_effect = true} : (tensor<i1>, tensor<i32>) -> ()
  %flat = call @flatten(%rows, %x) : (tensor<i32>, tensor<?x4xf32>) -> tensor<?xf32>
  %twice = stablehlo.add %flat, %flat : tensor<?xf32>
  return %twice : tensor<?xf32>
}
func.func private @flatten(%rows: tensor<i32>, %x: tensor<?x4xf32>) -> tensor<?xf32> {
  %four = stablehlo.constant dense<4> : tensor<i32>
  %count = stablehlo.multiply %rows, %four : tensor<i32>
  %shape = stablehlo.reshape %count : (tensor<i32>) -> tensor<1xi32>
  %flat = stablehlo.dynamic_reshape %x, %shape : (tensor<?x4xf32>, tensor<1xi32>) -> tensor<?xf32>
  return %flat : tensor<?xf32>
}
