// RUN: pyopt %s --split-input-file --verify-diagnostics -o /dev/null

func.func @f(%b: !util.buffer) {
  // expected-error @+1 {{operand #0 must be buffer or buffer_view}}
  %0 = hal.tensor.import %b : !util.buffer -> tensor<4xf32>
  return
}

// -----

func.func @f(%b: !hal.buffer) {
  // expected-error @+1 {{value set has 1 dynamic dimensions but only 0}}
  %0 = hal.tensor.import %b : !hal.buffer -> tensor<?xf32>
  return
}
