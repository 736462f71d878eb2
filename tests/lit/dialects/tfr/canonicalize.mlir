// RUN: pyopt %s --split-input-file --tfr-canonicalize | FileCheck %s
// The rules of tfr, and those of shape that they lead to.

func.func @equal(%unknown: !tfr.attr) -> (i1, i1, i1) {
  %f32 = tfr.constant f32 -> !tfr.attr
  %name = tfr.constant "f32" -> !tfr.attr
  %a = tfr.equal %f32, %f32 -> i1
  %b = tfr.equal %f32, %name -> i1
  %stays = tfr.equal %f32, %unknown -> i1
  return %a, %b, %stays : i1, i1, i1
}
// CHECK-LABEL: func.func @equal(%arg0: !tfr.attr) -> (i1, i1, i1) {
// CHECK-NEXT:    %0 = tfr.constant f32 -> !tfr.attr
// CHECK-NEXT:    %true = arith.constant true
// CHECK-NEXT:    %false = arith.constant false
// CHECK-NEXT:    %1 = tfr.equal %0, %arg0 -> i1
// CHECK-NEXT:    return %true, %false, %1 : i1, i1, i1
// CHECK-NEXT:  }

// -----

func.func @lists(%x: !tfr.tensor, %y: !tfr.tensor) -> (!tfr.tensor, index, !tfr.tensor, !tfr.attr) {
  %one = arith.constant 1 : index
  %minus_one = arith.constant -1 : index
  %list = "tfr.build_list"(%x, %y) : (!tfr.tensor, !tfr.tensor) -> !tfr.tensor_list
  %a = tfr.get_element %list[%one] : (!tfr.tensor_list, index) -> !tfr.tensor
  %b = tfr.get_length %list -> index
  %stays = tfr.get_element %list[%minus_one] : (!tfr.tensor_list, index) -> !tfr.tensor
  %c = "tfr.build_list"(%one, %minus_one) : (index, index) -> !tfr.attr
  return %a, %b, %stays, %c : !tfr.tensor, index, !tfr.tensor, !tfr.attr
}
// CHECK-LABEL: func.func @lists(%arg0: !tfr.tensor, %arg1: !tfr.tensor) -> (!tfr.tensor, index, !tfr.tensor, !tfr.attr) {
// CHECK-NEXT:    %0 = tfr.constant [1 : index, -1 : index] -> !tfr.attr
// CHECK-NEXT:    %c2 = arith.constant 2 : index
// CHECK-NEXT:    %c-1 = arith.constant -1 : index
// CHECK-NEXT:    %1 = "tfr.build_list"(%arg0, %arg1) : (!tfr.tensor, !tfr.tensor) -> !tfr.tensor_list
// CHECK-NEXT:    %2 = tfr.get_element %1[%c-1] : (!tfr.tensor_list, index) -> !tfr.tensor
// CHECK-NEXT:    return %arg1, %c2, %2, %0 : !tfr.tensor, index, !tfr.tensor, !tfr.attr
// CHECK-NEXT:  }

// -----

func.func @casts(%x: tensor<2xf32>, %any: tensor<*xf32>) -> (tensor<2xf32>, tensor<2xi8>, tensor<2xf32>) {
  %0 = "tfr.cast"(%x) : (tensor<2xf32>) -> !tfr.tensor
  %same = "tfr.cast"(%0) : (!tfr.tensor) -> tensor<2xf32>
  %converted = "tfr.cast"(%0) : (!tfr.tensor) -> tensor<2xi8>
  %1 = "tfr.cast"(%any) : (tensor<*xf32>) -> !tfr.tensor
  %shaped = "tfr.cast"(%1) : (!tfr.tensor) -> tensor<2xf32>
  return %same, %converted, %shaped : tensor<2xf32>, tensor<2xi8>, tensor<2xf32>
}
// CHECK-LABEL: func.func @casts(%arg0: tensor<2xf32>, %arg1: tensor<*xf32>) -> (tensor<2xf32>, tensor<2xi8>, tensor<2xf32>) {
// CHECK-NEXT:    %0 = "tf.Cast"(%arg0) <{Truncate = false}> : (tensor<2xf32>) -> tensor<2xi8>
// CHECK-NEXT:    %1 = "tf.EnsureShape"(%arg1) <{shape = #tf_type.shape<2>}> : (tensor<*xf32>) -> tensor<2xf32>
// CHECK-NEXT:    return %arg0, %0, %1 : tensor<2xf32>, tensor<2xi8>, tensor<2xf32>
// CHECK-NEXT:  }

