// RUN: pyopt %s --stablehlo-target-independent-optimization | FileCheck %s

!m = tensor<2x3xf32>
!v = tensor<8xf32>

// CHECK-LABEL: @chains
// CHECK-NEXT:  %0 = stablehlo.broadcast_in_dim %arg0, dims = [2, 1] : (tensor<2x3xf32>) -> tensor<5x3x2x4xf32>
// CHECK-NEXT:  %1 = stablehlo.transpose %arg1, dims = [0, 2, 1]
// CHECK-NEXT:  return %0, %1, %arg0, %arg0 :
func.func @chains(%x: !m, %y: tensor<2x3x4xf32>) -> (tensor<5x3x2x4xf32>, tensor<2x4x3xf32>, !m, !m) {
  %0 = stablehlo.broadcast_in_dim %x, dims = [1, 0] : (!m) -> tensor<3x2x4xf32>
  %1 = stablehlo.broadcast_in_dim %0, dims = [1, 2, 3] : (tensor<3x2x4xf32>) -> tensor<5x3x2x4xf32>
  %2 = stablehlo.transpose %y, dims = [1, 2, 0] : (tensor<2x3x4xf32>) -> tensor<3x4x2xf32>
  %3 = stablehlo.transpose %2, dims = [2, 1, 0] : (tensor<3x4x2xf32>) -> tensor<2x4x3xf32>
  %4 = stablehlo.reshape %x : (!m) -> tensor<6xf32>
  %5 = stablehlo.reshape %4 : (tensor<6xf32>) -> !m
  %6 = stablehlo.reverse %x, dims = [0, 1] : !m
  %7 = stablehlo.reverse %6, dims = [1, 0] : !m
  return %1, %3, %5, %7 : tensor<5x3x2x4xf32>, tensor<2x4x3xf32>, !m, !m
}

// CHECK-LABEL: @simplest_forms
// CHECK-NEXT:  stablehlo.reshape %arg0 : (tensor<2x3xf32>) -> tensor<1x2x3xf32>
// CHECK-NEXT:  stablehlo.transpose %arg0, dims = [1, 0]
// CHECK-NEXT:  %2 = stablehlo.iota dim = 0 : tensor<3xf32>
// CHECK-NEXT:  stablehlo.broadcast_in_dim %2, dims = [1]
func.func @simplest_forms(%x: !m) -> (tensor<1x2x3xf32>, tensor<3x2xf32>, !m) {
  %0 = stablehlo.broadcast_in_dim %x, dims = [0, 2] : (!m) -> tensor<2x1x3xf32>
  %1 = stablehlo.transpose %0, dims = [1, 0, 2] : (tensor<2x1x3xf32>) -> tensor<1x2x3xf32>
  %2 = stablehlo.broadcast_in_dim %x, dims = [1, 0] : (!m) -> tensor<3x2xf32>
  %3 = stablehlo.iota dim = 1 : !m
  return %1, %2, %3 : tensor<1x2x3xf32>, tensor<3x2xf32>, !m
}

