// RUN: pyopt %s --run
// RUN: pyopt %s --canonicalize --cse --run

// Each function checks its own results. The expected values are those of XLA on the CPU (jaxlib 0.10.2).

func.func @integers() {
  %c = stablehlo.constant dense<[-128, -7, 0, 5, 127]> : tensor<5xi8>
  %c_0 = stablehlo.constant dense<[1, 2, 9, -3, 7]> : tensor<5xi8>
  %0 = stablehlo.divide %c, %c_0 : tensor<5xi8>
  %1 = stablehlo.remainder %c, %c_0 : tensor<5xi8>
  %2 = stablehlo.shift_left %c, %c_0 : tensor<5xi8>
  %3 = stablehlo.shift_right_logical %c, %c_0 : tensor<5xi8>
  %4 = stablehlo.shift_right_arithmetic %c, %c_0 : tensor<5xi8>
  %5 = stablehlo.count_leading_zeros %c : tensor<5xi8>
  %6 = stablehlo.popcnt %c : tensor<5xi8>
  %7 = stablehlo.sign %c : tensor<5xi8>
  %8 = stablehlo.multiply %c, %c_0 : tensor<5xi8>
  check.expect_eq_const %0, dense<[-128, -3, 0, -1, 18]> : tensor<5xi8>
  check.expect_eq_const %1, dense<[0, -1, 0, 2, 1]> : tensor<5xi8>
  check.expect_eq_const %2, dense<[0, -28, 0, 0, -128]> : tensor<5xi8>
  check.expect_eq_const %3, dense<[64, 62, 0, 0, 0]> : tensor<5xi8>
  check.expect_eq_const %4, dense<[-64, -2, 0, 0, 0]> : tensor<5xi8>
  check.expect_eq_const %5, dense<[0, 0, 8, 5, 1]> : tensor<5xi8>
  check.expect_eq_const %6, dense<[1, 6, 0, 2, 7]> : tensor<5xi8>
  check.expect_eq_const %7, dense<[-1, -1, 0, 1, 1]> : tensor<5xi8>
  check.expect_eq_const %8, dense<[-128, -14, 0, -15, 121]> : tensor<5xi8>
  return
}

func.func @floats() {
  %cst = stablehlo.constant dense<[-2.5, -0.5, 0.0, 0.25, 3.0]> : tensor<5xf32>
  %0 = stablehlo.round_nearest_afz %cst : tensor<5xf32>
  %1 = stablehlo.round_nearest_even %cst : tensor<5xf32>
  %2 = stablehlo.sign %cst : tensor<5xf32>
  %3 = stablehlo.cbrt %cst : tensor<5xf32>
  %4 = stablehlo.exponential_minus_one %cst : tensor<5xf32>
  %cst_0 = stablehlo.constant dense<1.1> : tensor<f32>
  %5 = stablehlo.broadcast_in_dim %cst_0, dims = [] : (tensor<f32>) -> tensor<5xf32>
  %6 = stablehlo.multiply %cst, %5 : tensor<5xf32>
  %7 = stablehlo.reduce_precision %6, format = e3m1 : tensor<5xf32>
  %8 = stablehlo.bitcast_convert %cst : (tensor<5xf32>) -> tensor<5x4xui8>
  %cst_1 = stablehlo.constant dense<99.0> : tensor<f32>
  %9 = stablehlo.broadcast_in_dim %cst_1, dims = [] : (tensor<f32>) -> tensor<5xf32>
  %10 = stablehlo.multiply %cst, %9 : tensor<5xf32>
  %11 = stablehlo.convert %10 : (tensor<5xf32>) -> tensor<5xi8>
  check.expect_almost_eq_const %0, dense<[-3.0, -1.0, 0.0, 0.0, 3.0]> : tensor<5xf32>
  check.expect_almost_eq_const %1, dense<[-2.0, -0.0, 0.0, 0.0, 3.0]> : tensor<5xf32>
  check.expect_almost_eq_const %2, dense<[-1.0, -1.0, 0.0, 1.0, 1.0]> : tensor<5xf32>
  check.expect_almost_eq_const %3, dense<[-1.35720885, -0.793700516, 0.0, 0.629960536, 1.44224954]> : tensor<5xf32>
  check.expect_almost_eq_const %4, dense<[-0.917914986, -0.393469334, 0.0, 0.284025401, 19.085537]> : tensor<5xf32>
  check.expect_almost_eq_const %7, dense<[-3.0, -0.5, 0.0, 0.25, 3.0]> : tensor<5xf32>
  check.expect_eq_const %8, dense<[[0, 0, 32, 192], [0, 0, 0, 191], [0, 0, 0, 0], [0, 0, 128, 62], [0, 0, 64, 64]]> : tensor<5x4xui8>
  check.expect_eq_const %11, dense<[-128, -49, 0, 24, 127]> : tensor<5xi8>
  return
}

