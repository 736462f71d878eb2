// RUN: pyopt %s --split-input-file --iree-guarantee-all-funcs-one-use | FileCheck %s

// A fresh name avoids every symbol that a carried op may define.

llvm.func @g_0(i32)
memref.global "private" constant @g_1 : memref<i32> = dense<1>
llvm.mlir.global internal @g_2(1 : i32) : i32
omp.private {type = private} @g_3 : i32
func.func private @g() { return }
func.func @f() {
  call @g() : () -> ()
  call @g() : () -> ()
  call @g() : () -> ()
  return
}

// CHECK-NOT: func.func private @g_{{[0-3]}}(
// CHECK-LABEL: {{^// -+$}}

// -----

// IREE's functions have been util.func since 2024.

util.func private @leaf(%x: i32) -> i32 {
  util.return %x : i32
}
util.func public @main(%x: i32) -> i32 {
  %0 = util.call @leaf(%x) : (i32) -> i32
  %1 = util.call @leaf(%0) : (i32) -> i32
  util.return %1 : i32
}

// CHECK: util.func public @main
// CHECK-NEXT: util.call @leaf(
// CHECK-NEXT: util.call @leaf_0(
// CHECK: util.func private @leaf_0(
// CHECK-LABEL: {{^// -+$}}

// -----

// What may only be a string keeps the original, and the call gets a copy.

func.func private @topk() {
  return
}
func.func @main() {
  call @topk() : () -> ()
  acme.custom_call @topk()
  return
}

// CHECK: call @topk_0()
// CHECK-NEXT: acme.custom_call @topk()
