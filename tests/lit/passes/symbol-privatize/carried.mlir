// RUN: pyopt %s --symbol-privatize --symbol-dce=keep=mian --verify-diagnostics | FileCheck %s

// expected-warning @+1 {{keep=mian names no symbol; did you mean 'main'?}}
module {
  acme.func @main() {}
  acme.func public @stated() {}
  // expected-warning @+1 {{'llvm.func' stays public}}
  llvm.func @linked()
  "acme.symbol"() {sym_name = "generic"} : () -> ()
}

// CHECK: acme.func private @main()
// CHECK-NEXT: acme.func private @stated()
// CHECK-NEXT: llvm.func @linked()
// CHECK-NEXT: sym_visibility = "private"
