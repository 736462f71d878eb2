// RUN: pyopt %s | pyopt | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt | FileCheck %s

// Every op, and the form in which it is written back.

memref.global "private" constant @table : memref<2xf32> = dense<[1.0, 2.0]>
memref.global @scratch : memref<2xf32> = uninitialized
memref.global @elsewhere : memref<2xf32>
// CHECK: memref.global "private" constant @table : memref<2xf32> = dense<[1.000000e+00, 2.000000e+00]>
// CHECK-NEXT: memref.global @scratch : memref<2xf32> = uninitialized
// CHECK-NEXT: memref.global @elsewhere : memref<2xf32>

func.func @buffers(%i: index, %x: f32) {
  %0 = memref.alloc(%i)[%i] : memref<?xf32, strided<[1], offset: ?>>
  %1 = memref.alloca() {note} : memref<4xf32>
  %2 = memref.realloc %1(%i) : memref<4xf32> to memref<?xf32>
  memref.dealloc %2 : memref<?xf32>
  %3 = memref.get_global @table : memref<2xf32>
  memref.alloca_scope {
  }
  %4 = memref.alloca_scope -> f32 {
    memref.alloca_scope.return %x : f32
  }
  return
}
// CHECK-LABEL: func.func @buffers(
// CHECK-NEXT: %alloc = memref.alloc(%arg0)[%arg0] : memref<?xf32, strided<[1], offset: ?>>
// CHECK-NEXT: %alloca = memref.alloca() {note} : memref<4xf32>
// CHECK-NEXT: %0 = memref.realloc %alloca(%arg0) : memref<4xf32> to memref<?xf32>
// CHECK-NEXT: memref.dealloc %0 : memref<?xf32>
// CHECK-NEXT: %1 = memref.get_global @table : memref<2xf32>
// CHECK-NEXT: memref.alloca_scope {
// CHECK-NEXT: }
// CHECK-NEXT: %2 = memref.alloca_scope -> (f32) {
// CHECK-NEXT: memref.alloca_scope.return %arg1 : f32
// CHECK-NEXT: }
// CHECK-NEXT: return

func.func @accesses(%m: memref<4x?xf32>, %tag: memref<i32>, %i: index, %x: f32) {
  %0 = memref.load %m[%i, %i] : memref<4x?xf32>
  memref.store %x, %m[%i, %i] : memref<4x?xf32>
  memref.copy %m, %m : memref<4x?xf32> to memref<4x?xf32>
  memref.prefetch %m[%i, %i], write, locality<2>, instr : memref<4x?xf32>
  %1 = memref.atomic_rmw maxnumf %x, %m[%i, %i] : (f32, memref<4x?xf32>) -> f32
  %2 = memref.generic_atomic_rmw %m[%i, %i] : memref<4x?xf32> {
  ^bb0(%old: f32):
    memref.atomic_yield %old : f32
  }
  memref.dma_start %m[%i, %i], %m[%i, %i], %i, %tag[], %i, %i : memref<4x?xf32>, memref<4x?xf32>, memref<i32>
  memref.dma_wait %tag[], %i : memref<i32>
  return
}
// CHECK-LABEL: func.func @accesses(
// CHECK-NEXT: %0 = memref.load %arg0[%arg2, %arg2] : memref<4x?xf32>
// CHECK-NEXT: memref.store %arg3, %arg0[%arg2, %arg2] : memref<4x?xf32>
// CHECK-NEXT: memref.copy %arg0, %arg0 : memref<4x?xf32> to memref<4x?xf32>
// CHECK-NEXT: memref.prefetch %arg0[%arg2, %arg2], write, locality<2>, instr : memref<4x?xf32>
// CHECK-NEXT: %1 = memref.atomic_rmw maxnumf %arg3, %arg0[%arg2, %arg2] : (f32, memref<4x?xf32>) -> f32
// CHECK-NEXT: %2 = memref.generic_atomic_rmw %arg0[%arg2, %arg2] : memref<4x?xf32> {
// CHECK-NEXT: ^bb0(%arg4: f32):
// CHECK-NEXT: memref.atomic_yield %arg4 : f32
// CHECK-NEXT: }
// CHECK-NEXT: memref.dma_start %arg0[%arg2, %arg2], %arg0[%arg2, %arg2], %arg2, %arg1[], %arg2, %arg2 : memref<4x?xf32>, memref<4x?xf32>, memref<i32>
// CHECK-NEXT: memref.dma_wait %arg1[], %arg2 : memref<i32>
// CHECK-NEXT: return

