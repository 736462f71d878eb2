// RUN: pyopt %s --split-input-file --verify-diagnostics
// What the ops of complex refuse.

func.func @f() {
  // expected-error @+1 {{requires attribute's element types ('f64', 'f64') to match the element type of the op's return type ('f32')}}
  %0 = complex.constant [1.0, 2.0] : complex<f32>
  return
}

// -----

func.func @f(%z: complex<i32>) {
  // expected-error @+1 {{operand #0 must be complex type with floating-point elements, but got 'complex<i32>'}}
  %0 = complex.neg %z : complex<i32>
  return
}

// -----

func.func @f(%z: complex<f32>) {
  // expected-error @+1 {{casting bitwidths do not match}}
  %0 = complex.bitcast %z : complex<f32> to i32
  return
}
