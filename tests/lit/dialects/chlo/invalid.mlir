// RUN: pyopt %s --split-input-file --verify-diagnostics
// A broken op is refused at its line, with the rule that it breaks.

func.func @f(%x0: tensor<4xi32>) {
  // expected-error @+1 {{operand #0 must be tensor of float values, but got 'tensor<4xi32>'}}
  %v0 = "chlo.erf"(%x0) : (tensor<4xi32>) -> (tensor<4xi32>)
  return
}

// -----

func.func @f(%x0: tensor<4xf32>, %x1: tensor<4xi32>) {
  // expected-error @+1 {{requires compatible element types for all operands and results, but got 'tensor<4xf32>',}}
  %v0 = "chlo.broadcast_add"(%x0, %x1) : (tensor<4xf32>, tensor<4xi32>) -> (tensor<4xf32>)
  return
}

// -----

func.func @f(%x0: tensor<4xf32>, %x1: tensor<3xf32>) {
  // expected-error @+1 {{cannot broadcast the sizes 3 and 4 together}}
  %v0 = "chlo.broadcast_add"(%x0, %x1) : (tensor<4xf32>, tensor<3xf32>) -> (tensor<4xf32>)
  return
}

// -----

func.func @f(%x0: tensor<4xf32>) {
  // expected-error @+1 {{inferred type(s) 'tensor<4xi32>' are incompatible with return type(s) of operation 'tensor<4xf32>'}}
  %v0 = "chlo.constant_like"(%x0) <{value = 1 : i32}> : (tensor<4xf32>) -> (tensor<4xf32>)
  return
}

// -----

func.func @f(%x0: tensor<4xf32>) {
  // expected-error @+1 {{expects the operand's last dimension to be at least 5}}
  %v0:2 = "chlo.top_k"(%x0) <{k = 5}> : (tensor<4xf32>) -> (tensor<5xf32>, tensor<5xi32>)
  return
}

// -----

func.func @f(%x0: tensor<9x5xf32>, %x1: tensor<3x5x7xf32>, %x2: tensor<4xi32>) {
  // expected-error @+1 {{expects rhs to have 4 groups}}
  %v0 = "chlo.ragged_dot"(%x0, %x1, %x2) <{ragged_dot_dimension_numbers = #chlo.ragged_dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1], lhs_ragged_dimensions = [0], rhs_group_dimensions = [0]>}> : (tensor<9x5xf32>, tensor<3x5x7xf32>, tensor<4xi32>) -> (tensor<9x7xf32>)
  return
}

// -----

func.func @f(%x0: tensor<4xf32>, %x1: tensor<f32>) {
  // expected-error @+1 {{expects the scanned dimensions and scan_dim_size to have one size, but got [3, 4]}}
  %v0:2 = "chlo.scan"(%x0, %x1) <{dimension = 0, operandSegmentSizes = array<i32: 1, 1>, resultSegmentSizes = array<i32: 1, 1>, scan_dim_size = 3}> ({
  ^bb0(%p: tensor<f32>, %q: tensor<f32>):
    stablehlo.return %q, %p : tensor<f32>, tensor<f32>
  }) : (tensor<4xf32>, tensor<f32>) -> (tensor<4xf32>, tensor<f32>)
  return
}
