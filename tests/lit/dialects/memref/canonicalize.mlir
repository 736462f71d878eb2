// RUN: pyopt %s --canonicalize=test-convergence | FileCheck %s

// A memref that is stored keeps its type.
func.func @through_casts(%m: memref<4xf32>, %holder: memref<memref<?xf32>>, %i: index) -> (f32, index, memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %loose = memref.cast %m : memref<4xf32> to memref<?xf32>
  %0 = memref.load %loose[%i] : memref<?xf32>
  %1 = memref.dim %loose, %c0 : memref<?xf32>
  %2 = memref.cast %loose : memref<?xf32> to memref<4xf32>
  memref.store %loose, %holder[] : memref<memref<?xf32>>
  memref.copy %loose, %m : memref<?xf32> to memref<4xf32>
  return %0, %1, %2 : f32, index, memref<4xf32>
}
// CHECK-LABEL: func.func @through_casts(
// CHECK-NEXT: %c4 = arith.constant 4 : index
// CHECK-NEXT: %cast = memref.cast %arg0 : memref<4xf32> to memref<?xf32>
// CHECK-NEXT: %0 = memref.load %arg0[%arg2] : memref<4xf32>
// CHECK-NEXT: memref.store %cast, %arg1[] : memref<memref<?xf32>>
// CHECK-NEXT: return %0, %c4, %arg0 : f32, index, memref<4xf32>

func.func @unread_buffers_go(%x: f32, %i: index) -> f32 {
  %c4 = arith.constant 4 : index
  %unread = memref.alloc(%i) : memref<?xf32>
  memref.store %x, %unread[%i] : memref<?xf32>
  memref.dealloc %unread : memref<?xf32>
  %read = memref.alloca(%c4) : memref<?xf32>
  memref.store %x, %read[%i] : memref<?xf32>
  %0 = memref.load %read[%i] : memref<?xf32>
  return %0 : f32
}
// CHECK-LABEL: func.func @unread_buffers_go(
// CHECK-NEXT: %alloca = memref.alloca() : memref<4xf32>
// CHECK-NEXT: memref.store %arg0, %alloca[%arg1] : memref<4xf32>
// CHECK-NEXT: %0 = memref.load %alloca[%arg1] : memref<4xf32>
// CHECK-NEXT: return %0 : f32

func.func @scopes(%m: memref<f32>, %x: f32) {
  memref.alloca_scope {
    memref.store %x, %m[] : memref<f32>
  }
  memref.alloca_scope {
    %0 = memref.alloca() : memref<f32>
    memref.copy %0, %m : memref<f32> to memref<f32>
  }
  memref.store %x, %m[] : memref<f32>
  return
}
// CHECK-LABEL: func.func @scopes(
// CHECK-NEXT: memref.store %arg1, %arg0[] : memref<f32>
// CHECK-NEXT: memref.alloca_scope {
// CHECK-NEXT: %alloca = memref.alloca() : memref<f32>
// CHECK-NEXT: memref.copy %alloca, %arg0 : memref<f32> to memref<f32>
// CHECK-NEXT: }
// CHECK-NEXT: memref.store %arg1, %arg0[] : memref<f32>
// CHECK-NEXT: return

// The size is read before the store, and not at all past a call that may not return.
func.func @size_of_reshape(%m: memref<*xf32>, %shape: memref<?xindex>, %i: index, %check: () -> ()) -> (index, index) {
  %view = memref.reshape %m(%shape) : (memref<*xf32>, memref<?xindex>) -> memref<*xf32>
  memref.store %i, %shape[%i] : memref<?xindex>
  %0 = memref.dim %view, %i : memref<*xf32>
  func.call_indirect %check() : () -> ()
  %1 = memref.dim %view, %i : memref<*xf32>
  return %0, %1 : index, index
}
// CHECK-LABEL: func.func @size_of_reshape(
// CHECK-NEXT: %reshape = memref.reshape %arg0(%arg1) : (memref<*xf32>, memref<?xindex>) -> memref<*xf32>
// CHECK-NEXT: %0 = memref.load %arg1[%arg2] : memref<?xindex>
// CHECK-NEXT: memref.store %arg2, %arg1[%arg2] : memref<?xindex>
// CHECK-NEXT: call_indirect %arg3() : () -> ()
// CHECK-NEXT: %dim = memref.dim %reshape, %arg2 : memref<*xf32>
// CHECK-NEXT: return %0, %dim : index, index

