// RUN: pyopt %s --canonicalize --canonicalize --check-passes | FileCheck %s
// RUN: pyopt %s --tf-standard-pipeline --tf-functional-to-executor-conversion --check-passes -o /dev/null
// RUN: pyopt %s --tf-executor-island-coarsening --cse --check-passes -o /dev/null
// RUN: pyopt %s --tf-executor-island-coarsening --tf-executor-break-up-islands --check-passes -o /dev/null
// An edge that carries data also says when its island runs, and no pass loses that.
!t = tensor<f32>
!var = tensor<!tf_type.resource<!t>>

// This is `tf.cond(p, lambda: 1.0, lambda: 2.0)`. In one island with its constant, nothing uses the `Identity`.
func.func @constant_branches(%p: tensor<i1>) -> !t {
  %g = tf_executor.graph {
    %no, %yes, %c0 = tf_executor.Switch %p, %p : tensor<i1>
    %t, %then = tf_executor.island wraps "tf.Identity"(%yes) : (tensor<i1>) -> tensor<i1>
    %f, %else = tf_executor.island wraps "tf.Identity"(%no) : (tensor<i1>) -> tensor<i1>
    %a, %c1 = tf_executor.island(%then) wraps "tf.Const"() {value = dense<1.0> : !t} : () -> !t
    %b, %c2 = tf_executor.island(%else) wraps "tf.Const"() {value = dense<2.0> : !t} : () -> !t
    %m:3 = tf_executor.Merge %a, %b : !t
    tf_executor.fetch %m#0 : !t
  }
  return %g : !t
}

// CHECK-LABEL: @folded_in_a_branch
// CHECK:         %{{.*}}, %[[YES:.*]], %{{.*}} = tf_executor.Switch
// CHECK-NEXT:    %{{.*}}, %[[TAKEN:.*]] = tf_executor.island wraps "tf.Identity"(%[[YES]])
// CHECK-NEXT:    tf_executor.island(%[[TAKEN]]) wraps "tf.Const"
func.func @folded_in_a_branch(%p: tensor<i1>, %x: !t) -> !t {
  %g = tf_executor.graph {
    %no, %yes, %c0 = tf_executor.Switch %x, %p : !t
    %zero, %c1 = tf_executor.island wraps "tf.ZerosLike"(%yes) : (!t) -> !t
    %m:3 = tf_executor.Merge %zero, %no : !t
    tf_executor.fetch %m#0 : !t
  }
  return %g : !t
}

// CHECK-LABEL: @emptied_in_a_branch
// CHECK:         tf_executor.island(%{{.*}}) {
// CHECK-NEXT:      tf_executor.yield %arg1
func.func @emptied_in_a_branch(%p: tensor<i1>, %x: !t, %y: !t) -> !t {
  %g = tf_executor.graph {
    %no, %yes, %c0 = tf_executor.Switch %y, %p : !t
    %a, %c1 = tf_executor.island {
      %unused = "tf.Neg"(%yes) : (!t) -> !t
      tf_executor.yield %x : !t
    }
    %m:3 = tf_executor.Merge %a, %no : !t
    tf_executor.fetch %m#0 : !t
  }
  return %g : !t
}

// The constants stay in the frame.
func.func @loop(%x: !t) -> !t {
  %g = tf_executor.graph {
    %first, %c0 = tf_executor.Enter %x frame "f" : !t
    %back, %token, %c1 = tf_executor.NextIteration.Source : !t
    %now, %which, %c2 = tf_executor.Merge %first, %back : !t
    %four, %c3 = tf_executor.island(%c2) wraps "tf.Const"() {value = dense<4.0> : !t} : () -> !t
    %less, %c4 = tf_executor.island wraps "tf.Less"(%now, %four) : (!t, !t) -> tensor<i1>
    %more, %c5 = tf_executor.LoopCond %less : tensor<i1>
    %out, %in, %c6 = tf_executor.Switch %now, %more : !t
    %pivot, %c7 = tf_executor.island wraps "tf.Identity"(%in) : (!t) -> !t
    %five, %c8 = tf_executor.island(%c7) wraps "tf.Const"() {value = dense<5.0> : !t} : () -> !t
    tf_executor.NextIteration.Sink [%token] %five : !t
    %last, %c9 = tf_executor.Exit %out : !t
    tf_executor.fetch %last : !t
  }
  return %g : !t
}

// CHECK-LABEL: @after_an_effect
// CHECK:         %{{.*}}, %[[READ:.*]] = tf_executor.island wraps "tf.ReadVariableOp"
// CHECK-NEXT:    tf_executor.island(%[[READ]]) wraps "tf.Const"
func.func @after_an_effect(%v: !var) -> !t {
  %g = tf_executor.graph {
    %old, %c0 = tf_executor.island wraps "tf.ReadVariableOp"(%v) : (!var) -> !t
    %zero, %c1 = tf_executor.island wraps "tf.ZerosLike"(%old) : (!t) -> !t
    %c2 = tf_executor.island wraps "tf.AssignVariableOp"(%v, %zero) : (!var, !t) -> ()
    tf_executor.fetch %old, %c2 : !t, !tf_executor.control
  }
  return %g : !t
}

// CHECK-LABEL: @after_no_effect
// CHECK:         tf_executor.island wraps "tf.Const"
func.func @after_no_effect(%x: !t) -> !t {
  %g = tf_executor.graph {
    %y, %c0 = tf_executor.island wraps "tf.Neg"(%x) : (!t) -> !t
    %zero, %c1 = tf_executor.island wraps "tf.ZerosLike"(%y) : (!t) -> !t
    tf_executor.fetch %zero : !t
  }
  return %g : !t
}

func.func @only_handed_on(%p: tensor<i1>, %x: !t) -> !t {
  %g = tf_executor.graph {
    %no, %yes, %c0 = tf_executor.Switch %x, %p : !t
    %unused, %then = tf_executor.island { tf_executor.yield %yes : !t }
    %one, %c1 = tf_executor.island(%then) wraps "tf.Const"() {value = dense<1.0> : !t} : () -> !t
    %m:3 = tf_executor.Merge %one, %no : !t
    tf_executor.fetch %m#0 : !t
  }
  return %g : !t
}
