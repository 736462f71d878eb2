// RUN: pyopt %s --canonicalize | FileCheck %s

// CHECK-LABEL: @there_and_back
// CHECK-NEXT: return %arg0, %arg1
func.func @there_and_back(%t: tensor<?xf32>, %n: index, %v: !hal.buffer_view) -> (tensor<?xf32>, index) {
  %c0 = arith.constant 0 : index
  %0 = hal.tensor.export %t : tensor<?xf32>{%n} -> !hal.buffer_view
  %1 = hal.tensor.import %0 : !hal.buffer_view -> tensor<?xf32>{%n}
  %given = hal.tensor.import %v : !hal.buffer_view -> tensor<?xf32>{%n}
  %2 = tensor.dim %given, %c0 : tensor<?xf32>
  return %1, %2 : tensor<?xf32>, index
}

// CHECK-LABEL: @shared_buffer
// CHECK: "acme.fill"
// CHECK-NEXT: hal.tensor.import %0
// CHECK-NEXT: hal.tensor.import wait
// CHECK-NEXT: return
func.func @shared_buffer(%t: tensor<4xf32>, %f: !hal.fence) -> tensor<4xf32> {
  %0 = hal.tensor.export %t : tensor<4xf32> -> !hal.buffer_view
  "acme.fill"(%0) : (!hal.buffer_view) -> ()
  %1 = hal.tensor.import %0 : !hal.buffer_view -> tensor<4xf32>
  %waits = hal.tensor.import wait(%f) => %0 : !hal.buffer_view -> tensor<4xf32>
  %unused = hal.tensor.import %0 : !hal.buffer_view -> tensor<4xf32>
  return %1 : tensor<4xf32>
}
