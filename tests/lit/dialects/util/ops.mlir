// RUN: pyopt %s --mlir-print-op-generic | pyopt --mlir-print-op-generic=false | grep . > %t
// RUN: sed 1,5d %s > %t.expected && diff %t.expected %t

// Every op, as iree-opt prints it.

module {
  util.global public @"a b" : i32
  util.global private mutable @weights {acme.tag} : tensor<?xi32> = dense<1> : tensor<2xi32>
  util.global private @label = "text"
  util.global private @zeros <inlining_policy = #util.inline.never> = #util.uninitialized : tensor<2xi32>
  util.initializer attributes {acme.tag} {
    %c1_i32 = arith.constant 1 : i32
    util.global.store %c1_i32, @"a b" : i32
    util.return
  }
  util.func private @external(%arg0: i32 {acme.in}, %arg1: tensor<?xf32>) -> (f32 {acme.out}, %arg1)
  util.func private @retyped(%arg0: tensor<4xf32>) -> %arg0 as tensor<4xi32>
  util.func private @nothing() attributes {inlining_policy = #util.inline.never}
  util.func public @calls(%arg0: i32, %arg1: tensor<?xf32>, %arg2: tensor<4xf32>) -> (%arg1, tensor<4xi32>) {
    %0:2 = util.call @external(%arg0, %arg1) <arg_attrs = [{acme.in}, {}]> {acme.tag} : (i32, tensor<?xf32>) -> (f32, %arg1)
    %1 = util.call @retyped(%arg2) : (tensor<4xf32>) -> %arg2 as tensor<4xi32>
    util.call @nothing() : () -> ()
    util.return %0#1, %1 : tensor<?xf32>, tensor<4xi32>
  }
  util.func public @globals() {
    %a_b = util.global.load immutable @"a b" : i32
    %weights = util.global.load @weights {acme.tag} : tensor<2xi32>
    %ptr_weights = util.global.address @weights : !util.ptr<tensor<?xi32>>
    %0 = util.global.load.indirect %ptr_weights : !util.ptr<tensor<?xi32>> -> tensor<?xi32>
    util.global.store.indirect %0, %ptr_weights : tensor<?xi32> -> !util.ptr<tensor<?xi32>>
    %ptr_zeros = util.global.address immutable @zeros : !util.ptr<tensor<2xi32>>
    %1 = util.global.load.indirect immutable %ptr_zeros : !util.ptr<tensor<2xi32>> -> tensor<2xi32>
    util.return
  }
  util.func public @hints(%arg0: index, %arg1: i64) {
    %0:2 = util.optimization_barrier {acme.tag} %arg0, %arg1 : index, i64
    %1 = util.unfoldable_constant dense<1> : tensor<2xi8>
    %2 = util.unfoldable_constant  {acme.tag} 1 : i8
    %3 = util.assume.int %arg0<umin = 1, umax = 18446744073709551615, udiv = 4> : index
    %4:2 = util.assume.int 
        %arg0<udiv = 2>, 
        %arg1[<umax = 10>, <>]
      : index, i64
    util.optimization_barrier
    util.scf.unreachable "no way here"
    util.unreachable
  }
}
