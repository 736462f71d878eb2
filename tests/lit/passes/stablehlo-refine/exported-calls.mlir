// RUN: pyopt %s --stablehlo-refine-arguments=types='tensor<6xf32>,tensor<2xui64>,tensor<i32>' --stablehlo-refine-shapes --stablehlo-canonicalize-dynamism | FileCheck %s

// The custom calls that JAX exports for dynamic ops become the static ones, unless a size is still open.

func.func @main(%x: tensor<?xf32>, %state: tensor<2xui64>, %k: tensor<i32>) -> (tensor<?xf32>, tensor<?xi32>, tensor<?xui32>, tensor<?xf32>) {
  %n = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?xf32>) -> tensor<i32>
  %shape = stablehlo.reshape %n : (tensor<i32>) -> tensor<1xi32>
  %one = stablehlo.constant dense<1> : tensor<1xi32>
  %padding = stablehlo.constant dense<[[2, 0]]> : tensor<1x2xi32>
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %sums = stablehlo.custom_call @stablehlo.dynamic_reduce_window(%x, %zero, %shape, %one, %one, %one, %padding) {called_computations = [@sum]} : (tensor<?xf32>, tensor<f32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1x2xi32>) -> tensor<?xf32>
  %top:2 = stablehlo.custom_call @stablehlo.dynamic_top_k(%x, %n) : (tensor<?xf32>, tensor<i32>) -> (tensor<?xf32>, tensor<?xi32>)
  %bits:2 = stablehlo.custom_call @stablehlo.dynamic_rng_bit_generator(%state, %shape) {rng_algorithm = #stablehlo<rng_algorithm PHILOX>} : (tensor<2xui64>, tensor<1xi32>) -> (tensor<2xui64>, tensor<?xui32>)
  %open:2 = stablehlo.custom_call @stablehlo.dynamic_top_k(%x, %k) : (tensor<?xf32>, tensor<i32>) -> (tensor<?xf32>, tensor<?xi32>)
  return %sums, %top#1, %bits#1, %open#0 : tensor<?xf32>, tensor<?xi32>, tensor<?xui32>, tensor<?xf32>
}
func.func private @sum(%a: tensor<f32>, %b: tensor<f32>) -> tensor<f32> {
  %0 = stablehlo.add %a, %b : tensor<f32>
  return %0 : tensor<f32>
}

// CHECK-LABEL: func.func @main
// CHECK-SAME:    -> (tensor<3xf32>, tensor<6xi32>, tensor<6xui32>, tensor<?xf32>)
// CHECK:         "stablehlo.reduce_window"(%arg0, %cst) {{.*}} window_dimensions = array<i64: 6>
// CHECK:           stablehlo.add
// CHECK-NEXT:      stablehlo.return
// CHECK:         chlo.top_k
// CHECK-SAME:      k = 6
// CHECK-NEXT:    stablehlo.rng_bit_generator %arg1, algorithm = PHILOX
// CHECK-NEXT:    stablehlo.custom_call @stablehlo.dynamic_top_k(%arg0, %arg2)
