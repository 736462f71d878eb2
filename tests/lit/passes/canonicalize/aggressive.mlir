// RUN: pyopt %s --split-input-file --canonicalize=region-simplify=aggressive | FileCheck %s
// Blocks that differ only in the outer values they use become one.

func.func @equal_blocks(%p: i1, %x: i32, %y: i32) {
  cf.cond_br %p, ^a, ^b
^a:
  "t.use"(%x) : (i32) -> ()
  return
^b:
  "t.use"(%y) : (i32) -> ()
  return
}
// CHECK-LABEL: func.func @equal_blocks(%arg0: i1, %arg1: i32, %arg2: i32) {
// CHECK-NEXT:    %0 = arith.select %arg0, %arg1, %arg2 : i32
// CHECK-NEXT:    "t.use"(%0) : (i32) -> ()
// CHECK-NEXT:    return
// CHECK-NEXT:  }
