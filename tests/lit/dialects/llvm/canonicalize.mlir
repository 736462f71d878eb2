// RUN: pyopt %s --canonicalize --cse --sccp --loop-invariant-code-motion | FileCheck %s
// The folds and effects of llvm.

// CHECK-LABEL: @constants
// CHECK-NEXT: %0 = llvm.mlir.constant(2.200000e+01 : f32)
// CHECK-NEXT: llvm.return %0
llvm.func @constants() -> f32 {
  %wide = llvm.mlir.constant(300 : index) : i8
  %two = llvm.mlir.constant(2 : i8) : i8
  %half = llvm.udiv %wide, %two : i8
  %float = llvm.sitofp %half : i8 to f32
  llvm.return %float : f32
}

// CHECK-LABEL: @undefined
// CHECK: llvm.add {{.*}} overflow<nsw>
// CHECK: llvm.sdiv
llvm.func @undefined(%p: !llvm.ptr) {
  %most = llvm.mlir.constant(127 : i8) : i8
  %zero = llvm.mlir.constant(0 : i8) : i8
  %sum = llvm.add %most, %most overflow<nsw> : i8
  %quotient = llvm.sdiv %most, %zero : i8
  llvm.store %sum, %p : i8, !llvm.ptr
  llvm.store %quotient, %p : i8, !llvm.ptr
  llvm.return
}

// CHECK-LABEL: @identities
// CHECK-NEXT: llvm.store %arg0, %arg1
// CHECK-NEXT: llvm.return
llvm.func @identities(%x: i32, %p: !llvm.ptr, %c: i1, %v: vector<2xi32>) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  %a = llvm.add %zero, %x : i32
  %b = llvm.sdiv %a, %one : i32
  %f = llvm.bitcast %b : i32 to f32
  %i = llvm.bitcast %f : f32 to i32
  %s = llvm.select %c, %i, %x : i1, i32
  %w = llvm.insertelement %s, %v[%x : i32] : vector<2xi32>
  %e = llvm.extractelement %w[%x : i32] : vector<2xi32>
  %q = llvm.getelementptr inbounds %p[%zero, 0] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.array<2 x i32>
  llvm.store %e, %q : i32, !llvm.ptr
  llvm.return
}

// A member is found past insertions elsewhere, but not past one into itself.
// CHECK-LABEL: @members
// CHECK: %[[ARRAY:.*]] = llvm.extractvalue %{{.*}}[1]
// CHECK-NEXT: llvm.store %arg0, %arg2
// CHECK-NEXT: llvm.store %[[ARRAY]], %arg2
llvm.func @members(%x: i32, %array: !llvm.array<2 x i32>, %p: !llvm.ptr) {
  %0 = llvm.mlir.poison : !llvm.struct<(i32, array<2 x i32>)>
  %1 = llvm.insertvalue %x, %0[0] : !llvm.struct<(i32, array<2 x i32>)>
  %2 = llvm.insertvalue %array, %1[1] : !llvm.struct<(i32, array<2 x i32>)>
  %3 = llvm.insertvalue %x, %2[1, 0] : !llvm.struct<(i32, array<2 x i32>)>
  %first = llvm.extractvalue %3[0] : !llvm.struct<(i32, array<2 x i32>)>
  %second = llvm.extractvalue %3[1] : !llvm.struct<(i32, array<2 x i32>)>
  llvm.store %first, %p : i32, !llvm.ptr
  llvm.store %second, %p : !llvm.array<2 x i32>, !llvm.ptr
  llvm.return
}

// CHECK-LABEL: @effects
// CHECK-NEXT: llvm.load volatile
// CHECK-NEXT: llvm.load %arg0 atomic acquire
// CHECK-NEXT: llvm.return
llvm.func @effects(%p: !llvm.ptr, %n: i32) {
  %0 = llvm.load %p : !llvm.ptr -> i32
  %1 = llvm.load volatile %p : !llvm.ptr -> i32
  %2 = llvm.load %p atomic acquire {alignment = 4 : i64} : !llvm.ptr -> i32
  %3 = llvm.alloca %n x i32 : (i32) -> !llvm.ptr
  llvm.return
}

// CHECK-LABEL: @hoisting
// CHECK: llvm.urem %arg0, %{{[0-9]}}
// CHECK-NEXT: scf.for
// CHECK-NEXT: llvm.urem %arg0, %arg1
func.func @hoisting(%x: i32, %y: i32, %p: !llvm.ptr) {
  %three = llvm.mlir.constant(3 : i32) : i32
  scf.for %i = %x to %y step %three : i32 {
    %safe = llvm.urem %x, %three : i32
    %risky = llvm.urem %x, %y : i32
    llvm.store %safe, %p : i32, !llvm.ptr
    llvm.store %risky, %p : i32, !llvm.ptr
  }
  return
}

// The linker may replace a weak function, so what it returns here says nothing.
// CHECK-LABEL: @replaceable
// CHECK-NEXT: %[[GIVEN:.*]] = llvm.call @default()
// CHECK-NEXT: llvm.return %[[GIVEN]]
llvm.func @replaceable() -> i32 {
  %0 = llvm.call @default() : () -> i32
  llvm.return %0 : i32
}
llvm.func weak @default() -> i32 {
  %0 = llvm.mlir.constant(1 : i32) : i32
  llvm.return %0 : i32
}

// CHECK-LABEL: @true_widens_to_one
// CHECK-NEXT: llvm.mlir.constant(3 : i32)
llvm.func @true_widens_to_one() -> i32 {
  %true = llvm.mlir.constant(true) : i32
  %lanes = llvm.mlir.constant(dense<[false, true]> : vector<2xi1>) : vector<2xi32>
  %twice = llvm.add %lanes, %lanes : vector<2xi32>
  %lane = llvm.extractelement %twice[%true : i32] : vector<2xi32>
  %sum = llvm.add %lane, %true : i32
  llvm.return %sum : i32
}
