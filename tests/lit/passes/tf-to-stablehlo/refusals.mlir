// RUN: pyopt %s --split-input-file --verify-diagnostics --tf-to-stablehlo -o /dev/null

func.func @main(%x: tensor<f32>) -> tensor<f32> {
  // expected-warning @below {{'tf.MyOp' is not converted}}
  // expected-error @below {{'tf.MyOp' op could not be lowered}}
  %0 = "tf.MyOp"(%x) : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}

// -----

// expected-error @below {{argument 0 of @main is a variable of no known type; --tf-refine-arguments states it}}
func.func @main(%v: tensor<*x!tf_type.resource>) {
  return
}

// -----

!var = tensor<!tf_type.resource<tensor<f32>>>
func.func @main(%a: !var, %b: !var, %p: tensor<i1>) -> tensor<f32> {
  %either = "tf.IfRegion"(%p) ({
    // expected-error @below {{takes a variable, whose value cannot be followed through it}}
    "tf.Yield"(%a) : (!var) -> ()
  }, {
    "tf.Yield"(%b) : (!var) -> ()
  }) {is_stateless = true} : (tensor<i1>) -> !var
  %0 = "tf.ReadVariableOp"(%either) : (!var) -> tensor<f32>
  return %0 : tensor<f32>
}

// -----

!list = tensor<!tf_type.variant<tensor<*xf32>>>
func.func @main(%x: tensor<f32>, %p: tensor<i1>) -> tensor<f32> {
  %any = "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> tensor<i32>
  %empty = "tf.EmptyTensorList"(%any, %any) : (tensor<i32>, tensor<i32>) -> !list
  %full = "tf.WhileRegion"(%empty) ({
  ^bb0(%list: !list):
    "tf.Yield"(%p) : (tensor<i1>) -> ()
  }, {
  ^bb0(%list: !list):
    // expected-error @below {{may grow its list without a bound that is known}}
    // expected-note @below {{maximum_iterations}}
    %longer = "tf.TensorListPushBack"(%list, %x) : (!list, tensor<f32>) -> !list
    "tf.Yield"(%longer) : (!list) -> ()
  }) {is_stateless = true} : (!list) -> !list
  %0:2 = "tf.TensorListPopBack"(%full, %any) : (!list, tensor<i32>) -> (!list, tensor<f32>)
  return %0#1 : tensor<f32>
}

// -----

!list = tensor<!tf_type.variant<tensor<*xf32>>>
func.func @main(%x: tensor<2xf32>, %y: tensor<3xf32>, %i: tensor<i32>) -> tensor<*xf32> {
  %any = "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> tensor<i32>
  %empty = "tf.EmptyTensorList"(%any, %any) : (tensor<i32>, tensor<i32>) -> !list
  %0 = "tf.TensorListPushBack"(%empty, %x) : (!list, tensor<2xf32>) -> !list
  // expected-error @below {{has 'tensor<2xf32>' and 'tensor<3xf32>' in one list}}
  %1 = "tf.TensorListPushBack"(%0, %y) : (!list, tensor<3xf32>) -> !list
  %2 = "tf.TensorListGetItem"(%1, %i, %any) : (!list, tensor<i32>, tensor<i32>) -> tensor<*xf32>
  return %2 : tensor<*xf32>
}

// -----

!list = tensor<!tf_type.variant<tensor<*xf32>>>
func.func @main(%x: tensor<1x2xf32>, %shape: tensor<1xi32>, %i: tensor<i32>) -> tensor<*xf32> {
  %any = "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> tensor<i32>
  %two = "tf.Const"() {value = dense<2> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.TensorListFromTensor"(%x, %any) : (tensor<1x2xf32>, tensor<i32>) -> !list
  %1 = "tf.TensorListResize"(%0, %two) : (!list, tensor<i32>) -> !list
  // expected-error @below {{needs a constant for 'element_shape'}}
  %2 = "tf.TensorListGetItem"(%1, %i, %shape) : (!list, tensor<i32>, tensor<1xi32>) -> tensor<*xf32>
  return %2 : tensor<*xf32>
}