func.func @complex() {
  %cst = stablehlo.constant dense<[(0.5,1.0), (-2.0,-0.25), (0.001,0.001)]> : tensor<3xcomplex<f32>>
  %0 = stablehlo.multiply %cst, %cst : tensor<3xcomplex<f32>>
  %1 = stablehlo.real %cst : (tensor<3xcomplex<f32>>) -> tensor<3xf32>
  %2 = stablehlo.imag %cst : (tensor<3xcomplex<f32>>) -> tensor<3xf32>
  %3 = stablehlo.negate %2 : tensor<3xf32>
  %4 = stablehlo.complex %1, %3 : tensor<3xcomplex<f32>>
  %5 = stablehlo.divide %cst, %4 : tensor<3xcomplex<f32>>
  %6 = stablehlo.sign %cst : tensor<3xcomplex<f32>>
  %7 = stablehlo.abs %cst : (tensor<3xcomplex<f32>>) -> tensor<3xf32>
  %8 = stablehlo.log_plus_one %cst : tensor<3xcomplex<f32>>
  %9 = chlo.asin %cst : tensor<3xcomplex<f32>> -> tensor<3xcomplex<f32>>
  %10 = chlo.atanh %cst : tensor<3xcomplex<f32>> -> tensor<3xcomplex<f32>>
  %11 = stablehlo.power %cst, %cst : tensor<3xcomplex<f32>>
  check.expect_almost_eq_const %0, dense<[(-0.75,1.0), (3.9375,1.0), (-1.61671756E-14,2.00000022E-6)]> : tensor<3xcomplex<f32>>
  check.expect_almost_eq_const %5, dense<[(-0.6,0.8), (0.969230771,0.246153846), (0.0,1.0)]> : tensor<3xcomplex<f32>>
  check.expect_almost_eq_const %6, dense<[(0.44721359,0.89442718), (-0.99227786,-0.124034733), (0.707106829,0.707106829)]> : tensor<3xcomplex<f32>>
  check.expect_almost_eq_const %7, dense<[1.11803401, 2.01556444, 0.00141421356]> : tensor<3xf32>
  check.expect_almost_eq_const %8, dense<[(0.589327514,0.588002622), (0.0303123109,-2.89661407), (9.99999349E-4,9.99000621E-4)]> : tensor<3xcomplex<f32>>
  check.expect_almost_eq_const %9, dense<[(0.349439055,0.926133096), (-1.42792416,-1.32876337), (9.99999698E-4,0.0010000004)]> : tensor<3xcomplex<f32>>
  check.expect_almost_eq_const %10, dense<[(0.238877863,0.847575664), (-0.535880089,-1.48987758), (9.99999349E-4,0.00100000075)]> : tensor<3xcomplex<f32>>
  check.expect_almost_eq_const %11, dense<[(0.274965316,0.215678379), (0.105526164,-0.047623992), (0.992663741,-0.00573347462)]> : tensor<3xcomplex<f32>>
  return
}

