// RUN: pyopt %s --split-input-file | FileCheck %s
// RUN: pyopt %s --split-input-file --mlir-print-op-generic | FileCheck %s --check-prefix=GENERIC
// The bodies that custom form implies, and the spellings of other releases.

// GENERIC-LABEL: "unsigned"
// GENERIC: "arith.extui"
// GENERIC-NEXT: "arith.trunci"
// GENERIC-NEXT: "arith.muli"
// GENERIC-NEXT: "arith.addi"
// GENERIC: "arith.andi"
// GENERIC-NEXT: "arith.ori"
// GENERIC: linalg.memoized_indexing_maps
// CHECK-NOT: #map
func.func @unsigned(%a: memref<2x2xi8>, %b: memref<2x2xi64>, %c: memref<2x2xi32>, %p: memref<2xi1>, %q: memref<i1>) {
  linalg.matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%a, %b : memref<2x2xi8>, memref<2x2xi64>) outs(%c : memref<2x2xi32>)
  linalg.dot ins(%p, %p : memref<2xi1>, memref<2xi1>) outs(%q : memref<i1>)
  return
}

// -----
// Custom form would turn this difference into a sum.
// CHECK-LABEL: @other_body
// CHECK-NEXT: "linalg.add"
// CHECK: arith.subf
func.func @other_body(%m: memref<2xf32>) {
  "linalg.add"(%m, %m, %m) <{operandSegmentSizes = array<i32: 2, 1>}> ({
  ^bb0(%a: f32, %b: f32, %c: f32):
    %0 = arith.subf %a, %b : f32
    linalg.yield %0 : f32
  }) : (memref<2xf32>, memref<2xf32>, memref<2xf32>) -> ()
  return
}

// -----
// CHECK-LABEL: @llvm21
// CHECK: (%in: f32, %init: f32) {
func.func @llvm21(%m: memref<2xf32>) {
  linalg.map ins(%m : memref<2xf32>) outs(%m : memref<2xf32>) (%x: f32) {
    %0 = arith.mulf %x, %x : f32
    linalg.yield %0 : f32
  }
  return
}

// -----
// CHECK-LABEL: @llvm24
// CHECK-NEXT: linalg.elementwise <sin> ins(
func.func @llvm24(%m: memref<2xf32>) {
  linalg.elementwise <sin> ins(%m : memref<2xf32>) outs(%m : memref<2xf32>)
  return
}

// -----
// Only generic form is read by both LLVM 22 and 24.
// CHECK-LABEL: @either
// CHECK-NEXT: "linalg.elementwise"
func.func @either(%m: memref<2xf32>) {
  "linalg.elementwise"(%m, %m) <{kind = #linalg.elementwise_kind<negf>, operandSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0(%a: f32, %b: f32):
    %0 = arith.negf %a : f32
    linalg.yield %0 : f32
  }) : (memref<2xf32>, memref<2xf32>) -> ()
  return
}
