// RUN: pyopt %s --canonicalize --cse --check-passes --check-runs=3 | filecheck %s

// CHECK-LABEL: func.func @there_and_back
// CHECK-NEXT: tensor.extract %arg0
// CHECK-NEXT: tensor.dim %arg0
// CHECK-NEXT: return %arg0
func.func @there_and_back(%t: tensor<?xf32>, %i: index) -> (tensor<?xf32>, f32, index) {
  %m = bufferization.to_buffer %t : tensor<?xf32> to memref<?xf32>
  %u = bufferization.to_tensor %m : memref<?xf32> to tensor<?xf32>
  %e = memref.load %m[%i] : memref<?xf32>
  %n = memref.dim %m, %i : memref<?xf32>
  return %u, %e, %n : tensor<?xf32>, f32, index
}

// CHECK-LABEL: func.func @written_meanwhile
// CHECK-COUNT-2: bufferization.to_buffer
// CHECK: bufferization.to_tensor
func.func @written_meanwhile(%t: tensor<f32>, %x: f32) -> (tensor<f32>, memref<f32>) {
  %m = bufferization.to_buffer %t : tensor<f32> to memref<f32>
  %other = bufferization.to_buffer %t : tensor<f32> to memref<f32>
  memref.store %x, %m[] : memref<f32>
  %u = bufferization.to_tensor %m : memref<f32> to tensor<f32>
  return %u, %other : tensor<f32>, memref<f32>
}

// CHECK-LABEL: func.func @own_buffer
// CHECK-NOT: bufferization
// CHECK: memref.cast %alloc
func.func @own_buffer(%x: f32) -> memref<f32, strided<[], offset: ?>> {
  %m = memref.alloc() : memref<f32>
  memref.store %x, %m[] : memref<f32>
  %t = bufferization.to_tensor %m : memref<f32> to tensor<f32>
  %r = bufferization.to_buffer %t : tensor<f32> to memref<f32, strided<[], offset: ?>>
  return %r : memref<f32, strided<[], offset: ?>>
}

// CHECK-LABEL: func.func @snapshot
// CHECK: bufferization.to_tensor
// CHECK-NEXT: memref.store
// CHECK-NEXT: tensor.extract
func.func @snapshot(%m: memref<f32>, %x: f32) -> f32 {
  %t = bufferization.to_tensor %m : memref<f32> to tensor<f32>
  %old = bufferization.to_buffer %t : tensor<f32> to memref<f32>
  memref.store %x, %m[] : memref<f32>
  %e = memref.load %old[] : memref<f32>
  return %e : f32
}

// CHECK-LABEL: func.func @sizes
// CHECK: bufferization.alloc_tensor(%arg1) : tensor<6x?xf32>
// CHECK: memref.dim %arg0
// CHECK: return %{{.*}}, %arg1,
func.func @sizes(%m: memref<?xf32>, %n: index) -> (tensor<?x?xf32>, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c6 = arith.constant 6 : index
  %a = bufferization.alloc_tensor(%c6, %n) : tensor<?x?xf32>
  %d = tensor.dim %a, %c1 : tensor<?x?xf32>
  %t = bufferization.to_tensor %m : memref<?xf32> to tensor<?xf32>
  %e = tensor.dim %t, %c0 : tensor<?xf32>
  return %a, %d, %e : tensor<?x?xf32>, index, index
}

// CHECK-LABEL: func.func @cast_first
// CHECK-NEXT: bufferization.to_buffer %arg0 : tensor<2xf32> to memref<2xf32>
// CHECK-NEXT: memref.cast
func.func @cast_first(%t: tensor<2xf32>) -> memref<?xf32> {
  %u = tensor.cast %t : tensor<2xf32> to tensor<?xf32>
  %m = bufferization.to_buffer %u : tensor<?xf32> to memref<?xf32>
  return %m : memref<?xf32>
}

// CHECK-LABEL: func.func @clones
// CHECK-NEXT: memref.load %arg0
// CHECK-NEXT: return %arg0
func.func @clones(%m: memref<f32>) -> (memref<f32>, f32) {
  %a = bufferization.clone %m : memref<f32> to memref<f32>
  %e = memref.load %a[] : memref<f32>
  memref.dealloc %a : memref<f32>
  %b = memref.alloc() : memref<f32>
  %c = bufferization.clone %b : memref<f32> to memref<f32>
  memref.dealloc %b : memref<f32>
  memref.dealloc %c : memref<f32>
  return %m, %e : memref<f32>, f32
}

// CHECK-LABEL: func.func @written_clone
// CHECK-NEXT: bufferization.clone
func.func @written_clone(%m: memref<f32>, %x: f32) -> f32 {
  %a = bufferization.clone %m : memref<f32> to memref<f32>
  memref.store %x, %m[] : memref<f32>
  %e = memref.load %a[] : memref<f32>
  memref.dealloc %a : memref<f32>
  return %e : f32
}

// CHECK-LABEL: func.func @lists
// CHECK: %[[EITHER:.*]] = arith.ori %arg2, %arg3
// CHECK-NEXT: %[[KEPT:.*]] = bufferization.dealloc (%arg0 : memref<f32>) if (%[[EITHER]]) retain (%arg1 : memref<f32>)
// CHECK-NEXT: return %[[KEPT]], %[[KEPT]], %false
func.func @lists(%a: memref<f32>, %b: memref<f32>, %p: i1, %q: i1) -> (i1, i1, i1) {
  %false = arith.constant false
  %0:2 = bufferization.dealloc (%a, %b, %a : memref<f32>, memref<f32>, memref<f32>) if (%p, %false, %q) retain (%b, %b : memref<f32>, memref<f32>)
  %1 = bufferization.dealloc retain (%a : memref<f32>)
  return %0#0, %0#1, %1 : i1, i1, i1
}

// CHECK-LABEL: func.func @not_the_stack
// CHECK: bufferization.to_buffer
func.func @not_the_stack(%x: i32) -> memref<i32> {
  %m = memref.alloca() : memref<i32>
  memref.store %x, %m[] : memref<i32>
  %t = bufferization.to_tensor %m : memref<i32> to tensor<i32>
  %b = bufferization.to_buffer %t read_only : tensor<i32> to memref<i32>
  return %b : memref<i32>
}
