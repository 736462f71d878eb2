// RUN: pyopt %s --split-input-file 2>%t | FileCheck %s
// RUN: FileCheck %s --check-prefix=WARNING < %t

// Lines of one shape may tie their results to different operands.

// CHECK-LABEL: @ties
// CHECK-NEXT: -> %arg0
// CHECK-NEXT: -> %arg1
// CHECK-NEXT: -> %1
// CHECK-NEXT: flow.tensor.update %arg0, %arg1[%arg2] : tensor<4xf32> -> %arg1 as tensor<4xf32>
func.func @ties(%a: tensor<4xf32>, %b: tensor<4xf32>, %i: index) {
  %0 = flow.dispatch @e::@f(%a, %b) : (tensor<4xf32>, tensor<4xf32>) -> %a
  %1 = flow.dispatch @e::@f(%a, %b) : (tensor<4xf32>, tensor<4xf32>) -> %b
  %2 = flow.dispatch @e::@f(%a, %1#0) : (tensor<4xf32>, tensor<4xf32>) -> (%1 as tensor<4xf32>)
  %3 = flow.tensor.update %a, %b[%i] : tensor<4xf32> -> tensor<4xf32>
  return
}

// -----

// A name cannot say which of two equal operands is tied, so that op stays in generic form.

// CHECK-LABEL: @same_operand_twice
// CHECK-NEXT: "flow.dispatch"(%arg0, %arg0) {{.*}} tied_operands = [1 : index]
// CHECK-NEXT: flow.dispatch @e::@f(%arg0, %0) : (tensor<f32>, tensor<f32>) -> %0
// CHECK-NEXT: flow.dispatch @e::@f(%arg0, %arg0) : (tensor<f32>, tensor<f32>) -> %arg0
func.func @same_operand_twice(%a: tensor<f32>) {
  %0 = "flow.dispatch"(%a, %a) <{entry_points = [@e::@f], operandSegmentSizes = array<i32: 0, 2, 0, 0>, tied_operands = [1 : index]}> : (tensor<f32>, tensor<f32>) -> tensor<f32>
  %1 = flow.dispatch @e::@f(%a, %0) : (tensor<f32>, tensor<f32>) -> %0
  %2 = flow.dispatch @e::@f(%a, %a) : (tensor<f32>, tensor<f32>) -> %a
  return
}

// -----

// A kernel's names are its own.

// CHECK-LABEL: @shadowing
// CHECK: (%arg1: index) {
// CHECK-NEXT: "acme.use"(%arg1)
func.func @shadowing(%n: index) {
  flow.dispatch.workgroups(%n) : (index) -> () = (%n: index) {
    "acme.use"(%n) : (index) -> ()
    flow.return
  }
  return
}

// -----

// Each export has its own name, and an alias is not taken for it.

// CHECK: flow.executable public @e {
// CHECK-NEXT: flow.executable.export public @f
// CHECK-NEXT: flow.executable.export public @g
// CHECK-NEXT: flow.executable.export public @h as("f2")
// CHECK-NEXT: flow.executable.export public @i
// CHECK-NOT: as(
flow.executable @e {
  flow.executable.export @f
  flow.executable.export @g
  flow.executable.export @h as("f2")
  flow.executable.export @i as("i")
}

// -----

// What older releases print is carried.

// CHECK-LABEL: @older
// CHECK-NEXT: flow.tensor.constant dense<1> : tensor<2xi8> -> tensor<?xi8>
// CHECK-NEXT: flow.dispatch.tie_shape %arg0 : !flow.dispatch.tensor<readonly:tensor<?xf32>>{%arg1}
// CHECK-NEXT: flow.dispatch.tensor.load
// WARNING: warning: 'flow.tensor.constant' does not fit
// WARNING-NOT: warning
func.func @older(%d: !flow.dispatch.tensor<readonly:tensor<?xf32>>, %n: index) {
  %0 = flow.tensor.constant dense<1> : tensor<2xi8> -> tensor<?xi8>
  %1 = flow.dispatch.tie_shape %d : !flow.dispatch.tensor<readonly:tensor<?xf32>>{%n}
  %2 = flow.dispatch.tensor.load %1, offsets = [0], sizes = [1], strides = [1] : !flow.dispatch.tensor<readonly:tensor<?xf32>>{%n} -> tensor<1xf32>
  return
}
