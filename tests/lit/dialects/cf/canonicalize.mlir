// RUN: pyopt %s --split-input-file --canonicalize | FileCheck %s
// Rules for branches, and the simplification of regions.

func.func @known_condition_and_dead_block(%x: i32, %y: i32) -> i32 {
  %true = arith.constant true
  cf.assert %true, "holds"
  cf.cond_br %true, ^out(%x : i32), ^never
^never:
  "t.never"() : () -> ()
  cf.br ^out(%y : i32)
^out(%v: i32):
  return %v : i32
}
// CHECK-LABEL: func.func @known_condition_and_dead_block(%arg0: i32, %arg1: i32) -> i32 {
// CHECK-NEXT:    return %arg0 : i32
// CHECK-NEXT:  }

// -----

func.func @one_target(%p: i1, %x: i32, %y: i32) -> i32 {
  cf.cond_br %p, ^hop, ^out(%y : i32)
^hop:
  cf.br ^out(%x : i32)
^out(%v: i32):
  return %v : i32
}
// CHECK-LABEL: func.func @one_target(%arg0: i1, %arg1: i32, %arg2: i32) -> i32 {
// CHECK-NEXT:    %0 = arith.select %arg0, %arg1, %arg2 : i32
// CHECK-NEXT:    return %0 : i32
// CHECK-NEXT:  }

// -----

func.func @argument_that_only_feeds_itself(%x: i32) {
  cf.br ^loop(%x, %x : i32, i32)
^loop(%dead: i32, %live: i32):
  %more = arith.addi %dead, %live : i32
  %next, %go = "t.step"(%live) : (i32) -> (i32, i1)
  cf.cond_br %go, ^loop(%more, %next : i32, i32), ^out
^out:
  return
}
// CHECK-LABEL: func.func @argument_that_only_feeds_itself(%arg0: i32) {
// CHECK-NEXT:    cf.br ^bb1(%arg0 : i32)
// CHECK-NEXT:  ^bb1(%0: i32):
// CHECK-NEXT:    %1:2 = "t.step"(%0) : (i32) -> (i32, i1)
// CHECK-NEXT:    cf.cond_br %1#1, ^bb1(%1#0 : i32), ^bb2
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:    return
// CHECK-NEXT:  }

// -----

func.func @switches(%k: i32) {
  cf.switch %k : i32, [default: ^other, 1: ^one, 2: ^other]
^one:
  "t.one"() : () -> ()
  cf.switch %k : i32, [default: ^never, 1: ^other]
^never:
  "t.never"() : () -> ()
  return
^other:
  return
}
// CHECK-LABEL: func.func @switches(%arg0: i32) {
// CHECK-NEXT:    cf.switch %arg0 : i32, [
// CHECK-NEXT:      default: ^bb2,
// CHECK-NEXT:      1: ^bb1
// CHECK-NEXT:    ]
// CHECK-NEXT:  ^bb1:
// CHECK-NEXT:    "t.one"() : () -> ()
// CHECK-NEXT:    cf.br ^bb2
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:    return
// CHECK-NEXT:  }

// -----

func.func @endless() {
  cf.br ^a
^a:
  cf.br ^b
^b:
  cf.br ^a
}
// CHECK-LABEL: func.func @endless() {
// CHECK-NEXT:    cf.br ^bb1
// CHECK-NEXT:  ^bb1:
// CHECK-NEXT:    cf.br ^bb1
// CHECK-NEXT:  }
