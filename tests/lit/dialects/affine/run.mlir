// RUN: pyopt %s --run=reductions | FileCheck %s --check-prefix=REDUCE
// RUN: pyopt %s --run=blocks | FileCheck %s --check-prefix=BLOCKS
// RUN: not pyopt %s --run=outside 2>&1 | FileCheck %s --check-prefix=OUTSIDE

// REDUCE: 18 : i32
// REDUCE: 5 : i32
// REDUCE: 1.000000e+00 : f32
func.func @reductions() -> (i32, i32, f32) {
  %x = arith.constant 2.0 : f32
  %0:2 = affine.parallel (%i, %j) = (0, max(0, 1)) to (4, 3) step (2, 1) reduce ("addi", "maxs") -> (i32, i32) {
    %sum = affine.apply affine_map<(d0, d1) -> (d0 + d1 + 1)>(%i, %j)
    %twice = affine.apply affine_map<(d0, d1) -> (d0 * 3 + d1)>(%i, %j)
    %a = arith.index_cast %twice : index to i32
    %b = arith.index_cast %sum : index to i32
    affine.yield %a, %b : i32, i32
  }
  %1 = affine.parallel (%i) = (0) to (0) reduce ("mulf") -> f32 {
    affine.yield %x : f32
  }
  return %0#0, %0#1, %1 : i32, i32, f32
}

memref.global constant @counts : memref<2x4xi32> = dense<[[1, 2, 3, 4], [5, 6, 7, 8]]>

// BLOCKS: dense<[1, 2, 5, 6, 7, 8]>
func.func @blocks() -> memref<6xi32, 1> {
  %two = arith.constant 2 : index
  %four = arith.constant 4 : index
  %counts = memref.get_global @counts : memref<2x4xi32>
  %fast = memref.alloc() : memref<6xi32, 1>
  %tag = memref.alloc() : memref<1xi32>
  affine.dma_start %counts[0, 0], %fast[0], %tag[0], %four, %four, %two : memref<2x4xi32>, memref<6xi32, 1>, memref<1xi32>
  affine.dma_wait %tag[0], %four : memref<1xi32>
  %last = affine.vector_load %counts[1, 2] : memref<2x4xi32>, vector<2xi32>
  affine.vector_store %last, %fast[4] : memref<6xi32, 1>, vector<2xi32>
  return %fast : memref<6xi32, 1>
}

func.func @outside() -> i32 {
  %counts = memref.get_global @counts : memref<2x4xi32>
  // OUTSIDE: 'affine.load' op has undefined behaviour: a subscript is out of bounds in dimension 1, of size 4
  %0 = affine.load %counts[0, -1] : memref<2x4xi32>
  return %0 : i32
}
