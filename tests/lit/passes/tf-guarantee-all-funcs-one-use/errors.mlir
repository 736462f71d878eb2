// RUN: pyopt %s --split-input-file --verify-diagnostics --tf-guarantee-all-funcs-one-use=max-clones=5
// Recursion is refused up front, even where nothing calls it.

// expected-error @+1 {{A recursive call graph cannot be transformed to one use for all functions}}
module {
  func.func @ping() {
    call @pong() : () -> ()
    return
  }
  func.func @pong() {
    "tf.PartitionedCall"() {config = "", config_proto = "", executor_type = "", f = @ping} : () -> ()
    return
  }
}

// -----

func.func @main() {
  "t.ref"() {f = @f} : () -> ()
  return
}
// expected-error @+1 {{reached cloning limit}}
func.func @f() {
  "t.ref"() {f = @f} : () -> ()
  return
}

// -----

// expected-error @+1 {{could not walk uses of func}}
func.func private @f()
// expected-note @+1 {{holds symbols}}
"acme.library"() ({
  "acme.item"() {sym_name = "f"} : () -> ()
}) : () -> ()