// -----

func.func @constants() -> (tensor<f32>, !tfr.tensor) {
  %half = arith.constant 0.5 : f32
  %sizes = tfr.constant [3, 4] -> !tfr.attr
  %a = "tfr.constant_tensor"(%half) : (f32) -> tensor<f32>
  %b = "tfr.constant_tensor"(%sizes) : (!tfr.attr) -> !tfr.tensor
  return %a, %b : tensor<f32>, !tfr.tensor
}
// CHECK-LABEL: func.func @constants() -> (tensor<f32>, !tfr.tensor) {
// CHECK-NEXT:    %cst = "tf.Const"() <{value = dense<5.000000e-01> : tensor<f32>}> : () -> tensor<f32>
// CHECK-NEXT:    %cst_0 = "tf.Const"() <{value = dense<[3, 4]> : tensor<2xi64>}> : () -> tensor<2xi64>
// CHECK-NEXT:    %0 = "tfr.cast"(%cst_0) : (tensor<2xi64>) -> !tfr.tensor
// CHECK-NEXT:    return %cst, %0 : tensor<f32>, !tfr.tensor
// CHECK-NEXT:  }

// -----

func.func @extents(%x: tensor<?x7xf32>) -> (index, !shape.size) {
  %zero = shape.const_size 0
  %one = shape.const_size 1
  %0 = "tfr.cast"(%x) : (tensor<?x7xf32>) -> !tfr.tensor
  %shape = tfr.get_shape %0 -> !shape.shape
  %1 = shape.get_extent %shape, %one : !shape.shape, !shape.size -> !shape.size
  %known = shape.size_to_index %1 : !shape.size
  %stays = shape.get_extent %shape, %zero : !shape.shape, !shape.size -> !shape.size
  return %known, %stays : index, !shape.size
}
// CHECK-LABEL: func.func @extents(%arg0: tensor<?x7xf32>) -> (index, !shape.size) {
// CHECK-NEXT:    %c7 = arith.constant 7 : index
// CHECK-NEXT:    %c0 = shape.const_size 0
// CHECK-NEXT:    %0 = shape.shape_of %arg0 : tensor<?x7xf32> -> !shape.shape
// CHECK-NEXT:    %1 = shape.get_extent %0, %c0 : !shape.shape, !shape.size -> !shape.size
// CHECK-NEXT:    return %c7, %1 : index, !shape.size
// CHECK-NEXT:  }

// -----

