// RUN: pyopt %s | FileCheck %s
// `func` without its dialect, visibility as an attribute, and declarations without one.
func @f() attributes {sym_visibility = "private"} {
  call @g() : () -> ()
  return
}
func @g()
builtin.func @h() {
  return
}

// CHECK:      func.func private @f() {
// CHECK-NEXT:   call @g() : () -> ()
// CHECK:      func.func private @g()
// CHECK-NEXT: func.func @h() {
