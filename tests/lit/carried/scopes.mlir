// RUN: pyopt %s --split-input-file | FileCheck %s

// A name that may either use an outer value or shadow it follows the outer value's name.
// CHECK-LABEL: @shadowing
// CHECK-NEXT: acme.isolated(%arg0) = (%arg0: f32) {
// CHECK-NEXT: "t.use"(%arg0) : (f32) -> ()
func.func @shadowing(%x: i32) {
  acme.isolated(%x) = (%x: f32) {
    "t.use"(%x) : (f32) -> ()
  }
  return
}

// -----

// A name defined further down the text, in a dominating block, is a use and no argument.
// CHECK-LABEL: @defined_later
// CHECK: acme.if %0 {
// CHECK: %0 = "t.def"
func.func @defined_later() {
  "t.branch"()[^define] : () -> ()
^use:
  acme.if %late {
    acme.yield
  }
  return
^define:
  %late = "t.def"() : () -> i1
  "t.branch"()[^use] : () -> ()
}

// -----

// A declaration's argument names may be part of its meaning.
// CHECK: acme.import private @copy(%0: i32, %arg7 : i32) -> %arg7
acme.import private @copy(%0: i32, %arg7 : i32) -> %arg7

// -----

// A later region may define again what the op's text gave the first.
// CHECK:      acme.while (%x = %0) {
// CHECK-NEXT:   acme.condition %x
// CHECK:      ^bb0(%x_0: i32):
// CHECK-NEXT:   acme.yield %x_0
%7 = acme.zero
acme.while (%x = %7) {
  acme.condition %x
} do {
^bb0(%x: i32):
  acme.yield %x
}
