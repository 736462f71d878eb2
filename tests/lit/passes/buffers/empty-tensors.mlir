// RUN: pyopt %s --eliminate-empty-tensors --empty-tensor-to-alloc-tensor --check-passes --check-runs=3 | filecheck %s

// CHECK-LABEL: func.func @inserted
// CHECK: %[[SLICE:.*]] = tensor.extract_slice %arg0[%c1] [2] [1]
// CHECK-NEXT: linalg.fill ins(%arg1 : i32) outs(%[[SLICE]]
func.func @inserted(%t: tensor<4xi32>, %x: i32) -> tensor<4xi32> {
  %e = tensor.empty() : tensor<2xi32>
  %f = linalg.fill ins(%x : i32) outs(%e : tensor<2xi32>) -> tensor<2xi32>
  %c1 = arith.constant 1 : index
  %r = tensor.insert_slice %f into %t[%c1] [2] [1] : tensor<2xi32> into tensor<4xi32>
  return %r : tensor<4xi32>
}

// CHECK-LABEL: func.func @destination_comes_later
// CHECK-NEXT: bufferization.alloc_tensor() : tensor<2xi32>
func.func @destination_comes_later(%x: i32) -> tensor<4xi32> {
  %e = tensor.empty() : tensor<2xi32>
  %f = linalg.fill ins(%x : i32) outs(%e : tensor<2xi32>) -> tensor<2xi32>
  %t = tensor.splat %x : tensor<4xi32>
  %r = tensor.insert_slice %f into %t[1] [2] [1] : tensor<2xi32> into tensor<4xi32>
  return %r : tensor<4xi32>
}

// CHECK-LABEL: func.func @materialized
// CHECK-NEXT: linalg.fill ins(%arg1 : i32) outs(%arg0
func.func @materialized(%t: tensor<2xi32>, %x: i32) -> tensor<2xi32> {
  %e = tensor.empty() : tensor<2xi32>
  %f = linalg.fill ins(%x : i32) outs(%e : tensor<2xi32>) -> tensor<2xi32>
  %r = bufferization.materialize_in_destination %f in %t : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}

// The inner destination becomes a slice, which is taken too late for the fill.
// CHECK-LABEL: func.func @inserted_twice
// CHECK-NEXT: %[[INNER:.*]] = bufferization.alloc_tensor() : tensor<2xi32>
// CHECK-NEXT: %[[FILLED:.*]] = linalg.fill ins(%arg1 : i32) outs(%[[INNER]]
// CHECK-NEXT: %[[SLICE:.*]] = tensor.extract_slice %arg0[4] [2] [1]
// CHECK-NEXT: tensor.insert_slice %[[FILLED]] into %[[SLICE]]
func.func @inserted_twice(%t: tensor<8xi32>, %x: i32) -> tensor<8xi32> {
  %outer = tensor.empty() : tensor<2xi32>
  %inner = tensor.empty() : tensor<2xi32>
  %f = linalg.fill ins(%x : i32) outs(%inner : tensor<2xi32>) -> tensor<2xi32>
  %i = tensor.insert_slice %f into %outer[0] [2] [1] : tensor<2xi32> into tensor<2xi32>
  %r = tensor.insert_slice %i into %t[4] [2] [1] : tensor<2xi32> into tensor<8xi32>
  return %r : tensor<8xi32>
}
