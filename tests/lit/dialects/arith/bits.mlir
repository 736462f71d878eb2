// RUN: pyopt %s --split-input-file --canonicalize | FileCheck %s
// Rules for logic, comparisons and selections.

func.func @bounds(%x: i8) -> (i8, i8, i8, i8) {
  %ones = arith.constant -1 : i8
  %highest = arith.constant 127 : i8
  %a = arith.andi %x, %ones : i8
  %b = arith.maxsi %x, %highest : i8
  %c = arith.minui %ones, %x : i8
  %stays = arith.maxui %x, %highest : i8
  return %a, %b, %c, %stays : i8, i8, i8, i8
}
// CHECK-LABEL: func.func @bounds(%arg0: i8) -> (i8, i8, i8, i8) {
// CHECK-NEXT:    %c127_i8 = arith.constant 127 : i8
// CHECK-NEXT:    %0 = arith.maxui %arg0, %c127_i8 : i8
// CHECK-NEXT:    return %arg0, %c127_i8, %arg0, %0 : i8, i8, i8, i8
// CHECK-NEXT:  }

// -----

func.func @repeats(%x: i8, %y: i8) -> (i8, i8, i8) {
  %ones = arith.constant -1 : i8
  %not = arith.xori %x, %ones : i8
  %a = arith.andi %not, %x : i8
  %0 = arith.xori %x, %y : i8
  %b = arith.xori %0, %x : i8
  %stays = arith.andi %not, %y : i8
  return %a, %b, %stays : i8, i8, i8
}
// CHECK-LABEL: func.func @repeats(%arg0: i8, %arg1: i8) -> (i8, i8, i8) {
// CHECK-NEXT:    %c0_i8 = arith.constant 0 : i8
// CHECK-NEXT:    %c-1_i8 = arith.constant -1 : i8
// CHECK-NEXT:    %0 = arith.xori %arg0, %c-1_i8 : i8
// CHECK-NEXT:    %1 = arith.andi %0, %arg1 : i8
// CHECK-NEXT:    return %c0_i8, %arg1, %1 : i8, i8, i8
// CHECK-NEXT:  }

// -----

func.func @narrowing(%x: i8, %y: i8) -> (i32, i1, i32) {
  %0 = arith.extsi %x : i8 to i32
  %1 = arith.extsi %y : i8 to i32
  %2 = arith.extui %y : i8 to i32
  %a = arith.ori %0, %1 : i32
  %b = arith.cmpi ne, %0, %1 : i32
  %stays = arith.ori %0, %2 : i32
  return %a, %b, %stays : i32, i1, i32
}
// CHECK-LABEL: func.func @narrowing(%arg0: i8, %arg1: i8) -> (i32, i1, i32) {
// CHECK-NEXT:    %0 = arith.extsi %arg0 : i8 to i32
// CHECK-NEXT:    %1 = arith.extui %arg1 : i8 to i32
// CHECK-NEXT:    %2 = arith.ori %arg0, %arg1 : i8
// CHECK-NEXT:    %3 = arith.extsi %2 : i8 to i32
// CHECK-NEXT:    %4 = arith.cmpi ne, %arg0, %arg1 : i8
// CHECK-NEXT:    %5 = arith.ori %0, %1 : i32
// CHECK-NEXT:    return %3, %4, %5 : i32, i1, i32
// CHECK-NEXT:  }

// -----

func.func @comparisons(%x: i32, %y: i32) -> (i1, i1, i1) {
  %five = arith.constant 5 : i32
  %true = arith.constant true
  %a = arith.cmpi ule, %x, %x : i32
  %b = arith.cmpi slt, %five, %x : i32
  %0 = arith.cmpi ult, %x, %y : i32
  %c = arith.xori %0, %true : i1
  return %a, %b, %c : i1, i1, i1
}
// CHECK-LABEL: func.func @comparisons(%arg0: i32, %arg1: i32) -> (i1, i1, i1) {
// CHECK-NEXT:    %c5_i32 = arith.constant 5 : i32
// CHECK-NEXT:    %true = arith.constant true
// CHECK-NEXT:    %0 = arith.cmpi sgt, %arg0, %c5_i32 : i32
// CHECK-NEXT:    %1 = arith.cmpi uge, %arg0, %arg1 : i32
// CHECK-NEXT:    return %true, %0, %1 : i1, i1, i1
// CHECK-NEXT:  }

// -----

func.func @selections(%p: i1, %x: i32, %y: i32) -> (i32, i32, i32, i32) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %a = arith.select %p, %one, %zero : i32
  %equal = arith.cmpi eq, %x, %y : i32
  %b = arith.select %equal, %x, %y : i32
  %0 = arith.select %p, %x, %y : i32
  %c = arith.select %p, %0, %one : i32
  %stays = arith.select %equal, %x, %one : i32
  return %a, %b, %c, %stays : i32, i32, i32, i32
}
// CHECK-LABEL: func.func @selections(%arg0: i1, %arg1: i32, %arg2: i32) -> (i32, i32, i32, i32) {
// CHECK-NEXT:    %c1_i32 = arith.constant 1 : i32
// CHECK-NEXT:    %0 = arith.extui %arg0 : i1 to i32
// CHECK-NEXT:    %1 = arith.cmpi eq, %arg1, %arg2 : i32
// CHECK-NEXT:    %2 = arith.select %arg0, %arg1, %c1_i32 : i32
// CHECK-NEXT:    %3 = arith.select %1, %arg1, %c1_i32 : i32
// CHECK-NEXT:    return %0, %arg2, %2, %3 : i32, i32, i32, i32
// CHECK-NEXT:  }
