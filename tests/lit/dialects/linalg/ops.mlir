// RUN: pyopt %s --mlir-print-op-generic | pyopt --mlir-print-op-generic=false | grep . > %t
// RUN: grep '^[^/]' %s | diff - %t
// Every op of linalg comes back from generic form as it is written here.

#map = affine_map<(d0, d1, d2) -> (d2, d0)>
#map1 = affine_map<(d0, d1, d2) -> (d2, d1)>
#map2 = affine_map<(d0, d1, d2) -> (d0, d1)>
#map3 = affine_map<(d0, d1) -> (d1)>
#map4 = affine_map<(d0, d1) -> (d0, d1)>
#map5 = affine_map<(d0, d1) -> (d1, d0)>
#map6 = affine_map<(d0, d1, d2) -> (d0, d2)>
#map7 = affine_map<(d0, d1, d2) -> (d0, d2 floordiv 2)>
#map8 = affine_map<(d0, d1, d2) -> (d1, d2)>
#map9 = affine_map<(d0, d1, d2) -> (d1)>
module {
  func.func @stated(%arg0: tensor<4x4xf32>, %arg1: tensor<4x4xf32>, %arg2: tensor<4xf32>, %arg3: f32, %arg4: memref<4x4xf32>, %arg5: tensor<1x4x4xf32>, %arg6: tensor<4x4xi8>, %arg7: tensor<2x2x2x2xf32>, %arg8: index, %arg9: memref<4xf32>, %arg10: f16, %arg11: tensor<4x4xi1>) {
    %0 = linalg.matmul {note} ins(%arg0, %arg1 : tensor<4x4xf32>, tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>) -> tensor<4x4xf32>
    %1 = linalg.matmul indexing_maps = [#map, #map1, #map2] {cast = #linalg.type_fn<cast_unsigned>} ins(%arg6, %arg1 : tensor<4x4xi8>, tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>) -> tensor<4x4xf32>
    %2 = linalg.contract indexing_maps = [#map, #map1, #map2] {cast = #linalg.type_fn<cast_signed>} ins(%arg6, %arg1 : tensor<4x4xi8>, tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>) -> tensor<4x4xf32>
    %3 = linalg.elementwise kind=#linalg.elementwise_kind<add> ins(%arg0, %arg1 : tensor<4x4xf32>, tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>) -> tensor<4x4xf32>
    %4 = linalg.elementwise kind=#linalg.elementwise_kind<exp> indexing_maps = [#map3, #map4] {note} ins(%arg2 : tensor<4xf32>) outs(%arg0 : tensor<4x4xf32>) -> tensor<4x4xf32>
    %mapped = linalg.map { arith.addf } ins(%arg0, %arg1 : tensor<4x4xf32>, tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>) {note}
    %mapped_0 = linalg.map ins(%arg0, %arg1 : tensor<4x4xf32>, tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>) {note}
      (%in: f32, %in_2: f32, %init: f32) {
        %11 = arith.subf %in_2, %in : f32
        linalg.yield %11 : f32
      }
    %reduced = linalg.reduce { arith.addf {fastmath = #arith.fastmath<fast>} } ins(%arg0 : tensor<4x4xf32>) outs(%arg2 : tensor<4xf32>) dimensions = [1]  {note}
    %reduced_1:2 = linalg.reduce ins(%arg0, %arg0 : tensor<4x4xf32>, tensor<4x4xf32>) outs(%arg2, %arg2 : tensor<4xf32>, tensor<4xf32>) dimensions = [1]  {note}
      (%in: f32, %in_2: f32, %init: f32, %init_3: f32) {
        linalg.yield %in, %in_2 {note} : f32, f32
      }
    %transposed = linalg.transpose ins(%arg0 : tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>) permutation = [1, 0]  {note}
    %broadcasted = linalg.broadcast ins(%arg2 : tensor<4xf32>) outs(%arg0 : tensor<4x4xf32>) dimensions = [1]  {note}
    linalg.broadcast ins(%arg9 : memref<4xf32>) outs(%arg4 : memref<4x4xf32>) dimensions = [1] 
    %5 = linalg.softmax {note} dimension(1) ins(%arg0 : tensor<4x4xf32>) outs(%arg0 : tensor<4x4xf32>) -> tensor<4x4xf32>
    %pack = linalg.pack %arg0 padding_value(%arg3 : f32) outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [2, 2] into %arg7 {note} : tensor<4x4xf32> -> tensor<2x2x2x2xf32>
    %unpack = linalg.unpack %arg7 inner_dims_pos = [0, 1] inner_tiles = [2, 2] into %arg0 : tensor<2x2x2x2xf32> -> tensor<4x4xf32>
    %6 = linalg.fill ins(%arg3 : f32) outs(%arg0 : tensor<4x4xf32>) -> tensor<4x4xf32>
    %7 = linalg.batch_matmul ins(%arg5, %arg5 : tensor<1x4x4xf32>, tensor<1x4x4xf32>) outs(%arg5 : tensor<1x4x4xf32>) -> tensor<1x4x4xf32>
    %8 = linalg.batch_reduce_matmul ins(%arg5, %arg5 : tensor<1x4x4xf32>, tensor<1x4x4xf32>) outs(%arg0 : tensor<4x4xf32>) -> tensor<4x4xf32>
    %9:2 = linalg.generic {doc = "x", indexing_maps = [#map5, #map4], iterator_types = ["parallel", "reduction"], library_call = "y"} outs(%arg0, %arg0 : tensor<4x4xf32>, tensor<4x4xf32>) attrs =  {note} {
    ^bb0(%out: f32, %out_2: f32):
      %11 = linalg.index 0 {note} : index
      linalg.yield %out, %out_2 : f32, f32
    } -> (tensor<4x4xf32>, tensor<4x4xf32>)
    linalg.copy ins(%arg4 : memref<4x4xf32>) outs(%arg4 : memref<4x4xf32>)
    %10 = linalg.matvec ins(%arg0, %arg2 : tensor<4x4xf32>, tensor<4xf32>) outs(%arg2 : tensor<4xf32>) -> tensor<4xf32>
    return
  }
  func.func @scaled(%arg0: tensor<4x4xf8E5M2>, %arg1: tensor<4x2xf8E8M0FNU>, %arg2: tensor<4x4xi8>, %arg3: tensor<4xf16>, %arg4: tensor<4x4xf32>) {
    %0 = linalg.scaled_contract indexing_maps = [#map6, #map7, #map8, #map9, #map2] ins(%arg0, %arg1, %arg2, %arg3 : tensor<4x4xf8E5M2>, tensor<4x2xf8E8M0FNU>, tensor<4x4xi8>, tensor<4xf16>) outs(%arg4 : tensor<4x4xf32>) -> tensor<4x4xf32>
    return
  }
  func.func @packed_buffers(%arg0: memref<4x4xf32>, %arg1: memref<2x2x2x2xf32>) {
    linalg.pack %arg0 inner_dims_pos = [0, 1] inner_tiles = [2, 2] into %arg1 : memref<4x4xf32> -> memref<2x2x2x2xf32>
    linalg.unpack %arg1 inner_dims_pos = [0, 1] inner_tiles = [2, 2] into %arg0 : memref<2x2x2x2xf32> -> memref<4x4xf32>
    return
  }
  func.func @winograd(%arg0: tensor<2x3x3x5xf32>, %arg1: tensor<6x6x5x2xf32>, %arg2: tensor<2x6x6x5xf32>, %arg3: tensor<6x6x1x1x2x5xf32>, %arg4: tensor<2x4x4x5xf32>) {
    %0 = linalg.winograd_filter_transform fmr(F_4_3) ins(%arg0 : tensor<2x3x3x5xf32>) outs(%arg1 : tensor<6x6x5x2xf32>) -> tensor<6x6x5x2xf32>
    %1 = linalg.winograd_input_transform fmr(F_4_3) ins(%arg2 : tensor<2x6x6x5xf32>) outs(%arg3 : tensor<6x6x1x1x2x5xf32>) -> tensor<6x6x1x1x2x5xf32>
    %2 = linalg.winograd_output_transform fmr(F_4_3) ins(%arg3 : tensor<6x6x1x1x2x5xf32>) outs(%arg4 : tensor<2x4x4x5xf32>) -> tensor<2x4x4x5xf32>
    return
  }
  func.func @named(%arg0: memref<f32>, %arg1: memref<?xf32>, %arg2: memref<?x?xf32>, %arg3: memref<?x?x?xf32>, %arg4: memref<?x?x?x?xf32>, %arg5: memref<?x?x?x?x?xf32>, %arg6: memref<?x?x?x?x?x?xf32>, %arg7: f32, %arg8: f64, %arg9: i32, %arg10: memref<?xi1>, %arg11: memref<?xi32>) {
    linalg.exp ins(%arg1 : memref<?xf32>) outs(%arg1 : memref<?xf32>)
    linalg.log ins(%arg1 : memref<?xf32>) outs(%arg1 : memref<?xf32>)
    linalg.abs ins(%arg1 : memref<?xf32>) outs(%arg1 : memref<?xf32>)
    linalg.ceil ins(%arg1 : memref<?xf32>) outs(%arg1 : memref<?xf32>)
    linalg.floor ins(%arg1 : memref<?xf32>) outs(%arg1 : memref<?xf32>)
    linalg.negf ins(%arg1 : memref<?xf32>) outs(%arg1 : memref<?xf32>)
    linalg.reciprocal ins(%arg1 : memref<?xf32>) outs(%arg1 : memref<?xf32>)
    linalg.round ins(%arg1 : memref<?xf32>) outs(%arg1 : memref<?xf32>)
    linalg.sqrt ins(%arg1 : memref<?xf32>) outs(%arg1 : memref<?xf32>)
    linalg.rsqrt ins(%arg1 : memref<?xf32>) outs(%arg1 : memref<?xf32>)
    linalg.square ins(%arg1 : memref<?xf32>) outs(%arg1 : memref<?xf32>)
    linalg.tanh ins(%arg1 : memref<?xf32>) outs(%arg1 : memref<?xf32>)
    linalg.erf ins(%arg1 : memref<?xf32>) outs(%arg1 : memref<?xf32>)
    linalg.add {t.functions = [#linalg.unary_fn<exp>, #linalg.binary_fn<add>, #linalg.ternary_fn<select>]} ins(%arg1, %arg1 : memref<?xf32>, memref<?xf32>) outs(%arg1 : memref<?xf32>)
    linalg.sub ins(%arg1, %arg1 : memref<?xf32>, memref<?xf32>) outs(%arg1 : memref<?xf32>)
    linalg.mul ins(%arg1, %arg1 : memref<?xf32>, memref<?xf32>) outs(%arg1 : memref<?xf32>)
    linalg.div ins(%arg1, %arg1 : memref<?xf32>, memref<?xf32>) outs(%arg1 : memref<?xf32>)
    linalg.max ins(%arg1, %arg1 : memref<?xf32>, memref<?xf32>) outs(%arg1 : memref<?xf32>)
    linalg.min ins(%arg1, %arg1 : memref<?xf32>, memref<?xf32>) outs(%arg1 : memref<?xf32>)
    linalg.powf ins(%arg1, %arg1 : memref<?xf32>, memref<?xf32>) outs(%arg1 : memref<?xf32>)
    linalg.select ins(%arg10, %arg1, %arg1 : memref<?xi1>, memref<?xf32>, memref<?xf32>) outs(%arg1 : memref<?xf32>)
    linalg.copy ins(%arg1 : memref<?xf32>) outs(%arg1 : memref<?xf32>)
    linalg.fill ins(%arg7 : f32) outs(%arg1 : memref<?xf32>)
    linalg.fill_rng_2d ins(%arg8, %arg8, %arg9 : f64, f64, i32) outs(%arg2 : memref<?x?xf32>)
    linalg.dot ins(%arg1, %arg1 : memref<?xf32>, memref<?xf32>) outs(%arg0 : memref<f32>)
    linalg.matvec ins(%arg2, %arg1 : memref<?x?xf32>, memref<?xf32>) outs(%arg1 : memref<?xf32>)
    linalg.vecmat ins(%arg1, %arg2 : memref<?xf32>, memref<?x?xf32>) outs(%arg1 : memref<?xf32>)
    linalg.matmul ins(%arg2, %arg2 : memref<?x?xf32>, memref<?x?xf32>) outs(%arg2 : memref<?x?xf32>)
    linalg.batch_matvec ins(%arg3, %arg2 : memref<?x?x?xf32>, memref<?x?xf32>) outs(%arg2 : memref<?x?xf32>)
    linalg.batch_vecmat ins(%arg2, %arg3 : memref<?x?xf32>, memref<?x?x?xf32>) outs(%arg2 : memref<?x?xf32>)
    linalg.batch_matmul ins(%arg3, %arg3 : memref<?x?x?xf32>, memref<?x?x?xf32>) outs(%arg3 : memref<?x?x?xf32>)
    linalg.batch_reduce_matmul ins(%arg3, %arg3 : memref<?x?x?xf32>, memref<?x?x?xf32>) outs(%arg2 : memref<?x?xf32>)
    linalg.mmt4d ins(%arg4, %arg4 : memref<?x?x?x?xf32>, memref<?x?x?x?xf32>) outs(%arg4 : memref<?x?x?x?xf32>)
    linalg.batch_mmt4d ins(%arg5, %arg5 : memref<?x?x?x?x?xf32>, memref<?x?x?x?x?xf32>) outs(%arg5 : memref<?x?x?x?x?xf32>)
    linalg.matmul_transpose_a ins(%arg2, %arg2 : memref<?x?xf32>, memref<?x?xf32>) outs(%arg2 : memref<?x?xf32>)
    linalg.matmul_transpose_b ins(%arg2, %arg2 : memref<?x?xf32>, memref<?x?xf32>) outs(%arg2 : memref<?x?xf32>)
    linalg.batch_matmul_transpose_a ins(%arg3, %arg3 : memref<?x?x?xf32>, memref<?x?x?xf32>) outs(%arg3 : memref<?x?x?xf32>)
    linalg.batch_matmul_transpose_b ins(%arg3, %arg3 : memref<?x?x?xf32>, memref<?x?x?xf32>) outs(%arg3 : memref<?x?x?xf32>)
    linalg.conv_1d ins(%arg1, %arg1 : memref<?xf32>, memref<?xf32>) outs(%arg1 : memref<?xf32>)
    linalg.conv_2d ins(%arg2, %arg2 : memref<?x?xf32>, memref<?x?xf32>) outs(%arg2 : memref<?x?xf32>)
    linalg.conv_3d ins(%arg3, %arg3 : memref<?x?x?xf32>, memref<?x?x?xf32>) outs(%arg3 : memref<?x?x?xf32>)
    linalg.conv_1d_nwc_wcf {dilations = dense<2> : tensor<1xi64>, strides = dense<3> : tensor<1xi64>} ins(%arg3, %arg3 : memref<?x?x?xf32>, memref<?x?x?xf32>) outs(%arg3 : memref<?x?x?xf32>)
    linalg.conv_1d_ncw_fcw ins(%arg3, %arg3 : memref<?x?x?xf32>, memref<?x?x?xf32>) outs(%arg3 : memref<?x?x?xf32>)
    linalg.conv_2d_nhwc_hwcf {dilations = dense<2> : tensor<2xi64>, strides = dense<3> : tensor<2xi64>} ins(%arg4, %arg4 : memref<?x?x?x?xf32>, memref<?x?x?x?xf32>) outs(%arg4 : memref<?x?x?x?xf32>)
    linalg.conv_2d_nhwc_fhwc ins(%arg4, %arg4 : memref<?x?x?x?xf32>, memref<?x?x?x?xf32>) outs(%arg4 : memref<?x?x?x?xf32>)
    linalg.conv_2d_nchw_fchw ins(%arg4, %arg4 : memref<?x?x?x?xf32>, memref<?x?x?x?xf32>) outs(%arg4 : memref<?x?x?x?xf32>)
    linalg.conv_2d_ngchw_fgchw ins(%arg5, %arg5 : memref<?x?x?x?x?xf32>, memref<?x?x?x?x?xf32>) outs(%arg5 : memref<?x?x?x?x?xf32>)
    linalg.conv_2d_ngchw_gfchw ins(%arg5, %arg5 : memref<?x?x?x?x?xf32>, memref<?x?x?x?x?xf32>) outs(%arg5 : memref<?x?x?x?x?xf32>)
    linalg.conv_2d_nhwgc_gfhwc ins(%arg5, %arg5 : memref<?x?x?x?x?xf32>, memref<?x?x?x?x?xf32>) outs(%arg5 : memref<?x?x?x?x?xf32>)
    linalg.conv_3d_ndhwc_dhwcf {dilations = dense<2> : tensor<3xi64>, strides = dense<3> : tensor<3xi64>} ins(%arg5, %arg5 : memref<?x?x?x?x?xf32>, memref<?x?x?x?x?xf32>) outs(%arg5 : memref<?x?x?x?x?xf32>)
    linalg.conv_3d_ncdhw_fcdhw ins(%arg5, %arg5 : memref<?x?x?x?x?xf32>, memref<?x?x?x?x?xf32>) outs(%arg5 : memref<?x?x?x?x?xf32>)
    linalg.depthwise_conv_1d_nwc_wc ins(%arg3, %arg2 : memref<?x?x?xf32>, memref<?x?xf32>) outs(%arg3 : memref<?x?x?xf32>)
    linalg.depthwise_conv_1d_ncw_cw ins(%arg3, %arg2 : memref<?x?x?xf32>, memref<?x?xf32>) outs(%arg3 : memref<?x?x?xf32>)
    linalg.depthwise_conv_1d_nwc_wcm ins(%arg3, %arg3 : memref<?x?x?xf32>, memref<?x?x?xf32>) outs(%arg4 : memref<?x?x?x?xf32>)
    linalg.depthwise_conv_2d_nhwc_hwc ins(%arg4, %arg3 : memref<?x?x?x?xf32>, memref<?x?x?xf32>) outs(%arg4 : memref<?x?x?x?xf32>)
    linalg.depthwise_conv_2d_nchw_chw ins(%arg4, %arg3 : memref<?x?x?x?xf32>, memref<?x?x?xf32>) outs(%arg4 : memref<?x?x?x?xf32>)
    linalg.depthwise_conv_2d_nhwc_hwcm ins(%arg4, %arg4 : memref<?x?x?x?xf32>, memref<?x?x?x?xf32>) outs(%arg5 : memref<?x?x?x?x?xf32>)
    linalg.depthwise_conv_3d_ndhwc_dhwc ins(%arg5, %arg4 : memref<?x?x?x?x?xf32>, memref<?x?x?x?xf32>) outs(%arg5 : memref<?x?x?x?x?xf32>)
    linalg.depthwise_conv_3d_ncdhw_cdhw ins(%arg5, %arg4 : memref<?x?x?x?x?xf32>, memref<?x?x?x?xf32>) outs(%arg5 : memref<?x?x?x?x?xf32>)
    linalg.depthwise_conv_3d_ndhwc_dhwcm ins(%arg5, %arg5 : memref<?x?x?x?x?xf32>, memref<?x?x?x?x?xf32>) outs(%arg6 : memref<?x?x?x?x?x?xf32>)
    linalg.quantized_matmul ins(%arg2, %arg2, %arg7, %arg7 : memref<?x?xf32>, memref<?x?xf32>, f32, f32) outs(%arg2 : memref<?x?xf32>)
    linalg.quantized_batch_matmul ins(%arg3, %arg3, %arg7, %arg7 : memref<?x?x?xf32>, memref<?x?x?xf32>, f32, f32) outs(%arg3 : memref<?x?x?xf32>)
    linalg.conv_2d_nhwc_hwcf_q ins(%arg4, %arg4, %arg7, %arg7 : memref<?x?x?x?xf32>, memref<?x?x?x?xf32>, f32, f32) outs(%arg4 : memref<?x?x?x?xf32>)
    linalg.conv_2d_nhwc_fhwc_q ins(%arg4, %arg4, %arg7, %arg7 : memref<?x?x?x?xf32>, memref<?x?x?x?xf32>, f32, f32) outs(%arg4 : memref<?x?x?x?xf32>)
    linalg.conv_2d_nchw_fchw_q ins(%arg4, %arg4, %arg7, %arg7 : memref<?x?x?x?xf32>, memref<?x?x?x?xf32>, f32, f32) outs(%arg4 : memref<?x?x?x?xf32>)
    linalg.conv_2d_ngchw_gfchw_q ins(%arg5, %arg5, %arg7, %arg7 : memref<?x?x?x?x?xf32>, memref<?x?x?x?x?xf32>, f32, f32) outs(%arg5 : memref<?x?x?x?x?xf32>)
    linalg.conv_2d_nhwgc_gfhwc_q ins(%arg5, %arg5, %arg7, %arg7 : memref<?x?x?x?x?xf32>, memref<?x?x?x?x?xf32>, f32, f32) outs(%arg5 : memref<?x?x?x?x?xf32>)
    linalg.conv_3d_ndhwc_dhwcf_q ins(%arg5, %arg5, %arg7, %arg7 : memref<?x?x?x?x?xf32>, memref<?x?x?x?x?xf32>, f32, f32) outs(%arg5 : memref<?x?x?x?x?xf32>)
    linalg.depthwise_conv_2d_nhwc_hwc_q ins(%arg4, %arg3, %arg7, %arg7 : memref<?x?x?x?xf32>, memref<?x?x?xf32>, f32, f32) outs(%arg4 : memref<?x?x?x?xf32>)
    linalg.depthwise_conv_2d_nhwc_hwcm_q ins(%arg4, %arg4, %arg7, %arg7 : memref<?x?x?x?xf32>, memref<?x?x?x?xf32>, f32, f32) outs(%arg5 : memref<?x?x?x?x?xf32>)
    linalg.pooling_nwc_sum ins(%arg3, %arg1 : memref<?x?x?xf32>, memref<?xf32>) outs(%arg3 : memref<?x?x?xf32>)
    linalg.pooling_nwc_max ins(%arg3, %arg1 : memref<?x?x?xf32>, memref<?xf32>) outs(%arg3 : memref<?x?x?xf32>)
    linalg.pooling_nwc_max_unsigned ins(%arg3, %arg1 : memref<?x?x?xf32>, memref<?xf32>) outs(%arg3 : memref<?x?x?xf32>)
    linalg.pooling_nwc_min ins(%arg3, %arg1 : memref<?x?x?xf32>, memref<?xf32>) outs(%arg3 : memref<?x?x?xf32>)
    linalg.pooling_nwc_min_unsigned ins(%arg3, %arg1 : memref<?x?x?xf32>, memref<?xf32>) outs(%arg3 : memref<?x?x?xf32>)
    linalg.pooling_ncw_sum ins(%arg3, %arg1 : memref<?x?x?xf32>, memref<?xf32>) outs(%arg3 : memref<?x?x?xf32>)
    linalg.pooling_ncw_max ins(%arg3, %arg1 : memref<?x?x?xf32>, memref<?xf32>) outs(%arg3 : memref<?x?x?xf32>)
    linalg.pooling_nhwc_sum ins(%arg4, %arg2 : memref<?x?x?x?xf32>, memref<?x?xf32>) outs(%arg4 : memref<?x?x?x?xf32>)
    linalg.pooling_nhwc_max {dilations = dense<2> : tensor<2xi64>, strides = dense<3> : tensor<2xi64>} ins(%arg4, %arg2 : memref<?x?x?x?xf32>, memref<?x?xf32>) outs(%arg4 : memref<?x?x?x?xf32>)
    linalg.pooling_nhwc_max_unsigned ins(%arg4, %arg2 : memref<?x?x?x?xf32>, memref<?x?xf32>) outs(%arg4 : memref<?x?x?x?xf32>)
    linalg.pooling_nhwc_min ins(%arg4, %arg2 : memref<?x?x?x?xf32>, memref<?x?xf32>) outs(%arg4 : memref<?x?x?x?xf32>)
    linalg.pooling_nhwc_min_unsigned ins(%arg4, %arg2 : memref<?x?x?x?xf32>, memref<?x?xf32>) outs(%arg4 : memref<?x?x?x?xf32>)
    linalg.pooling_nchw_sum ins(%arg4, %arg2 : memref<?x?x?x?xf32>, memref<?x?xf32>) outs(%arg4 : memref<?x?x?x?xf32>)
    linalg.pooling_nchw_max ins(%arg4, %arg2 : memref<?x?x?x?xf32>, memref<?x?xf32>) outs(%arg4 : memref<?x?x?x?xf32>)
    linalg.pooling_ndhwc_sum ins(%arg5, %arg3 : memref<?x?x?x?x?xf32>, memref<?x?x?xf32>) outs(%arg5 : memref<?x?x?x?x?xf32>)
    linalg.pooling_ndhwc_max ins(%arg5, %arg3 : memref<?x?x?x?x?xf32>, memref<?x?x?xf32>) outs(%arg5 : memref<?x?x?x?x?xf32>)
    linalg.pooling_ndhwc_min ins(%arg5, %arg3 : memref<?x?x?x?x?xf32>, memref<?x?x?xf32>) outs(%arg5 : memref<?x?x?x?x?xf32>)
    linalg.div_unsigned ins(%arg11, %arg11 : memref<?xi32>, memref<?xi32>) outs(%arg11 : memref<?xi32>)
    return
  }
}
