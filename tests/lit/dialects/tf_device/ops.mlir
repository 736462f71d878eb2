// RUN: pyopt %s --split-input-file --verify-diagnostics --inline | FileCheck %s
// Each op prints back, and a call on another device is not inlined.

// CHECK-LABEL: func.func @all(
// CHECK-NEXT:    %0:2 = tf_device.replicate([%arg0, %arg1] as %arg2: tensor<f32>, %arg1 as %arg3: tensor<f32>) {devices = {D = ["a", "b"]}, n = 2 : i32} {
// CHECK-NEXT:      "tf_device.launch"() <{device = "D"}> ({
// CHECK-NEXT:        "tf_device.launch_func"(%arg2) <{device = "D", func = @same}>
// CHECK:         tf_device.replicate {n = 3 : i32} {
// CHECK-NEXT:      tf_device.return
// CHECK:         "tf_device.parallel_execute"() ({
// CHECK-NEXT:      "tf_device.cluster"() ({
// CHECK-NEXT:        "tf_device.cluster_func"(%arg0) <{func = @same}>
func.func @all(%x: tensor<f32>, %y: tensor<f32>) {
  %both:2 = tf_device.replicate(%y as %packed: tensor<f32>, [%x, %y] as %own: tensor<f32>) {n = 2 : i32, devices = {D = ["a", "b"]}} {
    %launched = "tf_device.launch"() ({
      %0 = "tf_device.launch_func"(%own) {device = "D", func = @same} : (tensor<f32>) -> tensor<f32>
      tf_device.return %0 : tensor<f32>
    }) {device = "D"} : () -> tensor<f32>
    tf_device.return %launched : tensor<f32>
  }
  tf_device.replicate {n = 3 : i32} {}
  "tf_device.parallel_execute"() ({
    "tf_device.cluster"() ({
      %0 = "tf_device.cluster_func"(%x) {func = @same} : (tensor<f32>) -> tensor<f32>
      tf_device.return
    }) : () -> ()
    tf_device.return
  }, {
    tf_device.return
  }) : () -> ()
  return
}
func.func @same(%x: tensor<f32>) -> tensor<f32> {
  return %x : tensor<f32>
}

// -----

func.func @too_few(%x: tensor<f32>) {
  // expected-error @+1 {{expects number of operands for replicated input 0 to be 'n' (2), got 1}}
  tf_device.replicate([%x] as %own: tensor<f32>) {n = 2 : i32} {}
  return
}

// -----

func.func @results(%x: tensor<f32>) {
  // expected-error @+1 {{expects number of results (1) to be equal to 'n' * number of terminator operands (2 * 1)}}
  %0 = "tf_device.replicate"() <{n = 2 : i32, operandSegmentSizes = array<i32: 0, 0>}> ({
    tf_device.return %x : tensor<f32>
  }) : () -> tensor<f32>
  return
}
