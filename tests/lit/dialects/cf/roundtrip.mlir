// RUN: pyopt %s --split-input-file | FileCheck %s
// Each form of custom syntax prints back.

func.func @branches(%p: i1, %k: i64) {
  cf.assert %p, "a \"quoted\" cause"
  cf.cond_br %p weights([9, 1]), ^a(%k : i64), ^b
^a(%v: i64):
  cf.switch %v : i64, [default: ^b, -1: ^a(%k : i64), 4294967296: ^b]
^b:
  return
}
// CHECK-LABEL: func.func @branches(%arg0: i1, %arg1: i64) {
// CHECK-NEXT:    cf.assert %arg0, "a \22quoted\22 cause"
// CHECK-NEXT:    cf.cond_br %arg0 weights([9, 1]), ^bb1(%arg1 : i64), ^bb2
// CHECK-NEXT:  ^bb1(%0: i64):
// CHECK-NEXT:    cf.switch %0 : i64, [
// CHECK-NEXT:      default: ^bb2,
// CHECK-NEXT:      -1: ^bb1(%arg1 : i64),
// CHECK-NEXT:      4294967296: ^bb2
// CHECK-NEXT:    ]
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:    return
// CHECK-NEXT:  }
