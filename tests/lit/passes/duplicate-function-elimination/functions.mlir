// RUN: pyopt %s --split-input-file --duplicate-function-elimination | FileCheck %s
// Functions merge only if all but their names agree.

func.func private @a(%x: i32, %y: i32) -> i32 {
  %0 = arith.subi %x, %y : i32
  return %0 : i32
}
func.func private @b(%p: i32, %q: i32) -> i32 {
  %r = arith.subi %p, %q : i32
  return %r : i32
}
func.func private @swapped(%x: i32, %y: i32) -> i32 {
  %0 = arith.subi %y, %x : i32
  return %0 : i32
}
func.func private @declared()
func.func private @declared_too()
func.func @main(%x: i32) -> i32 {
  %0 = call @b(%x, %x) : (i32, i32) -> i32
  return %0 : i32
}
// CHECK-LABEL: func.func private @a(%arg0: i32, %arg1: i32) -> i32 {
// CHECK-NEXT:    %0 = arith.subi %arg0, %arg1 : i32
// CHECK-NEXT:    return %0 : i32
// CHECK-NEXT:  }
// CHECK-NEXT:  func.func private @swapped(%arg0: i32, %arg1: i32) -> i32 {
// CHECK-NEXT:    %0 = arith.subi %arg1, %arg0 : i32
// CHECK-NEXT:    return %0 : i32
// CHECK-NEXT:  }
// CHECK-NEXT:  func.func private @declared()
// CHECK-NEXT:  func.func private @declared_too()
// CHECK-NEXT:  func.func @main(%arg0: i32) -> i32 {
// CHECK-NEXT:    %0 = call @a(%arg0, %arg0) : (i32, i32) -> i32
// CHECK-NEXT:    return %0 : i32
// CHECK-NEXT:  }
