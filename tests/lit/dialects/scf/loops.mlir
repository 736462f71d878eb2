// RUN: pyopt %s --split-input-file --canonicalize | FileCheck %s
// Rules for loops.

func.func @no_trip_one_trip_two_trips(%x: i32) -> (i32, i32, i32) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %a = scf.for %i = %c3 to %c0 step %c3 iter_args(%v = %x) -> i32 {
    %n = "t.never"(%v) : (i32) -> i32
    scf.yield %n : i32
  }
  %b = scf.for %i = %c0 to %c3 step %c3 iter_args(%v = %x) -> i32 {
    %n = "t.once"(%i, %v) : (index, i32) -> i32
    scf.yield %n : i32
  }
  %c = scf.for %i = %c0 to %c4 step %c3 iter_args(%v = %x) -> i32 {
    %n = "t.twice"(%v) : (i32) -> i32
    scf.yield %n : i32
  }
  return %a, %b, %c : i32, i32, i32
}
// CHECK-LABEL: func.func @no_trip_one_trip_two_trips(%arg0: i32) -> (i32, i32, i32) {
// CHECK-NEXT:    %c0 = arith.constant 0 : index
// CHECK-NEXT:    %c3 = arith.constant 3 : index
// CHECK-NEXT:    %c4 = arith.constant 4 : index
// CHECK-NEXT:    %0 = "t.once"(%c0, %arg0) : (index, i32) -> i32
// CHECK-NEXT:    %1 = scf.for %arg1 = %c0 to %c4 step %c3 iter_args(%arg2 = %arg0) -> (i32) {
// CHECK-NEXT:      %2 = "t.twice"(%arg2) : (i32) -> i32
// CHECK-NEXT:      scf.yield %2 : i32
// CHECK-NEXT:    }
// CHECK-NEXT:    return %arg0, %0, %1 : i32, i32, i32
// CHECK-NEXT:  }

// -----

func.func @unchanging_carried_value(%n: index, %s: index, %x: i32) -> (i32, i32) {
  %r:2 = scf.for %i = %s to %n step %s iter_args(%same = %x, %v = %x) -> (i32, i32) {
    %next = arith.muli %v, %same : i32
    scf.yield %same, %next : i32, i32
  }
  return %r#0, %r#1 : i32, i32
}
// CHECK-LABEL: func.func @unchanging_carried_value(%arg0: index, %arg1: index, %arg2: i32) -> (i32, i32) {
// CHECK-NEXT:    %0 = scf.for %arg3 = %arg1 to %arg0 step %arg1 iter_args(%arg4 = %arg2) -> (i32) {
// CHECK-NEXT:      %1 = arith.muli %arg4, %arg2 : i32
// CHECK-NEXT:      scf.yield %1 : i32
// CHECK-NEXT:    }
// CHECK-NEXT:    return %arg2, %0 : i32, i32
// CHECK-NEXT:  }

// -----

func.func @while_drops_what_it_only_hands_on(%x: i32, %limit: i32) -> (i32, i32) {
  %r:2 = scf.while (%v = %x, %l = %limit) : (i32, i32) -> (i32, i32) {
    %go = arith.cmpi slt, %v, %l : i32
    scf.condition(%go) %v, %l : i32, i32
  } do {
  ^bb0(%v: i32, %l: i32):
    %again = arith.cmpi slt, %v, %limit : i32
    %next = "t.step"(%v, %again) : (i32, i1) -> i32
    scf.yield %next, %l : i32, i32
  }
  return %r#0, %r#1 : i32, i32
}
// CHECK-LABEL: func.func @while_drops_what_it_only_hands_on(%arg0: i32, %arg1: i32) -> (i32, i32) {
// CHECK-NEXT:    %true = arith.constant true
// CHECK-NEXT:    %0 = scf.while (%arg2 = %arg0) : (i32) -> i32 {
// CHECK-NEXT:      %1 = arith.cmpi slt, %arg2, %arg1 : i32
// CHECK-NEXT:      scf.condition(%1) %arg2 : i32
// CHECK-NEXT:    } do {
// CHECK-NEXT:    ^bb0(%arg2: i32):
// CHECK-NEXT:      %1 = "t.step"(%arg2, %true) : (i32, i1) -> i32
// CHECK-NEXT:      scf.yield %1 : i32
// CHECK-NEXT:    }
// CHECK-NEXT:    return %0, %arg1 : i32, i32
// CHECK-NEXT:  }

// -----

func.func @parallel_dimensions(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.parallel (%i, %j) = (%c0, %c0) to (%c1, %n) step (%c1, %c1) {
    scf.parallel (%k) = (%c0) to (%n) step (%c1) {
      "t.use"(%i, %j, %k) : (index, index, index) -> ()
    }
  }
  scf.forall (%i, %j) in (%c1, %n) {
    "t.use"(%i, %j) : (index, index) -> ()
  }
  return
}
// CHECK-LABEL: func.func @parallel_dimensions(%arg0: index) {
// CHECK-NEXT:    %c0 = arith.constant 0 : index
// CHECK-NEXT:    %c1 = arith.constant 1 : index
// CHECK-NEXT:    scf.parallel (%arg1, %arg2) = (%c0, %c0) to (%arg0, %arg0) step (%c1, %c1) {
// CHECK-NEXT:      "t.use"(%c0, %arg1, %arg2) : (index, index, index) -> ()
// CHECK-NEXT:      scf.reduce 
// CHECK-NEXT:    }
// CHECK-NEXT:    scf.forall (%arg1) in (%arg0) {
// CHECK-NEXT:      "t.use"(%c0, %arg1) : (index, index) -> ()
// CHECK-NEXT:    }
// CHECK-NEXT:    return
// CHECK-NEXT:  }
