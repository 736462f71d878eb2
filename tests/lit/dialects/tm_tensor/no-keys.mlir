// RUN: pyopt %s --lower-to-loops --check-passes --run --input=1x2x3xf32=1 | FileCheck %s

// CHECK: dense<0.000000e+00> : tensor<1x2x3xf32>
!q = tensor<1x2x3xf32>
!k = tensor<1x0x3xf32>
func.func @main(%q: !q) -> !q {
  %k = tensor.empty() : !k
  %0 = tm_tensor.attention ins(%q, %k, %k : !q, !k, !k) outs(%q : !q) -> !q
  return %0 : !q
}
