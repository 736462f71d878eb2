// RUN: pyopt %s --mlir-print-op-generic | pyopt --mlir-print-op-generic=false | grep . > %t
// RUN: sed 1,5d %s > %t.expected && diff %t.expected %t

// Every op, as iree-opt prints it.

module {
  func.func @slices(%arg0: !iree_tensor_ext.dispatch.tensor<readonly:tensor<?x4xf32>>, %arg1: !iree_tensor_ext.dispatch.tensor<writeonly:tensor<?xf32>>, %arg2: !iree_tensor_ext.dispatch.tensor<readwrite:f32>, %arg3: index) {
    %0 = iree_tensor_ext.dispatch.tensor.load %arg0, offsets = [%arg3, 0], sizes = [1, 4], strides = [1, %arg3] : !iree_tensor_ext.dispatch.tensor<readonly:tensor<?x4xf32>>{%arg3} -> tensor<4xf32>
    iree_tensor_ext.dispatch.tensor.store %0, %arg1, offsets = [0], sizes = [4], strides = [2] {acme.tag} : tensor<4xf32> -> !iree_tensor_ext.dispatch.tensor<writeonly:tensor<?xf32>>{%arg3}
    %1 = iree_tensor_ext.dispatch.tensor.load %arg2, offsets = [], sizes = [], strides = [] : !iree_tensor_ext.dispatch.tensor<readwrite:f32> -> tensor<f32>
    return
  }
  func.func @workload(%arg0: index) {
    %0 = iree_tensor_ext.dispatch.workload.ordinal %arg0, 1 : index
    %x, %y, %z = iree_tensor_ext.dispatch.workgroup_count_from_slice(%arg0, %0)
    %x_0, %y_1, %z_2 = iree_tensor_ext.dispatch.workgroup_count_from_slice {acme.tag}()
    %result_x, %result_y, %result_z = iree_tensor_ext.dispatch.workgroup_count_split_reduction_modifier workgroups(%x, %y, %z) workload(%arg0)
    return
  }
  func.func @tensors(%arg0: tensor<?xf32>, %arg1: tensor<?xi32>, %arg2: index) {
    %0 = iree_tensor_ext.bitcast %arg0 : tensor<?xf32>{%arg2} -> tensor<?x4xi8>{%arg2}
    %1 = iree_tensor_ext.compute_barrier.start %arg0 : tensor<?xf32>{%arg2} -> tensor<?xf32>
    %2 = iree_tensor_ext.compute_barrier.end %1 : tensor<?xf32>{%arg2} -> tensor<?xf32>
    %3 = iree_tensor_ext.cast_to_ragged_shape %arg0 ragged_dim(0) column_lengths(%arg1) num_ragged_rows(%arg2) : (tensor<?xf32>{%arg2}, tensor<?xi32>) -> tensor<?x?xf32, #iree_tensor_ext.ragged_shape<0>>
    %4 = iree_tensor_ext.linearize_ragged_dims %3 : tensor<?x?xf32, #iree_tensor_ext.ragged_shape<0>> -> tensor<?xf32>{%arg2}
    return
  }
}
