// RUN: pyopt %s --split-input-file --tfr-decompose | FileCheck %s
// An op becomes the body of its tfr.func, with loops over lists unrolled and defaults filled in.

tfr.func @tf__sum_all(%items: !tfr.tensor_list, %negate: i1 {tfr.name = "negate", tfr.default = false}) -> !tfr.tensor {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %count = tfr.get_length %items -> index
  %first = tfr.get_element %items[%c0] : (!tfr.tensor_list, index) -> !tfr.tensor
  %sum = scf.for %i = %c1 to %count step %c1 iter_args(%total = %first) -> !tfr.tensor {
    %item = tfr.get_element %items[%i] : (!tfr.tensor_list, index) -> !tfr.tensor
    %next = tfr.call @tf__add(%total, %item) : (!tfr.tensor, !tfr.tensor) -> !tfr.tensor
    scf.yield %next : !tfr.tensor
  }
  %result = scf.if %negate -> !tfr.tensor {
    %0 = tfr.call @tf__neg(%sum) : (!tfr.tensor) -> !tfr.tensor
    scf.yield %0 : !tfr.tensor
  } else {
    scf.yield %sum : !tfr.tensor
  }
  tfr.return %result : !tfr.tensor
}
func.func @main(%x: tensor<f32>, %y: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %0 = "tf.SumAll"(%x, %y, %x) : (tensor<f32>, tensor<f32>, tensor<f32>) -> tensor<f32>
  %1 = "tf.SumAll"(%y) {negate = true, device = "/CPU:0"} : (tensor<f32>) -> tensor<f32>
  %2 = "tf.Undefined"(%1) : (tensor<f32>) -> tensor<f32>
  return %0, %2 : tensor<f32>, tensor<f32>
}
// CHECK:       tfr.func @tf__sum_all(%arg0: !tfr.tensor_list, %arg1: i1 {tfr.default = false, tfr.name = "negate"}) -> !tfr.tensor {
// CHECK-NEXT:    %c0 = arith.constant 0 : index
// CHECK-NEXT:    %c1 = arith.constant 1 : index
// CHECK-NEXT:    %0 = tfr.get_length %arg0 -> index
// CHECK-NEXT:    %1 = tfr.get_element %arg0[%c0] : (!tfr.tensor_list, index) -> !tfr.tensor
// CHECK-NEXT:    %2 = scf.for %arg2 = %c1 to %0 step %c1 iter_args(%arg3 = %1) -> (!tfr.tensor) {
// CHECK-NEXT:      %4 = tfr.get_element %arg0[%arg2] : (!tfr.tensor_list, index) -> !tfr.tensor
// CHECK-NEXT:      %5 = tfr.call @tf__add(%arg3, %4) : (!tfr.tensor, !tfr.tensor) -> !tfr.tensor
// CHECK-NEXT:      scf.yield %5 : !tfr.tensor
// CHECK-NEXT:    }
// CHECK-NEXT:    %3 = scf.if %arg1 -> (!tfr.tensor) {
// CHECK-NEXT:      %4 = tfr.call @tf__neg(%2) : (!tfr.tensor) -> !tfr.tensor
// CHECK-NEXT:      scf.yield %4 : !tfr.tensor
// CHECK-NEXT:    } else {
// CHECK-NEXT:      scf.yield %2 : !tfr.tensor
// CHECK-NEXT:    }
// CHECK-NEXT:    tfr.return %3 : !tfr.tensor
// CHECK-NEXT:  }
// CHECK-NEXT:  func.func @main(%arg0: tensor<f32>, %arg1: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
// CHECK-NEXT:    %0 = "tfr.cast"(%arg0) : (tensor<f32>) -> !tfr.tensor
// CHECK-NEXT:    %1 = "tfr.cast"(%arg1) : (tensor<f32>) -> !tfr.tensor
// CHECK-NEXT:    %2 = "tfr.cast"(%arg0) : (tensor<f32>) -> !tfr.tensor
// CHECK-NEXT:    %3 = tfr.call @tf__add(%0, %1) : (!tfr.tensor, !tfr.tensor) -> !tfr.tensor
// CHECK-NEXT:    %4 = tfr.call @tf__add(%3, %2) : (!tfr.tensor, !tfr.tensor) -> !tfr.tensor
// CHECK-NEXT:    %5 = "tfr.cast"(%4) : (!tfr.tensor) -> tensor<f32>
// CHECK-NEXT:    %6 = "tfr.cast"(%arg1) : (tensor<f32>) -> !tfr.tensor
// CHECK-NEXT:    %7 = tfr.call @tf__neg(%6) {device = "/CPU:0"} : (!tfr.tensor) -> !tfr.tensor
// CHECK-NEXT:    %8 = "tfr.cast"(%7) : (!tfr.tensor) -> tensor<f32>
// CHECK-NEXT:    %9 = "tf.Undefined"(%8) : (tensor<f32>) -> tensor<f32>
// CHECK-NEXT:    return %5, %9 : tensor<f32>, tensor<f32>
// CHECK-NEXT:  }

// -----

func.func @relu6_range() -> (!tfr.tensor, !tfr.tensor) {
  %name = tfr.constant "RELU6" -> !tfr.attr
  %scale = arith.constant 0.25 : f32
  %zero_point = arith.constant 110 : i64
  %min, %max = tfr.quant_act_range(%name, %scale, %zero_point) : (!tfr.attr, f32, i64) -> (!tfr.tensor, !tfr.tensor)
  return %min, %max : !tfr.tensor, !tfr.tensor
}
// CHECK-LABEL: func.func @relu6_range() -> (!tfr.tensor, !tfr.tensor) {
// CHECK-NEXT:    %c110_i32 = arith.constant 110 : i32
// CHECK-NEXT:    %c127_i32 = arith.constant 127 : i32
// CHECK-NEXT:    %0 = "tfr.constant_tensor"(%c110_i32) : (i32) -> !tfr.tensor
// CHECK-NEXT:    %1 = "tfr.constant_tensor"(%c127_i32) : (i32) -> !tfr.tensor
// CHECK-NEXT:    return %0, %1 : !tfr.tensor, !tfr.tensor
// CHECK-NEXT:  }
