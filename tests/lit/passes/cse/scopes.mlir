// RUN: pyopt %s --split-input-file --cse | FileCheck %s
// An op is replaced only by an equal one that dominates it.

func.func @operands_and_flags(%x: i32, %y: i32) -> (i32, i32, i32, i32, i32) {
  %a = arith.addi %x, %y : i32
  %commuted = arith.addi %y, %x : i32
  %flagged = arith.addi %x, %y overflow<nsw> : i32
  %b = arith.subi %x, %y : i32
  %swapped = arith.subi %y, %x : i32
  return %a, %commuted, %flagged, %b, %swapped : i32, i32, i32, i32, i32
}
// CHECK-LABEL: func.func @operands_and_flags(%arg0: i32, %arg1: i32) -> (i32, i32, i32, i32, i32) {
// CHECK-NEXT:    %0 = arith.addi %arg0, %arg1 : i32
// CHECK-NEXT:    %1 = arith.addi %arg0, %arg1 overflow<nsw> : i32
// CHECK-NEXT:    %2 = arith.subi %arg0, %arg1 : i32
// CHECK-NEXT:    %3 = arith.subi %arg1, %arg0 : i32
// CHECK-NEXT:    return %0, %0, %1, %2, %3 : i32, i32, i32, i32, i32
// CHECK-NEXT:  }

// -----

func.func @dominance(%p: i1, %x: i32) -> (i32, i32) {
  %top = arith.addi %x, %x : i32
  cf.cond_br %p, ^side, ^join
^side:
  %side = arith.muli %x, %x : i32
  "t.use"(%side, %top) : (i32, i32) -> ()
  cf.br ^join
^join:
  %merged = arith.addi %x, %x : i32
  %stays = arith.muli %x, %x : i32
  return %merged, %stays : i32, i32
}
// CHECK-LABEL: func.func @dominance(%arg0: i1, %arg1: i32) -> (i32, i32) {
// CHECK-NEXT:    %0 = arith.addi %arg1, %arg1 : i32
// CHECK-NEXT:    cf.cond_br %arg0, ^bb1, ^bb2
// CHECK-NEXT:  ^bb1:
// CHECK-NEXT:    %1 = arith.muli %arg1, %arg1 : i32
// CHECK-NEXT:    "t.use"(%1, %0) : (i32, i32) -> ()
// CHECK-NEXT:    cf.br ^bb2
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:    %2 = arith.muli %arg1, %arg1 : i32
// CHECK-NEXT:    return %0, %2 : i32, i32
// CHECK-NEXT:  }

// -----

func.func @regions_with_effects_stay(%p: i1, %x: i32) -> (i32, i32) {
  %a = scf.if %p -> i32 {
    %0 = "t.read"() : () -> i32
    scf.yield %0 : i32
  } else {
    scf.yield %x : i32
  }
  %b = scf.if %p -> i32 {
    %0 = "t.read"() : () -> i32
    scf.yield %0 : i32
  } else {
    scf.yield %x : i32
  }
  return %a, %b : i32, i32
}
// CHECK-LABEL: func.func @regions_with_effects_stay(%arg0: i1, %arg1: i32) -> (i32, i32) {
// CHECK-NEXT:    %0 = scf.if %arg0 -> (i32) {
// CHECK-NEXT:      %2 = "t.read"() : () -> i32
// CHECK-NEXT:      scf.yield %2 : i32
// CHECK-NEXT:    } else {
// CHECK-NEXT:      scf.yield %arg1 : i32
// CHECK-NEXT:    }
// CHECK-NEXT:    %1 = scf.if %arg0 -> (i32) {
// CHECK-NEXT:      %2 = "t.read"() : () -> i32
// CHECK-NEXT:      scf.yield %2 : i32
// CHECK-NEXT:    } else {
// CHECK-NEXT:      scf.yield %arg1 : i32
// CHECK-NEXT:    }
// CHECK-NEXT:    return %0, %1 : i32, i32
// CHECK-NEXT:  }
