// RUN: pyopt %s --mlir-print-op-generic | pyopt --mlir-print-op-generic=false | grep . > %t
// RUN: sed 1,5d %s > %t.expected && diff %t.expected %t

// Every op, as iree-opt prints it.

module {
  func.func @boundary(%arg0: !hal.buffer_view, %arg1: !hal.buffer, %arg2: !hal.fence, %arg3: index) {
    %0 = hal.tensor.import %arg0 "input0" : !hal.buffer_view -> tensor<4xf32>
    %1 = hal.tensor.import on(#hal.device.promise<@gpu>) wait(%arg2) => consume %arg1 offset(%arg3) : !hal.buffer -> tensor<?xui32> as tensor<?xi32>{%arg3} {acme.tag}
    %2 = hal.tensor.export %0 "output0" : tensor<4xf32> -> !hal.buffer_view
    %3 = hal.tensor.export on(#hal.device.promise<@gpu>) %1 : tensor<?xui32> as tensor<?xi32>{%arg3} -> !hal.buffer
    %4 = hal.tensor.alias wait(%arg2) => %1 : tensor<?xi32>{%arg3} to %arg1 : !hal.buffer
    %5 = hal.tensor.transients %0 : tensor<4xf32> from %arg1 : !hal.buffer
    %6:2 = hal.tensor.barrier join(%4, %5 : tensor<?xi32>, tensor<4xf32>) => %arg2 : !hal.fence
    %7 = hal.buffer_view.dim<%arg0 : !hal.buffer_view>[1] : index attributes {acme.tag}
    return
  }
}
