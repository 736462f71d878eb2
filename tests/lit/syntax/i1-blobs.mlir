// RUN: pyopt %s --split-input-file --mlir-print-elementsattrs-with-hex-if-larger=4 | FileCheck %s
// An i1 blob is written back in the layout that it came in.

// CHECK: "t.llvm22"() {a = dense<"0x3502"> : tensor<10xi1>}
"t.llvm22"() {a = dense<"0x3502"> : tensor<10xi1>} : () -> ()

// -----

// CHECK: "t.llvm24"() {a = dense<"0x0100010001"> : tensor<5xi1>, b = dense<[true, false]> : tensor<2xi1>}
"t.llvm24"() {a = dense<"0x0100010001"> : tensor<5xi1>, b = dense<"0x0100"> : tensor<2xi1>} : () -> ()

// -----

// One `true` to LLVM 22 and four to LLVM 24, so it stays as it is.
// CHECK: "t.either"() {a = dense<"0x01"> : tensor<4xi1>, b = dense<true> : tensor<40xi1>}
"t.either"() {a = dense<"0x01"> : tensor<4xi1>, b = dense<"0x01"> : tensor<40xi1>} : () -> ()

// -----

// A file with carried ops is for a tool of unknown age, and any can read a list.
// CHECK: acme.mask dense<[true, false, true, false, true]> : tensor<5xi1>
acme.mask dense<[1, 0, 1, 0, 1]> : tensor<5xi1>
