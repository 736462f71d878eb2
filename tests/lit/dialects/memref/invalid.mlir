// RUN: pyopt %s --split-input-file --verify-diagnostics
// What the ops of memref refuse.

func.func @f() {
  // expected-error @+1 {{symbol operand count does not equal memref symbol count: expected 1, got 0}}
  %0 = memref.alloc() : memref<4xi8, strided<[?]>>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{attribute 'alignment' failed to satisfy constraint: 64-bit signless integer attribute whose value is positive and whose value is a power of two > 0}}
  %0 = memref.alloca() {alignment = 12} : memref<4xi8>
  return
}

// -----

func.func @f(%m: memref<2xi8>) {
  // expected-error @+1 {{missing dimension operand for result type 'memref<?xi8>'}}
  %0 = memref.realloc %m : memref<2xi8> to memref<?xi8>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{'f' does not reference a valid global memref}}
  %0 = memref.get_global @f : memref<2xi8>
  return
}

// -----

func.func @f(%m: memref<2xi8>) {
  // expected-error @+1 {{incorrect number of indices for load, expected 1 but got 0}}
  %0 = memref.load %m[] : memref<2xi8>
  return
}

// -----

func.func @f(%m: memref<2xi8>, %x: i8) {
  // expected-error @+1 {{store index operand count not equal to memref rank}}
  memref.store %x, %m[] : memref<2xi8>
  return
}

// -----

func.func @f(%a: memref<2xi8>, %b: memref<2x1xi8>) {
  // expected-error @+1 {{requires the same shape for all operands}}
  memref.copy %a, %b : memref<2xi8> to memref<2x1xi8>
  return
}

// -----

func.func @f(%m: memref<i8>) {
  // expected-error @+1 {{rw specifier has to be 'read' or 'write'}}
  memref.prefetch %m[], peek, locality<1>, data : memref<i8>
  return
}

// -----

func.func @f(%m: memref<i8>, %x: i8) {
  // expected-error @+1 {{with kind 'mulf' expects a floating-point type}}
  %0 = memref.atomic_rmw mulf %x, %m[] : (i8, memref<i8>) -> i8
  return
}

// -----

func.func @f(%m: memref<i8>) {
  // expected-error @+1 {{body of 'memref.generic_atomic_rmw' should contain only operations with no side effects}}
  %0 = memref.generic_atomic_rmw %m[] : memref<i8> { ^bb0(%x: i8): memref.store %x, %m[] : memref<i8> memref.atomic_yield %x : i8 }
  return
}

// -----

func.func @f(%m: memref<i8>, %n: index) {
  // expected-error @+1 {{incorrect number of operands}}
  "memref.dma_start"(%m, %m, %n, %m, %n) : (memref<i8>, memref<i8>, index, memref<i8>, index) -> ()
  return
}

// -----

func.func @f(%m: memref<4xi8>) {
  // expected-error @+1 {{alignment must be power of 2}}
  %0 = memref.assume_alignment %m, 24 : memref<4xi8>
  return
}

// -----

func.func @f(%m: memref<4xi8, strided<[2]>>) {
  // expected-error @+1 {{operand type 'memref<4xi8, strided<[2]>>' and result type 'memref<4xi8>' are cast incompatible}}
  %0 = memref.cast %m : memref<4xi8, strided<[2]>> to memref<4xi8>
  return
}

// -----

func.func @f(%m: memref<4xi8>) {
  // expected-error @+1 {{operand type 'memref<4xi8>' and result type 'memref<?xi8, 1>' are cast incompatible}}
  %0 = memref.memory_space_cast %m : memref<4xi8> to memref<?xi8, 1>
  return
}

// -----

func.func @f(%m: memref<8xi8>) {
  // expected-error @+1 {{expected result type with stride = 2 instead of 1 in dim = 0}}
  %0 = memref.reinterpret_cast %m to offset: [0], sizes: [4], strides: [2] : memref<8xi8> to memref<4xi8>
  return
}

// -----

func.func @f(%m: memref<4x4xi8>) {
  // expected-error @+1 {{expected result type to be 'memref<2x2xi8, strided<[4, 1], offset: 4>>' or a rank-reduced version. (mismatch of result layout), but got 'memref<2x2xi8, strided<[4, 1]>>'}}
  %0 = memref.subview %m[1, 0] [2, 2] [1, 1] : memref<4x4xi8> to memref<2x2xi8, strided<[4, 1]>>
  return
}

// -----

func.func @f(%m: memref<4x4xi8>) {
  // expected-error @+1 {{expected result type to be 'memref<2x1xi8, strided<[4, 1]>>' or a rank-reduced version. (mismatch of result layout), but got 'memref<2xi8>'}}
  %0 = memref.subview %m[0, 0] [2, 1] [1, 1] : memref<4x4xi8> to memref<2xi8>
  return
}

// -----

func.func @f(%m: memref<4xi8>) {
  // expected-error @+1 {{offset 0 is out-of-bounds: 4 >= 4}}
  %0 = memref.subview %m[4] [1] [1] : memref<4xi8> to memref<1xi8, strided<[1], offset: 4>>
  return
}

// -----

func.func @f(%m: memref<8xi8>, %i: index) {
  // expected-error @+1 {{different memory spaces specified for base memref type 'memref<8xi8>' and view memref type 'memref<2xf32, 1>'}}
  %0 = memref.view %m[%i][] : memref<8xi8> to memref<2xf32, 1>
  return
}

// -----

func.func @f(%m: memref<2x2xi8, strided<[4, 1]>>) {
  // expected-error @+1 {{invalid source layout map or collapsing non-contiguous dims}}
  %0 = memref.collapse_shape %m [[0, 1]] : memref<2x2xi8, strided<[4, 1]>> into memref<4xi8>
  return
}

// -----

func.func @f(%m: memref<4xi8, strided<[2]>>) {
  // expected-error @+1 {{expected expanded type to be 'memref<2x2xi8, strided<[4, 2]>>' but found 'memref<2x2xi8>'}}
  %0 = memref.expand_shape %m [[0, 1]] output_shape [2, 2] : memref<4xi8, strided<[2]>> into memref<2x2xi8>
  return
}

// -----

func.func @f(%m: memref<2x3xi8>) {
  // expected-error @+1 {{result type 'memref<3x2xi8>' is not equivalent to the canonical transposed input type 'memref<3x2xi8, affine_map<(d0, d1) -> (d0 + d1 * 3)>>'}}
  %0 = memref.transpose %m (i, j) -> (j, i) : memref<2x3xi8> to memref<3x2xi8>
  return
}

// -----

// expected-error @+1 {{initial value should be a unit or elements attribute}}
memref.global @g : memref<f32> = 1.0

// -----

// expected-error @+1 {{type should be static shaped memref, but got 'memref<?xi8>'}}
memref.global @g : memref<?xi8> = uninitialized

// -----

memref.global @g : memref<2xi8>
// expected-error @+1 {{result type 'memref<3xi8>' does not match type 'memref<2xi8>' of the global memref @g}}
%0 = memref.get_global @g : memref<3xi8>
