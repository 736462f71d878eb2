// RUN: pyopt %s --split-input-file --verify-diagnostics --stablehlo-canonicalize-dynamism | FileCheck %s

func.func @constant_sizes(%x: tensor<4xf32>, %zero: tensor<f32>, %i: tensor<1xi32>) -> (tensor<2x4xf32>, tensor<2x2xf32>, tensor<2x4xi32>, tensor<6xf32>, tensor<2xf32>, tensor<1xf32>) {
  %wide = stablehlo.constant dense<[2, 4]> : tensor<2xi32>
  %square = stablehlo.constant dense<2> : tensor<2xi32>
  %none = stablehlo.constant dense<0> : tensor<1xi32>
  %one = stablehlo.constant dense<1> : tensor<1xi32>
  %three = stablehlo.constant dense<3> : tensor<1xi32>
  %0 = stablehlo.dynamic_broadcast_in_dim %x, %wide, dims = [1] {t.kept} : (tensor<4xf32>, tensor<2xi32>) -> tensor<2x4xf32>
  %1 = stablehlo.dynamic_reshape %x, %square : (tensor<4xf32>, tensor<2xi32>) -> tensor<2x2xf32>
  %2 = stablehlo.dynamic_iota %wide, dim = 1 : (tensor<2xi32>) -> tensor<2x4xi32>
  %3 = stablehlo.dynamic_pad %x, %zero, %one, %one, %none : (tensor<4xf32>, tensor<f32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<6xf32>
  %4 = stablehlo.real_dynamic_slice %x, %one, %three, %one : (tensor<4xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<2xf32>
  %next = stablehlo.add %one, %i : tensor<1xi32>
  %5 = stablehlo.real_dynamic_slice %x, %i, %next, %one : (tensor<4xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<1xf32>
  return %0, %1, %2, %3, %4, %5 : tensor<2x4xf32>, tensor<2x2xf32>, tensor<2x4xi32>, tensor<6xf32>, tensor<2xf32>, tensor<1xf32>
}
// CHECK-LABEL: func.func @constant_sizes
// CHECK-NEXT:    stablehlo.broadcast_in_dim %arg0, dims = [1] {t.kept}
// CHECK-NEXT:    stablehlo.reshape %arg0
// CHECK-NEXT:    stablehlo.iota dim = 1
// CHECK-NEXT:    stablehlo.pad %arg0, %arg1, low = [1], high = [1], interior = [0]
// CHECK-NEXT:    stablehlo.slice %arg0 [1:3]
// CHECK-NEXT:    %5 = stablehlo.slice %arg2 [0:1]
// CHECK-NEXT:    %6 = stablehlo.reshape %5
// CHECK-NEXT:    stablehlo.dynamic_slice %arg0, %6, sizes = [1]

func.func @windows_and_indices(%x: tensor<1x4x1xf32>, %i: tensor<5x1xi32>) -> (tensor<1x4x1xf32>, tensor<5x2x1xf32>) {
  %padding = stablehlo.constant dense<[[2, 1]]> : tensor<1x2xi32>
  %sizes = stablehlo.constant dense<[1, 2, 1]> : tensor<3xi32>
  %0 = "stablehlo.dynamic_conv"(%x, %x, %padding) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[i, 0, o]->[b, 0, f]>, feature_group_count = 1, batch_group_count = 1}> : (tensor<1x4x1xf32>, tensor<1x4x1xf32>, tensor<1x2xi32>) -> tensor<1x4x1xf32>
  %1 = "stablehlo.dynamic_gather"(%x, %i, %sizes) <{dimension_numbers = #stablehlo.gather<offset_dims = [1, 2], collapsed_slice_dims = [0], start_index_map = [1], index_vector_dim = 1>}> : (tensor<1x4x1xf32>, tensor<5x1xi32>, tensor<3xi32>) -> tensor<5x2x1xf32>
  return %0, %1 : tensor<1x4x1xf32>, tensor<5x2x1xf32>
}
// CHECK-LABEL: func.func @windows_and_indices
// CHECK-NEXT:    stablehlo.convolution(%arg0, %arg0) {{.*}} window = {pad = {{\[}}[2, 1]]}
// CHECK-NEXT:    "stablehlo.gather"(%arg0, %arg1) {{.*}} slice_sizes = array<i64: 1, 2, 1>

func.func @near_misses(%x: tensor<4xf32>, %i: tensor<1xi32>) -> (tensor<?xf32>, tensor<4xf32>, tensor<1xf32>) {
  %two = stablehlo.constant dense<2> : tensor<1xi32>
  %open_result = stablehlo.dynamic_iota %two, dim = 0 : (tensor<1xi32>) -> tensor<?xf32>
  %open_sizes = stablehlo.dynamic_reshape %x, %i : (tensor<4xf32>, tensor<1xi32>) -> tensor<4xf32>
  %next = stablehlo.add %i, %two : tensor<1xi32>
  %strided = stablehlo.real_dynamic_slice %x, %i, %next, %two : (tensor<4xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<1xf32>
  return %open_result, %open_sizes, %strided : tensor<?xf32>, tensor<4xf32>, tensor<1xf32>
}
// CHECK-LABEL: func.func @near_misses
// CHECK:         stablehlo.dynamic_iota
// CHECK:         stablehlo.dynamic_reshape
// CHECK:         stablehlo.real_dynamic_slice

func.func @shape_operands(%x: tensor<4xf32>) -> tensor<4xf32> {
  %shape = stablehlo.constant dense<4> : tensor<1xi32>
  %0 = stablehlo.custom_call @solve(%shape, %x) {
    indices_of_shape_operands = dense<0> : tensor<1xi64>,
    operand_layouts = [dense<0> : tensor<1xindex>, dense<0> : tensor<1xindex>],
    result_layouts = [dense<0> : tensor<1xindex>],
    output_operand_aliases = [#stablehlo.output_operand_alias<output_tuple_indices = [], operand_index = 1, operand_tuple_indices = []>]
  } : (tensor<1xi32>, tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}
// CHECK-LABEL: func.func @shape_operands
// CHECK-NEXT:    stablehlo.custom_call @solve(%arg0) {operand_layouts = [dense<0> : tensor<1xindex>], {{.*}} operand_index = 0,

// -----

func.func @contradicted(%x: tensor<4xf32>) -> tensor<4xf32> {
  %shape = stablehlo.constant dense<5> : tensor<1xi32>
  // expected-error @+1 {{refinement #0 ([5]) must be compatible with operation result #0 ('tensor<4xf32>')}}
  %0 = stablehlo.custom_call @solve(%x, %shape) {indices_of_shape_operands = dense<1> : tensor<1xi64>} : (tensor<4xf32>, tensor<1xi32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

func.func @no_such_operand(%x: tensor<4xf32>) -> tensor<4xf32> {
  // expected-error @+1 {{indices_of_shape_operands: index #0 (1) must be within bounds}}
  %0 = stablehlo.custom_call @solve(%x) {indices_of_shape_operands = dense<1> : tensor<1xi64>} : (tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}
