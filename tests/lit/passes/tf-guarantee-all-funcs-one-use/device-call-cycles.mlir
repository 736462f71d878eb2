// RUN: pyopt %s --split-input-file --verify-diagnostics --tf-guarantee-all-funcs-one-use

// expected-error @+1 {{A recursive call graph cannot be transformed}}
module {
  func.func @remote(%target: tensor<!tf_type.string>) {
    "tf.RemoteCall"(%target) {f = @cluster} : (tensor<!tf_type.string>) -> ()
    return
  }
  func.func @cluster() {
    "tf_device.cluster_func"() {func = @launched} : () -> ()
    return
  }
  func.func @launched() {
    %target = "tf.Target"() : () -> tensor<!tf_type.string>
    "tf.XlaLaunchV2"(%target) {function = @remote} : (tensor<!tf_type.string>) -> ()
    return
  }
}
