// RUN: pyopt %s --canonicalize | FileCheck %s
// A choice between true and false is its condition only if it is an i1.

// CHECK-LABEL: @truths
// CHECK-DAG: arith.select %arg0, %{{.*}} : !shape.witness
// CHECK-DAG: arith.select %arg0, %false, %true : !torch.bool
func.func @truths(%c: i1) -> (!shape.witness, !torch.bool) {
  %holds = shape.const_witness true
  %fails = shape.const_witness false
  %true = torch.constant.bool true
  %false = torch.constant.bool false
  %r:2 = scf.if %c -> (!shape.witness, !torch.bool) {
    scf.yield %holds, %false : !shape.witness, !torch.bool
  } else {
    scf.yield %fails, %true : !shape.witness, !torch.bool
  }
  return %r#0, %r#1 : !shape.witness, !torch.bool
}
