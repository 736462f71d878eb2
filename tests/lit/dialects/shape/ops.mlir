// RUN: pyopt %s --mlir-print-op-generic | pyopt --mlir-print-op-generic=false | grep . > %t
// RUN: grep '^[^/]' %s | diff - %t
// Every op, type and attribute of shape comes back from generic form as it is written here,
// which is how mlir-opt-22 writes it.

module {
  func.func @f(%arg0: tensor<4x?xf32>, %arg1: !shape.shape, %arg2: tensor<?xindex>, %arg3: !shape.size, %arg4: index, %arg5: i1, %arg6: !shape.witness, %arg7: !shape.value_shape) {
    %0 = shape.add %arg3, %arg4 : !shape.size, index -> !shape.size
    %1 = shape.broadcast %arg2, %arg2 : tensor<?xindex>, tensor<?xindex> -> tensor<?xindex>
    %2 = shape.any %arg2, %arg2 : tensor<?xindex>, tensor<?xindex> -> tensor<?xindex>
    %3 = shape.assuming_all %arg6, %arg6
    %4 = shape.assuming %arg6 -> (index) {
      shape.assuming_yield %arg4 : index
    }
    shape.assuming %arg6 {
    }
    %5 = shape.concat %arg1, %arg1 : !shape.shape, !shape.shape -> !shape.shape
    %6 = shape.const_witness true
    %7 = shape.cstr_broadcastable %arg2, %arg2 : tensor<?xindex>, tensor<?xindex>
    %8 = shape.cstr_eq %arg2, %arg2 : tensor<?xindex>, tensor<?xindex>
    %9 = shape.cstr_require %arg5, "x"
    %10 = shape.dim %arg0, %arg4 : tensor<4x?xf32>, index -> index
    %11 = shape.div %arg4, %arg4 : index, index -> index
    %12 = shape.from_extent_tensor %arg2 : tensor<?xindex>
    %13 = shape.from_extents %arg4, %arg3 : index, !shape.size
    %14 = shape.index_to_size %arg4
    %15 = shape.is_broadcastable %arg2, %arg2 : tensor<?xindex>, tensor<?xindex>
    %16 = shape.max %arg3, %arg3 : !shape.size, !shape.size -> !shape.size
    %17 = shape.meet %arg3, %arg3, error = "x" : !shape.size, !shape.size -> !shape.size
    %18 = shape.num_elements %arg2 : tensor<?xindex> -> index
    %19 = shape.rank %arg2 : tensor<?xindex> -> index
    %20 = shape.shape_eq %arg2, %arg2 : tensor<?xindex>, tensor<?xindex>
    %head, %tail = "shape.split_at"(%arg1, %arg4) : (!shape.shape, index) -> (!shape.shape, !shape.shape)
    %21 = shape.value_as_shape %arg2 : tensor<?xindex> -> !shape.shape
    %22 = shape.value_of %arg7 : tensor<4xf32>
    %23 = shape.with_shape %arg0, %arg1 : tensor<4x?xf32>, !shape.shape
    %24 = shape.const_shape [1, 2] : tensor<2xindex>
    %c2 = shape.const_size 2
    %25 = shape.shape_of %arg0 : tensor<4x?xf32> -> tensor<2xindex>
    %26 = shape.get_extent %arg1, %arg3 : !shape.shape, !shape.size -> !shape.size
    %27 = shape.to_extent_tensor %arg1 : !shape.shape -> tensor<?xindex>
    %28 = shape.size_to_index %arg3 : !shape.size
    %29 = shape.mul %arg4, %arg4 : index, index -> index
    %30 = shape.min %arg1, %arg1 : !shape.shape, !shape.shape -> !shape.shape
    return
  }
}
