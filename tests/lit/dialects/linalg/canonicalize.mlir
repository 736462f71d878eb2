// RUN: pyopt %s --canonicalize | FileCheck %s
// RUN: pyopt %s --canonicalize --check-passes -o %t

#same = affine_map<(i, j) -> (i, j)>
#turned = affine_map<(i, j) -> (j, i)>
#copy = {indexing_maps = [#same, #same], iterator_types = ["parallel", "parallel"]}
#turn = {indexing_maps = [#turned, #same], iterator_types = ["parallel", "parallel"]}

// CHECK-LABEL: @identity(
// CHECK-NEXT: %[[TURNED:.*]] = linalg.generic
// CHECK: return %arg0, %[[TURNED]], %arg0
func.func @identity(%a: tensor<3x3xf32>, %b: tensor<3x3xf32>) -> (tensor<3x3xf32>, tensor<3x3xf32>, tensor<3x3xf32>) {
  %0 = linalg.generic #copy ins(%a : tensor<3x3xf32>) outs(%b : tensor<3x3xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  } -> tensor<3x3xf32>
  %1 = linalg.generic #turn ins(%a : tensor<3x3xf32>) outs(%b : tensor<3x3xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  } -> tensor<3x3xf32>
  %2 = linalg.transpose ins(%a : tensor<3x3xf32>) outs(%b : tensor<3x3xf32>) permutation = [1, 0]
  %3 = linalg.transpose ins(%2 : tensor<3x3xf32>) outs(%b : tensor<3x3xf32>) permutation = [1, 0]
  return %0, %1, %3 : tensor<3x3xf32>, tensor<3x3xf32>, tensor<3x3xf32>
}

// CHECK-LABEL: @buffers(
// CHECK-NEXT: linalg.copy ins(%arg0 : memref<3xf32>) outs(%arg1 : memref<3xf32>)
// CHECK-NEXT: return
func.func @buffers(%a: memref<3xf32>, %b: memref<3xf32>, %none: memref<0xf32>, %x: f32) {
  %loose = memref.cast %a : memref<3xf32> to memref<?xf32>
  linalg.copy ins(%a : memref<3xf32>) outs(%a : memref<3xf32>)
  linalg.fill ins(%x : f32) outs(%none : memref<0xf32>)
  linalg.copy ins(%loose : memref<?xf32>) outs(%b : memref<3xf32>)
  return
}

// CHECK-LABEL: @sizes_spread(
// CHECK: linalg.matmul ins(%arg0, %{{.*}} : tensor<3x3xf32>, tensor<3x3xf32>) outs(%{{.*}} : tensor<3x3xf32>)
// CHECK-NEXT: return
func.func @sizes_spread(%a: tensor<3x3xf32>, %b: tensor<?x?xf32>, %c: tensor<?x?xf32>) -> tensor<3x3xf32> {
  %loose = tensor.cast %a : tensor<3x3xf32> to tensor<?x?xf32>
  %0 = linalg.matmul ins(%loose, %b : tensor<?x?xf32>, tensor<?x?xf32>) outs(%c : tensor<?x?xf32>) -> tensor<?x?xf32>
  %1 = tensor.cast %0 : tensor<?x?xf32> to tensor<3x3xf32>
  return %1 : tensor<3x3xf32>
}

// A cast that may not run says nothing of the size.
// CHECK-LABEL: @guarded_cast(
// CHECK: linalg.exp ins(%arg0 : tensor<?xf32>)
func.func @guarded_cast(%a: tensor<?xf32>, %other: tensor<3xf32>, %p: i1) -> tensor<3xf32> {
  %0 = linalg.exp ins(%a : tensor<?xf32>) outs(%a : tensor<?xf32>) -> tensor<?xf32>
  %1 = scf.if %p -> tensor<3xf32> {
    %2 = tensor.cast %0 : tensor<?xf32> to tensor<3xf32>
    scf.yield %2 : tensor<3xf32>
  } else {
    scf.yield %other : tensor<3xf32>
  }
  return %1 : tensor<3xf32>
}

