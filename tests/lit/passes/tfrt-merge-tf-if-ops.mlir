// RUN: pyopt %s --tfrt-merge-tf-if-ops | FileCheck %s

!t = tensor<f32>
!var = tensor<!tf_type.resource<tensor<f32>>>

func.func @negate(%x: !t) -> !t {
  %0 = "tf.Neg"(%x) : (!t) -> !t
  return %0 : !t
}
func.func @load(%v: !var) -> !t {
  %0 = "tf.ReadVariableOp"(%v) : (!var) -> !t
  return %0 : !t
}

// CHECK-LABEL: func.func private @pure_merged_if_0_0_then(
// CHECK-NEXT:    %0 = "tf.Neg"(%arg0)
// CHECK-NEXT:    return %0, %0
// CHECK-LABEL: func.func @pure(
// CHECK-NEXT:    %0:2 = "tf.If"(%arg0, %arg1) <{else_branch = @pure_merged_if_0_0_else, is_stateless = true, then_branch = @pure_merged_if_0_0_then}> {Tout = [f32, f32], device = "a"}
// CHECK-NEXT:    "tf.MyOp"(%0#0)
// CHECK-NEXT:    %1 = "tf.If"{{.*}}device = "b"
// CHECK-NEXT:    return %0#1, %1
func.func @pure(%p: tensor<i1>, %x: !t) -> (!t, !t) {
  %0 = "tf.If"(%p, %x) {then_branch = @negate, else_branch = @negate, is_stateless = true, Tout = [f32], device = "a"} : (tensor<i1>, !t) -> !t
  "tf.MyOp"(%0) : (!t) -> ()
  %1 = "tf.If"(%p, %x) {then_branch = @negate, else_branch = @negate, is_stateless = true, Tout = [f32], device = "a"} : (tensor<i1>, !t) -> !t
  %2 = "tf.If"(%p, %x) {then_branch = @negate, else_branch = @negate, is_stateless = true, Tout = [f32], device = "b"} : (tensor<i1>, !t) -> !t
  return %1, %2 : !t, !t
}

// An op with effects does not move across another.
// CHECK-LABEL: func.func @effects(
// CHECK-NEXT:    %0 = "tf.If"{{.*}}then_branch = @load
// CHECK-NEXT:    "tf.AssignVariableOp"
// CHECK-NEXT:    %1:2 = "tf.If"{{.*}}is_stateless = false, then_branch = @effects_merged_if_0_0_then
// CHECK-NEXT:    return %0, %1#0, %1#1
func.func @effects(%p: tensor<i1>, %v: !var, %x: !t) -> (!t, !t, !t) {
  %0 = "tf.If"(%p, %v) {then_branch = @load, else_branch = @load, is_stateless = false} : (tensor<i1>, !var) -> !t
  "tf.AssignVariableOp"(%v, %x) : (!var, !t) -> ()
  %1 = "tf.If"(%p, %v) {then_branch = @load, else_branch = @load, is_stateless = false} : (tensor<i1>, !var) -> !t
  %2 = "tf.If"(%p, %v) {then_branch = @load, else_branch = @load, is_stateless = false} : (tensor<i1>, !var) -> !t
  return %0, %1, %2 : !t, !t, !t
}
