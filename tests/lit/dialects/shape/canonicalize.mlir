// RUN: pyopt %s --split-input-file --verify-diagnostics --canonicalize | FileCheck %s

func.func @partly_known(%x: tensor<2x?xf32>, %any: tensor<*xf32>) -> (index, index, index, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %shape = shape.shape_of %x : tensor<2x?xf32> -> tensor<?xindex>
  %rank = shape.rank %shape : tensor<?xindex> -> index
  %rows = shape.dim %x, %c0 : tensor<2x?xf32>, index -> index
  %columns = shape.get_extent %shape, %c1 : tensor<?xindex>, index -> index
  %count = shape.num_elements %shape : tensor<?xindex> -> index
  %unranked = shape.shape_of %any : tensor<*xf32> -> tensor<?xindex>
  %open = shape.rank %unranked : tensor<?xindex> -> index
  return %rank, %rows, %columns, %count, %open : index, index, index, index, index
}
// CHECK-LABEL: func.func @partly_known
// CHECK:         shape.get_extent
// CHECK:         shape.num_elements
// CHECK:         shape.rank
// CHECK-NEXT:    return %c2, %c2,

func.func @known(%x: tensor<3x1xf32>) -> (tensor<?xindex>, !shape.size, !shape.shape, i1, !shape.shape, index) {
  %a = shape.shape_of %x : tensor<3x1xf32> -> tensor<2xindex>
  %b = shape.const_shape [4] : tensor<1xindex>
  %both = shape.broadcast %a, %b : tensor<2xindex>, tensor<1xindex> -> tensor<?xindex>
  %count = shape.num_elements %both : tensor<?xindex> -> !shape.size
  %joined = shape.concat %a, %b : tensor<2xindex>, tensor<1xindex> -> !shape.shape
  %same = shape.shape_eq %a, %b : tensor<2xindex>, tensor<1xindex>
  %clash = shape.broadcast %both, %joined : tensor<?xindex>, !shape.shape -> !shape.shape
  %five = shape.const_shape [5] : tensor<1xindex>
  %error = shape.broadcast %b, %five : tensor<1xindex>, tensor<1xindex> -> !shape.shape
  %c0 = arith.constant 0 : index
  %undefined = shape.div %c0, %c0 : index, index -> index
  return %both, %count, %clash, %same, %error, %undefined : tensor<?xindex>, !shape.size, !shape.shape, i1, !shape.shape, index
}
// CHECK-LABEL: func.func @known
// CHECK-DAG:     shape.const_shape [3, 4] : tensor<2xindex>
// CHECK-DAG:     shape.const_size 12
// CHECK-DAG:     shape.const_shape [3, 3, 4] : !shape.shape
// CHECK-DAG:     arith.constant false
// CHECK:         shape.broadcast
// CHECK:         shape.div

func.func @assumptions(%s: tensor<?xindex>, %t: tensor<?xindex>, %i: index) -> (index, index) {
  %scalar = shape.const_shape [] : tensor<0xindex>
  %holds = shape.cstr_broadcastable %s, %scalar, %s : tensor<?xindex>, tensor<0xindex>, tensor<?xindex>
  %open = shape.cstr_eq %s, %t : tensor<?xindex>, tensor<?xindex>
  %all = shape.assuming_all %holds, %open
  %0 = shape.assuming %holds -> (index) {
    %size = shape.index_to_size %i
    %back = shape.size_to_index %size : !shape.size
    shape.assuming_yield %back : index
  }
  %1 = shape.assuming %all -> (index) {
    shape.assuming_yield %i : index
  }
  return %0, %1 : index, index
}
// CHECK-LABEL: func.func @assumptions
// CHECK-NEXT:    %0 = shape.cstr_eq %arg0, %arg1
// CHECK-NEXT:    %1 = shape.assuming %0
// CHECK:         return %arg2, %1

// -----

func.func @errors_must_propagate(%s: !shape.shape) -> index {
  // expected-error @+1 {{since an operand can hold an error}}
  %0 = shape.rank %s : !shape.shape -> index
  return %0 : index
}
