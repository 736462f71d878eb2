// RUN: pyopt %s --mlir-print-skip-regions | FileCheck %s --check-prefix=SKIP
// RUN: pyopt %s --mlir-print-unique-ssa-ids | FileCheck %s --check-prefix=UNIQUE
// RUN: pyopt %s --mlir-print-value-users | FileCheck %s --check-prefix=USERS
// RUN: pyopt %s --mlir-use-nameloc-as-prefix | FileCheck %s --check-prefix=NAMED
// RUN: pyopt %s --mlir-print-debuginfo --mlir-pretty-debuginfo --mlir-print-local-scope | FileCheck %s --check-prefix=PRETTY

// mlir-opt-22 passes the same checks.

func.func @f(%x: i32 loc("input")) -> i32 {
  %a = arith.addi %x, %x : i32 loc("sum"("model.py":3:7))
  %b = arith.muli %a, %a : i32 loc("sum")
  %c = arith.subi %a, %a : i32 loc(callsite("inner.py":1:2 at "outer.py":5:6))
  return %b : i32 loc(unknown)
}
func.func @g(%x: i32) -> i32 {
  %a = arith.addi %x, %x : i32
  return %a : i32
}

// SKIP: module {...}
// SKIP-NOT: func

// UNIQUE: @f(%arg1: i32)
// UNIQUE-NEXT: %1 = arith.addi %arg1, %arg1
// UNIQUE: @g(%arg0: i32)
// UNIQUE-NEXT: %0 = arith.addi %arg0, %arg0

// USERS: // %arg0 is used by %2
// USERS-NEXT: %2 = arith.addi {{.*}} // users: %{{[34]}}, %{{[34]}}
// USERS-NEXT: arith.muli {{.*}} // user: %5
// USERS-NEXT: arith.subi {{.*}} // unused
// USERS-NEXT: return {{.*}} // id: %5

// NAMED: @f(%input: i32)
// NAMED-NEXT: %sum = arith.addi %input, %input
// NAMED-NEXT: %sum_0 = arith.muli %sum, %sum
// NAMED-NEXT: %0 = arith.subi

// PRETTY: arith.addi {{.*}} "sum"(model.py:3:7)
// PRETTY: arith.subi {{.*}} inner.py:1:2
// PRETTY-NEXT: at outer.py:5:6
// PRETTY-NEXT: return {{.*}} [unknown]
