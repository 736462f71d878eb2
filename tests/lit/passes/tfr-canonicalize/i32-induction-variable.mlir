// RUN: pyopt %s --tfr-canonicalize | FileCheck %s

// The induction values have the type of the bounds.

func.func private @use(i32)
func.func @main() {
  %lb = arith.constant 1 : i32
  %ub = arith.constant 3 : i32
  %step = arith.constant 1 : i32
  scf.for %i = %lb to %ub step %step : i32 {
    func.call @use(%i) : (i32) -> ()
  }
  return
}

// CHECK-LABEL: func.func @main(
// CHECK-DAG: %[[C1:[^ ]+]] = arith.constant 1 : i32
// CHECK-DAG: %[[C2:[^ ]+]] = arith.constant 2 : i32
// CHECK-NOT: scf.for
// CHECK: call @use(%[[C1]])
// CHECK-NEXT: call @use(%[[C2]])
// CHECK-NEXT: return