func.func @special() {
  %cst = stablehlo.constant dense<[-2.5, -0.5, 0.0, 0.25, 3.0]> : tensor<5xf32>
  %cst_0 = stablehlo.constant dense<[0.25, 0.5, 1.5, 4.0, 30.0]> : tensor<5xf32>
  %0 = chlo.erf %cst : tensor<5xf32> -> tensor<5xf32>
  %1 = chlo.erfc %cst : tensor<5xf32> -> tensor<5xf32>
  %cst_1 = stablehlo.constant dense<4.0> : tensor<f32>
  %2 = stablehlo.broadcast_in_dim %cst_1, dims = [] : (tensor<f32>) -> tensor<5xf32>
  %3 = stablehlo.divide %cst, %2 : tensor<5xf32>
  %4 = chlo.erf_inv %3 : tensor<5xf32> -> tensor<5xf32>
  %5 = chlo.lgamma %cst : tensor<5xf32> -> tensor<5xf32>
  %6 = chlo.digamma %cst_0 : tensor<5xf32> -> tensor<5xf32>
  %cst_2 = stablehlo.constant dense<0.3> : tensor<f32>
  %7 = stablehlo.broadcast_in_dim %cst_2, dims = [] : (tensor<f32>) -> tensor<5xf32>
  %8 = stablehlo.subtract %cst, %7 : tensor<5xf32>
  %9 = chlo.digamma %8 : tensor<5xf32> -> tensor<5xf32>
  %cst_3 = stablehlo.constant dense<1.0> : tensor<f32>
  %10 = stablehlo.broadcast_in_dim %cst_3, dims = [] : (tensor<f32>) -> tensor<5xf32>
  %11 = stablehlo.add %cst_0, %10 : tensor<5xf32>
  %12 = chlo.zeta %11, %cst_0 : tensor<5xf32>, tensor<5xf32> -> tensor<5xf32>
  %cst_4 = stablehlo.constant dense<2.0> : tensor<f32>
  %13 = stablehlo.broadcast_in_dim %cst_4, dims = [] : (tensor<f32>) -> tensor<5xf32>
  %14 = chlo.polygamma %13, %cst_0 : tensor<5xf32>, tensor<5xf32> -> tensor<5xf32>
  %15 = stablehlo.negate %cst_0 : tensor<5xf32>
  %16 = chlo.bessel_i1e %15 : tensor<5xf32> -> tensor<5xf32>
  %17 = stablehlo.negate %cst : tensor<5xf32>
  %18 = chlo.next_after %cst, %17 : tensor<5xf32>, tensor<5xf32> -> tensor<5xf32>
  %19 = chlo.asinh %cst : tensor<5xf32> -> tensor<5xf32>
  check.expect_almost_eq_const %0, dense<[-0.999593, -0.520499885, 0.0, 0.276326358, 0.999977946]> : tensor<5xf32>
  check.expect_almost_eq_const %1, dense<[1.99959302, 1.52049983, 1.0, 0.723673582, 2.20904967E-5]> : tensor<5xf32>
  check.expect_almost_eq_const %4, dense<[-0.627307296, -0.111235447, 0.0, 0.0554459468, 0.813419818]> : tensor<5xf32>
  check.expect_almost_eq_const %5, dense<[-0.0562438965, 1.26551175, 0x7F800000, 1.28802252, 0.693147421]> : tensor<5xf32>
  check.expect_almost_eq_const %6, dense<[-4.22745371, -1.96351, 0.0364900827, 1.25611782, 3.38443828]> : tensor<5xf32>
  check.expect_almost_eq_const %9, dense<[-3.12634, -4.03903961, 2.11330962, 19.3373852, 0.79678291]> : tensor<5xf32>
  check.expect_almost_eq_const %12, dense<[9.87730884, 4.77653837, 0.590256453, 0.00156252878, 0.0]> : tensor<5xf32>
  check.expect_almost_eq_const %14, dense<[-129.327805, -16.8288021, -0.828797161, -0.0800397768, -0.00114876591]> : tensor<5xf32>
  check.expect_almost_eq_const %16, dense<[-0.0981126278, -0.156420797, -0.21903941, -0.178750873, -0.0719163343]> : tensor<5xf32>
  check.expect_almost_eq_const %18, dense<[-2.49999976, -0.49999997, -0.0, 0.249999985, 2.99999976]> : tensor<5xf32>
  check.expect_almost_eq_const %19, dense<[-1.6472311, -0.481211841, 0.0, 0.247466475, 1.8184464]> : tensor<5xf32>
  return
}

func.func @pad_and_slices() {
  %cst = stablehlo.constant dense<[[0.0, 0.0, 2.0], [4.0, -4.0, -3.0], [3.0, 4.0, -2.0]]> : tensor<3x3xf32>
  %c = stablehlo.constant dense<7> : tensor<i32>
  %cst_0 = stablehlo.constant dense<9.0> : tensor<f32>
  %0 = stablehlo.pad %cst, %cst_0, low = [-1, 1], high = [2, -2], interior = [1, 2] : (tensor<3x3xf32>, tensor<f32>) -> tensor<6x6xf32>
  %c_1 = stablehlo.constant dense<0> : tensor<i32>
  %1 = stablehlo.compare LT, %c, %c_1, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
  %c_2 = stablehlo.constant dense<3> : tensor<i32>
  %2 = stablehlo.add %c, %c_2 : tensor<i32>
  %3 = stablehlo.select %1, %2, %c : tensor<i1>, tensor<i32>
  %c_3 = stablehlo.constant dense<0> : tensor<i32>
  %4 = stablehlo.compare LT, %c, %c_3, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
  %c_4 = stablehlo.constant dense<3> : tensor<i32>
  %5 = stablehlo.add %c, %c_4 : tensor<i32>
  %6 = stablehlo.select %4, %5, %c : tensor<i1>, tensor<i32>
  %7 = stablehlo.dynamic_slice %cst, %3, %6, sizes = [2, 1] : (tensor<3x3xf32>, tensor<i32>, tensor<i32>) -> tensor<2x1xf32>
  %8 = stablehlo.slice %cst [0:1, 0:2] : (tensor<3x3xf32>) -> tensor<1x2xf32>
  %c_5 = stablehlo.constant dense<0> : tensor<i32>
  %9 = stablehlo.compare LT, %c, %c_5, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
  %c_6 = stablehlo.constant dense<3> : tensor<i32>
  %10 = stablehlo.add %c, %c_6 : tensor<i32>
  %11 = stablehlo.select %9, %10, %c : tensor<i1>, tensor<i32>
  %c_7 = stablehlo.constant dense<0> : tensor<i32>
  %12 = stablehlo.compare LT, %c, %c_7, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
  %c_8 = stablehlo.constant dense<3> : tensor<i32>
  %13 = stablehlo.add %c, %c_8 : tensor<i32>
  %14 = stablehlo.select %12, %13, %c : tensor<i1>, tensor<i32>
  %15 = stablehlo.dynamic_update_slice %cst, %8, %11, %14 : (tensor<3x3xf32>, tensor<1x2xf32>, tensor<i32>, tensor<i32>) -> tensor<3x3xf32>
  %16 = stablehlo.slice %cst [0:3, 0:3:2] : (tensor<3x3xf32>) -> tensor<3x2xf32>
  %17 = stablehlo.reverse %16, dims = [0] : tensor<3x2xf32>
  check.expect_almost_eq_const %0, dense<[[9.0, 9.0, 9.0, 9.0, 9.0, 9.0], [9.0, 4.0, 9.0, 9.0, -4.0, 9.0], [9.0, 9.0, 9.0, 9.0, 9.0, 9.0], [9.0, 3.0, 9.0, 9.0, 4.0, 9.0], [9.0, 9.0, 9.0, 9.0, 9.0, 9.0], [9.0, 9.0, 9.0, 9.0, 9.0, 9.0]]> : tensor<6x6xf32>
  check.expect_almost_eq_const %7, dense<[[-3.0], [-2.0]]> : tensor<2x1xf32>
  check.expect_almost_eq_const %15, dense<[[0.0, 0.0, 2.0], [4.0, -4.0, -3.0], [3.0, 0.0, 0.0]]> : tensor<3x3xf32>
  check.expect_almost_eq_const %17, dense<[[3.0, -2.0], [4.0, -3.0], [0.0, 2.0]]> : tensor<3x2xf32>
  return
}

