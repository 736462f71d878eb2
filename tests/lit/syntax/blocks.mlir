// RUN: pyopt %s | FileCheck %s
// Numbering of values and blocks, predecessors, result groups, and uses before definitions.
func.func @f(%x: i32) {
  "t.branch"()[^last, ^last] : () -> ()
^middle:
  "t.use"(%pair#1, %pair#0, %pair) : (i2, i1, i1) -> ()
  "t.branch"()[^last] : () -> ()
^last:
  return
^orphan(%y: f32):
  %pair:2, %third = "t.three"() : () -> (i1, i2, i3)
  return
}
"t.graph"() ({
  %a = "t.node"(%b) : (i1) -> i1
  %b = "t.node"(%a) ({}, {
  ^empty:
  }, {
  ^entry(%c: i8):
    %d = "t.inner"(%b, %c) : (i1, i8) -> i1
  }) : (i1) -> i1
}) : () -> ()

// CHECK: module {
// CHECK-NEXT:   func.func @f(%arg0: i32) {
// CHECK-NEXT:     "t.branch"()[^bb2, ^bb2] : () -> ()
// CHECK-NEXT:   ^bb1:  // no predecessors
// CHECK-NEXT:     "t.use"(%1#1, %1#0, %1#0) : (i2, i1, i1) -> ()
// CHECK-NEXT:     "t.branch"()[^bb2] : () -> ()
// CHECK-NEXT:   ^bb2:  // 3 preds: ^bb0, ^bb0, ^bb1
// CHECK-NEXT:     return
// CHECK-NEXT:   ^bb3(%0: f32):  // no predecessors
// CHECK-NEXT:     %1:3 = "t.three"() : () -> (i1, i2, i3)
// CHECK-NEXT:     return
// CHECK-NEXT:   }
// CHECK-NEXT:   "t.graph"() ({
// CHECK-NEXT:     %0 = "t.node"(%1) : (i1) -> i1
// CHECK-NEXT:     %1 = "t.node"(%0) ({
// CHECK-NEXT:     }, {
// CHECK-NEXT:     ^bb0:
// CHECK-NEXT:     }, {
// CHECK-NEXT:     ^bb0(%arg0: i8):
// CHECK-NEXT:       %2 = "t.inner"(%1, %arg0) : (i1, i8) -> i1
// CHECK-NEXT:     }) : (i1) -> i1
// CHECK-NEXT:   }) : () -> ()
// CHECK-NEXT: }
