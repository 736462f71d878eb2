// RUN: pyopt %s --mlir-print-op-generic | pyopt --mlir-print-op-generic=false | FileCheck %s
// RUN: pyopt %s --run --input='[1, 2]' | FileCheck %s --check-prefix=RESULT

// CHECK:      %0 = mhlo.copy %arg0 : tensor<2xi8>
// CHECK-NEXT: %1 = mhlo.copy %0 {cross_program_prefetch_index = 1 : i32} : tensor<2xi8>
// RESULT:     dense<[1, 2]> : tensor<2xi8>
func.func @main(%x: tensor<2xi8>) -> tensor<2xi8> {
  %0 = mhlo.copy %x : tensor<2xi8>
  %1 = mhlo.copy %0 {cross_program_prefetch_index = 1 : i32} : tensor<2xi8>
  return %1 : tensor<2xi8>
}
