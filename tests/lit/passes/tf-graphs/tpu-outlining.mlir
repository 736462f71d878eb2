// RUN: pyopt %s --split-input-file --verify-diagnostics --tf-executor-tpu-v1-island-outlining | FileCheck %s
// RUN: pyopt %s --split-input-file --verify-diagnostics --tf-executor-tpu-v1-island-outlining --tf-executor-tpu-v1-island-inlining | FileCheck %s --check-prefix=BACK

// A function that the host needs too is copied, and one that only the cluster needs is moved.
// CHECK-LABEL: func.func @main
// CHECK:         wraps "tf.PartitionedCall"(%arg1, %arg0) <{config = "", config_proto = "", executor_type = "", f = @_tpu_v1_compat_outlined::@_tpu_v1_compat_outlined_func0}>
// CHECK:       func.func private @shared
// CHECK-NOT:   func.func private @own
// CHECK:       func.func @skipped() {
// CHECK-NOT:     tf.PartitionedCall
// CHECK:       module @_tpu_v1_compat_outlined {
// CHECK-NEXT:    func.func nested @_tpu_v1_compat_outlined_func0(%arg0: i64, %arg1: i32) -> i32
// CHECK:         func.func private @own
// CHECK:         func.func private @shared

// BACK-LABEL: func.func @main
// BACK:         tf_executor.island {
// BACK-NEXT:      "tf.TPUReplicateMetadata"
// BACK-NEXT:      "tf.Apply"(%arg1, %arg0) {f = #tf_type.func<@own, {}>}
// BACK:       func.func private @shared(
// BACK-NOT:   func.func private @shared
// BACK:       func.func private @own(
// BACK-NEXT:    call @shared()
// BACK-NOT:   _tpu_v1_compat_outlined
func.func @main(%x: i32, %y: i64) -> i32 {
  %g = tf_executor.graph {
    %tpu:2 = tf_executor.island {
      "tf.TPUReplicateMetadata"() {_replication_info = "c", _xla_compile_device_type = "TPU"} : () -> ()
      %0 = "tf.Apply"(%y, %x) {f = #tf_type.func<@own, {}>} : (i64, i32) -> i32
      tf_executor.yield %0 : i32
    }
    %host = tf_executor.island wraps "tf.LegacyCall"() {f = @shared} : () -> ()
    tf_executor.fetch %tpu#0 : i32
  }
  return %g : i32
}
func.func private @shared() {
  return
}
func.func private @own() {
  call @shared() : () -> ()
  return
}
func.func @skipped() attributes {_skip_island_outlining = true} {
  tf_executor.graph {
    %0 = tf_executor.island wraps "tf.Alone"() {_xla_compile_device_type = "TPU"} : () -> ()
  }
  return
}

// -----

module {
  // expected-error @+1 {{unexpected already present outlined module}}
  module @_tpu_v1_compat_outlined {}
}
