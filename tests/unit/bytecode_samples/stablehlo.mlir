func.func @main(%x: tensor<2x2xf32> {t.a = 1 : i32}, %image: tensor<1x4x4x1xf32>, %at: tensor<1x1xi32>, %bounded: tensor<?xf32, #stablehlo.bounds<4>>, %token: !stablehlo.token) -> tensor<2x2xi1> {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %mask = stablehlo.constant dense<[true, false, false]> : tensor<3xi1>
  %0 = stablehlo.dot_general %x, %x, contracting_dims = [1] x [0], precision = [HIGH, DEFAULT] : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %1 = stablehlo.convolution(%image, %image) dim_numbers = [b, 0, 1, f]x[o, 0, 1, i]->[b, 0, 1, f], window = {stride = [2, 1]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x4x4x1xf32>, tensor<1x4x4x1xf32>) -> tensor<1x1x1x1xf32>
  %2 = "stablehlo.gather"(%x, %at) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 2>}> : (tensor<2x2xf32>, tensor<1x1xi32>) -> tensor<1x2xf32>
  %3 = stablehlo.reduce(%x init: %zero) applies stablehlo.add across dimensions = [0] : (tensor<2x2xf32>, tensor<f32>) -> tensor<2xf32>
  %4 = "stablehlo.all_gather"(%x) <{all_gather_dim = 0 : i64, channel_handle = #stablehlo.channel_handle<handle = 1, type = 0>, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>, use_global_device_ids}> : (tensor<2x2xf32>) -> tensor<4x2xf32>
  %5 = stablehlo.custom_call @target(%x) {called_computations = [@main], has_side_effect = true} : (tensor<2x2xf32>) -> tensor<2x2x!quant.uniform<u8:f32, 0.25:128>>
  %6 = stablehlo.exponential %0 : tensor<2x2xf32>
  %7 = stablehlo.compare LT, %6, %x : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xi1>
  return %7 : tensor<2x2xi1>
}
