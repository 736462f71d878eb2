// RUN: pyopt %s --split-input-file --verify-diagnostics --inline='max-growth=3 allow-unknown-ops'
// Copying stops at the cap, with a remark.

func.func @main() {
  // expected-remark @+1 {{stopped inlining, having added max-growth=3 ops}}
  call @f() : () -> ()
  call @f() : () -> ()
  return
}
func.func private @f() {
  "t.op"() : () -> ()
  return
}
