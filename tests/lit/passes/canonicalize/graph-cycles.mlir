// RUN: pyopt %s --inline --canonicalize=test-convergence | FileCheck %s
// In a graph, an op may turn out to give its own result. A cast keeps the cycle valid.

// CHECK-LABEL: @through_casts
// CHECK-NEXT: %[[X:.*]] = {{.*}}unrealized_conversion_cast %[[X]] : i8 to i8
// CHECK-NEXT: output %[[X]]
ml_program.subgraph @through_casts() -> i8 {
  %a = arith.trunci %b : i32 to i8
  %b = arith.extsi %a : i8 to i32
  ml_program.output %a : i8
}

// CHECK-LABEL: @through_a_region
// CHECK-NEXT: output %arg0, %arg0
ml_program.subgraph @through_a_region(%x: i32) -> (i32, i32) {
  %r:2 = scf.execute_region -> (i32, i32) {
    scf.yield %r#1, %x : i32, i32
  }
  ml_program.output %r#0, %r#1 : i32, i32
}

// CHECK-LABEL: @through_a_call
// CHECK-NEXT: %[[X:.*]] = {{.*}}unrealized_conversion_cast %[[X]] : i32 to i32
// CHECK-NEXT: output %[[X]]
ml_program.subgraph @through_a_call() -> i32 {
  %r = func.call @same(%r) : (i32) -> i32
  ml_program.output %r : i32
}
func.func private @same(%x: i32) -> i32 {
  return %x : i32
}
