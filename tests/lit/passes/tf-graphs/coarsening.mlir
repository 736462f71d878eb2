// RUN: pyopt %s --tf-executor-island-coarsening | FileCheck %s

// CHECK-LABEL: @around_a_trigger
// CHECK-NEXT:    tf_executor.graph
// CHECK-NEXT:      %[[B:.*]], %[[FIRST:.*]] = tf_executor.island {
// CHECK-NEXT:        "tf.Aa"
// CHECK-NEXT:        "tf.Bb"
// CHECK:           %[[T:.*]] = tf_executor.ControlTrigger %[[FIRST]]
// CHECK-NEXT:      %[[C:.*]], %[[SECOND:.*]] = tf_executor.island(%[[T]]) {
// CHECK-NEXT:        "tf.Cc"(%[[B]])
// CHECK-NEXT:        "tf.Dd"
// CHECK:           tf_executor.fetch %[[C]], %[[SECOND]]
func.func @around_a_trigger() -> i32 {
  %g = tf_executor.graph {
    %a:2 = tf_executor.island wraps "tf.Aa"() : () -> i32
    %b:2 = tf_executor.island wraps "tf.Bb"(%a#0) : (i32) -> i32
    %t = tf_executor.ControlTrigger %b#1
    %c:2 = tf_executor.island(%t) wraps "tf.Cc"(%b#0) : (i32) -> i32
    %d = tf_executor.island wraps "tf.Dd"() : () -> ()
    tf_executor.fetch %c#0, %d : i32, !tf_executor.control
  }
  return %g : i32
}

// One island with both branches would never run. Within a branch, and after the Merge, islands do merge.
// CHECK-LABEL: @branches_stay_apart
// CHECK:         tf_executor.island wraps "tf.Shared"
// CHECK-NEXT:    tf_executor.island {
// CHECK-NEXT:      "tf.Then"
// CHECK-NEXT:      "tf.ThenToo"
// CHECK:         tf_executor.island wraps "tf.Else"
// CHECK-NEXT:    tf_executor.Merge
// CHECK-NEXT:    tf_executor.island {
// CHECK-NEXT:      "tf.Late"
// CHECK-NEXT:      "tf.After"
!t = tensor<f32>
func.func @branches_stay_apart(%x: !t, %y: !t, %p: tensor<i1>) -> !t {
  %g = tf_executor.graph {
    %sx:3 = tf_executor.Switch %x, %p : !t
    %sy:3 = tf_executor.Switch %y, %p : !t
    %k:2 = tf_executor.island wraps "tf.Shared"() : () -> !t
    %then:2 = tf_executor.island wraps "tf.Then"(%sx#1, %k#0) : (!t, !t) -> !t
    %too:2 = tf_executor.island wraps "tf.ThenToo"(%then#0, %sy#1) : (!t, !t) -> !t
    %else:2 = tf_executor.island wraps "tf.Else"(%sx#0, %k#0) : (!t, !t) -> !t
    %m:3 = tf_executor.Merge %too#0, %else#0 : !t
    %late:2 = tf_executor.island wraps "tf.Late"() : () -> !t
    %after:2 = tf_executor.island wraps "tf.After"(%m#0, %late#0) : (!t, !t) -> !t
    tf_executor.fetch %after#0 : !t
  }
  return %g : !t
}
