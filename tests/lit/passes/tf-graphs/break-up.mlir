// RUN: pyopt %s --tf-functional-to-executor-conversion --tf-executor-break-up-islands | FileCheck %s
// RUN: not pyopt %s --tf-executor-break-up-islands 2>&1 | FileCheck %s --check-prefix=ERROR
// ERROR: error: expected function to contain only a graph_op

!t = tensor<f32>
!var = tensor<!tf_type.resource<tensor<f32>>>

// CHECK-LABEL: @arguments
// CHECK:         %{{.*}}, %[[READ:.*]] = tf_executor.island wraps "tf.ReadVariableOp"(%arg0)
// CHECK-NEXT:    %[[OTHER:.*]] = tf_executor.island wraps "tf.AssignVariableOp"(%arg1,
// CHECK-NEXT:    %[[SAME:.*]] = tf_executor.island(%[[READ]]) wraps "tf.AssignVariableOp"(%arg2,
// CHECK-NEXT:    %[[LAST:.*]] = tf_executor.island(%[[OTHER]], %[[SAME]]) wraps "tf.MyOp"
// CHECK-NEXT:    tf_executor.fetch %[[LAST]]
func.func @arguments(%a: !var {tf._resource_arg_unique_id = 0}, %b: !var {tf._resource_arg_unique_id = 1},
                     %c: !var {tf._resource_arg_unique_id = 0}, %x: !t) {
  %0 = "tf.ReadVariableOp"(%a) : (!var) -> !t
  "tf.AssignVariableOp"(%b, %x) : (!var, !t) -> ()
  "tf.AssignVariableOp"(%c, %x) : (!var, !t) -> ()
  "tf.MyOp"() : () -> ()
  return
}

// A callee finds the variable by its name, whatever kind of call leads there.
// CHECK-LABEL: @through_calls
// CHECK:         %{{.*}}, %[[READ:.*]] = tf_executor.island wraps "tf.ReadVariableOp"
// CHECK-NEXT:    %{{.*}}, %[[CALL:.*]] = tf_executor.island(%[[READ]]) wraps "tf.PartitionedCall"
// CHECK-NEXT:    %{{.*}}, %[[LOOP:.*]] = tf_executor.island(%[[CALL]]) wraps "tf.While"
// CHECK-NEXT:    tf_executor.island wraps "tf.PartitionedCall"(%arg0) <{f = @same}>
// CHECK:         tf_executor.fetch %{{.*}}, %[[LOOP]]
func.func @through_calls(%x: !t) {
  %v = "tf.VarHandleOp"() {container = "", shared_name = "v"} : () -> !var
  %0 = "tf.ReadVariableOp"(%v) : (!var) -> !t
  %1 = "tf.PartitionedCall"(%x) {f = @writes_v} : (!t) -> !t
  %2 = "tf.While"(%x) {cond = @writes_v, body = @same, is_stateless = false} : (!t) -> !t
  %3 = "tf.PartitionedCall"(%x) {f = @same} : (!t) -> !t
  return
}
func.func @writes_v(%x: !t) -> !t {
  %v = "tf.VarHandleOp"() {container = "", shared_name = "v"} : () -> !var
  "tf.AssignVariableOp"(%v, %x) : (!var, !t) -> ()
  return %x : !t
}

// CHECK-LABEL: func.func @same
// CHECK:         "tf.Identity"(%arg0)
func.func @same(%x: !t) -> !t {
  return %x : !t
}

// CHECK-LABEL: @through_regions
// CHECK:         %{{.*}}, %[[LOOP:.*]] = tf_executor.island wraps "tf.WhileRegion"
// CHECK:         tf_executor.island wraps "tf.ReadVariableOp"(%arg1)
// CHECK-NEXT:    tf_executor.island(%[[LOOP]]) wraps "tf_device.launch"
func.func @through_regions(%a: !var, %b: !var, %x: !t, %p: tensor<i1>) {
  %0 = "tf.WhileRegion"(%a) ({
  ^cond(%v: !var):
    "tf.Yield"(%p) : (tensor<i1>) -> ()
  }, {
  ^body(%v: !var):
    "tf.AssignAddVariableOp"(%v, %x) : (!var, !t) -> ()
    "tf.Yield"(%v) : (!var) -> ()
  }) {is_stateless = false} : (!var) -> !var
  %1 = "tf.ReadVariableOp"(%b) : (!var) -> !t
  "tf_device.launch"() ({
    %2 = "tf.ReadVariableOp"(%a) : (!var) -> !t
    tf_device.return
  }) {device = "CPU"} : () -> ()
  return
}

// CHECK-LABEL: @old_spelling
// CHECK:         %[[WRITE:.*]] = tf_executor.island wraps "tf.AssignVariableOp"
// CHECK-NEXT:    tf_executor.island(%[[WRITE]]) wraps "tf.ReadVariableOp"
func.func @old_spelling(%v: tensor<!tf.resource>, %x: !t) {
  "tf.AssignVariableOp"(%v, %x) : (tensor<!tf.resource>, !t) -> ()
  %0 = "tf.ReadVariableOp"(%v) : (tensor<!tf.resource>) -> !t
  return
}

// An island may hand on what another kind of node gave, and a node that used it still waits for all its ops.
// CHECK-LABEL: @between_nodes
// CHECK:         %[[IN:.*]], %[[ENTERED:.*]] = tf_executor.Enter
// CHECK-NEXT:    %[[EFFECT:.*]] = tf_executor.island(%[[ENTERED]]) wraps "tf.MyOp"
// CHECK-NEXT:    tf_executor.Exit %[[IN]], %[[EFFECT]]
func.func @between_nodes(%x: !t) {
  tf_executor.graph {
    %in:2 = tf_executor.Enter %x frame "f" : !t
    %on:2 = tf_executor.island {
      "tf.MyOp"() : () -> ()
      tf_executor.yield %in#0 : !t
    }
    %out:2 = tf_executor.Exit %on#0 : !t
  }
  return
}
