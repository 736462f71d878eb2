// RUN: pyopt %s --split-input-file --verify-diagnostics --tf-functionalize-control-flow | FileCheck %s
// RUN: sed '/^.. ---/,$d' %s | pyopt --tf-to-stablehlo --check-passes --input=6 --run | FileCheck %s --check-prefix=RUNS

// The steps that Collatz's sequence takes from 6 down to 1: a branch in a loop, with a constant of its frame.
// RUNS: dense<8> : tensor<i32>
// CHECK-NOT: tf_executor
// CHECK:     "tf.WhileRegion"
// CHECK:       "tf.Greater"
// CHECK:     }, {
// CHECK:       "tf.IfRegion"
// CHECK:         "tf.Mul"
// CHECK:       }, {
// CHECK:         "tf.Div"
// CHECK-NOT: tf_executor
!i = tensor<i32>
!b = tensor<i1>
func.func @collatz(%x: !i) -> !i {
  %g = tf_executor.graph {
    %next_n:3 = tf_executor.NextIteration.Source : !i
    %next_k:3 = tf_executor.NextIteration.Source : !i
    %zero:2 = tf_executor.island wraps "tf.Const"() {value = dense<0> : !i} : () -> !i
    %unit:2 = tf_executor.island wraps "tf.Const"() {value = dense<1> : !i} : () -> !i
    %one:2 = tf_executor.Enter %unit#0 frame "loop" constant : !i
    %first_n:2 = tf_executor.Enter %x frame "loop" : !i
    %first_k:2 = tf_executor.Enter %zero#0 frame "loop" : !i
    %n:3 = tf_executor.Merge %first_n#0, %next_n#0 : !i
    %k:3 = tf_executor.Merge %first_k#0, %next_k#0 : !i
    %more:2 = tf_executor.island wraps "tf.Greater"(%n#0, %one#0) : (!i, !i) -> !b
    %go:2 = tf_executor.LoopCond %more#0 : !b
    %ns:3 = tf_executor.Switch %n#0, %go#0 : !i
    %ks:3 = tf_executor.Switch %k#0, %go#0 : !i
    %odd:2 = tf_executor.island {
      %bit = "tf.BitwiseAnd"(%ns#1, %one#0) : (!i, !i) -> !i
      %is = "tf.Equal"(%bit, %one#0) : (!i, !i) -> !b
      tf_executor.yield %is : !b
    }
    %ways:3 = tf_executor.Switch %ns#1, %odd#0 : !i
    %half:2 = tf_executor.island {
      %two = "tf.Const"() {value = dense<2> : !i} : () -> !i
      %0 = "tf.Div"(%ways#0, %two) : (!i, !i) -> !i
      tf_executor.yield %0 : !i
    }
    %triple:2 = tf_executor.island {
      %three = "tf.Const"() {value = dense<3> : !i} : () -> !i
      %0 = "tf.Mul"(%ways#1, %three) : (!i, !i) -> !i
      %1 = "tf.AddV2"(%0, %one#0) : (!i, !i) -> !i
      tf_executor.yield %1 : !i
    }
    %new:3 = tf_executor.Merge %triple#0, %half#0 : !i
    %count:2 = tf_executor.island wraps "tf.AddV2"(%ks#1, %one#0) : (!i, !i) -> !i
    tf_executor.NextIteration.Sink [%next_n#1] %new#0 : !i
    tf_executor.NextIteration.Sink [%next_k#1] %count#0 : !i
    %steps:2 = tf_executor.Exit %ks#0 : !i
    tf_executor.fetch %steps#0 : !i
  }
  return %g : !i
}

// -----

// Two branches have one predicate, and the second takes what the first gives.
// TensorFlow writes only the type of the outputs of a `_SwitchN`.
// CHECK-LABEL: @twice
// CHECK:       %[[FIRST:.*]] = "tf.CaseRegion"(%arg1)
// CHECK:       "tf.CaseRegion"(%arg1)
// CHECK:         "tf.Yield"(%[[FIRST]])
// CHECK:         "tf.Square"(%[[FIRST]])
!t = tensor<*xf32>
func.func @twice(%x: tensor<2xf32>, %i: tensor<i32>) -> !t {
  %g = tf_executor.graph {
    %a:3 = tf_executor._SwitchN %x, %i of 2 : !t
    %negated:2 = tf_executor.island wraps "tf.Neg"(%a#0) : (!t) -> !t
    %first:3 = tf_executor.Merge %negated#0, %a#1 : !t
    %b:3 = tf_executor._SwitchN %first#0, %i of 2 : !t
    %squared:2 = tf_executor.island wraps "tf.Square"(%b#1) : (!t) -> !t
    %second:3 = tf_executor.Merge %b#0, %squared#0 : !t
    tf_executor.fetch %second#0 : !t
  }
  return %g : !t
}

// -----

func.func @both_live(%x: tensor<f32>, %p: tensor<i1>) -> tensor<f32> {
  %g = tf_executor.graph {
    %ways:3 = tf_executor.Switch %x, %p : tensor<f32>
    // expected-error @below {{does not take one value from each branch}}
    %0:3 = tf_executor.Merge %ways#1, %x : tensor<f32>
    tf_executor.fetch %0#0 : tensor<f32>
  }
  return %g : tensor<f32>
}

// -----

func.func @maybe_dead(%x: tensor<f32>, %p: tensor<i1>) -> tensor<f32> {
  %g = tf_executor.graph {
    // expected-error @below {{the graph fetches its result, which may be dead}}
    %ways:3 = tf_executor.Switch %x, %p : tensor<f32>
    tf_executor.fetch %ways#1 : tensor<f32>
  }
  return %g : tensor<f32>
}

// -----

!t = tensor<i1>
func.func @only_in_the_first_iteration(%x: !t) -> !t {
  %g = tf_executor.graph {
    %first:2 = tf_executor.Enter %x frame "f" : !t
    %next:3 = tf_executor.NextIteration.Source : !t
    %head:3 = tf_executor.Merge %first#0, %next#0 : !t
    // expected-error @below {{only a Merge may wait for what comes in the first iteration alone}}
    %once = tf_executor.island(%first#1) wraps "tf.PrintV2"(%head#0) : (!t) -> ()
    %not:2 = tf_executor.island wraps "tf.LogicalNot"(%head#0) : (!t) -> !t
    %goes:2 = tf_executor.LoopCond %not#0 : (!t) -> (!t, !tf_executor.control)
    %ways:3 = tf_executor.Switch %head#0, %goes#0 : !t
    %last:2 = tf_executor.Exit %ways#0 : !t
    %new:2 = tf_executor.island wraps "tf.LogicalNot"(%ways#1) : (!t) -> !t
    tf_executor.NextIteration.Sink [%next#1] %new#0 : !t
    tf_executor.fetch %last#0 : !t
  }
  return %g : !t
}

// -----

!t = tensor<i1>
func.func @predicate_from_the_condition(%x: !t) -> !t {
  %g = tf_executor.graph {
    %first:2 = tf_executor.Enter %x frame "f" : !t
    %next:3 = tf_executor.NextIteration.Source : !t
    %head:3 = tf_executor.Merge %first#0, %next#0 : !t
    %not:2 = tf_executor.island wraps "tf.LogicalNot"(%head#0) : (!t) -> !t
    %goes:2 = tf_executor.LoopCond %not#0 : (!t) -> (!t, !tf_executor.control)
    %ways:3 = tf_executor.Switch %head#0, %goes#0 : !t
    %last:2 = tf_executor.Exit %ways#0 : !t
    %inner:3 = tf_executor.Switch %ways#1, %not#0 : !t
    // expected-error @below {{takes a value that is not passed into or round its loop}}
    %new:3 = tf_executor.Merge %inner#0, %inner#1 : !t
    tf_executor.NextIteration.Sink [%next#1] %new#0 : !t
    tf_executor.fetch %last#0 : !t
  }
  return %g : !t
}
