// RUN: pyopt %s --split-input-file --iree-flow-outline-dispatch-regions --verify-diagnostics | FileCheck %s

// CHECK: flow.executable private @_initializer_0_dispatch_0 {
// CHECK: util.initializer {
// CHECK-NEXT: flow.dispatch @_initializer_0_dispatch_0::@_initializer_0_dispatch_0()
util.initializer {
  flow.dispatch.workgroups() : () -> () = () { flow.return }
  util.return
}

// CHECK: flow.executable private @main_dispatch_0 {
// CHECK-NEXT: flow.executable.export public @main_dispatch_0 workgroups(%arg0: index) -> (index, index, index) {
// CHECK: } attributes {acme.tag}
// CHECK-NEXT: builtin.module {
// CHECK-NEXT: func.func @main_dispatch_0(%arg0: !iree_tensor_ext.dispatch.tensor<readwrite:tensor<?xf32>>) {
// CHECK-NEXT: cf.br ^bb1
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: {{^ *}}return
// CHECK: flow.executable private @main_dispatch_1_0 {
// CHECK: func.func @main(
// CHECK-NEXT: %[[R:.*]] = flow.dispatch @main_dispatch_0::@main_dispatch_0[%arg1](%arg0) {acme.tag} : (tensor<?xf32>{%arg1}) -> %arg0{%arg1}
// CHECK-NEXT: scf.if
// CHECK-NEXT: flow.dispatch @main_dispatch_1_0::@main_dispatch_1_0()
// CHECK: return %[[R]]
func.func @main(%t: tensor<?xf32>, %n: index, %c: i1) -> tensor<?xf32> {
  %0 = flow.dispatch.workgroups[%n](%t) : (tensor<?xf32>{%n}) -> %t{%n} attributes {acme.tag} =
      (%a: !iree_tensor_ext.dispatch.tensor<readwrite:tensor<?xf32>>) {
    cf.br ^end
  ^end:
    flow.return
  } count(%x: index) -> (index, index, index) {
    flow.return %x, %x, %x : index, index, index
  }
  scf.if %c {
    flow.dispatch.workgroups() : () -> () = () { flow.return }
  }
  return %0 : tensor<?xf32>
}
func.func private @main_dispatch_1()

// -----

// An executable gets its own copies of the functions that its kernel reaches.

// CHECK: func.func @main_dispatch_0() {
// CHECK-NEXT: call @outer()
// CHECK: func.func private @outer() {
// CHECK: func.func private @inner()
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: util.func public @main
// CHECK: func.func @outer() {
util.func public @main() {
  flow.dispatch.workgroups() : () -> () = () {
    func.call @outer() : () -> ()
    flow.return
  }
  util.return
}
func.func @outer() {
  call @inner() : () -> ()
  call @outer() : () -> ()
  return
}
func.func private @inner()

// -----

// CHECK-NOT: flow.executable
// CHECK-COUNT-2: flow.dispatch.workgroups
util.global private @g : i32
util.func public @stays() {
  // expected-warning @+1 {{is not outlined: its body uses @g, which is no function}}
  flow.dispatch.workgroups() : () -> () = () {
    %0 = util.global.load @g : i32
    flow.return
  }
  // expected-warning @+1 {{does not end in a plain 'flow.return'}}
  flow.dispatch.workgroups() : () -> () = (%x: i32) {
    flow.return %x : i32
  }
  util.return
}