// The size that becomes 1 is not the one that was dropped.
func.func @subviews(%m: memref<4x6x8xf32>, %n: index) -> (memref<?x?xf32, strided<[48, 1], offset: ?>>, index, memref<4x6x8xf32, strided<[48, 8, 1]>>) {
  %c1 = arith.constant 1 : index
  %0 = memref.subview %m[%c1, 0, 0] [%c1, 1, %n] [1, 1, 1] : memref<4x6x8xf32> to memref<?x?xf32, strided<[48, 1], offset: ?>>
  %1 = memref.dim %0, %c1 : memref<?x?xf32, strided<[48, 1], offset: ?>>
  %2 = memref.subview %m[0, 0, 0] [4, 6, 8] [1, 1, 1] : memref<4x6x8xf32> to memref<4x6x8xf32, strided<[48, 8, 1]>>
  return %0, %1, %2 : memref<?x?xf32, strided<[48, 1], offset: ?>>, index, memref<4x6x8xf32, strided<[48, 8, 1]>>
}
// CHECK-LABEL: func.func @subviews(
// CHECK-NEXT: %subview = memref.subview %arg0[1, 0, 0] [1, 1, %arg1] [1, 1, 1] : memref<4x6x8xf32> to memref<1x?xf32, strided<[48, 1], offset: 48>>
// CHECK-NEXT: %cast = memref.cast %subview : memref<1x?xf32, strided<[48, 1], offset: 48>> to memref<?x?xf32, strided<[48, 1], offset: ?>>
// CHECK-NEXT: %cast_0 = memref.cast %arg0 : memref<4x6x8xf32> to memref<4x6x8xf32, strided<[48, 8, 1]>>
// CHECK-NEXT: return %cast, %arg1, %cast_0 : memref<?x?xf32, strided<[48, 1], offset: ?>>, index, memref<4x6x8xf32, strided<[48, 8, 1]>>

// With a static size, MLIR's verifier would take the first axis for the dropped one.
func.func @ambiguous_subview(%m: memref<?x?x?xf32, strided<[?, 3, ?]>>) -> memref<?x1xf32, strided<[?, 3]>> {
  %c1 = arith.constant 1 : index
  %0 = memref.subview %m[0, 0, 0] [%c1, 1, 1] [1, 1, 1] : memref<?x?x?xf32, strided<[?, 3, ?]>> to memref<?x1xf32, strided<[?, 3]>>
  return %0 : memref<?x1xf32, strided<[?, 3]>>
}
// CHECK-LABEL: func.func @ambiguous_subview(
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: %subview = memref.subview %arg0[0, 0, 0] [%c1, 1, 1] [1, 1, 1] : memref<?x?x?xf32, strided<[?, 3, ?]>> to memref<?x1xf32, strided<[?, 3]>>
// CHECK-NEXT: return %subview : memref<?x1xf32, strided<[?, 3]>>

