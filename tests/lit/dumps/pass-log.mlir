// REQUIRES: mlir-opt
// RUN: mlir-opt-22 %s --pass-pipeline='builtin.module(func.func(cse,canonicalize),symbol-dce)' --mlir-disable-threading --mlir-print-ir-after-all -o /dev/null 2>%t
// RUN: pyopt %t --list-dumps | FileCheck %s --check-prefix=LIST
// RUN: pyopt %t --dump=3 | FileCheck %s --check-prefix=THIRD
// RUN: pyopt %t --diff 2>&1 | FileCheck %s --check-prefix=DIFF

func.func @first(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %y = arith.addi %x, %zero : i32
  return %y : i32
}
func.func private @second(%x: i32) -> i32 {
  %y = arith.muli %x, %x : i32
  return %y : i32
}

// LIST: 1 {{.*}}cse{{.*}}@first
// LIST-NEXT: 2 {{.*}}canonicalize{{.*}}@first
// LIST-NEXT: 3 {{.*}}cse{{.*}}@second
// LIST-NEXT: 4 {{.*}}canonicalize{{.*}}@second
// LIST-NEXT: 5 {{.*}}symbol-dce

// THIRD-NOT: @first
// THIRD: func.func private @second

// Each dump is compared with the last one of the same function, not with the one before it.
// DIFF: canonicalize
// DIFF: {{^}}-{{.*}}arith.addi
// DIFF-NOT: {{^}}-{{.*}}@first
// DIFF: symbol-dce
// DIFF: {{^}}-{{.*}}@second
