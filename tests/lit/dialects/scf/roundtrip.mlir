// RUN: pyopt %s --split-input-file | FileCheck %s
// Each form of custom syntax prints back.

func.func @loops(%n: index, %i: i8, %x: f32) {
  scf.for unsigned %k = %i to %i step %i : i8 {
  } {note}
  %sum = scf.parallel (%k) = (%n) to (%n) step (%n) init (%x) -> f32 {
    scf.reduce(%x : f32) {
    ^bb0(%a: f32, %b: f32):
      scf.reduce.return %a : f32
    }
  }
  scf.forall (%a, %b) = (1, %n) to (%n, 8) step (2, 2) {
  }
  scf.execute_region no_inline {
    scf.yield
  }
  return
}
// CHECK-LABEL: func.func @loops(%arg0: index, %arg1: i8, %arg2: f32) {
// CHECK-NEXT:    scf.for unsigned %arg3 = %arg1 to %arg1 step %arg1  : i8 {
// CHECK-NEXT:    } {note}
// CHECK-NEXT:    %0 = scf.parallel (%arg3) = (%arg0) to (%arg0) step (%arg0) init (%arg2) -> f32 {
// CHECK-NEXT:      scf.reduce(%arg2 : f32) {
// CHECK-NEXT:      ^bb0(%arg4: f32, %arg5: f32):
// CHECK-NEXT:        scf.reduce.return %arg4 : f32
// CHECK-NEXT:      }
// CHECK-NEXT:    }
// CHECK-NEXT:    scf.forall (%arg3, %arg4) = (1, %arg0) to (%arg0, 8) step (2, 2) {
// CHECK-NEXT:    }
// CHECK-NEXT:    scf.execute_region no_inline {
// CHECK-NEXT:      scf.yield
// CHECK-NEXT:    }
// CHECK-NEXT:    return
// CHECK-NEXT:  }

// -----

// In custom form, the attributes of a `reduce` that has no region would be read as one.
func.func @bare_reduce(%n: index) {
  scf.parallel (%i) = (%n) to (%n) step (%n) {
    "scf.reduce"() {t.note} : () -> ()
  }
  return
}
// CHECK-LABEL: func.func @bare_reduce
// CHECK:         "scf.reduce"() {t.note} : () -> ()
