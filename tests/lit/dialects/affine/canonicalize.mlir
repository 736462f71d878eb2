// RUN: pyopt %s --canonicalize --mlir-print-local-scope | FileCheck %s
// RUN: pyopt %s --canonicalize --check-passes -o %t

// CHECK-LABEL: @compose(
// CHECK-NEXT: affine.apply affine_map<()[s0, s1] -> (s0 * 2 + s1 + 3)>()[%arg0, %arg1]
// CHECK-NEXT: return
func.func @compose(%a: index, %b: index) -> index {
  %three = arith.constant 3 : index
  %0 = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%a, %three)
  %1 = affine.apply affine_map<(d0, d1, d2) -> (d0 + d1 + d2)>(%0, %a, %b)
  return %1 : index
}

// CHECK-LABEL: @constants(
// CHECK-DAG: %[[ZERO:.*]] = arith.constant 0 :
// CHECK-DAG: %[[LOW:.*]] = arith.constant -4 :
// CHECK-DAG: %[[REST:.*]] = arith.constant 1 :
// CHECK: return %[[LOW]], %[[REST]], %[[ZERO]]
func.func @constants(%a: index, %b: index) -> (index, index, index) {
  %c = arith.constant -7 : index
  %0 = affine.min affine_map<(d0) -> (d0 floordiv 2, d0 ceildiv 2)>(%c)
  %1 = affine.apply affine_map<(d0) -> (d0 mod 2)>(%c)
  %2 = affine.apply affine_map<()[s0, s1] -> ((s0 - s0 mod s1) mod s1)>()[%a, %b]
  return %0, %1, %2 : index, index, index
}

// CHECK-LABEL: @undefined_stays(
// CHECK: affine.apply affine_map<() -> (5 floordiv 0)>()
// CHECK: affine.apply affine_map<() -> (9223372036854775807 + 5)>()
func.func @undefined_stays() -> (index, index) {
  %zero = arith.constant 0 : index
  %five = arith.constant 5 : index
  %0 = affine.apply affine_map<()[s0] -> (5 floordiv s0)>()[%zero]
  %1 = affine.apply affine_map<() -> (9223372036854775807 + 5)>()
  return %0, %1 : index, index
}

// CHECK-LABEL: @counters(
// CHECK: affine.store %arg1, %arg0[%arg2 floordiv 4, %arg3]
// CHECK: affine.store %arg1, %arg0[(%arg2 + %arg3) floordiv 4, %arg3 mod 4]
func.func @counters(%m: memref<8x8xf32>, %x: f32) {
  affine.for %i = 0 to 16 step 4 {
    affine.for %j = 0 to 4 {
      affine.store %x, %m[(%i + %j) floordiv 4, (%i + %j) mod 4] : memref<8x8xf32>
    }
    affine.for %j = 0 to 5 {
      affine.store %x, %m[(%i + %j) floordiv 4, (%i + %j) mod 4] : memref<8x8xf32>
    }
  }
  return
}

// CHECK-LABEL: @choices(
// CHECK-NEXT: %[[LEAST:.*]] = affine.min affine_map<()[s0, s1] -> (8, s1, s0)>()
// CHECK-NEXT: affine.max affine_map<()[s0] -> (0, s0)>()[%[[LEAST]]]
func.func @choices(%a: index, %b: index) -> index {
  %0 = affine.min affine_map<(d0) -> (d0, 8)>(%a)
  %1 = affine.min affine_map<(d0, d1) -> (d0, d1, 8)>(%0, %b)
  %2 = affine.max affine_map<(d0) -> (d0, 0)>(%1)
  return %2 : index
}

// CHECK-LABEL: @bounds(
// CHECK: affine.for %[[I:.*]] = 2 to 6 {
// CHECK-NEXT: affine.for %{{.*}} = 0 to affine_map<(d0) -> (d0)>(%[[I]]) {
// CHECK: affine.for %{{.*}} = 0 to min affine_map<(d0) -> (d0, 4)>(%[[I]]) {
func.func @bounds(%m: memref<8xf32>, %x: f32) {
  %two = arith.constant 2 : index
  affine.for %i = %two to min affine_map<(d0) -> (d0 * 3, 7)>(%two) {
    affine.for %j = 0 to min affine_map<(d0) -> (d0, 5)>(%i) {
      affine.store %x, %m[%j] : memref<8xf32>
    }
    affine.for %j = 0 to min affine_map<(d0) -> (d0, 4)>(%i) {
      affine.store %x, %m[%j] : memref<8xf32>
    }
  }
  return
}

