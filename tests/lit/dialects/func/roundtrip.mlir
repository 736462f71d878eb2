// RUN: pyopt %s | FileCheck %s
module @outer attributes {t.version = 1} {
  func.func private @declared(i32 {t.a}, f32) -> (i1 {t.b = 2}) attributes {no_inline}
  func.func nested @"odd name"(%unused: i8)
  func.func @higher(%f: (i32) -> i32, %x: i32) -> (() -> ()) {
    %0 = func.call_indirect %f(%x) : (i32) -> i32
    %1 = func.constant @nothing : () -> ()
    %2:2 = builtin.unrealized_conversion_cast %0 : i32 to i16, i16 {t.c}
    %3 = builtin.unrealized_conversion_cast to i1
    "t.region"() ({
      func.call @nothing() {no_inline} : () -> ()
    }, {}) : () -> ()
    func.return {t.d} %1 : () -> ()
  }
  func.func public @nothing() {
    return
  }
  builtin.module {
  }
}

// CHECK: module @outer attributes {t.version = 1 : i64} {
// CHECK-NEXT:   func.func private @declared(i32 {t.a}, f32) -> (i1 {t.b = 2 : i64}) attributes {no_inline}
// CHECK-NEXT:   func.func nested @"odd name"(i8)
// CHECK-NEXT:   func.func @higher(%arg0: (i32) -> i32, %arg1: i32) -> (() -> ()) {
// CHECK-NEXT:     %0 = call_indirect %arg0(%arg1) : (i32) -> i32
// CHECK-NEXT:     %f = constant @nothing : () -> ()
// CHECK-NEXT:     %1:2 = builtin.unrealized_conversion_cast %0 : i32 to i16, i16 {t.c}
// CHECK-NEXT:     %2 = builtin.unrealized_conversion_cast to i1
// CHECK-NEXT:     "t.region"() ({
// CHECK-NEXT:       func.call @nothing() {no_inline} : () -> ()
// CHECK-NEXT:     }, {
// CHECK-NEXT:     }) : () -> ()
// CHECK-NEXT:     return {t.d} %f : () -> ()
// CHECK-NEXT:   }
// CHECK-NEXT:   func.func public @nothing() {
// CHECK-NEXT:     return
// CHECK-NEXT:   }
// CHECK-NEXT:   module {
// CHECK-NEXT:   }
// CHECK-NEXT: }
