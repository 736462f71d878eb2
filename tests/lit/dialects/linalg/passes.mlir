// RUN: pyopt %s --cse | FileCheck %s --check-prefix=CSE
// RUN: pyopt %s --loop-invariant-code-motion | FileCheck %s --check-prefix=HOIST

#each = {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}

// Each `linalg.index` counts the loop of its own op.
// CSE-LABEL: @nested(
// CSE: linalg.index 0
// CSE: linalg.generic
// CSE: linalg.index 0
func.func @nested(%a: tensor<4xindex>) -> tensor<4xindex> {
  %0 = linalg.generic #each outs(%a : tensor<4xindex>) {
  ^bb0(%x: index):
    %i = linalg.index 0 : index
    %1 = linalg.generic #each outs(%a : tensor<4xindex>) {
    ^bb0(%y: index):
      %j = linalg.index 0 : index
      %2 = arith.subi %i, %j : index
      linalg.yield %2 : index
    } -> tensor<4xindex>
    %3 = tensor.extract %1[%x] : tensor<4xindex>
    linalg.yield %3 : index
  } -> tensor<4xindex>
  return %0 : tensor<4xindex>
}

// Two dynamic sizes may differ where the loop does not run, and so may a divisor be zero.
// HOIST-LABEL: @sizes_may_be_guarded(
// HOIST-NEXT: linalg.exp
// HOIST-NEXT: scf.for
// HOIST-NEXT: linalg.log
// HOIST-NEXT: linalg.div
func.func @sizes_may_be_guarded(%a: tensor<?xf32>, %b: tensor<?xf32>, %c: tensor<4xi32>, %n: index) {
  scf.for %i = %n to %n step %n {
    %0 = linalg.exp ins(%a : tensor<?xf32>) outs(%a : tensor<?xf32>) -> tensor<?xf32>
    %1 = linalg.log ins(%a : tensor<?xf32>) outs(%b : tensor<?xf32>) -> tensor<?xf32>
    %2 = linalg.div ins(%c, %c : tensor<4xi32>, tensor<4xi32>) outs(%c : tensor<4xi32>) -> tensor<4xi32>
  }
  return
}
