// RUN: pyopt %s --split-input-file --reconcile-unrealized-casts | FileCheck %s

// A chain that leads back goes, whatever its length. One that does not stays, and unused casts go.

func.func @chains(%x: i64) -> (i64, i16) {
  %0:2 = builtin.unrealized_conversion_cast %x : i64 to i32, i32
  %1 = builtin.unrealized_conversion_cast %0#0, %0#1 : i32, i32 to f64
  %2 = builtin.unrealized_conversion_cast %1 : f64 to i64
  %3 = builtin.unrealized_conversion_cast %x : i64 to i16
  %4 = builtin.unrealized_conversion_cast %3 : i16 to i8
  return %2, %3 : i64, i16
}

// CHECK: func.func @chains
// CHECK-NEXT: %0 = builtin.unrealized_conversion_cast %arg0 : i64 to i16
// CHECK-NEXT: return %arg0, %0
// CHECK-LABEL: {{^// -+$}}

// -----

%0 = builtin.unrealized_conversion_cast %1 : i32 to i64
%1 = builtin.unrealized_conversion_cast %0 : i64 to i32

// CHECK: module {
// CHECK-NEXT: }