func.func @gather_in_batches() {
  %cst = stablehlo.constant dense<[[-2.0, 3.0, -1.0, -2.0], [3.0, -2.0, -1.0, 1.0]]> : tensor<2x4xf32>
  %c = stablehlo.constant dense<[[[0], [9]], [[-1], [1]]]> : tensor<2x2x1xi32>
  %0 = "stablehlo.gather"(%cst, %c) <{dimension_numbers = #stablehlo.gather<offset_dims = [0], operand_batching_dims = [0], start_indices_batching_dims = [0], start_index_map = [1], index_vector_dim = 2>, indices_are_sorted = false, slice_sizes = array<i64: 1, 2>}> : (tensor<2x4xf32>, tensor<2x2x1xi32>) -> tensor<2x2x2xf32>
  check.expect_almost_eq_const %0, dense<[[[-2.0, -1.0], [3.0, -2.0]], [[3.0, -2.0], [-2.0, -1.0]]]> : tensor<2x2x2xf32>
  return
}

func.func @scatter_with_repeats() {
  %cst = stablehlo.constant dense<[[0.0, -4.0], [-4.0, 3.0], [2.0, 3.0]]> : tensor<3x2xf32>
  %c = stablehlo.constant dense<[[2], [0], [2], [5]]> : tensor<4x1xi32>
  %cst_0 = stablehlo.constant dense<[[0.0, 3.0], [-2.0, 0.0], [3.0, -3.0], [-2.0, -3.0]]> : tensor<4x2xf32>
  %0 = "stablehlo.scatter"(%cst, %c, %cst_0) <{indices_are_sorted = false, scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>, unique_indices = false}> ({
  ^bb0(%arg0: tensor<f32>, %arg1: tensor<f32>):
    %2 = stablehlo.add %arg0, %arg1 : tensor<f32>
    stablehlo.return %2 : tensor<f32>
  }) : (tensor<3x2xf32>, tensor<4x1xi32>, tensor<4x2xf32>) -> tensor<3x2xf32>
  %1 = "stablehlo.scatter"(%cst, %c, %cst_0) <{indices_are_sorted = false, scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>, unique_indices = false}> ({
  ^bb0(%arg0: tensor<f32>, %arg1: tensor<f32>):
    %2 = stablehlo.maximum %arg0, %arg1 : tensor<f32>
    stablehlo.return %2 : tensor<f32>
  }) : (tensor<3x2xf32>, tensor<4x1xi32>, tensor<4x2xf32>) -> tensor<3x2xf32>
  check.expect_almost_eq_const %0, dense<[[-2.0, -4.0], [-4.0, 3.0], [5.0, 3.0]]> : tensor<3x2xf32>
  check.expect_almost_eq_const %1, dense<[[0.0, 0.0], [-4.0, 3.0], [3.0, 3.0]]> : tensor<3x2xf32>
  return
}

func.func @argmax() {
  %cst = stablehlo.constant dense<[[1.0, 7.0, 7.0, 2.0, 7.0], [0.0, -1.0, 0x7FC00000, 4.0, 4.0]]> : tensor<2x5xf32>
  %0 = stablehlo.iota dim = 1 : tensor<2x5xi32>
  %cst_0 = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %c = stablehlo.constant dense<0> : tensor<i32>
  %1:2 = stablehlo.reduce(%cst init: %cst_0), (%0 init: %c) across dimensions = [1] : (tensor<2x5xf32>, tensor<2x5xi32>, tensor<f32>, tensor<i32>) -> (tensor<2xf32>, tensor<2xi32>)
   reducer(%arg0: tensor<f32>, %arg2: tensor<f32>) (%arg1: tensor<i32>, %arg3: tensor<i32>)  {
    %2 = stablehlo.compare GT, %arg0, %arg2, FLOAT : (tensor<f32>, tensor<f32>) -> tensor<i1>
    %3 = stablehlo.compare NE, %arg0, %arg0, FLOAT : (tensor<f32>, tensor<f32>) -> tensor<i1>
    %4 = stablehlo.or %2, %3 : tensor<i1>
    %5 = stablehlo.compare EQ, %arg0, %arg2, FLOAT : (tensor<f32>, tensor<f32>) -> tensor<i1>
    %6 = stablehlo.compare LT, %arg1, %arg3, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
    %7 = stablehlo.and %5, %6 : tensor<i1>
    %8 = stablehlo.or %4, %7 : tensor<i1>
    %9 = stablehlo.select %4, %arg0, %arg2 : tensor<i1>, tensor<f32>
    %10 = stablehlo.select %8, %arg1, %arg3 : tensor<i1>, tensor<i32>
    stablehlo.return %9, %10 : tensor<f32>, tensor<i32>
  }
  check.expect_eq_const %1#1, dense<[1, 2]> : tensor<2xi32>
  return
}

func.func @windows() {
  %cst = stablehlo.constant dense<[[0.0, 4.0, -3.0, -1.0], [-1.0, 4.0, -3.0, 0.0]]> : tensor<2x4xf32>
  %cst_0 = stablehlo.constant dense<0.0> : tensor<f32>
  %0 = stablehlo.broadcast_in_dim %cst_0, dims = [] : (tensor<f32>) -> tensor<f32>
  %1 = "stablehlo.reduce_window"(%cst, %0) <{base_dilations = array<i64: 2, 1>, padding = dense<[[1, 0], [0, 1]]> : tensor<2x2xi64>, window_dilations = array<i64: 1, 2>, window_dimensions = array<i64: 2, 2>, window_strides = array<i64: 1, 2>}> ({
  ^bb0(%arg0: tensor<f32>, %arg1: tensor<f32>):
    %4 = stablehlo.add %arg0, %arg1 : tensor<f32>
    stablehlo.return %4 : tensor<f32>
  }) : (tensor<2x4xf32>, tensor<f32>) -> tensor<3x2xf32>
  %cst_1 = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %2 = stablehlo.broadcast_in_dim %cst_1, dims = [] : (tensor<f32>) -> tensor<f32>
  %3 = "stablehlo.reduce_window"(%cst, %2) <{base_dilations = array<i64: 1, 1>, padding = dense<[[0, 0], [0, 3]]> : tensor<2x2xi64>, window_dilations = array<i64: 1, 1>, window_dimensions = array<i64: 1, 4>, window_strides = array<i64: 1, 1>}> ({
  ^bb0(%arg0: tensor<f32>, %arg1: tensor<f32>):
    %4 = stablehlo.maximum %arg0, %arg1 : tensor<f32>
    stablehlo.return %4 : tensor<f32>
  }) : (tensor<2x4xf32>, tensor<f32>) -> tensor<2x4xf32>
  check.expect_almost_eq_const %1, dense<[[-3.0, -3.0], [-3.0, -3.0], [-4.0, -3.0]]> : tensor<3x2xf32>
  check.expect_almost_eq_const %3, dense<[[4.0, 4.0, -1.0, -1.0], [4.0, 4.0, 0.0, 0.0]]> : tensor<2x4xf32>
  return
}

func.func @select_and_scatter() {
  %cst = stablehlo.constant dense<[1.0, 5.0, 5.0, 2.0, -1.0, -3.0]> : tensor<6xf32>
  %cst_0 = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %0 = stablehlo.broadcast_in_dim %cst_0, dims = [] : (tensor<f32>) -> tensor<f32>
  %1 = "stablehlo.reduce_window"(%cst, %0) <{base_dilations = array<i64: 1>, padding = dense<[[0, 1]]> : tensor<1x2xi64>, window_dilations = array<i64: 1>, window_dimensions = array<i64: 3>, window_strides = array<i64: 2>}> ({
  ^bb0(%arg0: tensor<f32>, %arg1: tensor<f32>):
    %7 = stablehlo.maximum %arg0, %arg1 : tensor<f32>
    stablehlo.return %7 : tensor<f32>
  }) : (tensor<6xf32>, tensor<f32>) -> tensor<3xf32>
  %cst_1 = stablehlo.constant dense<0.0> : tensor<f32>
  %2 = stablehlo.reduce(%1 init: %cst_1) applies stablehlo.add across dimensions = [0] : (tensor<3xf32>, tensor<f32>) -> tensor<f32>
  %cst_2 = stablehlo.constant dense<1.0> : tensor<f32>
  %3 = stablehlo.broadcast_in_dim %cst_2, dims = [] : (tensor<f32>) -> tensor<3xf32>
  %cst_3 = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %4 = stablehlo.pad %cst, %cst_3, low = [0], high = [1], interior = [0] : (tensor<6xf32>, tensor<f32>) -> tensor<7xf32>
  %cst_4 = stablehlo.constant dense<0.0> : tensor<f32>
  %5 = "stablehlo.select_and_scatter"(%4, %3, %cst_4) <{padding = dense<0> : tensor<1x2xi64>, window_dimensions = array<i64: 3>, window_strides = array<i64: 2>}> ({
  ^bb0(%arg0: tensor<f32>, %arg1: tensor<f32>):
    %7 = stablehlo.compare GE, %arg0, %arg1, FLOAT : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %7 : tensor<i1>
  }, {
  ^bb0(%arg0: tensor<f32>, %arg1: tensor<f32>):
    %7 = stablehlo.add %arg0, %arg1 : tensor<f32>
    stablehlo.return %7 : tensor<f32>
  }) : (tensor<7xf32>, tensor<3xf32>, tensor<f32>) -> tensor<7xf32>
  %6 = stablehlo.slice %5 [0:6] : (tensor<7xf32>) -> tensor<6xf32>
  check.expect_almost_eq_const %6, dense<[0.0, 1.0, 1.0, 0.0, 1.0, 0.0]> : tensor<6xf32>
  return
}

func.func @sort_by_two_keys() {
  %c = stablehlo.constant dense<[2, 1, 2, 1, 0, 2, 1]> : tensor<7xi32>
  %c_0 = stablehlo.constant dense<[5, 3, 4, 3, 9, 5, 1]> : tensor<7xi32>
  %cst = stablehlo.constant dense<[-2.0, -4.0, 2.0, -4.0, -2.0, 0.0, 0.0]> : tensor<7xf32>
  %0:3 = "stablehlo.sort"(%c, %c_0, %cst) <{dimension = 0 : i64, is_stable = true}> ({
  ^bb0(%arg0: tensor<i32>, %arg1: tensor<i32>, %arg2: tensor<i32>, %arg3: tensor<i32>, %arg4: tensor<f32>, %arg5: tensor<f32>):
    %1 = stablehlo.compare LT, %arg2, %arg3, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
    %2 = stablehlo.compare LT, %arg0, %arg1, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
    %3 = stablehlo.compare EQ, %arg0, %arg1, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
    %4 = stablehlo.and %3, %1 : tensor<i1>
    %5 = stablehlo.or %2, %4 : tensor<i1>
    stablehlo.return %5 : tensor<i1>
  }) : (tensor<7xi32>, tensor<7xi32>, tensor<7xf32>) -> (tensor<7xi32>, tensor<7xi32>, tensor<7xf32>)
  check.expect_eq_const %0#0, dense<[0, 1, 1, 1, 2, 2, 2]> : tensor<7xi32>
  check.expect_eq_const %0#1, dense<[9, 1, 3, 3, 4, 5, 5]> : tensor<7xi32>
  check.expect_almost_eq_const %0#2, dense<[-2.0, 0.0, -4.0, -4.0, 2.0, -2.0, 0.0]> : tensor<7xf32>
  return
}

func.func @top_k() {
  %cst = stablehlo.constant dense<[[1.0, 4.0, -2.0, 4.0, 0.0]]> : tensor<1x5xf32>
  %values, %indices = chlo.top_k(%cst, k = 3) : tensor<1x5xf32> -> (tensor<1x3xf32>, tensor<1x3xi32>)
  check.expect_almost_eq_const %values, dense<[[4.0, 4.0, 1.0]]> : tensor<1x3xf32>
  check.expect_eq_const %indices, dense<[[1, 3, 0]]> : tensor<1x3xi32>
  return
}

func.func @batched_product() {
  %c = stablehlo.constant dense<[[[-90, 120], [60, 120]], [[-120, 60], [-60, 0]], [[120, -60], [60, -90]]]> : tensor<3x2x2xi8>
  %c_0 = stablehlo.constant dense<[[[-2, 4, -1]], [[0, -2, -3]]]> : tensor<2x1x3xi8>
  %0 = stablehlo.dot_general %c, %c_0, batching_dims = [1] x [0], contracting_dims = [0] x [2], precision = [DEFAULT, DEFAULT] : (tensor<3x2x2xi8>, tensor<2x1x3xi8>) -> tensor<2x2x1xi32>
  check.expect_eq_const %0, dense<[[[-420], [60]], [[-60], [270]]]> : tensor<2x2x1xi32>
  return
}

func.func @grouped_convolutions() {
  %cst = stablehlo.constant dense<[[[-1.0, 1.0], [0.0, 2.0], [-1.0, 1.0], [2.0, 4.0]], [[-1.0, -4.0], [2.0, 0.0], [3.0, 0.0], [-1.0, -4.0]]]> : tensor<2x4x2xf32>
  %cst_0 = stablehlo.constant dense<[[[0.0, 1.0, 2.0, 3.0]], [[-3.0, 1.0, 3.0, -2.0]]]> : tensor<2x1x4xf32>
  %cst_1 = stablehlo.constant dense<[[[-1.0, 3.0, 1.0], [0.0, 2.0, 0.0]], [[4.0, 2.0, -4.0], [-3.0, 0.0, 3.0]]]> : tensor<2x2x3xf32>
  %0 = stablehlo.convolution(%cst, %cst_0) dim_numbers = [b, 0, f]x[0, i, o]->[f, b, 0], window = {stride = [2], pad = [[1, -1]], lhs_dilate = [2], rhs_dilate = [2], reverse = [false]} {batch_group_count = 1 : i64, feature_group_count = 2 : i64, precision_config = [#stablehlo<precision DEFAULT>, #stablehlo<precision DEFAULT>]} : (tensor<2x4x2xf32>, tensor<2x1x4xf32>) -> tensor<4x2x3xf32>
  %1 = stablehlo.convolution(%cst, %cst_1) dim_numbers = [b, 0, f]x[o, i, 0]->[b, 0, f], window = {stride = [1], pad = [[0, 0]], lhs_dilate = [1], rhs_dilate = [1], reverse = [false]} {batch_group_count = 2 : i64, feature_group_count = 1 : i64, precision_config = [#stablehlo<precision DEFAULT>, #stablehlo<precision DEFAULT>]} : (tensor<2x4x2xf32>, tensor<2x2x3xf32>) -> tensor<1x2x2xf32>
  check.expect_almost_eq_const %0, dense<0.0> : tensor<4x2x3xf32>
  check.expect_almost_eq_const %1, dense<[[[4.0, 0.0], [1.0, 6.0]]]> : tensor<1x2x2xf32>
  return
}

func.func @fourier() {
  %cst = stablehlo.constant dense<[[-4.0, 2.0, 2.0, 3.0], [3.0, -3.0, 0.0, 3.0]]> : tensor<2x4xf32>
  %0 = stablehlo.fft %cst, type = RFFT, length = [2, 4] : (tensor<2x4xf32>) -> tensor<2x3xcomplex<f32>>
  %1 = stablehlo.complex %cst, %cst : tensor<2x4xcomplex<f32>>
  %2 = stablehlo.slice %1 [0:2, 0:3] : (tensor<2x4xcomplex<f32>>) -> tensor<2x3xcomplex<f32>>
  %3 = stablehlo.fft %2, type = IRFFT, length = [5] : (tensor<2x3xcomplex<f32>>) -> tensor<2x5xf32>
  check.expect_almost_eq_const %0, dense<[[(6.0,0.0), (-3.0,7.0), (-4.0,0.0)], [(0.0,0.0), (-9.0,-5.0), (-10.0,0.0)]]> : tensor<2x3xcomplex<f32>>
  check.expect_almost_eq_const %3, dense<[[0.8, -2.43107343, -0.909382998, -1.49061704, 0.0310733803], [-0.6, 1.37044752, 2.27616286, 0.865478157, -0.912088334]]> : tensor<2x5xf32>
  return
}

func.func @cholesky() {
  %cst = stablehlo.constant dense<[[4.0, 99.0], [2.0, 10.0]]> : tensor<2x2xf32>
  %0 = stablehlo.cholesky %cst, lower = true : tensor<2x2xf32>
  check.expect_almost_eq_const %0, dense<[[2.0, 0.0], [1.0, 3.0]]> : tensor<2x2xf32>
  return
}

func.func @triangular_solve_0() {
  %cst = stablehlo.constant dense<[[2.0, 1.0], [-3.0, 4.0]]> : tensor<2x2xf32>
  %cst_0 = stablehlo.constant dense<[[-1.0, -3.0], [0.0, -4.0]]> : tensor<2x2xf32>
  %0 = "stablehlo.triangular_solve"(%cst, %cst_0) <{left_side = true, lower = false, transpose_a = #stablehlo<transpose TRANSPOSE>, unit_diagonal = false}> : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  check.expect_almost_eq_const %0, dense<[[-0.5, -1.5], [0.125, -0.625]]> : tensor<2x2xf32>
  return
}

func.func @triangular_solve_1() {
  %cst = stablehlo.constant dense<[[2.0, 1.0], [-3.0, 4.0]]> : tensor<2x2xf32>
  %cst_0 = stablehlo.constant dense<[[-3.0, 3.0], [2.0, 3.0]]> : tensor<2x2xf32>
  %0 = "stablehlo.triangular_solve"(%cst, %cst_0) <{left_side = false, lower = true, transpose_a = #stablehlo<transpose NO_TRANSPOSE>, unit_diagonal = false}> : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  check.expect_almost_eq_const %0, dense<[[-0.375, 0.75], [2.125, 0.75]]> : tensor<2x2xf32>
  return
}

func.func @batch_norm_training() {
  %cst = stablehlo.constant dense<[[3.0, 3.0], [-2.0, 0.0], [1.0, -2.0]]> : tensor<3x2xf32>
  %cst_0 = stablehlo.constant dense<[4.0, -4.0]> : tensor<2xf32>
  %cst_1 = stablehlo.constant dense<[3.0, 1.0]> : tensor<2xf32>
  %output, %batch_mean, %batch_var = "stablehlo.batch_norm_training"(%cst, %cst_0, %cst_1) <{epsilon = 0.5 : f32, feature_index = 1 : i64}> : (tensor<3x2xf32>, tensor<2xf32>, tensor<2xf32>) -> (tensor<3x2xf32>, tensor<2xf32>, tensor<2xf32>)
  check.expect_almost_eq_const %output, dense<[[7.29500389, -3.90857601], [-1.90857601, 1.613572], [3.61357188, 5.29500389]]> : tensor<3x2xf32>
  check.expect_almost_eq_const %batch_mean, dense<[0.666666686, 0.333333343]> : tensor<2xf32>
  check.expect_almost_eq_const %batch_var, dense<4.22222233> : tensor<2xf32>
  return
}

func.func @batch_norm_grad() {
  %cst = stablehlo.constant dense<[[-2.0, 2.0], [-1.0, 3.0], [4.0, -2.0]]> : tensor<3x2xf32>
  %cst_0 = stablehlo.constant dense<[2.0, 3.0]> : tensor<2xf32>
  %cst_1 = stablehlo.constant dense<[0.0, -3.0]> : tensor<2xf32>
  %cst_2 = stablehlo.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %cst_3 = stablehlo.constant dense<[[2.0, 1.0], [3.0, 3.0], [4.0, 4.0]]> : tensor<3x2xf32>
  %grad_operand, %grad_scale, %grad_offset = "stablehlo.batch_norm_grad"(%cst, %cst_0, %cst_1, %cst_2, %cst_3) <{epsilon = 0.5 : f32, feature_index = 1 : i64}> : (tensor<3x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<3x2xf32>) -> (tensor<3x2xf32>, tensor<2xf32>, tensor<2xf32>)
  check.expect_almost_eq_const %grad_operand, dense<[[4.89897966, -37.3148766], [3.26598644, -40.3506622], [-11.4309521, -4.3006978]]> : tensor<3x2xf32>
  check.expect_almost_eq_const %grad_scale, dense<[7.34846878, 17.0763]> : tensor<2xf32>
  check.expect_almost_eq_const %grad_offset, dense<[9.0, 8.0]> : tensor<2xf32>
  return
}

func.func @index_select() {
  %cst = stablehlo.constant dense<[[1.0, 1.0, 4.0], [-4.0, 0.0, 2.0]]> : tensor<2x3xf32>
  %c = stablehlo.constant dense<[[2, 0], [1, 1]]> : tensor<2x2xi32>
  %0 = "stablehlo.torch_index_select"(%cst, %c) <{batch_dims = 1 : i64, dim = 1 : i64}> : (tensor<2x3xf32>, tensor<2x2xi32>) -> tensor<2x2xf32>
  check.expect_almost_eq_const %0, dense<[[4.0, 1.0], [0.0, 0.0]]> : tensor<2x2xf32>
  return
}

func.func @reduce_over_no_dimension() {
  %x = stablehlo.constant dense<[1, 7]> : tensor<2xi32>
  %five = stablehlo.constant dense<5> : tensor<i32>
  %r = stablehlo.reduce(%x init: %five) applies stablehlo.maximum across dimensions = [] : (tensor<2xi32>, tensor<i32>) -> tensor<2xi32>
  check.expect_eq_const %r, dense<[1, 7]> : tensor<2xi32>
  return
}
