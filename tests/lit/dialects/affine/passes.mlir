// RUN: pyopt %s --inline --mlir-print-local-scope | FileCheck %s --check-prefix=INLINE
// RUN: pyopt %s --loop-invariant-code-motion --mlir-print-local-scope | FileCheck %s --check-prefix=HOIST
// No pass leaves an affine op with an operand that is no valid dimension or symbol.

func.func private @clear(%m: memref<8xf32>, %n: index) {
  %zero = arith.constant 0.0 : f32
  affine.for %i = 0 to %n {
    affine.store %zero, %m[%i] : memref<8xf32>
  }
  return
}

// INLINE-LABEL: @bound_must_stay_a_symbol(
// INLINE: affine.for %[[I:.*]] = 0 to 4
// INLINE-NEXT: affine.for %{{.*}} = 0 to %arg1
// INLINE: call @clear(%arg0, %[[I]])
func.func @bound_must_stay_a_symbol(%m: memref<8xf32>, %n: index) {
  affine.for %i = 0 to 4 {
    func.call @clear(%m, %n) : (memref<8xf32>, index) -> ()
    func.call @clear(%m, %i) : (memref<8xf32>, index) -> ()
  }
  return
}

// HOIST-LABEL: @division_may_be_guarded(
// HOIST-NEXT: affine.apply affine_map<()[s0] -> (s0 floordiv 2)>
// HOIST-NEXT: affine.for
// HOIST-NEXT: affine.apply affine_map<()[s0] -> (64 floordiv s0)>
func.func @division_may_be_guarded(%m: memref<?xindex>, %n: index) {
  affine.for %i = 0 to %n {
    %half = affine.apply affine_map<()[s0] -> (s0 floordiv 2)>()[%n]
    %share = affine.apply affine_map<()[s0] -> (64 floordiv s0)>()[%n]
    memref.store %share, %m[%half] : memref<?xindex>
  }
  return
}

// Once `%x` is a symbol, `%a` is a dimension.
// HOIST-LABEL: @symbol_becomes_dimension(
// HOIST: %[[A:.*]] = affine.apply affine_map<(d0)[s0] -> (d0 + s0)>
// HOIST-NEXT: affine.apply affine_map<(d0) -> (d0 * 2)>(%[[A]])
// HOIST-NEXT: %[[HIDDEN:.*]] = affine.min affine_map<(d0) -> (d0)>(%[[A]])
// HOIST-NEXT: affine.apply affine_map<()[s0] -> (64 mod s0)>()[%[[HIDDEN]]]
func.func @symbol_becomes_dimension(%m: memref<?xindex>, %k: i32) {
  affine.for %i = 0 to 4 {
    %x = arith.index_cast %k : i32 to index
    %a = affine.apply affine_map<(d0)[s0] -> (d0 + s0)>(%i)[%x]
    %b = affine.apply affine_map<()[s0] -> (s0 * 2)>()[%a]
    %c = affine.apply affine_map<()[s0] -> (64 mod s0)>()[%a]
    memref.store %b, %m[%c] : memref<?xindex>
  }
  return
}
