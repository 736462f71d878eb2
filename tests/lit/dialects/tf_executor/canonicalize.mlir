// RUN: pyopt %s --canonicalize | FileCheck %s

// CHECK-LABEL: @one_island
// CHECK-NEXT:    %0 = "tf.Step"(%arg0)
// CHECK-NEXT:    return %arg0, %0
func.func @one_island(%x: i32) -> (i32, i32) {
  %g:2 = tf_executor.graph {
    %idle = tf_executor.ControlTrigger {}
    %y, %c = tf_executor.island(%idle) wraps "tf.Step"(%x) : (i32) -> i32
    tf_executor.fetch %x, %y, %c : i32, i32, !tf_executor.control
  }
  return %g#0, %g#1 : i32, i32
}

// CHECK-LABEL: @idle_nodes
// CHECK-NEXT:    tf_executor.graph
// CHECK-NEXT:      %[[A:.*]] = tf_executor.island wraps "tf.First"
// CHECK-NEXT:      %[[B:.*]] = tf_executor.island(%[[A]]) wraps "tf.Second"(%arg0)
// CHECK-NEXT:      %[[T:.*]] = tf_executor.ControlTrigger %[[A]]
// CHECK-NEXT:      %[[J:.*]] = tf_executor.island(%[[B]], %[[T]]) {
// CHECK:           %[[LATE:.*]], %{{.*}} = tf_executor.island(%[[J]]) {
// CHECK:           tf_executor.fetch %[[LATE]] : i32
func.func @idle_nodes(%x: i32) -> i32 {
  %g = tf_executor.graph {
    %a = tf_executor.island wraps "tf.First"() : () -> ()
    %relay = tf_executor.island(%a) {}
    %nothing = tf_executor.island {}
    %same:2 = tf_executor.island { tf_executor.yield %x : i32 }
    %b = tf_executor.island(%relay, %nothing) wraps "tf.Second"(%same#0) : (i32) -> ()
    %revives = tf_executor.ControlTrigger %a
    %joins = tf_executor.island(%b, %revives) {}
    %late:2 = tf_executor.island(%joins) { tf_executor.yield %x : i32 }
    tf_executor.fetch %late#0, %nothing : i32, !tf_executor.control
  }
  return %g : i32
}
