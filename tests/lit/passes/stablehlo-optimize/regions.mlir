// RUN: pyopt %s --stablehlo-target-independent-optimization | FileCheck %s --check-prefixes=CHECK,KEPT
// RUN: pyopt %s --stablehlo-target-independent-optimization=assume-no-undeclared-side-effects | FileCheck %s --check-prefixes=CHECK,ASSUMED

!s = tensor<i32>
!v = tensor<4xi32>

// An index that is out of range takes the last branch.
// CHECK-LABEL: @known_branch
// CHECK-NEXT:  %0 = stablehlo.abs %arg0
// CHECK-NEXT:  return %0
func.func @known_branch(%x: !s) -> !s {
  %index = stablehlo.constant dense<-1> : !s
  %0 = "stablehlo.case"(%index) ({
    stablehlo.custom_call @log(%x) {has_side_effect = true} : (!s) -> ()
    stablehlo.return %x : !s
  }, {
    %1 = stablehlo.abs %x : !s
    stablehlo.return %1 : !s
  }) : (!s) -> !s
  return %0 : !s
}

// CHECK-LABEL: @invariant
// CHECK-NEXT:  %0 = stablehlo.while(%iterArg = %arg0) : tensor<i32>
// CHECK:       stablehlo.compare LT, %iterArg, %arg1
// CHECK:       return %0, %arg1 :
func.func @invariant(%x: !s, %end: !s) -> (!s, !s) {
  %0:2 = stablehlo.while(%i = %x, %n = %end) : !s, !s cond {
    %1 = stablehlo.compare LT, %i, %n : (!s, !s) -> tensor<i1>
    stablehlo.return %1 : tensor<i1>
  } do {
    %1 = stablehlo.add %i, %i : !s
    stablehlo.return %1, %n : !s, !s
  }
  return %0#0, %0#1 : !s, !s
}

// CHECK-LABEL: @no_iteration
// CHECK-NEXT:  return %arg0
func.func @no_iteration(%x: !s) -> !s {
  %false = stablehlo.constant dense<false> : tensor<i1>
  %0 = stablehlo.while(%i = %x) : !s cond {
    stablehlo.return %false : tensor<i1>
  } do {
    %1 = stablehlo.add %i, %i : !s
    stablehlo.return %1 : !s
  }
  return %0 : !s
}

func.func private @elsewhere()

// CHECK-LABEL: @unused_branches
// KEPT:        call @elsewhere
// ASSUMED-NOT: call @elsewhere
// CHECK:       custom_call @log
func.func @unused_branches(%p: tensor<i1>) {
  "stablehlo.if"(%p) ({
    func.call @elsewhere() : () -> ()
    stablehlo.return
  }, {
    stablehlo.return
  }) : (tensor<i1>) -> ()
  "stablehlo.if"(%p) ({
    stablehlo.custom_call @log() {has_side_effect = true} : () -> ()
    stablehlo.return
  }, {
    stablehlo.return
  }) : (tensor<i1>) -> ()
  return
}

// The second reduction needs its first result to compute the other.
// CHECK-LABEL: @reductions
// CHECK-NEXT:  %0 = stablehlo.reduce(%arg1 init: %arg2) applies stablehlo.maximum
// CHECK-NEXT:  %1:2 = stablehlo.reduce(%arg0 init: %arg2), (%arg1 init: %arg2)
// CHECK:       return %0, %1#1, %arg0 :
func.func @reductions(%x: !v, %y: !v, %start: !s) -> (!s, !s, !v) {
  %0:2 = stablehlo.reduce(%x init: %start), (%y init: %start) across dimensions = [0] : (!v, !v, !s, !s) -> (!s, !s)
    reducer(%a: !s, %b: !s) (%c: !s, %d: !s) {
    %sum = stablehlo.add %a, %b : !s
    %most = stablehlo.maximum %c, %d : !s
    stablehlo.return %sum, %most : !s, !s
  }
  %1:2 = stablehlo.reduce(%x init: %start), (%y init: %start) across dimensions = [0] : (!v, !v, !s, !s) -> (!s, !s)
    reducer(%a: !s, %b: !s) (%c: !s, %d: !s) {
    %sum = stablehlo.add %a, %b : !s
    %most = stablehlo.maximum %sum, %d : !s
    stablehlo.return %sum, %most : !s, !s
  }
  %2 = stablehlo.reduce(%x init: %start) applies stablehlo.add across dimensions = [] : (!v, !s) -> !v
  return %0#1, %1#1, %2 : !s, !s, !v
}

// The keys are unused too, but they are compared.
// CHECK-LABEL: @sort
// CHECK-NEXT:  %0:2 = "stablehlo.sort"(%arg0, %arg2) <{dimension = 0 : i64
// CHECK:       return %0#1
func.func @sort(%keys: !v, %idle: !v, %payload: !v) -> !v {
  %0:3 = "stablehlo.sort"(%keys, %idle, %payload) <{dimension = -1 : i64}> ({
  ^bb0(%a: !s, %b: !s, %c: !s, %d: !s, %e: !s, %f: !s):
    %less = stablehlo.compare LT, %a, %b : (!s, !s) -> tensor<i1>
    stablehlo.return %less : tensor<i1>
  }) : (!v, !v, !v) -> (!v, !v, !v)
  return %0#2 : !v
}
