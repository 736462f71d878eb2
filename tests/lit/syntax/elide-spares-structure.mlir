// RUN: pyopt %s --mlir-elide-elementsattrs-if-larger=1 | pyopt | FileCheck %s
// RUN: pyopt %s --mlir-elide-elementsattrs-if-larger=1 --mlir-print-op-generic | pyopt --mlir-print-op-generic=false | FileCheck %s

// A constant that says what an op does is kept, since the op would be invalid without it. Data is elided.

// CHECK-LABEL: @cases
// CHECK: 3: ^bb1
// CHECK: 5: ^bb1
func.func @cases(%x: i32) {
  cf.switch %x : i32, [default: ^end, 3: ^end, 5: ^end]
^end:
  return
}

// CHECK-LABEL: @strides
// CHECK: strides = dense<[1, 2]> : tensor<2xi64>
func.func @strides(%x: tensor<1x4x4x1xf32>, %w: tensor<2x2xf32>, %o: tensor<1x3x2x1xf32>) -> tensor<1x3x2x1xf32> {
  %0 = linalg.pooling_nhwc_max {dilations = dense<1> : tensor<2xi64>, strides = dense<[1, 2]> : tensor<2xi64>}
    ins(%x, %w : tensor<1x4x4x1xf32>, tensor<2x2xf32>) outs(%o : tensor<1x3x2x1xf32>) -> tensor<1x3x2x1xf32>
  return %0 : tensor<1x3x2x1xf32>
}

// CHECK-LABEL: @padding
// CHECK: stablehlo.constant dense_resource<__elided__> : tensor<2xf32>
// CHECK: padding = dense<{{\[}}[1, 0]]> : tensor<1x2xi64>
// CHECK: note = dense_resource<__elided__> : tensor<2xi8>
func.func @padding(%zero: tensor<f32>) -> tensor<2xf32> {
  %x = stablehlo.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %0 = "stablehlo.reduce_window"(%x, %zero) <{padding = dense<[[1, 0]]> : tensor<1x2xi64>, window_dimensions = array<i64: 2>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    stablehlo.return %a : tensor<f32>
  }) {note = dense<[1, 2]> : tensor<2xi8>} : (tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// CHECK: memref.global constant @table : memref<2xi32> = dense_resource<__elided__>
memref.global constant @table : memref<2xi32> = dense<[7, 8]>

// CHECK: util.global private @weights = dense_resource<__elided__> : tensor<2xi32>
util.global private @weights = dense<[9, 10]> : tensor<2xi32>
