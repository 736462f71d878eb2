// RUN: pyopt %s | pyopt | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt --mlir-print-op-generic=false | FileCheck %s --check-prefix=GENERIC

func.func @stablehlo(%x: tensor<2xf32>) {
  // CHECK: check.expect_eq %arg0, %arg0 : tensor<2xf32>
  // GENERIC: check.expect_eq %arg0, %arg0 : tensor<2xf32>
  check.expect_eq %x, %x : tensor<2xf32>
  // CHECK: check.expect_eq_const %arg0, dense<1.000000e+00> : tensor<2xf32>
  check.expect_eq_const %x, dense<1.0> : tensor<2xf32>
  // CHECK: check.expect_almost_eq %arg0, %arg0, tolerance = 5.000000e-01 : tensor<2xf32>
  check.expect_almost_eq %x, %x, tolerance = 0.5 : tensor<2xf32>
  // CHECK: check.expect_almost_eq_const %arg0, dense<1.000000e+00> : tensor<2xf32> {tolerance = 5.000000e-01 : f64}
  check.expect_almost_eq_const %x, dense<1.0> : tensor<2xf32> {tolerance = 0.5 : f64}
  // CHECK: check.expect_close %arg0, %arg0, max_ulp_difference = 3, min_ulp_difference = 1 : tensor<2xf32>, tensor<2xf32>
  check.expect_close %x, %x, max_ulp_difference = 3, min_ulp_difference = 1 : tensor<2xf32>, tensor<2xf32>
  return
}

func.func @iree(%x: tensor<2xf32>, %n: i32, %all: tensor<2xi32>) {
  // CHECK: check.expect_eq(%arg0, %arg0) : tensor<2xf32>
  check.expect_eq(%x, %x) : tensor<2xf32>
  // CHECK: check.expect_eq_const(%arg0, dense<1.000000e+00> : tensor<2xf32>) : tensor<2xf32>
  check.expect_eq_const(%x, dense<1.0> : tensor<2xf32>) : tensor<2xf32>
  // CHECK: check.expect_almost_eq(%arg0, %arg0, atol 2.500000e-01, rtol 5.000000e-01) : tensor<2xf32>
  // GENERIC: check.expect_almost_eq(%arg0, %arg0, atol 2.500000e-01, rtol 5.000000e-01) : tensor<2xf32>
  check.expect_almost_eq(%x, %x, atol 0.25, rtol 0.5) : tensor<2xf32>
  // CHECK: check.expect_true(%arg1) : i32
  check.expect_true(%n) : i32
  // CHECK: check.expect_false(%arg1) : i32
  check.expect_false(%n) : i32
  // CHECK: check.expect_all_true(%arg2) : tensor<2xi32>
  check.expect_all_true(%all) : tensor<2xi32>
  return
}

func.func @on_a_device(%device: !hal.device, %view: !hal.buffer_view) {
  // CHECK: check.expect_eq<%arg0>(%arg1, %arg1) : !hal.buffer_view
  check.expect_eq<%device>(%view, %view) : !hal.buffer_view
  // CHECK: check.expect_all_true<%arg0>(%arg1) : !hal.buffer_view
  check.expect_all_true<%device>(%view) : !hal.buffer_view
  return
}
