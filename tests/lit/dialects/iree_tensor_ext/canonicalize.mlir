// RUN: pyopt %s --canonicalize --cse | FileCheck %s

!in = !iree_tensor_ext.dispatch.tensor<readonly:tensor<8xf32>>
!both = !iree_tensor_ext.dispatch.tensor<readwrite:tensor<8xf32>>

// Only what cannot have been stored to is loaded once.
// CHECK-LABEL: @loads
// CHECK-NEXT: %[[A:.*]] = iree_tensor_ext.dispatch.tensor.load %arg0, offsets = [2], sizes = [4], strides = [%arg2]
// CHECK-NEXT: %[[BEFORE:.*]] = iree_tensor_ext.dispatch.tensor.load %arg1
// CHECK-NEXT: iree_tensor_ext.dispatch.tensor.store %[[A]], %arg1, offsets = [0], sizes = [4], strides = [2]
// CHECK-NEXT: %[[AFTER:.*]] = iree_tensor_ext.dispatch.tensor.load %arg1
// CHECK-NEXT: return %[[A]], %[[BEFORE]], %[[AFTER]]
func.func @loads(%a: !in, %b: !both, %i: index) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) {
  %c2 = arith.constant 2 : index
  %0 = iree_tensor_ext.dispatch.tensor.load %a, offsets = [%c2], sizes = [4], strides = [%i] : !in -> tensor<4xf32>
  %1 = iree_tensor_ext.dispatch.tensor.load %b, offsets = [0], sizes = [4], strides = [1] : !both -> tensor<4xf32>
  iree_tensor_ext.dispatch.tensor.store %0, %b, offsets = [0], sizes = [4], strides = [%c2] : tensor<4xf32> -> !both
  %2 = iree_tensor_ext.dispatch.tensor.load %a, offsets = [2], sizes = [4], strides = [%i] : !in -> tensor<4xf32>
  %3 = iree_tensor_ext.dispatch.tensor.load %b, offsets = [0], sizes = [4], strides = [1] : !both -> tensor<4xf32>
  return %2, %1, %3 : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @ordinals
// CHECK: %[[FIRST:.*]] = iree_tensor_ext.dispatch.workload.ordinal %arg0, 0
// CHECK-NEXT: %[[SECOND:.*]] = iree_tensor_ext.dispatch.workload.ordinal %[[FIRST]], 1
// CHECK-NEXT: return %c2, %[[SECOND]]
func.func @ordinals(%i: index) -> (index, index) {
  %c2 = arith.constant 2 : index
  %0 = iree_tensor_ext.dispatch.workload.ordinal %c2, 2 : index
  %1 = iree_tensor_ext.dispatch.workload.ordinal %i, 0 : index
  %2 = iree_tensor_ext.dispatch.workload.ordinal %1, 0 : index
  %3 = iree_tensor_ext.dispatch.workload.ordinal %2, 1 : index
  return %0, %3 : index, index
}

// CHECK-LABEL: @bitcasts
// CHECK-NEXT: %[[HALVES:.*]] = iree_tensor_ext.bitcast %arg0 : tensor<2xf32> -> tensor<4xi16>
// CHECK-NEXT: return %arg0, %[[HALVES]]
func.func @bitcasts(%t: tensor<2xf32>) -> (tensor<2xf32>, tensor<4xi16>) {
  %0 = iree_tensor_ext.bitcast %t : tensor<2xf32> -> tensor<8xi8>
  %1 = iree_tensor_ext.bitcast %0 : tensor<8xi8> -> tensor<2xf32>
  %2 = iree_tensor_ext.bitcast %0 : tensor<8xi8> -> tensor<4xi16>
  return %1, %2 : tensor<2xf32>, tensor<4xi16>
}
