// RUN: pyopt %s --split-input-file --convert-scf-to-cf --verify-diagnostics | FileCheck %s

func.func @loop(%n: index, %p: i1, %x: f32) -> f32 {
  %r = scf.for unsigned %i = %n to %n step %n iter_args(%a = %x) -> f32 {
    scf.if %p {
      acme.log %i
    }
    scf.yield %a : f32
  } {llvm.loop_annotation = #llvm.loop_annotation<mustProgress = true>}
  return %r : f32
}

// CHECK: cf.br ^bb1(%arg0, %arg2 : index, f32)
// CHECK-NEXT: ^bb1(%0: index, %1: f32):
// CHECK-NEXT: %2 = arith.cmpi ult, %0, %arg0 : index
// CHECK-NEXT: cf.cond_br %2, ^bb2, ^bb5
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: cf.cond_br %arg1, ^bb3, ^bb4
// CHECK: ^bb4:
// CHECK-NEXT: %3 = arith.addi %0, %arg0 : index
// CHECK-NEXT: cf.br ^bb1(%3, %1 : index, f32) {llvm.loop_annotation
// CHECK-NEXT: ^bb5:
// CHECK-NEXT: return %1 : f32
// CHECK-LABEL: {{^// -+$}}

// -----

// 100 + 100 wraps around in `i8`, and an index of 2**32 + 1 is not case 1.

func.func @limits(%i: index) {
  %zero = arith.constant 0 : i8
  %step = arith.constant 100 : i8
  %end = arith.constant 127 : i8
  scf.for %j = %zero to %end step %step : i8 {
  }
  scf.index_switch %i
  case 1 {
  }
  default {
  }
  return
}

// CHECK: %[[LEFT:[0-9]+]] = arith.subi %c127_i8, %0
// CHECK-NEXT: %[[STEP:[0-9]+]] = arith.minui %c100_i8, %[[LEFT]]
// CHECK-NEXT: arith.addi %0, %[[STEP]]
// CHECK: arith.index_cast %arg0 : index to i64
// CHECK-LABEL: {{^// -+$}}

// -----

func.func @forall() {
  scf.forall (%i, %j) in (4, 8) {
    acme.log %i, %j
  }
  return
}

// CHECK: arith.cmpi slt, %[[I:[0-9]+]], %c4
// CHECK: arith.cmpi slt, %[[J:[0-9]+]], %c8
// CHECK: acme.log %[[I]], %[[J]]
// CHECK-LABEL: {{^// -+$}}

// -----

func.func @one_block(%p: i1) {
  affine.for %i = 0 to 4 {
    // expected-warning @+1 {{'affine.for' is not known to allow branches}}
    scf.if %p {
    }
  }
  return
}

// CHECK: scf.if
