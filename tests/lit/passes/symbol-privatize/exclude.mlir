// RUN: pyopt %s --split-input-file --symbol-privatize=exclude=main,init --symbol-dce | FileCheck %s
// With symbol-dce, this keeps only what the entry points need.

func.func @main() {
  call @helper() : () -> ()
  return
}
func.func @helper() {
  return
}
func.func @unused() {
  return
}
// CHECK-LABEL: func.func @main() {
// CHECK-NEXT:    call @helper() : () -> ()
// CHECK-NEXT:    return
// CHECK-NEXT:  }
// CHECK-NEXT:  func.func private @helper() {
// CHECK-NEXT:    return
// CHECK-NEXT:  }
