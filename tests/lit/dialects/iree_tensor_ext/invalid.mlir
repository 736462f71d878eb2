// RUN: pyopt %s --split-input-file --verify-diagnostics -o /dev/null

func.func @f(%d: !iree_tensor_ext.dispatch.tensor<readonly:tensor<4xf32>>, %s: tensor<4xf32>) {
  // expected-error @+1 {{operand #1 must be dispatch.tensor}}
  iree_tensor_ext.dispatch.tensor.store %s, %d, offsets = [0], sizes = [4], strides = [1] : tensor<4xf32> -> !iree_tensor_ext.dispatch.tensor<readonly:tensor<4xf32>>
  return
}

// -----

func.func @f(%d: !iree_tensor_ext.dispatch.tensor<readonly:tensor<4xf32>>) {
  // expected-error @+1 {{expected 1 offset values, got 0}}
  %0 = iree_tensor_ext.dispatch.tensor.load %d, offsets = [], sizes = [], strides = [] : !iree_tensor_ext.dispatch.tensor<readonly:tensor<4xf32>> -> tensor<4xf32>
  return
}

// -----

func.func @f(%d: !iree_tensor_ext.dispatch.tensor<readonly:tensor<4xf32>>, %i: index) {
  // expected-error @+1 {{value set has 0 dynamic dimensions but only 1}}
  %0 = iree_tensor_ext.dispatch.tensor.load %d, offsets = [0], sizes = [4], strides = [1] : !iree_tensor_ext.dispatch.tensor<readonly:tensor<4xf32>>{%i} -> tensor<4xf32>
  return
}

// -----

func.func @f(%s: tensor<4xf32>) {
  // expected-error @+1 {{value and result types must match}}
  %0 = iree_tensor_ext.compute_barrier.end %s : tensor<4xf32> -> tensor<4xi32>
  return
}

// -----

func.func @f(%s: tensor<4xf32>) {
  // expected-error @+1 {{expected result rank to be less than source rank}}
  %0 = iree_tensor_ext.linearize_ragged_dims %s : tensor<4xf32> -> tensor<4xf32>
  return
}

// -----

func.func @f(%s: tensor<4xf32>, %l: tensor<3xi32>) {
  // expected-error @+1 {{expected the ragged dimension to be a dimension of the source}}
  %0 = iree_tensor_ext.cast_to_ragged_shape %s ragged_dim(1) column_lengths(%l) : (tensor<4xf32>, tensor<3xi32>) -> tensor<2x?xf32>
  return
}
