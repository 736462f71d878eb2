// RUN: pyopt %s --split-input-file --verify-diagnostics
// What the ops of affine refuse.

func.func @f(%m: memref<8xf32>) {
  affine.for %i = 0 to 4 {
    %j = arith.muli %i, %i : index
    // expected-error @+1 {{operand cannot be used as a dimension id}}
    %0 = affine.load %m[%j] : memref<8xf32>
  }
  return
}

// -----
func.func @f(%m: memref<8xf32>, %x: f32) {
  affine.for %i = 0 to 4 {
    // expected-error @+1 {{operand cannot be used as a symbol}}
    affine.store %x, %m[symbol(%i)] : memref<8xf32>
  }
  return
}

// -----
// Pure ops of symbols give symbols, and so do the sizes of what is defined at the top level.
func.func @valid(%m: memref<?xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  affine.for %i = 0 to 4 {
    %twice = arith.addi %n, %n : index
    %size = memref.dim %m, %c0 : memref<?xf32>
    %local = memref.alloc(%twice) : memref<?xf32>
    %length = memref.dim %local, %c0 : memref<?xf32>
    affine.for %j = %length to %size {
      %0 = affine.load %m[%i + %j + symbol(%twice)] : memref<?xf32>
    }
  }
  return
}

// -----
// An op that pyopt does not know may start a scope, or give a symbol.
func.func @in_doubt(%m: memref<8xf32>, %n: index) {
  scf.for %i = %n to %n step %n {
    "acme.scope"() ({
      %0 = affine.load %m[symbol(%i)] : memref<8xf32>
    }) : () -> ()
    %id = acme.thread_id x
    %1 = affine.load %m[symbol(%id)] : memref<8xf32>
  }
  return
}

// -----
func.func @f(%m: memref<8xf32>, %n: index) {
  scf.for %i = %n to %n step %n {
    // expected-error @+1 {{operand cannot be used as a dimension id}}
    %0 = affine.load %m[%i] : memref<8xf32>
  }
  return
}

// -----
func.func @f() {
  affine.for %i = 0 to 4 {
    // expected-error @+1 {{dimensional operand cannot be used as a symbol}}
    %0 = affine.apply affine_map<()[s0] -> (s0 + 1)>()[%i]
  }
  return
}

// -----
func.func @f(%m: memref<8xf32>, %n: index) {
  // expected-error @+1 {{non-affine expression}}
  %0 = affine.load %m[%n * symbol(%n)] : memref<8xf32>
  return
}

// -----
func.func @f(%m: memref<8xf32>) {
  // expected-error @+1 {{affine map num results must equal memref rank}}
  %0 = affine.load %m[0, 1] : memref<8xf32>
  return
}

// -----
func.func @f(%m: memref<8xf32>) {
  // expected-error @+1 {{requires memref and vector types of the same elemental type}}
  %0 = affine.vector_load %m[0] : memref<8xf32>, vector<2xi32>
  return
}

// -----
func.func @f(%n: index) {
  // expected-error @+1 {{dimension or symbol index mismatch}}
  %0 = affine.apply affine_map<(d0) -> (d0)>()[%n]
  return
}

// -----
func.func @f(%n: index) {
  // expected-error @+1 {{mapping must produce one value}}
  %0 = affine.apply affine_map<(d0) -> (d0, d0)>(%n)
  return
}

// -----
func.func @f(%n: index) {
  // expected-error @+1 {{upper loop bound affine map with multiple results requires 'min' prefix}}
  affine.for %i = 0 to affine_map<(d0) -> (d0, 4)>(%n) {
  }
  return
}

// -----
func.func @f() {
  // expected-error @+1 {{expected step to be a positive integer, got 0}}
  affine.for %i = 0 to 4 step 0 {
  }
  return
}

// -----
func.func @f(%x: f32, %y: i32) {
  %0 = affine.for %i = 0 to 4 iter_args(%a = %x) -> f32 {
    // expected-error @+1 {{types mismatch between yield op and its parent}}
    affine.yield %y : i32
  }
  return
}

// -----
func.func @f(%x: f32) {
  // expected-error @+1 {{must have an else block if defining values}}
  %0 = affine.if affine_set<() : (1 >= 0)>() -> f32 {
    affine.yield %x : f32
  }
  return
}

// -----
func.func @f(%x: f32) {
  // expected-error @+1 {{result type cannot match reduction attribute}}
  %0 = affine.parallel (%i) = (0) to (4) reduce ("addi") -> f32 {
    affine.yield %x : f32
  }
  return
}

// -----
func.func @f() {
  // expected-error @+1 {{the number of region arguments (2) and the number of map groups for lower (1)}}
  affine.parallel (%i, %j) = (0) to (4, 4) {
  }
  return
}

// -----
func.func @f(%n: index) {
  // expected-error @+1 {{no basis element may be statically non-positive}}
  %0:2 = affine.delinearize_index %n into (0) : index, index
  return
}

// -----
func.func @f(%n: index) {
  // expected-error @+1 {{should be passed a basis element for each index except possibly the first}}
  %0 = affine.linearize_index [%n, %n, %n] by (2) : index
  return
}
