// RUN: pyopt %s --mlir-print-debuginfo | pyopt --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s

// CHECK: affine.for %arg0 loc("i"("loop.py":1:2)) = 0 to 8
func.func @counter() {
  affine.for %i loc("i"("loop.py":1:2)) = 0 to 8 {
  } loc("loop.py":1:2)
  return
}
