// RUN: pyopt %s --split-input-file --inline --canonicalize --cse --symbol-dce | FileCheck %s

// CHECK-LABEL: module @inlining
// CHECK-NEXT: util.global public @start
// CHECK-NEXT: util.initializer {
// CHECK-NEXT: %[[SIX:.*]] = arith.constant 6 : i32
// CHECK-NEXT: util.global.store %[[SIX]], @start
// CHECK-NOT: @twice
// CHECK: util.func private @never
// CHECK: util.func private @placed
// CHECK: util.func public @main
// CHECK-NEXT: arith.addi
// CHECK-NEXT: util.call @never
// CHECK-NEXT: util.call @placed
// CHECK: util.func public @placed_alike
// CHECK-NEXT: util.return %arg0
module @inlining {
  util.global @start : i32
  util.initializer {
    %c3 = arith.constant 3 : i32
    %0 = util.call @twice(%c3) : (i32) -> i32
    util.global.store %0, @start : i32
    util.return
  }
  util.func private @twice(%x: i32) -> i32 attributes {inlining_policy = #util.inline.always} {
    %0 = arith.addi %x, %x : i32
    util.return %0 : i32
  }
  util.func private @never(%x: i32) -> i32 attributes {inlining_policy = #util.inline.never} {
    util.return %x : i32
  }
  util.func private @placed(%x: i32) -> %x attributes {stream.affinity = #hal.device.promise<@gpu>} {
    util.return %x : i32
  }
  util.func public @main(%x: i32) -> i32 {
    %0 = util.call @twice(%x) : (i32) -> i32
    %1 = util.call @never(%0) : (i32) -> i32
    %2 = util.call @placed(%1) : (i32) -> %1
    util.return %2 : i32
  }
  util.func public @placed_alike(%x: i32) -> i32 attributes {stream.affinity = #hal.device.promise<@gpu>} {
    %0 = util.call @placed(%x) : (i32) -> %x
    util.return %0 : i32
  }
}

// -----

// A callee that never returns has no values to stand for the call's.

// CHECK-LABEL: util.func public @stops
// CHECK-NEXT: util.call @abort
util.func public @stops() -> i32 {
  %0 = util.call @abort() : () -> i32
  util.return %0 : i32
}
util.func private @abort() -> i32 {
  util.unreachable
}

// -----

// A private kernel lives as long as its export, and a device as long as an attribute names it.

// CHECK-LABEL: module @liveness
// CHECK-NEXT: util.global private @device
// CHECK-NEXT: util.global private @loaded
// CHECK-NEXT: flow.executable private @used
// CHECK: func.func private @kernel
// CHECK-NOT: @unused
module @liveness attributes {stream.affinity.default = #hal.device.affinity<@device>} {
  util.global private @device : !hal.device
  util.global private @unused_global = 1 : i32
  util.global private @loaded = dense<1> : tensor<i32>
  util.initializer {
    util.return
  }
  flow.executable private @used {
    flow.executable.export public @kernel as("run")
    builtin.module {
      func.func private @kernel() { return }
      func.func private @unused_helper() { return }
    }
  }
  flow.executable private @unused_executable {}
  util.func private @unused_function() {
    %0 = util.global.load @unused_global : i32
    util.optimization_barrier %0 : i32
    util.return
  }
  util.func public @main() -> tensor<i32> {
    %0 = util.global.load @loaded : tensor<i32>
    %1 = flow.dispatch @used::@run(%0) : (tensor<i32>) -> tensor<i32>
    util.return %1 : tensor<i32>
  }
}

// -----

util.global private mutable @g : i32

// CHECK-LABEL: @accesses
// CHECK-NEXT: %[[ONE:.*]] = arith.constant 1 : i32
// CHECK-NEXT: %[[FIRST:.*]] = util.global.load @g
// CHECK-NEXT: util.global.store %arg0, @g
// CHECK-NEXT: %[[SECOND:.*]] = util.global.load @g
// CHECK-NEXT: util.global.store %[[FIRST]], @g
// CHECK-NEXT: %[[HIDDEN:.*]] = util.optimization_barrier %[[ONE]]
// CHECK-NEXT: util.return %[[SECOND]], %[[HIDDEN]]
util.func public @accesses(%x: i32) -> (i32, i32) {
  %p = util.global.address @g : !util.ptr<i32>
  %0 = util.global.load.indirect %p : !util.ptr<i32> -> i32
  util.global.store %0, @g : i32
  util.global.store.indirect %x, %p : i32 -> !util.ptr<i32>
  %1 = util.global.load @g : i32
  util.global.store %0, @g : i32
  %2 = util.unfoldable_constant 1 : i32
  util.return %1, %2 : i32, i32
}
