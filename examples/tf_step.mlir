// TensorFlow 2.22's tf.mlir.experimental.convert_function, with no passes, of:
//   def step(x):
//       tf.exp(x)
//       y = w * x
//       w.assign_sub(y)
//       return y
module attributes {tf.versions = {bad_consumers = [], min_consumer = 0 : i32, producer = 2474 : i32}} {
  func.func @__inference_step_14(%arg0: tensor<f32> {tf._user_specified_name = "x"}, %arg1: tensor<*x!tf_type.resource> {tf._user_specified_name = "resource"}) -> tensor<*xf32> attributes {allow_soft_placement = false, tf.entry_function = {control_outputs = "ReadVariableOp,AssignSubVariableOp", inputs = "x,readvariableop_resource", outputs = "identity_RetVal"}} {
    %0 = tf_executor.graph {
      %outputs, %control = tf_executor.island wraps "tf.ReadVariableOp"(%arg1) {device = ""} : (tensor<*x!tf_type.resource>) -> tensor<*xf32>
      %outputs_0, %control_1 = tf_executor.island wraps "tf.Exp"(%arg0) {device = ""} : (tensor<f32>) -> tensor<*xf32>
      %outputs_2, %control_3 = tf_executor.island wraps "tf.Mul"(%outputs, %arg0) {device = ""} : (tensor<*xf32>, tensor<f32>) -> tensor<*xf32>
      %control_4 = tf_executor.island(%control) wraps "tf.AssignSubVariableOp"(%arg1, %outputs_2) {device = ""} : (tensor<*x!tf_type.resource>, tensor<*xf32>) -> ()
      %control_5 = tf_executor.island(%control, %control_4) wraps "tf.NoOp"() {device = ""} : () -> ()
      %outputs_6, %control_7 = tf_executor.island(%control_5) wraps "tf.Identity"(%outputs_2) {device = ""} : (tensor<*xf32>) -> tensor<*xf32>
      tf_executor.fetch %outputs_6, %control, %control_4 : tensor<*xf32>, !tf_executor.control, !tf_executor.control
    }
    return %0 : tensor<*xf32>
  }
}
