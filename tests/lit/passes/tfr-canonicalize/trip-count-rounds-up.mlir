// RUN: pyopt %s --tfr-canonicalize | FileCheck %s

// From 0 to 3 in steps of 2 is two iterations.

func.func private @use(index)
func.func @main() {
  %lb = arith.constant 0 : index
  %ub = arith.constant 3 : index
  %step = arith.constant 2 : index
  scf.for %i = %lb to %ub step %step {
    func.call @use(%i) : (index) -> ()
  }
  return
}

// CHECK-LABEL: func.func @main(
// CHECK-DAG: %[[C0:[^ ]+]] = arith.constant 0 : index
// CHECK-DAG: %[[C2:[^ ]+]] = arith.constant 2 : index
// CHECK-NOT: scf.for
// CHECK: call @use(%[[C0]])
// CHECK-NEXT: call @use(%[[C2]])
// CHECK-NEXT: return
