// RUN: pyopt %s --canonicalize=test-convergence | FileCheck %s

// Only a chain whose middle type claims nothing more is merged.
func.func @casts(%t: tensor<?x?xf32>, %b: tensor<2xi32>) -> (tensor<4x8xf32>, tensor<?x8xf32>, tensor<2xi32>) {
  %0 = tensor.cast %t : tensor<?x?xf32> to tensor<4x?xf32>
  %1 = tensor.cast %0 : tensor<4x?xf32> to tensor<4x8xf32>
  %2 = tensor.cast %0 : tensor<4x?xf32> to tensor<?x8xf32>
  %3 = tensor.bitcast %b : tensor<2xi32> to tensor<2xf32>
  %4 = tensor.bitcast %3 : tensor<2xf32> to tensor<2xi32>
  return %1, %2, %4 : tensor<4x8xf32>, tensor<?x8xf32>, tensor<2xi32>
}
// CHECK-LABEL: func.func @casts(
// CHECK-NEXT: %cast = tensor.cast %arg0 : tensor<?x?xf32> to tensor<4x?xf32>
// CHECK-NEXT: %cast_0 = tensor.cast %arg0 : tensor<?x?xf32> to tensor<4x8xf32>
// CHECK-NEXT: %cast_1 = tensor.cast %cast : tensor<4x?xf32> to tensor<?x8xf32>
// CHECK-NEXT: return %cast_0, %cast_1, %arg1 : tensor<4x8xf32>, tensor<?x8xf32>, tensor<2xi32>

