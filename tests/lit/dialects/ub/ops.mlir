// RUN: pyopt %s | pyopt | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt | FileCheck %s

// Every op, and the form in which it is written back.

func.func @all() {
  %0 = ub.poison : f32
  %1 = ub.poison {note} <#ub.poison> : tensor<2xi8>
  ub.unreachable
}
// CHECK-LABEL: func.func @all(
// CHECK-NEXT: %0 = ub.poison : f32
// CHECK-NEXT: %1 = ub.poison {note} : tensor<2xi8>
// CHECK-NEXT: ub.unreachable