func.func @reinterpretations(%m: memref<4x?xf32>) -> (memref<4x?xf32>, memref<?xf32, strided<[?]>>) {
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %m : memref<4x?xf32> -> memref<f32>, index, index, index, index, index
  %0 = memref.reinterpret_cast %base to offset: [0], sizes: [4, %sizes#1], strides: [%strides#0, 1] : memref<f32> to memref<4x?xf32>
  %1 = memref.reinterpret_cast %base to offset: [0], sizes: [%sizes#0], strides: [%strides#0] : memref<f32> to memref<?xf32, strided<[?]>>
  return %0, %1 : memref<4x?xf32>, memref<?xf32, strided<[?]>>
}
// CHECK-LABEL: func.func @reinterpretations(
// CHECK-NEXT: %base_buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %arg0 : memref<4x?xf32> -> memref<f32>, index, index, index, index, index
// CHECK-NEXT: %reinterpret_cast = memref.reinterpret_cast %arg0 to offset: [0], sizes: [4], strides: [%strides#0] : memref<4x?xf32> to memref<4xf32, strided<[?]>>
// CHECK-NEXT: %cast = memref.cast %reinterpret_cast : memref<4xf32, strided<[?]>> to memref<?xf32, strided<[?]>>
// CHECK-NEXT: return %arg0, %cast : memref<4x?xf32>, memref<?xf32, strided<[?]>>

func.func @transposes(%m: memref<2x3x4xf32>) -> memref<4x2x3xf32, strided<[1, 12, 4]>> {
  %0 = memref.transpose %m (i, j, k) -> (j, k, i) : memref<2x3x4xf32> to memref<3x4x2xf32, strided<[4, 1, 12]>>
  %1 = memref.transpose %0 (i, j, k) -> (j, k, i) : memref<3x4x2xf32, strided<[4, 1, 12]>> to memref<4x2x3xf32, strided<[1, 12, 4]>>
  return %1 : memref<4x2x3xf32, strided<[1, 12, 4]>>
}
// CHECK-LABEL: func.func @transposes(
// CHECK-NEXT: %transpose = memref.transpose %arg0 (d0, d1, d2) -> (d2, d0, d1) : memref<2x3x4xf32> to memref<4x2x3xf32, strided<[1, 12, 4]>>
// CHECK-NEXT: return %transpose : memref<4x2x3xf32, strided<[1, 12, 4]>>

func.func @views(%bytes: memref<16xi8>) -> (memref<16xi8>, memref<8xi8>, memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %0 = memref.view %bytes[%c0][] : memref<16xi8> to memref<16xi8>
  %1 = memref.view %bytes[%c2][] : memref<16xi8> to memref<8xi8>
  %2 = memref.view %bytes[%c0][%c2] : memref<16xi8> to memref<?xf32>
  return %0, %1, %2 : memref<16xi8>, memref<8xi8>, memref<?xf32>
}
// CHECK-LABEL: func.func @views(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %c2 = arith.constant 2 : index
// CHECK-NEXT: %view = memref.view %arg0[%c2][] : memref<16xi8> to memref<8xi8>
// CHECK-NEXT: %view_0 = memref.view %arg0[%c0][] : memref<16xi8> to memref<2xf32>
// CHECK-NEXT: %cast = memref.cast %view_0 : memref<2xf32> to memref<?xf32>
// CHECK-NEXT: return %arg0, %view, %cast : memref<16xi8>, memref<8xi8>, memref<?xf32>

func.func @promises(%m: memref<4xf32>) -> (memref<4xf32>, memref<4xf32>, memref<4xf32>) {
  %aligned = memref.assume_alignment %m, 16 : memref<4xf32>
  %0 = memref.assume_alignment %aligned, 16 : memref<4xf32>
  %1 = memref.assume_alignment %aligned, 64 : memref<4xf32>
  %far = memref.memory_space_cast %m : memref<4xf32> to memref<4xf32, 1>
  %2 = memref.memory_space_cast %far : memref<4xf32, 1> to memref<4xf32>
  return %0, %1, %2 : memref<4xf32>, memref<4xf32>, memref<4xf32>
}
// CHECK-LABEL: func.func @promises(
// CHECK-NEXT: %assume_align = memref.assume_alignment %arg0, 16 : memref<4xf32>
// CHECK-NEXT: %assume_align_0 = memref.assume_alignment %assume_align, 64 : memref<4xf32>
// CHECK-NEXT: return %assume_align, %assume_align_0, %arg0 : memref<4xf32>, memref<4xf32>, memref<4xf32>