// Without the cast the op would not verify.
// CHECK-LABEL: @sizes_clash(
// CHECK-NEXT: tensor.cast
func.func @sizes_clash(%a: tensor<2xf32>, %b: tensor<3xf32>) -> tensor<3xf32> {
  %loose = tensor.cast %a : tensor<2xf32> to tensor<?xf32>
  %0 = linalg.exp ins(%loose : tensor<?xf32>) outs(%b : tensor<3xf32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// CHECK-LABEL: @only_row(
// CHECK-NOT: linalg.index 0
// CHECK: linalg.index 1
func.func @only_row(%a: tensor<1x3xindex>) -> tensor<1x3xindex> {
  %0 = linalg.generic {indexing_maps = [#same], iterator_types = ["parallel", "parallel"]} outs(%a : tensor<1x3xindex>) {
  ^bb0(%x: index):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %sum = arith.addi %i, %j : index
    linalg.yield %sum : index
  } -> tensor<1x3xindex>
  return %0 : tensor<1x3xindex>
}

// CHECK-LABEL: @broadcasts(
// CHECK: %[[SMALL:.*]] = linalg.transpose ins(%arg0 : tensor<2x3xf32>) outs(%{{.*}} : tensor<3x2xf32>)
// CHECK-NEXT: linalg.broadcast ins(%[[SMALL]] : tensor<3x2xf32>) outs(%arg1 : tensor<3x5x4x2xf32>) dimensions = [2, 1]
func.func @broadcasts(%a: tensor<2x3xf32>, %d: tensor<3x5x4x2xf32>) -> tensor<3x5x4x2xf32> {
  %b = tensor.empty() : tensor<2x4x3xf32>
  %c = tensor.empty() : tensor<2x4x5x3xf32>
  %0 = linalg.broadcast ins(%a : tensor<2x3xf32>) outs(%b : tensor<2x4x3xf32>) dimensions = [1]
  %1 = linalg.broadcast ins(%0 : tensor<2x4x3xf32>) outs(%c : tensor<2x4x5x3xf32>) dimensions = [2]
  %2 = linalg.transpose ins(%1 : tensor<2x4x5x3xf32>) outs(%d : tensor<3x5x4x2xf32>) permutation = [3, 2, 1, 0]
  return %2 : tensor<3x5x4x2xf32>
}

// CHECK-LABEL: @fills(
// CHECK-NOT: {{linalg.transpose|linalg.copy|linalg.pack}}
// CHECK: %[[FLAT:.*]] = tensor.collapse_shape %arg0
// CHECK-NEXT: linalg.fill ins(%arg1 : f32) outs(%[[FLAT]] : tensor<4xf32>)
// CHECK: %[[BOTH:.*]] = tensor.concat dim(0) %arg0, %arg0
// CHECK-NEXT: linalg.fill ins(%arg1 : f32) outs(%[[BOTH]] : tensor<4x2xf32>)
// CHECK-NEXT: return %arg1,
func.func @fills(%a: tensor<2x2xf32>, %x: f32, %p: tensor<1x2x2xf32>) -> (f32, tensor<4xf32>, tensor<1x2x2xf32>, tensor<4x2xf32>) {
  %i = arith.constant 1 : index
  %0 = linalg.fill ins(%x : f32) outs(%a : tensor<2x2xf32>) -> tensor<2x2xf32>
  %1 = tensor.extract %0[%i, %i] : tensor<2x2xf32>
  %2 = tensor.collapse_shape %0 [[0, 1]] : tensor<2x2xf32> into tensor<4xf32>
  %3 = linalg.transpose ins(%0 : tensor<2x2xf32>) outs(%a : tensor<2x2xf32>) permutation = [1, 0]
  %4 = linalg.copy ins(%3 : tensor<2x2xf32>) outs(%0 : tensor<2x2xf32>) -> tensor<2x2xf32>
  %5 = linalg.pack %4 inner_dims_pos = [0] inner_tiles = [2] into %p : tensor<2x2xf32> -> tensor<1x2x2xf32>
  %6 = tensor.concat dim(0) %0, %0 : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<4x2xf32>
  return %1, %2, %5, %6 : f32, tensor<4xf32>, tensor<1x2x2xf32>, tensor<4x2xf32>
}

// The copy rounds, so the result is not what a fill with `%x` would be.
// CHECK-LABEL: @converted_fill(
// CHECK: linalg.copy
func.func @converted_fill(%a: tensor<2xf32>, %b: tensor<2xf16>, %x: f32) -> tensor<2xf16> {
  %0 = linalg.fill ins(%x : f32) outs(%a : tensor<2xf32>) -> tensor<2xf32>
  %1 = linalg.copy ins(%0 : tensor<2xf32>) outs(%b : tensor<2xf16>) -> tensor<2xf16>
  return %1 : tensor<2xf16>
}

// CHECK-LABEL: @padded_fills(
// CHECK: linalg.fill ins(%arg1 : f32) outs(%{{.*}} : tensor<?xf32>)
// CHECK: tensor.empty
// CHECK-NEXT: linalg.fill
// CHECK-NEXT: tensor.pad
// CHECK: tensor.yield %arg2
func.func @padded_fills(%a: tensor<?xf32>, %x: f32, %y: f32) -> (tensor<?xf32>, tensor<?xf32>) {
  %0 = linalg.fill ins(%x : f32) outs(%a : tensor<?xf32>) -> tensor<?xf32>
  %1 = tensor.pad %0 low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<?xf32> to tensor<?xf32>
  %2 = tensor.pad %0 low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %y : f32
  } : tensor<?xf32> to tensor<?xf32>
  return %1, %2 : tensor<?xf32>, tensor<?xf32>
}

// The third border overwrites an element of the second.
// CHECK-LABEL: @inserted_borders(
// CHECK: %[[PADDED:.*]] = tensor.pad
// CHECK: tensor.insert_slice %arg0 into %{{.*}}[1] [2] [1]
// CHECK-NEXT: tensor.insert_slice %arg0 into %{{.*}}[4] [2] [1]
// CHECK-NEXT: tensor.insert_slice %[[PADDED]] into %{{.*}}[5] [3] [1]
func.func @inserted_borders(%a: tensor<2xf32>, %b: tensor<9xf32>, %x: f32) -> tensor<9xf32> {
  %padded = tensor.pad %a low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<2xf32> to tensor<3xf32>
  %0 = linalg.fill ins(%x : f32) outs(%b : tensor<9xf32>) -> tensor<9xf32>
  %1 = tensor.insert_slice %padded into %0[0] [3] [1] : tensor<3xf32> into tensor<9xf32>
  %2 = tensor.insert_slice %padded into %1[3] [3] [1] : tensor<3xf32> into tensor<9xf32>
  %3 = tensor.insert_slice %padded into %2[5] [3] [1] : tensor<3xf32> into tensor<9xf32>
  return %3 : tensor<9xf32>
}

// CHECK-LABEL: @there_and_back(
// CHECK-NEXT: return %arg0, %arg1
func.func @there_and_back(%a: tensor<8xf32>, %p: tensor<2x4xf32>, %x: f32) -> (tensor<8xf32>, tensor<2x4xf32>) {
  %0 = linalg.pack %a padding_value(%x : f32) inner_dims_pos = [0] inner_tiles = [4] into %p : tensor<8xf32> -> tensor<2x4xf32>
  %1 = linalg.unpack %0 inner_dims_pos = [0] inner_tiles = [4] into %a : tensor<2x4xf32> -> tensor<8xf32>
  %2 = linalg.unpack %p inner_dims_pos = [0] inner_tiles = [4] into %a : tensor<2x4xf32> -> tensor<8xf32>
  %3 = linalg.pack %2 inner_dims_pos = [0] inner_tiles = [4] into %0 : tensor<8xf32> -> tensor<2x4xf32>
  return %1, %3 : tensor<8xf32>, tensor<2x4xf32>
}

// `%shorter` may have 7 elements where `%a` has 8.
// CHECK-LABEL: @unpack_may_shorten(
// CHECK: linalg.unpack
func.func @unpack_may_shorten(%a: tensor<?xf32>, %p: tensor<?x4xf32>, %shorter: tensor<?xf32>) -> tensor<?xf32> {
  %0 = linalg.pack %a inner_dims_pos = [0] inner_tiles = [4] into %p : tensor<?xf32> -> tensor<?x4xf32>
  %1 = linalg.unpack %0 inner_dims_pos = [0] inner_tiles = [4] into %shorter : tensor<?x4xf32> -> tensor<?xf32>
  return %1 : tensor<?xf32>
}

// CHECK-LABEL: @packed_splats(
// CHECK: arith.constant dense<1.000000e+00> : tensor<2x4xf32>
// CHECK: linalg.pack
// CHECK-NEXT: return
func.func @packed_splats(%p: tensor<2x4xf32>) -> (tensor<2x4xf32>, tensor<2x4xf32>) {
  %ones = arith.constant dense<1.0> : tensor<7xf32>
  %one = arith.constant 1.0 : f32
  %two = arith.constant 2.0 : f32
  %0 = linalg.pack %ones padding_value(%one : f32) inner_dims_pos = [0] inner_tiles = [4] into %p : tensor<7xf32> -> tensor<2x4xf32>
  %1 = linalg.pack %ones padding_value(%two : f32) inner_dims_pos = [0] inner_tiles = [4] into %p : tensor<7xf32> -> tensor<2x4xf32>
  return %0, %1 : tensor<2x4xf32>, tensor<2x4xf32>
}

// Only a slice that reaches into the last tile can be unpacked by itself.
// CHECK-LABEL: @unpacked_slices(
// CHECK: linalg.unpack {{.*}} -> tensor<5xf32>
// CHECK: linalg.unpack {{.*}} -> tensor<8xf32>
func.func @unpacked_slices(%a: tensor<8xf32>, %p: tensor<2x4xf32>) -> (tensor<5xf32>, tensor<4xf32>) {
  %0 = linalg.unpack %p inner_dims_pos = [0] inner_tiles = [4] into %a : tensor<2x4xf32> -> tensor<8xf32>
  %1 = tensor.extract_slice %0[0] [5] [1] : tensor<8xf32> to tensor<5xf32>
  %2 = linalg.unpack %p inner_dims_pos = [0] inner_tiles = [4] into %a : tensor<2x4xf32> -> tensor<8xf32>
  %3 = tensor.extract_slice %2[0] [4] [1] : tensor<8xf32> to tensor<4xf32>
  return %1, %3 : tensor<5xf32>, tensor<4xf32>
}
