// RUN: pyopt %s --split-input-file | FileCheck %s
// RUN: pyopt %s --split-input-file --mlir-print-op-generic=false | FileCheck %s --check-prefix=CUSTOM

// LLVM 22 and 24 read none of each other's spellings of these properties, so each is written as the input had it.

func.func @llvm22(%x: f32) {
  // CHECK: memref.alloc() {alignment = 64 : i64, note} : memref<f32>
  %0 = memref.alloc() {alignment = 64, note} : memref<f32>
  // CHECK: memref.store %arg0, %alloc[] {nontemporal = true} : memref<f32>
  memref.store %x, %0[] {nontemporal = true} : memref<f32>
  // CHECK: math.isnan %arg0 {fastmath = #arith.fastmath<fast>} : f32
  %1 = math.isnan %x {fastmath = #arith.fastmath<fast>} : f32
  return
}

// -----

// CHECK: memref.global @g : memref<2xi8> = dense<1> alignment = 16
memref.global @g : memref<2xi8> = dense<1> alignment = 16

func.func @llvm24(%x: f32) {
  // CHECK: memref.alloc() alignment = 64 {note} : memref<f32>
  %0 = memref.alloc() alignment = 64 {note} : memref<f32>
  // CHECK: memref.load %alloc[] alignment(4) invariant(true) : memref<f32>
  %1 = memref.load %0[] invariant(true) alignment(4) : memref<f32>
  // CHECK: math.isnan %arg0 fastmath<ninf,afn> : f32
  %2 = math.isnan %x fastmath<afn, ninf> : f32
  // CHECK: math.fma %arg0, %arg0, %arg0 downward : f32
  %3 = math.fma %x, %x, %x downward : f32
  return
}

// -----

// CUSTOM-LABEL: @either
func.func @either() {
  // CHECK: "memref.alloca"() <{alignment = 8 : i64, operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<f32>
  // CUSTOM: memref.alloca() {alignment = 8 : i64} : memref<f32>
  %0 = "memref.alloca"() <{alignment = 8, operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<f32>
  // CHECK: memref.load %{{.*}}[] : memref<f32>
  %1 = "memref.load"(%0) : (memref<f32>) -> f32
  return
}
