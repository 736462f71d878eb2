// RUN: pyopt %s --mlir-print-elementsattrs-with-hex-if-larger=6 | FileCheck %s
// Constant tensors: lists, splats, hex, complex, strings and sparse.
"t.list"() {a = dense<[[1, 2, 3], [4, 5, -6]]> : tensor<2x3xi4>, b = dense<[7, 7]> : vector<2xindex>} : () -> ()
"t.empty"() {a = dense<> : tensor<0xf32>, b = dense<[[], []]> : tensor<2x0xi8>} : () -> ()
"t.from_hex"() {a = dense<"0x0000803F00000040"> : tensor<2xf32>, b = dense<"0x0100"> : tensor<900xi16>} : () -> ()
"t.to_hex"() {a = dense<[1, 2, 3, 4, 5, 6, -7]> : tensor<7xi16>, b = dense<[1, 0, 0, 1, 1, 1, 0, 0, 1]> : tensor<9xi1>} : () -> ()
"t.wide"() {a = dense<[-1, 65536]> : tensor<2xi24>, b = dense<[1.0, 0xFFFF8000000000000000]> : tensor<2xf80>} : () -> ()
"t.complex"() {a = dense<(1.0, -2.0)> : tensor<3xcomplex<f32>>, b = dense<[(1, 2), (3, 4)]> : tensor<2xcomplex<i8>>} : () -> ()
"t.strings"() {a = dense<["a, b", "\n"]> : tensor<2x!acme.text>, b = dense<"0xFF"> : tensor<3x!acme.text>} : () -> ()
"t.sparse"() {a = sparse<[[0, 1], [2, 0]], [1.5, 2.5]> : tensor<3x2xf32>, b = sparse<> : tensor<4xi8>, c = sparse<1, 9> : tensor<2x2xi8>} : () -> ()
"t.huge_splat"() {a = dense<1.0> : tensor<1000000x1000000x1000000xf64>} : () -> ()

// CHECK: module {
// CHECK-NEXT{LITERAL}:   "t.list"() {a = dense<[[1, 2, 3], [4, 5, -6]]> : tensor<2x3xi4>, b = dense<7> : vector<2xindex>} : () -> ()
// CHECK-NEXT:   "t.empty"() {a = dense<> : tensor<0xf32>, b = dense<> : tensor<2x0xi8>} : () -> ()
// CHECK-NEXT:   "t.from_hex"() {a = dense<[1.000000e+00, 2.000000e+00]> : tensor<2xf32>, b = dense<1> : tensor<900xi16>} : () -> ()
// CHECK-NEXT:   "t.to_hex"() {a = dense<"0x010002000300040005000600F9FF"> : tensor<7xi16>, b = dense<"0x3901"> : tensor<9xi1>} : () -> ()
// CHECK-NEXT:   "t.wide"() {a = dense<[-1, 65536]> : tensor<2xi24>, b = dense<[1.000000e+00, 0xFFFF8000000000000000]> : tensor<2xf80>} : () -> ()
// CHECK-NEXT:   "t.complex"() {a = dense<(1.000000e+00,-2.000000e+00)> : tensor<3xcomplex<f32>>, b = dense<[(1,2), (3,4)]> : tensor<2xcomplex<i8>>} : () -> ()
// CHECK-NEXT:   "t.strings"() {a = dense<["a, b", "\0A"]> : tensor<2x!acme.text>, b = dense<"0xFF"> : tensor<3x!acme.text>} : () -> ()
// CHECK-NEXT{LITERAL}:   "t.sparse"() {a = sparse<[[0, 1], [2, 0]], [1.500000e+00, 2.500000e+00]> : tensor<3x2xf32>, b = sparse<> : tensor<4xi8>, c = sparse<1, 9> : tensor<2x2xi8>} : () -> ()
// CHECK-NEXT:   "t.huge_splat"() {a = dense<1.000000e+00> : tensor<1000000x1000000x1000000xf64>} : () -> ()
// CHECK-NEXT: }
