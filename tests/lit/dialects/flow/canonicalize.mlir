// RUN: pyopt %s --canonicalize | FileCheck %s

// CHECK-LABEL: @reshapes
// CHECK-NEXT: %[[A:.*]] = flow.tensor.reshape %arg1 : tensor<?x?xf32>{%arg2, %arg3} -> tensor<?x?xf32>{%arg3, %arg2}
// CHECK-NEXT: %[[B:.*]] = flow.tensor.bitcast %arg0 : tensor<4xf32> -> tensor<2x2xi32>
// CHECK-NEXT: %[[C:.*]] = flow.tensor.reshape %arg0 : tensor<4xf32> -> tensor<1x4xf32>
// CHECK-NEXT: return %arg0, %arg1, %[[A]], %[[B]], %[[C]]
func.func @reshapes(%s: tensor<4xf32>, %t: tensor<?x?xf32>, %m: index, %n: index) -> (tensor<4xf32>, tensor<?x?xf32>, tensor<?x?xf32>, tensor<2x2xi32>, tensor<1x4xf32>) {
  %square = flow.tensor.reshape %s : tensor<4xf32> -> tensor<2x2xf32>
  %back = flow.tensor.reshape %square : tensor<2x2xf32> -> tensor<4xf32>
  %same = flow.tensor.reshape %t : tensor<?x?xf32>{%m, %n} -> tensor<?x?xf32>{%m, %n}
  %swapped = flow.tensor.reshape %t : tensor<?x?xf32>{%m, %n} -> tensor<?x?xf32>{%n, %m}
  %bits = flow.tensor.bitcast %square : tensor<2x2xf32> -> tensor<2x2xi32>
  %floats = flow.tensor.bitcast %bits : tensor<2x2xi32> -> tensor<1x4xf32>
  return %back, %same, %swapped, %bits, %floats : tensor<4xf32>, tensor<?x?xf32>, tensor<?x?xf32>, tensor<2x2xi32>, tensor<1x4xf32>
}

// A lone dynamic dimension follows from the others, unless the tensor is empty.
// CHECK-LABEL: @lone_dimension
// CHECK-NEXT: %[[EMPTY:.*]] = flow.tensor.reshape %arg1
// CHECK-NEXT: return %arg0, %[[EMPTY]]
func.func @lone_dimension(%t: tensor<?x2xf32>, %e: tensor<?x0xf32>, %m: index, %n: index) -> (tensor<?x2xf32>, tensor<?x0xf32>) {
  %0 = flow.tensor.reshape %t : tensor<?x2xf32>{%m} -> tensor<?x2xf32>{%n}
  %1 = flow.tensor.reshape %e : tensor<?x0xf32>{%m} -> tensor<?x0xf32>{%n}
  return %0, %1 : tensor<?x2xf32>, tensor<?x0xf32>
}

// CHECK-LABEL: @dimensions
// CHECK: %[[ASKED:.*]] = tensor.dim %{{.*}}, %arg1
// CHECK-NEXT: return %arg1, %[[ASKED]]
func.func @dimensions(%m: index, %n: index) -> (index, index) {
  %c2 = arith.constant 2 : index
  %0:2 = flow.dispatch @e::@f() : () -> (tensor<?xf32>{%m}, tensor<?x4x?xf32>{%m, %n})
  %1 = tensor.dim %0#1, %c2 : tensor<?x4x?xf32>
  %2 = tensor.dim %0#1, %n : tensor<?x4x?xf32>
  return %1, %2 : index, index
}

// CHECK-LABEL: @elements
// CHECK: %[[OTHER:.*]] = flow.tensor.load %{{.*}}[%arg3]
// CHECK-NEXT: %[[SPLAT:.*]] = flow.tensor.splat %arg1 : tensor<2x2xf32>
// CHECK-NEXT: return %arg1, %[[OTHER]], %arg1, %[[SPLAT]]
func.func @elements(%s: tensor<4xf32>, %x: f32, %i: index, %j: index) -> (f32, f32, f32, tensor<2x2xf32>) {
  %stored = flow.tensor.store %x, %s[%i] : tensor<4xf32>
  %0 = flow.tensor.load %stored[%i] : tensor<4xf32>
  %1 = flow.tensor.load %stored[%j] : tensor<4xf32>
  %splat = flow.tensor.splat %x : tensor<4xf32>
  %2 = flow.tensor.load %splat[%j] : tensor<4xf32>
  %3 = flow.tensor.reshape %splat : tensor<4xf32> -> tensor<2x2xf32>
  return %0, %1, %2, %3 : f32, f32, f32, tensor<2x2xf32>
}

