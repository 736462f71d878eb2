// RUN: pyopt %s --mlir-print-op-generic=false | FileCheck %s
// MLIR reads at least one type after a colon, so an op that would have none there stays in generic form.

// CHECK: "shape.any"() : () -> !shape.shape
// CHECK: "shape.broadcast"() : () -> !shape.shape
// CHECK: "shape.is_broadcastable"() : () -> i1
// CHECK: "shape.shape_eq"() : () -> i1
// CHECK: "shape.from_extents"() : () -> !shape.shape
// CHECK: "shape.cstr_eq"() : () -> !shape.witness
// CHECK: "hal.tensor.barrier"(%arg0) : (!hal.fence) -> ()
// CHECK: shape.any %0 : !shape.shape -> !shape.shape
func.func @f(%fence: !hal.fence) {
  %0 = "shape.any"() : () -> !shape.shape
  %1 = "shape.broadcast"() : () -> !shape.shape
  %2 = "shape.is_broadcastable"() : () -> i1
  %3 = "shape.shape_eq"() : () -> i1
  %4 = "shape.from_extents"() : () -> !shape.shape
  %5 = "shape.cstr_eq"() : () -> !shape.witness
  "hal.tensor.barrier"(%fence) : (!hal.fence) -> ()
  %6 = "shape.any"(%0) : (!shape.shape) -> !shape.shape
  return
}