// A start that is out of bounds is clamped.
// CHECK-LABEL: @slices
// CHECK-NEXT:  stablehlo.slice %arg0 [3:8:4]
// CHECK-NEXT:  stablehlo.slice %arg0 [6:8]
// CHECK-NEXT:  stablehlo.slice %arg1 [1:3]
// CHECK-NEXT:  stablehlo.slice %arg1 [6:8]
// CHECK-NEXT:  return %0, %1, %2, %3, %arg1 :
func.func @slices(%x: !v, %y: !v, %at: tensor<i32>) -> (tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, !v) {
  %odd = stablehlo.slice %x [1:8:2] : (!v) -> tensor<4xf32>
  %0 = stablehlo.slice %odd [1:4:2] : (tensor<4xf32>) -> tensor<2xf32>
  %far = stablehlo.constant dense<99> : tensor<i32>
  %1 = stablehlo.dynamic_slice %x, %far, sizes = [2] : (!v, tensor<i32>) -> tensor<2xf32>
  %both = stablehlo.concatenate %x, %y, dim = 0 : (!v, !v) -> tensor<16xf32>
  %2 = stablehlo.slice %both [9:11] : (tensor<16xf32>) -> tensor<2xf32>
  %index = stablehlo.constant dense<7> : tensor<1xi32>
  %3 = "stablehlo.gather"(%y, %index) <{dimension_numbers = #stablehlo.gather<offset_dims = [0], start_index_map = [0]>, slice_sizes = array<i64: 2>}> : (!v, tensor<1xi32>) -> tensor<2xf32>
  %4 = stablehlo.dynamic_update_slice %x, %y, %at : (!v, !v, tensor<i32>) -> !v
  return %0, %1, %2, %3, %4 : tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, !v
}

// The second pad keeps the shape, but moves the elements.
// CHECK-LABEL: @joins
// CHECK-NEXT:  %0 = stablehlo.pad %arg0, %arg2, low = [-1], high = [1]
// CHECK-NEXT:  stablehlo.concatenate %arg0, %0, %arg0, dim = 0
func.func @joins(%x: !v, %none: tensor<0xf32>, %fill: tensor<f32>) -> tensor<24xf32> {
  %0 = stablehlo.pad %x, %fill, low = [0], high = [0], interior = [0] : (!v, tensor<f32>) -> !v
  %1 = stablehlo.pad %x, %fill, low = [-1], high = [1], interior = [0] : (!v, tensor<f32>) -> !v
  %2 = stablehlo.concatenate %0, %none, %1, dim = 0 : (!v, tensor<0xf32>, !v) -> tensor<16xf32>
  %3 = stablehlo.concatenate %2, %x, dim = 0 : (tensor<16xf32>, !v) -> tensor<24xf32>
  return %3 : tensor<24xf32>
}

// CHECK-LABEL: @dynamic_forms
// CHECK-NEXT:  %c = stablehlo.constant dense<3> : tensor<i32>
// CHECK-NEXT:  %0 = stablehlo.reshape %arg0
// CHECK-NEXT:  %1 = stablehlo.broadcast_in_dim %0, dims = [1] : (tensor<3xf32>) -> tensor<2x3xf32>
// CHECK-NEXT:  %2 = stablehlo.dynamic_reshape %arg0, %arg2
// CHECK-NEXT:  return %1, %2, %c :
func.func @dynamic_forms(%x: tensor<?xf32>, %one: tensor<1xi32>, %two: tensor<2xi32>) -> (!m, tensor<?x?xf32>, tensor<i32>) {
  %0 = stablehlo.dynamic_reshape %x, %one : (tensor<?xf32>, tensor<1xi32>) -> tensor<3xf32>
  %1 = stablehlo.dynamic_broadcast_in_dim %0, %two, dims = [1] : (tensor<3xf32>, tensor<2xi32>) -> !m
  %2 = stablehlo.dynamic_reshape %x, %two : (tensor<?xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  %3 = stablehlo.dynamic_broadcast_in_dim %2, %two, dims = [0, 1] : (tensor<?x?xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  %size = stablehlo.get_dimension_size %1, dim = 1 : (!m) -> tensor<i32>
  return %1, %3, %size : !m, tensor<?x?xf32>, tensor<i32>
}

// CHECK-LABEL: @tuples_and_nothing
// CHECK-NEXT:  %cst = stablehlo.constant dense<> : tensor<0xf32>
// CHECK-NEXT:  return %arg0, %cst :
func.func @tuples_and_nothing(%x: !v) -> (!v, tensor<0xf32>) {
  %none = stablehlo.slice %x [2:2] : (!v) -> tensor<0xf32>
  %pair = stablehlo.tuple %none, %x : tuple<tensor<0xf32>, !v>
  %0 = stablehlo.get_tuple_element %pair[1] : (tuple<tensor<0xf32>, !v>) -> !v
  return %0, %none : !v, tensor<0xf32>
}
