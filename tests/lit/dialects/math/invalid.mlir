// RUN: pyopt %s --split-input-file --verify-diagnostics
// What the ops of math refuse.

func.func @f(%x: i32) {
  // expected-error @+1 {{operand #0 must be floating-point-like, but got 'i32'}}
  %0 = math.sqrt %x : i32
  return
}

// -----

func.func @f(%x: f32, %n: tensor<2xi32>) {
  // expected-error @+1 {{requires the same shape for all operands and results}}
  %0 = math.fpowi %x, %n : f32, tensor<2xi32>
  return
}
