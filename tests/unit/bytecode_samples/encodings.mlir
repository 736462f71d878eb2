"t.attributes"() {
  a = [#stablehlo<comparison_type SIGNED>, #stablehlo<fft_type RFFT>, #stablehlo<rng_algorithm PHILOX>, #stablehlo<rng_distribution NORMAL>, #stablehlo<transpose ADJOINT>],
  b = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [2], input_batching_dims = [3], scatter_indices_batching_dims = [4], scatter_dims_to_operand_dims = [5], index_vector_dim = 6>,
  c = #stablehlo.output_operand_alias<output_tuple_indices = [1], operand_index = 2, operand_tuple_indices = [3]>,
  d = #stablehlo.dot_algorithm<lhs_precision_type = f8E5M2, rhs_precision_type = f8E4M3FN, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 1, allow_imprecise_accumulation = true>,
  e = #stablehlo.result_accuracy<atol = 1.0, rtol = 2.0, ulps = 3, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>,
  f = #stablehlo.replica_group_mesh_axes<mesh = #stablehlo.mesh<axes=[<name = "x", size = 4>], device_ids=dense<[1, 0, 2, 3]> : tensor<4xi64>>, axes = [#stablehlo.axis_ref<name = "x", sub_axis_info = (2)2>]>,
  g = [#chlo<comparison_direction GT>, #chlo<comparison_type FLOAT>, #chlo<precision HIGH>, !stablehlo.future<tensor<f32>>, token],
  h = [!quant.uniform<i8<-127:127>:f32:1, {0.5:3,2.0}>, !quant.uniform<u4:f32:{0:1, 1:2}, {{0.5:1, 2.0}, {4.0, 8.0:7}}>],
  i = [!quant.any<i8<-8:7>:f32>, !quant.any<u16>, !quant.calibrated<f32<-5.000000e-01:2.000000e+00>>]
} : () -> ()