// CHECK-LABEL: @idle_loops(
// CHECK-NEXT: %[[MAYBE:.*]] = affine.for %{{.*}} = 0 to %arg2
// CHECK: %[[SWAPPED:.*]]:2 = affine.for %{{.*}} = 0 to 2
// CHECK: return %arg0, %arg1, %[[MAYBE]], %[[SWAPPED]]#0
func.func @idle_loops(%x: f32, %y: f32, %n: index) -> (f32, f32, f32, f32) {
  %never = affine.for %i = 4 to 4 iter_args(%a = %x) -> f32 {
    %b = arith.addf %a, %y : f32
    affine.yield %b : f32
  }
  %last = affine.for %i = 0 to 4 iter_args(%a = %x) -> f32 {
    affine.yield %y : f32
  }
  %maybe = affine.for %i = 0 to %n iter_args(%a = %x) -> f32 {
    affine.yield %y : f32
  }
  %swapped:2 = affine.for %i = 0 to 2 iter_args(%a = %x, %b = %y) -> (f32, f32) {
    affine.yield %b, %a : f32, f32
  }
  return %never, %last, %maybe, %swapped#0 : f32, f32, f32, f32
}

// CHECK-LABEL: @conditions(
// CHECK-NEXT: affine.if affine_set<()[s0] : (s0 - 2 >= 0)>()[%arg2] {
// CHECK-NEXT: affine.store
// CHECK-NEXT: }{{$}}
// CHECK-NEXT: return %arg1
func.func @conditions(%x: f32, %y: f32, %n: index, %m: memref<f32>) -> f32 {
  %two = arith.constant 2 : index
  affine.if affine_set<(d0, d1) : (d0 >= d1)>(%n, %two) {
    affine.store %x, %m[] : memref<f32>
  } else {
  }
  %0 = affine.if affine_set<(d0, d1) : (d0 >= 0, d1 == 3)>(%n, %two) -> f32 {
    affine.yield %x : f32
  } else {
    affine.yield %y : f32
  }
  return %0 : f32
}

memref.global constant @table : memref<2x2xi32> = dense<[[1, 2], [3, 4]]>
memref.global @state : memref<2xi32> = dense<7>

// CHECK-LABEL: @loads(
// CHECK: %[[THREE:.*]] = arith.constant 3 : i32
// CHECK: %[[STATE:.*]] = affine.load %{{.*}}[0] : memref<2xi32>
// CHECK: return %[[THREE]], %[[STATE]]
func.func @loads() -> (i32, i32) {
  %table = memref.get_global @table : memref<2x2xi32>
  %state = memref.get_global @state : memref<2xi32>
  %loose = memref.cast %state : memref<2xi32> to memref<?xi32>
  %0 = affine.load %table[1, 0] : memref<2x2xi32>
  %1 = affine.load %loose[0] : memref<?xi32>
  return %0, %1 : i32, i32
}

// CHECK-LABEL: @digits_cancel(
// CHECK-NEXT: %[[OTHER:.*]]:2 = affine.delinearize_index %arg0 into (4)
// CHECK-NEXT: %[[WIDER:.*]] = affine.linearize_index [%[[OTHER]]#0, %[[OTHER]]#1] by (5)
// CHECK-NEXT: return %arg0, %[[WIDER]]
func.func @digits_cancel(%a: index) -> (index, index) {
  %four = arith.constant 4 : index
  %0:4 = affine.delinearize_index %a into (3, 1, %four) : index, index, index, index
  %1 = affine.linearize_index [%0#0, %0#1, %0#2, %0#3] by (3, 1, 4) : index
  %2:2 = affine.delinearize_index %a into (4) : index, index
  %3 = affine.linearize_index [%2#0, %2#1] by (5) : index
  return %1, %3 : index, index
}

// Only disjoint digits come back out.
// CHECK-LABEL: @digits_return(
// CHECK-NEXT: %[[SUM:.*]] = affine.linearize_index [%arg0, %arg1] by (4)
// CHECK-NEXT: %[[AGAIN:.*]]:2 = affine.delinearize_index %[[SUM]] into (4)
// CHECK-NEXT: %[[LOW:.*]]:2 = affine.delinearize_index %arg1 into (2, 2)
// CHECK-NEXT: return %arg1, %[[AGAIN]]#1, %[[LOW]]#0
func.func @digits_return(%a: index, %b: index) -> (index, index, index) {
  %0 = affine.linearize_index disjoint [%a, %b] by (4) : index
  %1:2 = affine.delinearize_index %0 into (4) : index, index
  %2 = affine.linearize_index [%a, %b] by (4) : index
  %3:2 = affine.delinearize_index %2 into (4) : index, index
  %4:3 = affine.delinearize_index %0 into (2, 2) : index, index, index
  return %1#1, %3#1, %4#1 : index, index, index
}

// The first digit may be negative, even below a bound of 1.
// CHECK-LABEL: @first_digit_stays(
// CHECK-NEXT: affine.linearize_index disjoint [%arg0, %arg1] by (1, 4)
func.func @first_digit_stays(%a: index, %b: index) -> index {
  %0 = affine.linearize_index disjoint [%a, %b] by (1, 4) : index
  return %0 : index
}
