// RUN: pyopt %s --mlir-print-op-generic | pyopt --mlir-print-op-generic=false | grep . > %t
// RUN: grep '^[^/]' %s | diff - %t
// Every op, type and attribute of stablehlo comes back from generic form as it is written here,
// which is how iree-opt writes it.

module {
  func.func @elementwise(%arg0: tensor<4xf32>, %arg1: tensor<4xi32>, %arg2: tensor<4xcomplex<f32>>, %arg3: tensor<?xf32>, %arg4: tensor<f32>, %arg5: tensor<i1>, %arg6: tensor<4xi1>) {
    %0 = stablehlo.abs %arg0 : tensor<4xf32>
    %1 = stablehlo.cbrt %arg0 : tensor<4xf32>
    %2 = stablehlo.ceil %arg0 : tensor<4xf32>
    %3 = stablehlo.cosine %arg0 : tensor<4xf32>
    %4 = stablehlo.exp2 %arg0 : tensor<4xf32>
    %5 = stablehlo.exponential %arg0 : tensor<4xf32>
    %6 = stablehlo.exponential_minus_one %arg0 : tensor<4xf32>
    %7 = stablehlo.floor %arg0 : tensor<4xf32>
    %8 = stablehlo.log %arg0 : tensor<4xf32>
    %9 = stablehlo.log2 %arg0 : tensor<4xf32>
    %10 = stablehlo.log_plus_one %arg0 : tensor<4xf32>
    %11 = stablehlo.logistic %arg0 : tensor<4xf32>
    %12 = stablehlo.negate %arg0 : tensor<4xf32>
    %13 = stablehlo.round_nearest_afz %arg0 : tensor<4xf32>
    %14 = stablehlo.round_nearest_even %arg0 : tensor<4xf32>
    %15 = stablehlo.rsqrt %arg0 : tensor<4xf32>
    %16 = stablehlo.sign %arg0 : tensor<4xf32>
    %17 = stablehlo.sine %arg0 : tensor<4xf32>
    %18 = stablehlo.sqrt %arg0 : tensor<4xf32>
    %19 = stablehlo.tan %arg0 : tensor<4xf32>
    %20 = stablehlo.tanh %arg0 {result_accuracy = #stablehlo.result_accuracy<atol = 1.000000e-05, ulps = 2, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>} : tensor<4xf32>
    %21 = stablehlo.count_leading_zeros %arg1 : tensor<4xi32>
    %22 = stablehlo.not %arg1 : tensor<4xi32>
    %23 = stablehlo.popcnt %arg1 : tensor<4xi32>
    %24 = stablehlo.add %arg0, %arg0 : tensor<4xf32>
    %25 = stablehlo.atan2 %arg0, %arg0 : tensor<4xf32>
    %26 = stablehlo.divide %arg0, %arg0 : tensor<4xf32>
    %27 = stablehlo.maximum %arg0, %arg0 : tensor<4xf32>
    %28 = stablehlo.minimum %arg0, %arg0 : tensor<4xf32>
    %29 = stablehlo.multiply %arg0, %arg0 : tensor<4xf32>
    %30 = stablehlo.power %arg0, %arg0 : tensor<4xf32>
    %31 = stablehlo.remainder %arg0, %arg0 : tensor<4xf32>
    %32 = stablehlo.subtract %arg0, %arg0 : tensor<4xf32>
    %33 = stablehlo.and %arg1, %arg1 : tensor<4xi32>
    %34 = stablehlo.or %arg1, %arg1 : tensor<4xi32>
    %35 = stablehlo.xor %arg1, %arg1 : tensor<4xi32>
    %36 = stablehlo.shift_left %arg1, %arg1 : tensor<4xi32>
    %37 = stablehlo.shift_right_arithmetic %arg1, %arg1 : tensor<4xi32>
    %38 = stablehlo.shift_right_logical %arg1, %arg1 : tensor<4xi32>
    %39 = stablehlo.abs %arg2 : (tensor<4xcomplex<f32>>) -> tensor<4xf32>
    %40 = stablehlo.real %arg2 : (tensor<4xcomplex<f32>>) -> tensor<4xf32>
    %41 = stablehlo.imag %arg2 : (tensor<4xcomplex<f32>>) -> tensor<4xf32>
    %42 = stablehlo.fma %arg0, %arg0, %arg0 : tensor<4xf32>
    %43 = stablehlo.add %arg3, %arg0 : (tensor<?xf32>, tensor<4xf32>) -> tensor<4xf32>
    %44 = stablehlo.complex %arg0, %arg0 : tensor<4xcomplex<f32>>
    %45 = stablehlo.complex %arg3, %arg0 : (tensor<?xf32>, tensor<4xf32>) -> tensor<4xcomplex<f32>>
    %46 = stablehlo.convert %arg0 : (tensor<4xf32>) -> tensor<4xi32>
    %47 = stablehlo.bitcast_convert %arg0 : (tensor<4xf32>) -> tensor<4x4xui8>
    %48 = stablehlo.is_finite %arg0 : (tensor<4xf32>) -> tensor<4xi1>
    %49 = stablehlo.compare LT, %arg0, %arg0 : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
    %50 = stablehlo.compare LT, %arg0, %arg0, TOTALORDER : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
    %51 = stablehlo.clamp %arg4, %arg0, %arg4 : (tensor<f32>, tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
    %52 = stablehlo.select %arg5, %arg0, %arg0 : tensor<i1>, tensor<4xf32>
    %53 = stablehlo.select %arg6, %arg3, %arg0 : (tensor<4xi1>, tensor<?xf32>, tensor<4xf32>) -> tensor<4xf32>
    %54 = stablehlo.reduce_precision %arg0, format = e5m10 : tensor<4xf32>
    %c = stablehlo.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
    %cst = stablehlo.constant dense<5.000000e-01> : tensor<f32>
    return
  }
  func.func @layout(%arg0: tensor<4xf32>, %arg1: tensor<2xi32>, %arg2: tensor<2x3xf32>, %arg3: tensor<f32>, %arg4: tensor<1xi32>, %arg5: tensor<i32>, %arg6: tensor<2xf32>, %arg7: tensor<5x1xi32>, %arg8: tensor<5x3xf32>, %arg9: tensor<4xi32>) {
    %0 = stablehlo.broadcast %arg0, sizes = [2] : (tensor<4xf32>) -> tensor<2x4xf32>
    %1 = stablehlo.broadcast_in_dim %arg0, dims = [0] : (tensor<4xf32>) -> tensor<4x2xf32>
    %2 = stablehlo.dynamic_broadcast_in_dim %arg0, %arg1, dims = [0] {known_nonexpanding_dimensions = array<i64: 0>} : (tensor<4xf32>, tensor<2xi32>) -> tensor<4x?xf32>
    %3 = stablehlo.reshape %arg0 : (tensor<4xf32>) -> tensor<2x2xf32>
    %4 = stablehlo.dynamic_reshape %arg0, %arg1 : (tensor<4xf32>, tensor<2xi32>) -> tensor<?x?xf32>
    %5 = stablehlo.transpose %arg2, dims = [1, 0] : (tensor<2x3xf32>) -> tensor<3x2xf32>
    %6 = stablehlo.reverse %arg0, dims = [0] : tensor<4xf32>
    %7 = stablehlo.concatenate %arg0, %arg0, dim = 0 : (tensor<4xf32>, tensor<4xf32>) -> tensor<8xf32>
    %8 = stablehlo.pad %arg0, %arg3, low = [2], high = [-1], interior = [1] : (tensor<4xf32>, tensor<f32>) -> tensor<8xf32>
    %9 = stablehlo.dynamic_pad %arg0, %arg3, %arg4, %arg4, %arg4 : (tensor<4xf32>, tensor<f32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<?xf32>
    %10 = stablehlo.iota dim = 0 : tensor<4xi32>
    %11 = stablehlo.dynamic_iota %arg1, dim = 1 : (tensor<2xi32>) -> tensor<?x?xf32>
    %12 = stablehlo.get_dimension_size %arg0, dim = 0 : (tensor<4xf32>) -> tensor<i32>
    %13 = stablehlo.set_dimension_size %arg0, %arg5, dim = 0 : (tensor<4xf32>, tensor<i32>) -> tensor<?xf32, #stablehlo.bounds<4>>
    %14 = stablehlo.slice %arg2 [1:2, 0:3:2] : (tensor<2x3xf32>) -> tensor<1x2xf32>
    %15 = stablehlo.real_dynamic_slice %arg0, %arg4, %arg4, %arg4 : (tensor<4xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<?xf32>
    %16 = stablehlo.dynamic_slice %arg2, %arg5, %arg5, sizes = [1, 2] : (tensor<2x3xf32>, tensor<i32>, tensor<i32>) -> tensor<1x2xf32>
    %17 = stablehlo.dynamic_update_slice %arg0, %arg6, %arg5 : (tensor<4xf32>, tensor<2xf32>, tensor<i32>) -> tensor<4xf32>
    %18 = "stablehlo.gather"(%arg2, %arg7) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 3>}> : (tensor<2x3xf32>, tensor<5x1xi32>) -> tensor<5x3xf32>
    %19 = "stablehlo.dynamic_gather"(%arg2, %arg7, %arg1) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>}> : (tensor<2x3xf32>, tensor<5x1xi32>, tensor<2xi32>) -> tensor<5x?xf32>
    %20 = "stablehlo.scatter"(%arg2, %arg7, %arg8) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>, unique_indices = true}> ({
    ^bb0(%arg10: tensor<f32>, %arg11: tensor<f32>):
      %22 = stablehlo.add %arg10, %arg11 : tensor<f32>
      stablehlo.return %22 : tensor<f32>
    }) : (tensor<2x3xf32>, tensor<5x1xi32>, tensor<5x3xf32>) -> tensor<2x3xf32>
    %21 = "stablehlo.torch_index_select"(%arg2, %arg9) <{batch_dims = 0 : i64, dim = 0 : i64}> : (tensor<2x3xf32>, tensor<4xi32>) -> tensor<4x3xf32>
    return
  }
  func.func @numerics(%arg0: tensor<4xf32>, %arg1: tensor<2x3xf32>, %arg2: tensor<3xf32>, %arg3: tensor<3x4xf32>, %arg4: tensor<1x8x2xf32>, %arg5: tensor<3x2x3xf32>, %arg6: tensor<1x2xi32>, %arg7: tensor<3x3xf32>, %arg8: tensor<f32>, %arg9: tensor<1xi64>, %arg10: tensor<2xui64>) {
    %0 = stablehlo.dot %arg0, %arg0 : (tensor<4xf32>, tensor<4xf32>) -> tensor<f32>
    %1 = stablehlo.dot %arg1, %arg2, precision = [HIGH, DEFAULT] : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2xf64>
    %2 = stablehlo.dot_general %arg1, %arg3, contracting_dims = [1] x [0], algorithm = <lhs_precision_type = bf16, rhs_precision_type = bf16, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 3, allow_imprecise_accumulation = false> : (tensor<2x3xf32>, tensor<3x4xf32>) -> tensor<2x4xf32>
    %3 = stablehlo.dot_general %arg1, %arg1, batching_dims = [0] x [0], contracting_dims = [1] x [1], precision = [HIGH, DEFAULT] : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2xf32>
    %4 = stablehlo.einsum %arg0, %arg0, config = "i,i->" : (tensor<4xf32>, tensor<4xf32>) -> tensor<f32>
    %5 = stablehlo.unary_einsum %arg0, config = "i->" : (tensor<4xf32>) -> tensor<f32>
    %6 = stablehlo.convolution(%arg4, %arg5) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x8x2xf32>, tensor<3x2x3xf32>) -> tensor<1x6x3xf32>
    %7 = stablehlo.convolution(%arg4, %arg5) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {stride = [2], pad = [[1, -1]], lhs_dilate = [2], rhs_dilate = [2], reverse = [true]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x8x2xf32>, tensor<3x2x3xf32>) -> tensor<1x6x3xf32>
    %8 = "stablehlo.dynamic_conv"(%arg4, %arg5, %arg6) <{batch_group_count = 1 : i64, dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64}> : (tensor<1x8x2xf32>, tensor<3x2x3xf32>, tensor<1x2xi32>) -> tensor<1x?x3xf32>
    %9 = stablehlo.cholesky %arg7, lower = true : tensor<3x3xf32>
    %10 = "stablehlo.triangular_solve"(%arg7, %arg3) <{left_side = true, lower = true, transpose_a = #stablehlo<transpose ADJOINT>, unit_diagonal = false}> : (tensor<3x3xf32>, tensor<3x4xf32>) -> tensor<3x4xf32>
    %11 = stablehlo.fft %arg0, type = RFFT, length = [4] : (tensor<4xf32>) -> tensor<3xcomplex<f32>>
    %12 = "stablehlo.batch_norm_inference"(%arg1, %arg2, %arg2, %arg2, %arg2) <{epsilon = 1.000000e-03 : f32, feature_index = 1 : i64}> : (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
    %output, %batch_mean, %batch_var = "stablehlo.batch_norm_training"(%arg1, %arg2, %arg2) <{epsilon = 1.000000e-03 : f32, feature_index = 1 : i64}> : (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>) -> (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>)
    %grad_operand, %grad_scale, %grad_offset = "stablehlo.batch_norm_grad"(%arg1, %arg2, %arg2, %arg2, %arg1) <{epsilon = 1.000000e-03 : f32, feature_index = 1 : i64}> : (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<2x3xf32>) -> (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>)
    %13 = stablehlo.rng %arg8, %arg8, %arg9, distribution = NORMAL : (tensor<f32>, tensor<f32>, tensor<1xi64>) -> tensor<?xf32>
    %output_state, %output_0 = stablehlo.rng_bit_generator %arg10, algorithm = THREE_FRY : (tensor<2xui64>) -> (tensor<2xui64>, tensor<4xui32>)
    return
  }
  func.func @regions(%arg0: tensor<2x3xf32>, %arg1: tensor<f32>, %arg2: tensor<4xf32>, %arg3: tensor<4xi32>, %arg4: tensor<i32>, %arg5: tensor<3xf32>, %arg6: tensor<i1>, %arg7: !stablehlo.token, %arg8: tuple<tensor<4xf32>, !stablehlo.token>) {
    %0 = stablehlo.reduce(%arg0 init: %arg1) applies stablehlo.add across dimensions = [1] : (tensor<2x3xf32>, tensor<f32>) -> tensor<2xf32>
    %1 = stablehlo.reduce(%arg0 init: %arg1) across dimensions = [0] : (tensor<2x3xf32>, tensor<f32>) -> tensor<3xf32>
     reducer(%arg9: tensor<f32>, %arg10: tensor<f32>)  {
      %18 = stablehlo.subtract %arg9, %arg10 : tensor<f32>
      stablehlo.return %18 : tensor<f32>
    }
    %2:2 = stablehlo.reduce(%arg2 init: %arg1), (%arg3 init: %arg4) across dimensions = [0] : (tensor<4xf32>, tensor<4xi32>, tensor<f32>, tensor<i32>) -> (tensor<f32>, tensor<i32>)
     reducer(%arg9: tensor<f32>, %arg11: tensor<f32>) (%arg10: tensor<i32>, %arg12: tensor<i32>)  {
      stablehlo.return %arg11, %arg10 : tensor<f32>, tensor<i32>
    }
    %3 = "stablehlo.reduce_window"(%arg2, %arg1) <{padding = dense<1> : tensor<1x2xi64>, window_dimensions = array<i64: 2>, window_strides = array<i64: 2>}> ({
    ^bb0(%arg9: tensor<f32>, %arg10: tensor<f32>):
      %18 = stablehlo.add %arg9, %arg10 : tensor<f32>
      stablehlo.return %18 : tensor<f32>
    }) : (tensor<4xf32>, tensor<f32>) -> tensor<3xf32>
    %4 = "stablehlo.select_and_scatter"(%arg2, %arg5, %arg1) <{window_dimensions = array<i64: 2>}> ({
    ^bb0(%arg9: tensor<f32>, %arg10: tensor<f32>):
      %18 = stablehlo.compare GT, %arg9, %arg10 : (tensor<f32>, tensor<f32>) -> tensor<i1>
      stablehlo.return %18 : tensor<i1>
    }, {
    ^bb0(%arg9: tensor<f32>, %arg10: tensor<f32>):
      %18 = stablehlo.add %arg9, %arg10 : tensor<f32>
      stablehlo.return %18 : tensor<f32>
    }) : (tensor<4xf32>, tensor<3xf32>, tensor<f32>) -> tensor<4xf32>
    %5 = "stablehlo.map"(%arg2, %arg2) <{dimensions = array<i64: 0>}> ({
    ^bb0(%arg9: tensor<f32>, %arg10: tensor<f32>):
      %18 = stablehlo.subtract %arg9, %arg10 : tensor<f32>
      stablehlo.return %18 : tensor<f32>
    }) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
    %6 = "stablehlo.sort"(%arg2) <{is_stable = true}> ({
    ^bb0(%arg9: tensor<f32>, %arg10: tensor<f32>):
      %18 = stablehlo.compare GT, %arg9, %arg10 : (tensor<f32>, tensor<f32>) -> tensor<i1>
      stablehlo.return %18 : tensor<i1>
    }) : (tensor<4xf32>) -> tensor<4xf32>
    %7 = "stablehlo.if"(%arg6) ({
      %c = stablehlo.constant dense<0> : tensor<i32>
      stablehlo.return %c : tensor<i32>
    }, {
      %c = stablehlo.constant dense<0> : tensor<i32>
      stablehlo.return %c : tensor<i32>
    }) : (tensor<i1>) -> tensor<i32>
    %8 = "stablehlo.case"(%arg4) ({
      %c = stablehlo.constant dense<0> : tensor<i32>
      stablehlo.return %c : tensor<i32>
    }) : (tensor<i32>) -> tensor<i32>
    %9 = stablehlo.while(%iterArg = %arg2) : tensor<4xf32>
    cond {
      %c = stablehlo.constant dense<false> : tensor<i1>
      stablehlo.return %c : tensor<i1>
    } do {
      stablehlo.return %iterArg : tensor<4xf32>
    }
    %10:2 = stablehlo.optimization_barrier %arg2, %arg7 : tensor<4xf32>, !stablehlo.token
    stablehlo.optimization_barrier()
    %11 = stablehlo.tuple %arg2, %arg7 : tuple<tensor<4xf32>, !stablehlo.token>
    %12 = stablehlo.get_tuple_element %arg8[1] : (tuple<tensor<4xf32>, !stablehlo.token>) -> !stablehlo.token
    %13 = stablehlo.create_token : !stablehlo.token
    %14 = stablehlo.after_all %arg7, %arg7 : !stablehlo.token
    %15 = stablehlo.custom_call @"no such-symbol"(%arg2) {api_version = 4 : i32, backend_config = {n = 1 : i64}, operand_layouts = [dense<0> : tensor<1xindex>], output_operand_aliases = [#stablehlo.output_operand_alias<output_tuple_indices = [], operand_index = 0, operand_tuple_indices = []>], result_layouts = [dense<0> : tensor<1xindex>]} : (tensor<4xf32>) -> tensor<4xf32>
    %16 = stablehlo.custom_call @Pin(%arg2) {has_side_effect = true} : (tensor<4xf32>) -> memref<4xf32>
    %17 = stablehlo.composite "my.op" %arg2 {composite_attributes = {fast}, decomposition = @meaning, version = 2 : i32} : (tensor<4xf32>) -> tensor<4xf32>
    return
  }
  func.func private @meaning(tensor<4xf32>) -> tensor<4xf32> attributes {t.mode = #stablehlo.result_accuracy_mode<HIGHEST>}
  func.func @communication(%arg0: tensor<4xf32>, %arg1: tensor<2x3xf32>, %arg2: tensor<1xi32>, %arg3: !stablehlo.token, %arg4: !stablehlo.future<tensor<2xf32>>) {
    %0 = stablehlo.replica_id : tensor<ui32>
    %1 = stablehlo.partition_id : tensor<ui32>
    %2 = "stablehlo.all_gather"(%arg0) <{all_gather_dim = 0 : i64, channel_handle = #stablehlo.channel_handle<handle = 1, type = 0>, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>, use_global_device_ids}> : (tensor<4xf32>) -> tensor<8xf32>
    %3 = "stablehlo.all_reduce"(%arg0) <{replica_groups = #stablehlo.replica_group_mesh_axes<mesh = #stablehlo.mesh<axes=[<name = "x", size = 4>], device_ids=dense<[3, 2, 1, 0]> : tensor<4xi64>>, axes = [#stablehlo.axis_ref<name = "x", sub_axis_info = (1)2>]>}> ({
    ^bb0(%arg5: tensor<f32>, %arg6: tensor<f32>):
      %16 = stablehlo.add %arg5, %arg6 : tensor<f32>
      stablehlo.return %16 : tensor<f32>
    }) : (tensor<4xf32>) -> tensor<4xf32>
    %4 = "stablehlo.all_to_all"(%arg1) <{concat_dimension = 1 : i64, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>, split_count = 2 : i64, split_dimension = 0 : i64}> : (tensor<2x3xf32>) -> tensor<1x6xf32>
    %5 = "stablehlo.reduce_scatter"(%arg0) <{replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>, scatter_dimension = 0 : i64}> ({
    ^bb0(%arg5: tensor<f32>, %arg6: tensor<f32>):
      %16 = stablehlo.add %arg5, %arg6 : tensor<f32>
      stablehlo.return %16 : tensor<f32>
    }) : (tensor<4xf32>) -> tensor<2xf32>
    %6 = "stablehlo.collective_broadcast"(%arg0, %arg2) <{has_dynamic_root, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>}> : (tensor<4xf32>, tensor<1xi32>) -> tensor<4xf32>
    %7 = "stablehlo.collective_reduce"(%arg0) <{replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>}> ({
    ^bb0(%arg5: tensor<f32>, %arg6: tensor<f32>):
      %16 = stablehlo.add %arg5, %arg6 : tensor<f32>
      stablehlo.return %16 : tensor<f32>
    }) : (tensor<4xf32>) -> tensor<4xf32>
    %8 = "stablehlo.collective_permute"(%arg0) <{source_target_pairs = dense<[[0, 1], [1, 0]]> : tensor<2x2xi64>}> : (tensor<4xf32>) -> tensor<4xf32>
    %9 = "stablehlo.cross-replica-sum"(%arg0) <{replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>}> : (tensor<4xf32>) -> tensor<4xf32>
    %10:2 = "stablehlo.infeed"(%arg3) <{infeed_config = "", layout = [[0]]}> : (!stablehlo.token) -> (tensor<4xf32>, !stablehlo.token)
    %11 = "stablehlo.outfeed"(%arg0, %arg3) <{outfeed_config = ""}> : (tensor<4xf32>, !stablehlo.token) -> !stablehlo.token
    %12 = "stablehlo.send"(%arg0, %arg3) <{channel_handle = #stablehlo.channel_handle<handle = 1, type = 2>, is_host_transfer = true}> : (tensor<4xf32>, !stablehlo.token) -> !stablehlo.token
    %13:2 = "stablehlo.recv"(%arg3) <{channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>}> : (!stablehlo.token) -> (tensor<4xf32>, !stablehlo.token)
    %14 = "stablehlo.async_start"(%arg0) ({
    ^bb0(%arg5: tensor<4xf32>):
      %16 = stablehlo.slice %arg5 [0:2] : (tensor<4xf32>) -> tensor<2xf32>
      stablehlo.return %16 : tensor<2xf32>
    }) : (tensor<4xf32>) -> !stablehlo.future<tensor<2xf32>>
    %15 = "stablehlo.async_done"(%arg4) : (!stablehlo.future<tensor<2xf32>>) -> tensor<2xf32>
    return
  }
  func.func @bounded(%arg0: tensor<?x3xf32, #stablehlo.bounds<8, ?>>, %arg1: tensor<6x3xf32>, %arg2: tensor<f32>) {
    %0 = stablehlo.add %arg0, %arg1 : (tensor<?x3xf32, #stablehlo.bounds<8, ?>>, tensor<6x3xf32>) -> tensor<6x3xf32>
    %1 = stablehlo.transpose %arg0, dims = [1, 0] : (tensor<?x3xf32, #stablehlo.bounds<8, ?>>) -> tensor<3x?xf32, #stablehlo.bounds<?, 8>>
    %2 = stablehlo.concatenate %arg0, %arg1, dim = 0 : (tensor<?x3xf32, #stablehlo.bounds<8, ?>>, tensor<6x3xf32>) -> tensor<?x3xf32, #stablehlo.bounds<14, ?>>
    %3 = stablehlo.pad %arg0, %arg2, low = [1, 0], high = [1, 0], interior = [0, 0] : (tensor<?x3xf32, #stablehlo.bounds<8, ?>>, tensor<f32>) -> tensor<?x3xf32, #stablehlo.bounds<10, ?>>
    %4 = stablehlo.reshape %arg0 : (tensor<?x3xf32, #stablehlo.bounds<8, ?>>) -> tensor<3x?xf32, #stablehlo.bounds<?, 8>>
    %5 = stablehlo.broadcast_in_dim %arg0, dims = [0, 1] : (tensor<?x3xf32, #stablehlo.bounds<8, ?>>) -> tensor<?x3x2xf32, #stablehlo.bounds<8, ?, ?>>
    %6 = stablehlo.slice %arg0 [0:8, 0:3] : (tensor<?x3xf32, #stablehlo.bounds<8, ?>>) -> tensor<8x3xf32>
    return
  }
  func.func @quantized(%arg0: tensor<2x3xf32>, %arg1: tensor<2x3x!quant.uniform<i8:f32:1, {5.000000e-01,5.000000e-01,5.000000e-01}>>, %arg2: tensor<2x3x!quant.uniform<i8:f32, 5.000000e-01:3>>, %arg3: tensor<2x!quant.uniform<i8:f32, 5.000000e-01:3>>, %arg4: tensor<2x!quant.uniform<i8:f32, 2.500000e-01>>, %arg5: tensor<1x!quant.uniform<i8:f32:0, {5.000000e-01}>>, %arg6: tensor<4x2x!quant.uniform<i8:f32, 5.000000e-01:3>>, %arg7: tensor<4x2xf32>, %arg8: tensor<2x3x!quant.uniform<i8:f32, 2.500000e-01>>, %arg9: tensor<1x8x2x!quant.uniform<i8:f32, 5.000000e-01:3>>, %arg10: tensor<3x2x3x!quant.uniform<i8:f32:2, {5.000000e-01,5.000000e-01,5.000000e-01}>>) {
    %cst = stablehlo.constant() <{value = dense<[1, 2]> : tensor<2xi8>}> : () -> tensor<2x!quant.uniform<i8:f32, 5.000000e-01:3>>
    %0 = stablehlo.uniform_quantize %arg0 : (tensor<2x3xf32>) -> tensor<2x3x!quant.uniform<i8:f32:1, {5.000000e-01,5.000000e-01,5.000000e-01}>>
    %1 = stablehlo.uniform_dequantize %arg1 : (tensor<2x3x!quant.uniform<i8:f32:1, {5.000000e-01,5.000000e-01,5.000000e-01}>>) -> tensor<2x3xf32>
    %2 = stablehlo.add %arg1, %arg2 : (tensor<2x3x!quant.uniform<i8:f32:1, {5.000000e-01,5.000000e-01,5.000000e-01}>>, tensor<2x3x!quant.uniform<i8:f32, 5.000000e-01:3>>) -> tensor<2x3x!quant.uniform<i8:f32:1, {5.000000e-01,5.000000e-01,5.000000e-01}>>
    %3 = stablehlo.multiply %arg3, %arg4 : (tensor<2x!quant.uniform<i8:f32, 5.000000e-01:3>>, tensor<2x!quant.uniform<i8:f32, 2.500000e-01>>) -> tensor<2x!quant.uniform<i8:f32, 5.000000e-01:3>>
    %4 = stablehlo.transpose %arg1, dims = [1, 0] : (tensor<2x3x!quant.uniform<i8:f32:1, {5.000000e-01,5.000000e-01,5.000000e-01}>>) -> tensor<3x2x!quant.uniform<i8:f32:0, {5.000000e-01,5.000000e-01,5.000000e-01}>>
    %5 = stablehlo.reshape %arg1 : (tensor<2x3x!quant.uniform<i8:f32:1, {5.000000e-01,5.000000e-01,5.000000e-01}>>) -> tensor<1x2x3x!quant.uniform<i8:f32:2, {5.000000e-01,5.000000e-01,5.000000e-01}>>
    %6 = stablehlo.reshape %arg3 : (tensor<2x!quant.uniform<i8:f32, 5.000000e-01:3>>) -> tensor<1x2x!quant.uniform<i8:f32, 5.000000e-01:3>>
    %7 = stablehlo.broadcast_in_dim %arg5, dims = [1] : (tensor<1x!quant.uniform<i8:f32:0, {5.000000e-01}>>) -> tensor<2x3x!quant.uniform<i8:f32:1, {5.000000e-01,5.000000e-01,5.000000e-01}>>
    %8 = stablehlo.dot_general %arg6, %arg1, contracting_dims = [1] x [0] : (tensor<4x2x!quant.uniform<i8:f32, 5.000000e-01:3>>, tensor<2x3x!quant.uniform<i8:f32:1, {5.000000e-01,5.000000e-01,5.000000e-01}>>) -> tensor<4x3x!quant.uniform<i8:f32:1, {5.000000e-01,5.000000e-01,5.000000e-01}>>
    %9 = stablehlo.dot_general %arg7, %arg8, contracting_dims = [1] x [0] : (tensor<4x2xf32>, tensor<2x3x!quant.uniform<i8:f32, 2.500000e-01>>) -> tensor<4x3xf32>
    %10 = stablehlo.convolution(%arg9, %arg10) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x8x2x!quant.uniform<i8:f32, 5.000000e-01:3>>, tensor<3x2x3x!quant.uniform<i8:f32:2, {5.000000e-01,5.000000e-01,5.000000e-01}>>) -> tensor<1x6x3x!quant.uniform<i8:f32, 5.000000e-01:3>>
    return
  }
}
