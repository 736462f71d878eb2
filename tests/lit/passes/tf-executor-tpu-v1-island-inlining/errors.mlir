// RUN: pyopt %s --split-input-file --verify-diagnostics --tf-executor-tpu-v1-island-inlining
// A call that cannot be inlined fails the pass.

func.func @main() {
  // expected-error @+1 {{'tf.PartitionedCall' op Failed to inline}}
  "tf.PartitionedCall"() {f = @_tpu_v1_compat_outlined::@f} : () -> ()
  return
}
module @_tpu_v1_compat_outlined {
  func.func nested @f() attributes {tf._noinline = true} {
    return
  }
}

// -----

func.func @main() {
  // expected-error @+1 {{'f' attribute refers to an undefined function: @_tpu_v1_compat_outlined::@missing}}
  "tf.PartitionedCall"() {f = @_tpu_v1_compat_outlined::@missing} : () -> ()
  return
}
module @_tpu_v1_compat_outlined {
}
