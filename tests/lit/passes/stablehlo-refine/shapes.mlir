// RUN: pyopt %s --split-input-file --verify-diagnostics --stablehlo-refine-shapes | FileCheck %s

func.func @sizes_are_computed(%x: tensor<3x4xf32>, %zero: tensor<f32>) -> (tensor<?xf32>, tensor<?x?xi8>, tensor<f32>) {
  %rows = stablehlo.get_dimension_size %x, dim = 0 : (tensor<3x4xf32>) -> tensor<i32>
  %four = stablehlo.constant dense<4> : tensor<i32>
  %count = stablehlo.multiply %rows, %four : tensor<i32>
  %shape = stablehlo.reshape %count : (tensor<i32>) -> tensor<1xi32>
  %flat = stablehlo.dynamic_reshape %x, %shape : (tensor<3x4xf32>, tensor<1xi32>) -> tensor<?xf32>
  %padded = stablehlo.dynamic_pad %flat, %zero, %shape, %shape, %shape : (tensor<?xf32>, tensor<f32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<?xf32>
  %bytes = stablehlo.bitcast_convert %flat : (tensor<?xf32>) -> tensor<?x?xi8>
  %half = stablehlo.constant dense<0.5> : tensor<f32>
  %floats_stay = stablehlo.add %half, %half : tensor<f32>
  return %padded, %bytes, %floats_stay : tensor<?xf32>, tensor<?x?xi8>, tensor<f32>
}
// CHECK-LABEL: func.func @sizes_are_computed
// CHECK-SAME:    -> (tensor<168xf32>, tensor<12x4xi8>, tensor<f32>)
// CHECK-NEXT:    stablehlo.constant dense<12> : tensor<1xi32>
// CHECK-NEXT:    stablehlo.dynamic_reshape {{.*}} -> tensor<12xf32>
// CHECK:         stablehlo.add

// -----

func.func @undefined_sizes_stay_open() -> tensor<?xf32> {
  %zero = stablehlo.constant dense<0> : tensor<1xi32>
  %size = stablehlo.divide %zero, %zero : tensor<1xi32>
  %0 = stablehlo.dynamic_iota %size, dim = 0 : (tensor<1xi32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}
// CHECK-LABEL: func.func @undefined_sizes_stay_open() -> tensor<?xf32>
// CHECK:         stablehlo.divide

// -----

func.func @control_flow(%x: tensor<4xf32>, %p: tensor<i1>, %y: tensor<5xf32>) -> (tensor<?xf32>, tensor<?xf32>) {
  %open = stablehlo.convert %x : (tensor<4xf32>) -> tensor<?xf32>
  %size = stablehlo.constant dense<4> : tensor<1xi32>
  %0:2 = stablehlo.while(%n = %size, %v = %open) : tensor<1xi32>, tensor<?xf32> cond {
    stablehlo.return %p : tensor<i1>
  } do {
    %count = stablehlo.dynamic_iota %n, dim = 0 : (tensor<1xi32>) -> tensor<?xf32>
    stablehlo.return %n, %count : tensor<1xi32>, tensor<?xf32>
  }
  %either = "stablehlo.if"(%p) ({
    stablehlo.return %0#1 : tensor<?xf32>
  }, {
    %unknown = stablehlo.custom_call @anything(%y) : (tensor<5xf32>) -> tensor<?xf32>
    stablehlo.return %unknown : tensor<?xf32>
  }) : (tensor<i1>) -> tensor<?xf32>
  return %0#1, %either : tensor<?xf32>, tensor<?xf32>
}
// CHECK-LABEL: func.func @control_flow
// CHECK-SAME:    -> (tensor<4xf32>, tensor<?xf32>)
// CHECK:         stablehlo.while({{.*}}) : tensor<1xi32>, tensor<4xf32>
// CHECK:           stablehlo.dynamic_iota %c, {{.*}} -> tensor<4xf32>

// -----

func.func @other_dialects_keep_their_types(%x: tensor<4xf32>) -> tensor<?xf32> {
  %shared = stablehlo.negate %x : (tensor<4xf32>) -> tensor<?xf32>
  %theirs = stablehlo.abs %x : (tensor<4xf32>) -> tensor<?xf32>
  acme.use %shared, %theirs : tensor<?xf32>, tensor<?xf32>
  return %shared : tensor<?xf32>
}
// CHECK-LABEL: func.func @other_dialects_keep_their_types(%arg0: tensor<4xf32>) -> tensor<4xf32>
// CHECK-NEXT:    %0 = stablehlo.negate %arg0 : tensor<4xf32>
// CHECK-NEXT:    %1 = stablehlo.convert %0 : (tensor<4xf32>) -> tensor<?xf32>
// CHECK-NEXT:    %2 = stablehlo.abs %arg0 : (tensor<4xf32>) -> tensor<?xf32>
// CHECK-NEXT:    acme.use %1, %2
// CHECK-NEXT:    return %0

// -----

func.func @collectives_and_bounds(%x: tensor<4xf32>) -> (tensor<?xf32>, tensor<?xf32>, tensor<2x?xf32, #stablehlo.bounds<?, 8>>) {
  %0 = "stablehlo.all_gather"(%x) <{all_gather_dim = 0, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>}> : (tensor<4xf32>) -> tensor<?xf32>
  %partitions_unknown = "stablehlo.all_gather"(%x) <{all_gather_dim = 0, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>, channel_handle = #stablehlo.channel_handle<handle = 1, type = 0>}> : (tensor<4xf32>) -> tensor<?xf32>
  %1 = stablehlo.reshape %0 : (tensor<?xf32>) -> tensor<2x?xf32, #stablehlo.bounds<?, 8>>
  return %0, %partitions_unknown, %1 : tensor<?xf32>, tensor<?xf32>, tensor<2x?xf32, #stablehlo.bounds<?, 8>>
}
// CHECK-LABEL: func.func @collectives_and_bounds(%arg0: tensor<4xf32>) -> (tensor<8xf32>, tensor<?xf32>, tensor<2x4xf32>)

// -----

// A callee gets a copy for each context, and stays if something else refers to it.
func.func @main(%x: tensor<f32>) -> (tensor<?xf32>, tensor<?xf32>, tensor<?xf32>, tensor<?xf32>) {
  %two = stablehlo.constant dense<2> : tensor<i32>
  %three = stablehlo.constant dense<3> : tensor<i32>
  %0 = call @fill(%two, %x) : (tensor<i32>, tensor<f32>) -> tensor<?xf32>
  %1 = call @fill(%three, %x) : (tensor<i32>, tensor<f32>) -> tensor<?xf32>
  %2 = call @fill(%two, %x) : (tensor<i32>, tensor<f32>) -> tensor<?xf32>
  %3 = stablehlo.composite "my.same" %1 {decomposition = @same} : (tensor<?xf32>) -> tensor<?xf32>
  %4 = call @external(%0) : (tensor<?xf32>) -> tensor<?xf32>
  return %4, %1, %2, %3 : tensor<?xf32>, tensor<?xf32>, tensor<?xf32>, tensor<?xf32>
}
func.func private @fill(%n: tensor<i32> {jax.global_constant = "n"}, %x: tensor<f32> {t.kept}) -> tensor<?xf32> {
  %shape = stablehlo.reshape %n : (tensor<i32>) -> tensor<1xi32>
  %0 = stablehlo.dynamic_broadcast_in_dim %x, %shape, dims = [] : (tensor<f32>, tensor<1xi32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}
func.func private @same(%x: tensor<?xf32>) -> tensor<?xf32> {
  return %x : tensor<?xf32>
}
func.func private @external(tensor<?xf32>) -> tensor<?xf32> attributes {t.like = @same}
// CHECK-LABEL: func.func @main(%arg0: tensor<f32>) -> (tensor<?xf32>, tensor<3xf32>, tensor<2xf32>, tensor<3xf32>)
// CHECK-NEXT:    call @fill(%arg0) : (tensor<f32>) -> tensor<2xf32>
// CHECK-NEXT:    stablehlo.convert
// CHECK-NEXT:    call @[[THREE:fill_[0-9]+]](%arg0) : (tensor<f32>) -> tensor<3xf32>
// CHECK-NEXT:    call @fill(%arg0) : (tensor<f32>) -> tensor<2xf32>
// CHECK-NEXT:    stablehlo.composite "my.same" {{.*}} {decomposition = @[[SAME:same_[0-9]+]]} : (tensor<3xf32>) -> tensor<3xf32>
// CHECK:       func.func private @fill(%arg0: tensor<f32> {t.kept}) -> tensor<2xf32>
// CHECK:       func.func private @[[THREE]](%arg0: tensor<f32> {t.kept}) -> tensor<3xf32>
// CHECK:       func.func private @[[SAME]](%arg0: tensor<3xf32>) -> tensor<3xf32>
// CHECK:       func.func private @same(%arg0: tensor<?xf32>) -> tensor<?xf32>

// -----

func.func @main(%x: tensor<4xf32>) -> tensor<?xf32> {
  %size = call @length(%x) : (tensor<4xf32>) -> tensor<1xi32>
  %0 = stablehlo.dynamic_iota %size, dim = 0 : (tensor<1xi32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}
func.func private @length(%x: tensor<4xf32>) -> tensor<1xi32> {
  %0 = stablehlo.get_dimension_size %x, dim = 0 : (tensor<4xf32>) -> tensor<i32>
  %1 = stablehlo.reshape %0 : (tensor<i32>) -> tensor<1xi32>
  return %1 : tensor<1xi32>
}
// CHECK-LABEL: func.func @main(%arg0: tensor<4xf32>) -> tensor<4xf32>
// CHECK-NEXT:    stablehlo.constant dense<4>
// CHECK-NEXT:    stablehlo.dynamic_iota

// -----

func.func @shapes_that_clash(%x: tensor<3xf32>, %y: tensor<4xf32>) -> tensor<?xf32> {
  %0 = stablehlo.negate %x : (tensor<3xf32>) -> tensor<?xf32>
  // expected-error @+1 {{requires the same shape for all operands and results}}
  %1 = stablehlo.add %0, %y : (tensor<?xf32>, tensor<4xf32>) -> tensor<?xf32>
  return %1 : tensor<?xf32>
}

// -----

func.func @a_clash_under_a_static_result(%x: tensor<3xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.negate %x : (tensor<3xf32>) -> tensor<?xf32>
  // expected-error @+1 {{requires the same shape for all operands and results, but got 'tensor<3xf32>', 'tensor<4xf32>'}}
  %1 = stablehlo.add %0, %y : (tensor<?xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----

func.func @an_assertion_explains_the_clash(%x: tensor<3xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %n = stablehlo.get_dimension_size %x, dim = 0 : (tensor<3xf32>) -> tensor<i32>
  %m = stablehlo.get_dimension_size %y, dim = 0 : (tensor<4xf32>) -> tensor<i32>
  %same = stablehlo.compare EQ, %n, %m : (tensor<i32>, tensor<i32>) -> tensor<i1>
  // expected-error @+1 {{the lengths 3 and 4 differ}}
  stablehlo.custom_call @shape_assertion(%same, %n, %m) {error_message = "the lengths {0} and {1} differ", has_side_effect = true} : (tensor<i1>, tensor<i32>, tensor<i32>) -> ()
  %0 = stablehlo.negate %x : (tensor<3xf32>) -> tensor<?xf32>
  // expected-note @+1 {{it follows that 'stablehlo.add' op requires the same shape}}
  %1 = stablehlo.add %0, %y : (tensor<?xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----

func.func @main() {
  call @again() : () -> ()
  return
}
// expected-error @+1 {{Function again is being refined recursively}}
func.func private @again() {
  call @again() : () -> ()
  return
}

// -----

// expected-error @+1 {{'func.func' op must have exactly one block}}
func.func @branches() {
  cf.br ^next
^next:
  return
}
