module @ops attributes {t.note} {
  func.func private @declared(i32 {t.a}) -> i32
  func.func @flow(%c: i1, %x: i32 loc(unknown), %m: memref<8xf32>, %i: index) -> (i32, index) {
    %sum = arith.addi %x, %x overflow<nsw> : i32
    cf.cond_br %c, ^late, ^join(%sum : i32)
  ^early:
    cf.br ^join(%called : i32)
  ^late:
    %called = call @declared(%sum) : (i32) -> i32
    cf.br ^early
  ^join(%y: i32):
    %view = memref.subview %m[%i] [2] [1] : memref<8xf32> to memref<2xf32, strided<[1], offset: ?>>
    %last = scf.for %k = %i to %i step %i iter_args(%at = %i) -> index {
      %next = affine.linearize_index disjoint [%k, %i] by (4, 4) : index
      scf.yield %next : index
    }
    return %y, %last : i32, index
  }
  %pair:2 = "t.graph"(%pair#1) <{kept = 1}> ({}, {
    "t.inner"(%pair#0) : (f32) -> ()
  }) {other = 2} : (i8) -> (f32, i8)
}
