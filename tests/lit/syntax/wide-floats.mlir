// RUN: pyopt %s | FileCheck %s
// Literals of f80 and f128 are read exactly. mlir-opt reads them through f64, and makes these infinite.
"t.wide"() {a = 2.0e400 : f128, b = -2.0e400 : f80, c = 1.0e-400 : f128, d = 1.0e5000 : f128} : () -> ()

// CHECK: a = 2.000000e+400 : f128, b = -2.000000e+400 : f80, c = 1.000000e-400 : f128
// CHECK-SAME: d = 0x7FFF0000000000000000000000000000 : f128
