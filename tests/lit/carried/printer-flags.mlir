// RUN: pyopt %s | FileCheck %s
// RUN: pyopt %s --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s --check-prefix=LOCATIONS
// RUN: pyopt %s --mlir-elide-elementsattrs-if-larger=2 | FileCheck %s --check-prefix=ELIDED
// RUN: not pyopt %s --mlir-print-op-generic 2>&1 | FileCheck %s --check-prefix=GENERIC
acme.func @f(%x: i32 loc("x")) {
  %table = acme.constant dense<[1, 2, 3]> : tensor<3xi8> loc(#table)
  %weights = acme.constant dense_resource<w> : tensor<1xi8> loc("w")
} loc("f")
#table = loc("table")

{-#
  dialect_resources: { builtin: { w: "0x0100000007", unused: "0x0100000009" } }
#-}

// CHECK:      acme.func @f(%x: i32) {
// CHECK-NEXT:   %table = acme.constant dense<[1, 2, 3]> : tensor<3xi8>{{$}}
// CHECK:      builtin: {
// CHECK-NEXT:   w: "0x0100000007"
// CHECK-NEXT: }

// LOCATIONS:      acme.func @f(%x: i32 loc("x")) {
// LOCATIONS-NEXT:   tensor<3xi8> loc("table")

// ELIDED: %table = acme.constant dense_resource<__elided__> : tensor<3xi8>

// GENERIC: error: {{.*}}cannot print 'acme.func' in generic form{{.*}}ask the tool that produced it
