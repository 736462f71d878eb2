// RUN: pyopt %s --extract=symbols=f | FileCheck %s
// A variable of tosa is named by a string, and a global of llvm has a region. Both are state.

// CHECK-NOT: @other
// CHECK: tosa.variable_write @v
// CHECK: llvm.store
// CHECK-NOT: @other
tosa.variable @other = dense<0> : tensor<1xi32>
tosa.variable @v = dense<0> : tensor<1xi32>
llvm.mlir.global internal @g(0 : i32) : i32
util.initializer {
  %c = arith.constant dense<5> : tensor<1xi32>
  tosa.variable_write @v, %c : tensor<1xi32>
  util.return
}
util.initializer {
  %c = arith.constant 5 : i32
  %p = llvm.mlir.addressof @g : !llvm.ptr
  llvm.store %c, %p : i32, !llvm.ptr
  util.return
}
func.func @f() -> (tensor<1xi32>, i32) {
  %r = tosa.variable_read @v : tensor<1xi32>
  %p = llvm.mlir.addressof @g : !llvm.ptr
  %x = llvm.load %p : !llvm.ptr -> i32
  return %r, %x : tensor<1xi32>, i32
}
util.initializer {
  %c = arith.constant dense<6> : tensor<1xi32>
  tosa.variable_write @other, %c : tensor<1xi32>
  util.return
}