func.func @quantization(%x: tensor<4x!quant.uniform<i8:f32, 0.5:3>>, %opaque: !tfr.tensor) -> (!tfr.tensor, !tfr.tensor, !tfr.tensor, !tfr.tensor) {
  %0 = "tfr.cast"(%x) : (tensor<4x!quant.uniform<i8:f32, 0.5:3>>) -> !tfr.tensor
  %raw = tfr.quant_raw_data(%0) : (!tfr.tensor) -> !tfr.tensor
  %stays = tfr.quant_raw_data(%opaque) : (!tfr.tensor) -> !tfr.tensor
  %scale, %zero_point = tfr.quant_qparam(%0) : (!tfr.tensor) -> (!tfr.tensor, !tfr.tensor)
  %out = arith.constant 2.0 : f32
  %scales = "tfr.build_list"(%scale, %scale) : (!tfr.tensor, !tfr.tensor) -> !tfr.tensor_list
  %factor = tfr.quant_scale_factor(%out, %scales) : (f32, !tfr.tensor_list) -> !tfr.tensor
  return %raw, %stays, %zero_point, %factor : !tfr.tensor, !tfr.tensor, !tfr.tensor, !tfr.tensor
}
// CHECK-LABEL: func.func @quantization(%arg0: tensor<4x!quant.uniform<i8:f32, 5.000000e-01:3>>, %arg1: !tfr.tensor) -> (!tfr.tensor, !tfr.tensor, !tfr.tensor, !tfr.tensor) {
// CHECK-NEXT:    %cst = "tf.Const"() <{value = dense<1.250000e-01> : tensor<f32>}> : () -> tensor<f32>
// CHECK-NEXT:    %cst_0 = "tf.Const"() <{value = dense<3> : tensor<i32>}> : () -> tensor<i32>
// CHECK-NEXT:    %0 = "tfr.cast"(%arg0) : (tensor<4x!quant.uniform<i8:f32, 5.000000e-01:3>>) -> !tfr.tensor
// CHECK-NEXT:    %1 = tfr.quant_raw_data(%arg1) : (!tfr.tensor) -> !tfr.tensor
// CHECK-NEXT:    %2 = "tfr.cast"(%cst_0) : (tensor<i32>) -> !tfr.tensor
// CHECK-NEXT:    %3 = "tfr.cast"(%cst) : (tensor<f32>) -> !tfr.tensor
// CHECK-NEXT:    return %0, %1, %2, %3 : !tfr.tensor, !tfr.tensor, !tfr.tensor, !tfr.tensor
// CHECK-NEXT:  }

// -----

func.func @rescale(%x: !tfr.tensor, %scale: !tfr.tensor) -> !tfr.tensor {
  %zero_point = arith.constant -5 : i64
  %0 = tfr.quant_rescale(%x, %scale, %zero_point) : (!tfr.tensor, !tfr.tensor, i64) -> !tfr.tensor
  return %0 : !tfr.tensor
}
// CHECK-LABEL: func.func @rescale(%arg0: !tfr.tensor, %arg1: !tfr.tensor) -> !tfr.tensor {
// CHECK-NEXT:    %0 = tfr.constant i32 -> !tfr.attr
// CHECK-NEXT:    %1 = tfr.constant f32 -> !tfr.attr
// CHECK-NEXT:    %false = arith.constant false
// CHECK-NEXT:    %cst = "tf.Const"() <{value = dense<-5> : tensor<i64>}> : () -> tensor<i64>
// CHECK-NEXT:    %2 = "tfr.cast"(%cst) : (tensor<i64>) -> !tfr.tensor
// CHECK-NEXT:    %3 = tfr.call @tf__cast(%arg0, %1, %false) : (!tfr.tensor, !tfr.attr, i1) -> !tfr.tensor
// CHECK-NEXT:    %4 = tfr.call @tf__mul(%3, %arg1) : (!tfr.tensor, !tfr.tensor) -> !tfr.tensor
// CHECK-NEXT:    %5 = tfr.call @tf__round(%4) : (!tfr.tensor) -> !tfr.tensor
// CHECK-NEXT:    %6 = tfr.call @tf__cast(%2, %1, %false) : (!tfr.tensor, !tfr.attr, i1) -> !tfr.tensor
// CHECK-NEXT:    %7 = tfr.call @tf__add(%5, %6) : (!tfr.tensor, !tfr.tensor) -> !tfr.tensor
// CHECK-NEXT:    %8 = tfr.call @tf__cast(%7, %0, %false) : (!tfr.tensor, !tfr.attr, i1) -> !tfr.tensor
// CHECK-NEXT:    return %8 : !tfr.tensor
// CHECK-NEXT:  }