// CHECK-LABEL: @constants
// CHECK-DAG: arith.constant dense<[1, 2, 2, 3]>
// CHECK-DAG: arith.constant 3 : i32
// CHECK: flow.tensor.load %{{.*}}[%c4]
// CHECK-NEXT: flow.tensor.constant #flow.parameter
// CHECK-NEXT: flow.tensor.dynamic_constant
func.func @constants() -> (tensor<4xi32>, i32, i32, tensor<4xi32>, tensor<?xi32>) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %t = flow.tensor.dynamic_constant dense<[1, 2, 3, 4]> : tensor<4xi32> -> tensor<4xi32>
  %copy = flow.tensor.clone %t : tensor<4xi32>
  %middle = flow.tensor.slice %copy[%c1 for %c2] : tensor<4xi32> -> tensor<2xi32>
  %0 = flow.tensor.update %middle, %t[%c2] : tensor<2xi32> -> %t as tensor<4xi32>
  %1 = flow.tensor.load %t[%c2] : tensor<4xi32>
  %outside = flow.tensor.load %t[%c4] : tensor<4xi32>
  %parameter = flow.tensor.constant #flow.parameter.named<"weights"> : tensor<4xi32>
  %hidden = flow.tensor.dynamic_constant dense<1> : tensor<4xi32> -> tensor<?xi32>
  return %0, %1, %outside, %parameter, %hidden : tensor<4xi32>, i32, i32, tensor<4xi32>, tensor<?xi32>
}

// CHECK-LABEL: @blocks
// CHECK: %[[PART:.*]] = flow.tensor.slice %arg0[%c0 for %arg3]
// CHECK-NEXT: %[[PATCHED:.*]] = flow.tensor.update %[[PART]]
// CHECK-NEXT: return %arg0, %arg1, %arg0, %[[PATCHED]]
func.func @blocks(%t: tensor<?xf32>, %u: tensor<?xf32>, %n: index, %m: index) -> (tensor<?xf32>, tensor<?xf32>, tensor<?xf32>, tensor<?xf32>) {
  %c0 = arith.constant 0 : index
  %all = flow.tensor.slice %t[%c0 for %n] : tensor<?xf32>{%n} -> tensor<?xf32>{%n}
  %part = flow.tensor.slice %t[%c0 for %m] : tensor<?xf32>{%n} -> tensor<?xf32>{%m}
  %0 = flow.tensor.update %u, %t[%c0] : tensor<?xf32>{%n} -> %t as tensor<?xf32>{%n}
  %1 = flow.tensor.update %u, %t[%m] : tensor<?xf32>{%c0} -> %t as tensor<?xf32>{%n}
  %2 = flow.tensor.update %part, %u[%c0] : tensor<?xf32>{%m} -> %u as tensor<?xf32>{%n}
  return %all, %0, %1, %2 : tensor<?xf32>, tensor<?xf32>, tensor<?xf32>, tensor<?xf32>
}

// CHECK-LABEL: @placement
// CHECK-NEXT: flow.tensor.clone %arg0
// CHECK-NEXT: to "a"
// CHECK-NEXT: to "b"
// CHECK-NEXT: flow.tensor.encode
// CHECK-NEXT: return
func.func @placement(%s: tensor<4xf32>) -> tensor<4xf32, "packed"> {
  %0 = flow.tensor.tie_shape %s : tensor<4xf32>
  %1 = flow.tensor.clone %0 : tensor<4xf32>
  %2 = flow.tensor.transfer %1 : tensor<4xf32> to "a"
  %3 = flow.tensor.transfer %2 : tensor<4xf32> to "a"
  %4 = flow.tensor.transfer %3 : tensor<4xf32> to "b"
  %5 = flow.tensor.encode %4 : tensor<4xf32> -> tensor<4xf32>
  %6 = flow.tensor.encode %5 : tensor<4xf32> -> tensor<4xf32, "packed">
  return %6 : tensor<4xf32, "packed">
}

