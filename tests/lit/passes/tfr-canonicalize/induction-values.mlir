// RUN: pyopt %s --tfr-canonicalize | FileCheck %s

// Iteration k sees lb + k * step.

func.func private @use(index)
func.func @main() {
  %lb = arith.constant 10 : index
  %ub = arith.constant 18 : index
  %step = arith.constant 2 : index
  scf.for %i = %lb to %ub step %step {
    func.call @use(%i) : (index) -> ()
  }
  return
}

// CHECK-LABEL: func.func @main(
// CHECK-DAG: %[[C10:[^ ]+]] = arith.constant 10 : index
// CHECK-DAG: %[[C12:[^ ]+]] = arith.constant 12 : index
// CHECK-DAG: %[[C14:[^ ]+]] = arith.constant 14 : index
// CHECK-DAG: %[[C16:[^ ]+]] = arith.constant 16 : index
// CHECK-NOT: scf.for
// CHECK: call @use(%[[C10]])
// CHECK-NEXT: call @use(%[[C12]])
// CHECK-NEXT: call @use(%[[C14]])
// CHECK-NEXT: call @use(%[[C16]])
// CHECK-NEXT: return
