// RUN: pyopt %s --split-input-file --verify-diagnostics
// What graphs, islands and nodes refuse.

func.func @f() {
  tf_executor.graph {
    // expected-error @+1 {{'tf.NoOp' op unallowed inside a tf_executor.graph region}}
    "tf.NoOp"() : () -> ()
    tf_executor.fetch
  }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{expects parent op 'tf_executor.graph'}}
  %done = tf_executor.island wraps "tf.NoOp"() : () -> ()
  return
}

// -----

func.func @f(%x: tensor<f32>) {
  "tf_executor.graph"() ({
    // expected-error @+1 {{operand #0 does not have a graph results to bind}}
    tf_executor.fetch %x : tensor<f32>
  }) : () -> ()
  return
}

// -----

func.func @f(%x: tensor<f32>) {
  tf_executor.graph {
    %0:2 = "tf_executor.island"() ({
      // expected-error @+1 {{operand #0 type mismatch island results}}
      tf_executor.yield %x : tensor<f32>
    }) : () -> (tensor<i32>, !tf_executor.control)
  }
  return
}

// -----

func.func @f(%x: tensor<f32>, %i: tensor<i32>) {
  tf_executor.graph {
    // expected-error @+1 {{expect `num_outs` (3) results but got 1}}
    %0:2 = "tf_executor._SwitchN"(%x, %i) {num_outs = 3} : (tensor<f32>, tensor<i32>) -> (tensor<f32>, !tf_executor.control)
  }
  return
}

// -----

func.func @f() {
  tf_executor.graph {
    // expected-error @+1 {{expects a single user for produced token}}
    %0:3 = tf_executor.NextIteration.Source : tensor<f32>
  }
  return
}
