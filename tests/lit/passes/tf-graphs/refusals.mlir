// RUN: not pyopt %s --tf-executor-island-coarsening 2>&1 | FileCheck %s --check-prefix=MERGE
// RUN: not pyopt %s --tf-executor-break-up-islands 2>&1 | FileCheck %s --check-prefix=SPLIT

func.func @f() {
  tf_executor.graph {
    %a = tf_executor.island {
      "tf.First"() : () -> ()
      // SPLIT: refusals.mlir:9:7: error: 'acme.step' op is carried as text
      acme.step twice
      tf_executor.yield
    }
    // MERGE: refusals.mlir:13:{{[0-9]+}}: error: 'tf.Odd' op takes the control result of an island
    %b = tf_executor.island wraps "tf.Odd"(%a) : (!tf_executor.control) -> ()
  }
  return
}
