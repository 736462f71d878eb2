// RUN: pyopt %s --loop-invariant-code-motion | FileCheck %s

// The loop may never run, so only what is defined for all operands leaves it.

func.func @f(%t: tensor<4xf32>, %d: tensor<?xf32>, %m: memref<4xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %0 = tensor.extract %t[%c1] : tensor<4xf32>
    %1 = tensor.extract %t[%n] : tensor<4xf32>
    %2 = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
    %3 = tensor.cast %d : tensor<?xf32> to tensor<4xf32>
    %4 = tensor.extract_slice %t[1] [2] [1] : tensor<4xf32> to tensor<2xf32>
    %5 = tensor.extract_slice %d[1] [2] [1] : tensor<?xf32> to tensor<2xf32>
    %6 = memref.subview %m[0] [2] [1] : memref<4xf32> to memref<2xf32>
    %7 = memref.subview %m[0] [%n] [1] : memref<4xf32> to memref<?xf32>
    %8 = index.mul %n, %n
    %9 = index.remu %c1, %n
  }
  return
}

// CHECK: tensor.extract %arg0[%c1]
// CHECK-NEXT: tensor.cast %arg0
// CHECK-NEXT: tensor.extract_slice %arg0
// CHECK-NEXT: memref.subview %arg2[0] [2]
// CHECK-NEXT: index.mul
// CHECK-NEXT: scf.for
// CHECK-NEXT: tensor.extract %arg0[%arg3]
// CHECK-NEXT: tensor.cast %arg1
// CHECK-NEXT: tensor.extract_slice %arg1
// CHECK-NEXT: memref.subview %arg2[0] [%arg3]
// CHECK-NEXT: index.remu
