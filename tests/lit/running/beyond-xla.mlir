// RUN: pyopt %s --run

// Ops that XLA on the CPU does not take. Each function checks its own results.

func.func @broadcasting() {
  %a = stablehlo.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi8>
  %b = stablehlo.constant dense<[1, 10]> : tensor<2xi8>
  %d = chlo.broadcast_subtract %b, %a {broadcast_dimensions = array<i64: 0>} : (tensor<2xi8>, tensor<2x3xi8>) -> tensor<2x3xi8>
  check.expect_eq_const %d, dense<[[0, -1, -2], [6, 5, 4]]> : tensor<2x3xi8>
  %three = stablehlo.constant dense<3> : tensor<i8>
  %less = chlo.broadcast_compare %a, %three {comparison_direction = #chlo<comparison_direction LT>} : (tensor<2x3xi8>, tensor<i8>) -> tensor<2x3xi1>
  %s = chlo.broadcast_select %less, %a, %three : (tensor<2x3xi1>, tensor<2x3xi8>, tensor<i8>) -> tensor<2x3xi8>
  check.expect_eq_const %s, dense<[[1, 2, 3], [3, 3, 3]]> : tensor<2x3xi8>
  %k = "chlo.constant_like"(%b) <{value = -100 : i8}> : (tensor<2xi8>) -> tensor<2xi8>
  %high = "chlo.mulhi"(%k, %b) : (tensor<2xi8>, tensor<2xi8>) -> tensor<2xi8>
  check.expect_eq_const %high, dense<[-1, -4]> : tensor<2xi8>
  return
}

func.func @ragged() {
  %a = stablehlo.constant dense<[[1, 2], [3, 4], [5, 6], [7, 8]]> : tensor<4x2xi32>
  %b = stablehlo.constant dense<[[[1], [0]], [[0], [10]]]> : tensor<2x2x1xi32>
  %sizes = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
  %rows = "chlo.ragged_dot"(%a, %b, %sizes) <{ragged_dot_dimension_numbers = #chlo.ragged_dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1], lhs_ragged_dimensions = [0], rhs_group_dimensions = [0]>}> : (tensor<4x2xi32>, tensor<2x2x1xi32>, tensor<2xi32>) -> tensor<4x1xi32>
  check.expect_eq_const %rows, dense<[[1], [40], [60], [0]]> : tensor<4x1xi32>
  %ones = stablehlo.constant dense<1> : tensor<4xi32>
  %sums = "chlo.ragged_dot"(%a, %ones, %sizes) <{ragged_dot_dimension_numbers = #chlo.ragged_dot<lhs_contracting_dimensions = [0], rhs_contracting_dimensions = [0], lhs_ragged_dimensions = [0]>}> : (tensor<4x2xi32>, tensor<4xi32>, tensor<2xi32>) -> tensor<2x2xi32>
  check.expect_eq_const %sums, dense<[[1, 2], [8, 10]]> : tensor<2x2xi32>
  return
}

func.func @scan() {
  %x = stablehlo.constant dense<[1, 2, 3]> : tensor<3xi32>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %r:2 = chlo.scan(%x) inits (%zero) dimension=0 attributes {is_reverse = true} {
  ^bb0(%item: tensor<i32>, %total: tensor<i32>):
    %sum = stablehlo.add %item, %total : tensor<i32>
    stablehlo.return %sum, %sum : tensor<i32>, tensor<i32>
  } : (tensor<3xi32>, tensor<i32>) -> (tensor<3xi32>, tensor<i32>)
  check.expect_eq_const %r#0, dense<[6, 5, 3]> : tensor<3xi32>
  check.expect_eq_const %r#1, dense<6> : tensor<i32>
  return
}

// The first word of a known answer of Threefry-2x32 is 0x6b200159, and the second 0x99ba4efe.
func.func @random() {
  %zero = stablehlo.constant dense<0> : tensor<2xui64>
  %state, %bits = stablehlo.rng_bit_generator %zero, algorithm = THREE_FRY : (tensor<2xui64>) -> (tensor<2xui64>, tensor<1xui64>)
  check.expect_eq_const %bits, dense<0x99BA4EFE6B200159> : tensor<1xui64>
  check.expect_eq_const %state, dense<[0, 1]> : tensor<2xui64>
  %low = stablehlo.constant dense<3.0> : tensor<bf16>
  %high = stablehlo.constant dense<4.0> : tensor<bf16>
  %shape = stablehlo.constant dense<900> : tensor<1xi64>
  %drawn = stablehlo.rng %low, %high, %shape, distribution = UNIFORM : (tensor<bf16>, tensor<bf16>, tensor<1xi64>) -> tensor<900xbf16>
  %whole = stablehlo.floor %drawn : tensor<900xbf16>
  check.expect_eq_const %whole, dense<3.0> : tensor<900xbf16>
  return
}

// (1 + e) * (1 - e) - 1 is -e * e only if the product is not rounded.
func.func @fused() {
  %a = stablehlo.constant dense<0x3F800001> : tensor<f32>
  %b = stablehlo.constant dense<0x3F7FFFFE> : tensor<f32>
  %c = stablehlo.constant dense<-1.0> : tensor<f32>
  %r = "stablehlo.fma"(%a, %b, %c) : (tensor<f32>, tensor<f32>, tensor<f32>) -> tensor<f32>
  check.expect_eq_const %r, dense<0xA8800000> : tensor<f32>
  %x = stablehlo.constant dense<0x3FF0000000000001> : tensor<f64>
  %y = stablehlo.constant dense<0x3FEFFFFFFFFFFFFE> : tensor<f64>
  %z = stablehlo.constant dense<-1.0> : tensor<f64>
  %s = "stablehlo.fma"(%x, %y, %z) : (tensor<f64>, tensor<f64>, tensor<f64>) -> tensor<f64>
  check.expect_eq_const %s, dense<0xB970000000000000> : tensor<f64>
  return
}

func.func @narrow_integers() {
  %x = stablehlo.constant dense<[[1, -2], [7, -8]]> : tensor<2x2xi4>
  %bytes = stablehlo.bitcast_convert %x : (tensor<2x2xi4>) -> tensor<2xui8>
  check.expect_eq_const %bytes, dense<[0xE1, 0x87]> : tensor<2xui8>
  %two = stablehlo.constant dense<2> : tensor<2x2xi4>
  %above = stablehlo.compare GT, %x, %two, UNSIGNED : (tensor<2x2xi4>, tensor<2x2xi4>) -> tensor<2x2xi1>
  check.expect_eq_const %above, dense<[[false, true], [true, true]]> : tensor<2x2xi1>
  %square = stablehlo.einsum %x, %x, config = "ij,jk->ik" : (tensor<2x2xi4>, tensor<2x2xi4>) -> tensor<2x2xi4>
  check.expect_eq_const %square, dense<[[3, -2], [-1, 2]]> : tensor<2x2xi4>
  return
}

func.func private @sum(%a: tensor<f32>, %b: tensor<f32>) -> tensor<f32> {
  %sum = stablehlo.add %a, %b : tensor<f32>
  return %sum : tensor<f32>
}

func.func @dynamic() {
  %x = stablehlo.constant dense<[4.0, 9.0, 1.0, 7.0]> : tensor<4xf32>
  %three = stablehlo.constant dense<3> : tensor<i32>
  %cut = stablehlo.set_dimension_size %x, %three, dim = 0 : (tensor<4xf32>, tensor<i32>) -> tensor<?xf32, #stablehlo.bounds<4>>
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %total = stablehlo.reduce(%cut init: %zero) applies stablehlo.add across dimensions = [0] : (tensor<?xf32, #stablehlo.bounds<4>>, tensor<f32>) -> tensor<f32>
  check.expect_eq_const %total, dense<14.0> : tensor<f32>
  %top:2 = stablehlo.custom_call @stablehlo.dynamic_top_k(%x, %three) : (tensor<4xf32>, tensor<i32>) -> (tensor<3xf32>, tensor<3xi32>)
  check.expect_eq_const %top#1, dense<[1, 3, 0]> : tensor<3xi32>
  %one = stablehlo.constant dense<1> : tensor<1xi32>
  %two = stablehlo.constant dense<2> : tensor<1xi32>
  %padding = stablehlo.constant dense<[[1, 1]]> : tensor<1x2xi32>
  %pairs = stablehlo.custom_call @stablehlo.dynamic_reduce_window(%x, %zero, %two, %two, %one, %one, %padding) {called_computations = [@sum]}
      : (tensor<4xf32>, tensor<f32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1x2xi32>) -> tensor<3xf32>
  check.expect_eq_const %pairs, dense<[4.0, 10.0, 7.0]> : tensor<3xf32>
  %erf = stablehlo.custom_call @mhlo.erf(%zero) : (tensor<f32>) -> tensor<f32>
  check.expect_eq %erf, %zero : tensor<f32>
  return
}
