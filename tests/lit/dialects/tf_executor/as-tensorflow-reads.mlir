// RUN: pyopt %s | FileCheck %s
// What TensorFlow cannot read in its own print is written so that it can.

// CHECK:      tf_executor.ControlTrigger {}
// CHECK-NEXT: "tf_executor.Exit"(%arg0) : (tensor<2xf32>) -> (tensor<*xf32>, !tf_executor.control)
// CHECK-NEXT: "tf_executor._SwitchN"(%arg0, %arg1)
func.func @f(%x: tensor<2xf32>, %i: tensor<*xi32>) {
  tf_executor.graph {
    %0 = tf_executor.ControlTrigger
    %1:2 = tf_executor.Exit %x : (tensor<2xf32>) -> (tensor<*xf32>, !tf_executor.control)
    %2:2 = tf_executor._SwitchN %x, %i of 1 : (tensor<2xf32>, tensor<*xi32>) -> (tensor<2xf32>, !tf_executor.control)
  }
  return
}
