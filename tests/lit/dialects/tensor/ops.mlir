// RUN: pyopt %s | pyopt | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt | FileCheck %s

// Every op, and the form in which it is written back.

func.func @elements(%x: f32, %i: index, %t: tensor<4x?xf32>, %at: tensor<3x1xi32>) {
  %0 = tensor.empty(%i) : tensor<2x?xf32>
  %1 = tensor.splat %x : tensor<2xf32>
  %2 = tensor.splat %x[%i] : tensor<?xf32>
  %3 = tensor.from_elements %x, %x : tensor<2x1xf32>
  %4 = tensor.from_elements : tensor<0xf32>
  %5 = tensor.generate %i {
  ^bb0(%j: index):
    tensor.yield %x : f32
  } {note} : tensor<?xf32>
  %6 = tensor.extract %t[%i, %i] : tensor<4x?xf32>
  %7 = tensor.insert %x into %t[%i, %i] : tensor<4x?xf32>
  %8 = tensor.gather %t[%at] gather_dims([0]) : (tensor<4x?xf32>, tensor<3x1xi32>) -> tensor<3x?xf32>
  %9 = tensor.scatter %8 into %t[%at] scatter_dims([0]) unique : (tensor<3x?xf32>, tensor<4x?xf32>, tensor<3x1xi32>) -> tensor<4x?xf32>
  return
}
// CHECK-LABEL: func.func @elements(
// CHECK-NEXT: %0 = tensor.empty(%arg1) : tensor<2x?xf32>
// CHECK-NEXT: %splat = tensor.splat %arg0 : tensor<2xf32>
// CHECK-NEXT: %splat_0 = tensor.splat %arg0[%arg1] : tensor<?xf32>
// CHECK-NEXT: %from_elements = tensor.from_elements %arg0, %arg0 : tensor<2x1xf32>
// CHECK-NEXT: %from_elements_1 = tensor.from_elements : tensor<0xf32>
// CHECK-NEXT: %generated = tensor.generate %arg1 {
// CHECK-NEXT: ^bb0(%arg4: index):
// CHECK-NEXT: tensor.yield %arg0 : f32
// CHECK-NEXT: } {note} : tensor<?xf32>
// CHECK-NEXT: %extracted = tensor.extract %arg2[%arg1, %arg1] : tensor<4x?xf32>
// CHECK-NEXT: %inserted = tensor.insert %arg0 into %arg2[%arg1, %arg1] : tensor<4x?xf32>
// CHECK-NEXT: %gather = tensor.gather %arg2[%arg3] gather_dims([0]) : (tensor<4x?xf32>, tensor<3x1xi32>) -> tensor<3x?xf32>
// CHECK-NEXT: %scatter = tensor.scatter %gather into %arg2[%arg3] scatter_dims([0]) unique : (tensor<3x?xf32>, tensor<4x?xf32>, tensor<3x1xi32>) -> tensor<4x?xf32>
// CHECK-NEXT: return

func.func @shapes(%i: index, %t: tensor<4x?xf32>, %s: tensor<1xindex>) {
  %0 = tensor.dim {note} %t, %i : tensor<4x?xf32>
  %1 = tensor.rank %t : tensor<4x?xf32>
  %2 = tensor.cast %t : tensor<4x?xf32> to tensor<*xf32>
  %3 = tensor.bitcast %t : tensor<4x?xf32> to tensor<4x?xui32>
  %4 = tensor.reshape %t(%s) : (tensor<4x?xf32>, tensor<1xindex>) -> tensor<?xf32>
  %5 = tensor.expand_shape %t [[0, 1], [2]] output_shape [2, 2, %i] : tensor<4x?xf32> into tensor<2x2x?xf32>
  %6 = tensor.collapse_shape %t [[0, 1]] : tensor<4x?xf32> into tensor<?xf32>
  return
}
// CHECK-LABEL: func.func @shapes(
// CHECK-NEXT: %dim = tensor.dim {note} %arg1, %arg0 : tensor<4x?xf32>
// CHECK-NEXT: %rank = tensor.rank %arg1 : tensor<4x?xf32>
// CHECK-NEXT: %cast = tensor.cast %arg1 : tensor<4x?xf32> to tensor<*xf32>
// CHECK-NEXT: %0 = tensor.bitcast %arg1 : tensor<4x?xf32> to tensor<4x?xui32>
// CHECK-NEXT: %reshape = tensor.reshape %arg1(%arg2) : (tensor<4x?xf32>, tensor<1xindex>) -> tensor<?xf32>
// CHECK-NEXT: %expanded = tensor.expand_shape %arg1 {{\[}}[0, 1], [2]] output_shape [2, 2, %arg0] : tensor<4x?xf32> into tensor<2x2x?xf32>
// CHECK-NEXT: %collapsed = tensor.collapse_shape %arg1 {{\[}}[0, 1]] : tensor<4x?xf32> into tensor<?xf32>
// CHECK-NEXT: return

func.func @slices(%x: f32, %i: index, %t: tensor<4x?xf32>) {
  %0 = tensor.extract_slice %t[%i, 0] [1, %i] [1, 2] : tensor<4x?xf32> to tensor<?xf32>
  %1 = tensor.insert_slice %0 into %t[3, %i] [1, %i] [1, -1] : tensor<?xf32> into tensor<4x?xf32>
  %2 = tensor.concat dim(0) %t, %t : (tensor<4x?xf32>, tensor<4x?xf32>) -> tensor<8x?xf32>
  %3 = tensor.pad %t nofold low[1, %i] high[0, 2] {
  ^bb0(%j: index, %k: index):
    tensor.yield %x : f32
  } : tensor<4x?xf32> to tensor<5x?xf32>
  %4 = scf.forall (%row) in (4) shared_outs(%out = %t) -> (tensor<4x?xf32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %0 into %out[%row, 0] [1, %i] [1, 1] : tensor<?xf32> into tensor<4x?xf32>
    }
  }
  return
}
// CHECK-LABEL: func.func @slices(
// CHECK-NEXT: %extracted_slice = tensor.extract_slice %arg2[%arg1, 0] [1, %arg1] [1, 2] : tensor<4x?xf32> to tensor<?xf32>
// CHECK-NEXT: %inserted_slice = tensor.insert_slice %extracted_slice into %arg2[3, %arg1] [1, %arg1] [1, -1] : tensor<?xf32> into tensor<4x?xf32>
// CHECK-NEXT: %concat = tensor.concat dim(0) %arg2, %arg2 : (tensor<4x?xf32>, tensor<4x?xf32>) -> tensor<8x?xf32>
// CHECK-NEXT: %padded = tensor.pad %arg2 nofold low[1, %arg1] high[0, 2] {
// CHECK-NEXT: ^bb0(%arg3: index, %arg4: index):
// CHECK-NEXT: tensor.yield %arg0 : f32
// CHECK-NEXT: } : tensor<4x?xf32> to tensor<5x?xf32>
// CHECK-NEXT: %0 = scf.forall (%arg3) in (4) shared_outs(%arg4 = %arg2) -> (tensor<4x?xf32>) {
// CHECK-NEXT: scf.forall.in_parallel {
// CHECK-NEXT: tensor.parallel_insert_slice %extracted_slice into %arg4[%arg3, 0] [1, %arg1] [1, 1] : tensor<?xf32> into tensor<4x?xf32>
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return
