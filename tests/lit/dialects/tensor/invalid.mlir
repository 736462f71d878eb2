// RUN: pyopt %s --split-input-file --verify-diagnostics
// What the ops of tensor refuse.

func.func @f(%n: index) {
  // expected-error @+1 {{incorrect number of dynamic sizes, has 1, expected 0}}
  %0 = tensor.empty(%n) : tensor<3xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{incorrect number of dynamic sizes, has 0, expected 1}}
  %0 = tensor.splat %x : tensor<?xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{number of operands and types do not match: got 2 operands and 3 types}}
  %0 = tensor.from_elements %x, %x : tensor<3xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{must have one body argument per input dimension}}
  %0 = tensor.generate { ^bb0(%i: index): tensor.yield %x : f32 } : tensor<2x2xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{all body arguments must be index}}
  %0 = tensor.generate { ^bb0(%i: i32): tensor.yield %x : f32 } : tensor<2xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{body must be terminated with a `yield` operation of the tensor element type}}
  %0 = tensor.generate { ^bb0(%i: index): tensor.yield %x : f32 } : tensor<2xf16>
  return
}

// -----

func.func @f(%t: tensor<2x2xi8>, %i: index) {
  // expected-error @+1 {{incorrect number of indices for extract_element}}
  %0 = tensor.extract %t[%i] : tensor<2x2xi8>
  return
}

// -----

func.func @f(%t: tensor<2xi8>, %x: i8) {
  // expected-error @+1 {{incorrect number of indices}}
  %0 = tensor.insert %x into %t[] : tensor<2xi8>
  return
}

// -----

func.func @f(%t: tensor<5x7xi8>, %at: tensor<3x2xi32>) {
  // expected-error @+1 {{gather_dims values must be strictly increasing}}
  %0 = tensor.gather %t[%at] gather_dims([1, 1]) : (tensor<5x7xi8>, tensor<3x2xi32>) -> tensor<3xi8>
  return
}

// -----

func.func @f(%t: tensor<5x7xi8>, %at: tensor<3x1xi32>) {
  // expected-error @+1 {{result type mismatch: expected 'tensor<3x5x1xi8>' or its rank-reduced variant 'tensor<3x5xi8>' (got: 'tensor<3x7xi8>')}}
  %0 = tensor.gather %t[%at] gather_dims([1]) : (tensor<5x7xi8>, tensor<3x1xi32>) -> tensor<3x7xi8>
  return
}

// -----

func.func @f(%t: tensor<5xi8>, %at: tensor<5x1xi32>) {
  // expected-error @+1 {{requires 'unique' attribute to be set}}
  %0 = tensor.scatter %t into %t[%at] scatter_dims([0]) : (tensor<5xi8>, tensor<5xi8>, tensor<5x1xi32>) -> tensor<5xi8>
  return
}

// -----

func.func @f(%t: tensor<3x?xi8>) {
  // expected-error @+1 {{operand type 'tensor<3x?xi8>' and result type 'tensor<?xi8>' are cast incompatible}}
  %0 = tensor.cast %t : tensor<3x?xi8> to tensor<?xi8>
  return
}

// -----

func.func @f(%t: tensor<3xi8>) {
  // expected-error @+1 {{operand type 'tensor<3xi8>' and result type 'tensor<3xf16>' are cast incompatible}}
  %0 = tensor.bitcast %t : tensor<3xi8> to tensor<3xf16>
  return
}

// -----

func.func @f(%t: tensor<6xi8>, %s: tensor<2xindex>) {
  // expected-error @+1 {{source and destination tensor should have the same number of elements}}
  %0 = tensor.reshape %t(%s) : (tensor<6xi8>, tensor<2xindex>) -> tensor<2x2xi8>
  return
}

// -----

func.func @f(%t: tensor<6xi8>) {
  // expected-error @+1 {{expected dimension 0 of collapsed type to be static value of 4}}
  %0 = tensor.expand_shape %t [[0, 1]] output_shape [2, 2] : tensor<6xi8> into tensor<2x2xi8>
  return
}

// -----

func.func @f(%t: tensor<6xi8>) {
  // expected-error @+1 {{expected number of static shape dims to be equal to the output rank (2) but found 1 inputs instead}}
  %0 = tensor.expand_shape %t [[0, 1]] output_shape [6] : tensor<6xi8> into tensor<2x3xi8>
  return
}

// -----

func.func @f(%t: tensor<2x3xi8>) {
  // expected-error @+1 {{expected reassociation map #0 to be valid and contiguous.}}
  %0 = tensor.collapse_shape %t [[1, 0]] : tensor<2x3xi8> into tensor<6xi8>
  return
}

// -----

func.func @f(%t: tensor<2x?xi8>) {
  // expected-error @+1 {{expected dimension 0 of collapsed type to be dynamic since one or more of the corresponding dimensions in the expanded type is dynamic}}
  %0 = tensor.collapse_shape %t [[0, 1]] : tensor<2x?xi8> into tensor<6xi8>
  return
}

// -----

func.func @f(%t: tensor<6x6xi8>) {
  // expected-error @+1 {{expected 2 offset values, got 1}}
  %0 = tensor.extract_slice %t[0] [2] [1] : tensor<6x6xi8> to tensor<2xi8>
  return
}

// -----

func.func @f(%t: tensor<6x6xi8>) {
  // expected-error @+1 {{expected type to be 'tensor<2x3xi8>' or a rank-reduced version. (size mismatch)}}
  %0 = tensor.extract_slice %t[0, 0] [2, 3] [1, 1] : tensor<6x6xi8> to tensor<3xi8>
  return
}

// -----

func.func @f(%t: tensor<6xi8>, %s: tensor<3xi8>) {
  // expected-error @+1 {{slice along dimension 0 runs out-of-bounds: 6 >= 6}}
  %0 = tensor.insert_slice %s into %t[2] [3] [2] : tensor<3xi8> into tensor<6xi8>
  return
}

// -----

func.func @f(%a: tensor<2x3xi8>, %b: tensor<2x4xi8>) {
  // expected-error @+1 {{static concatenation size mismatch along non-concatenated dimension 1}}
  %0 = tensor.concat dim(0) %a, %b : (tensor<2x3xi8>, tensor<2x4xi8>) -> tensor<4x?xi8>
  return
}

// -----

func.func @f(%a: tensor<2xi8>) {
  // expected-error @+1 {{result type 'tensor<5xi8>'does not match inferred shape 'tensor<4xi8>' static sizes}}
  %0 = tensor.concat dim(0) %a, %a : (tensor<2xi8>, tensor<2xi8>) -> tensor<5xi8>
  return
}

// -----

func.func @f(%t: tensor<2xi8>, %x: i8) {
  // expected-error @+1 {{specified type 'tensor<5xi8>' does not match the inferred type 'tensor<4xi8>'}}
  %0 = tensor.pad %t low[1] high[1] { ^bb0(%i: index): tensor.yield %x : i8 } : tensor<2xi8> to tensor<5xi8>
  return
}

// -----

func.func @f(%t: tensor<2xi8>, %x: i8) {
  // expected-error @+1 {{expected the block to have 1 arguments}}
  %0 = tensor.pad %t low[1] high[1] { tensor.yield %x : i8 } : tensor<2xi8> to tensor<4xi8>
  return
}

// -----

func.func @f(%t: tensor<2xi8>) {
  // expected-error @+1 {{expected InParallelOpInterface parent, got: 'func.func'}}
  tensor.parallel_insert_slice %t into %t[0] [2] [1] : tensor<2xi8> into tensor<2xi8>
  return
}
