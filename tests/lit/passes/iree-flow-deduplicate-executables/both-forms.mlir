// RUN: pyopt %s --iree-flow-deduplicate-executables | FileCheck %s

// A kernel counts by its structure, whichever form it is written in.

!both = !iree_tensor_ext.dispatch.tensor<readwrite:tensor<4xf32>>

// CHECK: flow.executable private @custom
// CHECK-NOT: flow.executable private @generic
// CHECK: flow.executable private @named_by_carried_op
// CHECK: flow.executable private @other
// CHECK-NEXT: flow.executable.export public @generic
// CHECK: flow.dispatch @custom::@grow(
// CHECK-NEXT: acme.preload @named_by_carried_op
flow.executable private @custom {
  flow.executable.export public @grow
  builtin.module {
    util.func public @grow(%a: !both) -> i1 {
      %0 = iree_tensor_ext.dispatch.tensor.load %a, offsets = [0], sizes = [4], strides = [1] : !both -> tensor<4xf32>
      %1 = math.exp %0 : tensor<4xf32>
      util.unreachable
    }
  }
}
"flow.executable"() <{sym_name = "generic", sym_visibility = "private"}> ({
  "flow.executable.export"() <{function_ref = @exp, sym_name = "entry"}> ({}) : () -> ()
  "builtin.module"() ({
    "util.func"() <{function_type = (!both) -> i1, sym_name = "exp"}> ({
    ^bb0(%b: !both):
      %x = "iree_tensor_ext.dispatch.tensor.load"(%b) <{operandSegmentSizes = array<i32: 1, 0, 0, 0, 0>, static_offsets = array<i64: 0>, static_sizes = array<i64: 4>, static_strides = array<i64: 1>}> : (!both) -> tensor<4xf32>
      %y = "math.exp"(%x) <{fastmath = #arith.fastmath<none>}> : (tensor<4xf32>) -> tensor<4xf32>
      "util.unreachable"() : () -> ()
    }) : () -> ()
  }) : () -> ()
  "flow.executable_end"() : () -> ()
}) : () -> ()
flow.executable private @empty {}
flow.executable private @named_by_carried_op {}
flow.executable private @other {
  flow.executable.export public @generic
}
util.func public @main(%t: tensor<4xf32>) {
  %0 = flow.dispatch @generic::@entry(%t) : (tensor<4xf32>) -> %t
  acme.preload @named_by_carried_op
  util.return
}
