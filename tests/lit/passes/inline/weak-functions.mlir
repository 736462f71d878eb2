// RUN: pyopt %s --sccp --inline --duplicate-function-elimination --iree-guarantee-all-funcs-one-use | FileCheck %s
// The linker may replace a weak function, so no pass goes by its body.

func.func @first() -> i32 attributes {llvm.linkage = #llvm.linkage<weak>} {
  %one = arith.constant 1 : i32
  return %one : i32
}
func.func @second() -> i32 attributes {llvm.linkage = #llvm.linkage<weak>} {
  %one = arith.constant 1 : i32
  return %one : i32
}
func.func @same_everywhere() -> i32 attributes {llvm.linkage = #llvm.linkage<weak_odr>} {
  %two = arith.constant 2 : i32
  return %two : i32
}

// CHECK-LABEL: @main
// CHECK-NEXT: arith.constant 2
// CHECK-NEXT: call @first()
// CHECK-NEXT: call @second()
// CHECK-NEXT: call @second()
// CHECK-NEXT: return %0, %1, %2, %c2_i32
func.func @main() -> (i32, i32, i32, i32) {
  %0 = call @first() : () -> i32
  %1 = call @second() : () -> i32
  %2 = call @second() : () -> i32
  %3 = call @same_everywhere() : () -> i32
  return %0, %1, %2, %3 : i32, i32, i32, i32
}
