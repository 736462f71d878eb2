// RUN: pyopt %s --split-input-file --cse --canonicalize | FileCheck %s
// RUN: pyopt %s --split-input-file --carry-dialects=affine,flow,iree_tensor_ext,math,memref,stablehlo,tensor,util --cse --canonicalize | FileCheck %s

// An op without results, and without its dialect prefix, is not part of the dead op before it.

func.func @f(%a: f32, %c: i1) {
  emitc.if %c {
    %0 = math.exp %a : f32
    verbatim "launch();"
  }
  return
}

// CHECK: verbatim "launch();"
// CHECK-LABEL: {{^// -+$}}

// -----

// Nor is an op on the same line.

func.func @f(%a: f32, %m: memref<f32>) {
  %0 = math.exp %a : f32 memref.store %a, %m[] : memref<f32>
  return
}

// CHECK: memref.store
// CHECK-LABEL: {{^// -+$}}

// -----

// The operands of emitc.expression name its region's arguments, so no name may come twice.

func.func @difference(%a: i32) -> i32 {
  %x = arith.muli %a, %a : i32
  %y = arith.muli %a, %a : i32
  %r = emitc.expression %x, %y : (i32, i32) -> i32 {
    %0 = emitc.sub %x, %y : (i32, i32) -> i32
    emitc.yield %0 : i32
  }
  return %r : i32
}

// CHECK: emitc.expression %[[X:[a-z0-9_]+]]
// CHECK-NOT: , %[[X]] :
// CHECK-SAME: -> i32
// CHECK-LABEL: {{^// -+$}}

// -----

// Two arguments of an isolated region stay two when the outer values that share their names are merged.

func.func @gap(%x: i32, %y: i32, %w: index) -> tensor<i32> {
  %a = arith.addi %x, %x : i32
  %b = arith.addi %x, %x : i32
  %r = flow.dispatch.workgroups[%w](%x, %y) : (i32, i32) -> tensor<i32> =
      (%a: i32, %b: i32, %out: !iree_tensor_ext.dispatch.tensor<writeonly:tensor<i32>>) {
    %d = arith.subi %a, %b : i32
    %t = tensor.from_elements %d : tensor<i32>
    iree_tensor_ext.dispatch.tensor.store %t, %out, offsets = [], sizes = [], strides = [] : tensor<i32> -> !iree_tensor_ext.dispatch.tensor<writeonly:tensor<i32>>
    flow.return
  }
  return %r : tensor<i32>
}

// CHECK: flow.dispatch.workgroups
// CHECK-NEXT: (%[[A:[a-z0-9_]+]]: i32,
// CHECK-NOT: %[[A]]:
// CHECK-SAME: writeonly
// CHECK-NEXT: arith.subi %[[A]],
// CHECK-NOT: %[[A]] :
// CHECK-SAME: i32
// CHECK-LABEL: {{^// -+$}}

// -----

// The region has an argument named %n of its own, however it is spaced.

func.func @f(%x: index) -> tensor<4xf32> {
  %n = arith.constant 7 : index
  %0 = flow.dispatch.workgroups[%x](%x) : (index) -> tensor<4xf32> =
      (%n : index, %o : !iree_tensor_ext.dispatch.tensor<writeonly:tensor<4xf32>>) {
    %s = arith.addi %n, %n : index
    "t.use"(%s) : (index) -> ()
    flow.return
  }
  return %0 : tensor<4xf32>
}

// CHECK: flow.dispatch.workgroups
// CHECK-NOT: arith.constant 14
// CHECK: arith.addi
// CHECK-LABEL: {{^// -+$}}

// -----

// A result is tied to an operand by name, so two operands may not get one name in custom form.

util.func public @f(%n: index) -> (tensor<4xf32>) {
  %a = tensor.empty() : tensor<4xf32>
  %b = tensor.empty() : tensor<4xf32>
  %0 = flow.dispatch.workgroups[%n](%a, %b) : (tensor<4xf32>, tensor<4xf32>) -> %b =
      (%x: !iree_tensor_ext.dispatch.tensor<readonly:tensor<4xf32>>, %y: !iree_tensor_ext.dispatch.tensor<readwrite:tensor<4xf32>>) {
    flow.return
  }
  util.return %0 : tensor<4xf32>
}

// CHECK-NOT: ](%[[SAME:[a-z0-9_]+]], %[[SAME]]) : (tensor<4xf32>, tensor<4xf32>) -> %
// CHECK: flow.return
// CHECK-LABEL: {{^// -+$}}

// -----

// A line break does not make a dead op of the rest.

func.func @f(%a: tensor<4xf32>, %z: tensor<f32>) -> tensor<f32> {
  %0 = stablehlo.reduce(%a init: %z) applies
    stablehlo.add across dimensions = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}

// CHECK: applies
// CHECK: stablehlo.add across dimensions = [0]
// CHECK-LABEL: {{^// -+$}}

// -----

// A binding cannot be written `%0#1`, so results that it may shadow get a name each.

func.func @second() {
  %lo, %hi = "acme.pair"() : () -> (i32, i32)
  acme.kernel(%hi) = (%hi: i32) {
    acme.use %hi
  }
  return
}

// CHECK: acme.kernel(%1) = (%1: i32) {
// CHECK-NEXT: acme.use %1
// CHECK-LABEL: {{^// -+$}}

// -----

// In one `scf.if`, the first result would no longer be at the top level, where it is a symbol.

func.func private @ask() -> index
func.func @symbol(%p: i1, %m: memref<?xf32>, %v: f32, %n: index) {
  %r = scf.if %p -> index {
    %a = func.call @ask() : () -> index
    scf.yield %a : index
  } else {
    scf.yield %n : index
  }
  scf.if %p {
    affine.store %v, %m[symbol(%r)] : memref<?xf32>
  }
  return
}

// CHECK: %[[R:[0-9]+]] = scf.if
// CHECK: scf.if
// CHECK-NEXT: symbol(%[[R]])
