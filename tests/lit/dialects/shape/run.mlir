// RUN: pyopt %s --run --input='dense<0.0> : tensor<2x1xf32>' --input='dense<0.0> : tensor<3xf32>' | FileCheck %s
// RUN: not pyopt %s --run --input='dense<0.0> : tensor<2x2xf32>' --input='dense<0.0> : tensor<3xf32>' 2>&1 | FileCheck %s --check-prefix=CLASH

func.func @main(%x: tensor<?x?xf32>, %y: tensor<?xf32>) -> index {
  %a = shape.shape_of %x : tensor<?x?xf32> -> tensor<2xindex>
  %b = shape.shape_of %y : tensor<?xf32> -> !shape.shape
  // CLASH: 'shape.cstr_broadcastable' op {{.*}}the shapes do not broadcast together
  %fits = shape.cstr_broadcastable %a, %b : tensor<2xindex>, !shape.shape
  %count = shape.assuming %fits -> (index) {
    %both = shape.broadcast %a, %b : tensor<2xindex>, !shape.shape -> !shape.shape
    %four = shape.const_shape [4] : !shape.shape
    %all = shape.concat %both, %four : !shape.shape, !shape.shape -> !shape.shape
    %size = shape.num_elements %all : !shape.shape -> !shape.size
    %one = shape.const_size 1
    %more = shape.add %size, %one : !shape.size, !shape.size -> !shape.size
    %index = shape.size_to_index %more : !shape.size
    shape.assuming_yield %index : index
  }
  return %count : index
}

// CHECK: 25