// An axis that the tensor lacks is left alone.
func.func @dims(%t: tensor<3x?xf32>, %n: index, %x: f32, %s: tensor<2xi32>) -> (index, index, index, index, index, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %0 = tensor.dim %t, %c0 : tensor<3x?xf32>
  %1 = tensor.dim %t, %c2 : tensor<3x?xf32>
  %empty = tensor.empty(%n) : tensor<3x?xf32>
  %2 = tensor.dim %empty, %c1 : tensor<3x?xf32>
  %row = tensor.extract_slice %t[1, 0] [1, %n] [1, 1] : tensor<3x?xf32> to tensor<?xf32>
  %3 = tensor.dim %row, %c0 : tensor<?xf32>
  %changed = tensor.insert %x into %t[%c0, %c0] : tensor<3x?xf32>
  %4 = tensor.dim %changed, %c1 : tensor<3x?xf32>
  %other = tensor.reshape %t(%s) : (tensor<3x?xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  %5 = tensor.dim %other, %c1 : tensor<?x?xf32>
  %6 = tensor.rank %t : tensor<3x?xf32>
  return %0, %1, %2, %3, %4, %5, %6 : index, index, index, index, index, index, index
}
// CHECK-LABEL: func.func @dims(
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: %c2 = arith.constant 2 : index
// CHECK-NEXT: %c3 = arith.constant 3 : index
// CHECK-NEXT: %dim = tensor.dim %arg0, %c2 : tensor<3x?xf32>
// CHECK-NEXT: %dim_0 = tensor.dim %arg0, %c1 : tensor<3x?xf32>
// CHECK-NEXT: %extracted = tensor.extract %arg3[%c1] : tensor<2xi32>
// CHECK-NEXT: %0 = arith.index_cast %extracted : i32 to index
// CHECK-NEXT: return %c3, %dim, %arg1, %arg1, %dim_0, %0, %c2 : index, index, index, index, index, index, index

// No type can state a negative size.
func.func @sizes_become_static(%n: index) -> (tensor<?x?xf32>, tensor<?xf32>, tensor<5xf32>) {
  %c4 = arith.constant 4 : index
  %minus = arith.constant -4 : index
  %0 = tensor.empty(%c4, %n) : tensor<?x?xf32>
  %1 = tensor.empty(%minus) : tensor<?xf32>
  %2 = tensor.empty(%n) : tensor<?xf32>
  %3 = tensor.cast %2 : tensor<?xf32> to tensor<5xf32>
  return %0, %1, %3 : tensor<?x?xf32>, tensor<?xf32>, tensor<5xf32>
}
// CHECK-LABEL: func.func @sizes_become_static(
// CHECK-NEXT: %c-4 = arith.constant -4 : index
// CHECK-NEXT: %0 = tensor.empty(%arg0) : tensor<4x?xf32>
// CHECK-NEXT: %cast = tensor.cast %0 : tensor<4x?xf32> to tensor<?x?xf32>
// CHECK-NEXT: %1 = tensor.empty(%c-4) : tensor<?xf32>
// CHECK-NEXT: %2 = tensor.empty() : tensor<5xf32>
// CHECK-NEXT: return %cast, %1, %2 : tensor<?x?xf32>, tensor<?xf32>, tensor<5xf32>

func.func @constants(%n: index) -> (tensor<2xi8>, tensor<3xi8>, tensor<?xi8>, tensor<2x2xi8>, tensor<2xi8>, tensor<2xi8>) {
  %a = arith.constant 1 : i8
  %b = arith.constant -2 : i8
  %0 = tensor.from_elements %a, %b : tensor<2xi8>
  %1 = tensor.splat %b : tensor<3xi8>
  %2 = tensor.splat %b[%n] : tensor<?xi8>
  %list = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi8>
  %3 = tensor.expand_shape %list [[0, 1]] output_shape [2, 2] : tensor<4xi8> into tensor<2x2xi8>
  %4 = tensor.extract_slice %1[%n] [2] [1] : tensor<3xi8> to tensor<2xi8>
  %5 = tensor.insert %b into %4[%n] : tensor<2xi8>
  %6 = tensor.insert %a into %5[%n] : tensor<2xi8>
  return %0, %1, %2, %3, %5, %6 : tensor<2xi8>, tensor<3xi8>, tensor<?xi8>, tensor<2x2xi8>, tensor<2xi8>, tensor<2xi8>
}
// CHECK-LABEL: func.func @constants(
// CHECK-NEXT: %cst = arith.constant dense<-2> : tensor<2xi8>
// CHECK-NEXT: %cst_0 = arith.constant dense<{{\[}}[1, 2], [3, 4]]> : tensor<2x2xi8>
// CHECK-NEXT: %c1_i8 = arith.constant 1 : i8
// CHECK-NEXT: %c-2_i8 = arith.constant -2 : i8
// CHECK-NEXT: %cst_1 = arith.constant dense<[1, -2]> : tensor<2xi8>
// CHECK-NEXT: %cst_2 = arith.constant dense<-2> : tensor<3xi8>
// CHECK-NEXT: %splat = tensor.splat %c-2_i8[%arg0] : tensor<?xi8>
// CHECK-NEXT: %inserted = tensor.insert %c1_i8 into %cst[%arg0] : tensor<2xi8>
// CHECK-NEXT: return %cst_1, %cst_2, %splat, %cst_0, %cst, %inserted : tensor<2xi8>, tensor<3xi8>, tensor<?xi8>, tensor<2x2xi8>, tensor<2xi8>, tensor<2xi8>

// An index past the end of one axis is not taken for one of the next row.
func.func @elements_of_constants() -> (i32, i32, f16, f16, complex<f32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %dense = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %sparse = arith.constant sparse<[[1, 0]], [2.5]> : tensor<2x2xf16>
  %complex = arith.constant dense<[(1.0, 2.0), (3.0, 4.0)]> : tensor<2xcomplex<f32>>
  %0 = tensor.extract %dense[%c1, %c0] : tensor<2x2xi32>
  %1 = tensor.extract %dense[%c0, %c2] : tensor<2x2xi32>
  %2 = tensor.extract %sparse[%c1, %c0] : tensor<2x2xf16>
  %3 = tensor.extract %sparse[%c0, %c1] : tensor<2x2xf16>
  %4 = tensor.extract %complex[%c1] : tensor<2xcomplex<f32>>
  return %0, %1, %2, %3, %4 : i32, i32, f16, f16, complex<f32>
}
// CHECK-LABEL: func.func @elements_of_constants(
// CHECK-NEXT: %cst = complex.constant [3.000000e+00 : f32, 4.000000e+00 : f32] : complex<f32>
// CHECK-NEXT: %cst_0 = arith.constant 0.000000e+00 : f16
// CHECK-NEXT: %cst_1 = arith.constant 2.500000e+00 : f16
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %c2 = arith.constant 2 : index
// CHECK-NEXT: %cst_2 = arith.constant dense<{{\[}}[1, 2], [3, 4]]> : tensor<2x2xi32>
// CHECK-NEXT: %c3_i32 = arith.constant 3 : i32
// CHECK-NEXT: %extracted = tensor.extract %cst_2[%c0, %c2] : tensor<2x2xi32>
// CHECK-NEXT: return %c3_i32, %extracted, %cst_1, %cst_0, %cst : i32, i32, f16, f16, complex<f32>

// A region that reads memory must run where it stands.
func.func @elements_of_ops(%t: tensor<4xi32>, %x: i32, %i: index, %j: index, %m: memref<4xindex>) -> (i32, i32, index, index, index) {
  %changed = tensor.insert %x into %t[%i] : tensor<4xi32>
  %0 = tensor.extract %changed[%i] : tensor<4xi32>
  %1 = tensor.extract %changed[%j] : tensor<4xi32>
  %wide = arith.index_cast %t : tensor<4xi32> to tensor<4xindex>
  %2 = tensor.extract %wide[%i] : tensor<4xindex>
  %squares = tensor.generate {
  ^bb0(%k: index):
    %square = arith.muli %k, %k : index
    tensor.yield %square : index
  } : tensor<4xindex>
  %3 = tensor.extract %squares[%i] : tensor<4xindex>
  %loaded = tensor.generate {
  ^bb0(%k: index):
    %element = memref.load %m[%k] : memref<4xindex>
    tensor.yield %element : index
  } : tensor<4xindex>
  memref.store %j, %m[%i] : memref<4xindex>
  %4 = tensor.extract %loaded[%i] : tensor<4xindex>
  return %0, %1, %2, %3, %4 : i32, i32, index, index, index
}
// CHECK-LABEL: func.func @elements_of_ops(
// CHECK-NEXT: %inserted = tensor.insert %arg1 into %arg0[%arg2] : tensor<4xi32>
// CHECK-NEXT: %extracted = tensor.extract %inserted[%arg3] : tensor<4xi32>
// CHECK-NEXT: %extracted_0 = tensor.extract %arg0[%arg2] : tensor<4xi32>
// CHECK-NEXT: %0 = arith.index_cast %extracted_0 : i32 to index
// CHECK-NEXT: %1 = arith.muli %arg2, %arg2 : index
// CHECK-NEXT: %generated = tensor.generate {
// CHECK-NEXT: ^bb0(%arg5: index):
// CHECK-NEXT: %2 = memref.load %arg4[%arg5] : memref<4xindex>
// CHECK-NEXT: tensor.yield %2 : index
// CHECK-NEXT: } : tensor<4xindex>
// CHECK-NEXT: memref.store %arg3, %arg4[%arg2] : memref<4xindex>
// CHECK-NEXT: %extracted_1 = tensor.extract %generated[%arg2] : tensor<4xindex>
// CHECK-NEXT: return %arg1, %extracted, %0, %1, %extracted_1 : i32, i32, index, index, index

// The second slice would be out of bounds, which the verifier refuses once it is static.
func.func @static_slices(%t: tensor<8x8xf32>) -> (tensor<?x?xf32>, tensor<?xf32>, tensor<8x8xf32>) {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c9 = arith.constant 9 : index
  %loose = tensor.cast %t : tensor<8x8xf32> to tensor<?x?xf32>
  %0 = tensor.extract_slice %loose[%c1, 0] [%c3, %c1] [1, %c1] : tensor<?x?xf32> to tensor<?x?xf32>
  %1 = tensor.extract_slice %t[0, 0] [1, %c9] [1, 1] : tensor<8x8xf32> to tensor<?xf32>
  %2 = tensor.extract_slice %t[0, 0] [8, 8] [1, 1] : tensor<8x8xf32> to tensor<8x8xf32>
  return %0, %1, %2 : tensor<?x?xf32>, tensor<?xf32>, tensor<8x8xf32>
}
// CHECK-LABEL: func.func @static_slices(
// CHECK-NEXT: %c9 = arith.constant 9 : index
// CHECK-NEXT: %extracted_slice = tensor.extract_slice %arg0[1, 0] [3, 1] [1, 1] : tensor<8x8xf32> to tensor<3x1xf32>
// CHECK-NEXT: %cast = tensor.cast %extracted_slice : tensor<3x1xf32> to tensor<?x?xf32>
// CHECK-NEXT: %extracted_slice_0 = tensor.extract_slice %arg0[0, 0] [1, %c9] [1, 1] : tensor<8x8xf32> to tensor<?xf32>
// CHECK-NEXT: return %cast, %extracted_slice_0, %arg0 : tensor<?x?xf32>, tensor<?xf32>, tensor<8x8xf32>

func.func @slices_cancel(%t: tensor<8xf32>, %a: tensor<2xf32>, %b: tensor<2xf32>, %i: index) -> (tensor<2xf32>, tensor<2xf32>, tensor<8xf32>, tensor<8xf32>, tensor<2xf32>) {
  %first = tensor.insert_slice %a into %t[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
  %0 = tensor.extract_slice %first[%i] [2] [1] : tensor<8xf32> to tensor<2xf32>
  %1 = tensor.extract_slice %first[%i] [2] [2] : tensor<8xf32> to tensor<2xf32>
  %2 = tensor.insert_slice %b into %first[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
  %own = tensor.extract_slice %t[%i] [2] [3] : tensor<8xf32> to tensor<2xf32>
  %3 = tensor.insert_slice %own into %t[%i] [2] [3] : tensor<2xf32> into tensor<8xf32>
  %4 = tensor.insert_slice %a into %b[0] [2] [1] : tensor<2xf32> into tensor<2xf32>
  return %0, %1, %2, %3, %4 : tensor<2xf32>, tensor<2xf32>, tensor<8xf32>, tensor<8xf32>, tensor<2xf32>
}
// CHECK-LABEL: func.func @slices_cancel(
// CHECK-NEXT: %inserted_slice = tensor.insert_slice %arg1 into %arg0[%arg3] [2] [1] : tensor<2xf32> into tensor<8xf32>
// CHECK-NEXT: %extracted_slice = tensor.extract_slice %inserted_slice[%arg3] [2] [2] : tensor<8xf32> to tensor<2xf32>
// CHECK-NEXT: %inserted_slice_0 = tensor.insert_slice %arg2 into %arg0[%arg3] [2] [1] : tensor<2xf32> into tensor<8xf32>
// CHECK-NEXT: return %arg1, %extracted_slice, %inserted_slice_0, %arg0, %arg1 : tensor<2xf32>, tensor<2xf32>, tensor<8xf32>, tensor<8xf32>, tensor<2xf32>

func.func @cast_stays_out_of_terminator(%row: tensor<?xf32>, %t: tensor<4x8xf32>) -> tensor<4x8xf32> {
  %c8 = arith.constant 8 : index
  %0 = scf.forall (%i) in (4) shared_outs(%out = %t) -> (tensor<4x8xf32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %row into %out[%i, 0] [1, %c8] [1, 1] : tensor<?xf32> into tensor<4x8xf32>
    }
  }
  return %0 : tensor<4x8xf32>
}
// CHECK-LABEL: func.func @cast_stays_out_of_terminator(
// CHECK-NEXT: %0 = scf.forall (%arg2) in (4) shared_outs(%arg3 = %arg1) -> (tensor<4x8xf32>) {
// CHECK-NEXT: %cast = tensor.cast %arg0 : tensor<?xf32> to tensor<8xf32>
// CHECK-NEXT: scf.forall.in_parallel {
// CHECK-NEXT: tensor.parallel_insert_slice %cast into %arg3[%arg2, 0] [1, 8] [1, 1] : tensor<8xf32> into tensor<4x8xf32>
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return %0 : tensor<4x8xf32>

func.func @concats(%a: tensor<2x3xf32>, %b: tensor<?x?xf32>) -> (tensor<?x?xf32>, tensor<?x3xf32>) {
  %0 = tensor.concat dim(0) %a, %b : (tensor<2x3xf32>, tensor<?x?xf32>) -> tensor<?x?xf32>
  %1 = tensor.concat dim(0) %a : (tensor<2x3xf32>) -> tensor<?x3xf32>
  return %0, %1 : tensor<?x?xf32>, tensor<?x3xf32>
}
// CHECK-LABEL: func.func @concats(
// CHECK-NEXT: %cast = tensor.cast %arg1 : tensor<?x?xf32> to tensor<?x3xf32>
// CHECK-NEXT: %concat = tensor.concat dim(0) %arg0, %cast : (tensor<2x3xf32>, tensor<?x3xf32>) -> tensor<?x3xf32>
// CHECK-NEXT: %cast_0 = tensor.cast %concat : tensor<?x3xf32> to tensor<?x?xf32>
// CHECK-NEXT: %cast_1 = tensor.cast %arg0 : tensor<2x3xf32> to tensor<?x3xf32>
// CHECK-NEXT: return %cast_0, %cast_1 : tensor<?x?xf32>, tensor<?x3xf32>

// 2x3x4 and 4x6 share no boundary between axes.
func.func @reshapes_merge(%t: tensor<2x3x4xf32>) -> (tensor<6x4xf32>, tensor<4x6xf32>, tensor<2x3x2x2xf32>) {
  %flat = tensor.collapse_shape %t [[0, 1, 2]] : tensor<2x3x4xf32> into tensor<24xf32>
  %0 = tensor.expand_shape %flat [[0, 1]] output_shape [6, 4] : tensor<24xf32> into tensor<6x4xf32>
  %1 = tensor.expand_shape %flat [[0, 1]] output_shape [4, 6] : tensor<24xf32> into tensor<4x6xf32>
  %2 = tensor.expand_shape %flat [[0, 1, 2, 3]] output_shape [2, 3, 2, 2] : tensor<24xf32> into tensor<2x3x2x2xf32>
  return %0, %1, %2 : tensor<6x4xf32>, tensor<4x6xf32>, tensor<2x3x2x2xf32>
}
// CHECK-LABEL: func.func @reshapes_merge(
// CHECK-NEXT: %collapsed = tensor.collapse_shape %arg0 {{\[}}[0, 1, 2]] : tensor<2x3x4xf32> into tensor<24xf32>
// CHECK-NEXT: %collapsed_0 = tensor.collapse_shape %arg0 {{\[}}[0, 1], [2]] : tensor<2x3x4xf32> into tensor<6x4xf32>
// CHECK-NEXT: %expanded = tensor.expand_shape %collapsed {{\[}}[0, 1]] output_shape [4, 6] : tensor<24xf32> into tensor<4x6xf32>
// CHECK-NEXT: %expanded_1 = tensor.expand_shape %arg0 {{\[}}[0], [1], [2, 3]] output_shape [2, 3, 2, 2] : tensor<2x3x4xf32> into tensor<2x3x2x2xf32>
// CHECK-NEXT: return %collapsed_0, %expanded, %expanded_1 : tensor<6x4xf32>, tensor<4x6xf32>, tensor<2x3x2x2xf32>

// The number of elements fixes one dynamic size, but not two, nor one beside a 0.
func.func @dynamic_reshapes(%a: tensor<?x4xf32>, %b: tensor<?x?xf32>, %c: tensor<?x0xf32>, %n: index) -> (tensor<?x4xf32>, tensor<?x?xf32>, tensor<?x0xf32>) {
  %0 = tensor.collapse_shape %a [[0, 1]] : tensor<?x4xf32> into tensor<?xf32>
  %1 = tensor.expand_shape %0 [[0, 1]] output_shape [%n, 4] : tensor<?xf32> into tensor<?x4xf32>
  %2 = tensor.collapse_shape %b [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
  %3 = tensor.expand_shape %2 [[0, 1]] output_shape [%n, %n] : tensor<?xf32> into tensor<?x?xf32>
  %4 = tensor.collapse_shape %c [[0, 1]] : tensor<?x0xf32> into tensor<?xf32>
  %5 = tensor.expand_shape %4 [[0, 1]] output_shape [%n, 0] : tensor<?xf32> into tensor<?x0xf32>
  return %1, %3, %5 : tensor<?x4xf32>, tensor<?x?xf32>, tensor<?x0xf32>
}
// CHECK-LABEL: func.func @dynamic_reshapes(
// CHECK-NEXT: %collapsed = tensor.collapse_shape %arg1 {{\[}}[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
// CHECK-NEXT: %expanded = tensor.expand_shape %collapsed {{\[}}[0, 1]] output_shape [%arg3, %arg3] : tensor<?xf32> into tensor<?x?xf32>
// CHECK-NEXT: %collapsed_0 = tensor.collapse_shape %arg2 {{\[}}[0, 1]] : tensor<?x0xf32> into tensor<?xf32>
// CHECK-NEXT: %expanded_1 = tensor.expand_shape %collapsed_0 {{\[}}[0, 1]] output_shape [%arg3, 0] : tensor<?xf32> into tensor<?x0xf32>
// CHECK-NEXT: return %arg0, %expanded, %expanded_1 : tensor<?x4xf32>, tensor<?x?xf32>, tensor<?x0xf32>

func.func @reshape_to_own_shape(%t: tensor<?x3xf32>) -> (tensor<?x3xf32>, tensor<?x?xf32>) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %rows = tensor.dim %t, %c0 : tensor<?x3xf32>
  %own = tensor.from_elements %rows, %c3 : tensor<2xindex>
  %swapped = tensor.from_elements %c3, %rows : tensor<2xindex>
  %0 = tensor.reshape %t(%own) : (tensor<?x3xf32>, tensor<2xindex>) -> tensor<?x3xf32>
  %1 = tensor.reshape %t(%swapped) : (tensor<?x3xf32>, tensor<2xindex>) -> tensor<?x?xf32>
  return %0, %1 : tensor<?x3xf32>, tensor<?x?xf32>
}
// CHECK-LABEL: func.func @reshape_to_own_shape(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %c3 = arith.constant 3 : index
// CHECK-NEXT: %dim = tensor.dim %arg0, %c0 : tensor<?x3xf32>
// CHECK-NEXT: %from_elements = tensor.from_elements %c3, %dim : tensor<2xindex>
// CHECK-NEXT: %reshape = tensor.reshape %arg0(%from_elements) : (tensor<?x3xf32>, tensor<2xindex>) -> tensor<?x?xf32>
// CHECK-NEXT: return %arg0, %reshape : tensor<?x3xf32>, tensor<?x?xf32>

// The last pad keeps the shape, but shifts the elements.
func.func @empty_borders(%t: tensor<4xf32>, %x: f32) -> (tensor<?xf32>, tensor<4xf32>, tensor<4xf32>) {
  %c0 = arith.constant 0 : index
  %0 = tensor.pad %t low[%c0] high[0] { ^bb0(%i: index): tensor.yield %x : f32 } : tensor<4xf32> to tensor<?xf32>
  %1 = tensor.pad %t nofold low[0] high[0] { ^bb0(%i: index): tensor.yield %x : f32 } : tensor<4xf32> to tensor<4xf32>
  %2 = tensor.pad %t low[-1] high[1] { ^bb0(%i: index): tensor.yield %x : f32 } : tensor<4xf32> to tensor<4xf32>
  return %0, %1, %2 : tensor<?xf32>, tensor<4xf32>, tensor<4xf32>
}
// CHECK-LABEL: func.func @empty_borders(
// CHECK-NEXT: %cast = tensor.cast %arg0 : tensor<4xf32> to tensor<?xf32>
// CHECK-NEXT: %padded = tensor.pad %arg0 nofold low[0] high[0] {
// CHECK-NEXT: ^bb0(%arg2: index):
// CHECK-NEXT: tensor.yield %arg1 : f32
// CHECK-NEXT: } : tensor<4xf32> to tensor<4xf32>
// CHECK-NEXT: %padded_0 = tensor.pad %arg0 low[-1] high[1] {
// CHECK-NEXT: ^bb0(%arg2: index):
// CHECK-NEXT: tensor.yield %arg1 : f32
// CHECK-NEXT: } : tensor<4xf32> to tensor<4xf32>
// CHECK-NEXT: return %cast, %padded, %padded_0 : tensor<?xf32>, tensor<4xf32>, tensor<4xf32>

func.func @pads_merge(%t: tensor<4xf32>, %x: f32, %y: f32, %n: index) -> (tensor<?xf32>, tensor<8xf32>) {
  %first = tensor.pad %t low[1] high[2] { ^bb0(%i: index): tensor.yield %x : f32 } : tensor<4xf32> to tensor<7xf32>
  %0 = tensor.pad %first low[%n] high[1] { ^bb0(%i: index): tensor.yield %x : f32 } : tensor<7xf32> to tensor<?xf32>
  %1 = tensor.pad %first low[0] high[1] { ^bb0(%i: index): tensor.yield %y : f32 } : tensor<7xf32> to tensor<8xf32>
  return %0, %1 : tensor<?xf32>, tensor<8xf32>
}
// CHECK-LABEL: func.func @pads_merge(
// CHECK-NEXT: %padded = tensor.pad %arg0 low[1] high[2] {
// CHECK-NEXT: ^bb0(%arg4: index):
// CHECK-NEXT: tensor.yield %arg1 : f32
// CHECK-NEXT: } : tensor<4xf32> to tensor<7xf32>
// CHECK-NEXT: %0 = affine.apply #map()[%arg3]
// CHECK-NEXT: %padded_0 = tensor.pad %arg0 low[%0] high[3] {
// CHECK-NEXT: ^bb0(%arg4: index):
// CHECK-NEXT: tensor.yield %arg1 : f32
// CHECK-NEXT: } : tensor<4xf32> to tensor<?xf32>
// CHECK-NEXT: %padded_1 = tensor.pad %padded low[0] high[1] {
// CHECK-NEXT: ^bb0(%arg4: index):
// CHECK-NEXT: tensor.yield %arg2 : f32
// CHECK-NEXT: } : tensor<7xf32> to tensor<8xf32>
// CHECK-NEXT: return %padded_0, %padded_1 : tensor<?xf32>, tensor<8xf32>

// The second tile starts within the padded axis.
func.func @tiles_merge(%t: tensor<9x9xf32>, %x: f32) -> (tensor<4x4xf32>, tensor<3x4xf32>) {
  %rows = tensor.extract_slice %t[6, 0] [3, 9] [1, 1] : tensor<9x9xf32> to tensor<3x9xf32>
  %band = tensor.pad %rows low[0, 0] high[1, 0] { ^bb0(%i: index, %j: index): tensor.yield %x : f32 } : tensor<3x9xf32> to tensor<4x9xf32>
  %a = tensor.extract_slice %band[0, 7] [4, 2] [1, 1] : tensor<4x9xf32> to tensor<4x2xf32>
  %0 = tensor.pad %a low[0, 0] high[0, 2] { ^bb0(%i: index, %j: index): tensor.yield %x : f32 } : tensor<4x2xf32> to tensor<4x4xf32>
  %b = tensor.extract_slice %band[1, 7] [3, 2] [1, 1] : tensor<4x9xf32> to tensor<3x2xf32>
  %1 = tensor.pad %b low[0, 0] high[0, 2] { ^bb0(%i: index, %j: index): tensor.yield %x : f32 } : tensor<3x2xf32> to tensor<3x4xf32>
  return %0, %1 : tensor<4x4xf32>, tensor<3x4xf32>
}
// CHECK-LABEL: func.func @tiles_merge(
// CHECK-NEXT: %extracted_slice = tensor.extract_slice %arg0[6, 0] [3, 9] [1, 1] : tensor<9x9xf32> to tensor<3x9xf32>
// CHECK-NEXT: %padded = tensor.pad %extracted_slice low[0, 0] high[1, 0] {
// CHECK-NEXT: ^bb0(%arg2: index, %arg3: index):
// CHECK-NEXT: tensor.yield %arg1 : f32
// CHECK-NEXT: } : tensor<3x9xf32> to tensor<4x9xf32>
// CHECK-NEXT: %extracted_slice_0 = tensor.extract_slice %arg0[6, 7] [3, 2] [1, 1] : tensor<9x9xf32> to tensor<3x2xf32>
// CHECK-NEXT: %padded_1 = tensor.pad %extracted_slice_0 low[0, 0] high[1, 2] {
// CHECK-NEXT: ^bb0(%arg2: index, %arg3: index):
// CHECK-NEXT: tensor.yield %arg1 : f32
// CHECK-NEXT: } : tensor<3x2xf32> to tensor<4x4xf32>
// CHECK-NEXT: %extracted_slice_2 = tensor.extract_slice %padded[1, 7] [3, 2] [1, 1] : tensor<4x9xf32> to tensor<3x2xf32>
// CHECK-NEXT: %padded_3 = tensor.pad %extracted_slice_2 low[0, 0] high[0, 2] {
// CHECK-NEXT: ^bb0(%arg2: index, %arg3: index):
// CHECK-NEXT: tensor.yield %arg1 : f32
// CHECK-NEXT: } : tensor<3x2xf32> to tensor<3x4xf32>
// CHECK-NEXT: return %padded_1, %padded_3 : tensor<4x4xf32>, tensor<3x4xf32>

// CHECK-LABEL: func.func @stride_may_be_zero
// CHECK: tensor.extract_slice
func.func @stride_may_be_zero(%t: tensor<4xi32>, %u: tensor<3xi32>, %stride: index) -> tensor<3xi32> {
  %i = tensor.insert_slice %u into %t[0] [3] [%stride] : tensor<3xi32> into tensor<4xi32>
  %s = tensor.extract_slice %i[0] [3] [%stride] : tensor<4xi32> to tensor<3xi32>
  return %s : tensor<3xi32>
}
