// RUN: pyopt %s --split-input-file --canonicalize | FileCheck %s
// Rules for integer sums, products and quotients.

func.func @neutral(%x: i32) -> (i32, i32, i32, i32, i32) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %a = arith.addi %zero, %x : i32
  %b = arith.muli %x, %one : i32
  %c = arith.divsi %x, %one : i32
  %d = arith.remui %x, %one : i32
  %stays = arith.subi %zero, %x : i32
  return %a, %b, %c, %d, %stays : i32, i32, i32, i32, i32
}
// CHECK-LABEL: func.func @neutral(%arg0: i32) -> (i32, i32, i32, i32, i32) {
// CHECK-NEXT:    %c0_i32 = arith.constant 0 : i32
// CHECK-NEXT:    %0 = arith.subi %c0_i32, %arg0 : i32
// CHECK-NEXT:    return %arg0, %arg0, %arg0, %c0_i32, %0 : i32, i32, i32, i32, i32
// CHECK-NEXT:  }

// -----

func.func @cancel(%x: i8, %y: i8) -> (i8, i8, i8, i8) {
  %sum = arith.addi %x, %y : i8
  %difference = arith.subi %x, %y : i8
  %a = arith.subi %sum, %y : i8
  %b = arith.addi %y, %difference : i8
  %c = arith.subi %difference, %x : i8
  %stays = arith.subi %difference, %y : i8
  return %a, %b, %c, %stays : i8, i8, i8, i8
}
// CHECK-LABEL: func.func @cancel(%arg0: i8, %arg1: i8) -> (i8, i8, i8, i8) {
// CHECK-NEXT:    %c0_i8 = arith.constant 0 : i8
// CHECK-NEXT:    %0 = arith.subi %arg0, %arg1 : i8
// CHECK-NEXT:    %1 = arith.subi %c0_i8, %arg1 : i8
// CHECK-NEXT:    %2 = arith.subi %0, %arg1 : i8
// CHECK-NEXT:    return %arg0, %arg0, %1, %2 : i8, i8, i8, i8
// CHECK-NEXT:  }

// -----

func.func @constants_combine_and_wrap(%x: i8) -> (i8, i8, i8) {
  %k = arith.constant 100 : i8
  %m = arith.constant 90 : i8
  %0 = arith.addi %x, %k : i8
  %a = arith.addi %0, %m : i8
  %b = arith.subi %m, %0 : i8
  %1 = arith.muli %x, %k : i8
  %c = arith.muli %1, %m : i8
  return %a, %b, %c : i8, i8, i8
}
// CHECK-LABEL: func.func @constants_combine_and_wrap(%arg0: i8) -> (i8, i8, i8) {
// CHECK-NEXT:    %c40_i8 = arith.constant 40 : i8
// CHECK-NEXT:    %c-10_i8 = arith.constant -10 : i8
// CHECK-NEXT:    %c-66_i8 = arith.constant -66 : i8
// CHECK-NEXT:    %0 = arith.addi %arg0, %c-66_i8 : i8
// CHECK-NEXT:    %1 = arith.subi %c-10_i8, %arg0 : i8
// CHECK-NEXT:    %2 = arith.muli %arg0, %c40_i8 : i8
// CHECK-NEXT:    return %0, %1, %2 : i8, i8, i8
// CHECK-NEXT:  }

// -----

// The promise survives only if the new constant is exact.
func.func @overflow_flags(%x: i8) -> (i8, i8) {
  %k = arith.constant 100 : i8
  %m = arith.constant 20 : i8
  %0 = arith.addi %x, %k overflow<nsw> : i8
  %exact = arith.addi %0, %m overflow<nsw> : i8
  %wraps = arith.addi %0, %k overflow<nsw> : i8
  return %exact, %wraps : i8, i8
}
// CHECK-LABEL: func.func @overflow_flags(%arg0: i8) -> (i8, i8) {
// CHECK-NEXT:    %c-56_i8 = arith.constant -56 : i8
// CHECK-NEXT:    %c120_i8 = arith.constant 120 : i8
// CHECK-NEXT:    %0 = arith.addi %arg0, %c120_i8 overflow<nsw> : i8
// CHECK-NEXT:    %1 = arith.addi %arg0, %c-56_i8 : i8
// CHECK-NEXT:    return %0, %1 : i8, i8
// CHECK-NEXT:  }

// -----

func.func @quotient_of_product(%x: i32, %y: i32) -> (i32, i32) {
  %0 = arith.muli %x, %y overflow<nsw> : i32
  %a = arith.divsi %0, %y : i32
  %stays = arith.divui %0, %y : i32
  return %a, %stays : i32, i32
}
// CHECK-LABEL: func.func @quotient_of_product(%arg0: i32, %arg1: i32) -> (i32, i32) {
// CHECK-NEXT:    %0 = arith.muli %arg0, %arg1 overflow<nsw> : i32
// CHECK-NEXT:    %1 = arith.divui %0, %arg1 : i32
// CHECK-NEXT:    return %arg0, %1 : i32, i32
// CHECK-NEXT:  }

// -----

func.func @undefined_is_left_alone() -> (i8, i8, i8) {
  %zero = arith.constant 0 : i8
  %eight = arith.constant 8 : i8
  %lowest = arith.constant -128 : i8
  %minus_one = arith.constant -1 : i8
  %a = arith.divui %eight, %zero : i8
  %b = arith.divsi %lowest, %minus_one : i8
  %c = arith.shli %minus_one, %eight : i8
  return %a, %b, %c : i8, i8, i8
}
// CHECK-LABEL: func.func @undefined_is_left_alone() -> (i8, i8, i8) {
// CHECK-NEXT:    %c0_i8 = arith.constant 0 : i8
// CHECK-NEXT:    %c8_i8 = arith.constant 8 : i8
// CHECK-NEXT:    %c-128_i8 = arith.constant -128 : i8
// CHECK-NEXT:    %c-1_i8 = arith.constant -1 : i8
// CHECK-NEXT:    %0 = arith.divui %c8_i8, %c0_i8 : i8
// CHECK-NEXT:    %1 = arith.divsi %c-128_i8, %c-1_i8 : i8
// CHECK-NEXT:    %2 = arith.shli %c-1_i8, %c8_i8 : i8
// CHECK-NEXT:    return %0, %1, %2 : i8, i8, i8
// CHECK-NEXT:  }

// -----

func.func @extended(%x: i16, %y: i16) -> (i16, i16, i16, i16, i1) {
  %one = arith.constant 1 : i16
  %low, %unused = arith.mului_extended %x, %y : i16
  %a, %b = arith.mulsi_extended %x, %one : i16
  %sum, %carry = arith.addui_extended %x, %y : i16, i1
  return %low, %a, %b, %sum, %carry : i16, i16, i16, i16, i1
}
// CHECK-LABEL: func.func @extended(%arg0: i16, %arg1: i16) -> (i16, i16, i16, i16, i1) {
// CHECK-NEXT:    %c0_i16 = arith.constant 0 : i16
// CHECK-NEXT:    %0 = arith.muli %arg0, %arg1 : i16
// CHECK-NEXT:    %1 = arith.cmpi slt, %arg0, %c0_i16 : i16
// CHECK-NEXT:    %2 = arith.extsi %1 : i1 to i16
// CHECK-NEXT:    %sum, %overflow = arith.addui_extended %arg0, %arg1 : i16, i1
// CHECK-NEXT:    return %0, %arg0, %2, %sum, %overflow : i16, i16, i16, i16, i1
// CHECK-NEXT:  }
