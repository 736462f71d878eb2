// RUN: pyopt %s --split-input-file --verify-diagnostics
// What the ops of linalg refuse.

func.func @f(%a: tensor<2x3xf32>, %b: tensor<4x2xf32>, %c: tensor<2x2xf32>) {
  // expected-error @+1 {{inferred input/output operand #1 has shape's dimension #0 to be 3, but found 4}}
  %0 = linalg.matmul ins(%a, %b : tensor<2x3xf32>, tensor<4x2xf32>) outs(%c : tensor<2x2xf32>) -> tensor<2x2xf32>
  return
}

// -----
func.func @f(%a: memref<1x6x1xf32>, %k: memref<3x1x1xf32>, %o: memref<1x3x1xf32>) {
  // expected-error @+1 {{operand #0 has shape's dimension #1 to be greater than or equal to 7, but found 6}}
  linalg.conv_1d_nwc_wcf {strides = dense<2> : tensor<1xi64>} ins(%a, %k : memref<1x6x1xf32>, memref<3x1x1xf32>) outs(%o : memref<1x3x1xf32>)
  return
}

// -----
func.func @f(%a: memref<?x?x?xf32>) {
  // expected-error @+1 {{attribute 'strides' failed to satisfy constraint: 64-bit signless int elements attribute of shape [1]}}
  linalg.conv_1d_nwc_wcf {strides = dense<2> : tensor<2xi64>} ins(%a, %a : memref<?x?x?xf32>, memref<?x?x?xf32>) outs(%a : memref<?x?x?xf32>)
  return
}

// -----
func.func @f(%a: tensor<2xf32>, %m: memref<2xf32>) {
  // expected-error @+1 {{expected to have pure tensor or buffer semantics}}
  linalg.copy ins(%a : tensor<2xf32>) outs(%m : memref<2xf32>)
  return
}

// -----
func.func @f(%x: f32, %a: tensor<2xf32>) {
  // expected-error @+1 {{expected the number of tensor results (0) to be equal to the number of output tensors (1)}}
  linalg.fill ins(%x : f32) outs(%a : tensor<2xf32>)
  return
}

// -----
func.func @f(%m: memref<2xf32>) {
  // expected-error @+1 {{expected op with scalar input}}
  linalg.fill ins(%m : memref<2xf32>) outs(%m : memref<2xf32>)
  return
}

// -----
func.func @f(%m: memref<2xf32>, %n: memref<2xi8>) {
  // expected-error @+1 {{expects allComplex, allFloatingPoint, or allInteger, got 'f32' and 'i8'}}
  linalg.mul ins(%m, %n : memref<2xf32>, memref<2xi8>) outs(%m : memref<2xf32>)
  return
}

// -----
func.func @f(%m: memref<2xf32>) {
  // expected-error @+1 {{region expects 3 args, got 2}}
  linalg.add ins(%m : memref<2xf32>) outs(%m : memref<2xf32>)
  return
}

// -----
func.func @f(%m: memref<?xf32>) {
  // expected-error @+1 {{invalid indexing maps are non-invertible: ((d0) -> (d0 * 2))}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (2 * i)>], iterator_types = ["parallel"]} outs(%m : memref<?xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----
func.func @f(%m: memref<?xf32>, %y: i8) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%m : memref<?xf32>) {
  ^bb0(%x: f32):
    // expected-error @+1 {{type of yield operand 1 ('i8') doesn't match the element type}}
    linalg.yield %y : i8
  }
  return
}

// -----
func.func @f(%m: memref<?xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%m : memref<?xf32>) {
  ^bb0(%x: f32):
    // expected-error @+1 {{expected dim (1) to be lower than the number of loops (1)}}
    %j = linalg.index 1 : index
    linalg.yield %x : f32
  }
  return
}

// -----
func.func @f() {
  // expected-error @+1 {{expected parent op with LinalgOp interface}}
  %i = linalg.index 0 : index
  return
}

// -----
func.func @f(%m: memref<2xf32>, %s: memref<f32>) {
  // expected-error @+1 {{expected add/mul op in the body}}
  "linalg.dot"(%m, %m, %s) <{operandSegmentSizes = array<i32: 2, 1>}> ({
  ^bb0(%a: f32, %b: f32, %c: f32):
    linalg.yield %a : f32
  }) : (memref<2xf32>, memref<2xf32>, memref<f32>) -> ()
  return
}

// -----
#row = affine_map<(m, n, k) -> (m)>
#rhs = affine_map<(m, n, k) -> (k, n)>
#out = affine_map<(m, n, k) -> (m, n)>
func.func @f(%v: memref<2xf32>, %m: memref<2x2xf32>) {
  // expected-error @+1 {{Invalid broadcast requested, should be (d2)}}
  linalg.matmul indexing_maps = [#row, #rhs, #out] ins(%v, %m : memref<2xf32>, memref<2x2xf32>) outs(%m : memref<2x2xf32>)
  return
}

// -----
#all = affine_map<(i) -> (i)>
func.func @f(%v: memref<2xf32>) {
  // expected-error @+1 {{'indexing_maps' do not specify a contracting dimension}}
  linalg.contract indexing_maps = [#all, #all, #all] ins(%v, %v : memref<2xf32>, memref<2xf32>) outs(%v : memref<2xf32>)
  return
}

// -----
func.func @f(%a: memref<2x3xf32>, %v: memref<2xf32>) {
  // expected-error @+1 {{init dimensions [2] doesn't match input dimensions after reduction [3]}}
  linalg.reduce { arith.addf } ins(%a : memref<2x3xf32>) outs(%v : memref<2xf32>) dimensions = [0]
  return
}

// -----
func.func @f(%a: memref<2x2xf32>) {
  // expected-error @+1 {{permutation is not valid}}
  linalg.transpose ins(%a : memref<2x2xf32>) outs(%a : memref<2x2xf32>) permutation = [1, 1]
  return
}

// -----
func.func @f(%a: memref<2x3xf32>, %v: memref<2xf32>) {
  // expected-error @+1 {{input dim 0 should match init dim 1. input: 2, init: 3}}
  linalg.broadcast ins(%v : memref<2xf32>) outs(%a : memref<2x3xf32>) dimensions = [0]
  return
}

// -----
func.func @f(%a: tensor<7xf32>, %p: tensor<2x4xf32>) {
  // expected-error @+1 {{Only full tiles are supported when padding_value is not set}}
  %0 = linalg.pack %a inner_dims_pos = [0] inner_tiles = [4] into %p : tensor<7xf32> -> tensor<2x4xf32>
  return
}

// -----
func.func @f(%a: tensor<9xf32>, %p: tensor<2x4xf32>) {
  // expected-error @+1 {{Expected at least 'tensor<3x4xf32>', got 'tensor<2x4xf32>'}}
  %0 = linalg.unpack %p inner_dims_pos = [0] inner_tiles = [4] into %a : tensor<2x4xf32> -> tensor<9xf32>
  return
}

// -----
func.func @f(%a: tensor<9xf32>) {
  // expected-error @+1 {{incorrect dimension specified}}
  %0 = linalg.softmax dimension(1) ins(%a : tensor<9xf32>) outs(%a : tensor<9xf32>) -> tensor<9xf32>
  return
}

// -----
func.func @f(%f: tensor<2x3x3x5xf32>, %t: tensor<6x6x5x2xf32>) {
  // expected-error @+1 {{the output shape is not expected}}
  %0 = linalg.winograd_filter_transform fmr(F_2_3) ins(%f : tensor<2x3x3x5xf32>) outs(%t : tensor<6x6x5x2xf32>) -> tensor<6x6x5x2xf32>
  return
}
