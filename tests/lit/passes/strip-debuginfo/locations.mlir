// RUN: pyopt %s --split-input-file --strip-debuginfo --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s
// Ops and arguments lose their locations.

func.func @f(%x: i32 loc("x")) {
  "t.op"() {kept = loc("data")} : () -> () loc(callsite("a" at "b.py":1:2))
  return
}
// CHECK-LABEL: func.func @f(%arg0: i32 loc(unknown)) {
// CHECK-NEXT:    "t.op"() {kept = loc("data")} : () -> () loc(unknown)
// CHECK-NEXT:    return loc(unknown)
// CHECK-NEXT:  } loc(unknown)