func.func @views(%m: memref<4x?xf32>, %bytes: memref<64xi8>, %s: memref<1xindex>, %i: index) {
  %0 = memref.dim %m, %i : memref<4x?xf32>
  %1 = memref.rank %m : memref<4x?xf32>
  %2 = memref.extract_aligned_pointer_as_index %m : memref<4x?xf32> -> index
  %3:6 = memref.extract_strided_metadata %m : memref<4x?xf32> -> memref<f32>, index, index, index, index, index
  %4 = memref.assume_alignment %m, 16 : memref<4x?xf32>
  %5:2 = memref.distinct_objects %m, %bytes : memref<4x?xf32>, memref<64xi8>
  %6 = memref.cast %m : memref<4x?xf32> to memref<*xf32>
  %7 = memref.memory_space_cast %m : memref<4x?xf32> to memref<4x?xf32, 1>
  %8 = memref.reinterpret_cast %m to offset: [%i], sizes: [2], strides: [3] : memref<4x?xf32> to memref<2xf32, strided<[3], offset: ?>>
  %9 = memref.subview %m[1, 0] [1, %i] [1, 2] : memref<4x?xf32> to memref<?xf32, strided<[2], offset: ?>>
  %10 = memref.view %bytes[%i][%i] : memref<64xi8> to memref<?xf32>
  %11 = memref.reshape %m(%s) : (memref<4x?xf32>, memref<1xindex>) -> memref<?xf32>
  %12 = memref.expand_shape %m [[0, 1], [2]] output_shape [2, 2, %i] : memref<4x?xf32> into memref<2x2x?xf32>
  %13 = memref.collapse_shape %m [[0, 1]] : memref<4x?xf32> into memref<?xf32>
  %14 = memref.transpose %m (i, j) -> (j, i) : memref<4x?xf32> to memref<?x4xf32, strided<[1, ?]>>
  return
}
// CHECK-LABEL: func.func @views(
// CHECK-NEXT: %dim = memref.dim %arg0, %arg3 : memref<4x?xf32>
// CHECK-NEXT: %0 = memref.rank %arg0 : memref<4x?xf32>
// CHECK-NEXT: %intptr = memref.extract_aligned_pointer_as_index %arg0 : memref<4x?xf32> -> index
// CHECK-NEXT: %base_buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %arg0 : memref<4x?xf32> -> memref<f32>, index, index, index, index, index
// CHECK-NEXT: %assume_align = memref.assume_alignment %arg0, 16 : memref<4x?xf32>
// CHECK-NEXT: %1:2 = memref.distinct_objects %arg0, %arg1 : memref<4x?xf32>, memref<64xi8>
// CHECK-NEXT: %cast = memref.cast %arg0 : memref<4x?xf32> to memref<*xf32>
// CHECK-NEXT: %memspacecast = memref.memory_space_cast %arg0 : memref<4x?xf32> to memref<4x?xf32, 1>
// CHECK-NEXT: %reinterpret_cast = memref.reinterpret_cast %arg0 to offset: [%arg3], sizes: [2], strides: [3] : memref<4x?xf32> to memref<2xf32, strided<[3], offset: ?>>
// CHECK-NEXT: %subview = memref.subview %arg0[1, 0] [1, %arg3] [1, 2] : memref<4x?xf32> to memref<?xf32, strided<[2], offset: ?>>
// CHECK-NEXT: %view = memref.view %arg1[%arg3][%arg3] : memref<64xi8> to memref<?xf32>
// CHECK-NEXT: %reshape = memref.reshape %arg0(%arg2) : (memref<4x?xf32>, memref<1xindex>) -> memref<?xf32>
// CHECK-NEXT: %expand_shape = memref.expand_shape %arg0 {{\[}}[0, 1], [2]] output_shape [2, 2, %arg3] : memref<4x?xf32> into memref<2x2x?xf32>
// CHECK-NEXT: %collapse_shape = memref.collapse_shape %arg0 {{\[}}[0, 1]] : memref<4x?xf32> into memref<?xf32>
// CHECK-NEXT: %transpose = memref.transpose %arg0 (d0, d1) -> (d1, d0) : memref<4x?xf32> to memref<?x4xf32, strided<[1, ?]>>
// CHECK-NEXT: return
