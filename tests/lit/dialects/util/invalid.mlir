// RUN: pyopt %s --split-input-file --verify-diagnostics -o /dev/null

// expected-error @+1 {{symbol declaration cannot have public visibility}}
util.func @f()

// -----

// expected-error @+1 {{tied operand not found for result reference %b}}
util.func private @f(%a: i32) -> %b

// -----

// expected-error @+1 {{result #0 tied to invalid operand index -2}}
"util.func"() <{function_type = (i32) -> i32, sym_name = "f", sym_visibility = "private", tied_operands = [-2 : index]}> ({}) : () -> ()

// -----

// expected-error @+1 {{has 0 operands, but enclosing function-like op returns 1}}
util.func @f() -> i32 { util.return }

// -----

// expected-error @+1 {{type of return operand 0 ('i32') doesn't match function result type ('f32')}}
util.func @f(%a: i32) -> f32 { util.return %a : i32 }

// -----

// expected-error @+1 {{expects parent op to be one of}}
func.func @f() { util.return }

// -----

// expected-error @+1 {{takes no arguments and has no results}}
util.initializer { ^bb0(%a: i32): util.return }

// -----

func.func private @g()
// expected-error @+1 {{undefined/incompatible callee: g}}
util.call @g() : () -> ()

// -----

util.func private @g(%a: i32) -> %a
// expected-error @+1 {{function tied operands mismatch; have [-1 : index] but callee is [0 : index]}}
util.func @f(%a: i32) { %0 = util.call @g(%a) : (i32) -> i32  util.return }

// -----

// expected-error @+1 {{initial value type mismatch}}
util.global @g : i32 = 1 : i64

// -----

// expected-error @+1 {{undefined global: @g}}
%0 = util.global.load @g : i32

// -----

util.global @g : tensor<2xf32>
// expected-error @+1 {{global "g" is 'tensor<2xf32>' but load is 'tensor<3xf32>'}}
%0 = util.global.load @g : tensor<3xf32>

// -----

util.global @g : i32
// expected-error @+1 {{but address is 'i64'}}
%0 = util.global.address @g : !util.ptr<i64>

// -----

util.global mutable @g : i32
// expected-error @+1 {{is marked as immutable but the global is mutable}}
%0 = util.global.load immutable @g : i32

// -----

func.func @f(%p: !util.ptr<i32>, %n: i64) {
  // expected-error @+1 {{global pointer is 'i32' but store is 'i64'}}
  util.global.store.indirect %n, %p : i64 -> !util.ptr<i32>
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @+1 {{expected operand #1 to have 3 assumptions but it has 2}}
  %0:2 = util.assume.int %i[<>, <>, <>], %i[<>, <>] : index, index
  return
}
