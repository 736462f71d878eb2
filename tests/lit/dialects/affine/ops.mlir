// RUN: pyopt %s --mlir-print-op-generic | pyopt --mlir-print-op-generic=false | grep . > %t
// RUN: grep '^[^/]' %s | diff - %t
// Every op of affine comes back from generic form as it is written here.

#map = affine_map<(d0)[s0] -> (d0, s0)>
#map1 = affine_map<(d0)[s0] -> (d0 + s0)>
#set = affine_set<(d0)[s0] : (d0 - s0 >= 0)>
#set1 = affine_set<() : (0 >= 0)>
module {
  func.func @all(%arg0: memref<4x4xf32>, %arg1: index, %arg2: memref<1xi32>, %arg3: f32, %arg4: memref<4x4xf32, 1>) {
    %0 = affine.for %arg5 = max #map(%arg1)[%arg1] to %arg1 step 2 iter_args(%arg6 = %arg3) -> (f32) {
      %8 = affine.load %arg0[%arg5 + symbol(%arg1) * 2, -%arg5 + symbol(%arg1) floordiv 2] {note} : memref<4x4xf32>
      affine.store %8, %arg0[%arg1 + %arg5, 0] : memref<4x4xf32>
      %9 = affine.vector_load %arg0[%arg5, %arg5] : memref<4x4xf32>, vector<2xf32>
      affine.vector_store %9, %arg0[%arg5, %arg5] : memref<4x4xf32>, vector<2xf32>
      affine.prefetch %arg0[%arg5, %arg5], read, locality<3>, data {note} : memref<4x4xf32>
      affine.dma_start %arg0[%arg5, 0], %arg4[%arg5, %arg1], %arg2[0], %arg1, %arg1, %arg1 : memref<4x4xf32>, memref<4x4xf32, 1>, memref<1xi32>
      affine.dma_wait %arg2[0], %arg1 : memref<1xi32>
      affine.yield %8 : f32
    } {note}
    affine.if #set(%arg1)[%arg1] {
    } else {
    } {note}
    %1 = affine.if #set1() -> f32 {
      affine.yield %arg3 : f32
    } else {
      affine.yield %arg3 : f32
    }
    %2 = affine.parallel (%arg5, %arg6) = (max(%arg1, 0), %arg1 + 1) to (min(symbol(%arg1), 4), 5) step (1, 2) reduce ("addf") -> (f32) {
      affine.yield %arg3 : f32
    } {note}
    affine.parallel () = () to () {
    }
    %3 = affine.apply #map1(%arg1)[%arg1] {note}
    %4 = affine.min #map(%arg1)[%arg1] {note}
    %5 = affine.max #map(%arg1)[%arg1]
    affine.for %arg5 = -4 to 4 {
    }
    %6:2 = affine.delinearize_index %arg1 into (%arg1, 4) {note} : index, index
    %7 = affine.linearize_index disjoint [%arg1, %arg1] by (4) {note} : index
    return
  }
  func.func @vectors(%arg0: vector<4xindex>, %arg1: index) {
    %0:2 = affine.delinearize_index %arg0 into (%arg1, 4) : vector<4xindex>, vector<4xindex>
    %1 = affine.linearize_index [%arg0, %arg0] by (%arg1, 4) : vector<4xindex>
    return
  }
}