// CHECK-LABEL: @effects
// CHECK-NEXT: flow.dispatch @e::@f(%arg1)
// CHECK-NEXT: flow.tensor.trace
// CHECK-NEXT: flow.collective.all_to_all
// CHECK-NEXT: return
func.func @effects(%s: tensor<4xf32>, %b: !util.buffer, %c: !flow.channel) {
  %0 = flow.dispatch @e::@f(%s) : (tensor<4xf32>) -> %s
  flow.dispatch {@e::@f, @e::@f}(%b) : (!util.buffer) -> ()
  flow.tensor.trace "s" = [%s : tensor<4xf32>]
  %1 = flow.tensor.alloca : tensor<4xf32>
  %2 = flow.collective.all_to_all f32, %s, %s, %c : (tensor<4xf32>, tensor<4xf32>, !flow.channel) -> %s as tensor<4xf32>
  return
}

// CHECK-LABEL: @region_results
// CHECK-NEXT: %[[R:.*]] = flow.dispatch.region[%arg2] -> (tensor<?xf32>{%arg3}) {
// CHECK-NEXT: flow.return %arg1 :
// CHECK-NEXT: count(%[[N:.*]]: index) ->
// CHECK-NEXT: flow.return %[[N]], %[[N]], %[[N]]
// CHECK: return %[[R]], %[[R]]
func.func @region_results(%t: tensor<?xf32>, %u: tensor<?xf32>, %m: index, %n: index) -> (tensor<?xf32>, tensor<?xf32>) {
  %0:3 = flow.dispatch.region[%m, %m] -> (tensor<?xf32>{%m}, tensor<?xf32>{%n}, tensor<?xf32>{%n}) {
    flow.return %t, %u, %u : tensor<?xf32>, tensor<?xf32>, tensor<?xf32>
  } count(%x: index, %y: index) -> (index, index, index) {
    flow.return %x, %y, %y : index, index, index
  }
  return %0#1, %0#2 : tensor<?xf32>, tensor<?xf32>
}

!in = !iree_tensor_ext.dispatch.tensor<readonly:tensor<4xf32>>
!out = !iree_tensor_ext.dispatch.tensor<writeonly:tensor<4xf32>>
!both = !iree_tensor_ext.dispatch.tensor<readwrite:tensor<4xf32>>

// The unused %c, the second %a and the constant go, and so does the result that is only stored to.
// CHECK-LABEL: @kernel_interface
// CHECK-NEXT: flow.dispatch.workgroups[%arg3, %arg3](%arg0, %arg1) : (tensor<4xf32>, tensor<4xf32>) -> (%arg1, tensor<4xf32>) =
// CHECK-NEXT: (%[[A:[a-z0-9]+]]: {{[^,]*}}, %[[B:[a-z0-9]+]]: {{[^,]*}}, %[[READ:[a-z0-9]+]]: {{[^,]*}}) {
// CHECK-NEXT: %[[K:.*]] = arith.constant 7 : i32
// CHECK-NEXT: "acme.use"(%[[A]], %[[A]], %[[K]], %[[B]], %[[READ]])
// CHECK-NEXT: flow.return
func.func @kernel_interface(%a: tensor<4xf32>, %b: tensor<4xf32>, %c: tensor<4xf32>, %n: index) -> tensor<4xf32> {
  %k = arith.constant 7 : i32
  %0:3 = flow.dispatch.workgroups[%n, %n](%c, %a, %a, %k, %b) : (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, i32, tensor<4xf32>) -> (tensor<4xf32>, %b, tensor<4xf32>) =
      (%c0: !in, %a0: !in, %a1: !in, %k0: i32, %b0: !both, %stored: !out, %read: !both) {
    %1 = iree_tensor_ext.dispatch.tensor.load %c0, offsets = [0], sizes = [4], strides = [1] : !in -> tensor<4xf32>
    iree_tensor_ext.dispatch.tensor.store %1, %stored, offsets = [0], sizes = [4], strides = [1] : tensor<4xf32> -> !out
    "acme.use"(%a0, %a1, %k0, %b0, %read) : (!in, !in, i32, !both, !both) -> ()
    flow.return
  } count(%x: index, %y: index) -> (index, index, index) {
    %counts:3 = iree_tensor_ext.dispatch.workgroup_count_from_slice(%x, %y)
    flow.return %counts#0, %counts#1, %counts#2 : index, index, index
  }
  return %0#1 : tensor<4xf32>
}
